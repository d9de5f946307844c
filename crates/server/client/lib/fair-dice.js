// Checks the fair dice of any game, as "Fair dice" in docs/format.md has them.

/** @import * as Api from "../turnlog.js" */

/**
 * @typedef {{ seats?: string[], seed?: string | null, seat?: string, nonce?: string | null, nonces?: string[],
 *   sides?: number, count?: number, cards?: number, values?: number[] | null }} Fields
 * @typedef {{ commitment: string, number: number, name: string, fields: Fields }} Step
 */

const MAX_COUNT = 1000;
const MAX_DRAW = 2n ** 64n - 1n;
const DRAWS = ["rolled", "rolled_for", "shuffled", "dealt", "dealt_to"];

/** @type {(bytes: Uint8Array<ArrayBuffer>) => Promise<Uint8Array<ArrayBuffer>>} */
export const sha256 = async (bytes) => new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));

/** @type {(bytes: Uint8Array) => string} */
export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
export const utf8 = (text) => new TextEncoder().encode(text);

/**
 * @param {unknown} holds
 * @param {string} cause
 * @returns {asserts holds}
 */
export function ensure(holds, cause) {
  if (!holds) throw new Error(cause);
}

/** @type {(value: unknown, least: number, most: number) => number} */
function whole(value, least, most) {
  ensure(typeof value === "number" && Number.isInteger(value) && value >= least && value <= most, "a size is wrong");
  return value;
}

/** @type {(value: unknown) => Step[]} */
function stepsIn(value) {
  if (value === null || typeof value !== "object") return [];
  if (!("fair_dice" in value && "step" in value)) return Object.values(value).flatMap(stepsIn);
  const { fair_dice: commitment, number, step } = Object(value);
  const [[name, fields] = [], ...others] = Object.entries(step ?? {});
  ensure(name && fields && typeof fields === "object" && !others.length, "a step of the dice cannot be read");
  return [{ commitment, number, name, fields }];
}

/**
 * Gives a function that rolls below a bound.
 * @type {(text: string) => Promise<(bound: number) => Promise<number>>}
 */
async function chanceOf(text) {
  const input = new Uint8Array(40);
  input.set(await sha256(utf8(text)));
  let count = 0n;
  return async (bound) => {
    for (;;) {
      new DataView(input.buffer).setBigUint64(32, count++);
      const draw = new DataView((await sha256(input)).buffer).getBigUint64(0);
      if (draw < MAX_DRAW - (MAX_DRAW % BigInt(bound))) return Number(draw % BigInt(bound));
    }
  };
}

/** One seed, whose steps are taken again. */
class Replay {
  /** @type {Api.CheckedDraw[]} */
  draws = [];
  /** @type {string[]} */
  nonces = [];
  /** @type {number[]} */
  #deck = [];
  /** @type {Map<number, string | null | undefined>} The nonces that came before the mixing, by their seats' indexes. */
  #added = new Map();
  #keys = 0;

  /**
   * @param {string} seed
   * @param {string[]} seats
   */
  constructor(seed, seats) {
    this.seed = seed;
    this.seats = seats;
  }

