// Both healths by turn. Turns after the one on show are drawn faintly.

import { h, svg } from "../lib/dom.js";
import { figure } from "../lib/format.js";
import { eventsOf, SIDES } from "./events.js";

/** @type {(duel: DuelState, lines: Line[]) => Child} */
export function healthChart(duel, lines) {
  const full = duel.attacker.max_health;
  const turns = [{ turn: 0, attacker_health: full, defender_health: full }, ...eventsOf(lines, "duel.turn_fought")];
  const last = Math.max(duel.state === "ended" ? 1 : 4, turns.length - 1);
  /** @type {(turn: number) => number} */
  const x = (turn) => (100 * turn) / last;

  const curves = SIDES.map((side) => {
    const points = turns.map((one) => `${x(one.turn)},${100 - (100 * one[`${side}_health`]) / full}`);
    const past = points.slice(0, duel.turn + 1);
    return svg(
      "g",
      { class: side },
      svg("polygon", { class: "area", points: `0,100 ${past.join(" ")} ${x(duel.turn)},100` }),
      svg("polyline", { class: "curve future", points: points.join(" ") }),
      svg("polyline", { class: "curve", points: past.join(" ") }),
      // A line of no length with a round cap stays a circle however the chart is stretched.
      svg("path", { class: "dot", d: `M${past.at(-1)}h0` }),
    );
  });
  const grid = [0, 50, 100].map((y) => svg("path", { class: "grid", d: `M0,${y}H100` }));
  const summary = SIDES.map((side) => `${duel[side].general} has ${duel[side].health}`).join(" and ");
  const name = `Health by turn. After turn ${duel.turn}, ${summary}.`;

  const step = Math.ceil(last / 8);
  const ticks = Array.from({ length: Math.floor(last / step) + 1 }, (_, index) => {
    const tick = h("span", "", index * step);
    tick.style.left = `${x(index * step)}%`;
    return tick;
  });
  const levels = [full, full / 2, 0].map((health) => h("span", "", figure(health)));
  const legend = SIDES.map((side) => h("span", `key ${side}`, duel[side].general));
  return h(
    "figure",
    "chart muted",
    h("div", { class: "levels", "aria-hidden": "true" }, levels),
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": name }, grid, curves),
    h("div", { class: "ticks", "aria-hidden": "true" }, ticks),
    h("figcaption", "spread", h("span", "row", legend), "Turn"),
  );
}
