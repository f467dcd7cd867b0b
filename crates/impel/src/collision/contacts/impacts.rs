//! Takes the impacts of a drift in order of time, with bodies and with walls alike.

use super::Crowd;
use super::ball::Encounter;
use super::cache::{Bearing, ContactCache};
use super::clusters::Cluster;
use super::lasting::Lasting;
use super::schedule::{Heed, Schedule};
use crate::collision::sweep::{SweepContext, meet, next_stop, travel};
use crate::collision::tolerances::LEAST_GIVE;
use crate::math::{Precise, greater, max, min};
use crate::solver::{Linkages, Motion};
use crate::{Event, Hit, Party};

/// A body that has taken this many blows in a drift is in a jam, as a light ball is between a heavy one
/// and the floor. Its bounces would come ever quicker, so it is taken together with all that it is near.
const JAMMED: f32 = 12.0;

/// One that has taken this many waits for the rest of the drift.
const EXHAUSTED: f32 = 32.0;

/// A blow from a lighter body counts by the ratio of their masses times this, up to 1; and for no
/// less than the second number. So a boulder is not halted by sand.
const BLOW_WEIGHT: f32 = 4.0;
const LIGHTEST_BLOW: f32 = 1.0 / 32.0;

/// A body that lands dead on one this many times lighter hardly slows, and would sink into what is
/// behind that one. So this is a jam from the start.
const OUTWEIGHS: f32 = 2.0;

#[derive(Default)]
pub(super) struct Impacts<const D: usize> {
    schedule: Schedule<D>,
    /// The blows that each member has taken.
    blows: Vec<f32>,
    cluster: Cluster<D>,
    /// The pairs that a jam has left pressed together.
    jams: Vec<[u32; 2]>,
}

/// Two members as they hit.
pub(super) struct Impact<const D: usize> {
    pub pair: [usize; 2],
    /// From the second to the first.
    pub normal: Precise<D>,
    /// How fast they close at their drift velocities, and at their true ones.
    pub closing: f64,
    pub approach: f64,
    pub restitution: f64,
    /// Whether it is faster than resting contact.
    is_hit: bool,
    velocities: [Precise<D>; 2],
}

impl<const D: usize> Impact<D> {
    #[inline]
    pub fn new(
        context: &SweepContext<'_, D>,
        crowd: &Crowd<D>,
        pair: [usize; 2],
        time: f64,
    ) -> Self {
        let encounter =
            Encounter::new(&crowd.balls[pair[0]], &crowd.balls[pair[1]], &context.space, time);
        let [a, b] = pair.map(|member| &crowd.sweeps[member]);
        let normal = -encounter.offset.direction_and_length().0;
        let velocities = [a, b].map(|sweep| sweep.velocity + context.lag(sweep, time));
        let approach = normal.dot(velocities[1] - velocities[0]);
        let closing = normal.dot(b.velocity - a.velocity);
        let is_hit = approach > encounter.calm && closing > 0.0;
        let restitution = if is_hit { encounter.restitution } else { 0.0 };
        Self { pair, normal, closing, approach, restitution, is_hit, velocities }
    }

    /// Raises its event, and notes what it means for the energy of its bodies.
    #[inline]
    pub fn report(
        &self,
        context: &SweepContext<'_, D>,
        crowd: &mut Crowd<D>,
        time: f64,
        events: &mut Vec<Event<D>>,
    ) {
        for (member, other) in [(self.pair[0], self.pair[1]), (self.pair[1], self.pair[0])] {
            crowd.sweeps[member].marks.is_driven |= self.restitution > 1.0;
            if crowd.sweeps[other].is_fixed {
                crowd.sweeps[member].brace(crowd.balls[other].drift, 0.0);
            }
        }
        if self.is_hit && self.approach >= context.hit_speed {
            let first = &crowd.sweeps[self.pair[0]];
            events.push(Event::Hit(Hit {
                time: context.substep.start + time,
                body: crowd.ids[self.pair[0]],
                other: Party::Body(crowd.ids[self.pair[1]]),
                speed: self.approach as f32,
                point: (first.position_at(time) - self.normal * first.radius).narrow(),
                normal: self.normal.narrow(),
                velocity: self.velocities[0].narrow(),
                other_velocity: self.velocities[1].narrow(),
            }));
        }
    }
}

