// A `turnlog serve` of the tests' own, on a free port and a scratch world.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const HOST_TOKEN = "host-token-for-tests";
export const VIEWER_TOKEN = "viewer-token-for-tests";

async function launch(db, address) {
  assert(process.env.TURNLOG_PROGRAM, "set TURNLOG_PROGRAM, or run scripts/check-console.sh");
  const child = spawn(process.env.TURNLOG_PROGRAM, ["serve", "--json", "--db", db, "--listen", address], {
    env: { TURNLOG_TOKEN: HOST_TOKEN, TURNLOG_VIEWER_TOKEN: VIEWER_TOKEN },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill("SIGTERM");
    assert.deepEqual(await exited, [0, null]);
  };
  for await (const line of createInterface(child.stdout)) return { url: JSON.parse(line).url, stop };
  assert.fail("the server did not start");
}

export async function startServer() {
  const folder = mkdtempSync(join(tmpdir(), "turnlog-console-"));
  const db = join(folder, "world.db");
  let running = await launch(db, "127.0.0.1:0");
  const { url } = running;

  async function call(path, body) {
    const headers = { authorization: `Bearer ${HOST_TOKEN}`, connection: "close" };
    const response = await fetch(url + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    const answer = await response.json();
    assert(response.ok, JSON.stringify(answer));
    return answer;
  }
  const submit = (command) => call("/v1/commands", command);

  return {
    url,
    db,
    call,
    submit,
    link: (token) => `${url}/#token=${token}`,
    seatLink: async (duel, seat) => url + (await call("/v1/seats", { stream: `duel/${duel}`, seat })).link,

    async runExample(name) {
      const script = readFileSync(new URL(`../../../../examples/scripts/${name}.jsonl`, import.meta.url), "utf8");
      for (const line of script.split("\n").filter((line) => line.startsWith("{"))) await submit(JSON.parse(line));
    },

    async startDuel(duel, terms = {}, strengths = [95, 70]) {
      const [attacker, defender] = [`${duel}-shu`, `${duel}-wei`];
      for (const [troop, force, name, strength] of [
        [attacker, "Shu", "Guan Yu", strengths[0]],
        [defender, "Wei", "Xu Huang", strengths[1]],
      ]) {
        const general = { name, strength, intelligence: 60, command: 90 };
        await submit({ type: "troop.muster", troop, force, general, player: true });
      }
      await submit({ type: "duel.start", duel, attacker, defender, ...terms });
    },

    async restart(meanwhile) {
      await running.stop();
      await meanwhile();
      running = await launch(db, new URL(url).host);
    },

    async stop() {
      await running.stop();
      rmSync(folder, { recursive: true });
    },
  };
}
