// Notes what this tab sends and sees during a match, and in the end holds the host's signed receipt against that.

/** @import { Client, Command, Situation } from "../client/turnlog.js" */
/** @import { Notes, RoomView } from "./types.js" */

import { verifyReceipt, withNonce } from "../client/turnlog.js";
import { h } from "./dom.js";

/** @type {(situation: Situation<RoomView>) => Notes} */
const notesOn = ({ stream }) => JSON.parse(sessionStorage.getItem(stream) ?? '{"hands":{}}');

/**
 * Gives the shake to send, if one is due. It is the same one after a reload, and its key makes it count once.
 * @type {(situation: Situation<RoomView>) => Command | undefined}
 */
export function takeNotes(situation) {
  const { stream, seat, moves, view } = situation;
  const notes = notesOn(situation);
  const shake = moves.find(({ type }) => type === "room.shake");
  const hand = view.seats.find((one) => one.seat === seat)?.dice;
  if (shake) notes.shake ??= withNonce(situation, shake);
  if (hand) notes.hands[view.round] = hand;
  notes.commitment ??= view.commitment;
  sessionStorage.setItem(stream, JSON.stringify(notes));
  return shake && notes.shake && { ...notes.shake, key: `${notes.shake.nonce}` };
}

/** @type {(client: Client, situation: Situation<RoomView>) => HTMLElement} */
export function showReceipt(client, situation) {
  const panel = h("section", "panel receipt", "Checking the receipt…");
  check(client, situation).then(
    (verdict) => panel.replaceChildren(...verdict),
    (error) => panel.replaceChildren(`The receipt could not be checked: ${error.message}`),
  );
  return panel;
}

/** @type {(client: Client, situation: Situation<RoomView>) => Promise<HTMLElement[]>} */
async function check(client, situation) {
  const [receipt, { public_key: trust = "" }] = await Promise.all([client.receipt(situation.stream), client.me()]);
  const save = h("a", { href: `data:text/plain,${encodeURIComponent(receipt)}`, download: "receipt.txt" }, "Save it");
  /** @type {(why: string) => HTMLElement[]} */
  const failure = (why) => [h("h2", "bad", "The receipt does not hold"), h("p", "", why), save];

  const { commitment, shake, hands } = notesOn(situation);
  const checked = await verifyReceipt(receipt, { trust, commitments: shake && commitment ? [commitment] : [] });
  if (!checked.ok) return failure(checked.message);
  const rolled = checked.dice[0]?.draws.filter(({ seat }) => seat === situation.seat) ?? [];
  if (checked.stream !== situation.stream || JSON.stringify(checked.outcome) !== JSON.stringify(situation.outcome))
    return failure("It tells of another match, or of another outcome.");
  if (Object.entries(hands).some(([round, hand]) => `${rolled[Number(round) - 1]?.values}` !== `${hand}`))
    return failure("This page was shown other dice than the seed gives.");

  const hasOwnNonce = shake && checked.dice[0]?.nonces[`${situation.seat}`] === shake.nonce;
  /** @type {(title: string, ...points: Node[] | string[]) => HTMLElement} */
  const list = (title, ...points) => h("div", "", h("h3", "", title), ...points.map((point) => h("p", "", point)));
  return [
    h("h2", "good", "The receipt holds"),
    list(
      "Checked in this browser",
      "The key below signed this match and its outcome.",
      "Every die follows from a seed that the host committed to, and from the players' nonces.",
      hasOwnNonce
        ? "Your own nonce is among them, and was made after the host had committed."
        : "No nonce from this tab is among them, so it cannot tell that the host did not choose the dice.",
      `The hands that this tab showed you, ${Object.keys(hands).length} of ${rolled.length}, are those dice.`,
    ),
    list(
      "Not proved",
      "That the bids and the payout followed the rules. That takes an audit of the host's log.",
      "That the host kept your dice to itself, or had no ally who sent the last nonce.",
      "That this key and this page are honest, since both came from the host. Save the receipt, and verify it elsewhere with the key that the studio publishes.",
    ),
    h("code", "quiet", checked.signer),
    save,
  ];
}
