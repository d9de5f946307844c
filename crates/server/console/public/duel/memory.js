// What this tab saw and sent during a duel, to hold the host to it at the end.

/** @type {(duel: DuelState, side: Side) => string} */
const keyOf = (duel, side) => `turnlog.duel.${side}.${duel.duel}`;

/**
 * The first call while the duel runs notes its commitment.
 * @type {(duel: DuelState, side: Side) => Memory}
 */
export function recall(duel, side) {
  const stored = sessionStorage.getItem(keyOf(duel, side));
  if (stored) return JSON.parse(stored);
  const memory = { side, commitment: duel.state === "ended" ? null : duel.commitment, choices: {} };
  sessionStorage.setItem(keyOf(duel, side), JSON.stringify(memory));
  return memory;
}

/** @type {(duel: DuelState, side: Side, choice: Memory["choices"][number]) => void} */
export function rememberChoice(duel, side, choice) {
  const memory = recall(duel, side);
  memory.choices[duel.turn] = choice;
  sessionStorage.setItem(keyOf(duel, side), JSON.stringify(memory));
}
