// Leaderboards, and every other table of the read models.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { figure, label, withLocalTimes } from "../lib/format.js";
import { streamLink } from "../lib/links.js";
import { poll } from "../lib/pace.js";
import { levelBadge } from "../states/game.js";
import { deadEnd, empty, noSuchPage } from "../ui/notices.js";
import { PAGE, paged } from "../ui/paged.js";
import { badge, button, heading, tabs } from "../ui/parts.js";
import { table } from "../ui/table.js";

/** @typedef {Record<string, unknown>} Row */
/** @typedef {import("../ui/table.js").Column<Row>} Column */
/** @typedef {{ name: string, table: string, needs: string, query: Record<string, string>, columns: Column[] }} Board */

/** @type {(title: string, kind: string, field: string) => Column} */
const linked = (title, kind, field) => ({
  title,
  cell: (row) => h("a", { class: "strong", href: streamLink(`${kind}/${row[field]}`) }, String(row[field])),
});

/** @type {(field: string, style?: string) => Column} */
const plain = (field, style) => ({ title: label(field), style, cell: (row) => textOf(row[field]) });

/** @type {(yes: string, no: string) => Column} */
const status = (yes, no) => ({ title: "Status", cell: (row) => (row.active ? badge(yes, "good") : badge(no)) });

/** @type {Column} */
const LEVEL = { title: "Level", cell: (row) => levelBadge(String(row.level)) };

/** @type {(name: string, kind: string, columns: Column[]) => Board} */
const byLevel = (name, kind, columns) => {
  return { name, table: "levels", needs: "rank", query: { "where.kind": kind, order: "-rank" }, columns };
};

/** @type {Board[]} */
const BOARDS = [
  {
    name: "troops",
    table: "standings",
    needs: "captures",
    query: { order: "-wins,losses,-captures" },
    columns: [
      linked("Troop", "troop", "troop"),
      plain("force", "minor"),
      ...["wins", "losses", "draws"].map((field) => plain(field, "number")),
      plain("captures", "number minor"),
      {
        title: "Status",
        style: "minor",
        cell: (row) => (row.eliminated ? badge("Eliminated") : badge("Active", "good")),
      },
    ],
  },
  byLevel("characters", "character", [
    linked("Character", "character", "id"),
    plain("level", "number"),
    status("Alive", "Dead"),
  ]),
  byLevel("survivors", "survivor", [plain("name"), linked("Game", "game", "id"), LEVEL, status("Alive", "Dead")]),
  byLevel("games", "game", [linked("Game", "game", "id"), LEVEL, status("Running", "Ended")]),
];

/** @type {(value: unknown) => Child} */
function textOf(value) {
  if (value === null) return h("span", "muted", "–");
  if (typeof value === "number") return figure(value);
  if (typeof value !== "object") return withLocalTimes(String(value));
  return h("code", { class: "clipped", title: JSON.stringify(value) }, JSON.stringify(value));
}

/**
 * A table's own columns, whose titles sort it.
 * @type {(shape: Catalog["tables"][number], query: { order?: string | null }, onSort: () => void) => Column[]}
 */
const sortable = (shape, query, onSort) =>
  shape.columns.map(({ name, type }) => {
    const sorted = query.order === name ? "ascending" : query.order === `-${name}` ? "descending" : undefined;
    const sort = () => {
      query.order = sorted === "descending" ? name : `-${name}`;
      onSort();
    };
    return {
      ...plain(name, type === "integer" ? "number" : "unbroken"),
      title: button(label(name), sort, "sort"),
      sorted,
    };
  });

/** @type {(visit: Visit) => Promise<Child>} */
export async function boardsPage(visit) {
  const {
    catalog,
    segments: [, wanted, wantedTable],
    signal,
  } = visit;
  const boards = BOARDS.filter((board) =>
    catalog.tables.some(
      ({ name, columns }) => name === board.table && columns.some(({ name }) => name === board.needs),
    ),
  );
  if (catalog.tables.length === 0) return deadEnd("This world has no read models");
  const board = wanted ? boards.find(({ name }) => name === wanted) : boards[0];
  const shape =
    board || wanted
      ? catalog.tables.find(({ name }) => name === (wanted === "table" ? wantedTable : board?.table))
      : catalog.tables.at(-1);
  if (!shape) return noSuchPage();

  const filters = board ? {} : { order: visit.query.get("order") };
  /** @type {(before: number) => Column[]} */
  const columns = (before) =>
    board
      ? [{ title: "#", style: "place muted", cell: (_, index) => before + index + 1 }, ...board.columns]
      : sortable(shape, filters, () => results.restart());
  // A level is text, such as "10" or "orange", and its rank is its place in order.
  const order = () => (shape.name === "levels" ? filters.order?.replace(/^(-?)level$/, "$1rank") : filters.order);
  /** @type {(more: import("../../client/turnlog.js").Query) => Promise<Page<Row> & { count: number }>} */
  const ask = (more) => get(`v1/tables/${shape.name}`, signal, { order: order(), ...board?.query, ...more });
  const results = await paged(visit, {
    path: board ? `#/boards/${board.name}` : `#/boards/table/${shape.name}`,
    filters,
    load: (offset) => ask({ offset, limit: PAGE }),
    count: async () => ({ rows: (await ask({ count: true, limit: 1 })).count }),
    draw: (rows, before) =>
      rows.length > 0
        ? table(columns(before), rows)
        : empty("No rows yet", "They appear here as the games are played."),
  });
  poll(2000, signal, results.refresh);

  const ranked = boards.map((one) => ({
    title: label(one.name),
    href: `#/boards/${one.name}`,
    isCurrent: one === board,
  }));
  const raw = catalog.tables.map(({ name }) => ({
    title: label(name),
    href: `#/boards/table/${name}`,
    isCurrent: !board && name === shape.name,
  }));
  return [
    heading("Leaderboards", "Who leads, and the tables of the read models as they stand."),
    h(
      "div",
      "toolbar",
      ranked.length > 0 && tabs("Leaderboards", ranked),
      h("div", "row", h("span", "muted", "Tables"), tabs("Tables", raw)),
    ),
    results.element,
  ];
}
