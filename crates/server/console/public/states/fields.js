// Any state, field by field.

import { h } from "../lib/dom.js";
import { label, withLocalTimes } from "../lib/format.js";
import { chips } from "../ui/parts.js";

/**
 * A number that was kept digit for digit is an object too, but one without a prototype.
 * @param {unknown} value
 * @returns {value is object}
 */
const isNested = (value) => typeof value === "object" && value !== null && Object.getPrototypeOf(value) !== null;

/** @type {(value: unknown) => string} */
const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value).replace(/^null$/, "–"));

/** @type {(value: unknown, depth: number) => Child} */
function drawn(value, depth) {
  if (value === null) return h("span", "muted", "–");
  if (!isNested(value)) return withLocalTimes(textOf(value));
  if (!Array.isArray(value)) return fields(value, depth + 1);
  if (!value.some(isNested)) return chips(value.map(textOf), "None");
  const items = value.map((item) => h("div", "inset", drawn(item, depth)));
  return h("div", "stack tight", items);
}

/** @type {(state: object, depth?: number) => Child} */
export function fields(state, depth = 0) {
  // Deeper keys may be the players' own text, such as names, and keep their spelling.
  const pairs = Object.entries(state).map(([name, value]) => [
    h("dt", "", depth ? name : label(name)),
    h("dd", "", drawn(value, depth)),
  ]);
  return h("dl", "fields", pairs);
}
