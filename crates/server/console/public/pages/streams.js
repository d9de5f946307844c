// The streams of each kind, with search.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { figure, label } from "../lib/format.js";
import { streamLink } from "../lib/links.js";
import { empty, noSuchPage } from "../ui/notices.js";
import { onAnyEvent, PAGE, paged } from "../ui/paged.js";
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

/** @type {(visit: Visit) => Promise<Child>} */
export async function streamsPage(visit) {
  const { me, catalog, segments, query, signal } = visit;
  const title = heading("Streams", "Everything that has a history. Open one to move through it.");
  const kind = segments[1]?.toLowerCase() ?? (await firstInUse(catalog.kinds, signal)) ?? catalog.kinds[0];
  if (!kind) return [title, empty("This world has no rules", "It was opened without a rule set.")];
  if (!catalog.kinds.includes(kind)) return noSuchPage();

  const filters = { search: query.get("search") ?? "" };
  /** @type {string | undefined} */
  let inUse;
  /** @type {import("../ui/table.js").Column<StreamSummary>[]} */
  const columns = [
    { title: "Id", style: "id", cell: ({ id }) => h("a", { class: "strong", href: streamLink(`${kind}/${id}`) }, id) },
    { title: "Events", style: "number minor", cell: ({ version }) => figure(version) },
    { title: "Last entry", style: "number minor", cell: ({ position }) => position },
    { title: "Last activity", style: "number muted", cell: ({ time }) => moment(time) },
  ];

  function nothing() {
    if (filters.search) return empty("Nothing matches", `No ${kind} has “${filters.search}” in its id.`);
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
  const results = await paged(visit, {
    path: `#/streams/${kind}`,
    filters,
    async load(after) {
      const page = await list(kind, { after, ...filters, limit: PAGE }, signal);
      if (page.items.length === 0 && !filters.search) inUse = await firstInUse(catalog.kinds, signal);
      return page;
    },
    draw: (streams) => (streams.length > 0 ? table(columns, streams) : nothing()),
  });
  onAnyEvent(signal, results.refresh);

  const search = h("input", {
    type: "search",
    placeholder: "Search ids",
    "aria-label": "Search ids",
    value: filters.search,
  });
  search.addEventListener("input", () => {
    filters.search = search.value.trim();
    results.restart();
  });
  const links = catalog.kinds.map((one) => ({ title: label(one), href: `#/streams/${one}`, isCurrent: one === kind }));
  return [title, h("div", "toolbar", tabs("Kinds", links), search), results.element];
}
