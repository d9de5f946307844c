// One stream's history, kept up to date.

import { get } from "./api.js";
import { follow } from "./events.js";
import { streamPath } from "./links.js";

/** The most lines that are fetched or kept. The longest possible duel has fewer. */
export const WINDOW = 3000;

/**
 * The lines after the version `after`, up to about a window of them, and whether they reach the stream's end.
 * @type {(stream: string, after: number, signal: AbortSignal) => Promise<{ lines: Line[], isLatest: boolean }>}
 */
export async function linesAfter(stream, after, signal) {
  /** @type {Line[]} */
  const lines = [];
  /** @type {Page<Line>["next"]} */
  let next = after;
  while (next !== null && lines.length <= WINDOW) {
    const query = { after: next, limit: 1000 };
    const page = /** @type {Page<Line>} */ (await get(`${streamPath(stream)}/history`, { query, signal }));
    lines.push(...page.items);
    next = page.next;
  }
  return { lines, isLatest: next === null };
}

/**
 * Appends to `lines` what happens from now on.
 * @type {(stream: string, lines: Line[], signal: AbortSignal, onChange: () => void) => void}
 */
export function keepUp(stream, lines, signal, onChange) {
  follow({ stream, after: lines.at(-1)?.position }, signal, (events) => {
    lines.push(...events);
    lines.splice(0, lines.length - WINDOW);
    onChange();
  });
}
