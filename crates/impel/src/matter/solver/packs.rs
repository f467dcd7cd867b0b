//! Contacts between plain balls, eight at a time. They do what `contact` does, for the case that fills a heap.
//!
//! Contacts are coloured so that no two of a colour share a body, and taken colour by colour. Eight can
//! then go in the lanes of a vector, and a heap's order owes nothing to any other heap.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::gathering::Seat;
use super::lanes::{Balls, Side, columns, gather_progress};
use super::movers::{ABSENT, Movers};
use crate::Vector;
use crate::math::{LANES, Laps, Wide, greatest, least, only};
use crate::matter::carried::Load;
use crate::matter::features::Catalogue;
use crate::matter::spin::{Twist, axes};
use crate::matter::tolerances::{
    CALM_STEPS, CREEP, FASTEST_LOADING, FASTEST_RECOVERY, LEAST_SIZE, PUSH_KEPT, RECOVERY, SLOP,
};
use crate::solver::Substep;

type Lanes = [f32; LANES];

/// A lane that has no contact is on the ground at both ends, and has no mass.
///
/// A large heap's packs do not fit in the cache, so what a pass reads lies together, in whole lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Pack<const D: usize> {
    pub rows: [[u32; LANES]; 2],
    normal: [Lanes; D],
    impulse: Lanes,
    least_speed: Lanes,

    inverse_masses: [Lanes; 2],
    /// Along the normal, and across it.
    masses: [Lanes; 2],
    gap: Lanes,
    calm: Lanes,
    radii: [Lanes; 2],
    inverse_inertias: [Lanes; 2],
    rubbed: [Lanes; D],
    friction: Lanes,
    /// What the impulse was as the substep began.
    started: Lanes,
    /// From the first to the second, as the step began.
    offset: [Lanes; D],
    size: Lanes,
    push: Lanes,

    /// Each one's place in the list of pairs.
    pub pairs: [u32; LANES],
    rolls: bool,
    rolling: Lanes,
    turning_mass: Lanes,
    torque: [Lanes; 3],
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

/// `arm × force`.
#[inline(always)]
fn moment<S: Simd, const D: usize>(arm: Wide<S, D>, force: Wide<S, D>) -> Wide<S, 3> {
    let mut moment = Wide::zero(arm.0[0].simd);
    for axis in axes::<D>() {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        moment.0[axis] = arm.0[next] * force.0[last] - arm.0[last] * force.0[next];
    }
    moment
}

/// `spin × arm`.
#[inline(always)]
fn swept<S: Simd, const D: usize>(spin: Wide<S, 3>, arm: Wide<S, D>) -> Wide<S, D> {
    let mut swept = arm;
    if D == 2 {
        swept.0[0] = -(spin.0[2] * arm.0[1]);
        swept.0[1] = spin.0[2] * arm.0[0];
        return swept;
    }
    for axis in 0..D {
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        swept.0[axis] = spin.0[next] * arm.0[last] - spin.0[last] * arm.0[next];
    }
    swept
}

