// Moves through a stream's entries. At its right end it stays with the newest.

import { fill, h } from "../lib/dom.js";
import { figure } from "../lib/format.js";
import { badge, button, moment } from "./parts.js";

/**
 * @param {Line[]} lines They may grow.
 * @param {boolean} isLive Whether they reach the stream's end.
 * @param {() => void} onMove
 */
export function timeSlider(lines, isLive, onMove) {
  const input = h("input", { type: "range", min: 0, "aria-label": "Point in time" });
  const [caption, state] = [h("span", ""), h("span", "")];
  /** @type {number | null} */
  let pinned = null;

  const stops = () => [...new Set(lines.map((line) => line.position))];
  const position = () => pinned ?? lines.at(-1)?.position ?? 0;

  /** @type {(to: number | undefined) => void} */
  function move(to) {
    pinned = to === undefined || to === lines.at(-1)?.position ? null : to;
    onMove();
  }

  function backToLatest() {
    move(undefined);
    input.focus();
  }

  function update() {
    const all = stops();
    const [index, line] = [Math.max(0, all.indexOf(position())), lines.find((line) => line.position === position())];
    input.max = String(all.length - 1);
    input.value = String(index);
    input.setAttribute("aria-valuetext", `Entry ${position()}: ${line?.text ?? ""}`);
    const step = `Step ${figure(index + 1)} of ${figure(all.length)}`;
    fill(
      caption,
      h("b", "", step),
      h("span", "muted", ` · entry ${position()}`, line && h("span", "date", " · ", moment(line.time))),
    );
    fill(
      state,
      pinned === null ? isLive && badge("Live", "good live") : button("To the latest", backToLatest, "small"),
    );
  }

  input.addEventListener("input", () => move(stops()[input.valueAsNumber]));
  return { element: h("div", "card slider", h("div", "spread", caption, state), input), position, move, update };
}
