//! `desired = direction * cruise`. The direction takes a random walk, whose steps scale with
//! `sqrt(dt)` so that it drifts by `turn * sqrt(t)` r.m.s. at any step rate.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*, u32x8};

use crate::exec::{dispatch, precompiled};
use crate::forces::Steerers;
use crate::math::{LANES, Wide, gather, gather_wide, greatest, max, min};
use crate::math::{sin_cos_lanes, turn_headings};
use crate::{Batch, Context, Force, Memory, Random, Result, Role, Vector};

behaviour! {
    /// Roams at full speed, in a direction that starts along its velocity and drifts at random.
    ///
    /// ```
    /// use impel::forces::Wander;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let agent = world.add_body(Body::new().max_speed(5.0).max_force(20.0))?;
    /// world.add_force(Wander::new().turn(0.5))?;
    /// (0..60).try_for_each(|_| world.step())?;
    /// assert!(world.body(agent).unwrap().velocity().length() > 4.9);
    /// # Ok::<(), impel::Error>(())
    /// ```
    Wander {
        /// How fast its direction drifts: by `turn * √t`, r.m.s., in `t` seconds.
        #[param(default = 1.0, unit = "rad/√s", range = between(0.0, 1e6))]
        turn: f32,
        /// Whether it takes up the new direction when a wall or another force turns it, in place of
        /// pressing on.
        #[param(default = true)]
        give_way: bool,
    }
}

/// Radians that it gives way by, for each `cruise` of progress that it was denied.
const YIELDING: f32 = 2.0;

impl<const D: usize> Force<D> for Wander {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        roam(self, batch);
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(None)
    }
}

precompiled! {
    fn roam<const D: usize>(wander: &Wander, batch: &mut Batch<'_, D>) {
        let (context, rows) = (batch.context, batch.rows);
        batch.with_memory(|batch, memories| {
            batch.request_in_pieces(wander.response, memories, &|piece, memories, mut requests| {
                dispatch!(context.level, simd => for (block, memories) in memories.chunks_mut(LANES).enumerate() {
                    let steerers = Steerers::new(simd, &context, rows, piece.start + block * LANES);
                    let desired = wander.desire(&context, &steerers, memories);
                    requests.add_lanes(block * LANES, &steerers, desired);
                });
            });
        });
    }
}

impl Wander {
    /// The velocity that each wants. Each remembers its next direction, and last of all the speed that
    /// it expects to have that way.
    #[inline(always)]
    fn desire<S: Simd, const D: usize>(
        &self,
        context: &Context<'_, D>,
        steerers: &Steerers<S, D>,
        memories: &mut [Memory],
    ) -> Wide<S, D> {
        let (simd, velocity) = (steerers.mass.simd, steerers.velocity);
        let last = memories.len() - 1;
        let mut recalled: [Memory; LANES] = std::array::from_fn(|lane| memories[lane.min(last)]);
        let mut randoms = context.randoms(&steerers.rows);
        let mut direction = direction_of(simd, &recalled);
        let is_new = direction.dot(direction).simd_eq(0.0);
        if is_new.any_true() {
            set_out(&mut recalled, &velocity.to_vectors(), &mut randoms);
            direction = direction_of(simd, &recalled);
        }

        let gives_way = !is_new
            & steerers.cruise.simd_gt(0.0)
            & velocity.dot(velocity).simd_gt(0.0)
            & steerers.steers;
        if self.give_way && gives_way.any_true() {
            let expected = gather(simd, &recalled, |memory| memory[3]);
            let denied = greatest(expected - velocity.dot(direction), 0.0);
            let most = f32x8::splat(simd, YIELDING) / steerers.cruise * denied;
            direction = turn_headings(direction, velocity, most).or_else(gives_way, direction);
        }
        let next = drift(direction, self.turn * context.dt().sqrt(), &mut randoms);
        let desired = direction * steerers.cruise;

        let (speeds, next) = (self.unhindered(context, steerers, desired).dot(next), next.store());
        let steers = steerers.steers.to_bitmask();
        for (lane, memory) in memories.iter_mut().enumerate().filter(|it| steers >> it.0 & 1 == 1) {
            (0..D).for_each(|axis| memory[axis] = next[axis][lane]);
            memory[3] = speeds[lane];
        }
        desired
    }

