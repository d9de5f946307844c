// The raw log, newest first.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { empty } from "../ui/notices.js";
import { paged } from "../ui/paged.js";
import { badge, heading, moment } from "../ui/parts.js";
import { table } from "../ui/table.js";

const PAGE = 50;

/** @type {(draw: (entry: Exclude<LogItem["entry"], string>) => Child) => (item: LogItem) => Child} */
const ifWhole = (draw) => (item) => typeof item.entry !== "string" && draw(item.entry);

/** @type {import("../ui/table.js").Column<LogItem>[]} */
const COLUMNS = [
  {
    title: "Entry",
    style: "place",
    cell: ({ position }) => h("a", { class: "strong", href: `#/log/${position}` }, position),
  },
  {
    title: "Command",
    style: "unbroken",
    cell: ({ entry }) => (typeof entry === "string" ? badge("Damaged", "bad") : h("code", "", entry.command?.type)),
  },
  {
    title: "Streams",
    style: "minor",
    cell: ifWhole(({ events }) => [...new Set(events.map(({ stream }) => stream))].join(", ")),
  },
  { title: "Actor", cell: ifWhole(({ actor }) => actor) },
  { title: "Time", style: "number muted minor", cell: ifWhole(({ time }) => moment(time)) },
];

/** @type {(until: number, signal: AbortSignal) => Promise<Page<LogItem>>} */
async function entriesUpTo(until, signal) {
  const first = Math.max(0, until - PAGE);
  /** @type {LogItem[]} */
  const items = [];
  // A page of large entries ends early.
  for (let after = first; after < until; ) {
    const page = /** @type {Page<LogItem>} */ (await get("v1/log", { query: { after, limit: until - after }, signal }));
    items.push(...page.items.filter(({ position }) => position <= until));
    after = Number(page.next ?? until);
  }
  return { items: items.reverse(), next: first || null };
}

/** @type {(visit: Visit) => Promise<Child>} */
export async function logPage({ signal }) {
  const head = async () => /** @type {{ position: number }} */ (await get("v1/head", { signal })).position;
  await head();
  const results = await paged(
    signal,
    async (until) => entriesUpTo(Number(until ?? (await head())), signal),
    (items) =>
      items.length > 0 ? table(COLUMNS, items) : empty("The log is empty", "Each accepted command becomes an entry."),
  );
  const position = h("input", {
    type: "number",
    min: 1,
    required: true,
    placeholder: "Position",
    "aria-label": "Position",
  });
  const jump = h("form", "field", position, h("button", "", "Go to entry"));
  jump.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = `#/log/${position.value}`;
  });
  return [heading("Log", "Every accepted command, newest first. Entries hold secrets.", jump), results.element];
}
