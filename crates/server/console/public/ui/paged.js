// A list that comes a page at a time. Its filters and its page stand in the address.

import { noteAddress, positionIn } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { figure } from "../lib/format.js";
import { seldom } from "../lib/pace.js";
import { fresh } from "./fresh.js";

export const PAGE = 50;
const LARGEST_PAGE = 1000;

/** @typedef {Record<string, string | null | undefined>} Filters */
/** @typedef {{ rows: number, hasMore?: boolean }} Count */
/** @typedef {{ cursor: string | null, before: number }} Start Where a page begins, and how many rows come before it. */

/** @type {Start} */
const FIRST = { cursor: null, before: 0 };

/**
 * Counts a list for which the server keeps no count, by reading it.
 * @type {(most: number, load: (cursor: string | null, limit: number) => Promise<Page<unknown>>) => Promise<Count>}
 */
export async function countUpTo(most, load) {
  let [rows, cursor] = [0, /** @type {string | null} */ (null)];
  for (let asked = 0; asked < most; asked += LARGEST_PAGE) {
    const { items, next } = await load(cursor, LARGEST_PAGE);
    rows += items.length;
    if (next === null) return { rows };
    cursor = String(next);
  }
  return { rows, hasMore: true };
}

/**
 * @template Item
 * @param {Visit} visit
 * @param {object} list
 * @param {string} list.path Its address, without parameters.
 * @param {Filters} list.filters They go into the address. Call `restart` after changing them.
 * @param {(cursor: string | null) => Promise<Page<Item> & { count?: number }>} list.load
 * @param {() => Promise<Count | null>} list.count For a page without a count of its own. No page waits for it.
 * @param {(items: Item[], before: number) => Child} list.draw It is told how many rows come before these.
 */
export async function paged({ query, signal }, { path, filters, load, count, draw }) {
  /** This page's start comes last. A copied address has no earlier ones. @type {Start[]} */
  let trail = [
    ...(history.state?.trail ?? []),
    { cursor: query.get("from"), before: positionIn(query.get("past")) ?? 0 },
  ];
  const newTally = () => ({ ask: seldom(5000, count), known: /** @type {Count | null} */ (null) });
  let tally = newTally();

  /** @type {(starts: Start[]) => void} */
  function go(starts) {
    trail = starts;
    const { cursor, before } = trail.at(-1) ?? FIRST;
    noteAddress(path, { ...filters, past: before, from: cursor }, { trail: trail.slice(0, -1) });
    list.reload();
  }

  /** @type {(text: string, isPossible: boolean, starts: Start[]) => Child} */
  function turner(text, isPossible, starts) {
    const key = text === "Next" ? "next" : "back";
    function onclick() {
      if (!isPossible) return;
      go(starts);
      if (list.element.getBoundingClientRect().top >= 0) return;
      scrollTo(0, 0);
      /** @type {HTMLElement | null} */ (list.element.querySelector(`[data-key=${key}]`))?.focus();
    }
    // Not `disabled`, which would take the keyboard's focus away on the last page.
    return h(
      "button",
      { class: "small", type: "button", "data-key": key, "aria-disabled": String(!isPossible), onclick },
      text,
    );
  }

  async function loadPage() {
    const [starts, own] = [trail, tally];
    const page = await load(starts.at(-1)?.cursor ?? null);
    if (page.next !== null && page.count === undefined)
      own
        .ask()
        .catch(() => null)
        .then((known) => {
          own.known = known;
          list.redraw();
        });
    return { ...page, starts, own };
  }

  /** @type {(loaded: Awaited<ReturnType<typeof loadPage>>) => Child} */
  function picture({ items, next, count, starts, own: { known } }) {
    const { cursor, before } = starts.at(-1) ?? FIRST;
    const seen = before + items.length;
    const exact = count ?? (next === null ? seen : null);
    const counted = known && known.rows >= seen && `${known.hasMore ? "more than " : ""}${figure(known.rows)}`;
    const total = exact === null ? counted : figure(exact);
    const rows = [`Rows ${figure(before + 1)} to ${figure(seen)}`, total && ` of ${total}`];
    const pager = () =>
      h(
        "div",
        "pager spread",
        h("span", "muted", items.length > 0 ? rows : "No rows"),
        (cursor !== null || next !== null) &&
          h(
            "div",
            "row tight",
            cursor === null || starts.length > 1
              ? turner("Previous", cursor !== null, starts.slice(0, -1))
              : turner("First", true, [FIRST]),
            turner("Next", next !== null, [...starts, { cursor: String(next), before: seen }]),
          ),
      );
    const isBare = items.length === 0 && cursor === null && next === null;
    return h("div", "panel", !isBare && pager(), draw(items, before), items.length > 15 && pager());
  }

  function restart() {
    tally = newTally();
    go([FIRST]);
  }

  const list = fresh(signal, loadPage, picture);
  await list.refresh();
  return { element: list.element, refresh: list.refresh, restart };
}
