//! Carries one body through a drift without letting it pass through a wall, the bounds or its rail.
//!
//! A [`Sweep`] goes in straight legs, with a stop between each and the next.

mod bounce;
mod clearance;
mod context;
mod nearby;
mod overlap;
mod rail;
mod search;
mod sensors;
mod sieve;
mod state;
mod surface;
mod travel;
mod turning;

pub(crate) use clearance::Clearance;
pub(crate) use context::SweepContext;
pub(crate) use nearby::Image;
pub(super) use nearby::surfaces_near;
pub(super) use overlap::clear_shift;
pub(super) use rail::onto_rail;
pub(super) use search::{Stop, next_stop, next_stop_inlined};
pub(super) use sieve::{CHUNK, Handling, drift_clear_bodies};
pub(super) use state::{Phase, StateColumns, Sweep};
pub(super) use surface::{Surface, report_hit, surface_at};
pub(super) use travel::{confine, land, launch, load, meet, put_in_place, travel};
