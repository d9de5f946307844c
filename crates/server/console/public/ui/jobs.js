// Starts a rebuild or an audit, and shows how far it has come.

import { call, get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { figure, label } from "../lib/format.js";
import { sleep } from "../lib/pace.js";
import { banner, messageOf } from "./notices.js";
import { bar, button } from "./parts.js";

/**
 * Its button outlasts each update, so that no click on it is lost.
 * @param {string} id
 */
function progressCard(id) {
  const [caption, track] = [h("span", ""), h("div", "")];
  const cancel = button("Cancel", () => call("DELETE", `v1/jobs/${id}`).catch(() => null), "small");
  return {
    element: h("div", "card", h("div", "spread", caption, cancel), track),
    /** @param {Job} job */
    update({ progress }) {
      const { task, done, total } = progress ?? { task: "starting", done: 0, total: null };
      fill(caption, h("b", "", label(task)), total !== null && ` · ${figure(done)} of ${figure(total)}`);
      fill(track, bar("Progress", total ? done : 0, total ?? 1));
    },
  };
}

/**
 * Shows the latest job of a type, also one that began before the page was opened.
 * @param {Job["type"]} type
 * @param {AbortSignal} signal
 * @param {(job: Job) => Child} drawDone
 */
export async function jobPanel(type, signal, drawDone) {
  const element = h("div", "stack");
  let latest = 0;

  /** @type {(job: Job) => Child} */
  function outcome(job) {
    if (job.state === "cancelled") return banner("", `The ${type} was cancelled`);
    return job.error ? banner("bad", `The ${type} failed`, job.error.message) : drawDone(job);
  }

  /** @type {(first: Promise<unknown>) => Promise<void>} */
  async function watch(first) {
    const own = ++latest;
    try {
      let job = /** @type {Job} */ (await first);
      const progress = progressCard(job.id);
      while (own === latest) {
        if (job.state !== "running") return fill(element, outcome(job));
        if (!element.contains(progress.element)) fill(element, progress.element);
        progress.update(job);
        await sleep(250, signal);
        job = /** @type {Job} */ (await get(`v1/jobs/${job.id}`, { signal }));
      }
    } catch (error) {
      if (own === latest) fill(element, banner("bad", `The ${type} could not go on`, messageOf(error)));
    }
  }

  const earlier = /** @type {Page<Job>} */ (await get("v1/jobs", { signal })).items.find((job) => job.type === type);
  if (earlier) watch(Promise.resolve(earlier));
  return {
    element,
    hasRun: Boolean(earlier),
    /** @param {Record<string, string | undefined>} fields */
    start: (fields) => watch(post("v1/jobs", { type, ...fields })),
  };
}
