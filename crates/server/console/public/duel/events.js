// Reading a duel's history.

/** @type {readonly [Side, Side]} */
export const SIDES = ["attacker", "defender"];

/** @type {(side: Side) => Side} */
export const opponent = (side) => (side === "attacker" ? "defender" : "attacker");

/**
 * The data of the events of one type.
 * @type {<Type extends keyof DuelEvents>(lines: Line[], type: Type) => DuelEvents[Type][]}
 */
export const eventsOf = (lines, type) =>
  lines
    .filter((line) => line.type === type && line.data)
    .map(({ data }) => /** @type {DuelEvents[typeof type]} */ (data));
