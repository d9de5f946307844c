// Runs an audit, and leads from each fault to its entry.

import { noteAddress } from "../lib/address.js";
import { h } from "../lib/dom.js";
import { jobPanel, undone } from "../ui/jobs.js";
import { empty } from "../ui/notices.js";
import { form, heading } from "../ui/parts.js";
import { auditReport } from "../ui/report.js";

/** @type {(job: Job) => boolean} */
const isAudit = ({ type }) => type === "audit";

/** @type {(ended: Job[]) => Child} */
function lastAudit(ended) {
  const job = ended.find(isAudit);
  if (job) return job.report ? auditReport(job, job.report) : undone(job);
  return h(
    "div",
    "panel",
    empty("This server knows of no finished audit", "Games go on while one runs, and it changes nothing."),
  );
}

/** @type {(visit: Visit) => Promise<Child>} */
export async function auditPage({ query, signal }) {
  const panel = await jobPanel(signal, lastAudit);
  const head = h("input", {
    name: "head",
    value: query.get("head") ?? panel.jobs.find(isAudit)?.head,
    placeholder: "Kept head (optional)",
    "aria-label": "Kept head, as POSITION:HASH",
    spellcheck: "false",
  });
  head.addEventListener("input", () => noteAddress("#/audit", { head: head.value.trim() }));
  const start = form(
    "field",
    (fields) => panel.start({ type: "audit", ...fields }),
    head,
    h("button", "primary", "Run audit"),
  );
  return [
    heading("Audit", "Verifies the hash chain, decides every command again, and compares the read models.", start),
    panel.element,
  ];
}
