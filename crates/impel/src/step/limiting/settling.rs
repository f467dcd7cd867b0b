//! Lets those who share a goal come to rest round it.
//!
//! Only one can stand on the goal, and the rest would press toward it for ever. So a body *settles* when
//! it has made no headway for long enough, and is beside one that is nearer and is there or has settled. Its goal
//! forces then wish to stand still, and it makes way for any who still press in. A queue at a door never
//! settles, since no chain of such bodies leads from it to the goal.

use super::agent::{Agent, Peer};
use super::retreat::Standstill;
use super::sources::Sources;
use crate::math::{clamp, max, min};
use crate::step::Runner;
use crate::{Context, Memory};

/// It presses in for as long as it would take to go this many of its radii, and this share of the way
/// that it has left. Those at the back of a large crowd so have time to push the front round the goal.
const PATIENCE: f32 = 6.0;
const PERSISTENCE: f32 = 1.5;
/// That is at the speed that it wishes for, but no less than this share of its cruising speed.
const SLOWEST: f32 = 0.2;
/// Gaining this many of its radii restores all of its patience, so the time that it spent in some queue on
/// the way does not count. Among those who have settled it takes the second number, or it would burrow on.
const HEADWAY: [f32; 2] = [3.0, 20.0];

/// How near a body is to one that it could settle against.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Support {
    #[default]
    None,
    /// Near enough to stay settled, but not to settle. The difference keeps it from dithering.
    Near,
    Beside,
}

#[derive(Default)]
pub(super) struct Settling<const D: usize> {
    /// For each row: the seconds for which it has pressed, 1 if it has settled, and its [`Standstill`].
    /// Empty until a body in a crowd has somewhere to stop.
    memories: Vec<Memory>,
    pub is_settled: Vec<bool>,
}

impl<const D: usize> Settling<D> {
    /// Reads what the avoiding forces remember, and gives who has settled, if there are any such forces.
    pub fn recall(&mut self, context: Context<'_, D>, sources: &Sources<D>) -> Option<&[bool]> {
        self.memories.clear();
        self.is_settled.clear();
        if sources.avoiding == 0 {
            return None;
        }
        for slot in sources.list.iter().map(|source| &context.forces[source.place]) {
            if !slot.notes.memories.is_empty() {
                self.memories.resize(context.bodies.len(), [0.0; 4]);
            }
            for (id, memory) in slot.notes.memories.iter() {
                let Some(row) = context.bodies.row(id) else { continue };
                let is_blank = memory.iter().fold(true, |all, &part| all & (part == 0.0));
                self.memories[row] = [memory, self.memories[row]][usize::from(is_blank)];
            }
        }
        self.is_settled.extend(self.memories.iter().map(|memory| memory[1] != 0.0));
        Some(&self.is_settled)
    }

    #[inline]
    pub fn standstill(&self, row: usize) -> Standstill {
        let [.., seconds, retreats] = self.memories.get(row).copied().unwrap_or_default();
        Standstill { seconds, is_retreating: retreats != 0.0 }
    }

    #[inline]
    pub fn note(
        &mut self,
        context: &Context<'_, D>,
        row: usize,
        peer: &Peer<D>,
        agent: &Agent<D>,
        support: Support,
    ) {
        let (dt, standstill) = (context.dt, self.standstill(row).next(context, peer, agent));
        let [mut pressed, settled, ..] = self.memories.get(row).copied().unwrap_or_default();
        let mut is_settled = false;
        if peer.avoids != 0 && peer.distance.is_finite() && agent.pace > 0.0 {
            let speed = max(peer.wish.length(), SLOWEST * agent.pace);
            let patience =
                min((PATIENCE * peer.radius + PERSISTENCE * peer.distance) / speed, f32::MAX);
            let gained = peer.velocity.dot(peer.wish) / speed * dt;
            let headway = HEADWAY[usize::from(support != Support::None)] * peer.radius;
            let share = clamp(gained / max(headway, f32::MIN_POSITIVE), -1.0, 1.0);
            pressed = clamp(pressed + dt - share * patience, 0.0, patience);
            is_settled = match support {
                Support::None => false,
                Support::Near => settled != 0.0,
                Support::Beside => settled != 0.0 || pressed >= patience,
            };
        } else {
            pressed = 0.0;
        }
        if row < self.memories.len() || pressed > 0.0 || standstill.seconds > 0.0 {
            self.memories.resize(self.memories.len().max(row + 1), [0.0; 4]);
            self.memories[row] = [
                pressed,
                f32::from(is_settled),
                standstill.seconds,
                f32::from(standstill.is_retreating),
            ];
        }
    }

    /// Gives the avoiding forces what to remember, if the step goes through.
    pub fn hand_back(
        &self,
        context: Context<'_, D>,
        sources: &Sources<D>,
        runners: &mut [Runner<D>],
    ) {
        if self.memories.is_empty() {
            return;
        }
        for source in &sources.list {
            let caution = context.forces[source.place].applied.force.erased_caution();
            if caution.is_some_and(|caution| caution.avoids()) {
                let (rows, output) = runners[source.place].rows_and_output();
                let kept = if sources.has_ends { &self.memories[..] } else { &[] };
                let memory = |row| kept.get(row).copied().unwrap_or([0.0; 4]);
                output.memory.extend(rows.iter().map(memory));
            }
        }
    }
}
