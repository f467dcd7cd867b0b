//! Steering that corrects the other steering, in place of competing with it.
//!
//! A wish with a short `response` asks for many times a body's `max_force`. An avoiding force that
//! is merely added to it is either drowned or, if made as strong, overcorrects and jitters, and
//! which of the two depends on the step rate. So avoidance is told the velocity that a body is about
//! to make for, answers with a safe one, and the force is whatever turns the first into the second.

use super::{Batch, Context};
use crate::bodies::Columns;
use crate::exec::for_pieces;
use crate::math::{max, min};
use crate::{BodyView, Vector};

/// Corrections search their surroundings, so few bodies make a piece.
const GRAIN: usize = 512;
/// The longest that a correction takes, in seconds, however slow the wishes are.
const LONGEST_LAG: f32 = 0.05;

/// The values of `Force::CORRECTION_RANK`. When forces are summed, the highest has the last word.
pub(crate) mod rank {
    pub const QUEUE: Option<u8> = Some(0);
    pub const BODIES: Option<u8> = Some(1);
    pub const REGION: Option<u8> = Some(2);
    pub const WALLS: Option<u8> = Some(3);
}

/// What the other forces ask of each body of the table.
#[derive(Clone, Copy)]
pub(crate) struct Intents<'a, const D: usize> {
    /// Before any cap.
    pub steering: &'a Columns<D>,
    /// Empty if there are none.
    pub physical: &'a Columns<D>,
    pub range: &'a [f32],
    /// The sum of the wishes' gains.
    pub gain: &'a [f32],
}

/// What one body would do if it were left alone.
#[derive(Clone, Copy)]
pub(crate) struct Intent<const D: usize> {
    /// Its velocity after `lag`, if the forces held and it had no `max_force`.
    pub velocity: Vector<D>,
    /// The time in which its wishes together respond, and so the time that a correction takes.
    /// Going by this and not by the step keeps avoidance the same at any rate.
    pub lag: f32,
    /// How far it means to go that way.
    pub range: f32,
    /// The factor by which `max_speed` shortened the velocity.
    excess: f32,
}

impl<const D: usize> Intent<D> {
    #[inline(always)]
    fn idle(velocity: Vector<D>, lag: f32) -> Self {
        Self { velocity, lag, range: f32::INFINITY, excess: 1.0 }
    }
}

impl<const D: usize> Context<'_, D> {
    #[inline(always)]
    pub(crate) fn intent(&self, body: BodyView<'_, D>) -> Intent<D> {
        let mut intent = Intent::idle(body.velocity(), self.lag(0.0));
        let Some(all) = self.intents.filter(|_| !body.is_fixed()) else { return intent };
        intent.range = all.range[body.row];
        intent.lag = self.lag(all.gain[body.row]);
        let mut force = all.steering.get(body.row);
        if all.physical.rows() > 0 {
            force += all.physical.get(body.row);
        }
        intent.velocity += force * (intent.lag / body.mass());
        let most = body.max_speed();
        if most > 0.0 {
            // No branch on the speed: a body at its limit is as often under it as over.
            intent.excess = max(intent.velocity.length() / most, 1.0);
            intent.velocity = intent.velocity / intent.excess;
        }
        intent
    }

    /// The force that changes the velocity that a body intends by one unit.
    #[inline]
    pub(crate) fn leverage(&self, body: BodyView<'_, D>, intent: &Intent<D>) -> f32 {
        intent.excess * body.mass() / (intent.lag * self.eagerness())
    }

    /// The [`Intent::lag`] of a body whose wishes remove this share of its error in a step.
    #[inline]
    pub(crate) fn lag(&self, gain: f32) -> f32 {
        max(min(self.dt / gain, LONGEST_LAG), self.dt)
    }

    /// What a correction multiplies its urgency by. A weight above 1 makes it come sooner, and
    /// never makes it overcorrect.
    #[inline]
    pub(crate) fn eagerness(&self) -> f32 {
        max(self.weight, 1.0)
    }
}

impl<'a, const D: usize> Batch<'a, D> {
    /// Changes the velocity that each free body intends by `change`. The force must
    /// have a `CORRECTION_RANK`.
    pub(crate) fn correct(
        &mut self,
        change: impl Fn(BodyView<'a, D>, &Intent<D>) -> Vector<D> + Sync,
    ) {
        let (context, rows) = (self.context, self.rows);
        for_pieces(rows.len(), GRAIN, self.force_columns(), &|piece, columns| {
            // Found in a loop of their own, the divisions of several bodies overlap.
            let mut intents = [Intent::idle(Vector::ZERO, 0.0); 64];
            for start in piece.clone().step_by(intents.len()) {
                let bodies = (start..piece.end).map(|index| context.view(rows.get(index)));
                for (intent, body) in intents.iter_mut().zip(bodies.clone()) {
                    *intent = context.intent(body);
                }
                for ((intent, body), local) in intents.iter().zip(bodies).zip(start - piece.start..)
                {
                    let change = if body.is_fixed() { Vector::ZERO } else { change(body, intent) };
                    if change != Vector::ZERO {
                        let force = change * context.leverage(body, intent);
                        (0..D).for_each(|axis| columns[axis][local] = force[axis]);
                    }
                }
            }
        });
    }
}
