// Keeps the token for this tab alone, so that two tabs can hold two seats.

const KEY = "turnlog.token";

export const currentToken = () => sessionStorage.getItem(KEY);

/** @type {(token: string) => void} */
export const signIn = (token) => sessionStorage.setItem(KEY, token);

export const signOut = () => sessionStorage.removeItem(KEY);

/** Moves a link's token out of the address bar, where it could be read or copied by mistake. */
export function takeTokenFromLink() {
  const token = location.hash.startsWith("#token=") && new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  signIn(token);
  history.replaceState(null, "", "#/");
}