impl<const D: usize> Pack<D> {
    /// Its totals start as those of a kick of one second. The first lane must have a pair.
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        Catalogue { outset, survey }: Catalogue<'_, D>,
        movers: &Movers<D>,
        seats: &[Seat; LANES],
    ) -> Self {
        let (mut pairs, mut rows, mut looks) =
            ([ABSENT; LANES], [[movers.ground; LANES]; 2], [[0; LANES]; 2]);
        let mut loads = [&Load::NONE; LANES];
        for (lane, seat) in seats.iter().enumerate() {
            // An empty lane looks like the first.
            let is_empty = seat.pair == ABSENT;
            let pair = survey.ball_pairs[if is_empty { seats[0].pair } else { seat.pair } as usize];
            for end in 0..2 {
                looks[end][lane] = pair[end];
                rows[end][lane] = if is_empty { movers.ground } else { pair[end] };
            }
            pairs[lane] = seat.pair;
            loads[lane] = outset.carried.pair_load(seat.load).unwrap_or(&Load::NONE);
        }
        let [one, other] =
            [Balls::gather(simd, survey, &looks[0]), Balls::gather(simd, survey, &looks[1])];
        let gives = columns(
            simd,
            #[inline(always)]
            |lane| {
                let (one, other) =
                    (movers.gives[rows[0][lane] as usize], movers.gives[rows[1][lane] as usize]);
                [one[0], one[1], other[0], other[1]]
            },
        );
        let [force, push, rubbed @ ..] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let Load { force, push, friction, .. } = loads[lane];
                [*force, *push, friction[0], friction[1]]
            },
        );

        // These are `texture_between`, for two balls.
        let size =
            greatest(least(one.radius, other.radius), (one.radius + other.radius) * LEAST_SIZE);
        let rolling = greatest(one.rolling, other.rolling);
        let zero = [0.0; LANES];
        let mut pack = Self {
            rows,
            pairs,
            offset: (other.center - one.center).shortest(&Laps::of(&outset.space)).store(),
            radii: [one.radius.to_array(), other.radius.to_array()],
            inverse_masses: [gives[0].to_array(), gives[2].to_array()],
            inverse_inertias: [gives[1].to_array(), gives[3].to_array()],
            friction: (one.friction * other.friction).sqrt().to_array(),
            rolling: rolling.to_array(),
            size: size.to_array(),
            calm: (greatest(one.calm, other.calm) + size * CREEP / outset.dt as f32).to_array(),
            rolls: rolling.simd_gt(0.0).any_true(),
            normal: [zero; D],
            gap: zero,
            least_speed: zero,
            masses: [zero; 2],
            turning_mass: zero,
            impulse: force.to_array(),
            started: zero,
            rubbed: [zero; D],
            torque: [zero; 3],
            push: (push * PUSH_KEPT).to_array(),
        };
        (pack.rubbed[0], pack.rubbed[1]) = (rubbed[0].to_array(), rubbed[1].to_array());
        for (lane, load) in loads.iter().enumerate().take_while(|_| D == 3 || pack.rolls) {
            pack.rubbed[D - 1][lane] = load.friction[D - 1];
            for axis in axes::<D>().filter(|_| pack.rolling[lane] > 0.0) {
                pack.torque[axis][lane] = load.torque[axis];
            }
        }
        pack
    }

    #[inline(always)]
    pub fn impulse(&self, lane: usize) -> f32 {
        self.impulse[lane]
    }

    /// Adding zero takes the sign off a zero, which depends on what else is in the pack.
    #[inline(always)]
    pub fn load(&self, lane: usize, per_time: f32) -> Load {
        let friction = Vector::<D>::from_fn(|axis| self.rubbed[axis][lane] * per_time).resize();
        let turning = |axis: usize| self.torque[axis][lane] * per_time + 0.0;
        let torque = if self.rolls { Vector::from_fn(turning) } else { Vector::ZERO };
        let (force, push) = (self.impulse[lane] * per_time, self.push[lane]);
        Load { force, push, friction, torque, normal: Vector::ZERO }
    }

    /// Multiplies its totals.
    #[inline(always)]
    pub fn scale<S: Simd>(&mut self, simd: S, ratio: f32x8<S>) {
        self.impulse = (lanes(simd, &self.impulse) * ratio).to_array();
        self.rubbed = (Wide::load(simd, &self.rubbed) * ratio).store();
        if self.rolls {
            self.torque = (Wide::load(simd, &self.torque) * ratio).store();
        }
    }

    /// Takes out of its totals whatever was a blow, once they have been given.
    #[inline(always)]
    pub fn forget_blows<S: Simd>(&mut self, simd: S) {
        if self.is_idle(simd) {
            return;
        }
        let calm = lanes(simd, &self.masses[0]) * lanes(simd, &self.calm);
        let most = lanes(simd, &self.started) * FASTEST_LOADING[0] + calm * FASTEST_LOADING[1];
        let impulse = lanes(simd, &self.impulse);
        if impulse.simd_gt(most).any_true() {
            self.scale(simd, least(most / impulse, 1.0));
        }
    }

    /// Finds how the balls stand, given the velocities as they are. Returns a bit for each impact.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, movers: &Movers<D>, substep: Substep) -> u32 {
        // The closing kick has no drift, so only a contact that is pressed has anything to hold.
        if substep.is_closing && self.is_idle(simd) {
            return 0;
        }
        let (first_moved, first_struck) = gather_progress(simd, &self.rows[0], &movers.progress);
        let (second_moved, second_struck) = gather_progress(simd, &self.rows[1], &movers.progress);
        let first = Side::gather::<false>(simd, &self.rows[0], &movers.velocities);
        let second = Side::gather::<false>(simd, &self.rows[1], &movers.velocities);
        let velocity = second.linear - first.linear;
        let since = greatest(first_struck, second_struck);
        let offset =
            Wide::load(simd, &self.offset) + (second_moved - first_moved) + velocity * since;
        let radii = [lanes(simd, &self.radii[0]), lanes(simd, &self.radii[1])];
        let reach = radii[0] + radii[1];
        let left = -since + if substep.is_closing { 0.0 } else { substep.h };

        // A ball that will just miss another is judged where it is nearest, or it would be stopped.
        let (mut normal, mut distance) = apart(offset);
        let mut time = since;
        let mut closes = (-normal.dot(velocity) * left).simd_gt(greatest(distance - reach, 0.0));
        if closes.any_true() {
            let until_nearest = least(-offset.dot(velocity) / velocity.dot(velocity), left);
            let (later_normal, later_distance) = apart(offset + velocity * until_nearest);
            let misses = closes & later_distance.simd_gt(reach);
            normal = later_normal.or_else(misses, normal);
            distance = misses.select(later_distance, distance);
            time = misses.select(since + until_nearest, time);
            closes &= !misses;
        }
        let parting = normal.dot(velocity);
        let gap = distance - reach;
        let impulse = lanes(simd, &self.impulse);
        let least_speed = match substep.is_closing {
            true => only(impulse.simd_le(0.0), f32x8::splat(simd, f32::MIN)),
            false => (parting * time - greatest(gap, 0.0)) * (1.0 / substep.h),
        };
        self.normal = normal.store();
        self.gap = gap.to_array();
        self.least_speed = least_speed.to_array();
        if !self.is_idle(simd) {
            let rubbed = Wide::load(simd, &self.rubbed);
            self.rubbed = (rubbed - normal * rubbed.dot(normal)).store();
        }

        let give = self.find_masses(simd);
        let calm =
            lanes(simd, &self.calm) + impulse * give * (CALM_STEPS * substep.dt / substep.kick);
        (closes & (-parting).simd_gt(calm)).to_bitmask() as u32
    }

    /// The distance from each centre to the contact, which is midway between the surfaces.
    #[inline(always)]
    fn arms<S: Simd>(&self, simd: S) -> [f32x8<S>; 2] {
        let half_gap = lanes(simd, &self.gap) * 0.5;
        [lanes(simd, &self.radii[0]) + half_gap, lanes(simd, &self.radii[1]) + half_gap]
    }

    /// Returns the give along the normal.
    #[inline(always)]
    fn find_masses<S: Simd>(&mut self, simd: S) -> f32x8<S> {
        let arms = self.arms(simd);
        let inertias =
            [lanes(simd, &self.inverse_inertias[0]), lanes(simd, &self.inverse_inertias[1])];
        let along = lanes(simd, &self.inverse_masses[0]) + lanes(simd, &self.inverse_masses[1]);
        let across = along + inertias[0] * arms[0] * arms[0] + inertias[1] * arms[1] * arms[1];
        self.masses[0] = mass_of(along).to_array();
        self.masses[1] = mass_of(across).to_array();
        if self.rolls {
            self.turning_mass = mass_of(inertias[0] + inertias[1]).to_array();
        }
        along
    }

    #[inline(always)]
    fn press<S: Simd>(&self, simd: S, sides: &mut [Side<S, D>; 2], impulse: Wide<S, D>) {
        sides[0].linear -= impulse * lanes(simd, &self.inverse_masses[0]);
        sides[1].linear += impulse * lanes(simd, &self.inverse_masses[1]);
    }

    /// Adds a torque to each side. That on the first is given with its sign turned.
    #[inline(always)]
    fn twist<S: Simd>(&self, simd: S, sides: &mut [Side<S, D>; 2], torques: [Wide<S, 3>; 2]) {
        for axis in axes::<D>() {
            sides[0].angular.0[axis] -= torques[0].0[axis] * lanes(simd, &self.inverse_inertias[0]);
            sides[1].angular.0[axis] += torques[1].0[axis] * lanes(simd, &self.inverse_inertias[1]);
        }
    }

    #[inline(always)]
    fn rub<S: Simd>(&self, simd: S, sides: &mut [Side<S, D>; 2], impulse: Wide<S, D>) {
        let arms = self.arms(simd);
        let turn = moment(Wide::load(simd, &self.normal), impulse);
        self.press(simd, sides, impulse);
        self.twist(simd, sides, [turn * arms[0], turn * -arms[1]]);
    }

    #[inline(always)]
    fn sides<S: Simd, const SPINS: bool>(&self, simd: S, twists: &[Twist<D>]) -> [Side<S, D>; 2] {
        [
            Side::gather::<SPINS>(simd, &self.rows[0], twists),
            Side::gather::<SPINS>(simd, &self.rows[1], twists),
        ]
    }

    #[inline(always)]
    fn put<S: Simd, const SPINS: bool>(&self, sides: [Side<S, D>; 2], twists: &mut [Twist<D>]) {
        sides[0].scatter::<SPINS>(&self.rows[0], twists);
        sides[1].scatter::<SPINS>(&self.rows[1], twists);
    }

    /// Whether none of its contacts has given anything.
    #[inline(always)]
    pub fn is_idle<S: Simd>(&self, simd: S) -> bool {
        !lanes(simd, &self.impulse).simd_gt(0.0).any_true()
    }

    /// Gives the totals that it starts from.
    #[inline(always)]
    pub fn warm<S: Simd>(&mut self, simd: S, velocities: &mut [Twist<D>]) {
        self.started = self.impulse;
        if self.is_idle(simd) {
            return;
        }
        let mut sides = self.sides::<S, true>(simd, velocities);
        self.press(simd, &mut sides, Wide::load(simd, &self.normal) * lanes(simd, &self.impulse));
        self.rub(simd, &mut sides, Wide::load(simd, &self.rubbed));
        if self.rolls {
            self.twist(simd, &mut sides, [Wide::load(simd, &self.torque); 2]);
        }
        self.put::<S, true>(sides, velocities);
    }

    /// One visit. The normal comes first, so that friction has its limit.
    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, overshoot: f32, velocities: &mut [Twist<D>]) {
        let mut sides = self.sides::<S, true>(simd, velocities);
        let normal = Wide::load(simd, &self.normal);
        let shortfall =
            lanes(simd, &self.least_speed) - (sides[1].linear - sides[0].linear).dot(normal);
        if self.is_idle(simd) && !shortfall.simd_gt(0.0).any_true() {
            return;
        }
        let before = lanes(simd, &self.impulse);
        let change = shortfall + least(shortfall, lanes(simd, &self.calm)) * overshoot;
        let impulse = greatest(before + lanes(simd, &self.masses[0]) * change, 0.0);
        self.impulse = impulse.to_array();
        self.press(simd, &mut sides, normal * (impulse - before));

        if self.rolls {
            let before = Wide::load(simd, &self.torque);
            let wanted =
                before - (sides[1].angular - sides[0].angular) * lanes(simd, &self.turning_mass);
            let most = lanes(simd, &self.rolling) * impulse;
            let mut torque = wanted;
            match D {
                2 => torque.0[2] = greatest(least(wanted.0[2], most), -most),
                _ => torque = wanted.limit(most),
            }
            self.torque = torque.store();
            self.twist(simd, &mut sides, [torque - before; 2]);
        }

        let arms = self.arms(simd);
        let turning = sides[0].angular * arms[0] + sides[1].angular * arms[1];
        let relative = sides[1].linear - sides[0].linear - swept(turning, normal);
        let (before, mass) = (Wide::load(simd, &self.rubbed), lanes(simd, &self.masses[1]));
        let most = lanes(simd, &self.friction) * impulse;
        let rubbed = if D == 2 {
            // There is only one way to slip, so no root is needed.
            let mut tangent = normal;
            (tangent.0[0], tangent.0[1]) = (-normal.0[1], normal.0[0]);
            tangent
                * greatest(least(before.dot(tangent) - relative.dot(tangent) * mass, most), -most)
        } else {
            (before - (relative - normal * relative.dot(normal)) * mass).limit(most)
        };
        self.rubbed = rubbed.store();
        self.rub(simd, &mut sides, rubbed - before);
        self.put::<S, true>(sides, velocities);
    }

    /// One visit to the pushes. The first only gives the totals that it starts from.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, is_first: bool, pushes: &mut [Twist<D>]) {
        if is_first && !lanes(simd, &self.push).simd_gt(0.0).any_true() {
            return;
        }
        let mut sides = self.sides::<S, false>(simd, pushes);
        let normal = Wide::load(simd, &self.normal);
        let mut added = lanes(simd, &self.push);
        if !is_first {
            let size = lanes(simd, &self.size);
            let excess = -lanes(simd, &self.gap) - size * SLOP;
            let wanted = least(excess, least(excess * RECOVERY, size * FASTEST_RECOVERY));
            let shortfall = wanted - (sides[1].linear - sides[0].linear).dot(normal);
            let push = greatest(added + lanes(simd, &self.masses[0]) * shortfall, 0.0);
            self.push = push.to_array();
            added = push - added;
        }
        self.press(simd, &mut sides, normal * added);
        self.put::<S, false>(sides, pushes);
    }
}

/// The directions and lengths of offsets. Balls on one spot part along y.
#[inline(always)]
fn apart<S: Simd, const D: usize>(offset: Wide<S, D>) -> (Wide<S, D>, f32x8<S>) {
    let (mut direction, length) = offset.direction_and_length();
    let is_on_one_spot = direction.dot(direction).simd_eq(0.0);
    direction.0[1] = is_on_one_spot.select(f32x8::splat(length.simd, 1.0), direction.0[1]);
    (direction, length)
}

#[inline(always)]
fn mass_of<S: Simd>(give: f32x8<S>) -> f32x8<S> {
    only(give.simd_ge(f32::MIN_POSITIVE), f32x8::splat(give.simd, 1.0) / give)
}
