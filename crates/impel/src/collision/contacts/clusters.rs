//! Impacts that must be taken together: those at the same moment, those on a linkage, and jams.
//!
//! All the contacts of a cluster are solved as one system, so none is favoured by coming first. Those
//! that it sets closing are the next round, which is what sends one ball out of Newton's cradle.
//!
//! It is solved twice: to stop every contact dead, and to make each part at its restitution times its
//! approach. Impulses `λ` that change the contacts' speeds from `u` by `Δu` change the energy by
//! `Σ λ (u + Δu / 2)`. A bounce may give back only the square of the restitution times what the dead
//! stop took. The second solution can give more if some contact was parting, so then the bodies go only
//! part of the way from the first solution to it.

use super::ball::Encounter;
use super::impacts::{Impact, rebound};
use super::knots::add_friction;
use super::schedule::Schedule;
use super::{Crowd, NONE};
use crate::Event;
use crate::collision::sweep::{
    Surface, Sweep, SweepContext, report_hit, surface_at, surfaces_near, travel,
};
use crate::collision::tolerances::{SIMULTANEOUS, SKIN, SPEED_ROUNDING};
use crate::math::{Precise, greater, lesser, sort_by};
use crate::solver::{Constraint, Effort, Limits, Linkages, Motion, System, Term};

/// A blow is passed on at once through a linkage of up to this many bodies. In a larger one it moves
/// only the body that is struck, and the links share it out in the next substep, with some loss.
const LARGEST_LINKAGE: usize = 64;

/// A jam spreads no further once it has this many bodies. The next substep's solver does the rest.
const LARGEST_JAM: usize = 24;

/// Enough to factorise any cluster of about a hundred contacts.
const EFFORT: Effort = Effort { factorising: 200_000, passes: 32 };

#[derive(Default)]
pub(super) struct Cluster<const D: usize> {
    /// Its free members.
    pub members: Vec<usize>,
    is_member: Vec<bool>,
    /// Each with the lower member first.
    pairs: Vec<[usize; 2]>,
    walls: Vec<(usize, Surface<D>)>,
    linkages: Vec<u32>,
    near_members: Vec<usize>,
    near_surfaces: Vec<Surface<D>>,
    /// The constraint along the normal of each of the `walls`.
    wall_constraints: Vec<usize>,

    system: System<D>,
    /// For each constraint: its true speed before, and what a bounce adds to the change that it wants.
    speeds: Vec<f64>,
    rebounds: Vec<f64>,
    /// Each constraint's impulse and change of speed in the dead stop.
    dead: Vec<(f64, f64)>,
    /// For each member that is struck, the least inverse mass that struck it.
    strikes: Vec<(usize, f32)>,
}

impl<const D: usize> Cluster<D> {
    /// Gathers what goes with the impact of two members, or the stop of one. Returns whether that is
    /// more than the one thing.
    #[expect(clippy::too_many_arguments, reason = "it reads most of what a drift has")]
    pub fn gather(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &mut Crowd<D>,
        schedule: &Schedule<D>,
        linkages: &dyn Linkages<D>,
        (first, second): (usize, Option<usize>),
        is_jam: bool,
        events: &mut Vec<Event<D>>,
    ) -> bool {
        let time = schedule.now.time();
        let small_linkage = |member: usize| {
            Some(crowd.linkages[member])
                .filter(|&it| it != NONE && linkages.bodies(it as usize).len() <= LARGEST_LINKAGE)
        };
        let is_needed = match second {
            Some(second) => {
                is_jam
                    || [(first, second), (second, first)].into_iter().any(|(member, other)| {
                        let is_free = crowd.balls[member].inverse_mass > 0.0;
                        small_linkage(member).is_some()
                            || (is_free && schedule.hitting_now(member).any(|it| it != other))
                    })
            }
            None => {
                small_linkage(first).is_some()
                    && wall_hit_now(context, crowd, schedule, first).is_some()
            }
        };
        if !is_needed {
            return false;
        }

        self.members.drain(..).for_each(|member| self.is_member[member] = false);
        self.is_member.resize(self.is_member.len().max(crowd.len()), false);
        self.pairs.clear();
        self.walls.clear();
        self.linkages.clear();
        [first].into_iter().chain(second).for_each(|member| self.enlist(crowd, member));
        let mut next = 0;
        while let Some(&member) = self.members.get(next) {
            next += 1;
            self.near_members.clear();
            self.near_members.extend(schedule.hitting_now(member));
            if is_jam {
                self.add_all_near(context, crowd, member, time);
            } else {
                self.walls.extend(
                    wall_hit_now(context, crowd, schedule, member).map(|surface| (member, surface)),
                );
            }
            sort_by(&mut self.near_members, Ord::cmp);
            for index in 0..self.near_members.len() {
                let other = self.near_members[index];
                self.pairs.push([member.min(other), member.max(other)]);
                self.enlist(crowd, other);
            }
            if let Some(linkage) = small_linkage(member).filter(|it| !self.linkages.contains(it)) {
                self.linkages.push(linkage);
                let bodies = linkages.bodies(linkage as usize).iter();
                bodies
                    .for_each(|&place| self.enlist(crowd, crowd.members[place as usize] as usize));
            }
        }
        sort_by(&mut self.pairs, Ord::cmp);
        self.pairs.dedup();
        self.members
            .iter()
            .for_each(|&member| travel(context, &mut crowd.sweeps[member], time, events));
        true
    }

