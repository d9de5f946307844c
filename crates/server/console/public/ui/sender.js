// Sends what the reader asks for, one thing at a time, and says how it stands.

import { TurnlogError } from "../../client/turnlog.js";
import { banner, messageOf } from "./notices.js";

/** @typedef {import("../../client/turnlog.js").CallOptions} CallOptions */

/**
 * @param {AbortSignal} signal
 * @param {() => void} redraw
 */
export function sender(signal, redraw) {
  /** @type {{ what: string, error?: unknown, isOver?: boolean } | null} */
  let latest = null;
  const isBusy = () => latest !== null && !latest.isOver;

  /** @param {typeof latest} state */
  function become(state) {
    latest = state;
    if (!signal.aborted) redraw();
  }

  return {
    isBusy,

    /**
     * `work` must be safe to repeat: it is tried until it has an outcome, or the page is left.
     * @param {string} what Such as "Your choice".
     * @param {(options: CallOptions) => Promise<unknown>} work
     */
    async send(what, work) {
      if (isBusy()) return;
      become({ what });
      try {
        await work({ signal, patience: Infinity, onRetry: (error) => become({ what, error }) });
        become(null);
      } catch (error) {
        become({ what, error, isOver: true });
      }
    },

    /** Drops the notice of a failure, once things have moved on. */
    forget() {
      if (!isBusy()) latest = null;
    },

    /** @returns {Child} */
    notice() {
      if (!latest) return null;
      const { what, error, isOver } = latest;
      if (!error) return banner("", `${what} is being sent…`);
      const isUnknown = error instanceof TurnlogError && error.status === "unknown";
      const failure = isOver ? "was not accepted" : "has not gone through yet";
      const title = `${what} ${isUnknown ? "may or may not have arrived" : failure}`;
      return banner(isOver ? "bad" : "warn", title, messageOf(error), !isOver && ". Trying again…");
    },
  };
}