/// The speed of parting that a bounce adds to a dead stop. It reflects the true approach, as a bounce
/// off a wall does.
#[inline]
pub(super) fn rebound(closing: f64, approach: f64, restitution: f64) -> f64 {
    if restitution > 0.0 { greater((1.0 + restitution) * approach - closing, 0.0) } else { 0.0 }
}

impl<const D: usize> Impacts<D> {
    pub fn take_all(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &mut Crowd<D>,
        lasting: &Lasting<D>,
        motion: &Motion<D>,
        linkages: &dyn Linkages<D>,
        events: &mut Vec<Event<D>>,
    ) {
        self.begin(context, crowd, lasting);
        while let Some(due) = self.schedule.advance() {
            let (first, second) = (due.first as usize, due.second.map(|member| member as usize));
            let is_jam = second.is_some_and(|second| self.is_jam(context, crowd, [first, second]));
            if self.cluster.gather(
                context,
                crowd,
                &self.schedule,
                linkages,
                (first, second),
                is_jam,
                events,
            ) {
                self.cluster.solve(
                    context,
                    crowd,
                    motion,
                    linkages,
                    self.schedule.now.time(),
                    events,
                );
                self.jams.extend(self.cluster.pressed_pairs().filter(|_| is_jam));
                self.after_cluster(context, crowd);
            } else if let Some(second) = second {
                self.collide(context, crowd, [first, second], events);
            } else if let Some(stop) = self.schedule.stops[first] {
                meet(context, &mut crowd.sweeps[first], &stop, events);
                self.change_course(context, crowd, first);
                look_ahead(context, crowd, &mut self.schedule, first);
            }
        }
    }

    /// Makes the pairs of a jam lasting contacts from the next substep.
    pub fn remember_jams(&mut self, crowd: &Crowd<D>, cache: &mut ContactCache) {
        if !self.jams.is_empty() {
            let ids = self.jams.drain(..).map(|pair| pair.map(|member| crowd.ids[member as usize]));
            cache.pairs.extend(ids.map(|ids| (ids, Bearing { force: 0.0, push: 0.0 })));
            cache.sort();
        }
    }

    fn begin(&mut self, context: &SweepContext<'_, D>, crowd: &mut Crowd<D>, lasting: &Lasting<D>) {
        let (schedule, space) = (&mut self.schedule, &context.space);
        schedule.begin(crowd.len(), context.h);
        self.blows.clear();
        self.blows.resize(crowd.len(), 0.0);
        let mut solved = lasting.pairs.iter().map(|contact| contact.bodies).peekable();
        for &pair in &crowd.layers.whole.pairs {
            let heed = if solved.next_if_eq(&pair).is_some() { Heed::OnlyDeep } else { Heed::All };
            schedule.foresee(&crowd.balls, pair.map(|member| member as usize), space, heed);
        }
        for member in 0..crowd.len() {
            let until = schedule.set_stop(member, next_stop(context, &crowd.sweeps[member]));
            // Its constraints may have sent it another way.
            let path = crowd.balls[member].path_box([0.0, until], 0.0);
            if !crowd.layers.whole.boxes[member].holds(path) {
                foresee_along(context, crowd, schedule, member, until, Heed::OnlyDeep);
            }
        }
    }

    fn is_jam(&self, context: &SweepContext<'_, D>, crowd: &Crowd<D>, pair: [usize; 2]) -> bool {
        let [a, b] = pair.map(|member| crowd.balls[member].inverse_mass);
        let is_uneven = min(a, b) > 0.0 && max(a, b) > OUTWEIGHS * min(a, b);
        let lands_dead = is_uneven
            && Impact::new(context, crowd, pair, self.schedule.now.time()).restitution == 0.0;
        lands_dead || pair.iter().any(|&member| self.blows[member] >= JAMMED)
    }

