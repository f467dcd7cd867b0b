//! Takes the impacts of a substep in order of time, with bodies and with walls alike.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Ball, Contacts, Meeting};
use crate::collision::sweep::{Stop, SweepContext};
use crate::math::Space;
use crate::math::{greater, lesser};
use crate::{Event, Hit, Party};

/// Bodies that are already near, and will not bounce, are left to the next substep's solver unless
/// they would sink by this share of a radius. That is what ends the cascade through a pile.
const DEEP: f64 = 0.8;

/// Something foreseen. Its fields are in the order that decides which comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Due {
    /// The bits of a time that is not negative, which sort as the time does.
    time: u64,
    /// For a stop at a wall, none.
    second: Option<u32>,
    first: u32,
    /// It is void if either body has changed course since.
    stamps: [u32; 2],
}

#[derive(Default)]
pub(super) struct Schedule<const D: usize> {
    queue: BinaryHeap<Reverse<Due>>,
    stamps: Vec<u32>,
    /// Each body's next stop at a wall.
    stops: Vec<Option<Stop<D>>>,
}

/// Which impacts between bodies that are near each other count. Deep ones always do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Heed {
    All,
    Bounces,
    OnlyDeep,
}

impl<const D: usize> Schedule<D> {
    #[inline(always)]
    fn foresee(
        &mut self,
        balls: &[Ball<D>],
        pair: [usize; 2],
        space: &Space<D>,
        [now, end]: [f64; 2],
        heed: Heed,
    ) {
        let (a, b) = (&balls[pair[0]], &balls[pair[1]]);
        let meeting = Meeting::new(a, b, space, now);
        let Meeting { offset, velocity, reach, .. } = meeting;
        let (inward, apart, left) = (-offset.dot(velocity), offset.dot(offset), end - now);
        let outside = apart - reach * reach;
        // One test for nearly all pairs, so that the branch is foreseen: too far, or near and too slow.
        let is_gentle =
            velocity.dot(velocity) * left * left <= DEEP * DEEP * meeting.size * meeting.size;
        let is_passed_over = (heed == Heed::OnlyDeep) & is_gentle & meeting.is_near();
        if (2.0 * inward * left <= greater(outside, 0.0)) | is_passed_over | (reach == 0.0) {
            return;
        }
        let squared = inward * inward - velocity.dot(velocity) * greater(outside, 0.0);
        if squared <= 0.0 || !(a.is_free || b.is_free) || a.is_gone || b.is_gone {
            return;
        }
        let wait = greater(outside, 0.0) / (inward + squared.sqrt());
        let closing = squared.sqrt() / lesser(reach, apart.sqrt());
        let is_heeded = match heed {
            _ if !meeting.is_near() => closing > 1e-9 * velocity.largest(),
            Heed::All => true,
            Heed::Bounces => meeting.restitution > 0.0 && closing > meeting.calm,
            Heed::OnlyDeep => false,
        };
        if wait < left && (is_heeded || closing * (left - wait) > DEEP * meeting.size) {
            let [first, second] = [pair[0].min(pair[1]), pair[0].max(pair[1])];
            let stamps = [self.stamps[first], self.stamps[second]];
            let time = (now + wait).abs().to_bits();
            self.queue.push(Reverse(Due {
                time,
                second: Some(second as u32),
                first: first as u32,
                stamps,
            }));
        }
    }

    /// Returns the time until which the body goes straight.
    #[inline(always)]
    fn set_stop(&mut self, body: usize, stop: Option<Stop<D>>, end: f64) -> f64 {
        self.stops[body] = stop;
        let Some(Stop { time, .. }) = stop else { return end };
        let stamps = [self.stamps[body]; 2];
        self.queue.push(Reverse(Due {
            time: time.abs().to_bits(),
            second: None,
            first: body as u32,
            stamps,
        }));
        time
    }
}

impl<const D: usize> Contacts<D> {
    pub(super) fn take_impacts(
        &mut self,
        course: &SweepContext<'_, D>,
        events: &mut Vec<Event<D>>,
    ) {
        self.begin_schedule(course);
        while let Some(Reverse(due)) = self.schedule.queue.pop() {
            let pair = [due.first, due.second.unwrap_or(due.first)].map(|body| body as usize);
            if pair.map(|body| self.schedule.stamps[body]) != due.stamps {
                continue;
            }
            let time = f64::from_bits(due.time);
            match (due.second, self.schedule.stops[pair[0]]) {
                (None, Some(stop)) => course.meet(&mut self.sweeps[pair[0]], stop, events),
                _ => self.collide(course, pair, time, events),
            }
            // An impact does not change a fixed body's course, and it may have very many neighbours.
            let is_changed = pair.map(|body| due.second.is_none() || !self.sweeps[body].is_fixed);
            let changed = (0..=usize::from(due.second.is_some()))
                .filter(|&end| is_changed[end])
                .map(|end| pair[end]);
            for body in changed.clone() {
                self.balls[body] = Ball::of(course, &self.sweeps[body]);
                self.schedule.stamps[body] += 1;
            }
            changed.for_each(|body| self.look_ahead(course, body, time));
        }
    }

