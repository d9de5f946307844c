import { h } from "../lib/dom.js";
import { streamLink } from "../lib/links.js";
import { badge, chips, facts, gauge } from "../ui/parts.js";

const HIGHEST_FIGURE = 120;

/** @type {(general: General) => Child} */
const generalCard = ({ name, strength, intelligence, command }) =>
  h(
    "div",
    "inset stack",
    h("h3", "", name),
    gauge("Strength", strength, HIGHEST_FIGURE),
    gauge("Intelligence", intelligence, HIGHEST_FIGURE),
    gauge("Command", command, HIGHEST_FIGURE),
  );

/** @type {(state: TroopState) => Child} */
export const troop = ({ force, general, morale, player, duel, captives, eliminated }) => [
  facts({
    Status: eliminated ? badge("Eliminated", "bad") : badge("Active", "good"),
    Force: force,
    "Led by": player ? "A player" : "The computer",
    "In the duel": duel && h("a", { href: streamLink(`duel/${duel}`) }, duel),
  }),
  gauge("Morale", morale, 100, "large good"),
  general ? generalCard(general) : h("p", "inset muted", "Its general has been captured."),
  facts({ Captives: chips(captives, "None") }),
];
