//! Ways round walls, in 2D.
//!
//! The shortest way for a disc is a taut string: straight lines that touch the corners of walls, each
//! corner grown to a circle of the disc's radius, and arcs round those circles.
//!
//! 1. A [`Floor`] holds the walls that stop a body, as capsules.
//! 2. `posts` puts a few points on the part of each corner's circle that is free.
//! 3. `sweep` finds the lines that lead from a post to others, and a `graph` keeps them, for one radius.
//! 4. A `search` spreads backward from a goal. It serves every body of that radius and goal.
//! 5. A [`Planner`] joins a body's own place to that search.
//!
//! Nothing is worked out until it is asked for, and an edit to the walls mends only what it touches.
//! All of it is a cache, kept in the [`Atlas`]. An answer depends only on the walls as they are now,
//! because every tie is broken by coordinates, and never by the order in which things were found.
//!
//! A triangulation would serve every radius at once. But it needs polygons in place of discs, new
//! vertices wherever walls cross, and a rule for the ties that a tile map is full of, and its corridors
//! are not always the shortest. Tangents have none of those troubles.

mod atlas;
mod floor;
mod geometry;
mod graph;
mod planner;
mod posts;
mod refuge;
mod route;
mod search;
mod sweep;
mod tolls;
mod tree;

pub(crate) use atlas::{Atlas, GoalKey, Request, Traveller};
pub(crate) use geometry::{Point, Turn};
pub(crate) use planner::{Leg, Planner};
pub use route::Route;
pub(crate) use tolls::{Toll, Tolls};

use floor::Floor;
