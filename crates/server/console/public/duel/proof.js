// Shows what the browser's own check of a finished duel found.

import { client } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { segment } from "../lib/links.js";
import { badge, facts, fold } from "../ui/parts.js";
import { receiptButton } from "../ui/receipt.js";
import { table } from "../ui/table.js";
import { eventsOf } from "./events.js";
import { checkDuel } from "./referee.js";

/** @type {import("../ui/table.js").Column<import("./referee.js").Roll>[]} */
const ROLL_COLUMNS = [
  { title: "Turn", style: "place muted", cell: ({ turn }) => turn },
  { title: "Whether", cell: ({ about }) => about },
  { title: "Roll", style: "number", cell: ({ roll }) => roll },
  { title: "Below", style: "number", cell: ({ chance }) => chance },
  { title: "Result", style: "minor", cell: ({ roll, chance }) => (roll < chance ? badge("Yes", "good") : badge("No")) },
];

/** @type {(duel: DuelState, lines: Line[], memory: Memory | null) => Child} */
export function proofPanel(duel, lines, memory) {
  const { findings, rolls } = checkDuel(lines, memory);
  const isFair = findings.every(({ holds }) => holds);
  const claims = findings.map(({ claim, holds }) => h("li", holds ? "good" : "bad", claim));
  const seed = facts({ Seed: h("code", "", eventsOf(lines, "duel.ended")[0]?.seed) });
  const commitment = facts({ Commitment: h("code", "", duel.commitment) });
  /** @type {() => Promise<string>} */
  const loadReceipt = () => client.request("GET", `v1/receipts/${segment(duel.duel)}`, { parse: String });
  const title = h("h3", "", isFair ? "Dice checked in this browser" : "The dice do not check out");
  return h(
    "section",
    "card",
    h("div", "toolbar", title, receiptButton("receipt.json", loadReceipt)),
    h("ul", "findings", claims),
    fold("The seed and every roll", h("div", "stack", seed, commitment, table(ROLL_COLUMNS, rolls))),
  );
}
