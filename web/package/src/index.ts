/**
 * Forces, steering and springs in 2D and 3D, in one deterministic world.
 *
 * Call {@link init} once, and then make a {@link World}. Methods have the names of the Rust API, in
 * camelCase; data has the keys of a scene file, in snake_case.
 *
 * `impel/2d` has the same API as `impel`, for 2D worlds only, and is a smaller download.
 *
 * @module
 */

export type * from "./data.js";
export { ImpelError, type Place } from "./error.js";
export { init } from "./init.js";
export { World } from "./world.js";
