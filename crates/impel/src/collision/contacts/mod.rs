//! Contacts between bodies, and of those bodies with walls.
//!
//! Two methods share the work, since each fails where the other is good. Contacts that last are
//! constraints, which hold up a pile but know nothing of order within a drift. Impacts are then taken in
//! order of time, which is exact for a bullet or a cradle but would never finish a pile.
//!
//! The bodies here are its members: those that collide, and those of linkages, whose walls must be
//! solved along with their links. All lists go by place among the members, which is in order of id.

mod ball;
mod cache;
mod clusters;
mod impacts;
mod knots;
mod lasting;
mod schedule;
mod sequential;

pub(crate) use cache::{Bearing, ContactCache, Support};
pub(crate) use knots::Knot;
pub(super) use lasting::settle_alone;

use super::layers::{Layers, Meeting};
use super::sweep::{
    Phase, StateColumns, Surface, Sweep, SweepContext, clear_shift, confine, land, load, next_stop,
    put_in_place,
};
use super::tolerances::PUSHED_CORE;
use crate::math::Precise;
use crate::solver::{Linkages, Mobility, Motion, System};
use crate::spatial::Aabb;
use crate::{BodyId, Event, Vector};
use ball::Ball;
use impacts::Impacts;
use knots::Knots;
use lasting::Lasting;
use sequential::Sequential;

/// In radii for each drift. A faster body's box ends at its first wall, or it would cover the world.
const FAST: f64 = 8.0;

const NONE: u32 = u32::MAX;

/// The members, as they stand in this substep.
#[derive(Default)]
pub(crate) struct Crowd<const D: usize> {
    /// Each one's place in the working copy; and for each such place, its member.
    pub places: Vec<u32>,
    members: Vec<u32>,
    ids: Vec<BodyId>,
    sweeps: Vec<Sweep<D>>,
    /// Whether each has left bounds that remove, in an earlier substep. Empty if none has.
    dismissed: Vec<bool>,
    balls: Vec<Ball<D>>,
    /// Each one's linkage, if it has one.
    linkages: Vec<u32>,
    /// Each box holds a member's path at least until its next stop.
    layers: Layers<D>,
    /// If they are wanted, boxes that hold all that each has touched in this step.
    pub ranges: Vec<Aabb<D>>,
}

impl<const D: usize> Crowd<D> {
    fn len(&self) -> usize {
        self.places.len()
    }

    fn member(&self, place: usize) -> Option<usize> {
        self.members.get(place).filter(|&&member| member != NONE).map(|&member| member as usize)
    }

    /// Takes note that the body at a place has left the world.
    pub fn dismiss(&mut self, place: usize) {
        if let Some(member) = self.member(place) {
            self.dismissed.resize(self.len(), false);
            self.dismissed[member] = true;
        }
    }

    fn mobility(&self, member: usize, motion: &Motion<D>) -> Mobility<D> {
        let rail = self.sweeps[member].bead.map(|bead| bead.tangent);
        Mobility { rail, ..motion.mobility(self.places[member] as usize) }
    }

    /// Widens a member's range to where it now is. The range goes on past a seam.
    #[inline(always)]
    fn roam(&mut self, member: usize, context: &SweepContext<'_, D>) {
        if let Some(range) = self.ranges.get_mut(member) {
            let sweep = &self.sweeps[member];
            let start = context.bodies.state.position.get(sweep.row);
            let at = start + context.space.offset(start, sweep.position.narrow());
            let half = Vector::new([sweep.radius as f32; D]);
            *range = range.union(Aabb { low: at - half, high: at + half });
        }
    }

    fn launch(&mut self, context: &SweepContext<'_, D>, motion: &mut Motion<D>) {
        let (columns, rows) = StateColumns::of(motion);
        self.sweeps.clear();
        self.sweeps.extend(
            self.places
                .iter()
                .map(|&place| load(context, &columns, place as usize, rows.get(place as usize))),
        );

        self.balls.clear();
        self.layers.whole.boxes.clear();
        for (member, (sweep, &place)) in self.sweeps.iter_mut().zip(&self.places).enumerate() {
            put_in_place(context, sweep);
            if self.dismissed.get(member) == Some(&true) {
                sweep.phase = Phase::Gone;
            }
            if sweep.bead.is_some() {
                motion.velocity.set(place as usize, sweep.velocity.narrow());
            }
            let ball = Ball::of(context, sweep);
            let is_fast = ball.drift.largest() * context.h > FAST * sweep.radius;
            let stop = (is_fast && ball.collides).then(|| next_stop(context, sweep)).flatten();
            self.layers
                .whole
                .boxes
                .push(ball.path_box([0.0, stop.map_or(context.h, |stop| stop.time)], ball.margin));
            self.balls.push(ball);
        }
    }

    fn find_pairs(&mut self, context: &SweepContext<'_, D>) {
        self.layers.update(Meeting::Contact, context.bodies, &self.ids);
        self.layers.find_pairs(context.bodies, &context.space, context.level);
    }

    /// Moves a body at once, as far as the walls allow.
    pub fn push(
        &mut self,
        context: &SweepContext<'_, D>,
        motion: &mut Motion<D>,
        place: usize,
        shift: Vector<D>,
    ) {
        let Some(member) = self.member(place) else { return motion.offset.add(place, shift) };
        let sweep = &mut self.sweeps[member];
        let shift = clear_shift(context, sweep, shift.into(), PUSHED_CORE).narrow();
        motion.offset.add(place, shift);
        sweep.position = match sweep.phase {
            Phase::Untouched => motion.precise_position(place),
            _ => sweep.position + shift.into(),
        };
        confine(context, sweep);
    }
}

