// Small pieces that many pages use.

import { h } from "../lib/dom.js";
import { asText, dateAndTime, figure, withLocalTimes } from "../lib/format.js";

/** @type {(text: Child, tone?: string) => HTMLElement} */
export const badge = (text, tone = "") => h("span", `badge ${tone}`, text);

/** @type {(title: Child, about?: Child, ...aside: Child[]) => HTMLElement} */
export const heading = (title, about, ...aside) =>
  h("div", "heading", h("div", "", h("h1", "", title), about && h("p", "muted", about)), h("div", "row", aside));

/** @type {(title: Child, ...content: Child[]) => HTMLElement} */
export const card = (title, ...content) => h("section", "card", h("h2", "", title), content);

/** @type {(text: Child, onclick: () => unknown, style?: string) => HTMLButtonElement} */
export const button = (text, onclick, style = "") =>
  h("button", { class: style, type: "button", "data-key": typeof text === "string" && text, onclick }, text);

/** @type {(text: string, href: string) => HTMLElement} */
export const action = (text, href) => h("a", { class: "button small", href }, text);

/** @type {(time: string) => HTMLElement} */
export const moment = (time) => h("time", { datetime: asText(time), title: asText(time) }, dateAndTime(time));

/** @type {(summary: string, ...content: Child[]) => HTMLElement} */
export const fold = (summary, ...content) =>
  h("details", { class: "fold", "data-key": summary }, h("summary", "", summary), content);

/**
 * The listeners of a button that cannot be taken back. It takes neither the second click of a double click nor a key
 * that is held down, either of which may have been meant for the button that stood there a moment ago.
 * @param {() => unknown} act
 */
export const deliberate = (act) => ({
  onclick: (/** @type {MouseEvent} */ event) => void (event.detail < 2 && act()),
  onkeydown: (/** @type {KeyboardEvent} */ event) =>
    void (event.repeat && event.key === "Enter" && event.preventDefault()),
});

/** @type {(style: string, submit: (fields: Record<string, string>) => unknown, ...content: Child[]) => HTMLElement} */
export function form(style, submit, ...content) {
  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  function onsubmit(event) {
    event.preventDefault();
    /** @type {Record<string, string>} */
    const fields = Object.create(null);
    new FormData(event.currentTarget).forEach((value, name) => {
      fields[name] = String(value).trim();
    });
    submit(fields);
  }
  return h("form", { class: style, onsubmit }, content);
}

/** @type {(name: Child, control: Child) => HTMLElement} */
export const labelled = (name, control) => h("label", "labelled", h("span", "muted", name), control);

/** @type {(name: string, value: string, ...more: Child[]) => HTMLElement} */
export function copyable(name, value, ...more) {
  /** @param {{ currentTarget: HTMLElement }} event */
  async function onclick({ currentTarget }) {
    currentTarget.parentElement?.querySelector("input")?.select();
    // A page that is served without TLS has no `clipboard`.
    const written = navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    currentTarget.textContent = (await written) || document.execCommand("copy") ? "Copied" : "Copy it by hand";
  }
  const copy = h("button", { type: "button", title: `Copy: ${name}`, onclick }, "Copy");
  return h("div", "field", h("input", { readonly: true, value, "aria-label": name }), copy, more);
}

/** @type {(name: string, value: number, max: number, tone?: string) => HTMLElement} */
export function bar(name, value, max, tone = "") {
  const filled = h("div", "");
  filled.style.width = `${Math.min(100, (100 * value) / Math.max(1, max))}%`;
  const range = { "aria-label": name, "aria-valuemin": 0, "aria-valuenow": value, "aria-valuemax": max };
  return h("div", { class: `track ${tone}`, role: "meter", ...range }, filled);
}

/** @type {(name: string, value: number, max: number, tone?: string) => HTMLElement} */
export function gauge(name, value, max, tone) {
  const figures = h("span", "", h("b", "", figure(value)), ` / ${figure(max)}`);
  return h("div", "gauge", h("div", "spread muted", name, figures), bar(name, value, max, tone));
}

/** @type {(pairs: Record<string, Child>) => HTMLElement} */
export function facts(pairs) {
  const given = Object.entries(pairs).filter(([, value]) => value !== null && value !== undefined && value !== false);
  return h(
    "dl",
    "facts",
    given.map(([name, value]) => h("div", "", h("dt", "", name), h("dd", "", value))),
  );
}

/** @type {(names: string[], none: string) => HTMLElement} */
export function chips(names, none) {
  const items = names.map((name) => h("span", "chip", name));
  return h("div", "row tight", items.length > 0 ? items : h("span", "muted", none));
}

/** @type {(name: string, links: { title: string, href: string, isCurrent: boolean }[]) => HTMLElement} */
export function tabs(name, links) {
  const items = links.map(({ title, href, isCurrent }) => h("a", { href, "aria-current": isCurrent && "page" }, title));
  return h("nav", { class: "tabs", "aria-label": name }, items);
}

/** @type {(...text: Child[]) => HTMLElement} */
export const listing = (...text) => h("pre", { class: "json", tabindex: 0 }, text);

/** @type {(value: unknown) => HTMLElement} */
export const json = (value) => listing(typeof value === "string" ? value : JSON.stringify(value, null, 2));

/**
 * A message of the server's, with what it quotes in backticks set as code. It may begin with a name, so it gets no capital.
 * @type {(message: string) => Child}
 */
export const prose = (message) =>
  withLocalTimes(message)
    .split("`")
    .map((part, index) => (index % 2 ? h("code", "", part) : part));
