// Which pages a token has. The server checks each request all the same.

/** @type {(me: Me) => boolean} */
export const isStaff = (me) => (me.roles ?? []).length > 0;

/**
 * Their titles by their names in the address. The first is where the console opens.
 * @type {(me: Me, catalog: Catalog) => Map<string, string>}
 */
export function sectionsOf(me, { kinds, tables, commands }) {
  const [isHost, isViewer] = [me.role === "host", me.role === "viewer"];
  /** @type {[string, string, boolean][]} */
  const all = [
    ["streams", "Streams", isHost || isViewer || kinds.length > 0],
    ["players", "Players", isHost || isStaff(me)],
    ["boards", "Leaderboards", isHost || isViewer || tables.length > 0],
    ["send", "Send", isHost || (isStaff(me) && commands.length > 0)],
    ["log", "Log", isHost],
    ["overview", "Overview", isHost],
    ["projections", "Projections", isHost],
    ["audit", "Audit", isHost],
    ["matches", isStaff(me) ? "My matches" : "Matches", me.role === "player"],
  ];
  return new Map(all.filter(([, , isOffered]) => isOffered).map(([name, title]) => [name, title]));
}
