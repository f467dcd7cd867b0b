// What a game asks of the npm package. Expected values come from arithmetic.

import assert from "node:assert/strict";
import { test } from "node:test";

import { init, World } from "../package/dist/2d/index.js";

await init();

const run = (world, steps) => Array.from({ length: steps }, () => (world.step(), world.events())).flat();
const near = (actual, expected, within = 1e-4) => assert.ok(Math.abs(actual - expected) < within, `${actual} ≠ ${expected}`);

const FIELD = {
  body: [
    { name: "turret", position: [0, 0], radius: 1 },
    { group: "enemies", position: [3, 4], radius: 1 },
    { group: "enemies", position: [10, 0], radius: 2 },
    { group: "friends", position: [4, 0], radius: 0.5 },
  ],
  wall: [{ name: "fence", points: [[-6, -9], [-6, 9]] }],
};

test("finds bodies by place, with filters", () => {
  const world = new World(FIELD);
  assert.deepEqual(world.nearest([0, 0]), { id: 0, distance: -1 });
  assert.deepEqual(world.nearest([0, 0], { skip: "turret" }), { id: 3, distance: 3.5 });
  assert.equal(world.nearest([0, 0], { group: "enemies", range: 3 }), undefined);
  assert.deepEqual(world.kNearest([0, 0], 5, { group: "enemies" }), [{ id: 1, distance: 4 }, { id: 2, distance: 8 }]);
  assert.deepEqual([...world.withinBall([0, 0], 4.5, { skip: 0 })], [1, 3]);
  assert.deepEqual([...world.withinBox([2, -1], [9, 1])], [2, 3]);
});

test("casts rays at bodies and walls", () => {
  const world = new World(FIELD);
  const east = world.cast([0, 0], [1, 0], { group: "enemies" });
  assert.deepEqual([east.other, east.normal[0]], [2, -1]);
  near(east.distance, 8);
  near(world.cast([0, 0], [1, 0], { cast_by: "turret", radius: 1 }).distance, 2.5);
  assert.equal(world.cast([0, 0], [-1, 0]).other, "fence");
  assert.equal(world.cast([0, 0], [-1, 0], { range: 5 }), undefined);
  assert.equal(world.cast([0, 0], [1, 0], { past_bodies: true }), undefined);
});

test("a body goes to its goal, and says what it touches", () => {
  const world = new World({
    force: [{ kind: "arrive" }],
    wall: [{ name: "floor", points: [[-9, -1], [9, -1]] }],
  });
  const data = 2n ** 64n - 1n;
  const unit = world.addBody({ cruise: 5, max_force: 20, radius: 1, data });
  const spark = world.addBody({ position: [0, 9], lifetime: 0.1, data: 7 });
  assert.deepEqual(world.touching(unit).map(({ other }) => other), ["floor"]);
  world.setGoal(unit, [4, 3]);
  const events = run(world, 300).map(({ kind, body, data }) => [kind, body, data]);
  assert.deepEqual(events, [["expire", spark, 7], ["arrive", unit, String(data)]]);
  near(world.body(unit).position[0], 4, 0.02);
  assert.deepEqual(world.touching(unit), []);
  world.clearGoal(unit);
  assert.equal(world.body(unit).goal, undefined);
});

test("writes many bodies from one array, or none of them", () => {
  const world = new World(FIELD);
  world.setPositions([1, 2, 3, 4], { group: "enemies" });
  world.setVelocities(new Float32Array([60, 0, 0, 120]), { ids: [2, 1] });
  world.applyForces([3600, 0, 0, 0, 0, 0, 0, 0]);
  world.setGoals(new Float64Array([5, 6]), { ids: world.ids({ group: "friends" }) });
  world.step();
  [1, 0, 1, 4, 4, 4, 4, 0].forEach((part, at) => near(world.positions()[at], part));
  assert.deepEqual(world.body(3).goal, [5, 6]);

  const before = world.save();
  for (const [mistake, words] of [
    [() => world.setPositions([1, 2]), /each of 4 bodies/],
    [() => world.setPositions([1, 2, 3], { group: "enemies" }), /2 numbers for each body/],
    [() => world.setVelocities([1, 2, NaN, 4], { group: "enemies" }), /velocities\[1\]/],
    [() => world.setVelocities([1, null], { ids: [0] }), /flat array of numbers/],
    [() => world.applyForces([1, 2, 3, 4], { ids: [0, 99] }), /ids\[1\]/],
    [() => world.setGoals([1, 2], { ids: [0.5] }), /ids\[0\]/],
    [() => world.setGoals([1, 2], { group: "freinds" }), /did you mean `friends`/],
    [() => world.setGoal(0, "nobody"), /nobody/],
    [() => world.nearest([0, 0], { grop: "enemies" }), /did you mean `group`/],
    [() => world.kNearest([0, 0], -1), /count/],
    [() => world.withinBall([0, 0, 0], 1), /center/],
    [() => world.tension(0), /spring 0 is not in this world/],
    [() => world.spawn({ kind: "chain", count: 3, from: [0, 0], to: [2, 0], spring: { stiffness: -1 } }), /stiffness/],
  ]) {
    assert.throws(mistake, { name: "ImpelError", message: words }, String(mistake));
  }
  assert.equal(world.save(), before);
});

test("each rod of a hanging chain bears the weight below it", () => {
  const world = new World({ force: [{ kind: "gravity", acceleration: [0, -10] }] });
  const chain = { kind: "chain", count: 3, from: [0, 0], to: [0, -2], pin: [0], spring: { rigid: true } };
  assert.deepEqual([...world.spawn(chain)], [0, 1, 2]);
  run(world, 30);
  [20, 10].forEach((weight, at) => near(world.tensions()[at], weight, 0.1));
  near(world.tension(1), 10, 0.1);
});

test("a snapshot resumes bit for bit, and its forces can still be set", () => {
  const region = { center: [0, 0], radius: 60 };
  const world = new World({
    spawn: [{ kind: "scatter", count: 2000, region, speed: 9, max_speed: 9 }],
    force: [{ kind: "flock", radius: 5 }, { kind: "wander" }],
  });
  run(world, 5);
  const bytes = world.snapshot();
  assert.ok(bytes.length < 64 * 2000);
  const copy = World.fromSnapshot(bytes);
  for (const each of [world, copy]) {
    each.set("force.flock.radius", 7);
    run(each, 10);
  }
  assert.equal(copy.hash(), world.hash());

  bytes[bytes.length >> 1] ^= 1;
  assert.throws(() => World.fromSnapshot(bytes, { name: "level 2" }), /level 2: .*damaged/);
  assert.throws(() => World.fromSnapshot(new Uint8Array(9)), /not a snapshot/);
});

test("finds routes round tiles, and says when there is none", () => {
  const world = new World({
    wall: [{ tiles: ["...###", ".#.#.#", "...###"], scale: 2 }],
    body: [{ name: "unit", position: [1, -3], cruise: 5, max_force: 20, goal: [9, -3] }],
    force: [{ kind: "navigate" }],
  });
  const round = world.route([1, -3], [5, -3]);
  near(round.length, 2 + 2 * Math.SQRT2, 1e-3);
  assert.deepEqual([round.complete, round.points.at(-1)], [true, [5, -3]]);
  assert.equal(world.routeOf("unit").complete, false);
  assert.deepEqual(run(world, 60).map(({ kind }) => kind), ["unreachable"]);
});
