// The address holds what is on the screen, as in `#/streams/duel?search=ford`.

/** The parts of the address, or `null` if they cannot be read. */
export function readAddress() {
  const [path = "", ...query] = location.hash.split("?");
  try {
    const segments = path.split("/").slice(1).filter(Boolean).map(decodeURIComponent);
    return { segments, query: new URLSearchParams(query.join("?")) };
  } catch {
    return null;
  }
}

/**
 * Browsers ignore or refuse a page that changes its address too often, as a dragged slider would: Chromium after 200
 * changes in 10 seconds. So after a burst there is one change to each pause, and the latest is not lost.
 */
const [BURST, PAUSE] = [20, 400];
let [paidUntil, waiting] = [0, 0];

/**
 * Makes the address tell what the page now shows. Empty parameters are left out. `memo` comes back as `history.state`
 * after Back or a reload, but does not travel with a copy of the address.
 * @type {(path: string, parameters?: Record<string, string | number | null | undefined>, memo?: object) => void}
 */
export function noteAddress(path, parameters = {}, memo = {}) {
  const given = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  const query = new URLSearchParams(given).toString();
  const from = location.hash;
  function write() {
    if (location.hash !== from) return;
    paidUntil = Math.max(paidUntil, performance.now()) + PAUSE;
    history.replaceState({ ...history.state, ...memo }, "", query ? `${path}?${query}` : path);
  }
  clearTimeout(waiting);
  const wait = paidUntil - performance.now() - BURST * PAUSE;
  if (wait > 0) waiting = setTimeout(write, wait);
  else write();
}

/** Opens the page anew, by its address. */
export const reopen = () => dispatchEvent(new HashChangeEvent("hashchange"));

/** @type {(address: string) => void} */
export function goTo(address) {
  history.pushState(null, "", address);
  reopen();
}

/** @type {(text: string | null | undefined) => number | null} */
export const positionIn = (text) => (/^[1-9]\d{0,14}$/.test(text ?? "") ? Number(text) : null);
