// The bar at the top, around every page.

import { reopen } from "../lib/address.js";
import { h, svg } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { sectionsOf } from "../lib/sections.js";
import { signOut } from "../lib/session.js";
import { badge } from "./parts.js";

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("turnlog.theme") ?? "";

function switchTheme() {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("turnlog.theme", root.dataset.theme);
}

function themeButton() {
  const icon = svg(
    "svg",
    { viewBox: "0 0 16 16", width: 16, height: 16, "aria-hidden": "true" },
    svg("circle", { cx: 8, cy: 8, r: 6.5, fill: "none", stroke: "currentColor", "stroke-width": 1.5 }),
    svg("path", { d: "M8 1.5a6.5 6.5 0 0 1 0 13z", fill: "currentColor" }),
  );
  const title = "Switch between light and dark";
  return h("button", { class: "quiet", type: "button", title, "aria-label": title, onclick: switchTheme }, icon);
}

function leave() {
  signOut();
  reopen();
}

/** @type {(sections: Map<string, string>) => HTMLElement} */
function navigation(sections) {
  const current = location.hash.split(/[/?]/)[1] || [...sections.keys()][0];
  const links = [...sections].map(([name, title]) =>
    h("a", { href: `#/${name}`, "aria-current": name === current && "page" }, title),
  );
  return h("nav", { "aria-label": "Sections" }, links);
}

/** @type {(reader: { me: Me, catalog: Catalog } | null, content: Child) => HTMLElement[]} */
export function shell(reader, content) {
  const [me, sections] = [reader?.me, reader && sectionsOf(reader.me, reader.catalog)];
  const brand = h(
    "a",
    { class: "brand", href: me?.seat ? location.hash : "#/" },
    h("img", { src: "console/icon.svg", alt: "" }),
    "turnlog",
  );
  const account = h(
    "div",
    "account",
    me && badge(me.seat ? `Seat: ${me.seat.seat}` : (me.player ?? label(me.role))),
    themeButton(),
    me && h("button", { class: "quiet", type: "button", onclick: leave }, "Sign out"),
  );
  return [
    h("header", "bar", h("div", "", brand, sections && sections.size > 0 && navigation(sections), account)),
    h(
      "p",
      { class: "offline-notice", role: "status" },
      "The connection was lost, so this may be out of date. Trying again…",
    ),
    h("main", { tabindex: -1 }, content),
  ];
}
