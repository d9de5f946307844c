// A form for any command, made from its schema.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { asText, label } from "../lib/format.js";
import { fold, form, labelled, prose } from "./parts.js";

/** What every command has, and no rule reads. */
const ENVELOPE = ["type", "key", "actor", "meta", "expect"];

/** An object that lies deeper is written as JSON, so that a schema which refers to itself has an end. */
const DEEPEST = 3;

/** @type {(signal: AbortSignal) => Promise<Record<string, Schema>>} */
export const loadSchemas = async (signal) =>
  /** @type {{ components: { schemas: Record<string, Schema> } }} */ (await get("openapi.json", signal)).components
    .schemas;

/**
 * The shapes that a value may have, with references followed and without `null`.
 * @type {(schema: Schema, schemas: Record<string, Schema>) => Schema[]}
 */
function shapesOf(schema, schemas) {
  if (schema.$ref) return shapesOf(schemas[schema.$ref.split("/").at(-1) ?? ""] ?? {}, schemas);
  const inner = schema.oneOf ?? schema.anyOf ?? schema.allOf;
  if (inner) return inner.flatMap((one) => shapesOf(one, schemas));
  return [schema.type].flat().flatMap((type) => (type === "null" ? [] : { ...schema, type }));
}

/** @type {(shapes: Schema[]) => unknown[] | null} */
function choicesOf(shapes) {
  const each = shapes.map(
    (shape) => shape.enum ?? ("const" in shape ? [shape.const] : shape.type === "boolean" ? [true, false] : []),
  );
  return each.length > 0 && each.every((choices) => choices.length > 0)
    ? each.flat().filter((one) => one !== null)
    : null;
}

/**
 * What is no JSON is sent as text. If that is wrong, the server says what it expected.
 * @type {(text: string, shapes: Schema[]) => unknown}
 */
function readValue(text, shapes) {
  // An enum whose variants have fields is a word or an object.
  const isOpen = (/** @type {Schema} */ shape) => shape.type === "string" && !choicesOf([shape]);
  if (shapes.some(isOpen) || choicesOf(shapes.filter(({ type }) => type === "string"))?.includes(text)) return text;
  try {
    const value = JSON.parse(text);
    return typeof value === "number" && JSON.rawJSON ? JSON.rawJSON(text) : value;
  } catch {
    return text;
  }
}

/** @type {(name: string, shapes: Schema[], required: boolean, given: unknown) => Child} */
function control(name, shapes, required, given) {
  const [choices, value] = [choicesOf(shapes)?.map(asText), given === null ? "" : asText(given)];
  if (choices) {
    const options = ["", ...choices].map((choice) =>
      h("option", { value: choice, selected: choice === value }, choice),
    );
    return h("select", { name, required }, options);
  }
  const [{ type, properties = {} } = {}] = shapes;
  if (type !== "object" && type !== "array")
    return h("input", { name, required, value, type: type === "integer" ? "number" : "text", autocapitalize: "off" });
  const placeholder =
    type === "array"
      ? "[…]"
      : `{${Object.keys(properties)
          .map((field) => `"${field}": …`)
          .join(", ")}}`;
  return h("textarea", { name, required, placeholder, rows: 3, spellcheck: "false" }, value);
}

/** @typedef {{ element: Child, read: (texts: Record<string, string>) => unknown }} Input `read` gives nothing if it is empty. */

/**
 * The inputs for an object's fields, with those that are needed first.
 * @type {(shape: Schema, schemas: Record<string, Schema>, path: string[], given: unknown, isNeeded: boolean) => Input}
 */
function inputsFor({ properties = {}, required = [] }, schemas, path, given, isNeeded) {
  const names = [...new Set([...required, ...Object.keys(properties)])];
  const inputs = names
    .filter((name) => path.length > 0 || !ENVELOPE.includes(name))
    .map((name) => {
      const schema = properties[name] ?? {};
      const [shapes, own, value] = [shapesOf(schema, schemas), [...path, name], Object(given)[name]];
      const [key, isRequired] = [JSON.stringify(own), required.includes(name)];
      const title = label(name) + (isRequired ? "" : " (optional)");
      const about = schema.description && h("small", "muted", prose(schema.description));
      if (shapes.length === 1 && shapes[0]?.properties && own.length < DEEPEST) {
        const { element, read } = inputsFor(shapes[0], schemas, own, value, isNeeded && isRequired);
        const group = h("fieldset", "stack inset", h("legend", isRequired ? "" : "unseen", title), about, element);
        return { name, read, element: isRequired ? group : fold(title, group) };
      }
      /** @type {Input["read"]} */
      const read = (texts) => (texts[key] ? readValue(texts[key], shapes) : undefined);
      return {
        name,
        read,
        element: h("div", "", labelled(title, control(key, shapes, isNeeded && isRequired, value)), about),
      };
    });
  return {
    element: inputs.map(({ element }) => element),
    read(texts) {
      const filled = inputs.map(({ name, read }) => [name, read(texts)]).filter(([, value]) => value !== undefined);
      return filled.length > 0 || isNeeded ? Object.fromEntries(filled) : undefined;
    },
  };
}

/**
 * @param {string} type
 * @param {Record<string, Schema>} schemas
 * @param {Record<string, unknown>} given What some of the fields hold at first.
 * @param {(command: Command) => unknown} send
 */
export function commandForm(type, schemas, given, send) {
  const schema = schemas[type] ?? {};
  const { element, read } = inputsFor(schema, schemas, [], given, true);
  const about = h("p", "muted", prose(schema.description?.split("\n\n")[0] ?? ""));
  const button = h("button", "primary wraps", `Send ${type}`);
  return form("stack command", (texts) => send({ type, ...Object(read(texts)) }), about, element, button);
}
