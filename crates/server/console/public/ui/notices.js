// What stands where there is nothing to show, or something went wrong.

import { ApiError } from "../lib/api.js";
import { h } from "../lib/dom.js";

import { button, prose } from "./parts.js";

/** @type {Record<number, string>} */
const TITLES = { 0: "No connection", 400: "That is not valid", 403: "Not for this token", 404: "Not found" };

/** @type {(error: unknown) => Child} */
export const messageOf = (error) => prose(error instanceof Error ? error.message : String(error));

/** @type {(title: string, ...advice: Child[]) => HTMLElement} */
export const empty = (title, ...advice) => h("div", "empty", h("h2", "", title), h("p", "muted", advice));

/** @type {(error: unknown, retry?: () => unknown) => HTMLElement} */
export function failure(error, retry) {
  const title = (error instanceof ApiError && TITLES[error.status]) || "Something went wrong";
  const content = [h("h2", "", title), h("p", "muted", messageOf(error)), retry && button("Try again", retry)];
  return h("div", { class: "empty failed", role: "alert" }, content);
}

/** @type {(tone: "good" | "bad" | "", title: Child, ...detail: Child[]) => HTMLElement} */
export const banner = (tone, title, ...detail) =>
  h(
    "div",
    { class: `banner ${tone}`, role: tone === "bad" ? "alert" : "status" },
    h("b", "", title),
    h("div", "", detail),
  );
