// The built site on a phone, with real touch events.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { frames, hears, link, openSite, PHONE, save, says, SIDEWAYS, until } from "./browser.js";
import { fingersOn } from "./fingers.js";

// The page is one canvas, so a control is known only by its place.
const BAR = { gallery: [34, 24], share: [135, 24], undo: [187, 24], tools: [288, 24] };
const TOOLS = ["select", "body", "spring", "rod", "chain", "wall", "emitter", "force", "erase", "shape", "pour"];

/** The place of each tool, in rows of so many buttons. */
const toolsIn = (columns, [left, top], width) => (name) => {
  const place = TOOLS.indexOf(name);
  return [left + width * (place % columns), top + 46 * Math.floor(place / columns)];
};
const UPRIGHT = {
  device: PHONE,
  tool: toolsIn(6, [35, 660], 64),
  play: [30, 755],
  middle: [195, 364],
};
const ON_ITS_SIDE = {
  device: SIDEWAYS,
  tool: toolsIn(2, [28, 75], 50),
  play: [347, 24],
  middle: [453, 207],
};

async function openPhone(t, fragment, device = PHONE) {
  const page = await openSite(t, fragment, device);
  return [page, await fingersOn(page)];
}

const textOf = async (page) => (await save(page)).text;
const count = (text, list) => text.split(`[[${list}]]`).length - 1;

for (const [name, { device, tool, play, middle }] of Object.entries({ upright: UPRIGHT, sideways: ON_ITS_SIDE })) {
  test(`a finger builds with every tool, ${name}`, async (t) => {
    const [page, fingers] = await openPhone(t, "#cradle", device);
    const at = (right, down) => [middle[0] + right, middle[1] + down];
    for (const place of [BAR.gallery, [80, 100], tool("rod")]) await fingers.tap(place);
    await fingers.swipe(at(-100, -120), at(-20, -120));
    for (const [name, from, to] of [
      ["spring", at(-20, -120), at(-20, -40)],
      ["chain", at(60, -120), at(140, -100)],
      ["wall", at(-140, 90), at(140, 110)],
      ["emitter", at(-140, 0), at(-110, -20)],
      ["force", at(110, 0), at(150, 0)],
      ["body", at(20, 40), at(20, 40)],
      ["body", at(-60, 40), at(-60, 40)],
      ["erase", at(20, 40), at(20, 40)],
    ]) {
      await fingers.tap(tool(name));
      await fingers.swipe(from, to);
    }
    const built = await textOf(page);
    const lists = ["body", "spring", "spawn", "wall", "emitter", "force"];
    assert.deepEqual(lists.map((list) => count(built, list)), [4, 2, 1, 1, 1, 2], built);

    await fingers.tap(tool("select"));
    await fingers.swipe(at(-60, 40), at(-60, 0));
    assert.notEqual(await textOf(page), built, "a drag at the start edits the scene");
    await fingers.tap(BAR.undo);
    assert.equal(await textOf(page), built);

    await fingers.tap(tool("shape"));
    for (const corner of [at(40, -60), at(100, -60), at(70, -20), at(40, -60)]) await fingers.tap(corner);
    assert.match(await textOf(page), /kind = "shape"/);
    await fingers.tap(play);
    await until(() => page.textContent("#alt-text"), (text) => !text.includes("Paused"));
    await fingers.tap(tool("pour"));
    await fingers.swipe(at(0, -140), at(30, -140));
    assert.match(await textOf(page), /kind = "fluid"/);
  });
}

test("each tap on Soundrop acts once, and a finger draws anywhere and shares it", async (t) => {
  const [page, fingers] = await openPhone(t, "#soundrop");
  await fingers.swipe([40, 330], [120, 360]);
  await fingers.swipe([200, 600], [330, 640]);
  await says(page, "#alt-text", /18 lines/);
  await hears(page);
  await fingers.tap([100, 704]);
  await says(page, "#alt-text", /Gravity: 12.5\./);
  await fingers.tap(BAR.undo);
  await fingers.tap(BAR.undo);
  await says(page, "#alt-text", /17 lines.*Gravity: 10\./);
  await fingers.tap([80, 345], 2);
  await says(page, "#alt-text", /16 lines/);
  await fingers.tap([355, 750]);
  assert.doesNotMatch(await says(page, "#alt-text", / 0 lines/), /sixteen/);
  await fingers.tap(BAR.share);
  await says(page, "#news", /link is copied/);
});

