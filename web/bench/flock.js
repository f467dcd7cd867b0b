// 10,000 boids in impel and in Yuka, in one process: separation, alignment and cohesion over the
// same neighbourhood, from the same start. A frame is one step, and reading the positions out.

import { cpus } from "node:os";

import YUKA from "yuka";

import { init, World } from "../package/dist/index.js";

const [COUNT, RADIUS, NEIGHBOURS, SPEED, FORCE] = [10_000, 10, 20, 20, 40];
const SIDE = Math.sqrt((COUNT * Math.PI * RADIUS ** 2) / NEIGHBOURS);
const [WARM_UP, FRAMES, ROUNDS] = [5, 20, 5];
/** Yuka's query visits every cell, so its best grid is a coarse one. All these are tried. */
const GRIDS = [10, 14, 18, 24, 32];

await init();
const box = { min: [-SIDE / 2, -SIDE / 2], max: [SIDE / 2, SIDE / 2] };
const limits = { max_speed: SPEED, max_force: FORCE };
const start = new World({
  bounds: { kind: "wrap", ...box },
  spawn: [{ kind: "scatter", count: COUNT, region: box, speed: SPEED, ...limits }],
  force: [{ kind: "flock", radius: RADIUS }],
});

function impel() {
  const world = start.clone();
  return () => {
    world.step();
    return world.positions();
  };
}

function yuka(cells) {
  const { AlignmentBehavior, CohesionBehavior, SeparationBehavior } = YUKA;
  const manager = new YUKA.EntityManager();
  manager.spatialIndex = new YUKA.CellSpacePartitioning(SIDE, 1, SIDE, cells, 1, cells);
  const rules = [new SeparationBehavior(), new AlignmentBehavior(), new CohesionBehavior()];
  const [positions, velocities] = [start.positions(), start.velocities()];
  for (let at = 0; at < 2 * COUNT; at += 2) {
    const boid = Object.assign(new YUKA.Vehicle(), { maxSpeed: SPEED, maxForce: FORCE });
    Object.assign(boid, { updateNeighborhood: true, neighborhoodRadius: RADIUS });
    boid.position.set(positions[at], 0, positions[at + 1]);
    boid.velocity.set(velocities[at], 0, velocities[at + 1]);
    boid.lookAt(boid.position.clone().add(boid.velocity));
    rules.forEach((rule) => boid.steering.add(rule));
    manager.add(boid);
  }
  const wrap = (x) => x - SIDE * Math.round(x / SIDE);
  return () => {
    manager.update(1 / 60);
    manager.entities.forEach(({ position }, index) => {
      positions[2 * index] = position.x = wrap(position.x);
      positions[2 * index + 1] = position.z = wrap(position.z);
    });
    return positions;
  };
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** The median milliseconds of a frame. */
function time(frame, frames = FRAMES) {
  const times = Array.from({ length: WARM_UP + frames }, () => {
    const started = performance.now();
    const positions = frame();
    const taken = performance.now() - started;
    if (!positions.every(Number.isFinite)) throw new Error("the flock has blown up");
    return taken;
  });
  return median(times.slice(WARM_UP));
}

console.log(`${COUNT} boids, ${NEIGHBOURS} neighbours each; Node ${process.version}, ${cpus()[0].model}`);
const [[, cells]] = GRIDS.map((cells) => [time(yuka(cells), 3), cells]).sort(([a], [b]) => a - b);
time(impel(), 200);
const rounds = Array.from({ length: ROUNDS }, () => [time(impel()), time(yuka(cells))]);
const [ours, theirs] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
console.log(`impel ${ours.toFixed(2)} ms a frame`);
console.log(`Yuka  ${theirs.toFixed(2)} ms a frame, on its best grid, ${cells} by ${cells}`);
console.log(`${(theirs / ours).toFixed(1)} times as fast`);
