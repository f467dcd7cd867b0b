//! Moves bodies through a substep without letting them pass through anything.
//!
//! A quick pass moves the bodies that can meet nothing. Each of the rest takes a [`Sweep`]: alone
//! and on any thread if it meets only walls, or among the [`Contacts`] if it meets other bodies.

mod bounce;
mod clearance;
mod course;
mod flight;
mod overlap;
mod rail;
mod search;
mod sensors;
mod sieve;

pub(super) use bounce::{SMOOTH, Surface};
pub(super) use course::SweepContext;
pub(super) use flight::{BodyState, Phase, Sweep};
pub(super) use rail::onto_rail;
pub(super) use search::Stop;

use std::ops::Range;

use super::contacts::Contacts;
use crate::bodies::{Columns, Rows};
use crate::exec::{Split, for_pieces};
use crate::step::{Motion, Substep};
use crate::{Event, Vector, World};
use clearance::Clearance;
use sieve::CHUNK;

/// The bodies in one thread's piece of work.
const GRAIN: usize = 2048;

/// How a body gets through a substep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
enum Handling {
    /// In a straight line, unless something is near.
    Plain,
    /// Always by a sweep, as it is on a rail.
    Sweep,
    /// Not here: it is among the contacts, or has left the bounds.
    Elsewhere,
}

/// What sweeps have to tell.
#[derive(Default)]
pub(super) struct Log<const D: usize> {
    pub events: Vec<Event<D>>,
    /// The bodies that left bounds that remove, by their place in the island.
    pub gone: Vec<usize>,
}

/// A log for each piece of work.
struct Logs<'a, const D: usize>(&'a mut [Log<D>]);

impl<const D: usize> Split for Logs<'_, D> {
    fn split(self, row: usize) -> (Self, Self) {
        let (head, tail) = self.0.split_at_mut(row / GRAIN);
        (Self(head), Self(tail))
    }
}

/// The columns that a sweep changes, for some of an island's bodies.
pub(super) struct StateColumns<'a, const D: usize> {
    origin: [&'a mut [f32]; D],
    offset: [&'a mut [f32]; D],
    velocity: [&'a mut [f32]; D],
    turning: [&'a mut [f32]; 2],
}

impl<const D: usize> Split for StateColumns<'_, D> {
    fn split(self, row: usize) -> (Self, Self) {
        let (head, tail) = (self.origin, self.offset, self.velocity, self.turning).split(row);
        let whole =
            |(origin, offset, velocity, turning)| Self { origin, offset, velocity, turning };
        (whole(head), whole(tail))
    }
}

impl<const D: usize> StateColumns<'_, D> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> BodyState<D> {
        let vector = |columns: &[&mut [f32]; D]| Vector::from_fn(|axis| columns[axis][index]);
        let (origin, offset, velocity) =
            (vector(&self.origin), vector(&self.offset), vector(&self.velocity));
        BodyState {
            origin,
            offset,
            velocity,
            spin: self.turning[0][index],
            angle: self.turning[1][index],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, slot: &BodyState<D>) {
        for axis in 0..D {
            self.origin[axis][index] = slot.origin[axis];
            self.offset[axis][index] = slot.offset[axis];
            self.velocity[axis][index] = slot.velocity[axis];
        }
        (self.turning[0][index], self.turning[1][index]) = (slot.spin, slot.angle);
    }
}

/// What a sweep only reads of an island.
#[derive(Clone, Copy)]
pub(super) struct Fleet<'a, const D: usize> {
    pub rows: &'a Rows,
    pub acceleration: &'a Columns<D>,
}

fn parts<const D: usize>(motion: &mut Motion<D>) -> (Fleet<'_, D>, StateColumns<'_, D>) {
    let slots = StateColumns {
        origin: motion.origin.slices_mut(),
        offset: motion.offset.slices_mut(),
        velocity: motion.velocity.slices_mut(),
        turning: [&mut motion.spin, &mut motion.angle],
    };
    (Fleet { rows: &motion.rows, acceleration: &motion.acceleration }, slots)
}

