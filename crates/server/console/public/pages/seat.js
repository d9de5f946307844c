// A duel, as one of its players sees it.

import { healthChart } from "../duel/chart.js";
import { fighters, outcomeOf } from "../duel/fighters.js";
import { recall } from "../duel/memory.js";
import { movePanel } from "../duel/moves.js";
import { proofPanel } from "../duel/proof.js";
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { streamPath } from "../lib/links.js";
import { coalesced } from "../lib/pace.js";
import { keepUp, linesAfter } from "../lib/timeline.js";
import { historyList } from "../ui/history.js";
import { banner, failure } from "../ui/notices.js";
import { badge, card, heading } from "../ui/parts.js";

/** @type {(duel: DuelState, side: Side) => Child} */
function verdict(duel, side) {
  if (duel.ended_by === "cancel") return banner("", "Cancelled", outcomeOf(duel));
  if (duel.result === "draw") return banner("", "A draw", outcomeOf(duel));
  return duel.result === `${side}_won`
    ? banner("good", "You won", outcomeOf(duel))
    : banner("bad", "You lost", outcomeOf(duel));
}

/** @type {(visit: Visit, id: string, side: Side) => Promise<Child>} */
export async function seatPage({ signal }, id, side) {
  const stream = `duel/${id}`;
  const { lines } = await linesAfter(stream, 0, signal);
  const [turn, arena, action, chart] = [h("span", ""), h("div", "card"), h("div", "stack"), h("div", "")];
  const history = historyList(() => null);
  const moves = movePanel(side, signal);

  const update = coalesced(async () => {
    try {
      // The state at the last event that has come, so that the bars and the story agree.
      const { position = 0, version } = lines.at(-1) ?? {};
      const duel = /** @type {DuelState & { version: number }} */ (
        await get(streamPath(stream), { query: { at: position }, signal })
      );
      if (duel.version !== version) return;
      const memory = recall(duel, side);
      fill(turn, badge(duel.state === "ended" ? "Ended" : duel.turn ? `Turn ${duel.turn}` : "Not begun"));
      fill(arena, fighters(duel, { own: side }));
      fill(chart, healthChart(duel, lines));
      if (duel.state === "ended") fill(action, verdict(duel, side), proofPanel(duel, lines, memory));
      else {
        if (!action.contains(moves.element)) fill(action, moves.element);
        moves.show(duel);
      }
      history.update(lines);
      history.select(position);
    } catch (error) {
      fill(action, failure(error, update));
    }
  });

  await update();
  keepUp(stream, lines, signal, update);
  return [
    heading(id, `You play the ${side}.`, turn),
    h(
      "div",
      "columns",
      h("div", "stack", arena, action),
      h(
        "div",
        "stack short",
        card("Health by turn", chart),
        h("section", "card flush", h("div", "", h("h2", "", "So far")), history.element),
      ),
    ),
  ];
}
