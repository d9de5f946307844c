// Signs in, and shows the page that the address's fragment names.

import { ApiError, get } from "./lib/api.js";
import { setClock } from "./lib/clock.js";
import { h } from "./lib/dom.js";
import { splitStream } from "./lib/links.js";
import { currentToken, signOut, takeTokenFromLink } from "./lib/session.js";
import { auditPage } from "./pages/audit.js";
import { boardsPage } from "./pages/boards.js";
import { entryPage } from "./pages/entry.js";
import { logPage } from "./pages/log.js";
import { projectionsPage } from "./pages/projections.js";
import { seatPage } from "./pages/seat.js";
import { signInPage } from "./pages/sign-in.js";
import { streamPage } from "./pages/stream.js";
import { streamsPage } from "./pages/streams.js";
import { isBuiltInDuel } from "./states/index.js";
import { empty, failure } from "./ui/notices.js";
import { shell } from "./ui/shell.js";

/** @type {Catalog} */
const NO_CATALOG = { kinds: [], seated_kinds: [], commands: [], tables: [] };

let leaving = new AbortController();

/** @type {(visit: Visit) => Promise<Child>} */
async function page(visit) {
  const [section = "streams", first, second] = visit.segments;
  if (visit.me.seat) {
    const { stream, seat } = visit.me.seat;
    const { kind, id } = splitStream(stream);
    const isDuel = await isBuiltInDuel(stream, visit.signal);
    return isDuel ? seatPage(visit, id, /** @type {Side} */ (seat)) : streamPage(visit, kind, id);
  }
  switch (section) {
    case "streams":
      return first && second ? streamPage(visit, first, second) : streamsPage(visit);
    case "boards":
      return boardsPage(visit);
    case "log":
      return first ? entryPage(visit) : logPage(visit);
    case "projections":
      return projectionsPage(visit);
    case "audit":
      return auditPage(visit);
    default:
      return empty("There is no such page", h("a", { href: "#/" }, "Go to the streams"));
  }
}

/** @type {(signal: AbortSignal) => Promise<HTMLElement[]>} */
async function draw(signal) {
  if (!currentToken()) return shell(null, signInPage(false));
  /** @type {Me | null} */
  let me = null;
  try {
    me = /** @type {Me} */ (await get("v1/me", { signal }));
    setClock(me.time);
    const catalog = me.seat ? NO_CATALOG : /** @type {Catalog} */ (await get("v1/catalog", { signal }));
    const segments = location.hash.split("/").slice(1).filter(Boolean).map(decodeURIComponent);
    return shell(me, await page({ me, catalog, segments, signal }));
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 401)) return shell(me, failure(error, show));
    signOut();
    return shell(null, signInPage(true));
  }
}

async function show() {
  takeTokenFromLink();
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  document.body.setAttribute("aria-busy", "true");
  const parts = await draw(signal);
  if (signal.aborted) return;
  document.body.replaceChildren(...parts);
  document.body.removeAttribute("aria-busy");
  document.title = `${document.querySelector("h1")?.textContent ?? "Console"} · turnlog`;
  scrollTo(0, 0);
  const start = document.getElementById("token") ?? document.querySelector("main");
  start?.focus({ preventScroll: true });
}

addEventListener("hashchange", show);
show();
