// The raw log: newest first, or what a filter finds in it.

import { goTo, positionIn } from "../lib/address.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { asText, label } from "../lib/format.js";
import { poll, seldom } from "../lib/pace.js";
import { senderName } from "../ui/names.js";
import { empty } from "../ui/notices.js";
import { countUpTo, PAGE, paged } from "../ui/paged.js";
import { badge, form, heading, labelled, moment } from "../ui/parts.js";
import { table } from "../ui/table.js";

const FILTERS = { stream: "text", type: "text", actor: "text", since: "datetime-local", until: "datetime-local" };

/** @type {(item: LogItem) => Child} */
function streamsOf({ entry }) {
  const { events } = Object(entry);
  return Array.isArray(events) && [...new Set(events.map((event) => asText(event?.stream)))].join(", ");
}

/**
 * On a phone it breaks after its dot.
 * @type {(type: string) => Child}
 */
const commandType = (type) =>
  h(
    "code",
    "",
    type.split(/(?<=\.)/).map((part) => [part, h("wbr")]),
  );

/** @type {import("../ui/table.js").Column<LogItem>[]} */
const COLUMNS = [
  {
    title: "Entry",
    style: "place",
    cell: ({ position }) => h("a", { class: "strong", href: `#/log/${position}` }, position),
  },
  {
    title: "Command",
    cell: ({ entry }) =>
      Object(entry).command?.type ? commandType(asText(Object(entry).command.type)) : badge("Damaged", "bad"),
  },
  { title: "Streams", style: "minor", cell: streamsOf },
  {
    title: "Sent by",
    style: "minor sender",
    cell: ({ entry }) => typeof entry === "object" && senderName(Object(entry)),
  },
  { title: "Actor", style: "minor muted", cell: ({ entry }) => asText(Object(entry).actor) },
  { title: "Time", style: "number muted", cell: ({ entry }) => moment(Object(entry).time) },
];

/** @type {(until: number, signal: AbortSignal) => Promise<Page<LogItem>>} */
async function entriesUpTo(until, signal) {
  const first = Math.max(0, until - PAGE);
  /** @type {LogItem[]} */
  const items = [];
  // A page of large entries ends early.
  for (let after = first; after < until; ) {
    /** @type {Page<LogItem>} */
    const page = await get("v1/log", signal, { after, limit: until - after });
    items.push(...page.items.filter(({ position }) => position <= until));
    after = Number(page.next ?? until);
  }
  return { items: items.reverse(), next: first || null };
}

/**
 * A time as a field of the type `datetime-local` holds it.
 * @type {(time: string) => string}
 */
function localValue(time) {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 19) ?? "";
}

/** @type {(visit: Visit) => Promise<Child>} */
export async function logPage(visit) {
  const { query, signal } = visit;
  const filters = Object.fromEntries(Object.keys(FILTERS).map((name) => [name, query.get(name) ?? ""]));
  const isFiltered = () => Object.values(filters).some(Boolean);
  /** @type {{ asked: string, page: Page<LogItem> & { count?: number } } | null} */
  let known = null;

  /** @type {(cursor: string | null) => Promise<Page<LogItem> & { count?: number }>} */
  async function load(cursor) {
    /** @type {{ position: number, hash: string }} */
    const head = await get("v1/head", signal);
    // A search may read the whole log, so it is repeated only when that has changed.
    const asked = JSON.stringify([head, filters, cursor]);
    if (known?.asked !== asked) {
      /** @type {Page<LogItem> & { count?: number }} */
      const page = isFiltered()
        ? await get("v1/log", signal, { ...filters, after: cursor, limit: PAGE })
        : {
            ...(await entriesUpTo(Math.min(positionIn(cursor) ?? Infinity, head.position), signal)),
            count: head.position,
          };
      known = { asked, page };
    }
    return known.page;
  }
  const nothing = () =>
    isFiltered() ? empty("No entry matches") : empty("The log is empty", "Each accepted command becomes an entry.");
  const results = await paged(visit, {
    path: "#/log",
    filters,
    load,
    count: () => countUpTo(1000, (after, limit) => get("v1/log", signal, { ...filters, after, limit })),
    draw: (items) => (items.length > 0 ? table(COLUMNS, items) : nothing()),
  });
  // An event stream would not tell of entries that have no events.
  const searchAgain = seldom(0, results.refresh);
  poll(2000, signal, () => (isFiltered() ? searchAgain() : results.refresh()));

  /** @param {Record<string, string>} fields */
  function filter({ since, until, ...names }) {
    const times = {
      since: since && new Date(since).toJSON(),
      until: until && new Date(until).toJSON().replace("000Z", "999999Z"),
    };
    Object.assign(filters, names, times);
    results.restart();
  }
  const fields = Object.entries(FILTERS).map(([name, type]) => {
    const value = type === "text" ? filters[name] : localValue(filters[name] ?? "");
    return labelled(label(name), h("input", { name, type, value, step: type !== "text" && 1 }));
  });
  const position = {
    name: "position",
    type: "number",
    min: 1,
    required: true,
    placeholder: "Position",
    "aria-label": "Position",
  };
  const jump = form(
    "field",
    ({ position }) => goTo(`#/log/${position}`),
    h("input", position),
    h("button", "", "Go to entry"),
  );
  return [
    heading("Log", "Every accepted command: newest first, or with a filter oldest first. Entries hold secrets.", jump),
    form("filters", filter, fields, h("button", "", "Filter")),
    results.element,
  ];
}
