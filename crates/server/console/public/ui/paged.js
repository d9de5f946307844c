// A list that comes a page at a time. Its filters and its page stand in the address.

import { noteAddress, positionIn } from "../lib/address.js";
import { follow } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { figure } from "../lib/format.js";
import { coalesced, sleep } from "../lib/pace.js";
import { fresh } from "./fresh.js";

export const PAGE = 50;

/** @typedef {Record<string, string | null | undefined>} Filters */

/**
 * @template Item
 * @param {Visit} visit
 * @param {object} list
 * @param {string} list.path Its address, without parameters.
 * @param {Filters} list.filters They go into the address. Call `restart` after changing them.
 * @param {(cursor: string | null) => Promise<Page<Item> & { count?: number }>} list.load
 * @param {(items: Item[], before: number) => Child} list.draw It is told how many rows come before these.
 */
export async function paged({ query, signal }, { path, filters, load, draw }) {
  let place = {
    cursor: query.get("from"),
    number: positionIn(query.get("page")) ?? 1,
    /** The cursors of the earlier pages. A copied address has none. @type {(string | null)[]} */
    trail: history.state?.trail ?? [],
  };

  /** @type {(cursors: (string | null)[], page: number) => void} */
  function go(cursors, page) {
    place = { trail: cursors.slice(0, -1), cursor: cursors.at(-1) ?? null, number: page };
    noteAddress(path, { ...filters, page: page > 1 ? page : null, from: place.cursor }, { trail: place.trail });
    list.reload();
  }

  /** @type {(text: string, isPossible: boolean, cursors: (string | null)[], page: number) => Child} */
  function turner(text, isPossible, cursors, page) {
    const key = text === "Next" ? "next" : "back";
    function onclick() {
      if (!isPossible) return;
      go(cursors, page);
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

  /** @type {(loaded: [Page<Item> & { count?: number }, typeof place]) => Child} */
  function picture([{ items, next, count }, { trail, cursor, number }]) {
    const before = (number - 1) * PAGE;
    const total = count ?? (next === null ? before + items.length : null);
    const rows = `Rows ${figure(before + 1)} to ${figure(before + items.length)}`;
    const pager = () =>
      h(
        "div",
        "pager spread",
        h("span", "muted", items.length > 0 ? [rows, total !== null && ` of ${figure(total)}`] : "No rows"),
        (cursor !== null || next !== null) &&
          h(
            "div",
            "row tight",
            cursor === null || trail.length > 0
              ? turner("Previous", cursor !== null, trail, number - 1)
              : turner("First", true, [], 1),
            turner("Next", next !== null, [...trail, cursor, String(next)], number + 1),
          ),
      );
    const isBare = items.length === 0 && cursor === null;
    return h("div", "panel", !isBare && pager(), draw(items, before), items.length > 15 && pager());
  }

  const list = fresh(signal, () => Promise.all([load(place.cursor), place]), picture);
  await list.refresh();
  return { element: list.element, refresh: list.refresh, restart: () => go([], 1) };
}

/**
 * Calls `refresh` when anything happens in the world, and at most once a second.
 * @type {(signal: AbortSignal, refresh: () => Promise<void>) => void}
 */
export function onAnyEvent(signal, refresh) {
  const paced = coalesced(() => refresh().then(() => sleep(1000, signal)));
  follow({ after: "now" }, signal, paced, paced);
}