for (const [name, device, left, right] of [
  // Each side's places for a high paddle and a low one. Upright, the left side is at the bottom.
  ["upright", PHONE, [[60, 600], [330, 600]], [[60, 130], [330, 130]]],
  ["sideways", SIDEWAYS, [[260, 80], [260, 340]], [[700, 80], [700, 340]]],
]) {
  test(`two fingers play Pong, ${name}`, async (t) => {
    const [page, fingers] = await openPhone(t, "#pong", device);
    const paddles = (left, right) =>
      says(page, "#alt-text", new RegExp(`left paddle, \\w+, is ${left}, played by you.*right paddle, \\w+, is ${right}, played by you`));
    await fingers.land(1, left[0]);
    await fingers.land(2, right[1]);
    await paddles("high", "low");
    await fingers.move(2, right[0]);
    await paddles("high", "high");
    await fingers.move(1, left[1]);
    await paddles("low", "high");
    await fingers.lift(1);
    await fingers.move(2, right[1]);
    await says(page, "#alt-text", /right paddle, \w+, is low, played by you/);
  });
}

test("Pong's twists and New match are tapped, and the hint about sound hides no score", async (t) => {
  const won = `toy = { kind = "pong", twist = [{ name = "calm" }], state = { left.score = 7, interval = 0 } }
    sound.hits = false`;
  const [page, fingers] = await openPhone(t, link("won", won));
  assert.ok((await page.locator("#sound-hint").boundingBox()).y >= 776, "it lies under the buttons");
  await fingers.tap([50, 750]);
  await says(page, "#alt-text", /has won.*Twists: calm/);
  assert.doesNotMatch(await page.title(), /unsaved/);
  await fingers.tap([145, 750]);
  await says(page, "#alt-text", /^Left 0, right 0/);
});

test("a finger moves the instrument's ring and changes its mode", async (t) => {
  const [page, fingers] = await openPhone(t, "#instrument");
  await fingers.swipe([200, 300], [40, 680]);
  await fingers.tap([245, 750]);
  await says(page, "#alt-text", /Chain mode\. The \w+ ring is at the bottom left/);
});

test("in the inspector a swipe scrolls, a slide sets and a long press explains", async (t) => {
  const scene = "[[force]]\nkind = 'drag'\nlinear = 1\n".repeat(4);
  const [page, fingers] = await openPhone(t, link("air", scene), { ...PHONE, reducedMotion: "reduce" });
  const [slider, number] = [[230, 572], [310, 572]];
  const look = () => page.screenshot({ clip: { x: 0, y: 440, width: 370, height: 280 } });
  await fingers.tap(BAR.tools);
  const before = await look();

  await fingers.land(1, number);
  await sleep(700);
  await frames(page);
  await fingers.lift(1);
  assert.notDeepEqual(await look(), before, "the help stays after the finger lifts");
  assert.equal(await textOf(page), scene);

  await fingers.swipe(slider, [slider[0] + 30, slider[1] + 8]);
  const changed = await textOf(page);
  assert.match(changed, /^\[\[force]]\nkind = 'drag'\nlinear = [234]/);

  for (const [x, y] of [number, slider]) {
    await fingers.swipe([60, 460], [60, 720]);
    await sleep(1000);
    const top = await look();
    await fingers.swipe([x, y], [x + 8, y - 100]);
    assert.notDeepEqual(await look(), top);
    assert.equal(await textOf(page), changed);
  }
});

test("a pinch that starts on a body zooms, and leaves the body where it is", async (t) => {
  const scene = "view = { min = [-5, -5], max = [5, 5] }\nbody = [{ name = 'ball', radius = 1 }]\n";
  const [page, fingers] = await openPhone(t, link("ball", scene));
  const [x, y] = UPRIGHT.middle;
  await fingers.land(1, [x, y - 20]);
  await fingers.land(2, [x, y + 20]);
  for (const spread of [30, 45, 60]) {
    await fingers.move(1, [x, y - spread]);
    await fingers.move(2, [x, y + spread]);
  }
  await fingers.lift(2);
  await fingers.move(1, [x + 90, y]);
  await fingers.lift(1);
  assert.doesNotMatch((await save(page, "Control+Shift+R")).text, /"hold"|"place"/);
  // The ball was 39 pixels in radius, and is now about three times that.
  await fingers.tap([x + 95, y]);
  await says(page, "#alt-text", /ball, which is selected/);
});
