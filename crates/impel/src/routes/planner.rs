//! Answers questions about the routes of one size of body to one set of goals.

use super::Floor;
use super::floor::laps_round;
use super::geometry::{Point, Turn};
use super::graph::{Graph, Link, Way};
use super::search::{Next, Search};
use super::sweep::{Fan, Leash};
use crate::math::{Precise, greater, sort_by};

/// A turn has room for at most this many radii of lanes.
const WIDEST_LANES: f64 = 24.0;
/// The cosine and sine of the angle within which a route keeps its direction: about 37°.
const AHEAD: Point = Precise([0.8, 0.6]);
/// In radii: about the most that it takes to step round a corner which is just in the way.
const DETOUR: f64 = 2.0;

/// A stretch of a route: a straight line, and the turn that it leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leg {
    /// As seen from the start of the line, which in a world that wraps may be from another lap.
    pub turn: Turn,
    /// The centre in the first lap, by which the corner is known.
    pub home: Point,
    /// Which of the corner's posts the line meets. The last leg ends at the goal, and has none.
    pub post: Option<u16>,
    /// The length of the route from where it leaves the turn.
    pub beyond: f64,
    /// The heading on which the route leaves the turn.
    pub exit: Point,
}

impl Leg {
    /// Whether a string from a point would not be bent by its turn.
    pub fn is_slack(&self, from: Point) -> bool {
        Turn::at(from).heading_to(self.turn).is_some_and(|heading| {
            let bend = self.turn.radius * heading.perpendicular().dot(self.exit);
            // A route may also go more than half way round.
            self.turn.radius == 0.0 || (bend <= 0.0 && heading.dot(self.exit) > 0.0)
        })
    }

    pub fn last(end: Point, shift: Point) -> Self {
        Self { turn: Turn::at(end + shift), home: end, post: None, beyond: 0.0, exit: Point::ZERO }
    }
}

pub(crate) struct Planner<'a> {
    pub(super) graph: &'a mut Graph,
    pub(super) search: &'a mut Search,
    /// Working memory.
    pub(super) links: &'a mut Vec<Link>,
}

