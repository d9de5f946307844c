// Characters, and the objects that they use.

import { figure, label } from "../lib/format.js";
import { badge, chips, facts, gauge } from "../ui/parts.js";

/** @type {(state: { health: number, max_health: number }) => Child} */
function healthGauge({ health, max_health }) {
  const share = health / max_health;
  return gauge("Health", health, max_health, `large ${share > 0.5 ? "good" : share > 0.25 ? "warn" : "bad"}`);
}

/** @type {(state: CharacterState) => Child} */
export const character = (state) => [
  healthGauge(state),
  facts({
    Status: state.alive ? badge("Alive", "good") : badge("Dead", "bad"),
    Level: state.level,
    "Damage survived": figure(state.damage_survived),
    Curve: label(state.curve),
  }),
  facts({ Factions: chips(state.factions, "None") }),
];

/** @type {(state: ObjectState) => Child} */
export const object = (state) => [
  healthGauge(state),
  facts({
    Status: state.destroyed ? badge("Destroyed", "bad") : badge("Whole", "good"),
    Kind: label(state.kind),
    Damage: state.damage,
  }),
];
