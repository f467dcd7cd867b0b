//! Behaviours that keep a body moving, with no one target.

mod climb;
mod follow_flow;
mod follow_path;
mod route;
mod wander;

pub use climb::Climb;
pub use follow_flow::FollowFlow;
pub use follow_path::{FollowPath, Join};
pub use wander::Wander;