  /** @param {Step} step */
  async take({ name, fields }) {
    const isMixed = this.nonces.length === this.seats.length;
    ensure(isMixed === DRAWS.includes(name), `\`${name}\` cannot stand here`);
    const { seat, values, nonces } = fields;
    const isForOne = name === "rolled_for" || name === "dealt_to";
    const count = () => whole(isForOne ? fields.count : values?.length, 0, MAX_COUNT);
    let due;
    if (name === "nonce_added") {
      const index = this.seats.findIndex((asked) => asked.toLowerCase() === seat?.toLowerCase());
      ensure(index >= 0 && !this.#added.has(index), `no nonce is wanted from ${seat}`);
      ensure(this.#added.set(index, fields.nonce).size < this.seats.length, "the last nonce comes with the mixing");
    } else if (name === "mixed") {
      const isNonce = (/** @type {unknown} */ nonce) => typeof nonce === "string" && /^[\w-]{0,64}$/.test(nonce);
      ensure(nonces?.length === this.seats.length && nonces.every(isNonce), "there is not one nonce for each seat");
      for (const [index, given] of this.#added)
        ensure((given ?? nonces[index]) === nonces[index], "a nonce that was mixed in is not the one that was given");
      this.nonces = nonces;
    } else if (name === "shuffled") {
      await this.#shuffle(whole(fields.cards, 0, MAX_COUNT));
    } else if (name === "rolled" || name === "rolled_for") {
      due = await this.#roll(count(), whole(fields.sides, 1, 2 ** 32 - 1));
    } else {
      ensure(DRAWS.includes(name), `\`${name}\` cannot stand here`);
      ensure(count() <= this.#deck.length, `the deck has only ${this.#deck.length} cards left`);
      due = this.#deck.splice(0, count());
    }
    if (!due) return;
    const [shown, given] = [JSON.stringify(values), JSON.stringify(due)];
    ensure(values === null || shown === given, `it showed ${shown}, but the seed and the nonces give ${given}`);
    ensure(!isForOne || typeof seat === "string", "it names no seat");
    this.draws.push({ seat: isForOne ? String(seat) : null, values: due, was_shown: values !== null });
  }

  #nextChance() {
    return chanceOf([this.seed, ...this.nonces, this.#keys++].join(":"));
  }

  /** @type {(count: number, sides: number) => Promise<number[]>} */
  async #roll(count, sides) {
    const [below, faces] = [await this.#nextChance(), /** @type {number[]} */ ([])];
    while (faces.length < count) faces.push((await below(sides)) + 1);
    return faces;
  }

  /** @param {number} cards */
  async #shuffle(cards) {
    const [below, deck] = [await this.#nextChance(), Array.from({ length: cards }, (_, index) => index + 1)];
    for (let last = cards - 1; last > 0; last--) {
      const other = await below(last + 1);
      [deck[last], deck[other]] = [Number(deck[other]), Number(deck[last])];
    }
    this.#deck = deck;
  }
}

/** @type {(commitment: string, steps: Step[]) => Promise<Api.CheckedDice[]>} */
async function checkSeed(commitment, steps) {
  const [first, last] = [steps[0], steps.at(-1)];
  ensure(!steps.some(({ name, fields }) => name === "committed" && fields.seed), "the seed was shown too early");
  if (!steps.some(({ name }) => DRAWS.includes(name))) return [];
  const gap = steps.findIndex(({ number }, index) => number !== index);
  ensure(gap < 0, `step ${gap} is missing or out of order`);
  const [seats, seed] = [first?.fields.seats, last?.fields.seed];
  ensure(first?.name === "committed" && seats?.every((seat) => typeof seat === "string"), "nothing was committed to");
  ensure(last?.name === "opened" && seed && seats, "the seed was never opened");
  ensure(hex(await sha256(utf8(seed))) === commitment, "the seed that was opened is not the one that was committed to");
  const replay = new Replay(seed, seats);
  for (const step of steps.slice(1, -1)) {
    await replay.take(step).catch((cause) => ensure(false, `at step ${step.number}, ${cause.message}`));
  }
  const nonces = Object.fromEntries(seats.map((seat, index) => [seat, String(replay.nonces[index])]));
  return [{ commitment, nonces, draws: replay.draws }];
}

/** @type {(events: { data: unknown }[]) => Promise<Api.CheckedDice[]>} */
export async function checkDice(events) {
  /** @type {Map<string, Step[]>} */
  const bySeed = new Map();
  /** @type {(one: Step, other: Step) => number} The members of one event have no order. */
  const inOrder = (one, other) => one.number - other.number || (one.commitment < other.commitment ? -1 : 1);
  for (const step of events.flatMap(({ data }) => stepsIn(data).sort(inOrder))) {
    const steps = bySeed.get(step.commitment) ?? [];
    bySeed.set(step.commitment, steps);
    steps.push(step);
  }
  const checked = [];
  for (const [commitment, steps] of bySeed) {
    /** @type {(cause: Error) => never} */
    const blame = (cause) => {
      throw new Error(`the dice with the commitment ${commitment} do not hold: ${cause.message}`);
    };
    checked.push(...(await checkSeed(commitment, steps).catch(blame)));
  }
  return checked;
}
