/** @import * as Api from "../turnlog.js" */

import { TurnlogError } from "./error.js";
import { unlessAborted } from "./waiting.js";

/** The token in use. Requests that are refused together share one renewal. */
export class Token {
  #source;
  /** @type {string | undefined} */
  #value;
  /** @type {Promise<string> | undefined} */
  #renewal;

  /** @param {Api.ClientOptions["token"]} source */
  constructor(source) {
    if (typeof source !== "string" && typeof source !== "function")
      throw new TypeError("`token` must be a string, or a function that gives one");
    this.#source = source;
  }

  /** @param {AbortSignal} signal */
  async get(signal) {
    if (this.#value !== undefined) return this.#value;
    this.#renewal ??= this.#obtain();
    const renewal = this.#renewal;
    try {
      this.#value = await unlessAborted(renewal, signal);
      return this.#value;
    } catch (cause) {
      const message = `no token could be had: ${cause instanceof Error ? cause.message : cause}`;
      throw new TurnlogError({ status: "failed", code: "no_token", message, cause });
    } finally {
      if (this.#renewal === renewal) this.#renewal = undefined;
    }
  }

  async #obtain() {
    const token = typeof this.#source === "string" ? this.#source : await this.#source();
    if (typeof token !== "string") throw new TypeError("the function gave no string");
    // `fetch` would throw at what no header can hold, and quote the token. The server says that it does not know it.
    return token.trim().replace(/[^ -~]/g, "?");
  }

  /**
   * Returns whether there may be a better one.
   * @param {string} refused
   */
  discard(refused) {
    if (this.#value === refused) this.#value = undefined;
    return typeof this.#source === "function";
  }
}