    /// Counts a blow to a member from something of this inverse mass.
    fn count_blow(blows: &mut [f32], crowd: &mut Crowd<D>, member: usize, other_inverse_mass: f32) {
        let weight = BLOW_WEIGHT * crowd.balls[member].inverse_mass / other_inverse_mass;
        blows[member] += max(min(weight, 1.0), LIGHTEST_BLOW);
        if blows[member] >= EXHAUSTED {
            crowd.sweeps[member].halt();
        }
    }

    /// One impact, between two bodies alone.
    fn collide(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &mut Crowd<D>,
        pair: [usize; 2],
        events: &mut Vec<Event<D>>,
    ) {
        let time = self.schedule.now.time();
        let impact = Impact::new(context, crowd, pair, time);
        let inverse_masses = pair.map(|member| crowd.balls[member].inverse_mass);
        let yields = [0, 1].map(|end| {
            crowd.sweeps[pair[end]].yielding(impact.normal) * inverse_masses[end].into()
        });
        let give = (yields[0] + yields[1]).dot(impact.normal);
        let can_give =
            give > LEAST_GIVE * LEAST_GIVE * f64::from(inverse_masses[0] + inverse_masses[1]);
        let mut impulse = 0.0;
        if impact.closing > 0.0 && can_give {
            impulse = (impact.closing
                + rebound(impact.closing, impact.approach, impact.restitution))
                / give;
            impact.report(context, crowd, time, events);
        }

        // An impact does not change a fixed body's course, and it may have very many neighbours.
        let free_ends = (0..2).filter(|&end| inverse_masses[end] > 0.0);
        for end in free_ends.clone() {
            let sweep = &mut crowd.sweeps[pair[end]];
            travel(context, sweep, time, events);
            sweep.strike(yields[end] * [impulse, -impulse][end]);
            if impulse == 0.0 {
                // What is in its way cannot be moved, so it waits.
                sweep.halt();
            }
            Self::count_blow(&mut self.blows, crowd, pair[end], inverse_masses[1 - end]);
            self.change_course(context, crowd, pair[end]);
        }
        free_ends.for_each(|end| look_ahead(context, crowd, &mut self.schedule, pair[end]));
    }

    fn after_cluster(&mut self, context: &SweepContext<'_, D>, crowd: &mut Crowd<D>) {
        for (member, other_inverse_mass) in self.cluster.struck() {
            Self::count_blow(&mut self.blows, crowd, member, other_inverse_mass);
        }
        for index in 0..self.cluster.members.len() {
            self.change_course(context, crowd, self.cluster.members[index]);
        }
        self.cluster
            .members
            .iter()
            .for_each(|&member| look_ahead(context, crowd, &mut self.schedule, member));
    }

    fn change_course(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &mut Crowd<D>,
        member: usize,
    ) {
        crowd.balls[member].follow(&crowd.sweeps[member]);
        crowd.roam(member, context);
        self.schedule.void(member);
    }
}

/// Foresees what a member will meet on its new course.
fn look_ahead<const D: usize>(
    context: &SweepContext<'_, D>,
    crowd: &mut Crowd<D>,
    schedule: &mut Schedule<D>,
    member: usize,
) {
    let until = schedule.set_stop(member, next_stop(context, &crowd.sweeps[member]));
    foresee_along(context, crowd, schedule, member, until, Heed::Bounces);
}

/// Gives a member a box for its path from now until `until`, and foresees its impacts in that.
fn foresee_along<const D: usize>(
    context: &SweepContext<'_, D>,
    crowd: &mut Crowd<D>,
    schedule: &mut Schedule<D>,
    member: usize,
    until: f64,
    heed: Heed,
) {
    let path = crowd.balls[member].path_box([schedule.now.time(), until], 0.0);
    crowd.layers.replace(member, path);
    if crowd.balls[member].collides {
        crowd.layers.overlapping(context.bodies, member, path, &context.space, |other| {
            if other != member {
                schedule.foresee(&crowd.balls, [member, other], &context.space, heed);
            }
        });
    }
}