    fn enlist(&mut self, crowd: &Crowd<D>, member: usize) {
        if crowd.balls[member].inverse_mass > 0.0
            && !std::mem::replace(&mut self.is_member[member], true)
        {
            self.members.push(member);
        }
    }

    /// In a jam, whatever is near counts as touching.
    fn add_all_near(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &Crowd<D>,
        member: usize,
        time: f64,
    ) {
        let ball = &crowd.balls[member];
        if ball.collides && self.members.len() < LARGEST_JAM {
            crowd.layers.overlapping(
                context.bodies,
                member,
                ball.path_box([time; 2], ball.margin),
                &context.space,
                |other| {
                    let is_near =
                        Encounter::new(ball, &crowd.balls[other], &context.space, time).is_near();
                    self.near_members.extend((other != member && is_near).then_some(other));
                },
            );
        }
        if context.has_surfaces {
            surfaces_near(
                context,
                &moved_on(&crowd.sweeps[member], time),
                ball.margin.into(),
                &mut self.near_surfaces,
            );
            self.walls.extend(self.near_surfaces.iter().map(|&surface| (member, surface)));
        }
    }

    /// Finds the impulses, and gives them to the members.
    pub fn solve(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &mut Crowd<D>,
        motion: &Motion<D>,
        linkages: &dyn Linkages<D>,
        time: f64,
        events: &mut Vec<Event<D>>,
    ) {
        self.system.clear();
        self.speeds.clear();
        self.rebounds.clear();
        self.strikes.clear();
        self.wall_constraints.clear();
        for &member in &self.members {
            self.system.add_body(crowd.places[member] as usize, crowd.mobility(member, motion));
        }
        let liveliest = greater(
            self.add_pairs(context, crowd, time, events),
            self.add_walls(context, crowd, events),
        );
        self.add_links(context, crowd, motion, linkages);

        self.system.solve(EFFORT);
        if self.rebounds.iter().any(|&rebound| rebound > 0.0) {
            self.bounce(liveliest);
        }
        for &member in &self.members {
            let (change, spin_change) = self.system.change(crowd.places[member] as usize);
            let sweep = &mut crowd.sweeps[member];
            sweep.strike(change);
            sweep.set_spin(sweep.spin + spin_change);
        }
        let walls = self.walls.iter().zip(&self.wall_constraints);
        for ((member, surface), &constraint) in walls.take_while(|_| context.gauge.is_on()) {
            context.gauge.add(surface.party, crowd.ids[*member], self.system.impulse(constraint));
        }
        sort_by(&mut self.strikes, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.strikes.dedup_by_key(|strike| strike.0);
    }

    /// Returns the highest restitution.
    fn add_pairs(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &mut Crowd<D>,
        time: f64,
        events: &mut Vec<Event<D>>,
    ) -> f64 {
        let mut liveliest = 0.0;
        for &pair in &self.pairs {
            let impact = Impact::new(context, crowd, pair, time);
            let [a, b] = pair.map(|member| crowd.places[member] as usize);
            self.system.add(
                Constraint::new(impact.closing, Limits::PUSH_ONLY),
                [Term::along(a, impact.normal), Term::along(b, -impact.normal)],
            );
            self.speeds.push(-impact.approach);
            self.rebounds.push(rebound(impact.closing, impact.approach, impact.restitution));
            liveliest = greater(liveliest, impact.restitution);
            impact.report(context, crowd, time, events);
            let [a, b] = pair.map(|member| (member, crowd.balls[member].inverse_mass));
            self.strikes.extend(
                [(a, b), (b, a)]
                    .into_iter()
                    .filter(|(own, _)| own.1 > 0.0)
                    .map(|(own, other)| (own.0, other.1)),
            );
        }
        liveliest
    }

    /// Returns the highest restitution.
    fn add_walls(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &mut Crowd<D>,
        events: &mut Vec<Event<D>>,
    ) -> f64 {
        let mut liveliest = 0.0;
        for (member, surface) in &self.walls {
            let (sweep, place) = (&mut crowd.sweeps[*member], crowd.places[*member] as usize);
            let normal = surface.gap.normal;
            let closing = normal.dot(surface.velocity - sweep.velocity);
            let approach = surface.approach(context, sweep);
            let is_hit = is_hit(context, sweep, surface);
            let restitution = if is_hit { surface.restitution } else { 0.0 };
            if is_hit {
                report_hit(context, sweep, surface, approach, events);
            }
            sweep.brace(surface.velocity, restitution);
            liveliest = greater(liveliest, restitution);
            self.strikes.push((*member, 0.0));

            let contact = self
                .system
                .add(Constraint::new(closing, Limits::PUSH_ONLY), [Term::along(place, normal)]);
            self.wall_constraints.push(contact);
            self.speeds.push(-approach);
            self.rebounds.push(rebound(closing, approach, restitution));
            let lever = normal.perpendicular() * -sweep.radius;
            let slip = sweep.velocity + lever * sweep.spin - surface.grip_velocity();
            let friction = if sweep.bead.is_some() { 0.0 } else { surface.friction };
            add_friction(
                &mut self.system,
                (contact, friction),
                place,
                [normal, lever, slip],
                Precise::ZERO,
                |speed| self.speeds.push(speed),
            );
            self.rebounds.resize(self.speeds.len(), 0.0);
        }
        liveliest
    }

    /// An earlier blow may have left a rope going slack, so each link's speed is read afresh.
    fn add_links(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &Crowd<D>,
        motion: &Motion<D>,
        linkages: &dyn Linkages<D>,
    ) {
        let speed_of = |term: &Term<D>| {
            let place = term.body as usize;
            let (velocity, spin) = match crowd.member(place) {
                Some(member) => (crowd.sweeps[member].velocity, crowd.sweeps[member].spin),
                None => (motion.velocity.get(place).into(), motion.spin[place].into()),
            };
            term.linear.dot(velocity) + term.angular * spin
        };
        let mut add = |held: f64, limits: Limits, terms: &[Term<D>]| {
            let speed = terms.iter().map(speed_of).sum::<f64>() - held;
            self.system.add(Constraint::new(-speed, limits), terms.iter().copied());
            self.speeds.push(speed);
        };
        for &linkage in &self.linkages {
            linkages.brace(linkage as usize, motion, &context.space, context.substep, &mut add);
        }
    }

    /// Goes on from the dead stop to the bounce, as far as the energy allows.
    fn bounce(&mut self, restitution: f64) {
        let system = &mut self.system;
        self.dead.clear();
        self.dead.extend(
            (0..system.len()).map(|index| (system.impulse(index), system.speed_change(index))),
        );
        self.rebounds
            .iter()
            .enumerate()
            .for_each(|(index, rebound)| system.want(index, system.wanted(index) + rebound));
        system.solve(EFFORT);

        // A share `s` of the way, the energy has changed by `stopped + slope s + curvature s²`.
        let (mut stopped, mut bounced, mut curvature) = (0.0, 0.0, 0.0);
        for (index, (&(dead_impulse, dead_change), speed)) in
            self.dead.iter().zip(&self.speeds).enumerate()
        {
            let (impulse, change) = (system.impulse(index), system.speed_change(index));
            stopped += dead_impulse * (speed + 0.5 * dead_change);
            bounced += impulse * (speed + 0.5 * change);
            curvature += 0.5 * (impulse - dead_impulse) * (change - dead_change);
        }
        let allowed = restitution * restitution * greater(-stopped, 0.0);
        if bounced - stopped > allowed * (1.0 + SPEED_ROUNDING) {
            let slope = bounced - stopped - curvature;
            let share =
                ((slope * slope + 4.0 * curvature * allowed).sqrt() - slope) / (2.0 * curvature);
            let share = lesser(greater(share, 0.0), 1.0);
            system.choose_impulses(|index, impulse| {
                self.dead[index].0 + share * (impulse - self.dead[index].0)
            });
        }
    }

    /// Each member that was struck, with the least inverse mass that struck it.
    pub fn struck(&self) -> impl Iterator<Item = (usize, f32)> {
        self.strikes.iter().copied()
    }

    /// The pairs that pushed on each other and did not bounce.
    pub fn pressed_pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        let is_pressed =
            |&index: &usize| self.system.impulse(index) > 0.0 && self.rebounds[index] == 0.0;
        (0..self.pairs.len())
            .filter(is_pressed)
            .map(|index| self.pairs[index].map(|member| member as u32))
    }
}

