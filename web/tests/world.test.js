// The npm package's API. Expected values come from arithmetic.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ImpelError, init, World } from "../package/dist/index.js";

assert.throws(() => new World(), /await init\(\)/);
await assert.rejects(init(new Uint8Array([1, 2, 3])), WebAssembly.CompileError);
await init();

const near = (actual, expected) =>
  expected.forEach((number, at) => assert.ok(Math.abs(actual[at] - number) < 1e-4, `${actual} ≠ ${expected}`));
const run = (world, steps) => Array.from({ length: steps }, () => world.step());

const HANGING = {
  body: [
    { name: "hook", fixed: true },
    { name: "weight", group: "loads", position: [0, -12], mass: 2, radius: 0.5 },
  ],
  spring: [{ a: "hook", b: "weight", rest: 10, stiffness: 16 }],
  force: [{ kind: "gravity", acceleration: [0, -10] }],
};

test("explains each force, and steps by their sum", () => {
  const world = new World(HANGING);
  const forces = { gravity: [0, -20], springs: [0, 32] };
  assert.deepEqual(world.explain("weight"), {
    step: 0,
    bodies: [{ id: 1, name: "weight", forces, total: [0, 12] }],
  });
  assert.equal(world.totals().elastic, (16 * 2 ** 2) / 2);
  world.step();
  near(world.velocities(), [0, 0, 0, 6 / 60]);
  // A linked body takes Verlet's step, and so moves by half its acceleration times dt².
  near(world.positions({ group: "loads" }), [0, -12 + 3 / 3600]);
  near(world.positions({ group: "loads", fraction: 0.5 }), [0, -12 + 1.5 / 3600]);
  near(world.springEnds(), [0, 0, 0, -12 + 3 / 3600]);
  assert.deepEqual([[...world.ids()], [...world.radii()]], [[0, 1], [0, 0.5]]);
});

test("text and an object are the same scene, in 3D too", () => {
  const worlds = [
    new World("[world]\ndimensions = 3\n[[body]]\nposition = [1, 2, 3]\nvelocity = [60, 0, -0.5]"),
    new World({
      world: { dimensions: 3, seed: undefined },
      body: [{ position: new Float32Array([1, 2, 3]), velocity: [60, 0, -0.5] }],
    }),
  ];
  worlds.forEach((world) => world.step());
  assert.equal(worlds[0].hash(), worlds[1].hash());
  assert.equal(worlds[1].dimensions, 3);
  assert.ok(worlds[1].positions() instanceof Float32Array);
  near(worlds[1].positions(), [2, 2, 3 - 0.5 / 60]);
});

test("advances by frame time, and reports what it drops", () => {
  const world = new World();
  assert.deepEqual(world.advance(0.025), { steps: 1, skipped: 0 });
  near([world.fraction, world.time], [0.5, 1 / 60]);
  assert.deepEqual(world.advance(1), { steps: 15, skipped: 0.75 });
  assert.equal(world.steps, 16);
});

test("adds, changes, pushes and removes bodies and springs", () => {
  const world = new World();
  const [a, b] = [world.addBody(), world.addBody({ name: "b", position: [3, 4], mass: 2 })];
  const spring = world.addSpring({ a, b: "b", rest: 0, stiffness: 1 });
  world.editSpring(spring, { stiffness: 2 });
  near(world.explain(a).bodies[0].total, [6, 8]);
  assert.equal(world.explain(a).bodies[0].name, null);
  world.removeSpring(spring);

  world.applyImpulse("b", [4, 0]);
  world.editBody(b, { mass: undefined, radius: 3 });
  world.applyForce(b, [0, 60]);
  world.setPosition(a, [9, 9]);
  world.setVelocity(a, [0, 60]);
  world.step();
  near(world.body("b").velocity, [2, 1]);
  near(world.body(a).position, [9, 10]);
  assert.deepEqual([world.body(b).mass, world.body(b).radius], [1, 3]);

  world.removeBody(a);
  assert.deepEqual([world.body(a), world.bodyCount, world.springCount], [undefined, 1, 0]);
  assert.throws(() => world.removeBody(a), /body 0 is not in this world/);
  assert.equal(world.addBody(), 2);
});

test("changes any value by its path, and keeps what is running", () => {
  const world = new World(HANGING);
  const added = world.addBody({ velocity: [3, 0] });
  const total = () => world.explain(added).bodies[0].total;
  world.set("force.gravity.acceleration.y", -1);
  assert.deepEqual(world.get("force.gravity.acceleration"), [0, -1]);
  assert.equal(world.add("force", { kind: "constant", force: [5, 0] }), "force.constant");
  near(total(), [5, -1]);
  world.remove("force.gravity");
  near(total(), [5, 0]);

  assert.throws(() => world.set("world.seed", 7), /restart: true/);
  assert.equal(world.bodyCount, 3);
  world.set("world.seed", 2n ** 60n, { restart: true });
  assert.deepEqual([world.bodyCount, world.get("world.seed")], [2, 2n ** 60n]);
});

