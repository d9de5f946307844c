import { reopen } from "../lib/address.js";
import { client, hasStatus, useToken } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { signIn, tokenIn } from "../lib/session.js";
import { banner, deadEnd, messageOf, titleOf } from "../ui/notices.js";
import { form } from "../ui/parts.js";

const refusal = () =>
  banner(
    "bad",
    "This server does not accept that token",
    "It may have expired. One made at start lasts until a restart.",
  );

export const badLink = () =>
  deadEnd(
    "This link is damaged or no longer valid",
    "Check that all of it was copied, and nothing after it, or ask the host for a new one.",
    h("a", { href: "#/" }, "Go to the start"),
  );

export const unknownSeat = () =>
  deadEnd("This browser does not hold that seat", "Open the link that the host gave you, or ask the host for it.");

/** @type {(wasRefused: boolean, signal: AbortSignal) => Child} */
export function signInPage(wasRefused, signal) {
  const notice = h("div", "stack", wasRefused && refusal());

  /** @param {Record<string, string>} fields */
  async function submit({ token: given = "" }) {
    const token = tokenIn(given) ?? given;
    fill(notice, banner("", "Signing in…"));
    try {
      useToken(token);
      signIn(token, await client.me({ signal }));
      reopen();
    } catch (error) {
      fill(notice, hasStatus(error, 401) ? refusal() : banner("bad", titleOf(error), messageOf(error)));
    }
  }
  return form(
    "card sign-in",
    submit,
    h("h1", "", "Sign in"),
    h("p", "muted", "Open the link that the server printed when it started, or paste a token or a link."),
    notice,
    h("label", { for: "token" }, "Token"),
    h("input", { id: "token", name: "token", type: "password", required: true, autocomplete: "off" }),
    h("button", "primary", "Sign in"),
  );
}
