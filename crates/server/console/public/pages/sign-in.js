import { h } from "../lib/dom.js";
import { signIn } from "../lib/session.js";
import { banner } from "../ui/notices.js";

/** @type {(wasRefused: boolean) => Child} */
export function signInPage(wasRefused) {
  const token = h("input", { id: "token", type: "password", required: true, autocomplete: "off" });
  const form = h(
    "form",
    "card sign-in",
    h("h1", "", "Sign in"),
    h("p", "muted", "Open the link that the server printed when it started, or paste a host, viewer or seat token."),
    wasRefused && banner("bad", "This server does not know that token", "A token made at start lasts until a restart."),
    h("label", { for: "token" }, "Token"),
    token,
    h("button", "primary", "Sign in"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    signIn(token.value.trim());
    dispatchEvent(new HashChangeEvent("hashchange"));
  });
  return form;
}
