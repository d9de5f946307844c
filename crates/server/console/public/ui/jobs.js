// Starts a rebuild or an audit, and shows how far it has come.

import { call, get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { figure, label } from "../lib/format.js";
import { sleep } from "../lib/pace.js";
import { banner, messageOf } from "./notices.js";
import { bar, button } from "./parts.js";

/** @type {(job: Job) => Child} */
function progressOf({ id, progress }) {
  const { task, done, total } = progress ?? { task: "starting", done: 0, total: null };
  const caption = h("span", "", h("b", "", label(task)), total !== null && ` · ${figure(done)} of ${figure(total)}`);
  const cancel = button("Cancel", () => call("DELETE", `v1/jobs/${id}`).catch(() => null), "small");
  return h("div", "card", h("div", "spread", caption, cancel), bar("Progress", done, total ?? Infinity));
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
  function draw(job) {
    if (job.state === "running") return progressOf(job);
    if (job.state === "cancelled") return banner("", `The ${type} was cancelled`);
    return job.error ? banner("bad", `The ${type} failed`, job.error.message) : drawDone(job);
  }

  /** @type {(first: Promise<unknown>) => Promise<void>} */
  async function watch(first) {
    const own = ++latest;
    try {
      let job = /** @type {Job} */ (await first);
      while (own === latest) {
        fill(element, draw(job));
        if (job.state !== "running") return;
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
