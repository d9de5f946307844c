// One player, for the host and for staff: their matches, and what can be done about them.

import { goTo } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { playerLink, splitStream, streamLink } from "../lib/links.js";
import { account } from "../ui/account.js";
import { empty, noSuchPage } from "../ui/notices.js";
import { form, heading } from "../ui/parts.js";
import { matchList, STATUS } from "./matches.js";

/** @type {(player?: string) => Child} */
function lookUp(player) {
  const field = { name: "player", value: player, required: true, placeholder: "Player's id", autocapitalize: "off" };
  return form(
    "field",
    (fields) => goTo(playerLink(fields.player ?? "")),
    h("input", { ...field, "aria-label": "Player's id" }),
    h("button", player ? "" : "primary", "Look up"),
  );
}

/** @type {(visit: Visit) => Promise<Child>} */
export async function playersPage(visit) {
  const { me, catalog, segments } = visit;
  const [, player] = segments;
  if (segments.length > 2) return noSuchPage();
  if (!player) {
    const advice = "An id is the subject of the player's token. A match's page names the players at its seats.";
    return [
      heading("Players", "From a player to their matches, and to any moment of those.", lookUp()),
      h("div", "panel", empty("Look a player up by their id", advice)),
    ];
  }

  /** @type {import("../ui/table.js").Column<HeldSeat>[]} */
  const columns = [
    { title: "Match", cell: ({ stream }) => h("a", { class: "strong", href: streamLink(stream) }, stream) },
    {
      title: "Seat",
      cell: ({ stream, seat }) =>
        catalog.secret_kinds.includes(splitStream(stream).kind)
          ? h(
              "a",
              { href: `${streamLink(stream)}?${new URLSearchParams({ seat })}`, title: "As it saw the match" },
              seat,
            )
          : seat,
    },
    STATUS,
  ];
  const isHost = me.role === "host";
  const none = () => empty(isHost ? "No match has this player" : "No match that you may read has this player");
  const matches =
    (isHost || catalog.seated_kinds.length > 0) &&
    (await matchList(visit, { path: playerLink(player), player, columns, none }));
  const sent = h("a", { href: `#/log?${new URLSearchParams({ actor: `player:${player}` })}` }, "What they sent");
  return [
    h("p", "crumbs muted", h("a", { href: "#/players" }, "Players"), " / Player"),
    heading(player, ["Their matches, with those that are running first. ", isHost && sent], lookUp(player)),
    matches,
    await account(visit, player),
  ];
}
