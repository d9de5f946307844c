// The lists below the overview's figures.

import { h } from "../lib/dom.js";
import { count, duration, figure, timeOfDay } from "../lib/format.js";
import { healthBadge } from "../ui/health.js";
import { titleOf, undone } from "../ui/jobs.js";
import { streamName } from "../ui/names.js";
import { messageOf } from "../ui/notices.js";
import { badge, facts, moment, prose } from "../ui/parts.js";
import { doubtOfTheLog, summary } from "../ui/report.js";
import { table } from "../ui/table.js";
import { LATE } from "./readings.js";

/** @typedef {import("./readings.js").Readings} Readings */

const TIMERS_SHOWN = 8;

/** @type {(...text: Child[]) => Child} */
const note = (...text) => h("p", "muted", text);

/** @type {<Reading>(title: string, reading: Reading | Error, draw: (reading: Reading) => Child, link?: Child) => Child} */
const part = (title, reading, draw, link) =>
  h(
    "section",
    { class: "card", "aria-label": title, "data-key": title },
    h("div", "spread", h("h2", "", title), h("small", "", link)),
    reading instanceof Error ? note("It could not be read: ", messageOf(reading)) : draw(reading),
  );

/** @type {(readings: Readings, catalog: Catalog) => Child} */
export const liveMatches = ({ play }, catalog) =>
  part("Latest moves", play, ({ latest, since }) =>
    latest.length === 0
      ? note("No running match has moved since ", moment(since), ".")
      : table(
          [
            { title: "Match", cell: ({ stream }) => streamName(catalog, stream) },
            { title: "Waits for", style: "minor", cell: ({ waiting_for }) => waiting_for.join(", ") || "–" },
            { title: "Moved", style: "number muted", cell: ({ time }) => timeOfDay(time) },
          ],
          latest,
        ),
  );

/** @type {(readings: Readings, catalog: Catalog) => Child} */
export function troubledTimers({ timers, time }, catalog) {
  /** @type {(timer: Timer) => number} */
  const overdue = ({ due }) => (due ? time - Date.parse(due) : 0);
  /** @type {(timer: Timer) => Child} */
  const item = (timer) =>
    h(
      "div",
      { class: "stack tight", "data-key": `${timer.stream} ${timer.seat}` },
      h(
        "div",
        "toolbar tight",
        h(
          "p",
          "",
          streamName(catalog, timer.stream),
          " · ",
          timer.command ?? (timer.bot && `the bot ${timer.bot} as ${timer.seat}`),
        ),
        timer.cause
          ? badge(`Failed ${count(timer.failures, "time")}`, "bad")
          : badge(`${duration(overdue(timer))} late`, "warn"),
      ),
      timer.cause && h("small", "muted", prose(timer.cause), timer.retry && [". Next try: ", moment(timer.retry)]),
    );
  const troubled =
    timers instanceof Error ? timers : timers.filter((timer) => timer.cause || overdue(timer) >= 1000 * LATE);
  if (Array.isArray(troubled) && troubled.length === 0) return null;
  return part("Late or failing", troubled, (all) => [
    all.slice(0, TIMERS_SHOWN).map(item),
    all.length > TIMERS_SHOWN && note(`These are the first ${TIMERS_SHOWN}.`),
  ]);
}

/** @type {(readings: Readings) => Child} */
export const readModels = ({ projections }) =>
  part(
    "Read models",
    projections,
    (all) =>
      table(
        [
          { title: "Name", cell: ({ name }) => name },
          { title: "Health", cell: ({ health }) => healthBadge(health) },
          { title: "Lag", style: "number", cell: ({ lag }) => figure(lag) },
        ],
        all,
      ),
    h("a", { href: "#/projections" }, "Rebuild"),
  );

/** @type {(rules: RulesStatus) => Child} */
function standing({ active, known, held }) {
  if (active === null) return badge("Unused");
  if (active === known) return badge("Current", "good");
  return active > known ? badge("Too old", "bad") : badge(held ? "Held" : "Newer", "warn");
}

/** @type {(readings: Readings) => Child} */
export const ruleSets = ({ rules }) =>
  part("Rules", rules, (all) =>
    table(
      [
        { title: "Name", style: "unbroken", cell: ({ name }) => name },
        { title: "Log", style: "number", cell: ({ active }) => (active ? `v${active}` : "–") },
        { title: "Server", style: "number", cell: (one) => [`v${one.known} `, standing(one)] },
      ],
      all,
    ),
  );

/** @type {(readings: Readings) => Child} */
export function heads({ metrics }) {
  const {
    log_position,
    sealed_position,
    unsealed_entries,
    kept_head_position,
    kept_head_lag,
    kept_head_failures_total,
  } = metrics;
  /** @type {(position: number) => Child} */
  const entry = (position) => (position > 0 ? h("a", { href: `#/log/${position}` }, `Entry ${position}`) : "None yet");
  /** @type {(behind: number | undefined) => Child} */
  const later = (behind) => (behind ? h("span", "muted", ` · ${figure(behind)} since`) : null);
  return part("Log", metrics.storage_up ? log_position : new Error("the database did not answer"), (head = 0) => [
    facts({
      Head: entry(head),
      "Last seal":
        sealed_position === undefined ? badge("Not sealed") : [entry(sealed_position), later(unsealed_entries)],
      "Last kept head":
        kept_head_position === undefined
          ? badge("Not kept", "warn")
          : [entry(kept_head_position), later(kept_head_lag)],
    }),
    kept_head_position === undefined && note(prose("This server keeps no heads. Start it with `--keep-heads FILE`.")),
    kept_head_failures_total
      ? note(
          badge(count(kept_head_failures_total, "failure"), "bad"),
          " to sign or keep a head since this server started",
        )
      : null,
  ]);
}

/** @type {(readings: Readings) => Child} */
export const lastAudit = ({ jobs }) =>
  part(
    "Last audit",
    jobs,
    (all) => {
      const audits = all.filter(({ type }) => type === "audit");
      const ended = audits.filter(({ state }) => state !== "running");
      // A later audit of one stream must hide neither the last of the whole world, nor a fault.
      const shown = new Set([ended[0], ended.find(({ stream }) => !stream), doubtOfTheLog(ended)]);
      return [
        audits.map((job) => job.state === "running" && note(`${titleOf(job)} is running.`)),
        ended.length === 0 && note("This server knows of no finished audit. It forgets them when it stops."),
        [...shown].map((job) => job && (job.report ? summary(job, job.report) : undone(job))),
      ];
    },
    h("a", { href: "#/audit" }, "Open audits"),
  );
