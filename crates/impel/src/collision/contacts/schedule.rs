//! The impacts and stops that are foreseen in a drift, in order of time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::NONE;
use super::ball::{Ball, Encounter};
use crate::collision::sweep::Stop;
use crate::collision::tolerances::{DEEP, PARALLEL, SIMULTANEOUS, SKIN};
use crate::math::{Space, greater, lesser};

/// When something happens. A blow that is passed on at once has the same time and the next round, so
/// that all of one round is done before any of the next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    /// The bits of a time that is not negative, which sort as the time does.
    bits: u64,
    round: u32,
}

impl Moment {
    fn at(time: f64) -> Self {
        Self { bits: time.abs().to_bits(), round: 0 }
    }

    pub fn time(self) -> f64 {
        f64::from_bits(self.bits)
    }

    fn next_round(self) -> Self {
        Self { round: self.round + 1, ..self }
    }
}

/// Something foreseen. Its fields are in the order that decides which comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Due {
    pub moment: Moment,
    /// For a stop at a wall, none.
    pub second: Option<u32>,
    pub first: u32,
    /// It is void if either body has changed course since.
    stamps: [u32; 2],
}

/// An impact in one of its bodies' lists.
#[derive(Clone, Copy)]
struct Pending {
    due: Due,
    /// It counts as simultaneous with any that is up to this much earlier.
    leeway: f32,
    next: u32,
}

/// Which impacts between bodies that are near each other count. Deep ones always do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heed {
    All,
    Bounces,
    OnlyDeep,
}

#[derive(Default)]
pub(super) struct Schedule<const D: usize> {
    queue: BinaryHeap<Reverse<Due>>,
    pub now: Moment,
    end: f64,
    /// For each member: how often it has changed course, its next stop, and its latest pending impact.
    stamps: Vec<u32>,
    pub stops: Vec<Option<Stop<D>>>,
    latest: Vec<u32>,
    pending: Vec<Pending>,
}

impl<const D: usize> Schedule<D> {
    pub fn begin(&mut self, members: usize, end: f64) {
        self.now = Moment::default();
        self.end = end;
        self.stamps.clear();
        self.stamps.resize(members, 0);
        self.stops.resize(members, None);
        self.latest.clear();
        self.latest.resize(members, NONE);
        self.pending.clear();
    }

    fn stands(&self, due: &Due) -> bool {
        [due.first, due.second.unwrap_or(due.first)].map(|member| self.stamps[member as usize])
            == due.stamps
    }

    /// Goes on to the next thing that happens.
    #[inline]
    pub fn advance(&mut self) -> Option<Due> {
        loop {
            let Reverse(due) = self.queue.pop()?;
            if self.stands(&due) {
                self.now = due.moment;
                return Some(due);
            }
        }
    }

    /// Forgets what was foreseen for a member.
    #[inline]
    pub fn void(&mut self, member: usize) {
        self.stamps[member] += 1;
        self.latest[member] = NONE;
    }

    /// The members that one is about to hit at this very moment.
    #[inline]
    pub fn hitting_now(&self, member: usize) -> impl Iterator<Item = usize> {
        let entry = |index: u32| self.pending.get(index as usize);
        let is_now = |Pending { due, leeway, .. }: &&Pending| {
            let is_in_time = due.moment.time() - self.now.time() <= f64::from(*leeway);
            is_in_time && due.moment.round <= self.now.round && self.stands(due)
        };
        let other = move |Pending { due, .. }: &Pending| {
            (due.first ^ due.second.unwrap_or(0)) as usize ^ member
        };
        std::iter::successors(entry(self.latest[member]), move |pending| entry(pending.next))
            .filter(is_now)
            .map(other)
    }

    /// Lists the impact of two members, if they will have one that counts.
    #[inline(always)]
    pub fn foresee(&mut self, balls: &[Ball<D>], pair: [usize; 2], space: &Space<D>, heed: Heed) {
        let (a, b) = (&balls[pair[0]], &balls[pair[1]]);
        let now = self.now.time();
        let left = self.end - now;
        let encounter = Encounter::new(a, b, space, now);
        let Encounter { offset, velocity, reach, size, .. } = encounter;
        // They touch when `|offset + velocity t|² = reach²`: `speed² t² - 2 inward t + outside = 0`.
        let speed_squared = velocity.dot(velocity);
        let inward = -offset.dot(velocity);
        let apart_squared = offset.dot(offset);
        let outside = greater(apart_squared - reach * reach, 0.0);

        // One test for nearly all pairs, so that the branch is foreseen: too far, or near and too slow.
        let is_gentle = speed_squared * left * left <= DEEP * DEEP * size * size;
        let is_passed_over = (heed == Heed::OnlyDeep) & is_gentle & encounter.is_near();
        if (2.0 * inward * left <= outside) | is_passed_over | (reach == 0.0) {
            return;
        }
        let discriminant = inward * inward - speed_squared * outside;
        if discriminant <= 0.0 || !(a.is_free || b.is_free) || !(a.collides && b.collides) {
            return;
        }
        let wait = outside / (inward + discriminant.sqrt());
        let closing = discriminant.sqrt() / lesser(reach, apart_squared.sqrt());
        let is_heeded = match heed {
            _ if !encounter.is_near() => closing > PARALLEL * velocity.largest(),
            Heed::All => true,
            Heed::Bounces => encounter.restitution > 0.0 && closing > encounter.calm,
            Heed::OnlyDeep => false,
        };
        if wait < left && (is_heeded || closing * (left - wait) > DEEP * size) {
            let leeway = (SIMULTANEOUS * size + SKIN * a.origin.largest()) / closing;
            let moment =
                if wait <= leeway { self.now.next_round() } else { Moment::at(now + wait) };
            self.add_impact([pair[0].min(pair[1]), pair[0].max(pair[1])], moment, leeway as f32);
        }
    }

    fn add_impact(&mut self, pair: [usize; 2], moment: Moment, leeway: f32) {
        let stamps = pair.map(|member| self.stamps[member]);
        let due = Due { moment, second: Some(pair[1] as u32), first: pair[0] as u32, stamps };
        self.queue.push(Reverse(due));
        for member in pair {
            let next = std::mem::replace(&mut self.latest[member], self.pending.len() as u32);
            self.pending.push(Pending { due, leeway, next });
        }
    }

    /// Returns the time until which the member goes straight.
    #[inline(always)]
    pub fn set_stop(&mut self, member: usize, stop: Option<Stop<D>>) -> f64 {
        self.stops[member] = stop;
        let Some(Stop { time, .. }) = stop else { return self.end };
        let moment = Moment::at(time).max(self.now);
        self.queue.push(Reverse(Due {
            moment,
            second: None,
            first: member as u32,
            stamps: [self.stamps[member]; 2],
        }));
        time
    }
}
