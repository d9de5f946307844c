// Lets the host send any command, say to start a match, and staff those of their roles.

import { noteAddress } from "../lib/address.js";
import { client } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { commandForm, loadSchemas } from "../ui/command-form.js";
import { confirmed } from "../ui/confirm.js";
import { streamName } from "../ui/names.js";
import { banner, noSuchPage } from "../ui/notices.js";
import { heading, json, labelled } from "../ui/parts.js";
import { sender } from "../ui/sender.js";

/** @type {(visit: Visit, accepted: import("../../client/turnlog.js").Accepted) => Child} */
function acknowledgement({ me, catalog }, { position, events }) {
  const streams = [...new Set(events.map(({ stream }) => stream))];
  const entry = me.role === "host" ? h("a", { href: `#/log/${position}` }, `Entry ${position}`) : `Entry ${position}`;
  return banner(
    "good",
    "Accepted",
    h(
      "p",
      "",
      entry,
      streams.map((stream) => [" · ", streamName(catalog, stream)]),
    ),
  );
}

/**
 * The address's parameters fill in the fields of their names, as in `#/send/duel.cancel?duel=d1`.
 * @type {(visit: Visit) => Promise<Child>}
 */
export async function sendPage(visit) {
  const { me, catalog, segments, query, signal } = visit;
  const [schemas, given] = [await loadSchemas(signal), Object.fromEntries(query)];
  const wanted = segments[1] ?? (catalog.commands.length === 1 ? catalog.commands[0] : undefined) ?? "";
  if (wanted && !schemas[wanted]?.properties?.type?.const) return noSuchPage();
  const [fields, outcome] = [h("div", "stack"), h("div", "stack")];
  /** @type {Child} */
  let accepted;
  const sending = sender(signal, () => fill(outcome, sending.notice() ?? accepted));

  /** @param {Command} command */
  async function send(command) {
    const warning = h("p", "", "If the rules accept it, it stays in the log for good, with who sent it.");
    if (
      sending.isBusy() ||
      !(await confirmed({ title: `Send ${command.type}?`, action: "Send" }, json(command), warning))
    )
      return;
    await sending.send("The command", async (options) => {
      accepted = acknowledgement(visit, await client.send(command, options));
    });
  }

  /** @type {(type: string) => Child} */
  const option = (type) => h("option", { value: type, selected: type === wanted }, type);
  const types = [...new Set([...catalog.commands, wanted])].filter(Boolean);
  const fitting = types.filter((type) => Object.keys(given).some((name) => schemas[type]?.properties?.[name]));
  const choice = h(
    "select",
    "",
    h("option", { value: "" }, "Choose…"),
    fitting.length > 0 && h("optgroup", { label: `For ${Object.values(given).join(", ")}` }, fitting.map(option)),
    types.filter((type) => !fitting.includes(type)).map(option),
  );
  const draw = () => fields.replaceChildren(choice.value && commandForm(choice.value, schemas, given, send));
  choice.addEventListener("change", () => {
    noteAddress(`#/send/${encodeURIComponent(choice.value)}`, given);
    if (!sending.isBusy()) fill(outcome);
    draw();
  });
  draw();
  const who = me.role === "host" ? "the host" : `${me.player} of ${me.roles?.join(", ")}`;
  return [
    heading("Send a command", `As ${who}. You see it once more before it is sent.`),
    h("div", "card narrow", labelled("Command", choice), fields, outcome),
  ];
}
