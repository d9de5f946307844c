// Calls the API. Paths are relative, so that the console also works under a proxy's prefix.

import { currentToken } from "./session.js";

/** @typedef {Record<string, string | number | null | undefined>} Query */
/** @typedef {{ query?: Query, body?: unknown, signal?: AbortSignal, headers?: Record<string, string> }} Options */

export class ApiError extends Error {
  /**
   * @param {number} status 0 if there was no answer.
   * @param {string} code
   * @param {string} message
   */
  constructor(status, code, message) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** @type {(method: string, path: string, options: Options) => Promise<Response>} */
export async function request(method, path, { query = {}, body, signal, headers }) {
  const url = new URL(path, location.href);
  for (const [name, value] of Object.entries(query)) {
    if (value || value === 0) url.searchParams.set(name, String(value));
  }
  const response = await fetch(url, {
    method,
    signal,
    body: JSON.stringify(body),
    headers: { ...headers, authorization: `Bearer ${currentToken()?.replace(/[^!-~]/g, "?")}` },
  }).catch(() => {
    throw new ApiError(0, "unreachable", "The server cannot be reached.");
  });
  if (response.ok) return response;
  const { code = "failed", message = `The server answered ${response.status}.` } = await response
    .json()
    .catch(() => ({}));
  throw new ApiError(response.status, code, message);
}

/**
 * Keeps the digits of a number that JavaScript would round, such as a 64-bit id in `meta`.
 * @type {(key: string, value: unknown, context?: { source?: string }) => unknown}
 */
function exactly(_key, value, context) {
  const isRounded = typeof value === "number" && context?.source && context.source !== String(value);
  return isRounded && JSON.rawJSON ? JSON.rawJSON(String(context.source)) : value;
}

/** @type {(method: string, path: string, options?: Options) => Promise<unknown>} */
export const call = async (method, path, options = {}) =>
  JSON.parse(await (await request(method, path, options)).text(), exactly);

/** @type {(path: string, options?: Options) => Promise<unknown>} */
export const get = (path, options) => call("GET", path, options);

/** @type {(path: string, body: unknown) => Promise<unknown>} */
export const post = (path, body) => call("POST", path, { body });
