//! Contacts between plain balls, eight at a time. They do what `contact` does, for the case that fills a heap.
//!
//! Contacts are coloured so that no two of a colour share a body, and taken colour by colour. Eight can
//! then go in the lanes of a vector, and a heap's order owes nothing to any other heap.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::contact::Texture;
use super::movers::{ABSENT, Movers};
use crate::Vector;
use crate::math::{LANES, Wide, greatest, least, only};
use crate::matter::carried::Load;
use crate::matter::spin::{Twist, axes};
use crate::matter::tolerances::{
    CALM_STEPS, FASTEST_LOADING, FASTEST_RECOVERY, PUSH_KEPT, RECOVERY, SLOP,
};
use crate::solver::Substep;

type Lanes = [f32; LANES];

/// A lane that has no contact is on the ground at both ends, and has no mass.
#[derive(Clone, Copy)]
pub(super) struct Pack<const D: usize> {
    pub rows: [[u32; LANES]; 2],
    /// Each one's place in the list of pairs.
    pub pairs: [u32; LANES],
    /// From the first to the second, as the step began.
    offset: [Lanes; D],
    radii: [Lanes; 2],
    inverse_masses: [Lanes; 2],
    inverse_inertias: [Lanes; 2],
    friction: Lanes,
    rolling: Lanes,
    size: Lanes,
    calm: Lanes,
    rolls: bool,

    normal: [Lanes; D],
    gap: Lanes,
    least_speed: Lanes,
    masses: [Lanes; 3],

    impulse: Lanes,
    /// What that was as the substep began.
    started: Lanes,
    rubbed: [Lanes; D],
    torque: [Lanes; 3],
    push: Lanes,
}

/// The motion of the bodies at one end of a pack.
#[derive(Clone, Copy)]
struct Side<S: Simd, const D: usize> {
    linear: Wide<S, D>,
    angular: Wide<S, 3>,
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

impl<S: Simd, const D: usize> Side<S, D> {
    #[inline(always)]
    fn gather<const SPINS: bool>(simd: S, rows: &[u32; LANES], twists: &[Twist<D>]) -> Self {
        let (mut linear, mut angular) = ([[0.0; LANES]; D], [[0.0; LANES]; 3]);
        for lane in 0..LANES {
            let twist = &twists[rows[lane] as usize];
            for axis in 0..D {
                linear[axis][lane] = twist.linear[axis];
            }
            for axis in if SPINS { axes::<D>() } else { 0..0 } {
                angular[axis][lane] = twist.angular[axis];
            }
        }
        Self { linear: Wide::load(simd, &linear), angular: Wide::load(simd, &angular) }
    }

    #[inline(always)]
    fn scatter<const SPINS: bool>(self, rows: &[u32; LANES], twists: &mut [Twist<D>]) {
        let (linear, angular) = (self.linear.store(), self.angular.store());
        for lane in 0..LANES {
            let twist = &mut twists[rows[lane] as usize];
            for axis in 0..D {
                twist.linear[axis] = linear[axis][lane];
            }
            for axis in if SPINS { axes::<D>() } else { 0..0 } {
                twist.angular[axis] = angular[axis][lane];
            }
        }
    }
}

impl<const D: usize> Pack<D> {
    pub fn empty(ground: u32) -> Self {
        let zero = [0.0; LANES];
        Self {
            rows: [[ground; LANES]; 2],
            pairs: [ABSENT; LANES],
            offset: [zero; D],
            radii: [zero; 2],
            inverse_masses: [zero; 2],
            inverse_inertias: [zero; 2],
            friction: zero,
            rolling: zero,
            size: zero,
            calm: zero,
            rolls: false,
            normal: [zero; D],
            gap: zero,
            least_speed: zero,
            masses: [zero; 3],
            impulse: zero,
            started: zero,
            rubbed: [zero; D],
            torque: [zero; 3],
            push: zero,
        }
    }

    #[inline(always)]
    pub fn set_ball(&mut self, lane: usize, end: usize, row: u32, radius: f32, gives: [f32; 2]) {
        self.rows[end][lane] = row;
        self.radii[end][lane] = radius;
        self.inverse_masses[end][lane] = gives[0];
        self.inverse_inertias[end][lane] = gives[1];
    }

    /// Its totals start as those of a kick of one second.
    #[inline(always)]
    pub fn set_contact(
        &mut self,
        lane: usize,
        offset: Vector<D>,
        texture: Texture,
        load: Option<&Load>,
    ) {
        (0..D).for_each(|axis| self.offset[axis][lane] = offset[axis]);
        self.friction[lane] = texture.friction;
        self.rolling[lane] = texture.rolling;
        self.size[lane] = texture.size;
        self.calm[lane] = texture.calm;
        self.rolls |= texture.rolling > 0.0;
        let Some(load) = load else { return };
        self.impulse[lane] = load.force;
        self.push[lane] = load.push * PUSH_KEPT;
        (0..D).for_each(|axis| self.rubbed[axis][lane] = load.friction[axis]);
        if texture.rolling > 0.0 {
            axes::<D>().for_each(|axis| self.torque[axis][lane] = load.torque[axis]);
        }
    }

    #[inline(always)]
    pub fn impulse(&self, lane: usize) -> f32 {
        self.impulse[lane]
    }

    /// Adding zero takes the sign off a zero, which depends on what else is in the pack.
    #[inline(always)]
    pub fn load(&self, lane: usize, per_time: f32) -> Load {
        let friction = Vector::<D>::from_fn(|axis| self.rubbed[axis][lane] * per_time).resize();
        let torque = Vector::from_fn(|axis| self.torque[axis][lane] * per_time + 0.0);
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
        let (mut moved, mut struck) = ([[[0.0; LANES]; D]; 2], [[0.0; LANES]; 2]);
        for end in 0..2 {
            for lane in 0..LANES {
                let progress = &movers.progress[self.rows[end][lane] as usize];
                for axis in 0..D {
                    moved[end][axis][lane] = progress.moved[axis];
                }
                struck[end][lane] = progress.struck_at;
            }
        }
        let first = Side::gather::<false>(simd, &self.rows[0], &movers.velocities);
        let second = Side::gather::<false>(simd, &self.rows[1], &movers.velocities);
        let velocity = second.linear - first.linear;
        let since = greatest(lanes(simd, &struck[0]), lanes(simd, &struck[1]));
        let offset = Wide::load(simd, &self.offset)
            + (Wide::load(simd, &moved[1]) - Wide::load(simd, &moved[0]))
            + velocity * since;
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
            self.masses[2] = mass_of(inertias[0] + inertias[1]).to_array();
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
        let impulse = greatest(before + lanes(simd, &self.masses[0]) * overshoot * shortfall, 0.0);
        self.impulse = impulse.to_array();
        self.press(simd, &mut sides, normal * (impulse - before));

        if self.rolls {
            let before = Wide::load(simd, &self.torque);
            let wanted =
                before - (sides[1].angular - sides[0].angular) * lanes(simd, &self.masses[2]);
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
        let slip = relative - normal * relative.dot(normal);
        let before = Wide::load(simd, &self.rubbed);
        let wanted = before - slip * lanes(simd, &self.masses[1]);
        let rubbed = wanted.limit(lanes(simd, &self.friction) * impulse);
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
