// Five thousand starlings over their roost, from a scene in TOML.

import { init, World } from "impel";
import * as THREE from "three";

await init();
const world = new World(`
  [world]
  dimensions = 3

  [[spawn]]
  kind = "scatter"
  count = 5000
  region = { min = [-70, -15, -30], max = [70, 15, 30] }
  speed = 20
  max_speed = 30
  max_force = 90

  [[force]]
  kind = "flock"
  radius = 7
  separation = 22
  alignment = 4
  cohesion = 6

  [[force]]
  kind = "wander"
  turn = 0.5
  response = 0.7

  [[force]]
  kind = "field"
  x = "-x^3 / 30000"
  y = "-y^3 / 2500"
  z = "-z^3 / 9000"
`);

const positions = new THREE.BufferAttribute(world.positions(), 3);
const geometry = new THREE.BufferGeometry().setAttribute("position", positions);
const birds = new THREE.Points(geometry, new THREE.PointsMaterial({ color: "#ffd166", size: 0.9 }));
const scene = new THREE.Scene().add(birds);
const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight);
camera.position.z = 180;

const renderer = new THREE.WebGLRenderer();
renderer.setClearColor("#0d1220");
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  world.advance(timer.update().getDelta());
  positions.set(world.positions({ fraction: world.fraction })).needsUpdate = true;
  renderer.render(scene, camera);
});
