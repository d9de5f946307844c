// What a player can do now: choose, wait, or fight on.

import { TurnlogError, withNonce } from "../../client/turnlog.js";
import { client } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { clock } from "../ui/clock.js";
import { banner } from "../ui/notices.js";
import { deliberate, fold } from "../ui/parts.js";
import { eventsOf, opponent } from "./events.js";
import { BEATS } from "./referee.js";

/** @typedef {import("../ui/sender.js").CallOptions} CallOptions */

/** Refusals which only mean that the other player, or the deadline, was quicker or slower. */
const OVERTAKEN = ["decision_pending", "duel_ended", "stale_turn"];

/** @type {(error: unknown) => boolean} */
const isOvertaken = (error) => error instanceof TurnlogError && OVERTAKEN.includes(error.code);

/** @type {(lines: Line[], side: Side) => Child} */
export function missedDeadline(lines, side) {
  const own = eventsOf(lines, "duel.decisions_revealed").at(-1)?.[side];
  return own?.origin === "timed_out" && banner("warn", "Time ran out last round", `So you took “${own.decision}”.`);
}

/**
 * @param {DuelState} duel
 * @param {Side} side
 * @param {ReturnType<typeof import("./memory.js").memoryOf>} memory
 * @param {ReturnType<typeof import("../ui/sender.js").sender>} moves
 * @returns {Child}
 */
export function movePanel(duel, side, memory, moves) {
  const [own, other] = [duel[side], duel[opponent(side)]];
  const noted = memory.recall().choices[duel.turn];
  const sealed = noted && (!noted.isInDoubt || moves.isBusy()) ? noted.decision : null;

  /** @type {(options: CallOptions) => Promise<unknown>} */
  const fightOn = (options) =>
    client.send({ type: "duel.play", duel: duel.duel }, options).catch((error) => {
      if (!isOvertaken(error)) throw error;
    });

  /** @type {(decision: Decision) => Promise<void>} */
  async function choose(decision) {
    const move = { type: "duel.choose", duel: duel.duel, side, turn: duel.turn, decision };
    const command = withNonce({ nonces: { [move.type]: "nonce" } }, move);
    const choice = { decision, nonce: String(command.nonce) };
    let isSealed = false;
    memory.note(duel.turn, { ...choice, isInDoubt: true });
    await moves.send("Your choice", async (options) => {
      await client.send(command, options).catch((error) => {
        throw isOvertaken(error) ? new Error("It came too late: the duel had gone on without it.") : error;
      });
      memory.note(duel.turn, choice);
      isSealed = true;
    });
    // Whoever chooses last sets the duel going.
    if (isSealed) await moves.send("The call to fight on", fightOn);
  }

  function decisions() {
    const isOpen = own.waiting && !sealed && !moves.isBusy();
    const buttons = /** @type {Decision[]} */ (Object.keys(BEATS)).map((decision) => {
      // Not `disabled`, which would take the keyboard's focus away between rounds.
      const state = { "aria-disabled": String(!isOpen), "aria-pressed": String(decision === sealed) };
      const press = deliberate(() => isOpen && choose(decision));
      const text = [h("b", "", label(decision)), h("small", "", `beats ${BEATS[decision]}`)];
      return h("button", { class: "decision", type: "button", "data-key": decision, ...state, ...press }, text);
    });
    return h("div", "decisions", buttons);
  }

  /** @type {(text: string, style: string, what: string, work: (options: CallOptions) => Promise<unknown>) => Child} */
  const sends = (text, style, what, work) =>
    h("button", { class: style, type: "button", ...deliberate(() => moves.send(what, work)) }, text);

  /** @type {() => [string, string, Child]} */
  function situation() {
    if (own.waiting) {
      const fallback = duel.deadline ? ` If time runs out, you take “${own.default_decision}”.` : "";
      return ["Choose how to fight", `Your choice stays sealed until the next turn.${fallback}`, decisions()];
    }
    if (other.waiting) {
      const unseen = own.player && !sealed ? " Your own choice is sealed, and this browser has no note of it." : "";
      return [
        `Waiting for ${other.general}`,
        `The duel goes on when they have chosen.${unseen}`,
        own.player && decisions(),
      ];
    }
    if (sealed && moves.isBusy()) return ["Both have chosen", "The duel goes on.", decisions()];
    const go = sends(duel.turn ? "Fight on" : "Begin the duel", "primary", "The call to fight on", fightOn);
    return ["Ready", "Nobody is being waited for.", go];
  }

  const [title, advice, controls] = situation();
  /** @type {(options: CallOptions) => Promise<unknown>} */
  const forfeit = (options) => client.send({ type: "duel.forfeit", duel: duel.duel, side }, options);
  return h(
    "section",
    "card moves",
    clock(duel.deadline),
    h("div", { "aria-live": "polite" }, h("h3", "", title), h("p", "muted", advice)),
    controls,
    moves.notice(),
    duel.may_forfeit && fold("Give up", sends("Forfeit the duel", "", "Your forfeit", forfeit)),
  );
}
