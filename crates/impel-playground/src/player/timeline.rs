//! The recent past, in bounded memory.
//!
//! A copy of the stage is kept every so often, with what was done to it afterwards. Any step in
//! between is found by running on from the copy before it, which gives the same bits.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use impel_scene::Error;

use super::take::{Deed, Take};
use crate::world;

/// The oldest copies are forgotten beyond this many bytes, though one is always kept.
pub(super) const BUDGET: usize = 256 << 20;
/// The scene's seconds between copies, which is the most that a rewind has to run again.
const GAP: f64 = 0.25;
/// Five minutes of them.
const MOST_COPIES: usize = 1200;
/// Trails are not in the budget, so only the last ten seconds' copies keep theirs.
const COPIES_WITH_TRAILS: usize = 40;

struct Keyframe {
    take: Take,
    /// Each with the number of steps that came before it.
    deeds: Vec<(u64, Deed)>,
    bytes: usize,
}

impl Keyframe {
    fn of(take: &Take) -> Self {
        Self { take: take.clone(), deeds: Vec::new(), bytes: world::bytes(&take.stage) }
    }

    fn step(&self) -> u64 {
        self.take.stage.steps()
    }
}

fn bytes(deed: &Deed) -> usize {
    size_of::<(u64, Deed)>() + if let Deed::Edit(text) = deed { text.len() } else { 0 }
}

pub(super) struct Timeline {
    /// Never empty.
    keyframes: VecDeque<Keyframe>,
    end: u64,
    budget: usize,
}

impl Timeline {
    pub fn new(take: &Take, budget: usize) -> Self {
        Self { keyframes: [Keyframe::of(take)].into(), end: take.stage.steps(), budget }
    }

    /// The steps that can be visited.
    pub fn span(&self) -> RangeInclusive<u64> {
        self.keyframes[0].step()..=self.end
    }

    pub fn bytes(&self) -> usize {
        self.keyframes.iter().map(|keyframe| keyframe.bytes).sum()
    }

    /// Notes that `deeds` and then one step led to `take`. Whatever came later is forgotten.
    pub fn record(&mut self, deeds: impl Iterator<Item = Deed>, take: &Take) {
        let from = take.stage.steps() - 1;
        self.keyframes.truncate(self.before(from) + 1);
        self.end = from + 1;
        let Some(last) = self.keyframes.back_mut() else { return };
        while let Some((_, undone)) = last.deeds.pop_if(|(step, _)| *step >= from) {
            last.bytes -= bytes(&undone);
        }
        for deed in deeds {
            last.bytes += bytes(&deed);
            last.deeds.push((from, deed));
        }
        if (self.end - last.step()) as f64 >= GAP * take.stage.rate() {
            // Room is made first, so that the peak is within the budget too.
            let mut total = self.bytes() + world::bytes(&take.stage);
            while (total > self.budget || self.keyframes.len() >= MOST_COPIES)
                && let Some(oldest) = self.keyframes.pop_front()
            {
                total -= oldest.bytes;
            }
            self.keyframes.push_back(Keyframe::of(take));
            if let Some(old) = self.keyframes.iter_mut().nth_back(COPIES_WITH_TRAILS) {
                old.take.stage.forget_trails();
            }
        }
    }

    /// The run again, from the last copy that is not after `from`, with its deeds up to `to`.
    pub fn rerun(&self, from: u64, to: u64) -> Rerun {
        let keyframes = self.keyframes.range(self.before(from)..=self.before(to));
        let deeds = keyframes.flat_map(|keyframe| &keyframe.deeds).filter(|(step, _)| *step < to);
        Rerun {
            take: self.keyframes[self.before(from)].take.clone(),
            deeds: deeds.cloned().collect(),
        }
    }

    fn before(&self, step: u64) -> usize {
        self.keyframes.partition_point(|keyframe| keyframe.step() <= step).saturating_sub(1)
    }
}

/// A stretch of the past that runs again as it did, and then on with no input.
pub(crate) struct Rerun {
    pub take: Take,
    deeds: VecDeque<(u64, Deed)>,
}

impl Rerun {
    pub fn run_to(&mut self, step: u64) -> Result<(), Error> {
        while self.take.stage.steps() < step {
            let now = self.take.stage.steps();
            while let Some((_, deed)) = self.deeds.pop_front_if(|(step, _)| *step <= now) {
                // One that was refused the first time is refused again, to the same effect.
                let _ = self.take.apply(&deed);
            }
            self.take.stage.step()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use impel_scene::Source;
    use impel_stage::Stage;

    use super::*;

    #[test]
    fn memory_stays_within_the_budget_and_the_newest_past_is_kept() {
        let source = Source::new("drift", "[[body]]\nvelocity = [1, 0]\n");
        let mut take = Take::new(Stage::new(&source).unwrap());
        let budget = 4 * world::bytes(&take.stage);
        let mut timeline = Timeline::new(&take, budget);
        for _ in 0..600 {
            take.stage.step().unwrap();
            timeline.record([].into_iter(), &take);
            assert!(timeline.bytes() <= budget);
        }
        // Four copies, 15 steps apart.
        assert_eq!(timeline.span(), 555..=600);
    }
}
