// What the page adds to the playground: files, links, kept work, and the user's settings.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { WEB } from "../tools/wasm.js";
import { drop, frames, hears, link, newTab, openSite, PHONE, press, save, says, SITE, until, visit } from "./browser.js";

const follow = (page, fragment) => page.evaluate((hash) => (location.hash = hash), fragment);

/** A tenth of a second of 440 Hz, as 8-bit WAV. */
function beep() {
  const header = "52494646 44030000 57415645 666d7420 10000000 01000100 401f0000 401f0000 01000800 64617461 20030000";
  const wave = Array.from({ length: 800 }, (_, at) => 128 + 100 * Math.sin((2 * Math.PI * 440 * at) / 8000));
  return Buffer.concat([Buffer.from(header.replaceAll(" ", ""), "hex"), Buffer.from(wave)]);
}

test("a bad link gets a message, and a link's text stays text", async (t) => {
  const page = await openSite(t, link("mine", "title = 'Mine'").slice(0, -4), PHONE);
  await says(page, "#news", /damaged or cut short/);
  for (const [fragment, message] of [
    [link("large", " ".repeat(17 << 20)), /limited to 16 MiB/],
    [link("crowd", "spawn = [{ kind = 'grid', columns = 1000, rows = 1000, spacing = 1 }]"), /200,?000/],
    [link("nosy", "spawn = [{ kind = 'points', file = 'NOTICES.txt' }]"), /did not come with/],
    ["#flok", /did you mean `flock`/],
  ]) {
    await follow(page, fragment);
    await says(page, "#news", message);
  }
  const markup = "<img src=missing.png><b>bold</b>";
  await follow(page, link(markup, `title = '${markup}'\ndescription = '${markup}'`));
  await until(() => page.title(), (title) => title === `${markup} – impel`);
  assert.ok((await page.textContent("#alt-text")).startsWith(markup));
  assert.equal(await page.locator("b").count(), 0);
});

test("scenes open by picker and by drop, with their data, and save by download", async (t) => {
  const page = await openSite(t, "#cloth", PHONE);
  const text = "# Mine\ntitle = 'Picked'\nspawn = [{ kind = 'points', file = 'data/three.csv' }]\n";
  const file = (name, contents) => ({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
  const picker = page.waitForEvent("filechooser");
  await frames(page);
  await press(page, "Control+O");
  await (await picker).setFiles([file("three.csv", "x,y\n0,0\n1,0\n0,1\n"), file("mine.toml", text)]);
  await says(page, "title", /^Picked/);
  await says(page, "#alt-text", /\b3\b|three/i);
  assert.equal(page.url(), SITE, "the address no longer gives this scene");
  await page.reload();
  await says(page, "title", /^Picked/);

  const downloads = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  await save(page);
  await until(() => downloads.toSorted().join(), (names) => names === "mine.toml,three.csv");

  await drop(page, "wrong.toml", "titel = 'Dropped'");
  await says(page, "#news", /wrong\.toml:1:1[^]*did you mean `title`/);
  await drop(page, "right.toml", "# Kept\ntitle = 'Dropped'\n");
  await says(page, "title", /^Dropped/);
  assert.deepEqual(await save(page), { name: "right.toml", text: "# Kept\ntitle = 'Dropped'\n" });
});

test("a scene and its data open one after the other, and what is saved names the files as they land", async (t) => {
  const scene = ["map.toml", "title = 'Map'\nspawn = [{ kind = 'points', file = 'data/dots.csv' }]\n"];
  const data = ["dots.csv", "x,y\n0,0\n1,0\n0,1\n"];
  for (const [first, second] of [[scene, data], [data, scene]]) {
    const page = await openSite(t, "#cloth");
    await drop(page, ...first);
    await says(page, "#news", /dots\.csv/);
    await drop(page, ...second);
    await says(page, "title", /^Map/);
    const saved = new Map();
    page.on("download", async (file) => saved.set(file.suggestedFilename(), readFileSync(await file.path(), "utf8")));
    await press(page, "Control+S", "Enter");
    await until(() => saved.size, (size) => size === 2);
    assert.match(saved.get("map.toml"), /file = ["']dots\.csv["']/);
    assert.equal(saved.get("dots.csv"), data[1]);
  }
});

test("half-typed text outlives its tab", async (t) => {
  const page = await openSite(t, link("draft", "title = 'Draft'\n"));
  await press(page, "Control+5");
  await page.mouse.click(1100, 120);
  await frames(page);
  await press(page, "Control+End");
  await page.keyboard.type("[[bod");
  await frames(page);
  await page.goto("about:blank");

  const later = await page.context().newPage();
  await later.goto(SITE);
  await says(later, "title", /^Draft \(unsaved\)/);
  assert.equal((await save(later)).text, "title = 'Draft'\n[[bod");
});

test("a recording in a link is played", async (t) => {
  const scene = `
    sound = { sample = "beep.wav", speeds = [4, 12] }
    body = [{ velocity = [8, 0], radius = 0.1 }]
    wall = [{ points = [[-1, -1], [-1, 1]] }, { points = [[1, -1], [1, 1]] }]`;
  const page = await openSite(t, link("beeps", scene, "beep.wav", beep()), PHONE);
  await press(page, "f");
  await hears(page);
});

test("motion is reduced for those who ask", async (t) => {
  const page = await openSite(t, "#flock", { ...PHONE, reducedMotion: "reduce" });
  await says(page, "#alt-text", /Motion is reduced/);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await until(() => page.textContent("#alt-text"), (text) => !text.includes("Motion is reduced"));
});

test("loading shows its progress, and a browser without WebGL2 is told so", async (t) => {
  const page = await newTab(t, PHONE);
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/playground_bg.wasm.xz", (route) => held.then(() => route.continue()));
  await page.goto(SITE);
  assert.ok(await page.getByRole("progressbar").isVisible());
  release();
  await says(page, "#failure", /needs WebGL2/);
  assert.equal(await page.$eval("#progress", (bar) => bar.position), 1);
});

test("a download that is cut short gets a message", async (t) => {
  const page = await newTab(t, PHONE);
  await page.route("**/playground_bg.wasm.xz", async (route) => {
    const whole = await (await route.fetch()).body();
    await route.fulfill({ body: whole.subarray(0, whole.length >> 1) });
  });
  await page.goto(SITE);
  await says(page, "#failure", /cannot start/);
});

test("a phone with small textures draws, and one with a ring switch is heard", async (t) => {
  const page = await newTab(t, PHONE);
  await page.addInitScript(() => {
    navigator.audioSession = { type: "auto" };
    const { getParameter } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
      return name === this.MAX_TEXTURE_SIZE ? 2048 : getParameter.call(this, name);
    };
  });
  const session = () => page.evaluate(() => navigator.audioSession.type);
  await visit(page, "#flock");
  await page.touchscreen.tap(40, 300);
  assert.equal(await session(), "auto", "a silent scene leaves the user's music alone");
  await follow(page, "#pong");
  await until(session, (type) => type === "playback");
});

test("the whole site is under 5 MB gzipped", (t) => {
  const site = join(WEB, "dist/site");
  const paths = readdirSync(site, { recursive: true }).map((path) => join(site, path));
  const files = paths.filter((path) => statSync(path).isFile());
  const size = files.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(size < 5_000_000);
});