    fn begin_schedule(&mut self, course: &SweepContext<'_, D>) {
        let (schedule, space, count) =
            (&mut self.schedule, course.world.scenery.space(), self.balls.len());
        schedule.stamps.clear();
        schedule.stamps.resize(count, 0);
        schedule.stops.resize(count, None);
        let mut solved = self.solver.links.iter().map(|link| link.bodies).peekable();
        for &pair in &self.pairs.sorted {
            let heed = if solved.next_if_eq(&pair).is_some() { Heed::OnlyDeep } else { Heed::All };
            schedule.foresee(
                &self.balls,
                pair.map(|body| body as usize),
                &space,
                [0.0, course.h],
                heed,
            );
        }
        for (body, (sweep, ball)) in self.sweeps.iter().zip(&self.balls).enumerate() {
            let until = schedule.set_stop(body, course.next_stop(sweep), course.h);
            // The solver may have sent it another way.
            if self.solver.is_linked[body] && !self.pairs.holds(body, ball, until) {
                self.pairs.renew(body, ball, [0.0, until], &space, |other| {
                    schedule.foresee(
                        &self.balls,
                        [body, other],
                        &space,
                        [0.0, course.h],
                        Heed::OnlyDeep,
                    );
                });
            }
        }
    }

    fn look_ahead(&mut self, course: &SweepContext<'_, D>, body: usize, now: f64) {
        let (schedule, space) = (&mut self.schedule, course.world.scenery.space());
        let until = schedule.set_stop(body, course.next_stop(&self.sweeps[body]), course.h);
        self.pairs.renew(body, &self.balls[body], [now, until], &space, |other| {
            schedule.foresee(&self.balls, [body, other], &space, [now, course.h], Heed::Bounces);
        });
    }

    fn collide(
        &mut self,
        course: &SweepContext<'_, D>,
        pair: [usize; 2],
        time: f64,
        events: &mut Vec<Event<D>>,
    ) {
        let balls = pair.map(|body| self.balls[body]);
        let meeting = Meeting::new(&balls[0], &balls[1], &course.world.scenery.space(), time);
        let Ok([a, b]) = self.sweeps.get_disjoint_mut(pair) else { return };
        let normal = -meeting.offset.direction_and_length().0;
        let [first, second] = [&*a, &*b].map(|sweep| sweep.velocity + course.lag(sweep, time));
        let (closing, approach) = (normal.dot(b.velocity - a.velocity), normal.dot(second - first));
        let yields = [(&*a, balls[0]), (&*b, balls[1])]
            .map(|(sweep, ball)| sweep.yielding(normal) * ball.inverse_mass.into());
        let give = (yields[0] + yields[1]).dot(normal);

        let mut impulse = 0.0;
        if closing > 0.0 && give > 1e-12 * f64::from(balls[0].inverse_mass + balls[1].inverse_mass)
        {
            let is_hit = approach > meeting.calm;
            let bounces = is_hit && meeting.restitution > 0.0;
            let leaving = if bounces {
                greater((1.0 + meeting.restitution) * approach - closing, 0.0)
            } else {
                0.0
            };
            impulse = (closing + leaving) / give;
            if is_hit && approach >= course.world.settings.hit_speed.into() {
                events.push(Event::Hit(Hit {
                    time: course.substep.start + time,
                    body: course.id(a),
                    other: Party::Body(course.id(b)),
                    speed: approach as f32,
                    point: (a.position_at(time) - normal * a.radius).narrow(),
                    normal: normal.narrow(),
                    velocity: first.narrow(),
                    other_velocity: second.narrow(),
                }));
            }
        }
        for (sweep, change) in [(a, yields[0] * impulse), (b, yields[1] * -impulse)] {
            if !sweep.is_fixed {
                course.travel(sweep, time, events);
                sweep.velocity += change;
                (sweep.touches, sweep.glides) = ([None; 2], false);
                sweep.count_stop();
                if impulse == 0.0 {
                    // What is in its way cannot be moved, so it waits.
                    sweep.halt();
                }
            }
        }
    }
}
