//! Frames of any length to steps of one length.

use crate::{Error, Result};

/// Rounding may leave a step this far short of due. Without the allowance, sixty frames of 1/60 s
/// would not always make sixty steps.
const TOLERANCE: f64 = 1e-4;

/// Turns frame times into a number of fixed steps, however the time is cut into frames.
///
/// Every [`World`](crate::World) has one, behind [`advance`](crate::World::advance).
///
/// ```
/// let mut clock = impel::Clock::new();
/// assert_eq!(clock.tick(0.025, 60.0)?.steps, 1);
/// assert!((clock.fraction() - 0.5).abs() < 1e-6);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Clock {
    /// Time that is owed, in steps.
    pub(crate) backlog: f64,
    pub(crate) max_catch_up: f64,
    pub(crate) paused: bool,
    pub(crate) just_resumed: bool,
}

/// What one frame came to.
///
/// ```
/// use impel::World2;
///
/// let mut world = World2::new();
/// // A frame of a whole second is more than the clock will catch up.
/// let tick = world.advance(1.0)?;
/// assert_eq!((tick.steps, tick.skipped), (15, 0.75));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tick {
    /// The whole steps that fell due.
    pub steps: u64,
    /// The seconds that were dropped, because the frame was too long to catch up.
    pub skipped: f64,
}

impl Clock {
    /// A running clock that will catch up a quarter of a second in one frame.
    pub fn new() -> Self {
        Self { backlog: 0.0, max_catch_up: 0.25, paused: false, just_resumed: false }
    }

    /// Sets the most seconds that one frame may simulate. A frame can always take one step.
    pub fn set_max_catch_up(&mut self, seconds: f64) -> Result<()> {
        if seconds.is_nan() || seconds < 0.0 {
            return Err(Error::invalid(format!(
                "the catch-up must be at least 0 seconds, not {seconds}"
            )));
        }
        self.max_catch_up = seconds;
        Ok(())
    }

    /// Counts a frame of `seconds`, at `rate` steps a second.
    pub fn tick(&mut self, seconds: f64, rate: f64) -> Result<Tick> {
        if !(seconds >= 0.0 && rate > 0.0 && (seconds * rate).is_finite()) {
            return Err(Error::invalid(format!(
                "cannot count a frame of {seconds} s at {rate} steps a second"
            )));
        }
        if self.paused {
            return Ok(Tick::default());
        }
        // The first frame after a pause may span the whole pause.
        let first = std::mem::take(&mut self.just_resumed);
        let most = if first { 1.0 } else { (self.max_catch_up * rate - TOLERANCE).ceil().max(1.0) };
        let owed = self.backlog + seconds * rate;
        let due = (owed + TOLERANCE).floor();
        self.backlog = owed - due;
        let steps = due.min(most);
        Ok(Tick { steps: steps as u64, skipped: if first { 0.0 } else { (due - steps) / rate } })
    }

    /// How far the present is from the last step toward the next, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.backlog.clamp(0.0, 1.0) as f32
    }

    /// Forgets the part of a step that is owed.
    pub fn clear(&mut self) {
        self.backlog = 0.0;
    }

    /// Stops or restarts time. The first frame after a pause takes one step at most.
    pub fn set_paused(&mut self, paused: bool) {
        self.just_resumed |= self.paused && !paused;
        self.paused = paused;
    }

    /// Whether time is stopped.
    pub fn is_paused(&self) -> bool {
        self.paused
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self::new()
    }
}
