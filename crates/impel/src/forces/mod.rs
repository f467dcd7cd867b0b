//! The built-in forces. To write your own, see [`Force`].
//!
//! Every force is found from the state at the start of a step, before any body moves. The world
//! owns what they have in common (see [`AppliedForce`]), so a force is only
//! its formula.

pub(crate) mod applied;
pub(crate) mod batch;
pub(crate) mod builder;
mod closure;
pub(crate) mod context;
pub(crate) mod force;
mod inverse_square;
mod memories;
mod nearest;
pub(crate) mod neighbour_search;
mod neighbours;
mod output;
mod pairs;
mod passes;
mod physical;
pub(crate) mod registry;
pub(crate) mod speed_limit;
mod steerers;
pub(crate) mod steering;
mod survey;
mod table;
pub(crate) mod target;

pub use closure::{FromFn, from_fn, from_neighbours};
pub use neighbours::{Alignment, Cohesion, Flock, Separation};
pub use pairs::{Gravitation, Method, Pair, Species};
pub use physical::{
    AngularFriction, AngularSpring, Constant, Drag, Field, Fluid, Friction, Gravity, Magnus,
    Radial, Torque, Vortex, Wind,
};
pub use steering::avoidance::{AvoidBodies, AvoidWalls, Contain, Pedestrian, Queue};
pub use steering::form::Form;
pub use steering::goals::{
    Arrive, Basket, Evade, Flee, Hide, Interpose, MatchVelocity, OffsetPursuit, Pursue, Seek,
};
pub use steering::navigation::{Cost, Navigate};
pub use steering::roaming::{Climb, FollowFlow, FollowPath, Join, Wander};

pub(crate) use applied::{AnyForce, ForceOptions};
pub(crate) use batch::Requests;
pub(crate) use memories::{JOURNEY, Jam, Memories, Notes};
pub(crate) use neighbours::Company;
pub(crate) use output::{Output, Report};
pub(crate) use passes::{ClosePass, Partner};
pub(crate) use speed_limit::{Caution, End, Manner, WallCare};
pub(crate) use steerers::Steerers;
pub(crate) use steering::avoidance::{
    Bystanders, Course, Foresight, OpenGround, Terrain, room_between,
};
pub(crate) use table::{ForceTable, Slot};

use crate::{
    AppliedForce, Batch, Context, Force, ForceBuilder, Memory, Registry, Resistance, Role, Target,
};
