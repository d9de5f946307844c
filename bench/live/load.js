// The load, which is the same for every contender.

/**
 * @typedef {object} Contender
 * @property {import("./server.js").Server} server
 * @property {(number: number) => Promise<() => Promise<Match>>} prepare Starts a match, and gives what connects to it.
 * @property {() => Promise<void>} close
 *
 * @typedef {(move: number) => Promise<unknown>} Match
 * Makes one of a round's three moves, and ends when all who are connected have heard of it.
 */

const AT_ONCE = 32;
export const MOVES_OF_A_ROUND = [0, 1, 2];

/**
 * Does `work` for each item, for some at a time.
 * @template Item, Result
 * @param {Item[]} items
 * @param {(item: Item) => Promise<Result>} work
 */
export async function forAll(items, work) {
  /** @type {Result[]} */
  const results = [];
  const left = items.values();
  const worker = async () => {
    for (const item of left) results.push(await work(item));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  return results;
}

/**
 * Connects both players of each match, and plays rounds of one match after another.
 * @param {Contender} contender
 * @param {{ matches: number, seconds: number }} size
 */
export async function play({ server, prepare, close }, { matches, seconds }) {
  try {
    const prepared = await forAll([...Array(matches).keys()], prepare);
    const unconnected = server.residentBytes();
    const waiting = await forAll(prepared, (connect) => connect());
    const connectionKilobytes = (server.residentBytes() - unconnected) / (2 * matches) / 1000;

    /** @type {number[]} */
    const waits = [];
    const [cpu, start] = [server.cpuMilliseconds(), performance.now()];
    await forAll(waiting.splice(0, AT_ONCE), async (first) => {
      for (let match = first; performance.now() < start + 1000 * seconds; match = waiting.shift() ?? match) {
        for (const move of MOVES_OF_A_ROUND) {
          const sent = performance.now();
          await match(move);
          waits.push(performance.now() - sent);
        }
        waiting.push(match);
      }
    });
    waits.sort((one, other) => one - other);
    return {
      cpu: (server.cpuMilliseconds() - cpu) / waits.length,
      rate: (1000 * waits.length) / (performance.now() - start),
      p99: waits[Math.floor(0.99 * waits.length)],
      connectionKilobytes,
    };
  } finally {
    await close();
  }
}
