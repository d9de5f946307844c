// How streams and queries are written in an address.

/** @import * as Api from "../turnlog.js" */

/**
 * `.` and `..` would be resolved in a path, however they are encoded. The server trims the space that hides them.
 * @type {(name: string) => string}
 */
export const segment = (name) => encodeURIComponent(/^\.\.?$/.test(name) ? ` ${name}` : name);

/** @type {(stream: string) => string} */
export function streamPath(stream) {
  const [kind = "", ...rest] = stream.split("/");
  if (!kind || !rest.join("/")) throw new TypeError(`${JSON.stringify(stream)} is no stream: write it as KIND/ID`);
  return `v1/streams/${segment(kind)}/${segment(rest.join("/"))}`;
}

/** @type {(query: Api.PageQuery) => Api.Query} */
export function tableParameters({ where = {}, rank = {}, ...rest }) {
  /** @type {Api.Query} */
  const parameters = { ...rest };
  for (const [column, wanted] of Object.entries(where)) {
    if (typeof wanted !== "object") parameters[`where.${column}`] = wanted;
    else for (const [operator, value] of Object.entries(wanted)) parameters[`where.${column}.${operator}`] = value;
  }
  for (const [column, value] of Object.entries(rank)) parameters[`rank.${column}`] = value;
  return parameters;
}
