// A form for any command, made from its schema.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { asText, label } from "../lib/format.js";
import { form, labelled, prose } from "./parts.js";

/** What every command has, and no rule reads. */
const ENVELOPE = ["type", "key", "actor", "meta", "expect"];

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
  if (shapes.some(({ type }) => type === "string")) return text;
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

/**
 * @param {string} type
 * @param {Record<string, Schema>} schemas
 * @param {Record<string, unknown>} given What some of the fields hold at first.
 * @param {(command: Command) => unknown} send
 */
export function commandForm(type, schemas, given, send) {
  const { properties = {}, required = [], description = "" } = schemas[type] ?? {};
  const fields = Object.entries(properties)
    .filter(([name]) => !ENVELOPE.includes(name))
    .map(([name, schema]) => ({ name, about: schema.description, shapes: shapesOf(schema, schemas) }))
    .sort((one, other) => Number(required.includes(other.name)) - Number(required.includes(one.name)));

  /** @param {Record<string, string>} texts */
  function submit(texts) {
    const filled = fields.flatMap(({ name, shapes }) => (texts[name] ? [[name, readValue(texts[name], shapes)]] : []));
    send({ ...Object.fromEntries(filled), type });
  }
  const controls = fields.map(({ name, about, shapes }) => {
    const isRequired = required.includes(name);
    const field = labelled([label(name), !isRequired && " (optional)"], control(name, shapes, isRequired, given[name]));
    return h("div", "", field, about && h("small", "muted", prose(about)));
  });
  const about = h("p", "muted", prose(description.split("\n\n")[0] ?? ""));
  return form("stack command", submit, about, controls, h("button", "primary", `Send ${type}`));
}
