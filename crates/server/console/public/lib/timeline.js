// One stream's history, kept up to date.

import { reopen } from "./address.js";
import { client, follow, hasStatus } from "./api.js";

/** About the most lines that are fetched or kept. The longest possible duel has fewer. */
export const WINDOW = 3000;

/** @type {(stream: string, at: number | undefined, signal: AbortSignal) => Promise<number>} */
async function versionAt(stream, at, signal) {
  try {
    return (await client.state(stream, { at }, { signal })).version;
  } catch (error) {
    // A damaged stream has no state, but its history is all the more wanted.
    if (hasStatus(error, 404, 500)) return 0;
    throw error;
  }
}

/**
 * A window of lines around the position `at`, or else the latest, and whether they reach the stream's end.
 * @type {(stream: string, at: number | null, signal: AbortSignal) => Promise<{ lines: Line[], isLatest: boolean }>}
 */
export async function linesAround(stream, at, signal) {
  const latest = (await versionAt(stream, undefined, signal)) - WINDOW;
  const around = at !== null && latest > 0 ? (await versionAt(stream, at, signal)) - WINDOW / 2 : latest;
  /** @type {Line[]} */
  const lines = [];
  /** @type {Page<Line>["next"]} */
  let next = Math.max(0, Math.min(latest, around));
  while (next !== null && (lines.length < WINDOW || around >= latest)) {
    /** @type {Page<Line>} */
    const page = await client.history(stream, { after: next, limit: 1000 }, { signal });
    lines.push(...page.items);
    next = page.next;
  }
  return { lines, isLatest: next === null };
}

/** @type {(lines: Line[], more: Line[]) => void} */
export function append(lines, more) {
  for (const line of more) if (line.version > (lines.at(-1)?.version ?? 0)) lines.push(line);
}

/**
 * Appends to `lines` what happens from now on.
 * @type {(stream: string, lines: Line[], signal: AbortSignal, onChange: () => void) => void}
 */
export function keepUp(stream, lines, signal, onChange) {
  const last = lines.at(-1) ?? { position: 1, version: 0, time: "" };
  // The last entry is asked for again: if it comes back as another, so is the world.
  follow({ stream, after: last.position - 1 }, signal, (events) => {
    if (events.some(({ version, time }) => version === last.version && time !== last.time)) return void reopen();
    append(lines, events);
    if (events.some(({ version }) => version > last.version)) onChange();
  });
}
