// Lets the host send any command, say to start a match.

import { noteAddress } from "../lib/address.js";
import { client } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { streamLink } from "../lib/links.js";
import { commandForm, loadSchemas } from "../ui/command-form.js";
import { banner, noSuchPage } from "../ui/notices.js";
import { heading, labelled } from "../ui/parts.js";
import { sender } from "../ui/sender.js";

/** @type {(accepted: import("../../client/turnlog.js").Accepted) => Child} */
function acknowledgement({ position, events }) {
  const streams = [...new Set(events.map(({ stream }) => stream))];
  const links = streams.map((stream) => [" · ", h("a", { href: streamLink(stream) }, stream)]);
  return banner("good", "Accepted", h("p", "", h("a", { href: `#/log/${position}` }, `Entry ${position}`), links));
}

/** @type {(visit: Visit) => Promise<Child>} */
export async function sendPage({ catalog, segments: [, wanted = ""], signal }) {
  if (wanted && !catalog.commands.includes(wanted)) return noSuchPage();
  const schemas = await loadSchemas(signal);
  const [fields, outcome] = [h("div", "stack"), h("div", "stack")];
  /** @type {Parameters<typeof acknowledgement>[0] | undefined} */
  let accepted;
  const sending = sender(signal, () => fill(outcome, sending.notice() ?? (accepted && acknowledgement(accepted))));

  /** @param {Command} command */
  const send = (command) =>
    sending.send("The command", async (options) => {
      accepted = await client.send(command, options);
      // An empty form cannot be sent a second time by a double click.
      fields.querySelector("form")?.reset();
    });

  const options = ["", ...catalog.commands].map((type) =>
    h("option", { value: type, selected: type === wanted }, type),
  );
  const choice = h("select", "", options);
  const draw = () => fields.replaceChildren(choice.value && commandForm(choice.value, schemas, {}, send));
  choice.addEventListener("change", () => {
    noteAddress(`#/send/${encodeURIComponent(choice.value)}`);
    draw();
  });
  draw();
  return [
    heading("Send a command", "As the host. What the rules accept stays in the log for good."),
    h("div", "card", h("div", "command", labelled("Command", choice)), fields, outcome),
  ];
}
