// The two generals, face to face.

import { h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { streamLink } from "../lib/links.js";
import { badge, gauge } from "../ui/parts.js";
import { opponent, SIDES } from "./events.js";

/** @type {(duel: DuelState, options: { own?: Side, hasLinks?: boolean }) => Child} */
export function fighters(duel, { own, hasLinks }) {
  const sides = SIDES.map((side) => {
    const { general, force, troop, strength, health, max_health, decision, waiting } = duel[side];
    return h(
      "div",
      `fighter ${side}`,
      h("small", "role", label(side), side === own && " · you"),
      h("h3", "", general),
      h(
        "p",
        "muted",
        hasLinks ? h("a", { href: streamLink(`troop/${troop}`) }, force) : force,
        ` · strength ${strength}`,
      ),
      gauge("Health", health, max_health, "large"),
      h(
        "div",
        "row tight",
        decision && h("small", "muted", `Last round: ${label(decision)}`),
        waiting && badge("Choosing…", "warn"),
      ),
    );
  });
  return h("div", "fighters", sides);
}

/**
 * How a finished duel ended, in a sentence or two.
 * @type {(duel: DuelState) => string}
 */
export function outcomeOf(duel) {
  const winner = SIDES.find((side) => duel.result === `${side}_won`);
  if (duel.ended_by === "cancel") return "The duel was cancelled.";
  if (!winner) return `Both generals stood after turn ${duel.turn}.`;
  const loser = duel[opponent(winner)];
  if (duel.ended_by === "forfeit") return `${loser.general} forfeited to ${duel[winner].general}.`;
  const sentences = [
    `${duel[winner].general} won in turn ${duel.turn}.`,
    duel.captured && `${loser.general} was captured.`,
    duel.eliminated && `The troop ${loser.troop} was eliminated.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
