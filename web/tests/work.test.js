// No tab, reload, shortcut or bad file costs the user any work.

import assert from "node:assert/strict";
import { test } from "node:test";

import { comeBack, drop, frames, link, openSite, press, save, says, SITE, until, visit } from "./browser.js";

/** Where the inspector has the first number of a scene's one force. */
const LINEAR = [1210, 157];

const offered = (page) => page.locator("#draft-list a:visible").allTextContents();

/** Adds to the end of the scene's text. */
async function append(page, text) {
  await press(page, "Control+5");
  await page.mouse.click(1100, 120);
  await frames(page);
  await press(page, "Control+End");
  await page.keyboard.type(text);
  await says(page, "title", /unsaved/);
}

test("each document has a draft of its own, and they are offered", async (t) => {
  let page = await openSite(t, link("tune", "title = '<b>Tune</b>'\n"));
  await append(page, "# mine");
  page = await comeBack(page, "#pong");
  assert.match((await offered(page)).join(), /^<b>Tune<\/b>, /);
  await append(page, "# rules");

  page = await comeBack(page);
  await says(page, "title", /Pong.*unsaved/);
  await page.click("#close-drafts");
  assert.deepEqual(await offered(page), []);
  await press(page, "Control+D");
  await page.click("#draft-list a");
  await says(page, "title", /Tune.*unsaved/);
  assert.equal(page.url(), SITE);
  await frames(page);
  assert.equal((await save(page)).text, "title = '<b>Tune</b>'\n# mine");
  await says(page, "title", /Tune<\/b> – /);

  page = await comeBack(page, "#flock");
  assert.deepEqual((await offered(page)).map((text) => /Pong/.test(text)), [true], "the saved one is no draft");
  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: /^Delete/ }).click();
  assert.deepEqual(await offered(await comeBack(page, "#flock")), []);
});

test("two tabs that take up one draft do not overwrite each other", async (t) => {
  const first = await openSite(t, link("one", "title = 'One'\n"));
  await append(first, "# a");
  const drafts = () => first.evaluate(() => Object.values(localStorage).map((text) => JSON.parse(text).unsaved));
  await until(drafts, ([text]) => text?.endsWith("# a"));
  const second = await visit(await first.context().newPage());
  await press(second, "Control+G");
  await append(second, "b");
  await first.bringToFront();
  await first.keyboard.type("c");
  await until(drafts, (texts) => texts.map((text) => text.slice(-2)).sort().join() === "ab,ac");
});

test("a draft that the first release kept still opens", async (t) => {
  let page = await openSite(t, "#cloth");
  const draft = JSON.stringify({ saved: link("old", "title = 'Old'").slice(1), unsaved: "title = 'Older'" });
  await page.evaluate((draft) => localStorage.setItem("impel draft /dist/site/", draft), draft);
  page = await comeBack(page);
  await says(page, "title", /^Older \(unsaved\)/);
});

test("a replay is saved by its key, and outlives a reload and a link", async (t) => {
  const page = await openSite(t, "#instrument");
  await page.evaluate(() => {
    window.unclaimed = [];
    addEventListener("keydown", (event) => {
      const isShortcut = event.ctrlKey && event.key.length === 1;
      setTimeout(() => isShortcut && !event.defaultPrevented && window.unclaimed.push(event.key));
    }, { capture: true });
  });
  await press(page, "2", "Control+B", "Control+F");
  const replay = await save(page, "Control+Shift+R");
  assert.match(replay.text, /^\{"impel_replay":2/);
  assert.deepEqual(await page.evaluate(() => window.unclaimed), ["F"], "only the browser's own key is left to it");

  // The scene starts as a swarm, so only the recorded key can make a chain.
  await drop(page, replay.name, replay.text);
  await until(() => page.url(), (url) => url === SITE);
  await page.reload();
  await says(page, "#alt-text", /Chain mode/);
  await press(page, "Control+K");
  await says(page, "#news", /link is copied/);
  const friend = await openSite(t, new URL(page.url()).hash);
  await says(friend, "#alt-text", /Chain mode/);
  const hash = (text) => /"kind":"hash".*(?=\n.*"end")/.exec(text)[0];
  await until(() => save(friend, "Control+Shift+R"), ({ text }) => hash(text) === hash(replay.text));
});

test("a link holds the instrument's mode", async (t) => {
  const page = await openSite(t, "#instrument");
  await press(page, "2", "Control+K");
  await says(page, "#news", /link is copied/);
  const friend = await openSite(t, new URL(page.url()).hash);
  assert.match(await friend.textContent("#alt-text"), /Chain mode/);
});

test("a link holds a number that has just been typed", async (t) => {
  const page = await openSite(t, link("air", "[[force]]\nkind = 'drag'\nlinear = 1\n"));
  await page.mouse.click(...LINEAR);
  await frames(page);
  await page.keyboard.type("42");
  await press(page, "Control+K");
  await says(page, "#news", /link is copied/);
  assert.match((await save(await openSite(t, new URL(page.url()).hash))).text, /linear = 42\n/);
});

test("a bad data file is refused, and the scene outlives a reload", async (t) => {
  const text = "title = 'Dots'\nspawn = [{ kind = 'points', file = 'dots.csv' }]\n";
  const page = await openSite(t, link("dots", text, "dots.csv", "x,y\n0,0\n1,0\n0,1\n"));
  await drop(page, "dots.csv", "x,y\n1,two\n");
  await says(page, "#news", /dots\.csv:2/);
  await page.reload();
  await says(page, "title", /^Dots/);
  await says(page, "#alt-text", /\b3\b|three/i);
});

test("a scene with an error opens, waits through a reload, and starts when its file comes", async (t) => {
  const page = await openSite(t, "#cloth");
  await drop(page, "mine.toml", "title = 'Mine'\nspawn = [{ kind = 'points', file = 'dots.csv' }]\n");
  await says(page, "#news", /dots\.csv.*did not come/);
  await page.reload();
  await says(page, "title", /^mine\.toml/);
  await drop(page, "dots.csv", "x,y\n0,0\n1,0\n0,1\n");
  await says(page, "title", /^Mine/);
});
