// How far each read model has come, and rebuilding it.

import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { figure, label } from "../lib/format.js";
import { sleep } from "../lib/pace.js";
import { jobPanel } from "../ui/jobs.js";
import { banner, failure } from "../ui/notices.js";
import { badge, button, heading } from "../ui/parts.js";
import { table } from "../ui/table.js";

/** @type {Record<string, string>} */
const TONES = { ok: "good", building: "warn" };

/** @type {(visit: Visit) => Promise<Child>} */
export async function projectionsPage({ signal }) {
  const job = await jobPanel("rebuild", signal, ({ name }) =>
    banner("good", `Rebuilt ${name ?? "every read model"} from the log`),
  );
  /** @type {(name: string) => Child} */
  const rebuildButton = (name) =>
    h(
      "button",
      {
        class: "small",
        type: "button",
        "data-key": name,
        "aria-label": `Rebuild ${name}`,
        onclick: () => job.start({ name }),
      },
      "Rebuild",
    );

  /** @type {import("../ui/table.js").Column<Projection>[]} */
  const columns = [
    { title: "Name", cell: ({ name, cause }) => [h("span", "strong", name), cause && h("p", "muted", cause)] },
    {
      title: "Health",
      cell: ({ health }) => badge(health === "ok" ? "Healthy" : label(health), TONES[health] ?? "bad"),
    },
    { title: "Version", style: "number minor", cell: ({ version }) => version },
    { title: "Position", style: "number minor", cell: ({ position }) => figure(position) },
    { title: "Lag", style: "number", cell: ({ lag }) => figure(lag) },
    { title: h("span", "unseen", "Action"), style: "number", cell: ({ name }) => rebuildButton(name) },
  ];

  const panel = h("div", "panel");
  let shown = "";
  async function refresh() {
    try {
      const { items } = /** @type {Page<Projection>} */ (await get("v1/projections", { signal }));
      if (JSON.stringify(items) !== shown) fill(panel, table(columns, items));
      shown = JSON.stringify(items);
    } catch (error) {
      shown = "";
      fill(panel, failure(error));
    }
  }
  async function poll() {
    for (await sleep(1000, signal); !signal.aborted; await sleep(1000, signal)) await refresh();
  }
  await refresh();
  poll();

  const about = "Read models follow the log. The old tables keep answering while a rebuild runs.";
  const all = button("Rebuild all", () => job.start({}), "primary");
  return [heading("Projections", about, all), panel, job.element];
}
