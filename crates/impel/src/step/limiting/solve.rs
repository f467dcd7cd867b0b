//! Finds the velocity nearest to a body's aim that keeps to its limits, and the steering for it.
//!
//! The first part is Hildreth's method: each limit in turn sets its own push to what would just meet it.
//! A soft limit sets only its urgency's share of that. It then acts as a spring, so limits that cannot
//! all be met end in a fair compromise, and a limit fades in with no jump.
//!
//! A cap on force keeps only the direction of a change, and so could break a firm limit on the way to a
//! velocity that meets it. So the second part moves the next velocity itself inside the firm limits.

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};

use super::block::Group;
use crate::math::{Wide, greatest, least, only, saturate};

/// Passes over the limits, since meeting one may break another.
const PASSES: usize = 3;
const FIRM_PASSES: usize = 2;
/// The most limits of each kind that eight bodies have between them.
const MOST: usize = 64;
/// A change of course of this share of its pace takes over a body's steering altogether.
const TAKE_OVER: f32 = 0.02;

/// `direction · velocity <= speed`, in each lane whose urgency is not zero.
#[derive(Clone, Copy)]
pub(super) struct Limit<S: Simd, const D: usize> {
    pub direction: Wide<S, D>,
    speed: f32x8<S>,
    urgency: f32x8<S>,
    /// How far it has moved the velocity.
    pub push: f32x8<S>,
    /// The place of the force that set it.
    pub source: i32x8<S>,
}

impl<S: Simd, const D: usize> Limit<S, D> {
    #[inline(always)]
    pub fn new(direction: Wide<S, D>, speed: f32x8<S>, urgency: f32x8<S>) -> Self {
        let (push, source) = (f32x8::splat(speed.simd, 0.0), i32x8::splat(speed.simd, 0));
        Self { direction, speed, urgency, push, source }
    }

    #[inline(always)]
    fn excess(&self, velocity: Wide<S, D>) -> f32x8<S> {
        self.direction.dot(velocity) - self.speed
    }

    #[inline(always)]
    fn enforce(&mut self, velocity: Wide<S, D>) -> Wide<S, D> {
        // It is `(push + excess) * urgency`, set out so that little must wait for the limit before.
        let known = (self.push - self.speed) * self.urgency;
        let push = greatest((self.direction * self.urgency).dot(velocity) + known, 0.0);
        let unpushed = velocity + self.direction * std::mem::replace(&mut self.push, push);
        unpushed - self.direction * push
    }
}

pub(super) struct Limits<S: Simd, const D: usize> {
    list: [Limit<S, D>; MOST],
    len: usize,
}

impl<S: Simd, const D: usize> Limits<S, D> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self { list: [Limit::new(Wide::zero(simd), zero, zero); MOST], len: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Limit<S, D>] {
        &self.list[..self.len]
    }

    /// Adds a limit, with its urgency multiplied by `strength`. Lanes with none may hold anything.
    #[inline(always)]
    pub fn add(&mut self, limit: Limit<S, D>, strength: f32x8<S>, source: i32x8<S>) {
        let urgency = limit.urgency * strength;
        let is_new = urgency.simd_gt(0.0) & limit.speed.simd_lt(f32::MAX);
        if !is_new.any_true() {
            return;
        }
        let zero = f32x8::splat(urgency.simd, 0.0);
        let mut kept = Limit::new(Wide::zero(urgency.simd), zero, zero);
        // When places run short, it shares the last one if no lane has both.
        if self.len >= MOST / 2
            && (self.len == MOST
                || !(is_new & self.list[self.len - 1].urgency.simd_gt(0.0)).any_true())
        {
            self.len -= 1;
            kept = self.list[self.len];
        }
        self.list[self.len] = Limit {
            direction: limit.direction.or_else(is_new, kept.direction),
            speed: is_new.select(limit.speed, kept.speed),
            urgency: is_new.select(urgency, kept.urgency),
            push: zero,
            source: is_new.select(source, kept.source),
        };
        self.len += 1;
    }

    /// Adds a firm limit, unless no lane could go fast enough to break it.
    #[inline(always)]
    pub fn add_firm(
        &mut self,
        limit: Limit<S, D>,
        strength: f32x8<S>,
        source: i32x8<S>,
        group: &Group<S, D>,
    ) {
        self.add(limit, only(limit.speed.simd_lt(group.fastest), strength), source);
    }
}

/// The steering acceleration of each body, and which bodies have had theirs changed.
#[inline(always)]
pub(super) fn solve<S: Simd, const D: usize>(
    group: &Group<S, D>,
    soft: &mut Limits<S, D>,
    firm: &mut Limits<S, D>,
    dt: f32,
) -> (Wide<S, D>, mask32x8<S>) {
    let (soft, firm) = (&mut soft.list[..soft.len], &mut firm.list[..firm.len]);
    let mut target = group.aim;
    for _ in 0..PASSES {
        for limit in soft.iter_mut() {
            target = limit.enforce(target);
        }
        for limit in firm.iter_mut() {
            target = limit.enforce(target);
        }
    }
    let change = target - group.aim;
    let change = change.dot(change).sqrt() + group.detour;
    target = target.limit(greatest(group.aim.dot(group.aim).sqrt(), group.pace));

    let velocity = group.block.velocity;
    let unlimited = group.steering.limit(group.most);
    let rate = f32x8::splat(change.simd, 1.0) / group.lag;
    let limited = ((target - velocity) * rate - group.outside).limit(group.most);
    let share = saturate(change / (group.pace * TAKE_OVER));
    let steering = unlimited + (limited - unlimited) * share;

    // From here on, steering is the change that it makes to the velocity in this step.
    let coasting = velocity + group.outside * dt;
    let (step, is_braking) = keep_firm(firm, coasting, steering * dt, group.most * dt);
    ((step * (1.0 / dt)).or_else(is_braking, steering), is_braking | share.simd_gt(0.0))
}

/// Changes `step`, keeping it within `most`, so that `coasting + step` meets the firm limits.
#[inline(always)]
fn keep_firm<S: Simd, const D: usize>(
    firm: &mut [Limit<S, D>],
    coasting: Wide<S, D>,
    mut step: Wide<S, D>,
    most: f32x8<S>,
) -> (Wide<S, D>, mask32x8<S>) {
    let mut is_changed = mask32x8::splat(most.simd, false);
    for _ in 0..FIRM_PASSES {
        for limit in firm.iter() {
            let excess = limit.excess(coasting + step);
            let is_broken = excess.simd_gt(0.0) & limit.urgency.simd_eq(1.0);
            if is_broken.any_true() {
                let along = limit.direction.dot(step);
                let braking = greatest(along - excess, -most);
                let left = greatest(most * most - braking * braking, 0.0).sqrt();
                let aside = (step - limit.direction * along).limit(left);
                step = (aside + limit.direction * braking).or_else(is_broken, step);
                is_changed |= is_broken;
            }
        }
        if !is_changed.any_true() {
            return (step, is_changed);
        }
    }
    // In a wedge, each limit only hands it on to the next. Slowing down suits them all.
    let slowing = (coasting * -1.0).limit(most) - step;
    let mut share = f32x8::splat(most.simd, 0.0);
    for limit in firm.iter() {
        let excess = limit.excess(coasting + step);
        let gain = -limit.direction.dot(slowing);
        let helps = excess.simd_gt(0.0) & gain.simd_gt(0.0) & limit.urgency.simd_eq(1.0);
        share = greatest(only(helps, excess / gain), share);
    }
    (step + slowing * least(share, 1.0), is_changed)
}
