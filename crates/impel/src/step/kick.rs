//! The passes that change and check velocities. Each is a plain loop over columns, which the
//! compiler vectorises for whichever instructions the dispatch picks.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Level;

use super::Motion;
use crate::Vector;
use crate::bodies::Columns;
use crate::exec::{GRAIN, dispatch, for_pieces};
use crate::limits::MAGNITUDE;
use crate::math::max;

/// `velocity += force / mass * h`, and likewise for spin. `torque` may be empty.
pub(super) fn accelerate<const D: usize>(
    motion: &mut Motion<D>,
    force: &Columns<D>,
    torque: &[f32],
    h: f32,
    level: Level,
) {
    let (len, inverse_mass) = (motion.len(), &motion.inverse_mass);
    let columns = (motion.velocity.slices_mut(), motion.acceleration.slices_mut());
    for_pieces(len, GRAIN, columns, &|piece, (velocity, acceleration)| {
        for axis in 0..D {
            let (force, inverse_mass) = (&force[axis][piece.clone()], &inverse_mass[piece.clone()]);
            accelerate_axis(level, velocity[axis], acceleration[axis], force, inverse_mass, h);
        }
    });
    for ((spin, torque), inverse_inertia) in
        motion.spin.iter_mut().zip(torque).zip(&motion.inverse_inertia)
    {
        *spin += response(*torque, *inverse_inertia) * h;
    }
}

fn accelerate_axis(
    level: Level,
    velocity: &mut [f32],
    acceleration: &mut [f32],
    force: &[f32],
    inverse_mass: &[f32],
    h: f32,
) {
    let bodies = velocity.iter_mut().zip(acceleration).zip(force.iter().zip(inverse_mass));
    dispatch!(level, _ => {
        for ((velocity, acceleration), (force, inverse_mass)) in bodies {
            *acceleration = response(*force, *inverse_mass);
            *velocity += *acceleration * h;
        }
    });
}

/// A fixed body ignores even an infinite force.
#[inline(always)]
pub(super) fn response(load: f32, inverse: f32) -> f32 {
    if inverse == 0.0 { 0.0 } else { load * inverse }
}

pub(super) fn accelerate_by_held<const D: usize>(motion: &mut Motion<D>, h: f32, level: Level) {
    let (force, torque) = (std::mem::take(&mut motion.force), std::mem::take(&mut motion.torque));
    accelerate(motion, &force, &torque, h, level);
    (motion.force, motion.torque) = (force, torque);
}

/// Applies a cap on all forces after the fact, for a solver that gives only velocities.
pub(super) fn cap_acceleration<const D: usize>(motion: &mut Motion<D>, h: f32) {
    for (index, max_force) in motion.max_force.iter().enumerate() {
        let acceleration = motion.acceleration.get(index);
        let allowed = acceleration.limit(max_force * motion.inverse_mass[index]);
        motion.velocity.add(index, (allowed - acceleration) * h);
        motion.acceleration.set(index, allowed);
    }
}

/// Shortens each vector to its limit. With no limits, it does nothing.
pub(super) fn limit<const D: usize>(vectors: [&mut [f32]; D], limits: &[f32], level: Level) {
    for_pieces(limits.len(), GRAIN, vectors, &|piece, vectors| {
        limit_piece(level, vectors, &limits[piece])
    });
}

fn limit_piece<const D: usize>(level: Level, vectors: [&mut [f32]; D], limits: &[f32]) {
    dispatch!(level, _ => limit_lanes(vectors, limits));
}

#[inline(always)]
fn limit_lanes<const D: usize>(mut vectors: [&mut [f32]; D], limits: &[f32]) {
    /// 2^-65, which brings any square back within range, exactly.
    const SHRINK: f32 = 0.5 / 18_446_744_073_709_551_616.0;
    for axis in 0..D {
        vectors[axis] = &mut std::mem::take(&mut vectors[axis])[..limits.len()];
    }
    for index in 0..limits.len() {
        let mut largest = 0.0;
        for axis in 0..D {
            largest = max(largest, vectors[axis][index].abs());
        }
        let scale = if largest > 1e18 { SHRINK } else { 1.0 };
        let mut squared = 0.0;
        for axis in 0..D {
            squared += (vectors[axis][index] * scale) * (vectors[axis][index] * scale);
        }
        let (length, most) = (squared.sqrt(), limits[index] * scale);
        let factor = if length > most { most / length } else { 1.0 };
        for axis in 0..D {
            vectors[axis][index] *= factor;
        }
    }
}

