// The p5.js and three.js examples run, and move.

import { test } from "node:test";

import { frames, newTab, ROOT, until } from "./browser.js";

for (const library of ["p5", "three"]) {
  test(`the ${library}.js sketch moves`, async (t) => {
    const page = await newTab(t, { viewport: { width: 640, height: 400 } });
    await page.goto(`${ROOT}examples/${library}/`);
    await page.click("canvas");
    await frames(page);
    const first = await page.screenshot();
    await until(async () => first.equals(await page.screenshot()), (isSame) => !isSame);
  });
}
