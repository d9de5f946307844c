// How the world and this server are doing.

import { TurnlogError } from "../../client/turnlog.js";
import { h } from "../lib/dom.js";
import { timeOfDay } from "../lib/format.js";
import { poll } from "../lib/pace.js";
import { heads, lastAudit, liveMatches, readModels, ruleSets, troubledTimers } from "../overview/cards.js";
import { reader } from "../overview/readings.js";
import { tiles } from "../overview/tiles.js";
import { fresh } from "../ui/fresh.js";
import { banner, messageOf } from "../ui/notices.js";
import { badge, heading } from "../ui/parts.js";

/** @type {(error: Error) => Child} */
const notReady = (error) =>
  error instanceof TurnlogError && error.code === "not_ready"
    ? banner("bad", "This server is not ready", messageOf(error))
    : banner("warn", "It is not known whether this server is ready", messageOf(error));

/** @type {(visit: Visit) => Promise<Child>} */
export async function overviewPage({ catalog, signal }) {
  const panel = fresh(signal, reader(signal), (readings) => {
    const { readiness, time } = readings;
    const checked = h(
      "p",
      "muted checked",
      !(readiness instanceof Error) && badge("Ready", "good"),
      ` Checked at ${timeOfDay(new Date(time).toISOString())}`,
    );
    return [
      checked,
      readiness instanceof Error && notReady(readiness),
      tiles(readings),
      h(
        "div",
        "columns",
        h("div", "stack", troubledTimers(readings, catalog), liveMatches(readings, catalog), readModels(readings)),
        h("div", "stack", heads(readings), lastAudit(readings), ruleSets(readings)),
      ),
    ];
  });
  await panel.refresh();
  poll(2000, signal, panel.refresh);
  return [heading("Overview"), panel.element];
}