/// Working memory for one island.
#[derive(Default)]
pub(crate) struct Sweeper<const D: usize> {
    /// The revisions of the settings, links and bodies that the routes were found for.
    routes_for: Option<[u64; 3]>,
    routes: Vec<Handling>,
    is_all_plain: bool,
    has_rails: bool,
    radius: Vec<f32>,
    clearance: Clearance<D>,
    logs: Vec<Log<D>>,
    pub(super) contacts: Contacts<D>,
    /// The rows of the bodies that have left bounds that remove, in this step.
    pub(super) gone: Vec<usize>,
}

impl<const D: usize> Sweeper<D> {
    /// Moves each body through a substep.
    pub fn advance(
        &mut self,
        world: &World<D>,
        motion: &mut Motion<D>,
        substep: Substep,
        events: &mut Vec<Event<D>>,
    ) {
        if substep.is_first {
            self.find_routes(world, motion);
        }
        self.clearance.refresh(world, motion.len());
        let course = SweepContext::new(world, &self.clearance, self.has_rails, substep);
        if motion.len() == 0
            || (self.is_all_plain && course.edge.is_none() && course.walls.is_empty())
        {
            return motion.drift(substep.h);
        }
        let (len, pieces) = (motion.len(), motion.len().div_ceil(GRAIN));
        self.logs.resize_with(self.logs.len().max(pieces + 1), Log::default);
        if self.contacts.len() < len {
            let (fleet, slots) = parts(motion);
            let pass = Pass { course: &course, fleet, routes: &self.routes, radius: &self.radius };
            let columns = (slots, Logs(&mut self.logs));
            for_pieces(len, GRAIN, columns, &|piece, (slots, logs)| {
                pass.run(piece, slots, &mut logs.0[0])
            });
        }
        let (fleet, slots) = parts(motion);
        self.contacts.advance(&course, fleet, slots, &mut self.logs[pieces]);
        for log in &mut self.logs {
            events.append(&mut log.events);
            for index in log.gone.drain(..) {
                (self.routes[index], self.routes_for) = (Handling::Elsewhere, None);
                self.gone.push(motion.rows.get(index));
            }
        }
    }

    fn find_routes(&mut self, world: &World<D>, motion: &Motion<D>) {
        self.gone.clear();
        let (bodies, rows) = (&world.bodies, &motion.rows);
        let revisions = Some([world.revision, world.links.revision, bodies.revision]);
        if std::mem::replace(&mut self.routes_for, revisions) == revisions {
            return;
        }
        self.routes.clear();
        self.routes.extend(rows.iter().map(|row| match &bodies.details[row] {
            details if details.collide => Handling::Elsewhere,
            details if details.rail.is_some() => Handling::Sweep,
            _ => Handling::Plain,
        }));
        self.is_all_plain = self.routes.iter().all(|&route| route == Handling::Plain);
        self.has_rails =
            !self.is_all_plain && rows.iter().any(|row| bodies.details[row].rail.is_some());
        rows.gather(&bodies.radius, &mut self.radius);
        self.contacts.enrol(
            rows,
            (0..rows.len()).filter(|&index| self.routes[index] == Handling::Elsewhere),
        );
    }
}

/// The bodies that move alone.
struct Pass<'a, const D: usize> {
    course: &'a SweepContext<'a, D>,
    fleet: Fleet<'a, D>,
    routes: &'a [Handling],
    radius: &'a [f32],
}

impl<const D: usize> Pass<'_, D> {
    fn run(&self, piece: Range<usize>, mut slots: StateColumns<'_, D>, log: &mut Log<D>) {
        let (course, routes, radius) =
            (self.course, &self.routes[piece.clone()], &self.radius[piece.clone()]);
        for start in (0..piece.len()).step_by(CHUNK) {
            let chunk = start..piece.len().min(start + CHUNK);
            let mut held =
                course.drift(&mut slots, chunk.clone(), &routes[chunk.clone()], &radius[chunk]);
            while held != 0 {
                let local = start + held.trailing_zeros() as usize;
                held &= held - 1;
                let (index, mut slot) = (piece.start + local, slots.get(local));
                let mut sweep = course.launch(
                    self.fleet.rows.get(index),
                    &slot,
                    self.fleet.acceleration.get(index),
                );
                while let Some(stop) = course.next_stop(&sweep) {
                    course.meet(&mut sweep, stop, &mut log.events);
                }
                course.land(&mut sweep, &mut slot, &mut log.events);
                slots.set(local, &slot);
                log.gone.extend((sweep.phase == Phase::Gone).then_some(index));
            }
        }
    }
}
