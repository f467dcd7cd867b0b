// The installed package in Node, and its size.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { WEB } from "../tools/wasm.js";
import { folder, node } from "./installed.js";

/** Checks TypeScript against the package's types, and runs it. */
function runTypeScript(source) {
  writeFileSync(join(folder, "main.ts"), source);
  const tsc = join(WEB, "node_modules/typescript/bin/tsc");
  node(tsc, "--strict", "--module", "nodenext", "--target", "es2022", "main.ts");
  return node("main.js");
}

test("a flock lines up", () => {
  const alignments = runTypeScript(`
    import { init, World } from "impel";
    await init();
    const box = { min: [0, 0], max: [60, 60] };
    const world = new World({
      bounds: { kind: "wrap", ...box },
      spawn: [{ kind: "scatter", count: 400, region: box, speed: 10, max_speed: 10, face_velocity: true }],
      force: [{ kind: "flock", radius: 10, alignment: 5 }, { kind: "wander", turn: 0.2 }],
    });
    function alignment(): number {
      const headings: Float32Array = world.headings();
      const sum = (axis: number) => headings.reduce((all, x, at) => all + (at % 2 === axis ? x : 0), 0);
      return Math.hypot(sum(0), sum(1)) / world.bodyCount;
    }
    world.step();
    const before = alignment();
    for (let frame = 0; frame < 1200; frame++) world.advance(1 / 60);
    console.log(JSON.stringify([before, alignment()]));
    // @ts-expect-error The types must be real ones.
    export const wrong: string = world.time;
  `);
  // 400 random headings have a mean of about 1/20.
  const [before, later] = JSON.parse(alignments);
  assert.ok(before < 0.2 && later > 0.8, alignments);
});

test("the examples in the manual print what they say", () => {
  for (const page of ["package/README.md", "../docs/web.md"]) {
    const blocks = [...readFileSync(join(WEB, page), "utf8").matchAll(/```js\n(.*?)```/gs)];
    const source = blocks.map(([, code]) => code).join("\n");
    const promised = [...source.matchAll(/console\.log.* \/\/ (.*)/g)].map(([, text]) => text);
    assert.ok(promised.length > 0);
    assert.deepEqual(runTypeScript(source).trim().split("\n"), promised);
  }
});

test("the engine is found by a path, or by the text of an address", () => {
  const path = "node_modules/impel/dist/wasm/impel_bg.wasm";
  for (const place of [`"${path}"`, JSON.stringify(join(folder, path)), 'import.meta.resolve("impel/impel.wasm")']) {
    const script = `import { init, World } from "impel"; await init(${place}); console.log(new World({}).rate);`;
    assert.equal(node("--input-type=module", "--eval", script), "60\n");
  }
});

test("impel/2d gives the same bits, and refuses 3D", () => {
  const printed = runTypeScript(`
    import * as both from "impel";
    import * as flat from "impel/2d";
    await Promise.all([both.init(), flat.init()]);
    const spawn = [{ kind: "scatter", count: 200, region: { center: [0, 0], radius: 30 }, max_speed: 9 }];
    const scene = { spawn, force: [{ kind: "flock", radius: 6 }, { kind: "wander" }] };
    const [one, other] = [new both.World(scene), new flat.World(scene)];
    [one, other].forEach((world) => world.advance(0.25));
    console.log(one.hash() === other.hash(), flat.World.fromSnapshot(one.snapshot()).hash() === one.hash());
    const solid = { world: { dimensions: 3 } };
    for (const load of [() => new flat.World(solid), () => flat.World.fromSnapshot(new both.World(solid).snapshot())]) {
      try {
        load();
      } catch (error) {
        if (error instanceof flat.ImpelError) console.log(error.path);
      }
    }
  `);
  assert.equal(printed, "true true\nworld.dimensions\nworld.dimensions\n");
});

test("a 2D sketch downloads under 1 MB", (t) => {
  // All of its code, which holds the engine. The bundlers' tests check that a page asks for nothing else.
  const dist = join(folder, "node_modules/impel/dist/2d");
  const files = readdirSync(dist, { recursive: true }).filter((name) => name.endsWith(".js"));
  const size = files.reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name))).length, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(size < 1_000_000);
});
