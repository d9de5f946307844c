// A player's matches.

import { client } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { seatLink } from "../lib/links.js";
import { poll } from "../lib/pace.js";
import { empty } from "../ui/notices.js";
import { countUpTo, PAGE, paged } from "../ui/paged.js";
import { badge, heading } from "../ui/parts.js";
import { table } from "../ui/table.js";

/** @typedef {import("../ui/table.js").Column<HeldSeat>} Column */

/** @type {Column} */
export const STATUS = { title: "Status", cell: ({ over }) => (over ? badge("Over") : badge("Running", "good")) };

/** @type {Column[]} */
const OWN_COLUMNS = [
  { title: "Match", cell: (held) => h("a", { class: "strong", href: seatLink(held) }, held.stream) },
  { title: "Seat", cell: ({ seat }) => seat },
  STATUS,
];

/** @type {(visit: Visit, list: { path: string, player?: string, columns: Column[], none: () => Child }) => Promise<Child>} */
export async function matchList(visit, { path, player, columns, none }) {
  /** @type {(after: string | null, limit: number) => Promise<Page<HeldSeat>>} */
  const load = (after, limit) => client.matches({ player, after: after ?? undefined, limit }, { signal: visit.signal });
  const results = await paged(visit, {
    path,
    filters: {},
    load: (after) => load(after, PAGE),
    count: () => countUpTo(1000, load),
    draw: (seats) => (seats.length > 0 ? table(columns, seats) : none()),
  });
  poll(3000, visit.signal, results.refresh);
  return results.element;
}

/** @type {(visit: Visit) => Promise<Child>} */
export async function matchesPage(visit) {
  const list = await matchList(visit, {
    path: "#/matches",
    columns: OWN_COLUMNS,
    none: () => empty("You have no matches yet"),
  });
  return [heading("Matches", "Those that are running come first."), list];
}
