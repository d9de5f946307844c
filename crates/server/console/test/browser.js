// Headless Chromium, whose pages must neither throw, nor open a dialog, nor break the content security policy.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** Long enough for the busiest machine. It measures nothing. */
const PATIENCE = 120_000;

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  return process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail("install Chromium, or set CHROMIUM");
}

export async function startBrowser() {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic"],
    // A reader's browser limits how often the address changes.
    ignoreDefaultArgs: ["--disable-ipc-flooding-protection"],
  });
  return {
    stop: () => browser.close(),

    async open(test, url, options = {}) {
      const context = await browser.newContext(options);
      context.setDefaultTimeout(PATIENCE);
      const troubles = [];
      context.on("weberror", (error) => troubles.push(error.error().stack));
      context.on("dialog", (dialog) => troubles.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
      context.on(
        "console",
        (message) => /Content.Security.Policy|Trusted/.test(message.text()) && troubles.push(message.text()),
      );
      context.on(
        "request",
        (request) => /token-for-tests|seat\d\./.test(request.url()) && troubles.push("a token in a URL"),
      );
      const page = await context.newPage();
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
export const seesNo = (scope, text) => scope.getByText(text).first().waitFor({ state: "hidden" });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** Waits until what is on show is no longer on its way out. */
export const settled = (page) => page.locator("[aria-busy]").first().waitFor({ state: "detached" });

/** Does something that leads to another page, and waits for that. */
export async function leaving(page, act) {
  await page.locator("main").evaluate((main) => main.classList.add("earlier"));
  await act();
  await page.locator("main:not(.earlier)").waitFor();
}

/** Saves the page wide and on a phone, in the light and in the dark. */
async function photograph(page, folder, variant) {
  const name = `${new URL(page.url()).hash.slice(2)}-${variant}`.replace(/\W+/g, "-").slice(0, 60);
  for (const width of [1200, 320]) {
    await page.setViewportSize({ width, height: 800 });
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(folder, `${name}.${width}.${colorScheme}.png`), fullPage: true });
    }
  }
}

/** The page fits its window and passes axe-core: wide in the light, and on a phone in the dark. */
export async function assertUsable(page, variant = "") {
  await settled(page);
  // This is the costly part of the tests, and a page looks the same on either store.
  if (process.env.TURNLOG_TEST_POSTGRES) return;
  if (process.env.TURNLOG_SCREENSHOTS) await photograph(page, process.env.TURNLOG_SCREENSHOTS, variant);
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [320, "dark"],
    [1200, "light"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
    const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    assert.deepEqual(faults, [], page.url());
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, page.url());
  }
}
