// Signs in, and shows the page that the address's fragment names.

import { readAddress } from "./lib/address.js";
import { client, get, hasStatus, mayPass, useToken } from "./lib/api.js";
import { leavePlace, takePlace } from "./lib/place.js";
import { isStaff, sectionsOf } from "./lib/sections.js";
import { currentToken, isLink, signIn, signOut, tokenIn, yieldSeat } from "./lib/session.js";
import { auditPage } from "./pages/audit.js";
import { boardsPage } from "./pages/boards.js";
import { entryPage } from "./pages/entry.js";
import { logPage } from "./pages/log.js";
import { matchesPage } from "./pages/matches.js";
import { overviewPage } from "./pages/overview.js";
import { playersPage } from "./pages/players.js";
import { projectionsPage } from "./pages/projections.js";
import { seatPage } from "./pages/seat.js";
import { sendPage } from "./pages/send.js";
import { badLink, signInPage, unknownSeat } from "./pages/sign-in.js";
import { streamPage } from "./pages/stream.js";
import { streamsPage } from "./pages/streams.js";
import { deadEnd, messageOf, noSuchPage, titleOf } from "./ui/notices.js";
import { shell } from "./ui/shell.js";

/** @type {Catalog} */
const NO_CATALOG = { kinds: [], seated_kinds: [], secret_kinds: [], commands: [], tables: [], may_forget: false };

/** @type {Map<string, (visit: Visit) => Promise<Child>>} */
const PAGES = new Map(
  Object.entries({
    /** @param {Visit} visit */
    streams(visit) {
      const [, kind, id] = visit.segments;
      return kind && id ? streamPage(visit, kind, id) : streamsPage(visit);
    },
    players: playersPage,
    boards: boardsPage,
    send: sendPage,
    log: (/** @type {Visit} */ visit) => (visit.segments[1] ? entryPage(visit) : logPage(visit)),
    overview: overviewPage,
    projections: projectionsPage,
    audit: auditPage,
    matches: matchesPage,
  }),
);

let leaving = new AbortController();

/** @type {(visit: Visit) => Promise<Child>} */
async function page(visit) {
  const { me, catalog, segments } = visit;
  const sections = sectionsOf(me, catalog);
  const [section = [...sections.keys()][0] ?? "", kind, id, seat] = segments;
  if (section === "seat" && kind && id && seat)
    return me.seat || me.player ? seatPage(visit, kind, id, seat) : unknownSeat();
  const named = PAGES.get(section);
  if (!named) return noSuchPage();
  return sections.has(section) ? named(visit) : deadEnd("Not for this token", "This page needs other rights.");
}

/** @type {(signal: AbortSignal) => Promise<HTMLElement[]>} */
async function draw(signal) {
  const [isByLink, isSeat] = [isLink(), location.hash.startsWith("#/seat/")];
  const token = isByLink ? tokenIn(location.hash) : currentToken();
  if (!token) return shell(null, isByLink ? badLink() : isSeat ? unknownSeat() : signInPage(false, signal));
  /** @type {Me | null} */
  let me = null;
  let catalog = NO_CATALOG;
  try {
    useToken(token);
    me = await client.me({ signal });
    if (isByLink || (me.seat && !isSeat)) signIn(token, me);
    if (!me.seat && (!me.player || isStaff(me))) catalog = await get("v1/catalog", signal);
    const address = readAddress();
    return shell({ me, catalog }, address ? await page({ me, catalog, ...address, signal }) : noSuchPage());
  } catch (error) {
    if (hasStatus(error, 401) && !signal.aborted) {
      if (isSeat && yieldSeat()) return draw(signal);
      if (isByLink || isSeat) return shell(null, badLink());
      signOut();
      return shell(null, signInPage(true, signal));
    }
    if (mayPass(error)) setTimeout(() => signal.aborted || show(), 2000);
    return shell(me && { me, catalog }, deadEnd(titleOf(error), messageOf(error), mayPass(error) && "Trying again…"));
  }
}

async function show() {
  leavePlace();
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  // The page that is left no longer follows anything, and must not act under the next one's token.
  document.querySelector("main")?.setAttribute("inert", "");
  document.body.classList.remove("offline");
  document.body.setAttribute("aria-busy", "true");
  const parts = await draw(signal);
  if (signal.aborted) return;
  document.body.replaceChildren(...parts);
  document.body.removeAttribute("aria-busy");
  document.title = `${document.querySelector("h1")?.textContent ?? "Console"} · turnlog`;
  takePlace();
}

addEventListener("hashchange", show);
show();
