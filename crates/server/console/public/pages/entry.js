// One entry of the raw log.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { streamLink } from "../lib/links.js";
import { banner, empty } from "../ui/notices.js";
import { card, facts, heading, json, moment } from "../ui/parts.js";

/** @type {(item: LogItem) => Child} */
function contents({ entry, hash }) {
  if (typeof entry === "string") {
    return [
      banner("bad", "This entry is damaged", "It is no longer JSON, and is shown as it is stored."),
      card("Stored text", json(entry)),
    ];
  }
  const { time, actor, key, rules, seed, command, meta, events } = entry;
  const told = events.map(({ stream, version, type, data }) => {
    const place = h("span", "muted", h("a", { href: streamLink(stream) }, stream), `, version ${version}`);
    return h("div", "stack tight", h("div", "spread", h("code", "strong", type), place), json(data));
  });
  const about = card(
    "Entry",
    facts({ Time: moment(time), Actor: actor, Key: key, "Rules version": rules }),
    facts({ Hash: h("code", "", hash) }),
    seed && facts({ Seed: h("code", "", seed) }),
  );
  const left = h("div", "stack", about, card("Command", json(command)), meta !== undefined && card("Meta", json(meta)));
  return h("div", "columns", left, card(count(events.length, "event"), told));
}

/** @type {(visit: Visit) => Promise<Child>} */
export async function entryPage({ segments, signal }) {
  const position = Number(segments[1]);
  const page = /** @type {Page<LogItem>} */ (
    await get("v1/log", { query: { after: String(position - 1), limit: 2 }, signal })
  );
  const [item, later] = [
    page.items.find((one) => one.position === position),
    page.items.find((one) => one.position > position),
  ];
  return [
    h("p", "crumbs muted", h("a", { href: "#/log" }, "Log"), " / Entry"),
    heading(
      `Entry ${position}`,
      null,
      position > 1 && h("a", { class: "button", href: `#/log/${position - 1}` }, "Previous"),
      later && h("a", { class: "button", href: `#/log/${later.position}` }, "Next"),
    ),
    item
      ? contents(item)
      : empty("There is no such entry", later ? "It is missing from the log." : "The log ends before it."),
  ];
}
