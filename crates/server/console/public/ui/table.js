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
  const lines = rows.map((row, index) => {
    const cells = columns.map(({ cell, style }) => h("td", { class: style }, cell(row, index)));
    // A row is known by its first link, so that one which is pushed down stays the same row.
    const link = cells.map((cell) => cell.querySelector("a")).find(Boolean);
    return h("tr", { "data-key": link?.getAttribute("href") }, cells);
  });
  const whole = h("table", "", h("thead", "", h("tr", "", titles)), h("tbody", "", lines));
  return h("div", { class: "scroller", tabindex: 0 }, whole);
}
