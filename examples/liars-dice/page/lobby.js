/** @import { Command, TablePage } from "../client/turnlog.js" */
/** @import { Listing, Rating, Session } from "./types.js" */

import { button, fill, h, notify } from "./dom.js";

const REFRESH_EVERY = 2000;

/** @type {(room: string) => string} */
const linkTo = (room) => `#${new URLSearchParams({ room })}`;

/** @type {(rating: Rating) => string} */
const named = ({ name }) => name ?? "A former player";

/** @type {(session: Session, signal: AbortSignal) => void} */
export function showLobby(session, signal) {
  /** @type {(title: string, id: string) => HTMLElement} */
  const panel = (title, id) => h("section", "panel", h("h2", "", title), h("ul", { id }));
  fill("main", h("div", "lobby", newRoom(session), panel("Rooms", "rooms"), panel("Ratings", "ratings")));

  const refresh = () =>
    Promise.all([showRooms(session), showRatings(session)]).catch((error) => signal.aborted || notify(error));
  const timer = setInterval(refresh, REFRESH_EVERY);
  signal.addEventListener("abort", () => clearInterval(timer));
  refresh();
}

/** @type {(session: Session, room: string, ...commands: Command[]) => Promise<void>} */
async function enter({ client }, room, ...commands) {
  try {
    for (const command of commands) await client.send({ ...command, room });
    location.hash = linkTo(room);
  } catch (error) {
    notify(error);
  }
}

/** @type {(session: Session) => HTMLElement} */
function newRoom(session) {
  /** @type {(numbers: number[]) => HTMLSelectElement} */
  const choice = (numbers) => h("select", "", ...numbers.map((number) => h("option", "", `${number}`)));
  const [size, dice] = [choice([2, 3, 4, 5, 6]), choice([5, 4, 3, 2, 1])];
  /** @type {(...next: Command[]) => Promise<void>} */
  function open(...next) {
    const room = Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => (byte % 36).toString(36)).join("");
    const opening = { type: "room.open", player: session.player, size: Number(size.value), dice: Number(dice.value) };
    return enter(session, room, opening, ...next);
  }
  return h(
    "section",
    "panel new",
    h("h2", "", "New match"),
    h("div", "row", h("label", "", "Seats", size), h("label", "", "Dice each", dice)),
    h(
      "div",
      "row",
      button("Play against bots", () => open({ type: "room.start" }), "main"),
      button("Open a room", () => open()),
    ),
  );
}

/**
 * Leaves a list alone while it stays the same, so that the keyboard keeps its place in it.
 * @type {(id: string, items: HTMLElement[]) => void}
 */
function update(id, items) {
  const list = document.getElementById(id);
  if (list?.innerHTML !== items.map((item) => item.outerHTML).join("")) list?.replaceChildren(...items);
}

/** @type {(session: Session) => Promise<void>} */
async function showRooms(session) {
  const { client, player } = session;
  const [lobby, held] = await Promise.all([
    client.table("lobby", { order: "started,-opened", limit: 20 }),
    client.matches({ limit: 20 }),
  ]);
  const own = held.items.filter(({ over }) => !over).map(({ stream }) => stream.slice("room/".length));
  const others = /** @type {Listing[]} */ (lobby.items).filter(({ room }) => !own.includes(room));
  /** @type {(room: string, text: string, action: HTMLElement) => HTMLElement} */
  const item = (room, text, action) => h("li", "", h("span", "", h("code", "", room), h("small", "", text)), action);
  const items = [
    ...own.map((room) => item(room, "You have a seat here", h("a", { href: linkTo(room) }, "Return"))),
    ...others.map(({ room, started, players, size, dice, fee }) =>
      started
        ? item(room, `${size} are playing`, h("a", { href: linkTo(room) }, "Watch"))
        : item(
            room,
            `${players} of ${size} seats, ${dice} dice, ${fee} coins`,
            button("Join", () => enter(session, room, { type: "room.join", player })),
          ),
    ),
  ];
  update("rooms", items.length ? items : [h("li", "quiet", "Nobody is playing yet.")]);
}

/** @type {(session: Session) => Promise<void>} */
async function showRatings({ client, player }) {
  /** @type {TablePage<Rating>} */
  const best = await client.table("ratings", { order: "-rating", limit: 10, rank: { player } });
  const ranked = best.items.map((row, index) => ({ rank: index + 1, row }));
  if (best.row && best.rank && best.rank > ranked.length) ranked.push({ rank: best.rank, row: best.row });
  update(
    "ratings",
    ranked.map(({ rank, row }) =>
      h("li", row.player === player ? "own" : "", h("i", "", `${rank}`), h("span", "", named(row)), `${row.rating}`),
    ),
  );
}
