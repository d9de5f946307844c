// One stream: its history beside its state, at any point in time and as any seat saw it.

import { goTo, noteAddress, positionIn } from "../lib/address.js";
import { client, get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { figure, label } from "../lib/format.js";
import { auditLink, segment, streamLink } from "../lib/links.js";
import { sectionsOf } from "../lib/sections.js";
import { keepUp, linesAround, WINDOW } from "../lib/timeline.js";
import { drawState } from "../states/index.js";
import { fresh } from "../ui/fresh.js";
import { historyList } from "../ui/history.js";
import { noSuchPage } from "../ui/notices.js";
import { action, button, fold, heading, json } from "../ui/parts.js";
import { seatsCard } from "../ui/seat-links.js";
import { timeSlider } from "../ui/slider.js";
import { viewerIn, viewpoints } from "../ui/viewpoints.js";

/** @type {(visit: Visit, kind: string, id: string) => Promise<Child>} */
export async function streamPage(visit, kind, id) {
  const { me, catalog, segments, query, signal } = visit;
  const [stream, isHost] = [`${kind}/${id}`, me.role === "host"];
  const sections = sectionsOf(me, catalog);
  let [pinned, viewer] = [positionIn(segments[3]), viewerIn(query)];
  if (segments.length > (pinned ? 4 : 3)) return noSuchPage();
  const { lines, isLatest } = await linesAround(stream, pinned, signal);
  const position = () => pinned ?? lines.at(-1)?.position ?? 0;

  /** @type {(at: number | null) => void} */
  const openAt = (at) => goTo(`${streamLink(stream, at)}?${new URLSearchParams(viewer)}`.replace(/\?$/, ""));

  const [windows, entryLink, viewpoint] = [h("div", "row"), h("span", ""), h("span", "")];
  const slider = timeSlider(lines, move);
  const history = historyList((at) =>
    h(
      "button",
      { class: "small", type: "button", title: "Show the state after this entry", onclick: () => move(at) },
      at,
    ),
  );
  const state = fresh(
    signal,
    () => client.state(stream, { at: position(), ...viewer }, { signal }),
    (state) => [drawState(kind, state, lines), fold("As JSON", json(state))],
  );

  /** @param {typeof viewer} other */
  function lookAs(other) {
    viewer = other;
    move(pinned);
  }
  const drawSeats = seatsCard(
    visit,
    stream,
    () => seats?.redraw(),
    async () => seats?.refresh(),
  );
  /** @type {() => Promise<Page<Place>>} */
  const loadSeats = () => get(`v1/streams/${segment(kind)}/${segment(id)}/seats`, signal);
  /** @type {ReturnType<typeof fresh> | null} */
  const seats =
    sections.has("players") && catalog.seated_kinds.includes(kind)
      ? fresh(signal, loadSeats, ({ items }) => {
          if (catalog.secret_kinds.includes(kind)) fill(viewpoint, viewpoints(items, viewer, lookAs));
          return drawSeats(items);
        })
      : null;

  function draw() {
    const [first, last] = [lines[0], lines.at(-1)];
    slider.update(pinned);
    history.update(lines, lines.findLast((line) => line.position <= position())?.position ?? 0);
    fill(entryLink, isHost && h("a", { href: `#/log/${position()}` }, `Entry ${position()} in the log`));
    fill(
      windows,
      first && (first.version > 1 || !isLatest) && h("span", "muted", `From event ${figure(first.version)}`),
      first && first.version > 1 && button("Earlier", () => openAt(first.position), "small"),
      last && !isLatest && button("Later", () => openAt(last.position), "small"),
    );
  }

  /** @param {number | null} to */
  function move(to) {
    if (to === null && !isLatest) return openAt(null);
    pinned = isLatest && to === lines.at(-1)?.position ? null : to;
    draw();
    history.reveal();
    state.reload();
    if (!me.seat) noteAddress(streamLink(stream, pinned), viewer);
  }

  function onNews() {
    if (pinned === null) lines.splice(0, lines.length - WINDOW);
    draw();
    if (pinned === null) state.reload();
    seats?.refresh();
  }

  draw();
  await Promise.all([state.refresh(), seats?.refresh()]);
  if (isLatest) keepUp(stream, lines, signal, onNews);

  const parent = me.seat ? label(kind) : [h("a", { href: `#/streams/${kind}` }, "Streams"), ` / ${label(kind)}`];
  const top = h("div", "toolbar", h("h2", "", "State"), viewpoint);
  return [
    h("p", "crumbs muted", parent),
    heading(
      id,
      null,
      windows,
      isHost && action("Its entries", `#/log?${new URLSearchParams({ stream })}`),
      isHost && action(seats ? "Audit this match" : "Audit this stream", auditLink(stream)),
      sections.has("send") && action("Send a command", `#/send?${new URLSearchParams({ [kind]: id })}`),
    ),
    slider.element,
    h(
      "div",
      "columns",
      h("div", "stack", h("section", { class: "card", "aria-label": "State" }, top, state.element), seats?.element),
      h("section", "card flush", h("div", "spread", h("h2", "", "History"), entryLink), history.element),
    ),
  ];
}
