//! All that a match remembers outside the world. It is declared, so that it can be saved.

use impel::params::Params;

/// A match in progress.
#[derive(Clone, Debug, PartialEq, Params)]
pub(crate) struct State {
    /// The left side.
    #[param(default, no_builder)]
    pub left: Team,
    /// The right side.
    #[param(default, no_builder)]
    pub right: Team,
    /// Each ball that is in play or waiting to be served.
    #[param(default, no_builder)]
    pub ball: Vec<Ball>,
    /// It is there, with any value, once the match is won and waits for a new one.
    #[param(unit = "s", no_builder)]
    pub interval: Option<f32>,
}

/// One side of a match.
#[derive(Clone, Debug, PartialEq, Params)]
pub(crate) struct Team {
    /// Its points.
    #[param(default, no_builder)]
    pub score: u32,
    /// How long until the computer takes over from its player.
    #[param(default, unit = "s", no_builder)]
    pub attention: f32,
    /// The height that its paddle is heading for.
    #[param(default, unit = "length", range = COORDINATE, no_builder)]
    pub goal: f32,
    /// How long until the computer next looks at the ball.
    #[param(default, unit = "s", no_builder)]
    pub blink: f32,
    /// How far off the computer is about the ball that is coming, in standard deviations.
    #[param(range = between(-100.0, 100.0), no_builder)]
    pub misjudged: Option<f32>,
}

/// One ball of a match.
#[derive(Clone, Debug, PartialEq, Params)]
pub(crate) struct Ball {
    /// Its body's name.
    #[param(no_builder)]
    pub name: String,
    /// How long until it is served, if it is waiting.
    #[param(unit = "s", no_builder)]
    pub wait: Option<f32>,
    /// Whether it is served to the right.
    #[param(default, no_builder)]
    pub rightwards: bool,
    /// The speed that the last serve or paddle gave it.
    #[param(default, unit = "length/s", range = LENGTH, no_builder)]
    pub speed: f32,
    /// How far it has gone since then.
    #[param(default, unit = "length", no_builder)]
    pub travelled: f32,
    /// Whether it has been through a portal since then.
    #[param(default, no_builder)]
    pub ported: bool,
}

impl State {
    /// The left side is 0, and the right 1.
    pub fn team(&self, side: usize) -> &Team {
        [&self.left, &self.right][side]
    }

    pub fn team_mut(&mut self, side: usize) -> &mut Team {
        if side == 0 { &mut self.left } else { &mut self.right }
    }

    pub fn winner(&self) -> Option<usize> {
        self.interval.map(|_| usize::from(self.right.score > self.left.score))
    }
}