test("reports a hit at its exact time", () => {
  const world = new World({
    body: [{ position: [0, 1.5], velocity: [0, -10], radius: 0.45 }],
    wall: [{ name: "floor", points: [[-1, 0], [1, 0]] }],
  });
  world.advance(0.2);
  const [hit, ...others] = world.events();
  assert.deepEqual([hit.kind, hit.body, hit.other, others], ["hit", 0, "floor", []]);
  near([hit.time, hit.speed, ...hit.normal], [0.105, 10, 0, 1]);
});

test("a clone and a saved world go on bit for bit", () => {
  const world = new World(HANGING);
  run(world, 10);
  const copies = [world.clone(), new World(world.save())];
  [world, ...copies].forEach((each) => run(each, 50));
  assert.deepEqual(copies.map((copy) => copy.hash()), [world.hash(), world.hash()]);
  world.free();
  assert.throws(() => world.step(), /freed/);
  copies[0].step();
});

test("reads the data files that it is given, and no others", () => {
  const scene = { spawn: [{ kind: "points", file: "package.json" }] };
  near(new World(scene, { files: { "package.json": "x,y\n1,2\n3,4\n" } }).positions(), [1, 2, 3, 4]);
  assert.throws(() => new World(scene), /did not come with the scene/);
});

test("a name is one node however its accent is stored, and a lookalike is flagged", () => {
  const scene = { spawn: [{ kind: "graph", file: "links.csv", spring: { stiffness: 1 } }] };
  const graph = (rows) => new World(scene, { files: { "links.csv": `source,target\n${rows}\n` } });
  const accented = graph("caf\u00e9,bar\ncafe\u0301,inn");
  assert.equal(accented.bodyCount, 3);
  assert.ok(accented.body("caf\u00e9"));
  const ligature = graph("\ufb01sh,bar\nfish,inn");
  assert.equal(ligature.bodyCount, 4);
  assert.match(ligature.warnings().join(), /`\ufb01sh` and `fish`/);
});

test("an error has its place and its fix", () => {
  const load = () => new World("[[body]]\nmas = 2\n", { name: "mine.toml" });
  assert.throws(load, ImpelError);
  const place = { file: "mine.toml", line: 2, column: 1 };
  assert.throws(load, { name: "ImpelError", help: "did you mean `mass`?", place });
});

test("bad arguments are refused, and change nothing", () => {
  const world = new World(HANGING);
  const loop = {};
  loop.again = loop;
  const before = world.save();
  for (const [mistake, words] of [
    [() => new World(7), /a scene's text, or an object/],
    [() => new World(loop), /nesting is limited/],
    [() => new World({ spawn: [{ kind: "grid", columns: 3000, rows: 3000, spacing: 1 }] }), /2000000|2,000,000/],
    [() => new World("", { files: { a: 7 } }), /text or bytes/],
    [() => world.addBody({ position: [NaN, 0] }), /position/],
    [() => world.addBody({ mass: () => 1 }), /mass: expected plain data, not function/],
    [() => world.editBody("weight", { mas: 1 }), /did you mean `mass`/],
    [() => world.setPosition("weight", [1, 2, 3]), /position/],
    [() => world.setVelocity(-1, [0, 0]), /body/],
    [() => world.advance(undefined), /cannot count a frame/],
    [() => world.positions({ group: "load" }), /did you mean `loads`/],
    [() => world.positions({ fraction: 2 }), /from 0 to 1/],
    [() => world.set(7, 1), /path: expected text/],
    [() => world.set("body.weight.mass", -1), /mass/],
    [() => world.add("force", { kind: "gravty" }), /did you mean `gravity`/],
  ]) {
    assert.throws(mistake, { name: "ImpelError", message: words }, String(mistake));
  }
  assert.equal(world.save(), before);
});

test("a data file may be in UTF-16 or Windows-1252", () => {
  const table = "name,x,y\nZoë,1,2\n";
  for (const bytes of [Buffer.from(`\ufeff${table}`, "utf16le"), Buffer.from(`\ufeff${table}`, "utf16le").swap16(), Buffer.from(table, "latin1")]) {
    const world = new World({ spawn: [{ kind: "points", file: "p.csv" }] }, { files: { "p.csv": bytes } });
    assert.deepEqual(world.body("Zoë").position, [1, 2]);
  }
});
