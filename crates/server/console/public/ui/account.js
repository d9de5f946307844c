// What is kept of a player beside the log, and what can be done about them.

import { client, get, hasStatus } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { asText, count, label } from "../lib/format.js";
import { segment } from "../lib/links.js";
import { confirmed } from "./confirm.js";
import { fresh } from "./fresh.js";
import { banner } from "./notices.js";
import { button, card, fold, moment } from "./parts.js";
import { sender } from "./sender.js";
import { table } from "./table.js";

/** An erasure may wait for the database's readers. */
const TIME_TO_FORGET = 60_000;

/** @type {import("./table.js").Column<KeptValue>[]} */
const COLUMNS = [
  { title: "Field", cell: ({ field }) => label(field) },
  { title: "Value", cell: ({ value }) => asText(value) },
  { title: "From", style: "minor", cell: ({ command }) => h("code", "", command) },
  { title: "Time", style: "number muted minor", cell: ({ time }) => moment(time) },
];

/** @type {(page: { items: KeptValue[] } | null) => Child} */
function keptValues(page) {
  if (!page) return h("p", "muted", "None of your roles may read players' personal values.");
  if (page.items.length === 0) return h("p", "muted", "No personal value is kept of this player.");
  return fold(count(page.items.length, "personal value"), table(COLUMNS, page.items));
}

/** @type {(visit: Visit, player: string) => Promise<Child>} */
export async function account({ me, catalog, signal }, player) {
  const [path, outcome] = [`v1/players/${segment(player)}`, h("div", "stack")];
  /** @type {() => Promise<{ items: KeptValue[] } | null>} */
  const load = () => get(path, signal).then(Object, (error) => (hasStatus(error, 403) ? null : Promise.reject(error)));
  const kept = fresh(signal, load, keptValues);
  /** @type {Child} */
  let done;
  const requests = sender(signal, () => fill(outcome, requests.notice() ?? done));
  /** @type {(title: string) => Child} */
  const success = (title) => banner("good", title, moment(new Date(client.now()).toISOString()));

  async function revoke() {
    const question = { title: `Sign ${player} out everywhere?`, action: "End their tokens", destroys: true };
    const warning = "The tokens that they hold now stop working. They can sign in again.";
    if (!(await confirmed(question, h("p", "", warning)))) return;
    await requests.send("The request to end their tokens", async (options) => {
      await client.request("POST", "v1/revocations", { ...options, body: { player }, repeatable: true });
      done = success(`The tokens of ${player} were ended`);
    });
  }

  async function forget() {
    const question = { title: `Forget ${player}?`, action: "Forget for good", destroys: true, retype: player };
    const warning = "Their personal values are erased, and their tokens end. This cannot be undone.";
    const rest = "Their id and their matches stay in the log. Earlier backups and exports still hold the values.";
    if (!(await confirmed(question, h("p", "", warning), h("p", "muted", rest)))) return;
    await requests.send("The request to forget", async (options) => {
      await client.request("DELETE", path, { ...options, timeout: TIME_TO_FORGET });
      done = success(`${player} was forgotten`);
      await kept.reload();
    });
  }

  await kept.refresh();
  const buttons = [
    me.role === "host" && button("End their tokens…", revoke),
    catalog.may_forget && button("Forget this player…", forget, "bad"),
  ];
  return card("Account", kept.element, h("div", "row", buttons), outcome);
}
