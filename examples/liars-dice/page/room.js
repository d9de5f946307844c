// Draws a room from its live view. Every button sends a move that the server has listed, so no rule is repeated here.

/** @import { Command, Situation } from "../client/turnlog.js" */
/** @import { Bid, RoomView, SeatView, Session, Showdown } from "./types.js" */

import { button, die, fill, h, notify } from "./dom.js";
import { showReceipt, takeNotes } from "./receipt.js";

/** @type {Record<string, string>} */
const LABELS = {
  "room.call": "Liar!",
  "room.start": "Start with bots",
  "room.leave": "Leave",
  "room.forfeit": "Give up",
};

let countdown = 0;

/** @type {(session: Session, situation: Situation<RoomView>) => void} */
export function showRoom({ client }, situation) {
  const { view, moves, outcome } = situation;
  const shake = takeNotes(situation);
  if (shake) client.send(shake).catch(notify);

  /** @type {(move: Command) => void} */
  function send(move) {
    controls.disabled = true;
    client.move(situation, move).catch((error) => {
      controls.disabled = false;
      notify(error);
    });
  }
  const buttons = moves.flatMap((move) => {
    const label = LABELS[move.type];
    return label ? button(label, () => send(move), move.type.replace(".", "-")) : [];
  });
  const controls = h("fieldset", "", bidding(moves, send), h("div", "row", buttons));

  const clock = h("span", { className: "clock", role: "timer" });
  function tick() {
    const left = client.timeLeft(situation);
    clock.textContent = left === null ? "" : `${Math.ceil(left / 1000)} s`;
  }
  clearInterval(countdown);
  countdown = setInterval(tick, 250);
  tick();

  fill(
    "main",
    h(
      "section",
      "felt",
      h(
        "p",
        "facts",
        h("span", "", view.round ? `Round ${view.round}` : situation.stream.replace("room/", "Room ")),
        `Pot ${view.pot}`,
      ),
      h("ul", "seats", ...view.seats.map((seat) => seatCard(seat, situation))),
      h("h1", { ariaLive: "polite" }, headline(situation), clock),
      h("ol", "bids", ...view.bids.slice(-4).map(({ seat, bid }) => h("li", "", who(view, seat), claim(bid)))),
      controls,
      outcome && h("a", { href: "#lobby" }, "Back to the lobby"),
    ),
    view.showdown ? showdown(view, view.showdown) : "",
    outcome && situation.seat && view.round ? showReceipt(client, situation) : "",
  );
}

/** @type {(view: RoomView, seat?: string | null) => string} */
const nameOf = (view, seat) => {
  const sitter = view.seats.find((one) => one.seat === seat);
  return sitter?.name ?? `The ${seat} ${sitter?.bot ? "bot" : "player"}`;
};

/** @type {(view: RoomView, seat: string) => HTMLElement} */
const who = (view, seat) => h("b", `name ${seat}`, nameOf(view, seat));

/** @type {(bid: Bid) => HTMLElement} */
const claim = ({ count, face }) => h("span", "claim", `${count} ×`, die(face));

/** @type {(situation: Situation<RoomView>) => string} */
function headline({ view, seat, waiting_for: [turn], outcome }) {
  if (outcome?.cancelled) return "Called off. The fees were paid back.";
  if (view.phase === "gathering") return `Waiting for ${view.size - view.seats.length} more`;
  if (view.phase === "shaking") return "Shaking the cups";
  if (view.phase === "bidding") return turn === seat ? "Your turn" : `${nameOf(view, turn)} is thinking`;
  const winner = view.seats.find(({ rank }) => rank === 1)?.seat;
  return `${winner === seat ? "You win" : `${nameOf(view, winner)} wins`} ${view.pot} coins`;
}

/** @type {(seat: SeatView, situation: Situation<RoomView>) => HTMLElement} */
function seatCard({ seat, dice, dice_left, rank }, { view, waiting_for, seat: own }) {
  const faces = dice ?? Array(dice_left).fill(null);
  return h(
    "li",
    [seat, seat === own && "own", waiting_for.includes(seat) && "awaited", !dice_left && "out"]
      .filter(Boolean)
      .join(" "),
    who(view, seat),
    h("div", "dice", rank ? `Place ${rank}` : faces.map((face) => die(face))),
  );
}

/**
 * The player picks how many, and then a face to bid.
 * @type {(moves: Command[], send: (move: Command) => void) => HTMLElement | undefined}
 */
function bidding(moves, send) {
  const bids = moves.flatMap((move) => (move.type === "room.raise" ? { .../** @type {Bid} */ (move.bid), move } : []));
  if (bids.length === 0) return;
  const counts = [...new Set(bids.map(({ count }) => `${count}`))];
  const count = h("select", { ariaLabel: "How many", onchange: offer }, ...counts.map((text) => h("option", "", text)));
  const faces = h("span", "faces");
  function offer() {
    const offers = [2, 3, 4, 5, 6].map((face) => {
      const bid = bids.find((one) => `${one.count}` === count.value && one.face === face);
      const ariaLabel = `Bid ${count.value} × ${face}`;
      return h("button", { ariaLabel, disabled: !bid, onclick: () => bid && send(bid.move) }, die(face));
    });
    faces.replaceChildren(...offers);
  }
  offer();
  return h("div", "row", h("label", "inline", "Bid", count, "×"), faces);
}

/** @type {(view: RoomView, showdown: Showdown) => HTMLElement} */
function showdown(view, { caller, bidder, bid, found, loser, cups }) {
  /** @type {(face: number) => HTMLElement} */
  const shown = (face) => die(face, face === bid.face || face === 1 ? "" : "faded");
  return h(
    "section",
    "panel",
    h("h2", "", "The last call"),
    h("p", "", who(view, bidder), " bid ", claim(bid), ", and ", who(view, caller), " called. "),
    h(
      "ul",
      "",
      ...Object.entries(cups).map(([seat, dice]) => h("li", "", who(view, seat), h("div", "dice", dice.map(shown)))),
    ),
    h("p", "", `The cups held ${found}, so `, who(view, loser), " lost a die."),
  );
}
