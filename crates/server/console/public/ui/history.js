// A stream's events as a list, grouped by entry.

import { h } from "../lib/dom.js";
import { dateAndTime, timeOfDay, withLocalTimes } from "../lib/format.js";
import { json } from "./parts.js";

/** @type {(line: Line) => HTMLElement} */
function told(line) {
  const details = h("details", "", h("summary", "", withLocalTimes(line.text)));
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

  function endOfChosen() {
    const entry = element.querySelector(".chosen");
    return entry instanceof HTMLElement ? entry.offsetTop + entry.offsetHeight : 0;
  }
  const isInSight = () =>
    endOfChosen() > element.scrollTop + 24 && endOfChosen() <= element.scrollTop + element.clientHeight + 1;

  function reveal() {
    if (!isInSight()) element.scrollTop = endOfChosen() - element.clientHeight * 0.6;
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
    const when = h("time", { class: "muted", datetime: time, title: dateAndTime(time) }, timeOfDay(time));
    const entry = h("li", "", h("div", "when", marker(position), when), h("div", "lines"));
    entries.set(position, element.appendChild(entry));
    return entry;
  }

  return {
    element,

    reveal,

    /**
     * Adds what is new, drops what has left the window, marks one entry and dims those after it. The rest stays as the
     * reader has opened it. The list scrolls with the mark only if the reader has not scrolled away from it.
     * @param {Line[]} lines
     * @param {number} chosen
     */
    update(lines, chosen) {
      const follows = isInSight();
      for (const line of lines.filter((line) => line.version > version))
        entryOf(line).lastChild?.appendChild(told(line));
      version = lines.at(-1)?.version ?? 0;
      for (const [position, entry] of entries) {
        entry.className = position > chosen ? "later" : position === chosen ? "chosen" : "";
        if (position >= (lines[0]?.position ?? 0)) continue;
        entry.remove();
        entries.delete(position);
      }
      if (follows) reveal();
    },
  };
}
