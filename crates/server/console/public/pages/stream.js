// One stream: its history beside its state, at any point in time.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { figure, label } from "../lib/format.js";
import { streamLink, streamPath } from "../lib/links.js";
import { coalesced } from "../lib/pace.js";
import { keepUp, linesAfter, WINDOW } from "../lib/timeline.js";
import { drawState } from "../states/index.js";
import { historyList } from "../ui/history.js";
import { failure } from "../ui/notices.js";
import { heading, json } from "../ui/parts.js";
import { seatLinks } from "../ui/seat-links.js";
import { timeSlider } from "../ui/slider.js";

/**
 * The version after which the latest window of history begins.
 * @type {(stream: string, signal: AbortSignal) => Promise<number>}
 */
async function latestWindow(stream, signal) {
  // A damaged stream has no state, but its history is all the more wanted.
  const state = await get(streamPath(stream), { signal }).catch(() => ({ version: 0 }));
  return Math.max(0, /** @type {{ version: number }} */ (state).version - WINDOW);
}

/** @type {(stream: string, lines: Line[], isLatest: boolean) => Child} */
function otherWindows(stream, lines, isLatest) {
  const [first, last] = [lines[0]?.version ?? 1, lines.at(-1)?.version ?? 0];
  if (first === 1 && isLatest) return null;
  /** @type {(text: string, after: number) => Child} */
  const link = (text, after) => h("a", { href: `${streamLink(stream)}/${Math.max(0, after)}` }, text);
  const links = [first > 1 && link("Earlier", first - 1 - WINDOW), !isLatest && link("Later", last)];
  return h("span", "row", h("span", "muted", `From event ${figure(first)}`), links);
}

/** @type {(visit: Visit, kind: string, id: string) => Promise<Child>} */
export async function streamPage({ me, catalog, segments, signal }, kind, id) {
  const stream = `${kind}/${id}`;
  const after = segments[3] ? Number(segments[3]) : await latestWindow(stream, signal);
  const { lines, isLatest } = await linesAfter(stream, after, signal);

  const [picture, raw, entryLink] = [h("div", "stack"), h("div", ""), h("a", "")];
  const slider = timeSlider(lines, isLatest, update);
  const history = historyList((position) =>
    h(
      "button",
      {
        class: "small",
        type: "button",
        title: "Show the state after this entry",
        onclick: () => slider.move(position),
      },
      position,
    ),
  );

  const refreshState = coalesced(async () => {
    const at = slider.position();
    try {
      const state = /** @type {object} */ (await get(streamPath(stream), { query: { at }, signal }));
      fill(picture, drawState(kind, state, lines));
      fill(raw, json(state));
    } catch (error) {
      fill(picture, failure(error, refreshState));
      fill(raw);
    }
  });

  function update() {
    slider.update();
    history.update(lines);
    history.select(slider.position());
    entryLink.href = `#/log/${slider.position()}`;
    fill(entryLink, `Entry ${slider.position()} in the log`);
    return refreshState();
  }

  await update();
  if (isLatest) keepUp(stream, lines, signal, update);

  const isHost = me.role === "host";
  const seats = kind === "duel" && catalog.commands.includes("duel.choose") ? ["attacker", "defender"] : [];
  const parent = me.seat ? label(kind) : [h("a", { href: `#/streams/${kind}` }, "Streams"), ` / ${label(kind)}`];
  const asJson = h("details", "fold", h("summary", "", "As JSON"), raw);
  return [
    h("p", "crumbs muted", parent),
    heading(id, null, otherWindows(stream, lines, isLatest)),
    slider.element,
    h(
      "div",
      "columns",
      h(
        "div",
        "stack",
        h("section", { class: "card", "aria-label": "State" }, h("h2", "", "State"), picture, asJson),
        isHost && catalog.seated_kinds.includes(kind) && seatLinks(stream, seats),
      ),
      h("section", "card flush", h("div", "spread", h("h2", "", "History"), isHost && entryLink), history.element),
    ),
  ];
}
