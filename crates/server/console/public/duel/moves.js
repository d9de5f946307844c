// What a player can do now: choose, wait, or fight on.

import { ApiError, post } from "../lib/api.js";
import { now } from "../lib/clock.js";
import { fill, h } from "../lib/dom.js";
import { countdown, label } from "../lib/format.js";
import { banner, messageOf } from "../ui/notices.js";
import { button } from "../ui/parts.js";
import { opponent } from "./events.js";
import { recall, rememberChoice } from "./memory.js";
import { BEATS } from "./referee.js";

/** Refusals which only mean that the other player, or the deadline, was quicker or slower. */
const HARMLESS = ["decision_pending", "duel_ended"];

const freshNonce = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(16).padStart(8, "0")).join("");

/**
 * @param {Side} side
 * @param {AbortSignal} signal
 */
export function movePanel(side, signal) {
  const [prompt, trouble, clock] = [
    h("div", { class: "stack", "aria-live": "polite" }),
    h("div", "stack"),
    h("span", { class: "clock", role: "timer" }),
  ];
  /** @type {DuelState | undefined} */
  let shown;
  let isSending = false;

  function tick() {
    const left = shown?.deadline ? Date.parse(shown.deadline) - now() : null;
    fill(clock, left !== null && countdown(left));
    clock.classList.toggle("urgent", left !== null && left < 10_000);
  }
  const ticking = setInterval(tick, 250);
  signal.addEventListener("abort", () => clearInterval(ticking));

  /** @type {(send: () => Promise<unknown>) => Promise<void>} */
  async function attempt(send) {
    if (isSending) return;
    isSending = true;
    fill(trouble);
    try {
      await send();
    } catch (error) {
      if (!(error instanceof ApiError && HARMLESS.includes(error.code)))
        fill(trouble, banner("bad", "That did not go through", messageOf(error)));
    } finally {
      isSending = false;
      if (shown) show(shown);
    }
  }

  /** @type {(duel: DuelState) => Promise<unknown>} */
  const fightOn = ({ duel }) => post("v1/commands", { type: "duel.play", duel });

  /** @type {(duel: DuelState, decision: Decision) => Promise<void>} */
  async function choose(duel, decision) {
    const choice = { decision, nonce: freshNonce() };
    await post("v1/commands", { type: "duel.choose", duel: duel.duel, side, turn: duel.turn, ...choice });
    rememberChoice(duel, side, choice);
    // Whoever chooses last sets the duel going.
    await fightOn(duel);
  }

  /** @type {(duel: DuelState) => Child} */
  function decisions(duel) {
    const sealed = recall(duel, side).choices[duel.turn]?.decision;
    const buttons = /** @type {Decision[]} */ (Object.keys(BEATS)).map((decision) => {
      // Not `disabled`, which would take the keyboard's focus away between rounds.
      const state = { "aria-disabled": String(!duel[side].waiting), "aria-pressed": String(decision === sealed) };
      const onclick = () => duel[side].waiting && attempt(() => choose(duel, decision));
      const text = [h("b", "", label(decision)), h("small", "", `beats ${BEATS[decision]}`)];
      return h("button", { class: "decision", type: "button", "data-key": decision, ...state, onclick }, text);
    });
    return h("div", "decisions", buttons);
  }

  /** @type {(duel: DuelState) => [string, string, Child]} */
  function situation(duel) {
    const [own, other] = [duel[side], duel[opponent(side)]];
    if (own.waiting) {
      const fallback = duel.deadline ? ` If time runs out, you take “${own.default_decision}”.` : "";
      return ["Choose how to fight", `Your choice stays sealed until the next turn.${fallback}`, decisions(duel)];
    }
    if (other.waiting)
      return [`Waiting for ${other.general}`, "The duel goes on when they have chosen.", own.player && decisions(duel)];
    const go = button(duel.turn ? "Fight on" : "Begin the duel", () => attempt(() => fightOn(duel)), "primary");
    go.dataset.key = recall(duel, side).choices[duel.turn]?.decision ?? "attack";
    return ["Ready", "Nobody is being waited for.", go];
  }

  /** @param {DuelState} duel */
  function show(duel) {
    shown = duel;
    const [title, advice, controls] = situation(duel);
    fill(prompt, h("div", "", h("h3", "", title), h("p", "muted", advice)), controls);
    tick();
  }

  return { element: h("section", "card moves", clock, prompt, trouble), show };
}
