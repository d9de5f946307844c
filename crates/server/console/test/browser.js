// Headless Chromium, whose pages must neither throw, nor open a dialog, nor break the content security policy.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Long enough for the busiest machine. It measures nothing. */
const PATIENCE = 120_000;

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  return process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail("install Chromium, or set CHROMIUM");
}

export async function startBrowser() {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  return {
    stop: () => browser.close(),

    async open(test, url, options = {}) {
      const context = await browser.newContext(options);
      context.setDefaultTimeout(PATIENCE);
      const [page, troubles] = [await context.newPage(), []];
      page.on("pageerror", (error) => troubles.push(error.stack));
      page.on("dialog", (dialog) => troubles.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
      page.on(
        "console",
        (message) => /Content.Security.Policy|Trusted/.test(message.text()) && troubles.push(message.text()),
      );
      page.on(
        "request",
        (request) => /token-for-tests|seat\d\./.test(request.url()) && troubles.push("a token in a URL"),
      );
      test.after(async () => {
        await context.close();
        assert.deepEqual(troubles, []);
      });
      await page.goto(url);
      await page.locator("main").waitFor();
      return page;
    },
  };
}

export const sees = (scope, text) => scope.getByText(text).first().waitFor();
