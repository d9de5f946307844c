// Runs an audit, and leads from each fault to its entry.

import { h } from "../lib/dom.js";
import { count, figure, label } from "../lib/format.js";
import { jobPanel } from "../ui/jobs.js";
import { banner, empty } from "../ui/notices.js";
import { badge, card, heading, json, prose } from "../ui/parts.js";

/** @type {(report: AuditReport) => Child} */
function checks({ checks: { chain, replay, derived, head, seal, receipt }, faults }) {
  /** @type {(check: string, covered: string, unchecked?: number) => Child} */
  function tile(check, covered, unchecked = 0) {
    const hasFailed = faults.some((fault) => fault.check === check);
    const verdict = hasFailed
      ? badge("Failed", "bad")
      : unchecked
        ? badge("Incomplete", "warn")
        : badge("Passed", "good");
    const rest = unchecked > 0 && `, ${figure(unchecked)} not`;
    return h("div", "card", h("div", "spread", h("b", "", label(check)), verdict), h("p", "muted", covered, rest));
  }
  return h(
    "div",
    "tiles",
    chain && tile("chain", `${count(chain.checked, "hash", "hashes")} checked`, chain.unchecked),
    replay && tile("replay", `${count(replay.checked, "command")} decided again`, replay.unchecked),
    derived && tile("derived", `${count(derived.rows, "row")} compared with the log`),
    head && tile("head", `${count(head.checked, "entry", "entries")} covered by the kept head`),
    seal && tile("seal", `${count(seal.checked, "entry", "entries")} held against their seals`),
    receipt && tile("receipt", `${count(receipt.checked, "receipt")} held against the log`, receipt.unchecked),
  );
}

/** @type {(fault: Fault) => Child} */
function faultCard({ check, position, message, stored, expected }) {
  const way =
    position === null
      ? check === "derived" && h("a", { href: "#/projections" }, "Go to the projections")
      : h("a", { class: "strong", href: `#/log/${position}` }, `Open entry ${position}`);
  /** @type {(title: string, excerpts: unknown[] | undefined) => Child} */
  const side = (title, excerpts) =>
    h("div", "stack tight", h("b", "", title), excerpts?.map(json) ?? h("p", "muted", "Nothing"));
  const difference = h("div", "columns", side("Stored", stored), side("Expected", expected));
  return h(
    "div",
    "card",
    h("div", "spread", badge(label(check), "bad"), way),
    h("p", "", prose(message)),
    (stored || expected) && h("details", "fold", h("summary", "", "Compare"), difference),
  );
}

/** @type {(job: Job) => Child} */
function findings({ report }) {
  if (!report) return null;
  const { ok, entries, fault_count, faults, head } = report;
  const read = `${count(entries, "entry", "entries")} read.`;
  const advice = h(
    "p",
    "muted",
    "Keep this elsewhere. Given to a later audit, it shows that the log was not rewritten.",
  );
  return [
    ok
      ? banner("good", "The audit is clean", read)
      : banner(
          "bad",
          `The audit found ${count(fault_count, "fault")}`,
          read,
          faults.length < fault_count && ` The first ${faults.length} are listed.`,
        ),
    checks(report),
    faults.map(faultCard),
    ok && card("Head", json(`${head.position}:${head.hash}`), advice),
  ];
}

/** @type {(visit: Visit) => Promise<Child>} */
export async function auditPage({ signal }) {
  const job = await jobPanel("audit", signal, findings);
  if (!job.hasRun)
    job.element.append(
      h("div", "panel", empty("No audit has run yet", "Games go on while it runs, and it changes nothing.")),
    );
  const head = h("input", {
    placeholder: "Kept head (optional)",
    "aria-label": "Kept head, as POSITION:HASH",
    spellcheck: "false",
  });
  const form = h("form", "field", head, h("button", "primary", "Run audit"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    job.start({ head: head.value.trim() || undefined });
  });
  return [
    heading("Audit", "Verifies the hash chain, decides every command again, and compares the read models.", form),
    job.element,
  ];
}
