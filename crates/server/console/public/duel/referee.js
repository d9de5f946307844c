// Fights a finished duel again from its seed, by the rules in docs/duel.md, without trusting the server.

import { eventsOf, opponent, SIDES } from "./events.js";
import { sha256 } from "./sha256.js";

/** @typedef {{ turn: number, about: string, roll: number, chance: number }} Roll */
/** @typedef {{ claim: string, holds: boolean }} Finding */
/** @typedef {(number: number, about: string, chance: number) => boolean} Dice */

/** @type {Record<Decision, Decision>} */
export const BEATS = { attack: "skill", defend: "attack", skill: "defend" };

/** @type {(value: number, low: number, high: number) => number} */
const within = (value, low, high) => Math.min(high, Math.max(low, value));

/** @type {(tuning: Tuning, stances: Record<Side, Stance> | undefined, side: Side) => number} */
function percentOf(tuning, stances, side) {
  if (!stances) return 100;
  const [own, opposed] = [stances[side].decision, stances[opponent(side)].decision];
  if (BEATS[own] === opposed) return tuning.counter_percent;
  return BEATS[opposed] === own ? tuning.countered_percent : 100;
}

/** @type {(terms: DuelEvents["duel.started"], side: Side, percent: number, succeeds: Dice) => Pick<Blow, "outcome" | "damage">} */
function strike(terms, side, percent, succeeds) {
  const { hit_percent, critical_percent, base_damage } = terms.tuning;
  const { name, strength } = terms[side].general;
  const lead = strength - terms[opponent(side)].general.strength;
  const number = side === "attacker" ? 1 : 3;
  const damage = Math.trunc((Math.max(1, base_damage + Math.trunc(lead / 10)) * percent) / 100);

  if (!succeeds(number, `${name} hits`, within(hit_percent + Math.trunc(lead / 5), 30, 95)))
    return { outcome: "miss", damage: 0 };
  const isCritical = succeeds(
    number + 1,
    `${name} hits critically`,
    within(critical_percent + Math.trunc(lead / 10), 0, 30),
  );
  return isCritical ? { outcome: "critical", damage: 2 * damage } : { outcome: "hit", damage };
}

/**
 * Compares field by field, since different values can be written as the same text.
 * @type {(told: object | undefined, due: object) => boolean}
 */
const hasValues = (told, due) => Object.entries(due).every(([name, value]) => Reflect.get(told ?? {}, name) === value);

/** @type {(lines: Line[], terms: DuelEvents["duel.started"], ending: DuelEvents["duel.ended"], rolls: Roll[]) => Finding} */
function refight(lines, terms, ending, rolls) {
  const { tuning } = terms;
  const [reveals, fought] = [eventsOf(lines, "duel.decisions_revealed"), eventsOf(lines, "duel.turn_fought")];
  const health = { attacker: tuning.health, defender: tuning.health };
  let turn = 0;
  const stances = () => reveals.findLast((reveal) => reveal.turn <= turn);
  /** @type {Dice} */
  const succeeds = (number, about, chance) => {
    const text = [ending.seed, ...SIDES.map((side) => stances()?.[side].nonce ?? ""), turn, number].join(":");
    const roll = Number(BigInt(`0x${sha256(text).slice(0, 16)}`) % 100n);
    rolls.push({ turn, about, roll, chance });
    return roll < chance;
  };

  const goesOn = () => health.attacker > 0 && health.defender > 0 && turn < tuning.max_turns;
  while (goesOn() && (!ending.ended_by || turn < fought.length)) {
    const told = fought[turn++];
    const first = succeeds(0, `${terms.attacker.general.name} strikes first`, 50) ? "attacker" : "defender";
    const blows = [];
    for (const side of /** @type {Side[]} */ ([first, opponent(first)])) {
      if (health[side] === 0) break;
      const blow = strike(terms, side, percentOf(tuning, stances(), side), succeeds);
      health[opponent(side)] = Math.max(0, health[opponent(side)] - blow.damage);
      const [striker, target] = [side, opponent(side)].map((each) => terms[each].general.name);
      blows.push({ ...blow, side, striker, target, target_health: health[opponent(side)] });
    }
    const agrees =
      hasValues(told, { turn, first, attacker_health: health.attacker, defender_health: health.defender }) &&
      told?.blows.length === blows.length &&
      blows.every((blow, index) => hasValues(told.blows[index], blow));
    if (!agrees) return { holds: false, claim: `Turn ${turn} is not what the dice give.` };
  }

  if (ending.ended_by) {
    const fits = (ending.result === "draw") === (ending.ended_by === "cancel");
    return goesOn() && fits && !ending.captured && !ending.eliminated
      ? { holds: true, claim: `All ${rolls.length} rolls give the blows that were told. No dice decided the ending.` }
      : { holds: false, claim: "The ending is not what the rules give." };
  }

  const result = health.defender === 0 ? "attacker_won" : health.attacker === 0 ? "defender_won" : "draw";
  const captured = result !== "draw" && succeeds(5, "The loser is captured", tuning.capture_percent);
  const eliminated = result !== "draw" && succeeds(6, "The losing troop is eliminated", tuning.eliminate_percent);
  const holds =
    fought.length === turn &&
    ending.result === result &&
    ending.captured === captured &&
    ending.eliminated === eliminated;
  return {
    holds,
    claim: holds
      ? `All ${rolls.length} rolls give the blows and the ending that were told.`
      : "The ending is not what the dice give.",
  };
}

/** @type {(lines: Line[], ending: DuelEvents["duel.ended"], memory: Memory) => Finding[]} */
function ownChoices(lines, ending, { side, choices }) {
  const reveals = eventsOf(lines, "duel.decisions_revealed");
  // A duel that is broken off never reveals its last choices.
  const due = Object.entries(choices).filter(([turn]) => !ending.ended_by || Number(turn) < ending.turn);
  const used = due.filter(([turn, { decision, nonce }]) =>
    hasValues(reveals.find((reveal) => reveal.turn === Number(turn) + 1)?.[side], { decision, nonce }),
  );
  if (due.some((choice) => !choice[1].isInDoubt && !used.includes(choice)))
    return [{ holds: false, claim: "A decision or nonce of yours was changed or dropped." }];

  const chosen = reveals.filter((reveal) => reveal[side].origin === "chosen").length;
  if (used.length === 0) return [];
  const claim =
    used.length < chosen
      ? `${used.length} of your ${chosen} decisions were used as you sent them. This browser has no note of the rest.`
      : "Your decisions and nonces were used as you sent them.";
  return [{ holds: true, claim }];
}

/**
 * `memory` is what a player noted while the duel ran, if anything.
 * @type {(lines: Line[], memory: Memory | null) => { findings: Finding[], rolls: Roll[] }}
 */
export function checkDuel(lines, memory) {
  const [[terms], [ending]] = [eventsOf(lines, "duel.started"), eventsOf(lines, "duel.ended")];
  /** @type {Roll[]} */
  const rolls = [];
  if (!terms || !ending)
    return { findings: [{ holds: false, claim: "The duel's start or end cannot be read." }], rolls };
  const holds = [terms.commitment, memory?.commitment ?? terms.commitment].every((one) => one === sha256(ending.seed));
  const commitment = memory?.commitment
    ? "the commitment that this browser saw before the end"
    : "the commitment at the duel's start";
  const seed = { holds, claim: `The seed ${holds ? "matches" : "does not match"} ${commitment}.` };
  return {
    findings: [seed, refight(lines, terms, ending, rolls), ...(memory ? ownChoices(lines, ending, memory) : [])],
    rolls,
  };
}
