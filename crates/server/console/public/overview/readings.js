// What the overview is drawn from. A part that cannot be read is an `Error`, and takes no other with it.

import { client, get } from "../lib/api.js";
import { seldom } from "../lib/pace.js";

/** A timer that has been due for this many seconds is late. */
export const LATE = 5;
const MOST_SAMPLES = 60;

/** @typedef {{ time: number, position: number }} Sample */
/** @typedef {Awaited<ReturnType<ReturnType<typeof reader>>>} Readings */

/**
 * The metrics without labels, by their names after `turnlog_`.
 * @type {(text: string) => Record<string, number | undefined>}
 */
const metricsIn = (text) =>
  Object.fromEntries([...text.matchAll(/^turnlog_(\w+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]));

/** @type {<Answer>(request: Promise<Answer>) => Promise<Answer | Error>} */
const orError = (request) => request.catch((error) => (error instanceof Error ? error : new Error(String(error))));

/** @param {AbortSignal} signal */
export function reader(signal) {
  /** @type {<Item>(path: string, limit?: number) => Promise<Item[]>} */
  const list = (path, limit) => get(path, signal, { limit }).then((page) => Object(page).items);
  /** @type {() => Promise<RecentPlay>} */
  const play = seldom(4000, () => get("v1/play", signal, { limit: 8 }));
  /** @type {() => Promise<Timer[]>} */
  const timers = seldom(4000, () => list("v1/timers", 1000));
  /** @type {Sample[]} */
  let samples = [];

  return async () => {
    const metrics = metricsIn(await client.request("GET", "metrics", { signal, parse: String }));
    const position = metrics.log_position;
    // A log that has gone back was restored or replaced.
    samples = samples.filter((sample) => sample.position <= (position ?? Infinity)).slice(-MOST_SAMPLES);
    if (position !== undefined) samples.push({ time: performance.now(), position });

    const hasTrouble = Boolean(metrics.timers_failing) || (metrics.timer_lag_seconds ?? 0) >= LATE;
    const [readiness, recent, troubled, projections, rules, jobs] = await Promise.all([
      orError(get("readyz", signal)),
      orError(play()),
      hasTrouble ? orError(timers()) : [],
      orError(/** @type {Promise<Projection[]>} */ (list("v1/projections"))),
      orError(/** @type {Promise<RulesStatus[]>} */ (list("v1/rules"))),
      orError(/** @type {Promise<Job[]>} */ (list("v1/jobs"))),
    ]);
    const time = client.now();
    return {
      time,
      metrics,
      samples: [...samples],
      readiness,
      play: recent,
      timers: troubled,
      projections,
      rules,
      jobs,
    };
  };
}
