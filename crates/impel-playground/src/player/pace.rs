//! How real time becomes steps.

use impel::{Clock, Tick};

/// The speeds on offer, in the scene's seconds for each real one.
pub(crate) const SPEEDS: [f64; 7] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

pub(crate) struct Pace {
    pub is_paused: bool,
    /// Reduced motion: paused, and drawn so that one frame tells the story.
    pub is_still: bool,
    pub speed: f64,
    clock: Clock,
    /// The time of the last frame, if the scene was running then.
    last: Option<f64>,
    /// The picture runs a step behind, so that it can be drawn between two. Until the first step
    /// after a pause it stays where the pause left it.
    has_stepped: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            is_paused: false,
            is_still: false,
            speed: 1.0,
            clock: Clock::new(),
            last: None,
            has_stepped: false,
        }
    }
}

impl Pace {
    pub fn is_running(&self) -> bool {
        !self.is_paused && !self.is_still
    }

    /// How far through the last step to draw, from 0 to 1.
    pub fn between(&self) -> f32 {
        if self.is_running() && self.has_stepped { self.clock.fraction() } else { 1.0 }
    }

    /// Moves `by` places along [`SPEEDS`].
    pub fn shift(&mut self, by: isize) {
        let place = SPEEDS.partition_point(|speed| *speed < self.speed);
        self.speed = SPEEDS[place.saturating_add_signed(by).min(SPEEDS.len() - 1)];
    }

    /// Forgets the time that has passed.
    pub fn clear(&mut self) {
        self.clock.clear();
        (self.last, self.has_stepped) = (None, false);
    }

    /// What has fallen due by `now`, in real seconds.
    pub(super) fn due(&mut self, now: f64, rate: f64) -> Tick {
        if !self.is_running() {
            self.clear();
            return Tick::default();
        }
        let passed = self.last.replace(now).map_or(0.0, |last| now - last);
        let tick = self.clock.tick(passed * self.speed, rate).unwrap_or_default();
        self.has_stepped |= tick.steps > 0;
        tick
    }
}
