// A match's seats, with who plays each. The host also gets their links, and seats bots.

import { client } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { playerName } from "./names.js";
import { badge, card, copyable, deliberate } from "./parts.js";
import { sender } from "./sender.js";

/**
 * @param {Visit} visit
 * @param {string} stream
 * @param {() => void} redraw
 * @param {() => Promise<unknown>} refresh
 * @returns {(places: Place[]) => Child}
 */
export function seatsCard({ me, signal }, stream, redraw, refresh) {
  const isHost = me.role === "host";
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
    const name = h("span", "", h("b", "", seat), player && h("span", "muted", " · ", playerName(player)));
    const offers = computer
      ? [badge(bot ? `Bot: ${bot}` : "Computer"), isHost && bot && control("Take back", seat, () => handTo(seat, null))]
      : isHost && [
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
    places.length > 0
      ? isHost && h("p", "muted", "Whoever has a seat's link plays that seat.")
      : h("p", "muted", "It has no seats yet.");
  return (places) => card("Seats", about(places), places.map(row), requests.notice());
}