#[derive(Default)]
pub(crate) struct Contacts<const D: usize> {
    pub crowd: Crowd<D>,
    lasting: Lasting<D>,
    sequential: Sequential<D>,
    /// The sets of bodies whose contacts and hard links must be solved as one system.
    pub knots: Knots,
    impacts: Impacts<D>,
    surfaces: Vec<Surface<D>>,
    /// As the last substep left it.
    pub cache: ContactCache,
}

impl<const D: usize> Contacts<D> {
    /// Takes the places of the members, in order of id.
    pub fn enrol(
        &mut self,
        motion: &Motion<D>,
        ids: &[BodyId],
        places: impl Iterator<Item = u32>,
        linkages: &dyn Linkages<D>,
    ) {
        let crowd = &mut self.crowd;
        crowd.dismissed.clear();
        crowd.places.clear();
        crowd.places.extend(places);
        crowd.ids.clear();
        crowd.ids.extend(crowd.places.iter().map(|&place| ids[motion.rows.get(place as usize)]));
        crowd.members.clear();
        crowd.members.resize(if crowd.places.is_empty() { 0 } else { motion.len() }, NONE);
        crowd
            .places
            .iter()
            .zip(0..)
            .for_each(|(&place, member)| crowd.members[place as usize] = member);
        crowd.linkages.clear();
        crowd.linkages.resize(crowd.len(), NONE);
        for linkage in 0..linkages.count() {
            for &place in linkages.bodies(linkage) {
                crowd
                    .member(place as usize)
                    .into_iter()
                    .for_each(|member| crowd.linkages[member] = linkage as u32);
            }
        }
    }

    /// Finds the contacts that last, and solves those that are in no knot. `last_step` has the forces
    /// that they bore as the step began.
    pub fn solve_plain(
        &mut self,
        context: &SweepContext<'_, D>,
        motion: &mut Motion<D>,
        linkages: &dyn Linkages<D>,
        last_step: &ContactCache,
    ) {
        let Self { crowd, lasting, knots, .. } = self;
        if crowd.places.is_empty() {
            return knots.list_alone(linkages.count());
        }
        crowd.launch(context, motion);
        crowd.find_pairs(context);
        let last = if context.substep.is_first { last_step } else { &self.cache };
        lasting.find(context, crowd, motion, last, &mut self.surfaces);
        knots.find(crowd, lasting, linkages);
        self.sequential.solve(context, crowd, lasting, knots, motion);
    }

    /// Adds a knot's bodies and contacts to a system.
    pub fn add_knot(
        &mut self,
        knot: &Knot,
        motion: &Motion<D>,
        linkages: &dyn Linkages<D>,
        system: &mut System<D>,
    ) {
        self.knots.add_to(knot, &self.crowd, &self.lasting, motion, linkages, system);
    }

    /// Keeps the impulses that the system found for a knot's contacts.
    pub fn take_knot(&mut self, knot: &Knot, system: &System<D>) {
        self.knots.take_from(knot, &mut self.lasting, system);
    }

    /// Tells the gauge what the walls bore in the constraints that have just been solved.
    pub fn report(&self, context: &SweepContext<'_, D>) {
        if !self.crowd.places.is_empty() {
            self.lasting.report(context, |member| self.crowd.ids[member]);
        }
    }

    /// Carries the members through the drift, at the velocities that the working copy now has.
    /// Those that leave bounds that remove are added to `gone`.
    pub fn travel(
        &mut self,
        context: &SweepContext<'_, D>,
        motion: &mut Motion<D>,
        linkages: &dyn Linkages<D>,
        events: &mut Vec<Event<D>>,
        gone: &mut Vec<usize>,
    ) {
        let crowd = &mut self.crowd;
        self.cache.clear();
        if crowd.places.is_empty() {
            return;
        }
        self.lasting.remember(context, crowd, &mut self.cache);
        for contact in self
            .lasting
            .pairs
            .iter()
            .filter(|contact| context.substep.is_last && contact.along.impulse > 0.0)
        {
            for member in contact.bodies {
                let marks = motion.marks.get_mut(crowd.places[member as usize] as usize);
                marks.into_iter().for_each(|marks| marks.is_leaning = true);
            }
        }
        for member in 0..crowd.len() {
            let (sweep, place) = (&mut crowd.sweeps[member], crowd.places[member] as usize);
            sweep.velocity = sweep.yielding(motion.velocity.get(place).into());
            sweep.spin = motion.spin[place].into();
            // A hard link's pull changes with each blow, so it says nothing of the velocity between kicks.
            let is_linked = crowd.linkages[member] != NONE;
            sweep.acceleration =
                if is_linked { Precise::ZERO } else { motion.acceleration.get(place).into() };
            crowd.balls[member].follow(sweep);
        }
        self.impacts.take_all(context, crowd, &self.lasting, motion, linkages, events);
        self.impacts.remember_jams(crowd, &mut self.cache);

        let (mut columns, _) = StateColumns::of(motion);
        for member in 0..crowd.len() {
            let (sweep, place) = (&mut crowd.sweeps[member], crowd.places[member] as usize);
            land(context, sweep, &mut columns, place, events);
            gone.extend((sweep.phase == Phase::Gone && sweep.stops > 0).then_some(place));
            crowd.roam(member, context);
        }
    }
}
