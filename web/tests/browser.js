// Headless Chromium on the built files. The site is served under a sub-path, dist/site.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync } from "node:zlib";

import { chromium } from "playwright-core";

import { serve } from "../tools/serve.js";
import { WEB } from "../tools/wasm.js";

/** In milliseconds. Only a failing test waits this long. */
const PATIENCE = 45_000;

export const DESKTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...PHONE, viewport: { width: 800, height: 390 } };

/** The program that a variable names, or else the first of `names` on the path. */
export function findProgram(variable, names) {
  const folders = process.env.PATH.split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env[variable] ?? paths.find(existsSync) ?? assert.fail(`set ${variable} to its path`);
}

const server = await serve(WEB);
const browser = await chromium.launch({
  executablePath: findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
  args: [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
after(async () => {
  await browser.close();
  server.close();
});

export const ROOT = server.url;
export const SITE = `${ROOT}dist/site/`;

/** Runs in the page: listens to whatever is sent to the speakers. */
function tapSpeakers() {
  const { connect } = AudioNode.prototype;
  window.loudest = 0;
  AudioNode.prototype.connect = function (target) {
    const analyser = new AnalyserNode(this.context, { fftSize: 32768 });
    const samples = new Float32Array(analyser.fftSize);
    window.synthesiser = this;
    connect.call(this, analyser);
    setInterval(() => {
      analyser.getFloatTimeDomainData(samples);
      window.loudest = samples.reduce((most, sample) => Math.max(most, sample), window.loudest);
    }, 100);
    return connect.call(this, target);
  };
}

/** A new user's tab. Any error in the console, or request to another server, fails the test. */
export async function newTab(t, device = DESKTOP, root = ROOT) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ ...device, permissions });
  const faults = [];
  context.setDefaultTimeout(PATIENCE);
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("request", (request) => request.url().includes(root) || faults.push(request.url()));
  await context.addInitScript(tapSpeakers);
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context.newPage();
}

export async function openSite(t, fragment = "", device = DESKTOP) {
  return visit(await newTab(t, device), fragment);
}

/** Closes a tab, and opens the site in another of the same user. */
export async function comeBack(page, fragment = "") {
  await page.goto("about:blank");
  const later = await page.context().newPage();
  await page.close();
  return visit(later, fragment);
}

export async function visit(page, fragment = "") {
  await page.goto(SITE + fragment);
  return waitForSite(page);
}

export async function waitForSite(page) {
  await says(page, "#alt-text", /./);
  // A panel takes a frame or two to find its size, and until then cannot be clicked.
  await frames(page);
  return page;
}

/** Reads something until it passes a check, and returns it. */
export async function until(read, passes) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    const value = await read();
    if (passes(value)) return value;
    assert.ok(Date.now() < deadline, `gave up waiting, at: ${value}`);
    await sleep(100);
  }
}

export const says = (page, selector, pattern) =>
  until(() => page.$eval(selector, (element) => element.textContent), (text) => pattern.test(text));

export const hears = (page) => until(() => page.evaluate(() => window.loudest), (peak) => peak > 0.02);

/** Lets the playground see what has been done so far, however slowly it is drawing. */
export async function frames(page, count = 3) {
  for (let frame = 0; frame < count; frame++) {
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await frames(page);
  }
}

/** Saves as a user would, and returns the name and text of what was downloaded. */
export async function save(page, key = "Control+Shift+S") {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page, key, "Enter"),
  ]);
  const chunks = await (await download.createReadStream()).toArray();
  return { name: download.suggestedFilename(), text: Buffer.concat(chunks).toString() };
}

/** A link, made from the description of its format. */
export function link(...fields) {
  const parts = fields.flatMap((field) => {
    const [bytes, length] = [Buffer.from(field), Buffer.alloc(4)];
    length.writeUInt32LE(bytes.length);
    return [length, bytes];
  });
  return `#v1.${deflateSync(Buffer.concat(parts)).toString("base64url")}`;
}

export async function drop(page, name, contents) {
  const dataTransfer = await page.evaluateHandle(([name, contents]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([contents], name));
    return transfer;
  }, [name, contents]);
  await page.dispatchEvent("#canvas", "drop", { dataTransfer });
}
