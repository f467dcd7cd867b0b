//! Reports each touch of a sensor body, as it begins and as it ends.
//!
//! The world keeps the list of pairs that are touching, and an event is a change to that list. So
//! beginnings and ends always alternate, whether a body moved, was put somewhere, changed or was removed.

use super::paths::{Path, Paths};
use super::{Stride, chord};
use crate::bodies::Bodies;
use crate::collision::{Figure, Layers, Meeting};
use crate::math::{Precise, greater, lesser, sort_by_key};
use crate::{BodyId, BodyView, Cross, Event, Party, Vector};

/// In a world that wraps, a pair's motion is taken in stretches of at most this share of its width, so
/// that each stretch can pass only one copy of the other body.
const LONGEST_STRETCH: f64 = 0.25;
/// A body that goes round the world more than 64 times in a step may miss a touch.
const MOST_STRETCHES: f64 = 256.0;

/// A body that is touching a sensor, with what the event at the end needs if the body is gone by then.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch<const D: usize> {
    pub body: BodyId,
    pub sensor: BodyId,
    pub point: Vector<D>,
    pub data: u64,
}

impl<const D: usize> Touch<D> {
    /// Lists of touches are in the order of this.
    pub fn pair(&self) -> [BodyId; 2] {
        [self.body.min(self.sensor), self.body.max(self.sensor)]
    }

    fn event(&self, time: f64, velocity: Vector<D>, entering: bool) -> Event<D> {
        let Self { body, sensor, point, data } = *self;
        Event::Cross(Cross {
            time,
            body,
            other: Party::Body(sensor),
            point,
            velocity,
            entering,
            data,
        })
    }
}

#[derive(Default)]
pub(crate) struct Sensors<const D: usize> {
    /// The bodies that sense or can be sensed, and the revision of the table that they are from.
    rows: Vec<usize>,
    ids: Vec<BodyId>,
    listed_for: Option<u64>,
    paths: Paths<D>,
    layers: Layers<D>,
    /// The touches as the step began, and whether each has been followed through it.
    before: Vec<Touch<D>>,
    is_followed: Vec<bool>,
}

impl<const D: usize> Sensors<D> {
    /// Brings `touches` up to date, and adds an event for each change.
    pub fn follow(
        &mut self,
        bodies: &Bodies<D>,
        stride: &Stride<D>,
        touches: &mut Vec<Touch<D>>,
        events: &mut Vec<Event<D>>,
    ) {
        if bodies.counts.sensors == 0 && touches.is_empty() {
            return;
        }
        self.find_pairs(bodies, stride, events);
        std::mem::swap(&mut self.before, touches);
        touches.clear();
        self.is_followed.clear();
        self.is_followed.resize(self.before.len(), false);

        let mut next = 0;
        for pair in &self.layers.whole.pairs {
            let places = pair.map(|place| place as usize);
            let ids = places.map(|place| self.ids[place]);
            next += self.before[next..].iter().take_while(|old| old.pair() < ids).count();
            let was_touching = self.before.get(next).is_some_and(|old| old.pair() == ids);
            if was_touching {
                self.is_followed[next] = true;
            }
            touches.extend(self.follow_pair(bodies, stride, places, was_touching, events));
        }
        for (old, _) in self.before.iter().zip(&self.is_followed).filter(|(_, done)| !**done) {
            match old.pair().map(|id| self.ids.binary_search(&id)) {
                [Ok(a), Ok(b)]
                    if Meeting::Sensing.is_between(bodies, self.rows[a], self.rows[b]) =>
                {
                    touches.extend(self.follow_pair(bodies, stride, [a, b], true, events));
                }
                _ => events.push(old.event(stride.start, Vector::ZERO, false)),
            }
        }
        sort_by_key(touches, Touch::pair);
    }

    fn find_pairs(&mut self, bodies: &Bodies<D>, stride: &Stride<D>, events: &[Event<D>]) {
        if self.listed_for.replace(bodies.revision) != Some(bodies.revision) {
            self.rows.clear();
            let live = bodies.live.iter().flatten();
            self.rows.extend(live.filter(|&row| bodies.traits[row].meets_bodies()));
            self.ids.clear();
            self.ids.extend(self.rows.iter().map(|&row| bodies.id[row]));
        }
        self.paths.trace(bodies, &self.rows, events, stride);
        let extent =
            |(place, &row): (usize, &usize)| self.paths.get(place).extent(bodies.radius[row]);
        self.layers.whole.boxes.clear();
        self.layers.whole.boxes.extend(self.rows.iter().enumerate().map(extent));
        self.layers.update(Meeting::Sensing, bodies, &self.ids);
        self.layers.find_pairs(bodies, &stride.space, stride.level);
    }

