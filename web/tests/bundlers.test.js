// The installed package under the usual bundlers, with no settings.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as esbuild from "esbuild";
import * as vite from "vite";

import { serve } from "../tools/serve.js";
import { DESKTOP, newTab, says } from "./browser.js";
import { folder, node } from "./installed.js";

const sketch = `import { init, World } from "impel";
  init().then(() => {
    const world = new World({ body: [{ velocity: [60, 0] }] });
    world.step();
    const report = \`at \${world.positions()}\`;
    if (globalThis.document) document.title = report;
    else console.log(report);
  });`;
const html = (script) => `<!doctype html><title></title><link rel="icon" href="data:,"><script ${script}></script>`;
writeFileSync(join(folder, "sketch.js"), sketch);
writeFileSync(join(folder, "index.html"), html('type="module" src="sketch.js"'));

/** Runs a page to its result. It must not ask for the engine's file, since the code holds that. */
async function runs(t, root, path = "") {
  const page = await newTab(t, DESKTOP, root);
  const asked = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.goto(root + path);
  await says(page, "title", /^at 1,0$/);
  await page.close();
  assert.doesNotMatch(asked.join(), /\.wasm/);
}

async function served(t) {
  const server = await serve(folder);
  t.after(server.close);
  return server.url;
}

for (const format of ["esm", "iife"]) {
  test(`esbuild's ${format}`, async (t) => {
    const outfile = join(folder, `${format}.js`);
    await esbuild.build({ entryPoints: [join(folder, "sketch.js")], bundle: true, format, outfile, logLevel: "error" });
    writeFileSync(join(folder, `${format}.html`), html(`type="module" src="${format}.js"`));
    await runs(t, await served(t), `${format}.html`);
    assert.equal(node(outfile), "at 1,0\n");
  });
}

test("esbuild takes only the 2D engine for impel/2d", async () => {
  writeFileSync(join(folder, "flat.js"), sketch.replace('"impel"', '"impel/2d"'));
  const outfile = join(folder, "flat-bundle.js");
  const entryPoints = [join(folder, "flat.js")];
  const { metafile } = await esbuild.build({ entryPoints, bundle: true, format: "esm", outfile, metafile: true });
  assert.deepEqual(Object.keys(metafile.inputs).filter((path) => !/dist.2d|flat\.js/.test(path)), []);
  assert.equal(node(outfile), "at 1,0\n");
});

test("Vite's dev server", async (t) => {
  const server = await vite.createServer({ root: folder, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await runs(t, (await server.listen()).resolvedUrls.local[0]);
});

test("Vite's build", async (t) => {
  await vite.build({ root: folder, base: "./", logLevel: "error" });
  await runs(t, await served(t), "dist/");
});
