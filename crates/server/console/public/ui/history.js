// A stream's events as a list, grouped by entry.

import { h } from "../lib/dom.js";
import { dateAndTime, timeOfDay } from "../lib/format.js";
import { json } from "./parts.js";

/** A time at the end of a sentence, such as a deadline, as the log writes it. */
const STAMP = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/;

/** @type {(line: Line) => HTMLElement} */
function told(line) {
  const details = h("details", "", h("summary", "", line.text.replace(STAMP, dateAndTime)));
  const open = () => details.append(h("code", "muted", `${line.type}, version ${line.version}`), json(line.data));
  details.addEventListener("toggle", open, { once: true });
  return details;
}

/** @param {(position: number) => Child} marker What stands beside each entry. */
export function historyList(marker) {
  const element = h("ol", { class: "history", tabindex: 0, "aria-label": "History" });
  /** @type {Map<number, HTMLElement>} */
  const entries = new Map();
  let version = 0;

  function reveal() {
    const entry = element.querySelector(".chosen");
    const end = entry instanceof HTMLElement ? entry.offsetTop + entry.offsetHeight : 0;
    const isInSight = end > element.scrollTop + 24 && end <= element.scrollTop + element.clientHeight;
    if (!isInSight) element.scrollTop = end - element.clientHeight * 0.6;
  }
  // A page is put together before it is shown, and until then the list has no size to scroll in.
  const firstLayout = new ResizeObserver(() => {
    if (!element.isConnected) return;
    firstLayout.disconnect();
    reveal();
  });
  firstLayout.observe(element);

  /** @type {(line: Line) => HTMLElement} */
  function entryOf({ position, time }) {
    const known = entries.get(position);
    if (known) return known;
    const when = h("time", { class: "muted", datetime: time, title: time }, timeOfDay(time));
    const entry = h("li", "", h("div", "when", marker(position), when), h("div", "lines"));
    entries.set(position, element.appendChild(entry));
    return entry;
  }

  return {
    element,

    /**
     * Adds what is new, and drops what has left the window. The rest stays as the reader has opened it.
     * @param {Line[]} lines
     */
    update(lines) {
      for (const line of lines.filter((line) => line.version > version))
        entryOf(line).lastChild?.appendChild(told(line));
      version = lines.at(-1)?.version ?? 0;
      for (const [position, entry] of entries) {
        if (position >= (lines[0]?.position ?? 0)) break;
        entry.remove();
        entries.delete(position);
      }
    },

    /**
     * Marks one entry, dims those after it, and scrolls to its end.
     * @param {number} chosen
     */
    select(chosen) {
      for (const [position, entry] of entries)
        entry.className = position > chosen ? "later" : position === chosen ? "chosen" : "";
      requestAnimationFrame(reveal);
    },
  };
}
