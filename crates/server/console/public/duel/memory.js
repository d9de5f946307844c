// What this browser saw and sent during a duel, to hold the host to it at the end. Its tabs share it.

/**
 * The first call while the duel runs notes its commitment.
 * @param {DuelState} duel
 * @param {Side} side
 * @param {string} began
 */
export function memoryOf(duel, side, began) {
  const key = `turnlog.duel.${side}.${duel.duel}`;

  /** @returns {Memory} */
  function recall() {
    const stored = JSON.parse(localStorage.getItem(key) ?? "null");
    if (stored?.began === began) return stored;
    const memory = { side, began, commitment: duel.state === "ended" ? null : duel.commitment, choices: {} };
    localStorage.setItem(key, JSON.stringify(memory));
    return memory;
  }

  /**
   * One that was acknowledged is never replaced, since the host is held to it.
   * @type {(turn: number, choice: Memory["choices"][number]) => void}
   */
  function note(turn, choice) {
    const memory = recall();
    if (memory.choices[turn] && !memory.choices[turn].isInDoubt) return;
    memory.choices[turn] = choice;
    localStorage.setItem(key, JSON.stringify(memory));
  }

  recall();
  return { recall, note };
}
