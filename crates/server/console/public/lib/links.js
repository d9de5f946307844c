// Addresses of streams and players, in the API and in the console.

/** @type {(stream: string) => { kind: string, id: string }} */
export function splitStream(stream) {
  const [kind = "", ...rest] = stream.split("/");
  return { kind, id: rest.join("/") };
}

/**
 * A browser would resolve `.` and `..` in a path, however they are encoded. The server trims the space that hides them.
 * @type {(id: string) => string}
 */
export const segment = (id) => encodeURIComponent(/^\.\.?$/.test(id) ? ` ${id}` : id);

/** @type {(stream: string, at?: number | null) => string} */
export function streamLink(stream, at) {
  const { kind, id } = splitStream(stream);
  return `#/streams/${encodeURIComponent(kind)}/${encodeURIComponent(id)}${at ? `/${at}` : ""}`;
}

/** @type {(player: string) => string} */
export const playerLink = (player) => `#/players/${encodeURIComponent(player)}`;

/** @type {(stream: string) => string} */
export const auditLink = (stream) => `#/audit?${new URLSearchParams({ stream })}`;

/** @type {(seat: { stream: string, seat: string }) => string} */
export const seatLink = ({ stream, seat }) =>
  `${streamLink(stream).replace("#/streams/", "#/seat/")}/${encodeURIComponent(seat)}`;
