// `node same-bits.js IMPEL IMPEL_FOR_AARCH64` runs every built-in scene on this machine, under qemu,
// in the site's WebAssembly and in the npm package's, and compares them.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { promisify } from "node:util";

import { init, World } from "../package/dist/index.js";
import * as site from "../site/src/wasm/playground.js";
import { WEB } from "../tools/wasm.js";

/** Emulation is slow, so a large scene takes fewer steps. */
const [MOST_STEPS, LEAST_STEPS, BODY_STEPS] = [600, 30, 100_000];
const SCENES = join(WEB, "../crates/impel-stage/scenes");

const [native, arm] = process.argv.slice(2);
const x86 = (...args) => promisify(execFile)(native, args);
const aarch64 = (...args) =>
  promisify(execFile)("qemu-aarch64", ["-L", "/usr/aarch64-linux-gnu", arm, ...args]);

await init();
site.initSync({ module: readFileSync(join(WEB, "site/src/wasm/playground_bg.wasm")) });
const files = Object.fromEntries(readdirSync(SCENES).map((name) => [name, readFileSync(join(SCENES, name))]));
const folder = mkdtempSync(join(tmpdir(), "impel-"));
after(() => rmSync(folder, { recursive: true }));

let made = 0;
/** The file that a command writes, when its last argument is that file's name. */
async function written(impel, args, ending) {
  const path = join(folder, `${made++}.${ending}`);
  await impel(...args, path);
  return readFileSync(path);
}

async function summary(impel, scene, steps) {
  const args = ["run", scene, `--steps=${steps}`, "-o", join(folder, `${made++}.npy`), "--summary"];
  return JSON.parse(await written(impel, args, "json"));
}

function inPackage(text, steps) {
  const world = new World(text, { files });
  while (world.steps < steps) world.step();
  return world.hash();
}

describe("every built-in scene has one hash", { concurrency: 2 }, () => {
  assert.ok(site.gallery().length > 0);
  for (const scene of site.gallery()) {
    test(scene, async (t) => {
      const { bodies } = await summary(x86, scene, 0);
      const steps = Math.max(LEAST_STEPS, Math.min(MOST_STEPS, Math.floor(BODY_STEPS / bodies)));
      const { hash } = await summary(x86, scene, steps);
      t.diagnostic(`${hash} after ${steps} steps`);
      assert.equal((await summary(aarch64, scene, steps)).hash, hash, "aarch64");
      assert.equal(site.fingerprint(scene, steps), hash, "the site");
      // The package has the engine alone, without the toys' rules.
      const text = files[`${scene}.toml`].toString();
      if (!text.includes("[toy]")) assert.equal(inPackage(text, steps), hash, "the package");
    });
  }
});

test("pictures and sound have the same bytes on aarch64", async () => {
  for (const [scene, ending] of [["cloth", "png"], ["soundrop", "wav"], ["nocturne", "wav"]]) {
    const args = ["render", scene, "--seconds=2", "-o"];
    const [ours, theirs] = await Promise.all([x86, aarch64].map((impel) => written(impel, args, ending)));
    assert.ok(ours.equals(theirs), ending);
  }
});

test("the package words an error as the command line does", async () => {
  const [name, text] = [join(folder, "wrong.toml"), '[[force]]\nkind = "flock"\nradius = -1\n'];
  writeFileSync(name, text);
  const { stderr } = await x86("check", name).catch((failure) => failure);
  assert.throws(() => new World(text, { name }), ({ message }) => stderr.startsWith(`error: ${message}\n`));
});
