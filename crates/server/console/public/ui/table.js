// Rows and columns.

import { h } from "../lib/dom.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {Child} title
 * @property {(row: Row, index: number) => Child} cell
 * @property {string} [style] `number` is set flush right, and `minor` is left out on a narrow screen.
 * @property {"ascending" | "descending"} [sorted]
 */

/** @type {<Row>(columns: Column<Row>[], rows: Row[]) => HTMLElement} */
export function table(columns, rows) {
  const titles = columns.map(({ title, style, sorted }) =>
    h("th", { scope: "col", class: style, "aria-sort": sorted }, title),
  );
  const lines = rows.map((row, index) =>
    h(
      "tr",
      "",
      columns.map(({ cell, style }) => h("td", { class: style }, cell(row, index))),
    ),
  );
  return h("div", "scroller", h("table", "", h("thead", "", h("tr", "", titles)), h("tbody", "", lines)));
}
