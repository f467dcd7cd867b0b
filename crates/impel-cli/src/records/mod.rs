//! What `run` writes as it goes: states, events and totals.

mod events;
mod line;
mod npy;
mod states;
mod totals;

pub use events::Events;
pub use line::Line;
pub use states::{Format, States};
pub use totals::Totals;
