// Streams and players by name, each leading to its page.

import { h } from "../lib/dom.js";
import { asText } from "../lib/format.js";
import { playerLink, splitStream, streamLink } from "../lib/links.js";

/**
 * It is plain text where the reader has no page for its kind.
 * @type {(catalog: Catalog, stream: string, at?: number) => Child}
 */
export const streamName = ({ kinds }, stream, at) =>
  kinds.includes(splitStream(stream).kind) ? h("a", { href: streamLink(stream, at) }, stream) : stream;

/** @type {(player: string) => Child} */
export const playerName = (player) => h("a", { href: playerLink(player) }, player);

/**
 * Who sent an entry, by the `caller` that the engine checked. The host's entries have none, and nor have those of
 * seats that the server alone let in, whose actor the host cannot take.
 * @type {(entry: { caller?: unknown, actor?: unknown }) => Child}
 */
export function senderName({ caller, actor }) {
  if (caller === undefined) return asText(actor).startsWith("seat:") ? "A link's holder" : "The host";
  const { seat, player, roles, bot, timer } = Object(caller);
  const at = seat !== undefined && `, at the seat ${asText(seat)}`;
  if (timer === true) return "A timer";
  if (bot !== undefined) return [`The bot ${asText(bot)}`, at];
  if (player !== undefined)
    return [playerName(asText(player)), roles && ` of ${[roles].flat().map(asText).join(", ")}`, at];
  return at ? ["A link's holder", at] : asText(caller);
}
