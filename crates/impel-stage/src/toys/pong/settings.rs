//! Pong's `[toy]` table.

use impel::params::{Choice, Params};
use impel::{Error, Result};

use super::state::State;

/// Pong: two paddles and a ball, with twists that are plain scene data.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(kind = "pong", check = Settings::check)]
pub(crate) struct Settings {
    /// Who plays on the left.
    #[param(default = Player::Keys, no_builder)]
    pub left: Player,
    /// Who plays on the right.
    #[param(default = Player::Keys, no_builder)]
    pub right: Player,
    /// How the computer plays on the left.
    #[param(default = Personality::Steady, no_builder)]
    pub left_personality: Personality,
    /// How the computer plays on the right.
    #[param(default = Personality::Steady, no_builder)]
    pub right_personality: Personality,
    /// How long a player may be idle before the computer takes over; at 0 it never does.
    #[param(default = 8.0, unit = "s", range = NON_NEGATIVE, no_builder)]
    pub takeover: f32,
    /// The score that wins a match; 0 is endless.
    #[param(default = 7, no_builder)]
    pub points_to_win: u32,
    /// The width of the court.
    #[param(default = 160.0, unit = "length", range = between(1e-3, 1e6), no_builder)]
    pub width: f32,
    /// The height of the court.
    #[param(default = 90.0, unit = "length", range = between(1e-3, 1e6), no_builder)]
    pub height: f32,
    /// The radius of a ball.
    #[param(default = 1.4, unit = "length", range = POSITIVE_LENGTH, no_builder)]
    pub ball_radius: f32,
    /// The length of a paddle.
    #[param(default = 16.0, unit = "length", range = POSITIVE_LENGTH, no_builder)]
    pub paddle_length: f32,
    /// The fastest that a paddle moves, whoever plays it.
    #[param(default = 110.0, unit = "length/s", range = between(1e-3, 1e9), no_builder)]
    pub paddle_speed: f32,
    /// The speed of a serve.
    #[param(default = 75.0, unit = "length/s", range = between(1e-3, 1e9), no_builder)]
    pub serve_speed: f32,
    /// The speed past which hits make a ball no faster.
    #[param(default = 230.0, unit = "length/s", range = between(1e-3, 1e9), no_builder)]
    pub top_speed: f32,
    /// What each hit multiplies the ball's speed by.
    #[param(default = 1.06, range = between(1.0, 10.0), no_builder)]
    pub speed_gain: f32,
    /// The angle at which a ball leaves the very end of a paddle. It is never steeper.
    #[param(default = 0.95, unit = "rad", range = between(0.1, 1.4), no_builder)]
    pub max_angle: f32,
    /// The spin that a paddle at full speed gives a ball. It takes a `magnus` force to curve it.
    #[param(default = 12.0, unit = "rad/s", range = between(-1e6, 1e6), no_builder)]
    pub spin_gain: f32,
    /// Whether the backing track plays.
    #[param(default = true, no_builder)]
    pub music: bool,
    /// Parts of the scene that can be switched on and off. Keys 1 to 9 switch the first nine.
    #[param(default, no_builder)]
    pub twist: Vec<Twist>,
    /// The match so far, as a saved scene holds it.
    #[param(no_builder)]
    pub state: Option<State>,
}

/// Parts of the scene that are switched together.
#[derive(Clone, Debug, PartialEq, Params)]
pub(crate) struct Twist {
    /// What it is called on screen.
    #[param(no_builder)]
    pub name: String,
    /// Whether it is on.
    #[param(default = false, no_builder)]
    pub enabled: bool,
    /// The names of forces that act only while it is on.
    #[param(default, no_builder)]
    pub forces: Vec<String>,
    /// The names of walls that stand only while it is on.
    #[param(default, no_builder)]
    pub walls: Vec<String>,
    /// Two round sensor walls. A ball that enters one leaves the other, once between paddles.
    #[param(default, no_builder)]
    pub portals: Vec<String>,
    /// A group of bodies that are served as more balls.
    #[param(no_builder)]
    pub balls: Option<String>,
    /// Two groups of bodies, left and right, that take the place of the solid paddles.
    #[param(default, no_builder)]
    pub paddles: Vec<String>,
    /// The names of any of those bodies that move rigidly with their paddle, as a chain's ends do.
    #[param(default, no_builder)]
    pub carried: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub(crate) enum Player {
    Keys,
    Pointer,
    Computer,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub(crate) enum Personality {
    Rookie,
    Steady,
    Shark,
}

impl Settings {
    pub fn player(&self, side: usize) -> Player {
        [self.left, self.right][side]
    }

    pub fn personality(&self, side: usize) -> Personality {
        [self.left_personality, self.right_personality][side]
    }

    fn check(&self) -> Result<()> {
        if self.width < 20.0 * self.ball_radius {
            return Err(Error::invalid("must be at least 20 times `ball_radius`").at("width"));
        }
        if self.height < self.paddle_length + 6.0 * self.ball_radius {
            let message = "must be at least `paddle_length` and 6 times `ball_radius` more";
            return Err(Error::invalid(message).at("height"));
        }
        for (index, twist) in self.twist.iter().enumerate() {
            for (key, names) in [("portals", &twist.portals), ("paddles", &twist.paddles)] {
                if !matches!(names.len(), 0 | 2) {
                    return Err(Error::invalid("must be two names").at(key).at(index).at("twist"));
                }
            }
        }
        Ok(())
    }
}
