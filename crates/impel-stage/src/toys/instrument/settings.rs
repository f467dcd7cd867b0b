//! The instrument's `[toy]` table.

use impel::params::{Choice, Params};

/// The force instrument: agents that chase a ring, or hang from it on springs.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(kind = "instrument")]
pub(crate) struct Settings {
    /// The mode that it starts in.
    #[param(default = Mode::Swarm, no_builder)]
    pub mode: Mode,
    /// The fixed body that the player moves. Every other body is an agent; there are at most 64.
    #[param(default = String::from("ring"), no_builder)]
    pub ring: String,
    /// The names of the forces that act only in swarm mode.
    #[param(default, no_builder)]
    pub swarm: Vec<String>,
    /// The names of the forces that act only in chain mode, beside the links.
    #[param(default, no_builder)]
    pub chain: Vec<String>,
    /// How many chains the agents are shared between.
    #[param(default = 1, range = between(1.0, 64.0), no_builder)]
    pub strands: usize,
    /// The rest length of a link.
    #[param(default = 36.0, unit = "length", range = POSITIVE_LENGTH, no_builder)]
    pub rest: f32,
    /// The stiffness of a link.
    #[param(default = 120.0, unit = "force/length", range = POSITIVE, no_builder)]
    pub stiffness: f32,
    /// The damping of a link.
    #[param(default = 3.0, unit = "force·s/length", range = NON_NEGATIVE, no_builder)]
    pub damping: f32,
    /// How fast the arrow keys move the ring.
    #[param(default = 420.0, unit = "length/s", range = POSITIVE_LENGTH, no_builder)]
    pub key_speed: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub(crate) enum Mode {
    Swarm,
    Chain,
}
