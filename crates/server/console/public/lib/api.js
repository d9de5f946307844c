// The client that every request goes through, with the token of the page on show.

import { Client, TurnlogError } from "../../client/turnlog.js";
import { reopen } from "./address.js";

/**
 * Keeps the digits of a number that JavaScript would round, such as a 64-bit id in `meta`.
 * @type {(key: string, value: unknown, context?: { source?: string }) => unknown}
 */
function exactly(_key, value, context) {
  const isRounded = typeof value === "number" && context?.source && context.source !== String(value);
  return isRounded && JSON.rawJSON ? JSON.rawJSON(String(context.source)) : value;
}

/**
 * Its address is relative, so that the console also works under a proxy's prefix. A page tries again by itself, since
 * it has to say meanwhile what is wrong.
 * @type {(token: string) => Client}
 */
const clientFor = (token) => new Client({ url: ".", token, patience: 0, parse: (text) => JSON.parse(text, exactly) });

export let client = clientFor("");

/** @type {(token: string) => void} */
export function useToken(token) {
  client = clientFor(token);
}

/** @type {<Answer>(path: string, signal: AbortSignal, query?: import("../../client/turnlog.js").Query) => Promise<Answer>} */
export const get = (path, signal, query) => client.request("GET", path, { signal, query });

/** @type {(error: unknown, ...statuses: number[]) => boolean} */
export const hasStatus = (error, ...statuses) => error instanceof TurnlogError && statuses.includes(error.http);

/**
 * Whether asking again may help.
 * @type {(error: unknown) => boolean}
 */
export const mayPass = (error) => error instanceof TurnlogError && ["failed", "unknown"].includes(error.status);

/**
 * Hands over each event once until the signal fires, and shows meanwhile whether the page is cut off.
 * @type {(query: { stream?: string, after?: number | string }, signal: AbortSignal, onEvents: (events: Line[]) => void,
 *   onLive?: () => void) => void}
 */
export function follow(query, signal, onEvents, onLive) {
  client.events({
    ...query,
    signal,
    onEvents,
    pauseWhenHidden: true,
    onStatus(status, error) {
      document.body.classList.toggle("connected", status === "live");
      document.body.classList.toggle("offline", error !== null);
      if (status === "live") onLive?.();
      // The token is no longer good, or the log was replaced: the page has to start afresh.
      if (status === "closed" && error)
        setTimeout(() => signal.aborted || reopen(), hasStatus(error, 401, 404) ? 500 : 10_000);
    },
  });
}
