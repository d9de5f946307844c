// Reads JSON as the text that it is. Parsing would drop a repeated name, reorder others and round numbers, and so hide a forgery.

/** @type {(text: string) => string[]} */
const tokensOf = (text) => text.match(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]:,]|[^\s"{}[\]:,]+/g) ?? [];

/**
 * The members of an object, or the items of an array with empty names, each with its text. Other values have none.
 * @type {(text: string) => { name: string, text: string }[]}
 */
export function partsOf(text) {
  const parts = [];
  let [depth, name, start, end] = [0, "", 0, 0];
  for (const token of tokensOf(text)) {
    const at = text.indexOf(token, end);
    end = at + token.length;
    const piece = () => text.slice(start, at).trim();
    if (depth === 1 && token === ":") [name, start] = [JSON.parse(piece()), end];
    if (depth === 1 && [",", "}", "]"].includes(token)) {
      if (piece()) parts.push({ name, text: piece() });
      start = end;
    }
    if (token === "}" || token === "]") depth--;
    if ((token === "{" || token === "[") && depth++ === 0) start = end;
  }
  return parts;
}

/** @type {(text: string, wanted: string) => string | undefined} */
export const memberOf = (text, wanted) => partsOf(text).findLast(({ name }) => name === wanted)?.text;

/**
 * The names that stand twice in one object, at any depth.
 * @type {(text: string) => string[]}
 */
export function repeatedNames(text) {
  const parts = partsOf(text);
  const seen = new Set();
  const own = text.startsWith("{") ? parts.filter(({ name }) => seen.size === seen.add(name).size) : [];
  return [...own.map(({ name }) => name), ...parts.flatMap((part) => repeatedNames(part.text))];
}

/** @type {(text: string) => string} */
export function indented(text) {
  let [depth, written, previous] = [0, "", ""];
  for (const token of tokensOf(text)) {
    const [follows, closes] = [previous === "{" || previous === "[", token === "}" || token === "]"];
    depth += Number(follows) - Number(closes);
    if (follows !== closes || previous === ",") written += `\n${"  ".repeat(depth)}`;
    written += token === ":" ? ": " : token;
    previous = token;
  }
  return written;
}
