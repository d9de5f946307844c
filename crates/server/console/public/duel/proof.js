// Shows what the browser's own check of a finished duel found.

import { request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { segment } from "../lib/links.js";
import { banner, messageOf } from "../ui/notices.js";
import { badge, button, facts } from "../ui/parts.js";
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

/** @type {(duel: string) => Promise<void>} */
async function saveReceipt(duel) {
  const href = URL.createObjectURL(await (await request("GET", `v1/receipts/${segment(duel)}`, {})).blob());
  h("a", { href, download: "receipt.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(duel: DuelState, lines: Line[], memory: Memory | null) => Child} */
export function proofPanel(duel, lines, memory) {
  const { findings, rolls } = checkDuel(lines, memory);
  const isFair = findings.every(({ holds }) => holds);
  const claims = findings.map(({ claim, holds }) => h("li", holds ? "good" : "bad", claim));
  const trouble = h("div", "stack");
  const save = () =>
    saveReceipt(duel.duel).catch((error) => fill(trouble, banner("bad", "There is no receipt", messageOf(error))));

  const details = h("details", "fold", h("summary", "", "The seed and every roll"));
  const seed = facts({ Seed: h("code", "", eventsOf(lines, "duel.ended")[0]?.seed) });
  const open = () =>
    details.append(
      h("div", "stack", seed, facts({ Commitment: h("code", "", duel.commitment) }), table(ROLL_COLUMNS, rolls)),
    );
  details.addEventListener("toggle", open, { once: true });

  const title = h("h3", "", isFair ? "Dice checked in this browser" : "The dice do not check out");
  return h(
    "section",
    "card",
    h("div", "spread", title, button("Save receipt", save, "small")),
    h("ul", "findings", claims),
    trouble,
    details,
  );
}
