// The figures at the top of the overview.

import { h, svg } from "../lib/dom.js";
import { count, duration, figure } from "../lib/format.js";
import { badge } from "../ui/parts.js";
import { LATE } from "./readings.js";

/** @typedef {import("./readings.js").Readings} Readings */
/** @typedef {import("./readings.js").Sample} Sample */

/** The rate is taken over this many of the latest samples. */
const SMOOTHING = 6;

/** @type {(title: string, value: Child, ...about: Child[]) => Child} */
const tile = (title, value, ...about) =>
  h(
    "section",
    { class: "card tile", "aria-label": title },
    h("h2", "", title),
    h("div", "value", value),
    h("p", "muted", about),
  );

/** @type {(title: string) => Child} */
const unknown = (title) => tile(title, "–", "It could not be read.");

/** @type {(from: Sample, to: Sample) => number} */
const rateBetween = (from, to) => (1000 * (to.position - from.position)) / Math.max(1, to.time - from.time);

/** @type {(samples: Sample[]) => Child} */
function sparkline(samples) {
  const rates = samples.slice(1).map((sample, index) => rateBetween(samples[index] ?? sample, sample));
  const top = Math.max(1, ...rates);
  const points = rates
    .map((rate, index) => `${(100 * index) / (rates.length - 1)},${100 - (100 * rate) / top}`)
    .join(" ");
  const frame = { class: "spark", viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
  return (
    rates.length > 1 &&
    svg(
      "svg",
      frame,
      svg("polygon", { class: "area", points: `0,100 ${points} 100,100` }),
      svg("polyline", { class: "curve", points }),
    )
  );
}

/** @type {(play: RecentPlay) => number} */
const spanOf = ({ since, until }) => Math.max(1, Date.parse(until) - Date.parse(since));

/** @type {(readings: Readings) => Child} */
function commands({ metrics, samples, play }) {
  const title = "Commands a second";
  /** @type {(rate: number, milliseconds: number) => Child} */
  const told = (rate, milliseconds) =>
    tile(
      title,
      [rate >= 100 ? figure(Math.round(rate)) : Number(rate.toPrecision(2)), sparkline(samples)],
      `Accepted in the last ${duration(milliseconds)}, by all servers`,
    );
  const [from, to] = [samples.slice(-SMOOTHING)[0], samples.at(-1)];
  if (metrics.log_position === undefined) return unknown(title);
  if (from && to && from !== to) return told(rateBetween(from, to), to.time - from.time);
  return play instanceof Error ? unknown(title) : told((1000 * play.entries) / spanOf(play), spanOf(play));
}

/** @type {(readings: Readings) => Child} */
function timers({ metrics: { timers, timers_failing = 0, timer_lag_seconds = 0 } }) {
  if (timers === undefined) return unknown("Timers and bots");
  const troubles = [
    timers_failing > 0 && badge(`${figure(timers_failing)} failing`, "bad"),
    timer_lag_seconds >= LATE && badge(`${duration(1000 * timer_lag_seconds)} late`, "warn"),
  ].filter(Boolean);
  return tile("Timers and bots", figure(timers), troubles.length > 0 ? troubles : "None is late or failing");
}

/** @type {(readings: Readings) => Child} */
export function tiles(readings) {
  const { play, metrics } = readings;
  const { http_connections = 0, event_streams = 0, live_connections = 0 } = metrics;
  return h(
    "div",
    "tiles figures",
    commands(readings),
    play instanceof Error
      ? unknown("Live matches")
      : tile("Live matches", figure(play.live_matches), `Moved in the last ${duration(spanOf(play))}, and not over`),
    tile(
      "Connections",
      figure(http_connections),
      `To this server: ${count(live_connections, "live view")}, `,
      count(Math.max(0, event_streams - live_connections), "event stream"),
    ),
    timers(readings),
  );
}
