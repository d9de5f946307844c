// Lets the host get a player's link.

import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { banner, messageOf } from "./notices.js";
import { button, card } from "./parts.js";

/**
 * @param {string} stream
 * @param {string[]} known The seats' names, if the console knows them.
 */
export function seatLinks(stream, known) {
  const outcome = h("div", "stack");

  /** @type {(seat: string) => Promise<void>} */
  async function ask(seat) {
    try {
      const { link } = /** @type {{ link: string }} */ (await post("v1/seats", { stream, seat }));
      const href = new URL(`.${link}`, location.href).href;
      const field = h("input", { readonly: true, value: href, "aria-label": `Link for ${seat}` });
      fill(
        outcome,
        h("div", "field", field, h("a", { class: "button", href, target: "_blank", rel: "noopener" }, "Open")),
      );
      field.select();
    } catch (error) {
      fill(outcome, banner("bad", "No link was made", messageOf(error)));
    }
  }

  const name = h("input", { required: true, placeholder: "Seat name", "aria-label": "Seat name" });
  const form = h("form", "field", name, h("button", "", "Get link"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    ask(name.value);
  });
  const buttons = known.map((seat) => button(`Link for the ${seat}`, () => ask(seat)));
  const about = h("p", "muted", "Whoever has a seat's link plays that seat.");
  return card("Seats", about, buttons.length > 0 ? h("div", "row tight", buttons) : form, outcome);
}
