// Asks before something is done that cannot be undone.

import { h } from "../lib/dom.js";
import { deliberate, labelled } from "./parts.js";

/**
 * Whether the reader goes ahead. The focus begins on the way out, so that a stray Enter does no harm.
 * @param {object} question
 * @param {string} question.title
 * @param {string} question.action What the button that goes ahead says.
 * @param {boolean} [question.destroys]
 * @param {string} [question.retype] What must be typed first.
 * @param {Child[]} detail
 * @returns {Promise<boolean>}
 */
export function confirmed({ title, action, destroys, retype = "" }, ...detail) {
  const typed = h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const isReady = () => typed.value.trim().normalize() === retype.normalize();
  const goAhead = () => isReady() && dialog.close("yes");
  const yes = h(
    "button",
    { class: destroys ? "primary bad" : "primary", type: "button", ...deliberate(goAhead) },
    action,
  );
  const no = h("button", { type: "button", autofocus: !retype, ...deliberate(() => dialog.close()) }, "Cancel");
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": "question" },
    h(
      "div",
      "stack",
      h("h2", { id: "question", class: "prompt" }, title),
      detail,
      retype && labelled(["To confirm, type ", h("code", "", retype)], typed),
      h("div", "row end", no, yes),
    ),
  );
  typed.oninput = () => yes.setAttribute("aria-disabled", String(!isReady()));
  typed.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    // Or the key would go on to press the button that gets the focus back, and ask again.
    event.preventDefault();
    goAhead();
  };
  yes.ariaDisabled = String(!isReady());

  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
