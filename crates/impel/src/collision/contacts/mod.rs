//! Contacts between bodies.
//!
//! Two methods share the work, since each fails where the other is good. Contacts that last go to a
//! [`Solver`], which holds up a pile but knows nothing of order within a step. Impacts are then taken
//! one by one in order of time, which is exact for a bullet or a cradle but would never finish a pile.

mod impacts;
mod lasting;
mod memory;
mod pairs;
mod solver;

pub(super) use memory::Memory;

use super::sweep::{Fleet, Log, Phase, StateColumns, Surface, Sweep, SweepContext};
use crate::BodyId;
use crate::bodies::Rows;
use crate::math::Space;
use crate::math::{Precise, greater, lesser};
use impacts::Schedule;
use pairs::Pairs;
use solver::Solver;

#[derive(Default)]
pub(crate) struct Contacts<const D: usize> {
    /// The place in the island of each body that collides, in order of id. The other lists, and all
    /// pairs, go by place in this one.
    members: Vec<usize>,
    sweeps: Vec<Sweep<D>>,
    balls: Vec<Ball<D>>,
    ids: Vec<BodyId>,
    /// The walls near one body: each with its piece and its gap.
    surfaces: Vec<(Surface<D>, u32, f64)>,
    pairs: Pairs<D>,
    solver: Solver<D>,
    schedule: Schedule<D>,
    /// As the last substep left it.
    pub(super) memory: Memory,
    spare_memory: Memory,
}

/// What is read of a sweep for each of its pairs, kept small so that it stays in the cache.
#[derive(Clone, Copy, Debug)]
struct Ball<const D: usize> {
    /// Where its present leg would have been at the substep's start.
    origin: Precise<D>,
    drift: Precise<D>,
    radius: f32,
    /// A surface within this of its own is near enough for the solver.
    margin: f32,
    calm: f32,
    restitution: f32,
    inverse_mass: f32,
    /// Whether an impact can change where it goes.
    is_free: bool,
    is_gone: bool,
    is_on_rail: bool,
}

impl<const D: usize> Ball<D> {
    #[inline]
    fn of(course: &SweepContext<'_, D>, sweep: &Sweep<D>) -> Self {
        let bodies = &course.world.bodies;
        Self {
            origin: sweep.position_at(0.0),
            drift: sweep.drift(),
            radius: sweep.radius as f32,
            margin: lesser(0.1 * sweep.radius + 0.5 * sweep.calm * course.h, sweep.radius) as f32,
            calm: sweep.calm as f32,
            restitution: bodies.details[sweep.row].restitution,
            inverse_mass: bodies.inverse_mass(sweep.row),
            is_free: sweep.is_moving() && !sweep.is_fixed,
            is_gone: sweep.phase == Phase::Gone,
            is_on_rail: sweep.bead.is_some(),
        }
    }
}

/// Two balls at one moment, as the first sees the second.
struct Meeting<const D: usize> {
    offset: Precise<D>,
    velocity: Precise<D>,
    /// The distance at which they touch.
    reach: f64,
    /// The length that overlaps are measured against.
    size: f64,
    margin: f64,
    calm: f64,
    restitution: f64,
}

impl<const D: usize> Meeting<D> {
    #[inline(always)]
    fn new(a: &Ball<D>, b: &Ball<D>, space: &Space<D>, time: f64) -> Self {
        let velocity = b.drift - a.drift;
        let mut offset = b.origin - a.origin + velocity * time;
        for axis in 0..D {
            let period = f64::from(space.period[axis]);
            if offset[axis].abs() > 0.5 * period {
                offset[axis] -= period * libm::round(offset[axis] / period);
            }
        }
        let (first, second) = (f64::from(a.radius), f64::from(b.radius));
        Self {
            offset,
            velocity,
            reach: first + second,
            size: greater(lesser(first, second), 0.05 * (first + second)),
            margin: f64::from(a.margin + b.margin),
            calm: greater(a.calm.into(), b.calm.into())
                + 1e-6 * greater(a.drift.largest(), b.drift.largest()),
            restitution: f64::from(a.restitution) * f64::from(b.restitution),
        }
    }

    #[inline(always)]
    fn is_near(&self) -> bool {
        self.offset.dot(self.offset) < (self.reach + self.margin) * (self.reach + self.margin)
    }
}

impl<const D: usize> Contacts<D> {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Takes the places in an island of the bodies that collide.
    pub(super) fn enrol(&mut self, rows: &Rows, members: impl Iterator<Item = usize>) {
        self.members.clear();
        self.members.extend(members);
        self.members.sort_unstable_by_key(|&index| rows.get(index));
    }

    /// Moves the bodies that collide through a substep.
    pub(super) fn advance(
        &mut self,
        course: &SweepContext<'_, D>,
        fleet: Fleet<'_, D>,
        mut slots: StateColumns<'_, D>,
        log: &mut Log<D>,
    ) {
        if self.members.is_empty() {
            return;
        }
        self.sweeps.clear();
        self.sweeps.extend(self.members.iter().map(|&index| {
            course.launch(fleet.rows.get(index), &slots.get(index), fleet.acceleration.get(index))
        }));
        self.balls.clear();
        self.balls.extend(self.sweeps.iter().map(|sweep| Ball::of(course, sweep)));
        self.pairs.find(course, &self.sweeps, &self.balls);

        std::mem::swap(&mut self.memory, &mut self.spare_memory);
        let last = std::mem::take(&mut self.spare_memory);
        self.find_lasting(
            course,
            if course.substep.is_first { &course.world.scenery.memory } else { &last },
        );
        self.spare_memory = last;
        self.solver.solve();
        self.take_solution(course);
        self.take_impacts(course, &mut log.events);

        for (sweep, &index) in self.sweeps.iter_mut().zip(&self.members) {
            let mut slot = slots.get(index);
            course.land(sweep, &mut slot, &mut log.events);
            slots.set(index, &slot);
            log.gone.extend((sweep.phase == Phase::Gone).then_some(index));
        }
    }
}
