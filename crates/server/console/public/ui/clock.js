// Counts down by the server's time, so that it is right on a device whose own clock is not.

import { client } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { countdown } from "../lib/format.js";

/** @type {(clock: HTMLElement) => HTMLElement} */
function tick(clock) {
  const left = client.timeLeft({ due: clock.dataset.due ?? null }) ?? 0;
  clock.textContent = countdown(left);
  clock.classList.toggle("urgent", left < 10_000);
  return clock;
}

setInterval(() => /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".clock")).forEach(tick), 250);

/** @type {(due: string | null) => Child} */
export const clock = (due) => due && tick(h("span", { class: "clock", role: "timer", "data-due": due }));
