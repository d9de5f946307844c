// The server's rebuilds and audits, whoever started them.

import { client, get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { figure, label } from "../lib/format.js";
import { poll } from "../lib/pace.js";
import { fresh } from "./fresh.js";
import { banner } from "./notices.js";
import { bar, deliberate, moment, prose } from "./parts.js";
import { sender } from "./sender.js";

/** @type {(job: Job) => string} */
export const titleOf = ({ type, name, stream }) =>
  type === "audit" ? `The audit${stream ? ` of ${stream}` : ""}` : `The rebuild of ${name ?? "every read model"}`;

/** @type {(job: Job) => Child} */
export const endOf = ({ finished }) => finished && ["Ended ", moment(finished), "."];

/**
 * A job that has stopped without being done.
 * @type {(job: Job) => Child}
 */
export const undone = (job) =>
  job.error
    ? banner("bad", `${titleOf(job)} failed`, h("p", "", prose(job.error.message)), endOf(job))
    : banner("", `${titleOf(job)} was cancelled`, endOf(job));

/**
 * Shows every job that is running, and below them what `drawEnded` makes of the others, which come newest first.
 * @param {AbortSignal} signal
 * @param {(ended: Job[], running: Job[]) => Child} drawEnded
 */
export async function jobPanel(signal, drawEnded) {
  /** @type {Job[]} */
  let jobs = [];
  const running = () => jobs.filter(({ state }) => state === "running");
  // Two, so that a start which waits for a free place does not hold up the cancellation that would make one.
  const [starts, cancels] = [sender(signal, () => panel.redraw()), sender(signal, () => panel.redraw())];

  /** @type {(job: Job) => Child} */
  function progressCard(job) {
    const { task, done, total } = job.progress ?? { task: "starting", done: 0, total: null };
    const cancel = () =>
      cancels.send("The request to cancel", (options) =>
        client.request("DELETE", `v1/jobs/${job.id}`, options).then(panel.refresh),
      );
    const title = h("b", "", `${titleOf(job)} is ${job.cancelling ? "stopping" : "running"}`);
    const control = h("button", { class: "small", type: "button", ...deliberate(cancel) }, "Cancel");
    const figures = total !== null && ` · ${figure(done)} of ${figure(total)}`;
    return h(
      "div",
      { class: "card job", "data-key": job.id },
      h("div", "spread", title, !job.cancelling && control),
      bar("Progress", total ? done : 0, total || 1),
      h("p", "muted", label(task), figures, " · since ", moment(job.started)),
    );
  }

  async function load() {
    const before = running().length;
    jobs = /** @type {Page<Job>} */ (await get("v1/jobs", signal)).items;
    if (running().length < before) cancels.forget();
  }
  const panel = fresh(signal, load, () => [
    starts.notice(),
    cancels.notice(),
    running().map(progressCard),
    drawEnded(
      jobs.filter(({ state }) => state !== "running"),
      running(),
    ),
  ]);
  await panel.refresh();
  poll(1000, signal, panel.refresh);

  /**
   * Gives the job, unless it could not be started. If the same work is running, the server gives that job.
   * @param {object} body
   */
  async function start(body) {
    /** @type {Job | undefined} */
    let job;
    await starts.send("The request to start", async (options) => {
      job = await client.request("POST", "v1/jobs", { ...options, body, repeatable: true });
      await panel.refresh();
    });
    return job;
  }

  return { element: panel.element, redraw: panel.redraw, jobs, start };
}
