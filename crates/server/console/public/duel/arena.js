// A duel, as one of its players sees it.

import { h } from "../lib/dom.js";
import { banner } from "../ui/notices.js";
import { badge } from "../ui/parts.js";
import { fighters, outcomeOf } from "./fighters.js";
import { memoryOf } from "./memory.js";
import { missedDeadline, movePanel } from "./moves.js";
import { proofPanel } from "./proof.js";

/** @type {(duel: DuelState, side: Side) => Child} */
function verdict(duel, side) {
  if (duel.ended_by === "cancel") return banner("", "Cancelled", outcomeOf(duel));
  if (duel.result === "draw") return banner("", "A draw", outcomeOf(duel));
  return duel.result === `${side}_won`
    ? banner("good", "You won", outcomeOf(duel))
    : banner("bad", "You lost", outcomeOf(duel));
}

/** @type {(duel: DuelState, side: Side, lines: Line[], moves: Parameters<typeof movePanel>[3]) => Child} */
export function arena(duel, side, lines, moves) {
  const memory = memoryOf(duel, side, lines[0]?.time ?? "");
  const turn = badge(duel.state === "ended" ? "Ended" : duel.turn ? `Turn ${duel.turn}` : "Not begun", "turn");
  return [
    missedDeadline(lines, side),
    h("div", "card", h("div", "spread", h("h2", "", "The duel"), turn), fighters(duel, { own: side })),
    duel.state === "ended"
      ? [verdict(duel, side), proofPanel(duel, lines, memory.recall())]
      : movePanel(duel, side, memory, moves),
  ];
}
