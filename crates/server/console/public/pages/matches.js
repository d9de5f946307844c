// A player's own matches.

import { client } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { seatLink } from "../lib/links.js";
import { poll } from "../lib/pace.js";
import { empty } from "../ui/notices.js";
import { PAGE, paged } from "../ui/paged.js";
import { badge, heading } from "../ui/parts.js";
import { table } from "../ui/table.js";

/** @type {import("../ui/table.js").Column<import("../../client/turnlog.js").HeldSeat>[]} */
const COLUMNS = [
  { title: "Match", cell: (held) => h("a", { class: "strong", href: seatLink(held) }, held.stream) },
  { title: "Seat", cell: ({ seat }) => seat },
  { title: "Status", cell: ({ over }) => (over ? badge("Over") : badge("Running", "good")) },
];

/** @type {(visit: Visit) => Promise<Child>} */
export async function matchesPage(visit) {
  const results = await paged(visit, {
    path: "#/matches",
    filters: {},
    load: (after) => client.matches({ after: after ?? undefined, limit: PAGE }, { signal: visit.signal }),
    draw: (seats) => (seats.length > 0 ? table(COLUMNS, seats) : empty("You have no matches yet")),
  });
  poll(3000, visit.signal, results.refresh);
  return [heading("Matches", "Those that are running come first."), results.element];
}
