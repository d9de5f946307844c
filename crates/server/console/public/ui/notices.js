// What stands where there is nothing to show, or something went wrong.

import { TurnlogError } from "../../client/turnlog.js";
import { h } from "../lib/dom.js";

import { prose } from "./parts.js";

/** @type {Record<number, string>} */
const TITLES = { 0: "No connection", 400: "That is not valid", 403: "Not for this token", 404: "Not found" };

/** @type {(error: unknown) => Child} */
export const messageOf = (error) => prose(error instanceof Error ? error.message : String(error));

/** @type {(title: string, ...advice: Child[]) => HTMLElement} */
export const empty = (title, ...advice) => h("div", "empty", h("h2", "", title), h("p", "muted", advice));

/** @type {(error: unknown) => string} */
export const titleOf = (error) => (error instanceof TurnlogError && TITLES[error.http]) || "Something went wrong";

/**
 * Stands for a whole page.
 * @type {(title: string, ...advice: Child[]) => HTMLElement}
 */
export const deadEnd = (title, ...advice) =>
  h(
    "div",
    "empty failed",
    h("h1", "", title),
    advice.map((one) => one && h("p", "muted", one)),
  );

export const noSuchPage = () => deadEnd("There is no such page", h("a", { href: "#/" }, "Go to the start"));

/** @type {(tone: "good" | "warn" | "bad" | "", title: Child, ...detail: Child[]) => HTMLElement} */
export const banner = (tone, title, ...detail) =>
  h(
    "div",
    { class: `banner ${tone}`, role: tone === "bad" ? "alert" : "status" },
    h("b", "", title),
    h("div", "", detail),
  );
