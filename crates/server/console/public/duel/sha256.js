// SHA-256 as FIPS 180-4 gives it. Browsers withhold their own from a page on plain HTTP, as on a local network.

const PRIMES = Array.from({ length: 310 }, (_, index) => index + 2).filter((number, index, all) =>
  all.slice(0, index).every((smaller) => number % smaller !== 0),
);

/** @type {(root: number) => number} */
const fractionBits = (root) => Math.floor((root % 1) * 2 ** 32);

const INITIAL = PRIMES.slice(0, 8).map((prime) => fractionBits(Math.sqrt(prime)));
const ROUNDS = PRIMES.map((prime) => fractionBits(Math.cbrt(prime)));

/** @type {(word: number, bits: number) => number} */
const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @type {(state: number[], block: DataView) => number[]} */
function compress(state, block) {
  const words = Array.from({ length: 16 }, (_, index) => block.getInt32(4 * index));
  /** @type {(back: number) => number} */
  const earlier = (back) => words.at(-back) ?? 0;
  while (words.length < 64) {
    const low = rotate(earlier(15), 7) ^ rotate(earlier(15), 18) ^ (earlier(15) >>> 3);
    const high = rotate(earlier(2), 17) ^ rotate(earlier(2), 19) ^ (earlier(2) >>> 10);
    words.push((earlier(16) + low + earlier(7) + high) | 0);
  }
  const mixed = ROUNDS.reduce(([a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0], constant, index) => {
    const first =
      h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) + constant + (words[index] ?? 0);
    const second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
  }, state);
  return state.map((word, index) => (word + (mixed[index] ?? 0)) >>> 0);
}

/**
 * The hash of a text's UTF-8 bytes, in hex.
 * @type {(text: string) => string}
 */
export function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  padded.set([...bytes, 0x80]);
  new DataView(padded.buffer).setBigUint64(padded.length - 8, BigInt(bytes.length) * 8n);
  let state = INITIAL;
  for (let start = 0; start < padded.length; start += 64)
    state = compress(state, new DataView(padded.buffer, start, 64));
  return state.map((word) => word.toString(16).padStart(8, "0")).join("");
}