impl Planner<'_> {
    pub(super) fn floor(&self) -> &Floor {
        &self.graph.floor
    }

    /// The first leg of the cheapest route from a free point, and the route's cost.
    pub fn first_leg(&mut self, from: Point) -> Option<(Leg, f64)> {
        let direct = self.direct(from, |_| true);
        let is_plain = self.search.tolls.list.is_empty() && self.search.goals.len() == 1;
        if direct.is_some() && is_plain && !self.floor().space.wraps() {
            return direct;
        }
        let mut ends = self.search.ends.iter().flatten();
        let end = *ends.next()?;
        let is_alone = ends.next().is_none() && !self.floor().space.wraps();
        let mut best = None;
        let mut least = direct.map_or(f64::INFINITY, |(_, cost)| cost);
        // The way toward the goal comes first. Its cost then rules out most of the rest.
        for mut fan in Fan::all_round(from, (end - from).direction_and_length().0) {
            let length = least / self.search.tolls.cheapest() + 2.0 * self.graph.radius;
            fan.leash = (is_alone && least.is_finite()).then_some(Leash { end, length });
            self.find_links(from, fan);
            if let Some((leg, cost)) = self.best_link(from, least) {
                (best, least) = (Some(leg), cost);
            }
        }
        best.map(|leg| (leg, least)).or(direct)
    }

    /// Likewise, of the routes that set out within [`AHEAD`] of a unit vector.
    pub fn first_leg_along(&mut self, from: Point, heading: Point) -> Option<(Leg, f64)> {
        let direct = self.direct(from, |offset| offset.dot(heading) >= AHEAD[0] * offset.length());
        self.find_links(from, Fan::new(Turn::at(from), heading, AHEAD));
        self.best_link(from, direct.map_or(f64::INFINITY, |(_, cost)| cost)).or(direct)
    }

    /// The first leg of a route that keeps close to the line from a free point to the turn of `old`, and is
    /// hardly longer than if that line were clear. It is far quicker to find than the cheapest of all.
    pub fn leg_toward(&mut self, from: Point, old: &Leg) -> Option<Leg> {
        let (heading, distance) = (old.turn.center - from).direction_and_length();
        let slack = DETOUR * self.graph.radius;
        let mut fan = Fan::new(Turn::at(from), heading, AHEAD);
        fan.leash = Some(Leash { end: old.turn.center, length: distance + slack });
        self.find_links(from, fan);
        let (leg, _) = self.best_link(from, f64::INFINITY)?;
        let length = |leg: &Leg| (leg.turn.touch(leg.exit) - from).length() + leg.beyond;
        (length(&leg) <= length(old) + slack && !leg.is_slack(from)).then_some(leg)
    }

    /// Lists the links from a point that lie in a fan, with their costs for lengths.
    fn find_links(&mut self, from: Point, fan: Fan) {
        self.links.clear();
        self.graph.sweep_fans(&[fan], from, Way::ToGoal, self.links);
        for link in self.links.iter_mut() {
            let post = self.graph.post(link.to);
            let place = post.place() + self.graph.floor.shift(link.laps);
            // A body that is already past a post does not go back to it.
            let onward = post.normal.perpendicular() * -post.side;
            let length = if post.radius > 0.0 {
                link.length.copysign(onward.dot(place - from))
            } else {
                link.length
            };
            link.length = self.search.tolls.cost(from, place, length);
        }
    }

    /// The leg of the best of the links from a point, if its route costs less than `to_beat`.
    ///
    /// Posts are only near the true line. So a turn that would not bend the route can seem better than
    /// the corner across a narrow gap from it, which does. Such a turn costs a radius more.
    fn best_link(&mut self, from: Point, mut to_beat: f64) -> Option<(Leg, f64)> {
        let mut best = None;
        while let Some((link, cost)) = self.search.best(self.graph, from, self.links, to_beat) {
            let leg = self.leg_to(link.to, self.floor().shift(link.laps));
            if leg.turn.radius == 0.0 || !leg.is_slack(from) {
                return Some((leg, cost));
            }
            if cost + self.graph.radius < to_beat {
                to_beat = cost + self.graph.radius;
                best = Some((leg, to_beat));
            }
            self.links.retain(|other| *other != link);
        }
        best
    }

    /// The cheapest straight line to a goal, of those whose offsets are wanted.
    fn direct(&self, from: Point, is_wanted: impl Fn(Point) -> bool) -> Option<(Leg, f64)> {
        let floor = self.floor();
        let priced = |end: Point, laps| {
            let leg = Leg::last(end, floor.shift(laps));
            (leg, self.cost_between(from, leg.turn.center))
        };
        let is_clear = |(leg, _): &(Leg, f64)| {
            is_wanted(leg.turn.center - from)
                && floor.is_clear(from, leg.turn.center, self.graph.radius)
        };
        if let ([end], false) = (&self.search.ends[..], floor.space.wraps()) {
            return Some(priced((*end)?, [0; 2])).filter(is_clear);
        }
        let ends = self.search.ends.iter().flatten();
        let mut lines: Vec<_> = ends
            .flat_map(|&end| laps_round(&floor.space).map(move |laps| priced(end, laps)))
            .collect();
        sort_by(&mut lines, |a, b| a.1.total_cmp(&b.1));
        lines.into_iter().find(is_clear)
    }

    fn cost_between(&self, from: Point, to: Point) -> f64 {
        self.search.tolls.cost(from, to, (to - from).length())
    }

    /// The leg that ends at a settled post, which is seen `shift` from its first lap.
    fn leg_to(&self, post: u32, shift: Point) -> Leg {
        let found = self.graph.post(post);
        let (next, next_shift) = self.leaving(post);
        let turn = found.turn();
        let onward = match next {
            Next::Goal(_) => Turn::at(self.search.place_of(self.graph, next)),
            Next::Post(next) => self.graph.post(next).turn(),
        };
        let onward = Turn { center: onward.center + next_shift, ..onward };
        // Where the two all but touch, the route leaves along the circle.
        let exit = turn.heading_to(onward).unwrap_or(found.normal.perpendicular() * -found.side);
        let next_place = self.search.place_of(self.graph, next) + next_shift;
        Leg {
            turn: Turn { center: turn.center + shift, ..turn },
            home: found.center,
            post: Some(found.index),
            beyond: (next_place - turn.touch(exit)).length() + self.length_from(next),
            exit,
        }
    }

    /// The length of a route from a post on. On plain ground, that is its cost.
    fn length_from(&self, mut next: Next) -> f64 {
        let mut length = 0.0;
        while let Next::Post(post) = next {
            let label = self.search.label(post);
            if self.search.tolls.list.is_empty() {
                return label.cost;
            }
            let place = self.graph.post(post).place() + self.floor().shift(label.laps);
            length += (place - self.search.place_of(self.graph, label.next)).length();
            next = label.next;
        }
        length
    }

    /// Follows a route round the corner of a post. It gives what it goes to next, and how far that is
    /// from its first lap.
    fn leaving(&self, post: u32) -> (Next, Point) {
        let mut label = self.search.label(post);
        while let (true, Next::Post(beside)) = (label.is_arc, label.next) {
            label = self.search.label(beside);
        }
        (label.next, -self.floor().shift(label.laps))
    }

    /// The post of a leg, settled, unless it has gone or has no route.
    fn post_of(&mut self, leg: &Leg) -> Option<u32> {
        let to = self.graph.posts_at(leg.home).nth(leg.post?.into())?;
        let only = [Link { to, laps: [0; 2], is_arc: false, length: 0.0 }];
        self.search.best(self.graph, leg.home, &only, f64::INFINITY).map(|_| to)
    }

    /// The leg after one that ends in a turn, and the length beyond that turn as it is now.
    pub fn after(&mut self, leg: &Leg) -> Option<(Leg, f64)> {
        let post = self.post_of(leg)?;
        let (next, shift) = self.leaving(post);
        let shift = shift + (leg.turn.center - leg.home);
        let next = match next {
            Next::Post(next) => self.leg_to(next, shift),
            Next::Goal(_) => Leg::last(self.search.place_of(self.graph, next), shift),
        };
        Some((next, self.leg_to(post, Point::ZERO).beyond))
    }

    /// The goal that a route leads to, in its first lap.
    pub fn end_of(&mut self, leg: &Leg) -> Point {
        let mut next = match (&self.search.ends[..], leg.post) {
            (_, None) => return leg.home,
            ([Some(end)], _) => return *end,
            _ => self.post_of(leg).map_or(Next::Goal(0), Next::Post),
        };
        while let Next::Post(post) = next {
            next = self.search.label(post).next;
        }
        self.search.place_of(self.graph, next)
    }

    /// How much wider than its tightest a turn can be taken, before the far wall is touched. Even for a point,
    /// it looks far enough to tell whether there is a `margin` on both sides.
    pub fn room(&mut self, leg: &Leg, margin: f64) -> f64 {
        let size = leg.turn.radius.abs();
        let post = leg.post.and_then(|index| self.graph.posts_at(leg.home).nth(index.into()));
        let Some(post) = post.filter(|_| size > 0.0) else { return 0.0 };
        let radius = self.graph.radius;
        let on_exit = leg.exit.perpendicular() * -leg.turn.radius.signum();
        let outward = self.graph.post(post).normal + on_exit;
        let most = size + greater(WIDEST_LANES * radius, radius + 2.0 * margin);
        let width = self.floor().width_at(leg.home, outward, most);
        greater(width - size - radius, 0.0)
    }

    /// Whether a route from a free point loses nothing by going straight to `next`, in place of by `leg`.
    pub fn can_skip(&self, from: Turn, leg: &Leg, next: &Leg) -> bool {
        let Some(heading) = from.heading_to(next.turn) else { return false };
        let [start, end] = [from, next.turn].map(|turn| turn.touch(heading));
        let via = leg.turn.touch(leg.exit);
        self.cost_between(start, end) <= self.cost_between(start, via) + self.cost_between(via, end)
            && self.floor().is_clear(start, end, self.graph.radius)
    }
}
