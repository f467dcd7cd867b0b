// Tracks, measures, rules and grids in the npm package. Expected values come from arithmetic.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ImpelError, init, World } from "../package/dist/2d/index.js";

await init();

const GAME = {
  values: { score: 0, gain: 1 },
  body: [{ name: "ball", velocity: [6, 0] }],
  measure: [{ name: "front", kind: "max", value: "x" }],
  rule: [
    { when: "key", key: "left", add: { score: "gain" } },
    { when: "press", set: { "body.ball.position": ["pointer_x", 0] } },
    { when: "time", every: 0.125, add: { score: 100 } },
  ],
};

test("runs rules, and resumes them from a clone, a save and a snapshot", () => {
  const world = new World(GAME);
  world.setValue("gain", 5);
  world.key("ArrowLeft");
  world.pointer("press", 10, 0);
  for (const copy of [world.clone(), new World(world.save()), World.fromSnapshot(world.snapshot()), world]) {
    copy.advance(0.25);
    assert.deepEqual(copy.measures(), { front: 11.5, score: 205, gain: 5 });
  }
});

test("takes a track while it runs, and refuses bad ones", () => {
  const world = new World(GAME);
  world.add("track", { set: "values.gain", formula: "7 + front" });
  world.step();
  assert.equal(world.measures().gain, 7);
  for (const wrong of [
    () => world.add("track", { set: "values.gian", formula: "t" }),
    () => world.setValue("front", 1),
    () => world.setValue("gain", NaN),
    () => world.setValue("gain", "1"),
    () => world.pointer("poke", 0, 0),
  ]) {
    assert.throws(wrong, ImpelError);
  }
});

test("reads and writes a grid", () => {
  const world = new World({ grid: [{ name: "heat", min: [0, 0], max: [2, 1], table: [[1, 2]] }] });
  assert.deepEqual(world.grid("heat"), { min: [0, 0], max: [2, 1], counts: [2, 1], cells: Float32Array.of(1, 2) });
  world.setGridCells("heat", [3, 4]);
  assert.throws(() => world.setGridCells("heat", [5]), ImpelError);
  assert.deepEqual([...world.grid("heat").cells], [3, 4]);
});
