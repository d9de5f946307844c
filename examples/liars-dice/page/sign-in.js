// The one file to replace with your own sign-in. Give the client a function as its `token`, and it renews by itself.

import { Client, TurnlogError } from "../client/turnlog.js";

const linkedToken = () => new URLSearchParams(location.hash.slice(1)).get("token");

/** With the token of a `#token=…` link, or the one that this tab has kept, or else as a new guest. */
export async function signIn() {
  const linked = linkedToken();
  // A link that is opened in this very tab changes only the fragment, which loads nothing.
  addEventListener("hashchange", () => linkedToken() && location.reload());
  if (linked) history.replaceState(null, "", "#lobby");
  const token = linked ?? sessionStorage.getItem("liars-dice") ?? (await guestToken());
  sessionStorage.setItem("liars-dice", token);

  const client = new Client({ url: "..", token });
  try {
    const { player } = await client.me();
    if (!player) throw new Error("This is no player's token.");
    return { client, player };
  } catch (error) {
    sessionStorage.removeItem("liars-dice");
    if (error instanceof TurnlogError && error.http === 401 && !linked) location.reload();
    throw error;
  }
}

/** @returns {Promise<string>} */
async function guestToken() {
  const response = await fetch("../v1/guests", { method: "POST" });
  if (response.status === 429) throw new Error("Too many guests are arriving. Load this page again in a moment.");
  if (!response.ok) throw new Error("This server takes no guests. Open the link that your sign-in gives you.");
  return (await response.json()).token;
}
