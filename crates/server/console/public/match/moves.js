// A seat's legal moves, as buttons or a form.

import { client } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { asText, label } from "../lib/format.js";
import { splitStream } from "../lib/links.js";
import { commandForm } from "../ui/command-form.js";
import { deliberate, fold, form } from "../ui/parts.js";

/** More moves of one type than this are picked from a list. */
const MOST_BUTTONS = 8;

/**
 * The fields that tell a move from others: not those which only say where it is made, by whom and in which turn.
 * @type {(move: Command, siblings: Command[], situation: Situation) => string}
 */
function describe(move, siblings, { stream, seat }) {
  const fields = Object.entries(move).filter(([name, value]) => {
    if (siblings.some((other) => asText(other[name]) !== asText(value))) return true;
    const isAside =
      ["type", "turn"].includes(name) || [splitStream(stream).id, seat, null, false].some((one) => one === value);
    return !isAside;
  });
  return fields.map(wordsFor).join(" · ");
}

/**
 * As in "search", "cards 3" or "count 2 · face 5".
 * @type {(field: [string, unknown]) => string}
 */
function wordsFor([name, value]) {
  if (typeof value === "string") return value.replaceAll("_", " ");
  const inner = value?.constructor === Object ? Object.entries(value) : [];
  return inner.length > 0
    ? inner.map(([field, one]) => `${field.replaceAll("_", " ")} ${asText(one)}`).join(" · ")
    : `${name.replaceAll("_", " ")} ${asText(value)}`;
}

/** @type {(situation: Situation, sending: ReturnType<typeof import("../ui/sender.js").sender>) => Child} */
export function moveControls(situation, sending) {
  /** @type {(move: Command) => Promise<void>} */
  const send = (move) => sending.send("Your move", (options) => client.move(situation, move, options));
  const state = { "aria-disabled": String(sending.isBusy()) };

  /** @type {(type: string, moves: Command[]) => Child} */
  function group(type, moves) {
    const name = label(type.slice(type.indexOf(".") + 1));
    const named = moves.map((move) => ({ move, key: JSON.stringify(move), text: describe(move, moves, situation) }));
    // Each control is known by its move, so that a press or a pick can never come to mean another.
    const buttons = named.map(({ move, key, text }) =>
      h(
        "button",
        { class: "move wraps", type: "button", "data-key": key, ...state, ...deliberate(() => send(move)) },
        text || name,
      ),
    );
    const options = named.map(({ key, text }) => h("option", { value: key, "data-key": key }, text));
    const list = form(
      "field",
      (fields) => named.filter(({ key }) => key === fields.move).map(({ move }) => send(move)),
      h("select", { name: "move", required: true, "aria-label": name }, h("option", { value: "" }, "Choose…"), options),
      h("button", { class: "primary", ...state }, name),
    );
    return h(
      "div",
      { class: "stack tight", role: "group", "aria-label": name, "data-key": type },
      named.some(({ text }) => text) && h("span", "muted", name),
      moves.length > MOST_BUTTONS ? list : h("div", "row tight", buttons),
    );
  }

  /** @type {(concede: boolean) => Child[]} */
  function groups(concede) {
    const moves = situation.moves.filter((_, index) => (situation.conceding ?? []).includes(index) === concede);
    const types = new Set(moves.map(({ type }) => type));
    return [...types].map((type) =>
      group(
        type,
        moves.filter((move) => move.type === type),
      ),
    );
  }

  const conceding = groups(true);
  return [groups(false), conceding.length > 0 && fold("Give up", h("div", "stack", conceding))];
}

/**
 * Where the list is not complete, a form for each command of the game's, filled in with what its listed moves share.
 * @type {(situation: Situation, sending: Parameters<typeof moveControls>[1], schemas: Record<string, Schema>) => Child}
 */
export function otherMoves(situation, sending, schemas) {
  if (situation.complete) return null;
  const { kind, id } = splitStream(situation.stream);
  const forms = Object.entries(schemas).flatMap(([type, { properties = {} }]) => {
    const listed = situation.moves.filter((move) => move.type === type);
    if (!properties.type || (listed.length === 0 && !properties[kind])) return [];
    const shared = Object.entries(listed[0] ?? {}).filter(([name, value]) =>
      listed.every((move) => move[name] === value),
    );
    const given = { [kind]: id, seat: situation.seat, ...Object.fromEntries(shared) };
    /** @type {(move: Command) => Promise<void>} */
    const send = (move) => sending.send("Your move", (options) => client.move(situation, move, options));
    return fold(type, commandForm(type, schemas, given, send));
  });
  return fold("Other moves", h("div", "stack tight", forms));
}
