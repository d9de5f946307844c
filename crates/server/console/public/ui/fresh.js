// Keeps a region current, and says when it is not.

import { reopen } from "../lib/address.js";
import { hasStatus, mayPass } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { timeOfDay } from "../lib/format.js";
import { coalesced } from "../lib/pace.js";
import { banner, messageOf, titleOf } from "./notices.js";

const RETRY = 1000;

/**
 * While `load` fails, what was drawn stays, with a notice that goes when it works again. `refresh` looks for news.
 * `reload` is for when something else is to be shown: until that has come, what stands there is marked as on its way out.
 * @template Loaded
 * @param {AbortSignal} signal
 * @param {() => Promise<Loaded>} load
 * @param {(loaded: Loaded) => Child} draw
 */
export function fresh(signal, load, draw) {
  const [notice, region] = [h("div", "stack"), h("div", "stack region")];
  let [wanted, retry, checked] = [0, 0, ""];
  /** @type {() => Child} */
  let picture = () => null;
  const redraw = () => fill(region, picture());

  /** @param {unknown} error */
  function fail(error) {
    if (hasStatus(error, 401)) return reopen();
    if (mayPass(error)) retry = setTimeout(refresh, RETRY);
    if (!mayPass(error) || region.ariaBusy) [picture, checked] = [() => null, ""];
    const age = checked && ` What is shown was checked at ${timeOfDay(checked)}.`;
    fill(notice, banner("bad", titleOf(error), messageOf(error), mayPass(error) && [". Trying again…", age]));
  }

  const refresh = coalesced(async () => {
    clearTimeout(retry);
    const own = wanted;
    try {
      const loaded = await load();
      if (signal.aborted) return;
      [picture, checked] = [() => draw(loaded), new Date().toISOString()];
      redraw();
      fill(notice);
    } catch (error) {
      if (signal.aborted || own !== wanted) return;
      fail(error);
      if (!checked) fill(region);
    }
    if (own === wanted) region.ariaBusy = null;
  });

  function reload() {
    wanted++;
    region.ariaBusy = "true";
    return refresh();
  }

  return { element: h("div", "stack", notice, region), refresh, reload, redraw };
}
