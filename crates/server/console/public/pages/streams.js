// The streams of each kind, with search.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { figure, label } from "../lib/format.js";
import { streamLink } from "../lib/links.js";
import { poll } from "../lib/pace.js";
import { empty, noSuchPage } from "../ui/notices.js";
import { countUpTo, PAGE, paged } from "../ui/paged.js";
import { heading, moment, tabs } from "../ui/parts.js";
import { table } from "../ui/table.js";

/** @type {(kind: string, query: import("../../client/turnlog.js").Query, signal: AbortSignal) => Promise<Page<StreamSummary>>} */
const list = (kind, query, signal) => get(`v1/streams/${encodeURIComponent(kind)}`, signal, query);

/** @type {(kinds: string[], signal: AbortSignal) => Promise<string | undefined>} */
async function firstInUse(kinds, signal) {
  for (const kind of kinds) {
    if ((await list(kind, { limit: 1 }, signal)).items.length > 0) return kind;
  }
}

/** How many requests look for one page of states. Each reads a thousand. */
const STATE_STEPS = 5;

/** @type {(kind: string, text: string, after: string | null, signal: AbortSignal) => Promise<Page<StreamSummary>>} */
async function searchStates(kind, text, after, signal) {
  /** @type {Page<StreamSummary>} */
  let page = { items: [], next: after };
  for (let step = 0; step < STATE_STEPS && page.items.length === 0; step++) {
    page = await get(`v1/search/${encodeURIComponent(kind)}`, signal, { text, after: page.next, limit: PAGE });
    if (page.next === null) break;
  }
  return page;
}

/** @type {(visit: Visit) => Promise<Child>} */
export async function streamsPage(visit) {
  const { me, catalog, segments, query, signal } = visit;
  const title = heading("Streams", "Everything that has a history. Open one to move through it.");
  const kind = segments[1]?.toLowerCase() ?? (await firstInUse(catalog.kinds, signal)) ?? catalog.kinds[0];
  if (!kind) return [title, empty("This world has no rules", "It was opened without a rule set.")];
  if (!catalog.kinds.includes(kind)) return noSuchPage();

  const filters = { search: query.get("search") ?? "", in: query.get("in") };
  let [isByState, isSearchOver] = [false, true];
  /** @type {string | undefined} */
  let inUse;
  /** @type {import("../ui/table.js").Column<StreamSummary>[]} */
  const columns = [
    {
      title: "Id",
      style: "id",
      cell: ({ id, text }) => [
        h("a", { class: "strong", href: streamLink(`${kind}/${id}`) }, id),
        text && h("span", "muted", ` · ${text}`),
      ],
    },
    { title: "Events", style: "number minor", cell: ({ version }) => figure(version) },
    { title: "Last entry", style: "number minor", cell: ({ position }) => position },
    { title: "Last activity", style: "number muted", cell: ({ time }) => moment(time) },
  ];

  function nothing() {
    if (!isSearchOver)
      return empty("Nothing matches so far", "States are read a few thousand at a time. Next reads on.");
    if (filters.search)
      return empty(
        "Nothing matches",
        `No ${kind} here has “${filters.search}” in its ${filters.in ? "" : "id or "}state.`,
      );
    if (inUse)
      return empty(
        `No ${kind} yet`,
        "There are streams under ",
        h("a", { href: `#/streams/${inUse}` }, label(inUse)),
        ".",
      );
    const advice = me.role === "host" ? h("a", { href: "#/send" }, "Send a command") : "Wait for a game to begin";
    return empty(`No ${kind} yet`, advice, ", and it appears here.");
  }
  /** @type {(after: string | null, limit: number) => Promise<Page<StreamSummary>>} */
  const byId = (after, limit) => list(kind, { after, search: filters.search, limit }, signal);
  const results = await paged(visit, {
    path: `#/streams/${kind}`,
    filters,
    async load(after) {
      const { search } = filters;
      let page = search && filters.in ? null : await byId(after, PAGE);
      // What no id holds may be a name, such as a general's.
      isByState = search !== "" && !page?.items.length;
      if (!page || isByState) page = await searchStates(kind, search, after, signal);
      if (page.items.length === 0 && !search) inUse = await firstInUse(catalog.kinds, signal);
      isSearchOver = page.next === null;
      return page;
    },
    count: async () => (isByState ? null : countUpTo(5000, byId)),
    draw: (streams) => (streams.length > 0 ? table(columns, streams) : nothing()),
  });
  // A search may read every id, so it is not repeated.
  poll(2000, signal, async () => filters.search || results.refresh());

  const search = h("input", {
    type: "search",
    placeholder: "Id or name",
    "aria-label": "Search",
    value: filters.search,
  });
  search.addEventListener("input", () => {
    filters.search = search.value.trim();
    results.restart();
  });
  const states = h("input", { type: "checkbox", checked: Boolean(filters.in) });
  states.addEventListener("change", () => {
    filters.in = states.checked ? "states" : null;
    results.restart();
  });
  const finder = h("div", "field finder", search, h("label", "check muted", states, "In states"));
  const links = catalog.kinds.map((one) => ({ title: label(one), href: `#/streams/${one}`, isCurrent: one === kind }));
  return [title, h("div", "toolbar", tabs("Kinds", links), finder), results.element];
}
