// A flock that keeps away from the pointer. Click to add a bird.

import { init, World } from "impel/2d";
import p5 from "p5";

await init();
const box = { min: [0, 0], max: [innerWidth, innerHeight] };
const bird = { group: "birds", max_speed: 140, max_force: 700, face_velocity: true };
const world = new World({
  bounds: { kind: "wrap", ...box },
  body: [{ name: "pointer", fixed: true }],
  spawn: [{ kind: "scatter", count: 1000, region: box, speed: 140, ...bird }],
  force: [
    { kind: "flock", on: "birds", radius: 40, separation: 700, alignment: 5, cohesion: 9 },
    { kind: "wander", on: "birds", turn: 1, response: 0.8 },
    { kind: "flee", on: "birds", target: "pointer", radius: 120, response: 0.1 },
  ],
});

p5.disableFriendlyErrors = true; // its checker cannot read a top-level `await`
new p5((p) => {
  p.setup = () => {
    p.createCanvas(...box.max);
    p.stroke("#56d6e0");
    p.strokeWeight(2);
    p.describe("A flock of short lines that parts around the pointer.");
  };

  p.draw = () => {
    world.setPosition("pointer", [p.mouseX, p.mouseY]);
    world.advance(p.deltaTime / 1000);
    const at = world.positions({ group: "birds", fraction: world.fraction });
    const to = world.headings({ group: "birds" });
    p.background("#0d1220");
    for (let i = 0; i < at.length; i += 2) {
      p.line(at[i], at[i + 1], at[i] - 8 * to[i], at[i + 1] - 8 * to[i + 1]);
    }
  };

  p.mousePressed = () => world.addBody({ position: [p.mouseX, p.mouseY + 1], ...bird });
});
