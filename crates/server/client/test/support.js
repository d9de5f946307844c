import { after, before } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Client } from "turnlog-client";
import { HOST_TOKEN, startServer } from "../../console/test/server.js";

export { gate, troubles } from "../../console/test/proxy.js";
export { HOST_TOKEN };

/** The server of the test file that imports this. */
export let server;
before(async () => {
  server = await startServer();
});
after(() => server?.stop());

/** Its limits are long enough for the busiest machine. */
export const connect = (options) =>
  new Client({ url: server.url, token: HOST_TOKEN, timeout: 120_000, patience: 120_000, ...options });

export async function until(holds) {
  for (let tries = 0; !(await holds()); tries++) {
    if (tries > 6000) throw new Error(`it never held: ${holds}`);
    await setTimeout(20);
  }
}

export const create = (character) => ({ type: "character.create", character });
