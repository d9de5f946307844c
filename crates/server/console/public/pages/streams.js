// The streams of each kind, with search.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { figure, label } from "../lib/format.js";
import { streamLink } from "../lib/links.js";
import { empty } from "../ui/notices.js";
import { paged } from "../ui/paged.js";
import { heading, moment, tabs } from "../ui/parts.js";
import { table } from "../ui/table.js";

/** @type {(kind: string, query: import("../lib/api.js").Query, signal: AbortSignal) => Promise<Page<StreamSummary>>} */
const list = async (kind, query, signal) =>
  /** @type {Page<StreamSummary>} */ (await get(`v1/streams/${encodeURIComponent(kind)}`, { query, signal }));

/** @type {(kinds: string[], signal: AbortSignal) => Promise<string | undefined>} */
async function firstInUse(kinds, signal) {
  for (const kind of kinds) {
    if ((await list(kind, { limit: 1 }, signal)).items.length > 0) return kind;
  }
  return kinds[0];
}

/** @type {(visit: Visit) => Promise<Child>} */
export async function streamsPage({ catalog, segments, signal }) {
  const title = heading("Streams", "Everything that has a history. Open one to move through it.");
  const kind = segments[1] ?? (await firstInUse(catalog.kinds, signal));
  if (!kind) return [title, empty("This world has no rules", "It was opened without a rule set.")];

  const search = h("input", { type: "search", placeholder: "Search ids", "aria-label": "Search ids" });
  /** @type {import("../ui/table.js").Column<StreamSummary>[]} */
  const columns = [
    { title: "Id", cell: ({ id }) => h("a", { class: "strong", href: streamLink(`${kind}/${id}`) }, id) },
    { title: "Events", style: "number", cell: ({ version }) => figure(version) },
    { title: "Last entry", style: "number minor", cell: ({ position }) => position },
    { title: "Last activity", style: "number muted", cell: ({ time }) => moment(time) },
  ];
  const nothing = () =>
    search.value
      ? empty("Nothing matches", `No ${kind} has “${search.value}” in its id.`)
      : empty(`No ${kind} yet`, "Send a command to ", h("code", "", "POST /v1/commands"), ", and it appears here.");
  const results = await paged(
    signal,
    (after) => list(kind, { after, search: search.value.trim(), limit: 50 }, signal),
    (streams) => (streams.length > 0 ? table(columns, streams) : nothing()),
  );
  search.addEventListener("input", results.restart);

  const links = catalog.kinds.map((one) => ({ title: label(one), href: `#/streams/${one}`, isCurrent: one === kind }));
  return [title, h("div", "toolbar", tabs("Kinds", links), search), results.element];
}
