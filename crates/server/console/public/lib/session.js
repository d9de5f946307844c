// Which token a page uses. A seat's is kept by the browser under the seat's address, so that a bookmark opens it again.
// Any other is kept for this tab alone. Neither displaces the other.

import { readAddress } from "./address.js";
import { seatLink } from "./links.js";

const KEY = "turnlog.token";

/** @type {() => [Storage, string]} */
function shelf() {
  const [section, kind, id, seat = ""] = readAddress()?.segments ?? [];
  const key = `${KEY}.${seatLink({ stream: `${kind}/${id}`, seat })}`;
  return section === "seat" && localStorage.getItem(key) ? [localStorage, key] : [sessionStorage, KEY];
}

export function currentToken() {
  const [storage, key] = shelf();
  return storage.getItem(key);
}

/** Drops a seat's token that was refused, if it stands in the way of the tab's own. Says whether it did. */
export function yieldSeat() {
  const isInTheWay = shelf()[0] === localStorage && sessionStorage.getItem(KEY) !== null;
  if (isInTheWay) signOut();
  return isInTheWay;
}

export function signOut() {
  const [storage, key] = shelf();
  storage.removeItem(key);
}

/**
 * Keeps a token that the server has accepted, and takes it out of the address bar, where it could be copied by mistake.
 * @type {(token: string, me: Me) => void}
 */
export function signIn(token, { seat }) {
  if (seat) localStorage.setItem(`${KEY}.${seatLink(seat)}`, token);
  else sessionStorage.setItem(KEY, token);
  history.replaceState(null, "", seat ? seatLink(seat) : isLink() ? "#/" : location.hash);
}

/** Whether the address is a link with a token, or what is left of one. */
export const isLink = () => /^#[^/]/.test(location.hash);

/** @type {(link: string) => string | null} */
export const tokenIn = (link) => new URLSearchParams(link.split("#")[1]).get("token");
