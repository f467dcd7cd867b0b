// Firefox as Debian builds it. Playwright drives only a build of its own, so this uses Puppeteer.

import assert from "node:assert/strict";

import puppeteer from "puppeteer-core";

import { DESKTOP, findProgram, SITE, waitForSite } from "./browser.js";

/** Without a window, Firefox has no WebGL. */
export const NEEDS_DISPLAY = process.platform === "linux" && !process.env.DISPLAY && "use xvfb-run";

export async function openSiteInFirefox(t) {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
    defaultViewport: DESKTOP.viewport,
    headless: false,
    // It does not trust a driver that draws in software.
    extraPrefsFirefox: { "webgl.force-enabled": true },
  });
  const faults = [];
  t.after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });
  const page = await browser.newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(SITE);
  return waitForSite(page);
}
