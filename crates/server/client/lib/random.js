/** @import * as Api from "../turnlog.js" */

/** 32 hex digits. `crypto.randomUUID` is missing from pages that are served without TLS. */
export const randomHex = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(16).padStart(8, "0")).join("");

/** @type {typeof Api.withNonce} */
export function withNonce({ nonces = {} }, move) {
  const field = Object.hasOwn(nonces, move.type) && nonces[move.type];
  return field && !move[field] ? { ...move, [field]: randomHex() } : move;
}
