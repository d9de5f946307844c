// Moves through a stream's entries. At its right end it stays with the newest.

import { fill, h } from "../lib/dom.js";
import { figure } from "../lib/format.js";
import { badge, button, moment } from "./parts.js";

/**
 * @param {Line[]} lines They may grow.
 * @param {(to: number | null) => void} onMove `null` is the latest.
 */
export function timeSlider(lines, onMove) {
  const input = h("input", { type: "range", min: 0, "aria-label": "Point in time" });
  const caption = h("div", "spread");
  const stops = () => [...new Set(lines.map((line) => line.position))];

  function backToLatest() {
    onMove(null);
    input.focus();
  }

  /** @param {number | null} pinned */
  function update(pinned) {
    const all = stops();
    const index = all.findLastIndex((stop) => stop <= (pinned ?? Infinity));
    const line = lines.find((line) => line.position === all[index]);
    input.max = String(all.length - 1);
    input.value = String(index);
    input.setAttribute("aria-valuetext", line ? `Entry ${line.position}: ${line.text}` : "Before the first entry");
    const step = h("b", "", `Step ${figure(index + 1)} of ${figure(all.length)}`);
    fill(
      caption,
      h("span", "", step, line && h("span", "muted", ` · entry ${line.position} · `, moment(line.time))),
      pinned === null ? badge("Live", "good live") : button("To the latest", backToLatest, "small"),
    );
  }

  input.addEventListener("input", () => onMove(stops()[input.valueAsNumber] ?? null));
  return { element: h("div", "card slider", caption, input), update };
}
