//! Automatic framing: a box that keeps the bodies in view, and moves only when it must.

use std::collections::VecDeque;

/// An upright box in the world. In 2D it has no depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    pub min: [f32; 3],
    pub max: [f32; 3],
}

impl Extent {
    pub const EMPTY: Self = Self { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] };

    pub fn around(point: [f32; 3], radius: f32) -> Self {
        Self { min: point.map(|part| part - radius), max: point.map(|part| part + radius) }
    }

    pub fn is_empty(&self) -> bool {
        self.min[0] > self.max[0]
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1, 2].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1, 2].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    #[inline]
    pub fn holds(&self, point: [f32; 3]) -> bool {
        (0..3).all(|axis| self.min[axis] <= point[axis] && point[axis] <= self.max[axis])
    }

    pub fn center(&self) -> [f32; 3] {
        [0, 1, 2].map(|axis| (self.min[axis] + self.max[axis]) / 2.0)
    }

    pub fn half(&self) -> [f32; 3] {
        [0, 1, 2].map(|axis| (self.max[axis] - self.min[axis]) / 2.0)
    }

    /// Half its longest side.
    pub fn reach(&self) -> f32 {
        self.half().into_iter().fold(0.0, f32::max)
    }

    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min.map(|part| part - by), max: self.max.map(|part| part + by) }
    }

    /// Where points that belong with `sample` may lie. What is outside is a stray, which is not
    /// worth shrinking the rest for. A handful of points has no strays.
    pub fn fence(sample: &mut [[f32; 3]]) -> Self {
        const FEW: usize = 12;
        const SPREADS: f32 = 4.0;
        let everywhere = Self { min: Self::EMPTY.max, max: Self::EMPTY.min };
        if sample.len() < FEW {
            return everywhere;
        }
        let (tenth, last) = (sample.len() / 10, sample.len() - 1);
        let mut ranked = |axis: usize, rank: usize| {
            sample.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis]
        };
        let min = [0, 1, 2].map(|axis| ranked(axis, tenth));
        let core = Self { min, max: [0, 1, 2].map(|axis| ranked(axis, last - tenth)) };
        if core.reach() > 0.0 { core.grown(SPREADS * core.reach()) } else { everywhere }
    }
}

/// Seconds for which a place stays in view after the bodies have left it.
const MEMORY: usize = 5;
/// The view closes in once what it must hold is less than this share of it.
const SLACK: f32 = 0.7;
/// Room to spare when the view moves, as a share of its size, so that it need not move again soon.
const HEADROOM: f32 = 0.08;
/// A body that rests on the outermost wall may pass it by this share of the view, which moves nothing.
const ROUNDING: f32 = 1e-5;
/// Seconds in which it covers most of a move.
const EASING: f32 = 0.5;

#[derive(Clone, Debug)]
pub(super) struct Framing {
    /// What was occupied in each recent second; the last is the current one.
    recent: VecDeque<Extent>,
    age: f32,
    /// Where the view is heading.
    goal: Extent,
    shown: Extent,
}

impl Framing {
    pub fn new(start: Extent) -> Self {
        Self { recent: [start].into(), age: 0.0, goal: start, shown: start }
    }

    pub fn shown(&self) -> Extent {
        self.shown
    }

    /// Takes in where the bodies are, `seconds` after the last time.
    pub fn follow(&mut self, occupied: Extent, seconds: f32) {
        if occupied.is_empty() {
            return;
        }
        if self.shown.is_empty() {
            *self = Self::new(occupied);
        }
        self.age += seconds;
        match self.recent.back_mut() {
            Some(current) if self.age < 1.0 => *current = current.union(occupied),
            _ => {
                self.age = 0.0;
                self.recent.push_back(occupied);
                self.recent.drain(..self.recent.len().saturating_sub(MEMORY + 1));
            }
        }
        let needed = self.recent.iter().copied().fold(Extent::EMPTY, Extent::union);
        let roomy = needed.grown(HEADROOM * needed.reach());
        // Bodies that gather on one spot would be magnified without end.
        let loose = roomy.reach() < SLACK * self.goal.reach() && roomy.reach() > 1e-3;
        let held = self.goal.grown(ROUNDING * self.goal.reach());
        if loose || held.union(needed) != held {
            self.goal = roomy;
        }
        let share = 1.0 - libm::expf(-seconds / EASING);
        let ease = |from: [f32; 3], to: [f32; 3]| {
            [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
        };
        let (min, max) = (ease(self.shown.min, self.goal.min), ease(self.shown.max, self.goal.max));
        self.shown = Extent { min, max }.union(occupied);
    }
}