    /// Adds the events of one pair, and gives their touch if the step ends with one.
    fn follow_pair(
        &self,
        bodies: &Bodies<D>,
        stride: &Stride<D>,
        mut places: [usize; 2],
        was_touching: bool,
        events: &mut Vec<Event<D>>,
    ) -> Option<Touch<D>> {
        if !bodies.traits[self.rows[places[1]]].is_sensor() {
            places.reverse();
        }
        let [body, sensor] = places.map(|place| bodies.view(self.rows[place]));
        let paths = places.map(|place| self.paths.get(place));
        let touch = Touch {
            body: body.id(),
            sensor: sensor.id(),
            point: body.position(),
            data: body.data(),
        };
        let mut report = |share: f64, entering: bool| {
            let (position, pace) = paths[0].at(share);
            let point = stride.space.wrapped(position.narrow());
            let velocity = (pace * (1.0 / stride.dt)).narrow();
            events.push(Touch { point, ..touch }.event(stride.time_at(share), velocity, entering));
        };

        if body.is_shape() || sensor.is_shape() {
            let ends_touching =
                sample_shapes(stride, [body, sensor], paths, was_touching, &mut report);
            return ends_touching.then_some(touch);
        }
        let earlier = |view| BodyView { state: &bodies.previous, ..view };
        let starts_touching = earlier(body).overlaps(earlier(sensor), &stride.space);
        let ends_touching = body.overlaps(sensor, &stride.space);
        if starts_touching != was_touching {
            report(0.0, starts_touching);
        }
        let reach = f64::from(body.radius()) + f64::from(sensor.radius());
        find_crossings(stride, paths, reach, [starts_touching, ends_touching], &mut report);
        ends_touching.then_some(touch)
    }
}

/// Follows two bodies, of which one is a shape, in moves too short to pass through either. Returns whether
/// they end the step touching.
fn sample_shapes<const D: usize>(
    stride: &Stride<D>,
    bodies: [BodyView<'_, D>; 2],
    paths: [Path<'_, D>; 2],
    mut is_touching: bool,
    report: &mut dyn FnMut(f64, bool),
) -> bool {
    let figures = |share: f64| {
        let [here, there] = paths.map(|path| path.at(share).0);
        let centers = [here, there + stride.space.lap(here, there)];
        [0, 1].map(|side| {
            let body = bodies[side];
            let before = f64::from(body.bodies.previous.angle[body.row]);
            Figure::placed(body, centers[side], before + (f64::from(body.angle()) - before) * share)
        })
    };
    let travel = (paths[1].at(0.0).1 - paths[0].at(0.0).1).length();
    let moves = lesser(travel / figures(0.0).map(Figure::size).iter().sum::<f64>(), MOST_STRETCHES)
        as u32
        + 1;
    for share in (0..=moves).map(|index| f64::from(index) / f64::from(moves)) {
        let [body, sensor] = figures(share);
        if (body.gap_to(sensor).1.distance <= 0.0) != is_touching {
            is_touching = !is_touching;
            report(share, is_touching);
        }
    }
    is_touching
}

/// Reports each share of the step at which two paths come within `reach`, or cease to be.
fn find_crossings<const D: usize>(
    stride: &Stride<D>,
    paths: [Path<'_, D>; 2],
    reach: f64,
    [mut is_inside, ends_inside]: [bool; 2],
    report: &mut dyn FnMut(f64, bool),
) {
    let mut from = 0.0;
    while from < 1.0 {
        let [(here, own_pace), (there, other_pace)] = paths.map(|path| path.at(from));
        let pace = other_pace - own_pace;
        let laps = Precise::<D>::from_fn(|axis| pace[axis] / f64::from(stride.space.period[axis]));
        let longest = greater(LONGEST_STRETCH / laps.largest(), 1.0 / MOST_STRETCHES);
        let corner = lesser(paths[0].next_corner(from), paths[1].next_corner(from));
        let to = lesser(corner, from + longest);

        let shift = pace * (to - from);
        // The copy of the other body that is nearest half-way along.
        let offset = stride.unwrapped(there - here, shift * -0.5);
        let end = offset + shift;
        let will_be_inside = if to < 1.0 { end.dot(end) < reach * reach } else { ends_inside };
        let crossing = chord(offset, shift, reach);
        let passes_through = crossing.is_some_and(|[enter, leave]| 0.0 <= enter && leave <= 1.0);
        // With no chord, only rounding says that it went in or out.
        let [enter, leave] = crossing.unwrap_or([1.0, 0.0]);
        let share = |part: f64| from + (to - from) * lesser(greater(part, 0.0), 1.0);
        if !is_inside && (will_be_inside || passes_through) {
            report(share(enter), true);
        }
        if !will_be_inside && (is_inside || passes_through) {
            report(share(leave), false);
        }
        (from, is_inside) = (to, will_be_inside);
    }
}
