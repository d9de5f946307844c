import { h } from "../lib/dom.js";

/** @type {(name: string, text: string) => void} */
function save(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(name: string, load: () => Promise<string>) => Child} */
export function receiptButton(name, load) {
  /** @param {{ currentTarget: HTMLElement }} event */
  async function onclick({ currentTarget: { nextElementSibling: notice } }) {
    notice?.replaceChildren();
    await load().then(
      (text) => save(name, text),
      (error) => notice?.replaceChildren(`It was not saved: ${error.message}`),
    );
  }
  const button = h("button", { class: "small", type: "button", onclick }, "Save receipt");
  return h("div", "receipt", button, h("small", { role: "alert" }));
}
