// Takes the manual's pictures of a phone, from the built site, into the present folder.

import { test } from "node:test";

import { frames, openSite, PHONE, press } from "../tests/browser.js";
import { fingersOn } from "../tests/fingers.js";

/** Each picture's scene, and then the key and the two ends of each stroke that is made on it. */
const PICTURES = [
  ["#soundrop", [["Escape", [250, 420], [370, 380]], ["Escape", [60, 540], [220, 590]]]],
  ["#pong", [["4", [90, 600], [120, 600]]]],
  ["#cradle", [
    ["Control+J", [0, 0], [0, 0]],
    ["4", [110, 150], [220, 150]],
    ["3", [220, 150], [220, 300]],
    ["5", [270, 120], [370, 240]],
    ["6", [30, 520], [360, 600]],
  ]],
];

// The browser's helpers clean up after a test, so this is one.
test("the pictures", async (t) => {
  for (const [number, [scene, strokes]] of PICTURES.entries()) {
    const page = await openSite(t, scene, PHONE);
    const fingers = await fingersOn(page);
    for (const [key, from, to] of strokes) {
      await press(page, key);
      await fingers.swipe(from, to);
    }
    await frames(page, 30);
    await page.screenshot({ path: `${number}.png` });
    await page.close();
  }
});
