// Runs the steps of docs/launch.md as they are written, in a scratch folder and as the user of the tests.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { call } from "./servers.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const blocks = read("../../../../docs/launch.md")
  .split(/^```.*\n/m)
  .filter((_, index) => index % 2);
const blockWith = (text) => blocks.find((block) => block.includes(text)) ?? assert.fail(`no block has ${text}`);

test("the manifest for a copy has the example's dependencies", () => {
  const names = (manifest) =>
    manifest
      .split("[dependencies]")[1]
      .split("[profile")[0]
      .match(/^[\w-]+/gm);
  assert.deepEqual(names(blockWith("[package]")), names(read("../../Cargo.toml")));
});

test("a game is set up, served, backed up and restored", async (t) => {
  const root = mkdtempSync(join(tmpdir(), "liars-dice-"));
  t.after(() => rmSync(root, { recursive: true }));
  mkdirSync(`${root}/usr/local/bin`, { recursive: true });
  symlinkSync(process.env.LIARS_DICE_PROGRAM, `${root}/usr/local/bin/liars-dice`);
  writeFileSync(`${root}/jwks.json`, '{"keys":[]}');
  const options = { env: { PATH: `${root}/usr/local/bin:${process.env.PATH}` }, stdio: ["ignore", "pipe", "inherit"] };
  const here = (script) =>
    script
      .replace(/^(useradd|chown|systemctl) .*/gm, "")
      .replace(/ -o dice|runuser -u dice --/g, "")
      .replace(/(?<=[ =])\/(etc|var|mnt|usr)\//g, `${root}$&`)
      .replace("https://id.example/jwks.json", `${root}/jwks.json`);
  const run = (script) => execFileSync("sh", ["-ec", here(script)], { ...options, encoding: "utf8", timeout: 120_000 });

  async function whileServing(work) {
    const [, start] = /^ExecStart=((?:.*\\\n)*.*)/m.exec(blockWith("[Service]"));
    const script = `set -a; . /etc/dice/environment; exec ${start} --json --listen 127.0.0.1:0`;
    const child = spawn("sh", ["-c", here(script)], options);
    const exited = once(child, "exit");
    t.after(() => child.kill("SIGKILL"));
    const { value } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
    const token = run(". /etc/dice/environment; printf %s $LIARS_DICE_TOKEN");
    const send = (command) => call(JSON.parse(value), "/v1/commands", command, token);
    await work((player) => send({ type: "player.register", player, name: player }));
    child.kill("SIGTERM");
    assert.deepEqual(await exited, [0, null]);
  }

  run(blockWith("keygen"));
  await whileServing(async (register) => {
    await register("kept");
    run("until [ -s /mnt/witness/dice/heads ]; do sleep 0.1; done");
    run(blockWith("dice backup"));
    assert.equal((await register("lost")).position, 2);
  });
  const [backup] = readdirSync(`${root}/var/backups/dice`);
  run(`BACKUP=/var/backups/dice/${backup}\n${blockWith("systemctl stop")}`);
  await whileServing(async (register) => assert.equal((await register("next")).position, 2));
});
