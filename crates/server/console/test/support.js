// The server and the browser of one test file.

import { after, before } from "node:test";
import { leaving, startBrowser } from "./browser.js";
import { HOST_TOKEN, startServer } from "./server.js";

export let server;
export let browser;

/** Opening a tab takes longer than most tests, so they share one, in which the host is signed in. */
let tab;
let closeTab;

export const withExamples = (...names) => withServer({}, names);

export function withServer(options, examples = []) {
  before(async () => {
    [server, browser] = await Promise.all([startServer(options), startBrowser()]);
    for (const name of examples) server.runExample(name);
    const file = {
      after(hook) {
        closeTab = hook;
      },
    };
    tab = await browser.open(file, server.link(HOST_TOKEN));
  });
  after(async () => {
    try {
      await closeTab?.();
    } finally {
      await Promise.all([browser?.stop(), server?.stop()]);
    }
  });
}

export const go = (page, path) => leaving(page, () => page.goto(`${server.url}/#/${path}`));

/** Opens a link in the shared tab, and leaves it when the test is over. */
export async function follow(t, url) {
  t.after(() => go(tab, "nowhere"));
  await leaving(tab, () => tab.goto(url));
  return tab;
}

export const visit = (t, path) => follow(t, `${server.url}/#/${path}`);

export const health = (page, value) =>
  page.locator(`[role=meter][aria-label=Health][aria-valuenow="${value}"]`).waitFor();