/// A copy of a sweep, further along its leg.
fn moved_on<const D: usize>(sweep: &Sweep<D>, time: f64) -> Sweep<D> {
    Sweep { position: sweep.position_at(time), time, ..sweep.clone() }
}

fn is_hit<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    surface: &Surface<D>,
) -> bool {
    let relative: Precise<D> = sweep.velocity - surface.velocity;
    let is_closing = surface.gap.normal.dot(relative) < 0.0;
    is_closing
        && surface.approach(context, sweep) > surface.calm + SPEED_ROUNDING * relative.largest()
}

/// The wall that a member hits at this very moment, faster than resting contact.
fn wall_hit_now<const D: usize>(
    context: &SweepContext<'_, D>,
    crowd: &Crowd<D>,
    schedule: &Schedule<D>,
    member: usize,
) -> Option<Surface<D>> {
    let (sweep, stop) = (&crowd.sweeps[member], schedule.stops[member].as_ref()?);
    let time = schedule.now.time();
    let left = sweep.drift().largest() * (stop.time - time);
    let is_now = left <= SIMULTANEOUS * sweep.radius + SKIN * sweep.position.largest()
        && (left > 0.0 || stop.time <= time);
    let sweep = is_now.then(|| moved_on(sweep, time))?;
    surface_at(context, &sweep, stop).filter(|surface| is_hit(context, &sweep, surface))
}
