// Picks the picture for a state. Any other game's state is shown field by field.

import { healthChart } from "../duel/chart.js";
import { fighters, outcomeOf } from "../duel/fighters.js";
import { proofPanel } from "../duel/proof.js";
import { banner } from "../ui/notices.js";
import { character, object } from "./character.js";
import { fields } from "./fields.js";
import { game } from "./game.js";
import { troop } from "./troop.js";

/**
 * A world's own rules may use the same kinds as the built-in games, so each is told by some of its fields too.
 * @type {Map<string, string[]>}
 */
const MARKS = new Map([
  ["game", ["survivors", "level", "ended", "turn"]],
  ["character", ["damage_survived", "curve", "factions"]],
  ["object", ["destroyed", "max_health", "kind", "damage"]],
  ["troop", ["captives", "morale", "general"]],
  ["duel", ["commitment", "tuning", "attacker"]],
]);

/** @type {(kind: string, state: object) => boolean} */
export const hasMarks = (kind, state) => MARKS.get(kind)?.every((field) => field in state) ?? false;

/** @type {(state: DuelState, lines: Line[]) => Child} */
const duel = (state, lines) => [
  fighters(state, { hasLinks: true }),
  healthChart(state, lines),
  state.state === "ended" && [banner("", outcomeOf(state)), proofPanel(state, lines, null)],
];

/** @type {(kind: string, state: object, lines: Line[]) => Child} */
export function drawState(kind, state, lines) {
  switch (hasMarks(kind, state) && kind) {
    case "game":
      return game(/** @type {GameState} */ (state));
    case "character":
      return character(/** @type {CharacterState} */ (state));
    case "object":
      return object(/** @type {ObjectState} */ (state));
    case "troop":
      return troop(/** @type {TroopState} */ (state));
    case "duel":
      return duel(/** @type {DuelState} */ (state), lines);
    default:
      return fields(state);
  }
}
