//! What a body's own limits let it do.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::formulas::{self, BRAKING};
use crate::math::{LANES, clamp, gather, greatest, least, max, min, only};
use crate::{Batch, BodyView, Context, Vector, Warning};

/// How one body can move under one force.
#[derive(Clone, Copy)]
pub(super) struct Abilities {
    pub speed: f32,
    pub acceleration: f32,
    /// The seconds that it takes to reach a velocity that it wishes for.
    pub response: f32,
    /// See [`formulas::settling_time`].
    pub settling: f32,
}

impl Abilities {
    /// Gives the abilities of any body under a force with this `response`.
    pub fn under<const D: usize>(
        context: Context<'_, D>,
        response: f32,
    ) -> impl Fn(BodyView<'_, D>) -> Self + Copy + Sync + use<D> {
        // A light weight slows the response as much.
        let response = max(response, context.dt) / clamp(context.weight.abs(), 1e-3, 1.0);
        let settling = formulas::settling_time(response, context.dt);
        move |body| Self {
            speed: body.cruise(),
            acceleration: body.max_force() / body.mass(),
            response,
            settling,
        }
    }

    /// The fastest that it may go, and still stop within `distance`.
    #[inline]
    pub fn stopping_speed(self, distance: f32) -> f32 {
        min(formulas::braking_speed(distance, self.acceleration, self.settling), self.speed)
    }

    /// The distance from which [`stopping_speed`](Self::stopping_speed) is the top speed, or a
    /// little more.
    #[inline]
    pub fn stopping_distance(self) -> f32 {
        let braking = 0.5 * self.speed / (BRAKING * self.acceleration);
        min(self.speed * (self.settling + braking), 1e15)
    }

    /// The velocity that brings it to rest on a point that moves at `velocity`.
    #[inline]
    pub fn join<const D: usize>(self, offset: Vector<D>, velocity: Vector<D>) -> Vector<D> {
        let closing = formulas::arrive(offset, 2.0 * self.speed, self.acceleration, self.settling);
        (velocity + closing).limit(self.speed)
    }
}

/// The [`Abilities`] of eight bodies under one force.
pub(super) struct WideAbilities<S: Simd> {
    pub speed: f32x8<S>,
    pub acceleration: f32x8<S>,
    pub response: f32,
    settling: f32,
}

impl<S: Simd> WideAbilities<S> {
    #[inline(always)]
    pub fn of<const D: usize>(
        simd: S,
        bodies: &[BodyView<'_, D>; LANES],
        abilities: impl Fn(BodyView<'_, D>) -> Abilities,
    ) -> Self {
        let Abilities { response, settling, .. } = abilities(bodies[0]);
        Self {
            speed: gather(simd, bodies, |&body| abilities(body).speed),
            acceleration: gather(simd, bodies, |&body| abilities(body).acceleration),
            response,
            settling,
        }
    }

    /// [`Abilities::stopping_speed`] in each lane.
    #[inline(always)]
    pub fn stopping_speed(&self, distance: f32x8<S>) -> f32x8<S> {
        let (half, stop) = (0.5 * self.settling, distance * 2.0 / (self.acceleration * BRAKING));
        let seconds = greatest(((stop + half * half).sqrt() + half) * 0.5, self.settling);
        least(only(distance.simd_gt(0.0), distance / seconds), self.speed)
    }
}

/// The bodies that a force would steer, wherever they are now.
pub(super) fn agents<'a, const D: usize>(
    batch: &Batch<'a, D>,
) -> impl Iterator<Item = BodyView<'a, D>> + Clone + use<'a, D> {
    let context = batch.context();
    let bodies = batch.members.iter().map(move |row| context.view(row));
    bodies.filter(|body| !body.is_fixed() && body.cruise().is_finite())
}

/// Warns if a moving target is faster than a body that must keep up with it.
pub(super) fn outpaced<const D: usize>(
    batch: &Batch<'_, D>,
    leader: BodyView<'_, D>,
) -> Option<Warning> {
    let steered = leader.cruise().is_finite() && !leader.is_fixed();
    let pace = if steered { leader.cruise() } else { leader.velocity().length() };
    let slow = agents(batch).find(|body| body.row != leader.row && body.cruise() <= pace)?;
    let message = format!(
        "{} is no faster than {}, which can reach {pace}, so once behind it stays behind",
        slow.label(),
        leader.label()
    );
    Some(Warning::new(
        "target",
        message,
        "give followers a higher `max_speed` or `cruise` than their leader",
    ))
}
