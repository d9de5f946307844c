// A list that comes a page at a time, and follows what happens in the world.

import { fill, h } from "../lib/dom.js";
import { follow } from "../lib/events.js";
import { coalesced, sleep } from "../lib/pace.js";
import { failure } from "./notices.js";
import { button } from "./parts.js";

/** @typedef {Page<unknown>["next"]} Cursor */

/**
 * `restart` goes back to the first page, as after a change of filter.
 * @template Item
 * @param {AbortSignal} signal
 * @param {(cursor: Cursor) => Promise<Page<Item>>} load
 * @param {(items: Item[], cursor: Cursor) => Child} draw
 * @returns {Promise<{ element: HTMLElement, restart: () => void }>}
 */
export async function paged(signal, load, draw) {
  const element = h("div", "panel");
  /** @type {Cursor[]} */
  let trail = [];
  let shown = "";

  const refresh = coalesced(async () => {
    const [visited, cursor] = [trail, trail.at(-1) ?? null];
    try {
      const page = await load(cursor);
      // Redrawing what has not changed would only take away the reader's selection.
      const picture = JSON.stringify([visited, page]);
      if (visited !== trail || picture === shown) return;
      shown = picture;
      fill(element, draw(page.items, cursor), pager(page.next));
    } catch (error) {
      shown = "";
      fill(element, failure(error, refresh));
    }
  });

  /** @type {(cursors: Cursor[]) => void} */
  function go(cursors) {
    [trail, shown] = [cursors, ""];
    if (element.getBoundingClientRect().top < 0) scrollTo(0, 0);
    refresh();
  }

  /** @type {(next: Cursor) => Child} */
  function pager(next) {
    const visited = trail;
    const [back, forward] = [
      button("Previous", () => go(visited.slice(0, -1))),
      button("Next", () => go([...visited, next])),
    ];
    [back.disabled, forward.disabled] = [visited.length === 0, next === null];
    if (back.disabled && forward.disabled) return null;
    return h(
      "div",
      "pager spread",
      h("span", "muted", `Page ${visited.length + 1}`),
      h("div", "row tight", back, forward),
    );
  }

  await refresh();
  const atMostEverySecond = coalesced(() => refresh().then(() => sleep(1000, signal)));
  follow({ after: "now" }, signal, atMostEverySecond);
  return { element, restart: () => go([]) };
}
