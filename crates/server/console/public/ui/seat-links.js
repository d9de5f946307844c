// A match's seats, for the host: who plays each, and its link.

import { client } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { badge, card, copyable, deliberate } from "./parts.js";
import { sender } from "./sender.js";

/**
 * @param {string} stream
 * @param {AbortSignal} signal
 * @param {() => void} redraw
 * @param {() => Promise<unknown>} refresh
 * @returns {(places: Place[]) => Child}
 */
export function seatsCard(stream, signal, redraw, refresh) {
  /** @type {Map<string, string>} */
  const links = new Map();
  const requests = sender(signal, redraw);

  /** @type {(seat: string) => Promise<void>} */
  const ask = (seat) =>
    requests.send("The request for a link", async (options) => {
      /** @type {{ link: string }} */
      const { link } = await client.request("POST", "v1/seats", {
        ...options,
        body: { stream, seat },
        repeatable: true,
      });
      links.set(seat, new URL(`.${link}`, location.href).href);
    });

  /** @type {(seat: string, bot: string | null) => Promise<void>} */
  const handTo = (seat, bot) =>
    requests.send("The change of player", (options) =>
      client.send({ type: "_bots.seat", stream, seat, bot }, options).then(refresh),
    );

  /** @type {(text: string, seat: string, act: () => unknown) => Child} */
  const control = (text, seat, act) =>
    h(
      "button",
      { class: "small", type: "button", "data-key": text, "aria-label": `${text}: ${seat}`, ...deliberate(act) },
      text,
    );

  /** @type {(place: Place) => Child} */
  function row({ seat, player, bot, computer }) {
    const href = links.get(seat);
    const name = h("span", "", h("b", "", seat), player && h("span", "muted", ` · ${player}`));
    const offers = computer
      ? [badge(bot ? `Bot: ${bot}` : "Computer"), bot && control("Take back", seat, () => handTo(seat, null))]
      : [
          !href && control("Get link", seat, () => ask(seat)),
          control("Hand to a bot", seat, () => handTo(seat, "random")),
        ];
    const sit = h("a", { class: "button", href, target: "_blank", rel: "noopener" }, "Sit");
    return h(
      "div",
      { class: "stack tight", "data-key": seat },
      h("div", "toolbar", name, h("div", "row tight", offers)),
      href && !computer && copyable(`Link for ${seat}`, href, sit),
    );
  }

  const about = (/** @type {Place[]} */ places) =>
    h("p", "muted", places.length > 0 ? "Whoever has a seat's link plays that seat." : "It has no seats yet.");
  return (places) => card("Seats", about(places), places.map(row), requests.notice());
}
