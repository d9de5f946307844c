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
const WARM_UP_SECONDS = 2;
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
 * Plays a round of one match after another, and gives how long each move took.
 * @param {Match[]} waiting
 * @param {number} seconds
 */
async function playRounds(waiting, seconds) {
  /** @type {number[]} */
  const waits = [];
  const end = performance.now() + 1000 * seconds;
  await forAll(waiting.slice(0, AT_ONCE), async () => {
    while (performance.now() < end) {
      const [match] = waiting.splice(0, 1);
      for (const move of MOVES_OF_A_ROUND) {
        const sent = performance.now();
        await match(move);
        waits.push(performance.now() - sent);
      }
      waiting.push(match);
    }
  });
  return waits;
}

/**
 * Connects both players of each match, and measures their play.
 * @param {Contender} contender
 * @param {{ matches: number, seconds: number }} size
 */
export async function play({ server, prepare, close }, { matches, seconds }) {
  try {
    const prepared = await forAll([...Array(matches).keys()], prepare);
    const unconnected = server.residentBytes();
    const waiting = await forAll(prepared, (connect) => connect());
    const connectionKilobytes = (server.residentBytes() - unconnected) / (2 * matches) / 1000;

    // The peer's compiler needs time to warm up.
    await playRounds(waiting, WARM_UP_SECONDS);
    const [cpu, start] = [server.cpuMilliseconds(), performance.now()];
    const waits = await playRounds(waiting, seconds);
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