/// Applies damping, resistance and the speed limit to the new velocity.
pub(super) fn brake<const D: usize>(motion: &mut Motion<D>, h: f32, level: Level) {
    let (decay, max_speed, resistance) = (&motion.decay, &motion.max_speed, &motion.resistance);
    let (inverse_mass, inverse_inertia) = (&motion.inverse_mass, &motion.inverse_inertia);
    if decay.is_empty() && max_speed.is_empty() && resistance.is_empty() {
        return;
    }
    let columns =
        (motion.velocity.slices_mut(), motion.acceleration.slices_mut(), &mut motion.spin[..]);
    for_pieces(inverse_mass.len(), GRAIN, columns, &|piece, (mut velocity, acceleration, spin)| {
        // Meanwhile, `acceleration` holds the velocity from before the substep.
        for axis in 0..D {
            acceleration[axis].iter_mut().zip(&*velocity[axis]).for_each(|(a, v)| *a = v - *a * h);
            velocity[axis]
                .iter_mut()
                .zip(decay.get(piece.clone()).unwrap_or(&[]))
                .for_each(|(v, decay)| *v *= decay);
        }
        for (local, (index, resistance)) in
            piece.clone().zip(resistance.iter().skip(piece.start)).enumerate()
        {
            let (give, spin_give) = (inverse_mass[index] * h, inverse_inertia[index] * h);
            let slowed = resist(
                Vector::<D>::from_fn(|axis| velocity[axis][local]),
                resistance.drag,
                resistance.friction,
                give,
            );
            (0..D).for_each(|axis| velocity[axis][local] = slowed[axis]);
            spin[local] = resist(
                Vector::new([spin[local]]),
                resistance.spin_drag,
                resistance.spin_friction,
                spin_give,
            )[0];
        }
        if !max_speed.is_empty() {
            limit_piece(level, velocity.each_mut().map(|column| &mut **column), &max_speed[piece]);
        }
        for axis in 0..D {
            acceleration[axis]
                .iter_mut()
                .zip(&*velocity[axis])
                .for_each(|(a, v)| *a = (v - *a) * (1.0 / h));
        }
    });
}

/// `give` is the change of velocity that a unit of force makes in the substep.
#[inline]
fn resist<const N: usize>(
    mut velocity: Vector<N>,
    drag: f32,
    friction: f32,
    give: f32,
) -> Vector<N> {
    let loss = response(friction, give);
    if loss > 0.0 {
        let (direction, speed) = velocity.direction_and_length();
        velocity = if speed <= loss { Vector::ZERO } else { direction * (speed - loss) };
    }
    velocity / (1.0 + response(drag, give))
}

/// An error is the row of the first body whose velocity or spin is out of range.
pub(super) fn check_velocities<const D: usize>(
    motion: &Motion<D>,
    level: Level,
) -> Result<(), usize> {
    check(motion, &|piece| {
        let columns = motion.velocity.iter().chain([&motion.spin]);
        columns.filter_map(|column| first_wild(level, &column[piece.clone()], None)).min()
    })
}

/// An error is the row of the first body whose position or angle is out of range.
pub(super) fn check_positions<const D: usize>(
    motion: &Motion<D>,
    level: Level,
) -> Result<(), usize> {
    check(motion, &|piece| {
        let places = motion.origin.iter().zip(motion.offset.iter()).map(|(origin, offset)| {
            first_wild(level, &origin[piece.clone()], Some(&offset[piece.clone()]))
        });
        places.chain([first_wild(level, &motion.angle[piece.clone()], None)]).flatten().min()
    })
}

/// `find` gives the place in a piece of its first bad body.
fn check<const D: usize>(
    motion: &Motion<D>,
    find: &(dyn Fn(Range<usize>) -> Option<usize> + Sync),
) -> Result<(), usize> {
    let first = AtomicUsize::new(usize::MAX);
    for_pieces::<&mut [f32]>(motion.len(), GRAIN, &mut [], &|piece, _| {
        if let Some(local) = find(piece.clone()) {
            first.fetch_min(piece.start + local, Ordering::Relaxed);
        }
    });
    match first.into_inner() {
        usize::MAX => Ok(()),
        index => Err(motion.rows.get(index)),
    }
}

fn first_wild(level: Level, column: &[f32], offsets: Option<&[f32]>) -> Option<usize> {
    let (offsets, share) = offsets.map_or((column, 0.0), |offsets| (offsets, 1.0));
    let tame = |(value, offset): (&f32, &f32)| (value + offset * share).abs() <= MAGNITUDE;
    let wild: u32 = dispatch!(level, _ => column.iter().zip(offsets).map(|pair| u32::from(!tame(pair))).fold(0, |any, wild| any | wild));
    if wild == 0 { None } else { column.iter().zip(offsets).position(|pair| !tame(pair)) }
}
