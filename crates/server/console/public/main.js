// Signs in, and shows the page that the address's fragment names.

import { readAddress } from "./lib/address.js";
import { client, get, hasStatus, mayPass, useToken } from "./lib/api.js";
import { leavePlace, takePlace } from "./lib/place.js";
import { currentToken, isLink, signIn, signOut, tokenIn } from "./lib/session.js";
import { auditPage } from "./pages/audit.js";
import { boardsPage } from "./pages/boards.js";
import { entryPage } from "./pages/entry.js";
import { logPage } from "./pages/log.js";
import { matchesPage } from "./pages/matches.js";
import { projectionsPage } from "./pages/projections.js";
import { seatPage } from "./pages/seat.js";
import { sendPage } from "./pages/send.js";
import { badLink, signInPage, unknownSeat } from "./pages/sign-in.js";
import { streamPage } from "./pages/stream.js";
import { streamsPage } from "./pages/streams.js";
import { deadEnd, messageOf, noSuchPage, titleOf } from "./ui/notices.js";
import { shell } from "./ui/shell.js";

/** @type {Catalog} */
const NO_CATALOG = { kinds: [], seated_kinds: [], commands: [], tables: [] };

let leaving = new AbortController();

/** @type {(visit: Visit) => Promise<Child>} */
async function page(visit) {
  const { me, segments } = visit;
  const [section = me.player ? "matches" : "streams", first, second, third] = segments;
  if (section === "seat" && first && second && third)
    return me.seat || me.player ? seatPage(visit, first, second, third) : unknownSeat();
  if (me.player) return section === "matches" ? matchesPage(visit) : noSuchPage();
  if (me.role !== "host" && ["send", "log", "projections", "audit"].includes(section))
    return deadEnd("Not for this token", "This page is the host's.");
  switch (section) {
    case "streams":
      return first && second ? streamPage(visit, first, second) : streamsPage(visit);
    case "boards":
      return boardsPage(visit);
    case "log":
      return first ? entryPage(visit) : logPage(visit);
    case "send":
      return sendPage(visit);
    case "projections":
      return projectionsPage(visit);
    case "audit":
      return auditPage(visit);
    default:
      return noSuchPage();
  }
}

/** @type {(signal: AbortSignal) => Promise<HTMLElement[]>} */
async function draw(signal) {
  const [isByLink, isSeat] = [isLink(), location.hash.startsWith("#/seat/")];
  const token = isByLink ? tokenIn(location.hash) : currentToken();
  if (!token) return shell(null, isByLink ? badLink() : isSeat ? unknownSeat() : signInPage(false, signal));
  /** @type {Me | null} */
  let me = null;
  try {
    useToken(token);
    me = await client.me({ signal });
    if (isByLink || (me.seat && !isSeat)) signIn(token, me);
    const catalog = me.seat || me.player ? NO_CATALOG : /** @type {Catalog} */ (await get("v1/catalog", signal));
    const address = readAddress();
    return shell(me, address ? await page({ me, catalog, ...address, signal }) : noSuchPage());
  } catch (error) {
    if (hasStatus(error, 401) && !signal.aborted) {
      if (isByLink || isSeat) return shell(null, badLink());
      signOut();
      return shell(null, signInPage(true, signal));
    }
    if (mayPass(error)) setTimeout(() => signal.aborted || show(), 2000);
    return shell(me, deadEnd(titleOf(error), messageOf(error), mayPass(error) && "Trying again…"));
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
