// Runs an audit of the world or of one stream, and leads from each fault to its entry.

import { noteAddress } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { jobPanel, undone } from "../ui/jobs.js";
import { empty } from "../ui/notices.js";
import { button, fold, form, heading, labelled } from "../ui/parts.js";
import { auditReport } from "../ui/report.js";

/** @type {(job: Job) => boolean} */
const isAudit = ({ type }) => type === "audit";

/** @type {(ended: Job[], stream: string) => Child} */
function lastAudit(ended, stream) {
  const job = ended.find((job) => isAudit(job) && (job.stream ?? "") === stream);
  if (job) return job.report ? auditReport(job, job.report) : undone(job);
  const title = `This server knows of no finished audit of ${stream || "the whole world"}`;
  return h("div", "panel", empty(title, "Games go on while one runs, and it changes nothing."));
}

/** @type {(placeholder: string, value?: string | null) => HTMLInputElement} */
const line = (placeholder, value) => h("input", { placeholder, value, spellcheck: "false", autocapitalize: "off" });

/** @type {(placeholder: string, value?: string | null) => HTMLTextAreaElement} */
const lines = (placeholder, value) => h("textarea", { placeholder, rows: 2, spellcheck: "false" }, value);

/** @type {(visit: Visit) => Promise<Child>} */
export async function auditPage({ me, query, signal }) {
  const stream = line("KIND/ID, or the whole world", query.get("stream"));
  const panel = await jobPanel(signal, (ended) => lastAudit(ended, stream.value.trim()));

  // An audit that is run again must not quietly check less than the last.
  const last = panel.jobs.find(isAudit);
  const head = line("POSITION:HASH", query.get("head") ?? last?.head);
  const adopted = line("POSITION:HASH", query.get("adopted") ?? last?.adopted);
  const trust = lines("Public keys, one a line", query.get("trust") ?? last?.trust?.join("\n"));
  const heads = lines("The text of the file", history.state?.heads);
  const receipt = lines("The text that the player saved", history.state?.receipt);

  function note() {
    const short = { stream: stream.value.trim(), head: head.value, trust: trust.value, adopted: adopted.value };
    // These are long, and a receipt may hold a player's secrets.
    noteAddress("#/audit", short, { heads: heads.value, receipt: receipt.value });
    panel.redraw();
  }

  /** @type {(field: HTMLTextAreaElement) => string[]} */
  const signedText = ({ value }) => (value.trim() ? [`${value.trim()}\n`] : []);
  async function start() {
    const job = await panel.start({
      type: "audit",
      stream: stream.value.trim(),
      head: head.value.trim(),
      adopted: adopted.value.trim(),
      trust: trust.value.match(/\S+/g) ?? [],
      heads: signedText(heads),
      receipts: signedText(receipt),
    });
    if (!job || signal.aborted) return;
    stream.value = job.stream ?? "";
    note();
  }

  function trustOwnKey() {
    trust.value = [...new Set([...(trust.value.match(/\S+/g) ?? []), me.public_key])].join("\n");
    note();
  }
  const ownKey = me.public_key && [
    button("Add this server's key", trustOwnKey, "small"),
    h("small", "muted", "That is the server's own word. A key that you kept elsewhere is better."),
  ];
  const more = fold(
    "A receipt, a file of heads or an adopted head",
    h(
      "div",
      "inputs",
      labelled("Receipt", receipt),
      labelled("File of heads", heads),
      labelled("Adopted head", adopted),
    ),
  );
  more.toggleAttribute("open", Boolean(adopted.value || heads.value || receipt.value));
  const terms = form(
    "card",
    start,
    h("div", "inputs", labelled("Stream", stream), labelled("Kept head", head), labelled("Trusted keys", trust)),
    ownKey && h("div", "row", ownKey),
    more,
    h("div", "row", h("button", "primary", "Run audit"), h("small", "muted", "Every field is optional.")),
  );
  terms.addEventListener("input", note);
  return [
    heading("Audit", "Verifies the hash chain, decides every command again, and compares the read models."),
    terms,
    panel.element,
  ];
}
