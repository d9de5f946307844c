// A match, as one of its players has it before them.

import { arena } from "../duel/arena.js";
import { healthChart } from "../duel/chart.js";
import { client, hasStatus } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { append, keepUp, linesAround } from "../lib/timeline.js";
import { board } from "../match/board.js";
import { hasMarks } from "../states/index.js";
import { loadSchemas } from "../ui/command-form.js";
import { fresh } from "../ui/fresh.js";
import { historyList } from "../ui/history.js";
import { card, heading } from "../ui/parts.js";
import { sender } from "../ui/sender.js";
import { streamPage } from "./stream.js";

/** @type {(visit: Visit, kind: string, id: string, seat: string) => Promise<Child>} */
export async function seatPage(visit, kind, id, seat) {
  const [stream, { me, signal }] = [`${kind}/${id}`, visit];
  const load = () => client.moves(stream, { seat: me.seat ? undefined : seat }, { signal });
  try {
    await load();
  } catch (error) {
    // A kind that has `Seats`, and is no `Match`, lists no moves. It can only be watched.
    if (me.seat && hasStatus(error, 400, 404)) return streamPage({ ...visit, segments: [] }, kind, id);
    throw error;
  }

  const { lines } = await linesAround(stream, null, signal);
  const [chart, history] = [h("div", "stack"), historyList(() => null)];
  const moves = sender(signal, () => table.redraw());

  /** @type {Record<string, Schema> | undefined} */
  let schemas;

  /** @type {(situation: Situation) => Child} */
  function draw(situation) {
    if (kind !== "duel" || !hasMarks(kind, situation.view)) return board(me, situation, lines, moves, schemas ?? {});
    const duel = /** @type {DuelState} */ (/** @type {unknown} */ (situation.view));
    fill(chart, card("Health by turn", healthChart(duel, lines)));
    return arena(duel, /** @type {Side} */ (seat), lines, moves);
  }

  async function loadWithItsStory() {
    const situation = await load();
    if (!situation.complete) schemas ??= await loadSchemas(signal);
    // Without every event up to it, fair dice would not check out.
    for (let after = lines.at(-1)?.version ?? 0; after < situation.version; after = lines.at(-1)?.version ?? Infinity) {
      const { items } = await client.history(stream, { after, limit: 1000 }, { signal });
      if (items.length === 0) break;
      append(lines, items);
    }
    history.update(lines, lines.at(-1)?.position ?? 0);
    return situation;
  }

  const table = fresh(signal, loadWithItsStory, draw);
  await table.refresh();
  keepUp(stream, lines, signal, () => {
    moves.forget();
    table.refresh();
  });
  const story = h("section", "card flush", h("div", "", h("h2", "", "So far")), history.element);
  return [heading(id, `Your seat: ${seat}`), h("div", "columns", table.element, h("div", "stack short", chart, story))];
}
