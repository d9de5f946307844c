// One entry of the raw log. All that it shows is cut from the stored text.

import { positionIn } from "../lib/address.js";
import { client } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, label } from "../lib/format.js";
import { auditLink, splitStream } from "../lib/links.js";
import { indented, memberOf, partsOf, repeatedNames } from "../lib/stored.js";
import { senderName, streamName } from "../ui/names.js";
import { banner, empty, noSuchPage } from "../ui/notices.js";
import { action, card, facts, heading, listing, moment } from "../ui/parts.js";

/** @type {(text?: string) => string} */
const plain = (text = "") => (text.startsWith('"') ? JSON.parse(text) : text);

/** @type {(text: string, catalog: Catalog, position: number) => Child} */
function told(text, catalog, position) {
  const stream = plain(memberOf(text, "stream"));
  const rest = partsOf(text).filter(({ name }) => !["stream", "type", "data"].includes(name));
  const place = [streamName(catalog, stream, position), rest.map(({ name, text }) => `, ${name} ${text}`)];
  const title = h(
    "div",
    "toolbar tight",
    h("code", "strong", plain(memberOf(text, "type"))),
    h("span", "muted", place),
  );
  return h("div", "stack tight", title, listing(indented(memberOf(text, "data") ?? text)));
}

/** @type {(events: string, catalog: Catalog) => Child} */
function audits(events, { kinds }) {
  const streams = new Set(partsOf(events).map(({ text }) => plain(memberOf(text, "stream"))));
  const known = [...streams].filter((stream) => kinds.includes(splitStream(stream).kind));
  return h(
    "div",
    "row tight",
    known.map((stream) => action(`Audit ${stream}`, auditLink(stream))),
  );
}

/** @type {(item: string, catalog: Catalog, position: number) => Child} */
function contents(item, catalog, position) {
  const entry = memberOf(item, "entry") ?? "";
  const stored = card("Stored text", listing(plain(entry)));
  if (!entry.startsWith("{"))
    return [
      banner("bad", "This entry is damaged", "It is no longer a JSON object, and is shown as it is stored."),
      stored,
    ];

  const [command, meta, events = ""] = ["command", "meta", "events"].map((name) => memberOf(entry, name));
  const others = partsOf(entry).filter(({ name }) => !["caller", "command", "meta", "events"].includes(name));
  const pairs = others.map(({ name, text }) => [
    label(name),
    name === "time" ? moment(plain(text)) : h("code", "", plain(text)),
  ]);
  const repeated = repeatedNames(entry).map((name) => JSON.stringify(name));
  const left = h(
    "div",
    "stack",
    card(
      "Entry",
      facts({ "Sent by": senderName(JSON.parse(entry)) }),
      facts(Object.fromEntries(pairs)),
      facts({ Hash: h("code", "", plain(memberOf(item, "hash"))) }),
      audits(events, catalog),
    ),
    command && card("Command", listing(indented(command))),
    meta && card("Meta", listing(indented(meta))),
  );
  return [
    repeated.length > 0 &&
      banner("warn", "A name stands twice in one object", `Readers may differ on the value of ${repeated.join(", ")}.`),
    h(
      "div",
      "columns",
      left,
      card(
        count(partsOf(events).length, "event"),
        partsOf(events).map(({ text }) => told(text, catalog, position)),
      ),
    ),
    stored,
  ];
}

/** @type {(visit: Visit) => Promise<Child>} */
export async function entryPage({ catalog, segments, signal }) {
  const position = positionIn(segments[1]);
  if (position === null || segments.length > 2) return noSuchPage();
  /** @type {string} */
  const page = await client.request("GET", "v1/log", {
    query: { after: position - 1, limit: 2 },
    parse: String,
    signal,
  });
  const items = partsOf(memberOf(page, "items") ?? "").map(({ text }) => ({
    text,
    at: Number(memberOf(text, "position")),
  }));
  const item = items.find(({ at }) => at === position);
  // A page of one large entry ends early.
  const later = items.find(({ at }) => at > position)?.at ?? (memberOf(page, "next") !== "null" && position + 1);
  return [
    h("p", "crumbs muted", h("a", { href: "#/log" }, "Log"), " / Entry"),
    heading(
      `Entry ${position}`,
      null,
      position > 1 && h("a", { class: "button", href: `#/log/${position - 1}` }, "Previous"),
      later && h("a", { class: "button", href: `#/log/${later}` }, "Next"),
    ),
    item
      ? contents(item.text, catalog, position)
      : empty("There is no such entry", later ? "It is missing from the log." : "The log ends before it."),
  ];
}
