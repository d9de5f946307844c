// Small pieces that many pages use.

import { h } from "../lib/dom.js";
import { capitalised, dateAndTime, figure } from "../lib/format.js";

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

/** @type {(time: string) => HTMLElement} */
export const moment = (time) => h("time", { datetime: time, title: time }, dateAndTime(time));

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

/** @type {(value: unknown) => HTMLElement} */
export const json = (value) => h("pre", "json", typeof value === "string" ? value : JSON.stringify(value, null, 2));

/**
 * A message of the server's, with what it quotes in backticks set as code.
 * @type {(message: string) => Child}
 */
export const prose = (message) =>
  capitalised(message)
    .split("`")
    .map((part, index) => (index % 2 ? h("code", "", part) : part));
