//! Forces, steering and springs in 2D and 3D, in one deterministic world.
//!
//! ```
//! use impel::forces::Gravity;
//! use impel::{Body, Spring, World2};
//!
//! let mut world = World2::new();
//! let hook = world.add_body(Body::at([0.0, 0.0]).fixed())?;
//! let weight = world.add_body(Body::at([0.0, -12.0]).mass(2.0))?;
//! world.add_spring(Spring::between(hook, weight).rest(10.0).stiffness(16.0))?;
//! world.add_force(Gravity::new([0.0, -9.81]))?;
//!
//! let frame_seconds = 0.1;
//! assert_eq!(world.advance(frame_seconds)?.steps, 6);
//! for (name, force) in world.explain()?.forces_on(weight) {
//!     println!("{name}: {force:?}");
//! }
//! # Ok::<(), impel::Error>(())
//! ```
//!
//! Start at [`World`]. The built-in forces are in [`forces`], and [`Force`] shows how to add your own.
//!
//! Time is in seconds, angles are in radians counter-clockwise, and y points up. Lengths and masses
//! are in any one unit each. The crate does no input or output.

// Lets the derive macros' output name this crate from inside it.
extern crate self as impel;

mod bodies;
mod clock;
mod collision;
mod emitters;
mod error;
mod event;
mod exec;
pub mod forces;
mod formula;
mod ids;
#[doc(hidden)]
pub mod internal;
pub mod limits;
mod links;
mod math;
mod matter;
pub mod params;
mod readout;
mod routes;
mod settings;
mod solver;
mod spatial;
mod step;
pub mod structures;
mod variables;
mod warning;
mod world;

pub use bodies::{Body, BodyKey, BodyTemplate, BodyView, Collide, Color, Goal, Groups, Selection};
pub use clock::{Clock, Tick};
pub use collision::{
    Bounds, BoundsKind, Filter, Found, Ray, Side, Tiles, Wall, WallShape, WallView, sweep_segment,
};
pub use emitters::{Emitter, EmitterView};
pub use error::{Error, ErrorKind, PathStep, Result};
pub use event::{Arrival, Break, Cross, Event, Expiry, Hit, Party, Unreachable};
pub use exec::Simd;
pub use forces::applied::AppliedForce;
pub use forces::batch::{Batch, Memory, Resistance, Wish};
pub use forces::builder::ForceBuilder;
pub use forces::context::Context;
pub use forces::force::{Force, Role};
pub use forces::neighbour_search::{Neighbour, NeighbourSearch, Neighbours};
pub use forces::registry::{ForceKind, Registry};
pub use forces::speed_limit::SpeedLimit;
pub use forces::steering::formulas as steering;
pub use forces::target::Target;
pub use formula::Formula;
pub use ids::{BendId, BlobId, BodyId, EmitterId, ForceId, SpringId, WallId};
pub use links::{
    Acts, Bend, Blob, DampingMode, Drive, Motor, Spring, SpringEnd, SpringView, TwoPointSpring,
};
pub use math::{Curve, Ends, Random, Region, Vector};
pub use params::Params;
pub use readout::{Explanation, Jump, Part, Probe, Profile, Totals};
pub use routes::Route;
pub use settings::{Cap, Combine, Integrator, Settings};
pub use variables::{Evaluator, FieldGrid, GridView};
pub use warning::{Subject, Warning};
pub use world::{Snapshot, Which, Within, World, World2, World3};
