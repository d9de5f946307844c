// Pauses and time limits.

import { lost } from "./error.js";

/** A timer that is set for longer fires at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * It grows to 5 seconds, and is uneven, so that clients which lost a server together do not return together.
 * @type {(failures: number, error: { retryAfter?: number } | null) => number}
 */
export const backoff = (failures, error) =>
  (error?.retryAfter ?? 0) + Math.min(5000, 200 * 2 ** failures) * (0.5 + Math.random() / 2);

/**
 * Ends early if the signal fires.
 * @type {(milliseconds: number, signal?: AbortSignal) => Promise<void>}
 */
export const sleep = (milliseconds, signal) =>
  new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, Math.min(milliseconds, LONGEST_TIMER));
    signal?.addEventListener("abort", wake);
  });

/**
 * Rejects when the signal fires, even if `work` takes no notice of it.
 * @type {<T>(work: Promise<T>, signal: AbortSignal) => Promise<T>}
 */
export const unlessAborted = (work, signal) =>
  new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });

/** A signal that fires with its parent, or when its time is up. */
export class Deadline {
  #controller = new AbortController();
  #parent;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  signal = this.#controller.signal;

  /**
   * @param {number} milliseconds
   * @param {AbortSignal} [parent]
   */
  constructor(milliseconds, parent) {
    this.#parent = parent;
    this.renew(milliseconds);
    parent?.addEventListener("abort", this.end);
    if (parent?.aborted) this.end();
  }

  /** @param {number} milliseconds */
  renew(milliseconds) {
    clearTimeout(this.#timer);
    const expire = () => this.#controller.abort(lost("timeout", "the server did not answer in time"));
    this.#timer = setTimeout(expire, Math.min(milliseconds, LONGEST_TIMER));
  }

  end = () => {
    clearTimeout(this.#timer);
    this.#parent?.removeEventListener("abort", this.end);
    this.#controller.abort(lost("aborted", "the request was given up"));
  };
}
