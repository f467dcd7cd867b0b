// The toys on the built site, by keyboard and mouse. The page is read as a screen reader
// reads it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { hears, openSite, PHONE, press, save, says, until } from "./browser.js";
import { NEEDS_DISPLAY, openSiteInFirefox } from "./firefox.js";

const linesIn = async (page) => Number(/(\d+) lines/.exec(await page.textContent("#alt-text"))[1]);

for (const [browser, open, skip] of [["Chromium", openSite, false], ["Firefox", openSiteInFirefox, NEEDS_DISPLAY]]) {
  test(`the gallery leads to the instrument, which answers its keys, in ${browser}`, { skip }, async (t) => {
    const page = await open(t);
    assert.equal(await page.title(), "A flock – impel");
    await page.mouse.click(884, 80);
    await says(page, "#alt-text", /Swarm mode/);
    await press(page, "2");
    await says(page, "#alt-text", /Chain mode/);
    await press(page, " ");
    await says(page, "#alt-text", /Swarm mode/);
  });
}

test("a drawn tune is heard, survives a reload, and is shared by link", async (t) => {
  const page = await openSite(t, "#soundrop");
  const lines = await linesIn(page);
  assert.equal(await page.evaluate(() => window.synthesiser), undefined, "sound waits for a gesture");

  await page.mouse.move(120, 400);
  await page.mouse.down();
  await page.mouse.move(260, 470, { steps: 4 });
  await page.mouse.up();
  await until(() => linesIn(page), (now) => now === lines + 1);
  await hears(page);
  assert.ok(await page.evaluate(() => window.synthesiser instanceof AudioWorkletNode));

  await page.reload();
  await says(page, "title", /unsaved/);
  assert.equal(await linesIn(page), lines + 1);

  await press(page, "Control+K");
  await says(page, "#news", /link is copied/);
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(link, page.url());
  const mine = await save(page);
  await page.close();

  const friend = await openSite(t, new URL(link).hash);
  assert.equal(await linesIn(friend), lines + 1);
  assert.deepEqual(await save(friend), mine);
});

test("Pong is heard where there are no worklets, as over plain HTTP", async (t) => {
  const page = await openSite(t, "#pong", PHONE);
  await page.evaluate(() => delete BaseAudioContext.prototype.audioWorklet);
  await page.touchscreen.tap(40, 300);
  await hears(page);
  assert.ok(await page.evaluate(() => window.synthesiser instanceof ScriptProcessorNode));
});
