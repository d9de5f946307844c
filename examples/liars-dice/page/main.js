// Shows the lobby, or the room that the address names. One connection keeps the account and the room current.

/** @import { Situation } from "../client/turnlog.js" */
/** @import { Account, RoomView, Session } from "./types.js" */

import { TurnlogError } from "../client/turnlog.js";
import { fill, h, notify } from "./dom.js";
import { showLobby } from "./lobby.js";
import { showRoom } from "./room.js";
import { signIn } from "./sign-in.js";

/** @type {(session: Session) => Promise<unknown>} */
async function register({ client, player }) {
  const name = h("input", { required: true, maxLength: 24, autofocus: true });
  const form = h("form", "panel welcome", h("label", "", "What shall we call you?", name), h("button", "main", "Play"));
  fill("main", form);
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      client.send({ type: "player.register", player, name: name.value }).then(resolve, notify);
    };
  });
}

/** @type {(session: Session) => Promise<boolean>} */
async function isRegistered({ client, player }) {
  try {
    return Boolean(await client.state(`player/${player}`));
  } catch (error) {
    if (error instanceof TurnlogError && [403, 404].includes(error.http)) return false;
    throw error;
  }
}

/** @type {(account: Account) => void} */
const showAccount = ({ name, coins, rating }) =>
  fill("#account", h("b", "", name ?? "You"), h("span", "coins", `${coins} coins`), h("span", "", `rated ${rating}`));

/** @type {(session: Session, signal: AbortSignal) => void} */
function show(session, signal) {
  const room = new URLSearchParams(location.hash.slice(1)).get("room");
  const watch = room ? [`room/${room}`] : [];
  session.client.live({
    watch,
    signal,
    pauseWhenHidden: true,
    onStatus: (status, error) => notify(status === "stale" ? "Reconnecting…" : (error ?? "")),
    onView(situation) {
      if (situation.stream.startsWith("player/")) showAccount(/** @type {Account} */ (situation.view));
      if (watch.includes(situation.stream)) showRoom(session, /** @type {Situation<RoomView>} */ (situation));
    },
  });
  fill("main");
  if (!room) showLobby(session, signal);
}

async function start() {
  const session = await signIn();
  if (!(await isRegistered(session))) await register(session);
  for (;;) {
    const leaving = new AbortController();
    show(session, leaving.signal);
    await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    leaving.abort();
  }
}

start().catch(notify);
