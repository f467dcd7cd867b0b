//! The passes that change and check velocities. Each is a plain loop over columns, which the
//! compiler vectorises for whichever instructions the dispatch picks.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::Level;

use crate::bodies::Bodies;
use crate::exec::{GRAIN, dispatch, for_pieces};
use crate::limits::MAGNITUDE;
use crate::math::max;
use crate::solver::{Motion, Presence, Substep};
use crate::{Resistance, Vector};

/// `velocity += force / mass * h`, and likewise for spin. `torque` may be empty.
pub(super) fn accelerate<const D: usize>(
    motion: &mut Motion<D>,
    force: [&[f32]; D],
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

/// A kick and then a drift in a straight line, for bodies that do not spin. It gives the same bits as the
/// two apart, but goes through the memory once, and does not keep the accelerations.
pub(super) fn accelerate_and_drift<const D: usize>(
    motion: &mut Motion<D>,
    force: [&[f32]; D],
    Substep { kick, h, .. }: Substep,
    level: Level,
) {
    let (len, inverse_mass) = (motion.len(), &motion.inverse_mass);
    let columns = (motion.velocity.slices_mut(), motion.offset.slices_mut());
    for_pieces(len, GRAIN, columns, &|piece, (velocity, offset)| {
        for ((velocity, offset), force) in velocity.into_iter().zip(offset).zip(force) {
            let loads = force[piece.clone()].iter().zip(&inverse_mass[piece.clone()]);
            let bodies = velocity.iter_mut().zip(offset).zip(loads);
            dispatch!(level, _ => {
                for ((velocity, offset), (force, inverse_mass)) in bodies {
                    let kicked = *velocity + response(*force, *inverse_mass) * kick;
                    (*velocity, *offset) = (kicked, *offset + kicked * h);
                }
            });
        }
    });
}

/// A fixed body ignores even an infinite force.
#[inline(always)]
pub(super) fn response(load: f32, inverse: f32) -> f32 {
    if inverse == 0.0 { 0.0 } else { load * inverse }
}

/// Applies a cap on all forces after the fact, for a solver that gives only velocities.
pub(super) fn cap_acceleration<const D: usize>(motion: &mut Motion<D>, h: f32) {
    for (index, max_force) in motion.max_force.iter().enumerate() {
        if max_force.is_infinite() {
            continue;
        }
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
    const TOO_LONG_TO_SQUARE: f32 = 1e18;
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
        let scale = if largest > TOO_LONG_TO_SQUARE { SHRINK } else { 1.0 };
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

/// What slows the bodies of a working copy. A column is empty if it would do nothing.
#[derive(Default)]
pub(super) struct Brakes {
    /// The share of its velocity that each keeps over a whole kick, and over half of one.
    decay: Vec<f32>,
    half_decay: Vec<f32>,
    pub resistance: Vec<Resistance>,
}

impl Brakes {
    /// Whether there is nothing to slow any body.
    pub fn are_off<const D: usize>(&self, motion: &Motion<D>) -> bool {
        self.decay.is_empty() && motion.max_speed.is_empty() && self.resistance.is_empty()
    }

    pub fn load_damping<const D: usize>(
        &mut self,
        motion: &Motion<D>,
        bodies: &Bodies<D>,
        h: f32,
        has_half_kicks: bool,
    ) {
        motion.gather_unless_neutral(&bodies.damping, 0.0, &mut self.decay);
        self.half_decay.clear();
        self.half_decay.extend_from_slice(if has_half_kicks { &self.decay } else { &[] });
        for (column, time) in [(&mut self.decay, h), (&mut self.half_decay, 0.5 * h)] {
            // Bodies come in runs of like ones, which need only one exponential.
            let mut known = (0.0, 1.0);
            for value in column {
                if *value != known.0 {
                    known = (*value, libm::expf(-*value * time));
                }
                *value = known.1;
            }
        }
    }
}

/// Applies damping, resistance and the speed limit to the new velocity.
pub(super) fn brake<const D: usize>(
    motion: &mut Motion<D>,
    brakes: &Brakes,
    substep: Substep,
    level: Level,
) {
    /// The velocities from before are kept for this many bodies at a time.
    const CHUNK: usize = 512;
    let decay = if substep.kick < substep.h { &brakes.half_decay } else { &brakes.decay };
    let (max_speed, inverse_mass, inverse_inertia) =
        (&motion.max_speed, &motion.inverse_mass, &motion.inverse_inertia);
    if brakes.are_off(motion) {
        return;
    }
    let columns =
        (motion.velocity.slices_mut(), motion.acceleration.slices_mut(), &mut motion.spin[..]);
    for_pieces(inverse_mass.len(), GRAIN, columns, &|piece, (mut velocity, acceleration, spin)| {
        let mut before = [[0.0; CHUNK]; D];
        for start in (0..piece.len()).step_by(CHUNK) {
            let own = start..piece.len().min(start + CHUNK);
            let all = piece.start + own.start..piece.start + own.end;
            let mut velocity = velocity.each_mut().map(|column| &mut column[own.clone()]);
            for axis in 0..D {
                before[axis][..own.len()].copy_from_slice(velocity[axis]);
                let decay = decay.get(all.clone()).unwrap_or_default();
                velocity[axis].iter_mut().zip(decay).for_each(|(part, decay)| *part *= decay);
            }
            for (local, resistance) in
                brakes.resistance.get(all.clone()).unwrap_or_default().iter().enumerate()
            {
                let moving = Vector::<D>::from_fn(|axis| velocity[axis][local]);
                let give = inverse_mass[all.start + local] * substep.kick;
                let slowed = resist(moving, resistance.drag, resistance.friction, give);
                (0..D).for_each(|axis| velocity[axis][local] = slowed[axis]);
                let spin = &mut spin[start + local];
                let give = inverse_inertia[all.start + local] * substep.kick;
                *spin = resist(
                    Vector::new([*spin]),
                    resistance.spin_drag,
                    resistance.spin_friction,
                    give,
                )[0];
            }
            if !max_speed.is_empty() {
                limit_piece(
                    level,
                    velocity.each_mut().map(|column| &mut **column),
                    &max_speed[all],
                );
            }
            for axis in 0..D {
                let changes =
                    velocity[axis].iter().zip(&before[axis]).map(|(after, before)| after - before);
                let acceleration = acceleration[axis][own.clone()].iter_mut();
                acceleration
                    .zip(changes)
                    .for_each(|(sum, change)| *sum += change * (1.0 / substep.kick));
            }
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
    check(motion, level, || {
        motion.velocity.iter().chain([&motion.spin]).map(|column| (&column[..], None))
    })
}

/// The same, for its position and angle too.
pub(super) fn check_state<const D: usize>(motion: &Motion<D>, level: Level) -> Result<(), usize> {
    check_velocities(motion, level)?;
    check(motion, level, || {
        let places = motion.origin.iter().zip(motion.offset.iter());
        places
            .map(|(origin, offset)| (&origin[..], Some(&offset[..])))
            .chain([(&motion.angle[..], None)])
    })
}

/// `columns` gives each column to check, with any that is to be added to it.
fn check<'a, Each: Iterator<Item = (&'a [f32], Option<&'a [f32]>)>, const D: usize>(
    motion: &Motion<D>,
    level: Level,
    columns: impl Fn() -> Each + Sync,
) -> Result<(), usize> {
    let first = AtomicUsize::new(usize::MAX);
    for_pieces::<&mut [f32]>(motion.len(), GRAIN, &mut [], &|piece, _| {
        for (column, offsets) in columns() {
            let (offsets, share) = offsets.map_or((column, 0.0), |offsets| (offsets, 1.0));
            let values = column[piece.clone()].iter().zip(&offsets[piece.clone()]);
            let is_tame =
                |(value, offset): (&f32, &f32)| (value + offset * share).abs() <= MAGNITUDE;
            let any_wild: u32 = dispatch!(level, _ => values.clone().fold(0, |any, pair| any | u32::from(!is_tame(pair))));
            for (place, _) in piece
                .clone()
                .zip(values)
                .take_while(|_| any_wild != 0)
                .filter(|&(_, pair)| !is_tame(pair))
            {
                if motion.presence(place) != Presence::Vacant {
                    first.fetch_min(motion.rows.get(place), Ordering::Relaxed);
                }
            }
        }
    });
    Some(first.into_inner()).filter(|&row| row != usize::MAX).map_or(Ok(()), Err)
}