    /// Each body's next velocity, if nothing else acts on it.
    #[inline(always)]
    fn unhindered<S: Simd, const D: usize>(
        &self,
        context: &Context<'_, D>,
        steerers: &Steerers<S, D>,
        desired: Wide<S, D>,
    ) -> Wide<S, D> {
        let dt = context.dt();
        let gain = min(context.weight * dt / max(self.response, dt), 1.0);
        let (change, most) =
            ((desired - steerers.velocity) * gain, steerers.max_force / steerers.mass * dt);
        let (direction, length) = change.exact_direction_and_length();
        // It lies between two velocities that are within `cruise`, so it needs no limit.
        steerers.velocity + (direction * most).or_else(length.simd_gt(most), change)
    }
}

#[inline(always)]
fn direction_of<S: Simd, const D: usize>(simd: S, memories: &[Memory; LANES]) -> Wide<S, D> {
    gather_wide(simd, memories, |memory| Vector::from_fn(|axis| memory[axis]))
}

/// Gives a direction to each that has none yet.
#[cold]
fn set_out<const D: usize>(
    memories: &mut [Memory; LANES],
    velocities: &[Vector<D>; LANES],
    randoms: &mut [Random; LANES],
) {
    for ((memory, &velocity), random) in memories.iter_mut().zip(velocities).zip(randoms) {
        if memory[..D] == [0.0; D] {
            let direction =
                if velocity == Vector::ZERO { random.direction() } else { velocity.direction() };
            memory[..D].copy_from_slice(&direction.to_array());
        }
    }
}

/// Turns each unit vector by a random angle whose r.m.s. is `spread`.
#[inline(always)]
fn drift<S: Simd, const D: usize>(
    direction: Wide<S, D>,
    spread: f32,
    randoms: &mut [Random; LANES],
) -> Wide<S, D> {
    if spread == 0.0 {
        return direction;
    }
    let simd = direction.0[0].simd;
    let (side, size) = if D == 2 {
        (direction.perpendicular(), bell(simd, randoms))
    } else {
        let mut any = Wide::zero(simd);
        for axis in 0..D {
            any.0[axis] = bell(simd, randoms);
        }
        ((any - direction * any.dot(direction)) * std::f32::consts::FRAC_1_SQRT_2)
            .exact_direction_and_length()
    };
    let (sin, cos) = sin_cos_lanes(size * spread);
    let turned = direction * cos + side * sin;
    // It is off a unit vector only by rounding, which one step of Newton's method mends.
    turned * (turned.dot(turned) * -0.5 + 1.5)
}

/// The sum of four even draws, scaled to a mean of 0 and a variance of 1. A walk of such steps is soon
/// as good as a normal one, at a fifth of the cost.
#[inline(always)]
fn bell<S: Simd>(simd: S, randoms: &mut [Random; LANES]) -> f32x8<S> {
    /// The variance of one draw is 65,536² / 12.
    const SCALE: f32 = 1.732_050_8 / 65_536.0;
    let mut halves = [[0; LANES]; 2];
    for lane in 0..LANES {
        let bits = randoms[lane].bits();
        (halves[0][lane], halves[1][lane]) = (bits as u32, (bits >> 32) as u32);
    }
    let (low, high) = (u32x8::load_array(simd, halves[0]), u32x8::load_array(simd, halves[1]));
    let sum = (low & 0xFFFF) + (low >> 16) + (high & 0xFFFF) + (high >> 16);
    (sum.bitcast::<i32x8<S>>() - 2 * i32::from(u16::MAX)).to_float::<f32x8<S>>() * SCALE
}
