import type * as data from "./data.js";
import { ImpelError } from "./error.js";
import { requireEngine } from "./init.js";
import { Engine } from "./wasm/impel.js";

/**
 * Bodies, and everything that moves them. The same scene gives the same bits as impel's Rust
 * library and command line. A method that throws an {@link ImpelError} has changed nothing.
 */
export class World {
  #held: Engine | undefined;

  /** Loads a scene: its TOML text, or an object with the same tables and keys. */
  constructor(scene: string | data.Table = "", options: data.WorldOptions = {}) {
    requireEngine();
    const files = Object.entries(options.files ?? {});
    const [names, contents] = [files.map(([name]) => name), files.map(bytesOf)];
    this.#held = new Engine(scene, text(options.name ?? "scene", "name"), names, contents);
  }

  /** The world of a {@link snapshot}, from this package, from Rust or from `impel run --save`. */
  static fromSnapshot(bytes: Uint8Array | ArrayBuffer, { name = "snapshot" }: data.SnapshotOptions = {}): World {
    requireEngine();
    return World.#holding(Engine.restore(bytesOf([name, bytes]), text(name, "name")));
  }

  static #holding(engine: Engine): World {
    const world = new World();
    world.free();
    world.#held = engine;
    return world;
  }

  get #engine(): Engine {
    if (!this.#held) throw new ImpelError("this world has been freed");
    return this.#held;
  }

  /** How many numbers a vector has. */
  get dimensions(): 2 | 3 {
    return this.#engine.dimensions() as 2 | 3;
  }

  /** How many steps it has taken. */
  get steps(): number {
    return this.#engine.steps();
  }

  /** Seconds since it began. */
  get time(): number {
    return this.#engine.time();
  }

  /** Steps in a second. */
  get rate(): number {
    return this.#engine.rate();
  }

  /** How far {@link advance} is toward the next step, from 0 to 1. Draw with it for smooth motion. */
  get fraction(): number {
    return this.#engine.fraction();
  }

  get bodyCount(): number {
    return this.#engine.body_count();
  }

  get springCount(): number {
    return this.#engine.spring_count();
  }

  /** Takes one step. One that would blow up is refused. */
  step(): void {
    this.#engine.step();
  }

  /** Takes the steps that fall due in a frame of `seconds`, up to a quarter of a second's worth. */
  advance(seconds: number): data.Tick {
    return this.#engine.advance(seconds) as data.Tick;
  }

  /** The value at a path such as `force.flock.radius`, if the scene gives one. */
  get(path: string): data.Value | undefined {
    return this.#engine.get(text(path, "path")) as data.Value | undefined;
  }

  /** Changes any value of the scene as it runs. Paths are those of `impel run --set`. */
  set(path: string, value: data.Value | undefined, options: data.EditOptions = {}): void {
    this.#engine.set(text(path, "path"), value, options.restart ?? false);
  }

  /** Adds an entry to the scene, and returns its path, such as `force.drag`. */
  add(list: data.List, entry: data.Table, options: data.EditOptions = {}): string {
    return this.#engine.add(text(list, "list"), entry, options.restart ?? false);
  }

  /** Removes an entry from the scene, or puts a key back to its default. */
  remove(path: string, options: data.EditOptions = {}): void {
    this.set(path, undefined, options);
  }

  /** Adds a body, and returns its id. Ids rise from 0 and are never reused. */
  addBody(body: data.Body = {}): number {
    return this.#engine.add_entry("body", body);
  }

  /** A body as it is now, or `undefined` if there is none such. */
  body(body: data.BodyKey): data.BodyState | undefined {
    return this.#engine.describe("body", body) as data.BodyState | undefined;
  }

  /** Changes some of a body's keys. One that is `undefined` goes back to its default. */
  editBody(body: data.BodyKey, changes: data.Body): void {
    this.#engine.edit_entry("body", body, changes);
  }

  /** Removes a body, and its springs. */
  removeBody(body: data.BodyKey): void {
    this.#engine.remove_entry("body", body);
  }

  /** Moves a body at once, through any wall. */
  setPosition(body: data.BodyKey, position: data.Vector): void {
    this.#engine.push(body, "position", position);
  }

  setVelocity(body: data.BodyKey, velocity: data.Vector): void {
    this.#engine.push(body, "velocity", velocity);
  }

  /**
   * Adds a force that acts through the next step, and no longer. A frame of `advance` may take no step
   * or several, so there give `applyImpulse` the force times the frame's seconds instead.
   */
  applyForce(body: data.BodyKey, force: data.Vector): void {
    this.#engine.push(body, "force", force);
  }

  /** Changes a body's momentum at once. */
  applyImpulse(body: data.BodyKey, impulse: data.Vector): void {
    this.#engine.push(body, "impulse", impulse);
  }

  /** Gives a body a point or a body to go to, under a goal force with no `target`. */
  setGoal(body: data.BodyKey, goal: data.Vector | data.BodyKey): void {
    this.#engine.push(body, "goal", goal);
  }

  /** Takes a body's goal away, so that such forces leave it alone. */
  clearGoal(body: data.BodyKey): void {
    this.editBody(body, { goal: undefined });
  }

  /** Moves many bodies, from an array that is laid out as {@link positions} are. */
  setPositions(positions: data.Vector, which: data.WriteOptions = {}): void {
    this.#write("position", positions, which);
  }

  setVelocities(velocities: data.Vector, which: data.WriteOptions = {}): void {
    this.#write("velocity", velocities, which);
  }

  /** As {@link applyForce}, for many bodies. */
  applyForces(forces: data.Vector, which: data.WriteOptions = {}): void {
    this.#write("force", forces, which);
  }

  /** Gives each of many bodies a point to go to. */
  setGoals(goals: data.Vector, which: data.WriteOptions = {}): void {
    this.#write("goal", goals, which);
  }

  #write(how: string, vectors: data.Vector, { group, ids }: data.WriteOptions): void {
    const numbers = vectors instanceof Float32Array ? vectors : Float32Array.from(list(vectors, how));
    this.#engine.write(how, numbers, groupName(group), ids && Float64Array.from(list(ids, "ids")));
  }

  /**
   * Adds what a `[[spawn]]` with these keys makes, such as a chain, a cloth or a blob, and returns the
   * ids of its bodies. It copies the world, so it is not for every frame.
   */
  spawn(entry: data.Table): Float64Array {
    return this.#engine.spawn(entry);
  }

  /** Adds a spring, and returns its id. */
  addSpring(spring: data.Spring): number {
    return this.#engine.add_entry("spring", spring);
  }

  /** Changes some of a spring's keys. One that is `undefined` goes back to its default. */
  editSpring(id: number, changes: Partial<data.Spring>): void {
    this.#engine.edit_entry("spring", id, changes);
  }

  removeSpring(id: number): void {
    this.#engine.remove_entry("spring", id);
  }

  /** The present force of a spring or rod: positive for a pull, and negative for a push. */
  tension(id: number): number {
    return this.#engine.tension(id);
  }

  /** The body whose surface is nearest to a point. A tie goes to the lower id. */
  nearest(point: data.Vector, filter: data.Filter = {}): data.Near | undefined {
    return this.kNearest(point, 1, filter)[0];
  }

  /** Up to `count` bodies, the nearest first. */
  kNearest(point: data.Vector, count: number, filter: data.Filter = {}): data.Near[] {
    const pairs = this.#engine.nearest(point, count, filter);
    const near = (_: unknown, at: number) => ({ id: pairs[2 * at], distance: pairs[2 * at + 1] }) as data.Near;
    return Array.from({ length: pairs.length / 2 }, near);
  }

  /** The ids of the bodies of which any part is in a ball, rising. */
  withinBall(center: data.Vector, radius: number, filter: data.Filter = {}): Float64Array {
    return this.#engine.within_ball(center, radius, filter);
  }

  /** The ids of the bodies of which any part is in the box between two opposite corners, rising. */
  withinBox(corner: data.Vector, opposite: data.Vector, filter: data.Filter = {}): Float64Array {
    return this.#engine.within_box(corner, opposite, filter);
  }

  /** The first body, wall or bound that a ray meets. The filter picks among bodies only. */
  cast(origin: data.Vector, direction: data.Vector, options: data.CastOptions = {}): data.Found | undefined {
    return this.#engine.cast(origin, direction, options) as data.Found | undefined;
  }

  /** The walls, bounds and bodies that a body is touching. Each `normal` points at the body. */
  touching(body: data.BodyKey): data.Found[] {
    return this.#engine.touching(body) as data.Found[];
  }

  /** 2D only: the shortest way for a disc between two points, round every solid wall. No body moves. */
  route(from: data.Vector, to: data.Vector, radius = 0): data.Route {
    return this.#engine.route(from, to, radius) as data.Route;
  }

  /** The route that `navigate` is taking a body along, if it has a goal. */
  routeOf(body: data.BodyKey): data.Route | undefined {
    return this.#engine.route_of(body) as data.Route | undefined;
  }

  /** The bodies' ids, rising. Every array of bodies is in this order, and is yours to keep. */
  ids({ group }: data.ReadOptions = {}): Float64Array {
    return this.#engine.ids(groupName(group));
  }

  /** x, y and in 3D z, for one body after another. */
  positions({ group, fraction = 1 }: data.PositionOptions = {}): Float32Array {
    return this.#engine.column("positions", groupName(group), fraction);
  }

  /** In lengths a second, laid out as {@link positions} are. */
  velocities({ group }: data.ReadOptions = {}): Float32Array {
    return this.#engine.column("velocities", groupName(group), 1);
  }

  /** The unit vector that each body faces. It follows the velocity under `face_velocity`. */
  headings({ group }: data.ReadOptions = {}): Float32Array {
    return this.#engine.column("headings", groupName(group), 1);
  }

  /** One number for each body. */
  radii({ group }: data.ReadOptions = {}): Float32Array {
    return this.#engine.column("radii", groupName(group), 1);
  }

  /** The positions of both ends, for one spring after another. */
  springEnds(): Float32Array {
    return this.#engine.spring_ends();
  }

  /** The {@link tension} of one spring after another, in the order of {@link springEnds}. */
  tensions(): Float32Array {
    return this.#engine.tensions();
  }

  /** What happened in the last {@link step} or {@link advance}, in order of time. */
  events(): data.WorldEvent[] {
    return this.#engine.events() as data.WorldEvent[];
  }

  /** Each force on every body, or on one, as the next step would find it. */
  explain(body?: data.BodyKey): data.Explanation {
    const bodies = this.#engine.explain(body) as data.Explanation["bodies"];
    return { step: this.steps, bodies: bodies.map((entry) => ({ ...entry, name: entry.name ?? null })) };
  }

  totals(): data.Totals {
    return this.#engine.totals() as data.Totals;
  }

  /** Each `[[measure]]` and each of `[values]`, by name. A measure that needs a body and has none is `NaN`. */
  measures(): Record<string, number> {
    return this.#engine.measures() as Record<string, number>;
  }

  /** Changes one of `[values]` as a rule would: in the running world, and not in the scene. */
  setValue(name: string, value: number): void {
    this.#engine.set_value(text(name, "name"), number(value, "value"));
  }

  /** Tells the rules that a key went down or came up. It is named as in a rule, or as in a `KeyboardEvent`. */
  key(key: string, isDown = true): void {
    this.#engine.key(text(key, "key"), isDown);
  }

  /** Tells the rules what the pointer did, at a place in the world. A body within `reach` is under it. */
  pointer(action: data.Pointing, x: number, y: number, reach = 0): void {
    this.#engine.pointer(text(action, "action"), number(x, "x"), number(y, "y"), number(reach, "reach"));
  }

  grid(name: string): data.Grid {
    const shape = this.#engine.grid_shape(text(name, "name")) as Omit<data.Grid, "cells">;
    return { ...shape, cells: this.#engine.grid_cells(name) };
  }

  /** Gives a grid new values, laid out as those of {@link grid} are. */
  setGridCells(name: string, cells: data.Vector): void {
    this.#engine.set_grid_cells(text(name, "name"), Float32Array.from(list(cells, "cells")));
  }

  /** What in the scene is legal but will misbehave, as `impel check` words it. */
  warnings(): string[] {
    return this.#engine.warnings();
  }

  /** Sixteen hexadecimal digits that change with any bit of the motion, but not with a parameter. */
  hash(): string {
    return this.#engine.hash();
  }

  /** The world as it is now, as scene text that resumes bit for bit. */
  save(): string {
    return this.#engine.save();
  }

  /** The same as bytes, which are far fewer and quicker. See {@link World.fromSnapshot}. */
  snapshot(): Uint8Array {
    return this.#engine.snapshot();
  }

  /** A copy that continues bit for bit. */
  clone(): World {
    return World.#holding(this.#engine.copy());
  }

  /** Releases its memory now. The garbage collector does so too, but cannot see how much it is. */
  free(): void {
    this.#held?.free();
    this.#held = undefined;
  }
}

/** WebAssembly would read whatever else it was given as garbled text. */
function text(value: unknown, name: string): string {
  if (typeof value === "string") return value;
  throw new ImpelError(`${name}: expected text, not ${typeof value}`);
}

function number(value: unknown, name: string): number {
  if (typeof value === "number") return value;
  throw new ImpelError(`${name}: expected a number, not ${typeof value}`);
}

/** A typed array would make numbers of `null`, `true` and text. */
function list(numbers: unknown, name: string): ArrayLike<number> {
  if (numbers instanceof Float32Array || numbers instanceof Float64Array) return numbers;
  if (Array.isArray(numbers) && numbers.every((item): item is number => typeof item === "number")) return numbers;
  throw new ImpelError(`${name}: expected a flat array of numbers`);
}

function groupName(group: unknown): string | undefined {
  return group === undefined ? undefined : text(group, "group");
}

function bytesOf([name, file]: [string, unknown]): Uint8Array {
  if (typeof file === "string") return new TextEncoder().encode(file);
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  throw new ImpelError(`files: expected text or bytes for \`${name}\``);
}
