// A game and its survivors.

import { h } from "../lib/dom.js";
import { figure, label } from "../lib/format.js";
import { badge, bar, chips, facts } from "../ui/parts.js";

const LEVELS = ["blue", "yellow", "orange", "red"];
const FATAL_WOUNDS = 2;

/** The experience at which a survivor next gains something. */
const MILESTONES = [7, 19, 43, 61, 86, 129];

/** @type {(level: string) => HTMLElement} */
export const levelBadge = (level) => badge(label(level), LEVELS.includes(level) ? `level ${level}` : "");

/** @type {(wounds: number) => Child} */
function woundPips(wounds) {
  const pips = Array.from({ length: FATAL_WOUNDS }, (_, index) => h("i", index < wounds ? "taken" : ""));
  return h("span", { class: "pips", role: "img", "aria-label": `${wounds} of ${FATAL_WOUNDS} wounds` }, pips);
}

/** @type {(name: string, item: string | null) => Child} */
const slot = (name, item) => h("div", item ? "slot" : "slot vacant", h("small", "muted", name), item ?? "Empty");

/** @type {(survivor: Survivor) => Child} */
function survivorCard(survivor) {
  const { name, alive, level, experience, skills, skill_choices } = survivor;
  const goal = MILESTONES.find((milestone) => milestone > experience);
  const tally = h("span", "", h("b", "", figure(experience)), goal && ` / ${goal}`);
  return h(
    "article",
    alive ? "survivor" : "survivor dead",
    h("div", "spread", h("h3", "", name), h("div", "row tight", !alive && badge("Dead", "bad"), levelBadge(level))),
    h(
      "div",
      "gauge",
      h("div", "spread muted", "Experience", tally),
      bar("Experience", experience, goal ?? experience, `level ${level}`),
    ),
    h(
      "div",
      "slots",
      slot("Left hand", survivor.left_hand),
      slot("Right hand", survivor.right_hand),
      slot("Body", survivor.body),
    ),
    facts({
      Wounds: woundPips(survivor.wounds),
      "Actions left": `${survivor.actions_left} of ${survivor.actions}`,
      Backpack: chips(survivor.backpack, "Empty"),
    }),
    facts({ Skills: chips(skills, "None yet"), "May choose": skill_choices.length > 0 && chips(skill_choices, "") }),
  );
}

/** @type {(state: GameState) => Child} */
export const game = ({ level, ended, turn, survivors }) => [
  facts({ Status: ended ? badge("Ended") : badge("Running", "good"), Level: levelBadge(level), Turn: turn }),
  survivors.length > 0 ? survivors.map(survivorCard) : h("p", "muted", "No survivor has joined yet."),
];
