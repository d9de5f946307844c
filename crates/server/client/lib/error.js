/** @import * as Api from "../turnlog.js" */

/** @implements {Api.TurnlogError} */
export class TurnlogError extends Error {
  name = "TurnlogError";
  /** @type {Api.Command | undefined} */
  command;

  /** @param {Api.Problem} problem */
  constructor({ status, code, message, http = 0, details, retryAfter, cause }) {
    super(message, cause === undefined ? undefined : { cause });
    this.status = status;
    this.code = code;
    this.http = http;
    this.details = details;
    this.retryAfter = retryAfter;
  }
}

/**
 * No answer of the server's came, so nobody can say whether the request arrived.
 * @type {(code: string, message: string, more?: Partial<Api.Problem>) => TurnlogError}
 */
export const lost = (code, message, more) => new TurnlogError({ status: "unknown", code, message, ...more });

/** @type {(error: TurnlogError, status: Api.Problem["status"]) => TurnlogError} */
export const withStatus = (error, status) =>
  new TurnlogError({ ...error, status, message: error.message, cause: error.cause });

/** @type {(header: string | null) => number | undefined} */
function millisecondsOf(header) {
  const milliseconds = /^\d+$/.test(header ?? "") ? 1000 * Number(header) : Date.parse(header ?? "") - Date.now();
  return milliseconds >= 0 ? milliseconds : undefined;
}

/** @type {(response: Response) => Promise<TurnlogError>} */
export async function errorOf(response) {
  const answer = { http: response.status, retryAfter: millisecondsOf(response.headers.get("retry-after")) };
  const { status, code, message, details } = Object(await response.json().catch(() => null));
  if (["refused", "invalid", "failed", "unknown"].includes(status) && typeof code === "string")
    return new TurnlogError({ status, code, message, details, ...answer });
  // It is a proxy's own answer. One that gave up waiting may have passed the request on.
  const told = { code: "bad_answer", message: `the server answered ${response.status}`, ...answer };
  return new TurnlogError({ status: response.status >= 500 ? "unknown" : "failed", ...told });
}

/**
 * Whether the same request may fare better later.
 * @type {(error: TurnlogError) => boolean}
 */
export const isPassing = ({ status, http }) => status === "unknown" || [0, 408, 429, 503].includes(http);
