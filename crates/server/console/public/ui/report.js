// What an audit found, and what it did not check.

import { h } from "../lib/dom.js";
import { count, figure, label } from "../lib/format.js";
import { endOf, titleOf } from "./jobs.js";
import { banner } from "./notices.js";
import { badge, card, copyable, fold, listing, prose } from "./parts.js";

/** @type {Record<string, string>} */
const REMEDIES = {
  wrong_read_model: "Rebuild the read model",
  wrong_snapshot: "Rebuild the snapshots",
  wrong_index: "Rebuild the indexes",
};

/** What it means that a check did not run. @type {Record<string, string>} */
const WITHOUT = {
  derived: "Read models were not compared with the log.",
  head: "Without a kept head, a log that was rewritten whole would pass.",
  seal: "Without a trusted key, legal entries that a forger added would pass.",
};

/** @type {(fault: Fault) => boolean} */
const isUnchecked = ({ kind }) => ["not_compared", "not_replayed", "receipt_not_compared"].includes(kind);

/** @type {(report: AuditReport) => Fault[]} */
const faultsOfTheLog = ({ faults }) => faults.filter((fault) => fault.check !== "derived" && !isUnchecked(fault));

/** @type {(report: AuditReport) => boolean} */
const doubtsTheLog = (report) => faultsOfTheLog(report).length > 0;

/**
 * The last audit that found a fault in the log, unless all of the log has since passed each check that failed.
 * @type {(newestFirst: Job[]) => Job | undefined}
 */
export function doubtOfTheLog(newestFirst) {
  const passed = new Set();
  for (const job of newestFirst) {
    if (!job.report) continue;
    const { checks, faults, left_out } = job.report;
    if (faultsOfTheLog(job.report).some(({ check }) => !passed.has(check))) return job;
    for (const [check, covered] of Object.entries(left_out ? {} : checks))
      if (covered && !faults.some((fault) => fault.check === check)) passed.add(check);
  }
}

/** @type {(job: Job | undefined) => Child} */
export const evidenceWarning = (job) =>
  job?.report &&
  doubtsTheLog(job.report) &&
  banner(
    "warn",
    "Do not rebuild yet",
    "An audit found a fault in the log itself. Read models and snapshots may be the only record of what it ",
    "held, and a rebuild overwrites them. Copy the database first.",
  );

/** @type {(report: AuditReport) => Child} */
function checks({ checks: { chain, replay, derived, head, seal, receipt }, faults }) {
  /** @type {(check: string, covered: string | null, unchecked?: number) => Child} */
  function tile(check, covered, unchecked = 0) {
    const own = faults.filter((fault) => fault.check === check);
    let verdict = badge("Passed", "good");
    if (covered === null) verdict = badge("Not checked", "warn");
    else if (!own.every(isUnchecked)) verdict = badge("Failed", "bad");
    else if (own.length > 0 || unchecked > 0) verdict = badge("Incomplete", "warn");
    const told = h("p", "muted", covered ?? WITHOUT[check], unchecked > 0 && `, ${figure(unchecked)} not`);
    return h("div", "card", h("div", "toolbar tight", h("b", "", label(check)), verdict), told);
  }
  return h(
    "div",
    "tiles",
    tile("chain", chain && `${count(chain.checked, "hash", "hashes")} checked`, chain?.unchecked),
    tile("replay", replay && `${count(replay.checked, "command")} decided again`, replay?.unchecked),
    tile("derived", derived && `${count(derived.rows, "row")} compared with the log`),
    tile("head", head && `${count(head.checked, "entry", "entries")} covered by the kept head`),
    tile("seal", seal ? `${count(seal.checked, "entry", "entries")} held against their seals` : null, seal?.unchecked),
    receipt && tile("receipt", `${count(receipt.checked, "receipt")} held against the log`, receipt.unchecked),
  );
}

/** @type {(excerpt: unknown) => string[]} */
const linesOf = (excerpt) =>
  (typeof excerpt === "string" ? excerpt : (JSON.stringify(excerpt, null, 2) ?? "")).split("\n");

/**
 * Marks each line that the other side lacks. Where both are as long, that is each line which differs in its place.
 * @type {(title: string, own?: unknown[], other?: unknown[]) => Child}
 */
function side(title, own = [], other = []) {
  const excerpts = own.map((excerpt, index) => {
    const [lines, opposed] = [linesOf(excerpt), linesOf(other[index])];
    /** @type {(line: string, at: number) => boolean} */
    const differs = (line, at) => (lines.length === opposed.length ? opposed[at] !== line : !opposed.includes(line));
    return listing(lines.map((line, at) => (differs(line, at) ? h("mark", "", `${line}\n`) : `${line}\n`)));
  });
  return h("div", "stack tight", h("b", "", title), own.length > 0 ? excerpts : h("p", "muted", "Nothing"));
}

/** @type {(fault: Fault, mayRebuild: boolean) => Child} */
function faultCard(fault, mayRebuild) {
  const { check, kind, position, message, stored, expected } = fault;
  const way =
    position === null
      ? mayRebuild && REMEDIES[kind] && h("a", { href: "#/projections" }, REMEDIES[kind])
      : h("a", { class: "strong", href: `#/log/${position}` }, `Open entry ${position}`);
  const difference = h("div", "columns", side("Stored", stored, expected), side("Expected", expected, stored));
  return h(
    "div",
    "card",
    h("div", "spread", isUnchecked(fault) ? badge("Not checked", "warn") : badge(label(check), "bad"), way),
    h("p", "", prose(message)),
    (stored || expected) && fold("Compare", difference),
  );
}

/** @type {(job: Job, report: AuditReport) => Child} */
export function summary(job, { ok, entries, checks, fault_count, faults }) {
  const audit = titleOf(job);
  const told = [
    `${count(entries, "entry", "entries")} read, ${checks.head ? "against a kept head" : "without a kept head"}. `,
    endOf(job),
    faults.length < fault_count && ` The first ${faults.length} faults are listed.`,
  ];
  if (ok) return banner("good", `${audit} found no fault`, told);
  if (faults.length === fault_count && faults.every(isUnchecked))
    return banner("warn", `${audit} could not check everything`, told);
  return banner("bad", `${audit} found ${count(fault_count, "fault")}`, told);
}

/** @type {(job: Job, report: AuditReport) => Child} */
export function auditReport(job, report) {
  const advice = "Keep this elsewhere. Given to a later audit, it shows that the log was not rewritten.";
  return [
    summary(job, report),
    evidenceWarning(job),
    checks(report),
    report.faults.map((fault) => faultCard(fault, !doubtsTheLog(report))),
    report.left_out &&
      card(
        "Left out",
        h(
          "ul",
          "",
          report.left_out.map((sentence) => h("li", "", sentence)),
        ),
      ),
    report.ok &&
      !job.stream &&
      card("Head", copyable("Head", `${report.head.position}:${report.head.hash}`), h("p", "muted", advice)),
  ];
}
