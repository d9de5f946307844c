// How far each read model has come, and rebuilding what is derived from the log.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { figure } from "../lib/format.js";
import { poll } from "../lib/pace.js";
import { confirmed } from "../ui/confirm.js";
import { fresh } from "../ui/fresh.js";
import { healthBadge } from "../ui/health.js";
import { endOf, jobPanel, undone } from "../ui/jobs.js";
import { banner } from "../ui/notices.js";
import { card, deliberate, heading, prose } from "../ui/parts.js";
import { doubtOfTheLog, evidenceWarning } from "../ui/report.js";
import { table } from "../ui/table.js";

const REBUILDS_SHOWN = 3;

/** @type {(job: Job) => Child} */
const outcome = (job) =>
  job.state === "done"
    ? banner("good", `Rebuilt ${job.name ?? "every read model"} from the log`, endOf(job))
    : undone(job);

/** @type {(visit: Visit) => Promise<Child>} */
export async function projectionsPage({ signal }) {
  const warning = h("div", "stack");
  /** @type {{ doubt?: Job, running: Job[] }} */
  const jobs = { running: [] };
  const panel = await jobPanel(signal, (ended, running) => {
    Object.assign(jobs, { doubt: doubtOfTheLog(ended), running });
    fill(warning, evidenceWarning(jobs.doubt));
    return ended
      .filter(({ type }) => type === "rebuild")
      .slice(0, REBUILDS_SHOWN)
      .map(outcome);
  });

  /** @param {string | null} name */
  async function rebuild(name) {
    const question = { title: "Overwrite what may be evidence?", action: "Rebuild all the same", destroys: true };
    if (!jobs.doubt || (await confirmed(question, evidenceWarning(jobs.doubt)))) panel.start({ type: "rebuild", name });
  }

  /** @type {(projection: Projection) => Child} */
  function secondTables({ name, health, rebuilding }) {
    const isAtWork = jobs.running.some((job) => job.type === "rebuild" && (job.name ?? name) === name);
    if (rebuilding === null || isAtWork || health === "building") return null;
    const advice = "Unless another process is at it, its tables take up room until the next rebuild replaces them.";
    return h("p", "muted", `An unfinished rebuild has reached entry ${figure(rebuilding)}. ${advice}`);
  }

  /** @type {(name: string | null, text: string, style: string) => Child} */
  function rebuildButton(name, text, style) {
    const press = deliberate(() => rebuild(name));
    const told = { "data-key": name, "aria-label": `Rebuild ${name ?? "all"}` };
    return h("button", { class: style, type: "button", ...told, ...press }, text);
  }

  /** @type {import("../ui/table.js").Column<Projection>[]} */
  const columns = [
    {
      title: "Name",
      style: "id",
      cell: (row) => [h("span", "strong", row.name), row.cause && h("p", "muted", prose(row.cause)), secondTables(row)],
    },
    {
      title: "Health",
      cell: ({ health }) => healthBadge(health),
    },
    { title: "Version", style: "number minor", cell: ({ version }) => version },
    { title: "Position", style: "number minor", cell: ({ position }) => figure(position) },
    { title: "Lag", style: "number minor", cell: ({ lag }) => figure(lag) },
    {
      title: h("span", "unseen", "Action"),
      style: "number",
      cell: ({ name }) => rebuildButton(name, "Rebuild", "small"),
    },
  ];
  /** @type {() => Promise<Page<Projection>>} */
  const load = () => get("v1/projections", signal);
  const list = fresh(signal, load, ({ items }) => h("div", "panel", table(columns, items)));
  await list.refresh();
  poll(1000, signal, list.refresh);

  const others = card(
    "Snapshots and indexes",
    h("p", "muted", "Rebuild them if an audit finds a fault in them. Commands wait while the indexes are built."),
    h(
      "div",
      "row tight",
      ["snapshots", "indexes"].map((name) => rebuildButton(name, `Rebuild ${name}`, "small")),
    ),
  );
  const about = "Read models follow the log. The old tables keep answering while a rebuild runs.";
  return [
    heading("Projections", about, rebuildButton(null, "Rebuild all", "primary")),
    warning,
    list.element,
    panel.element,
    others,
  ];
}
