//! The last resort for bodies whose routes have brought them to a dead stop against each other.
//!
//! Now and then a direction is drawn by chance, the same for all. Those who have long stood still, and
//! wish to go that way, walk backward for a while. So a whole file clears a passage together, and any other
//! knot is tied afresh until it comes undone.

use super::agent::{Agent, Peer};
use crate::math::min;
use crate::{Context, Random};

/// Seconds between draws, which is also how long a retreat lasts.
const ROUND: f32 = 1.5;
/// A body has come to a dead stop when it has kept under this share of its pace for so many seconds. Even
/// the back of a long queue moves more than that.
const STILL: f32 = 0.02;
const LONG: f32 = 1.5;
/// The share of its wish at which it walks backward.
const BACKWARD: f32 = 0.7;

/// What a body remembers.
#[derive(Clone, Copy, Default)]
pub(super) struct Standstill {
    pub seconds: f32,
    pub is_retreating: bool,
}

impl Standstill {
    /// What it will be after this step.
    #[inline]
    pub fn next<const D: usize>(
        self,
        context: &Context<'_, D>,
        peer: &Peer<D>,
        agent: &Agent<D>,
    ) -> Self {
        let slow = STILL * agent.pace;
        let is_still =
            peer.velocity.length_squared() < slow * slow && agent.is_routed && !peer.is_anchor;
        if !(is_still || self.is_retreating) {
            return Self::default();
        }
        let round = ((ROUND / context.dt) as u64).max(1);
        let mut is_retreating = self.is_retreating;
        if context.steps.is_multiple_of(round) {
            let way = Random::new(context.seed).fork(context.steps).direction();
            is_retreating = self.seconds >= LONG && !is_retreating && peer.wish.dot(way) > 0.0;
        }
        Self {
            seconds: if is_still { min(self.seconds + context.dt, LONG) } else { 0.0 },
            is_retreating,
        }
    }
}

/// Turns a body's wish about, so that those behind it make way if it has the right of way.
pub(super) fn turn_back<const D: usize>(peer: &mut Peer<D>, agent: &mut Agent<D>) {
    peer.wish *= -BACKWARD;
    agent.aim = peer.wish;
    agent.detour = agent.pace;
}
