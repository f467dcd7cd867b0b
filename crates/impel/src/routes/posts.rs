//! The points on a corner's circle that stand for it in the graph.
//!
//! Other walls may cover parts of the circle. Each free arc is divided into sectors, and each sector
//! has two posts in its middle, one for each way round. A gap that is too narrow divides an arc in two, so no route passes it.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_6, TAU};

use super::Floor;
use super::floor::{Corner, SNUG};
use super::geometry::{Barrier, Fence, Point, Turn, by_place};
use crate::math::{Precise, greater, lesser, sort_by};

/// The widest sector. A line costs as if it ended on the post, which is within 0.26 radii of the truth.
const WIDEST: f64 = FRAC_PI_6 + 1e-3;
/// In radians. A vertex that bends less than this is on a straight wall.
const STRAIGHT: f64 = 1e-9;
/// In radians. A sector takes in this much more, since a line along a wall is at its very edge.
pub(super) const FRINGE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Post {
    pub center: Point,
    /// That of the circle. A waymark has none, and takes lines from every side.
    pub radius: f64,
    /// The unit vector from the centre to the post.
    pub normal: Point,
    /// Half of the angle of its sector, and that angle's cosine and sine, with the fringe.
    pub half: f64,
    pub edge: Point,
    /// 1 if a search turns left here, and -1 if right. A body goes the other way.
    pub side: f64,
    /// Its place among the posts of its corner, and those of the next and the last along its arc.
    pub index: u16,
    pub onward: Option<u16>,
    pub back: Option<u16>,
    /// Which arc of the corner it is on.
    pub arc: u16,
}

impl Post {
    #[inline(always)]
    pub fn place(&self) -> Point {
        self.center + self.normal * self.radius
    }

    /// The turn that a body makes here.
    #[inline(always)]
    pub fn turn(&self) -> Turn {
        Turn { center: self.center, radius: -self.side * self.radius }
    }

    /// Orders posts by place, and then by side.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        by_place(self.place(), other.place()).then(self.side.total_cmp(&other.side))
    }

    /// Whether the point of the circle in the direction `normal` is in its sector.
    #[inline]
    pub fn covers(&self, normal: Point) -> bool {
        let aside = self.normal.perpendicular().dot(normal).abs();
        self.radius == 0.0 || aside * self.edge[0] <= self.normal.dot(normal) * self.edge[1]
    }
}

/// The posts of a corner, for a disc of `radius`.
pub(super) fn posts_of(floor: &Floor, corner: Corner, radius: f64) -> Vec<Post> {
    let center = corner.center;
    let plain = Post {
        center,
        radius: 0.0,
        normal: Point::along(0, 1.0),
        half: 0.0,
        edge: Point::ZERO,
        index: 0,
        side: 1.0,
        onward: None,
        back: None,
        arc: 0,
    };
    let Some(thickness) = corner.thickness else {
        return Vec::from_iter(floor.is_clear(center, center, radius).then_some(plain));
    };
    let mut circle = Circle { center, radius: radius + thickness, free: vec![[0.0, TAU]] };
    floor.near(center, circle.radius + radius, |_, barrier| circle.cover(barrier, SNUG * radius));
    floor.fences.iter().for_each(|fence| circle.fence(fence, SNUG * radius));

    let mut posts = Vec::new();
    for ([from, to], arc) in circle.arcs().into_iter().zip(0..) {
        let count = ((to - from) / WIDEST).ceil() as u16;
        let half = 0.5 * (to - from) / f64::from(count);
        let is_ring = to - from == TAU;
        for side in [1.0, -1.0] {
            let first = posts.len() as u16;
            let start = if side > 0.0 { from } else { to };
            posts.extend((0..count).map(|sector| Post {
                radius: circle.radius,
                normal: direction(start + side * half * f64::from(2 * sector + 1)),
                half,
                edge: direction(half + FRINGE),
                side,
                index: first + sector,
                onward: (sector + 1 < count || is_ring).then_some(first + (sector + 1) % count),
                back: (sector > 0 || is_ring).then_some(first + (sector + count - 1) % count),
                arc,
                ..plain
            }));
        }
    }
    posts
}

pub(super) fn direction(angle: f64) -> Point {
    let (sin, cos) = libm::sincos(angle);
    Precise([cos, sin])
}

fn angle_of(vector: Point) -> f64 {
    libm::atan2(vector[1], vector[0])
}

struct Circle {
    center: Point,
    radius: f64,
    /// Angles from 0 to a whole turn, in no order.
    free: Vec<[f64; 2]>,
}

impl Circle {
    /// Takes out the points that are within `clearance` of a barrier.
    fn cover(&mut self, barrier: &Barrier, clearance: f64) {
        let [a, b] = barrier.ends;
        let reach = clearance + barrier.thickness;
        if self.free.is_empty() || (a == self.center && b == self.center) {
            return;
        }
        if a == self.center || b == self.center {
            // The corner's own wall covers just the half that it lies along.
            let along = angle_of(if a == self.center { b - a } else { a - b });
            if self.radius * SNUG <= reach * (1.0 + STRAIGHT) {
                return self.remove(along - FRAC_PI_2, along + FRAC_PI_2);
            }
        }
        // The outline is made of two circles and two lines. Between its crossings, one test will do.
        let mut cuts = Vec::with_capacity(8);
        cuts.extend([a, b].into_iter().filter_map(|end| self.meets_circle(end, reach)).flatten());
        if a != b {
            let side = (b - a).perpendicular().direction_and_length().0;
            let distance = (a - self.center).dot(side);
            let sides = [distance - reach, distance + reach].into_iter();
            cuts.extend(sides.filter_map(|distance| self.meets_line(side, distance)).flatten());
        }
        self.remove_between(cuts, |point| barrier.gap(point) < clearance);
    }

    fn fence(&mut self, fence: &Fence, clearance: f64) {
        let cuts = match *fence {
            Fence::Straight { normal, .. } => {
                self.meets_line(normal, clearance - fence.gap(self.center).0)
            }
            Fence::Round { center, radius } => self.meets_circle(center, radius - clearance),
        };
        let cuts = cuts.into_iter().flatten().collect();
        self.remove_between(cuts, |point| fence.gap(point).0 < clearance);
    }

    /// The angles at which it crosses the line that lies `distance` along a unit vector.
    fn meets_line(&self, normal: Point, distance: f64) -> Option<[f64; 2]> {
        (distance.abs() < self.radius).then(|| {
            let (middle, half) = (angle_of(normal), libm::acos(distance / self.radius));
            [middle - half, middle + half]
        })
    }

    fn meets_circle(&self, center: Point, radius: f64) -> Option<[f64; 2]> {
        let (toward, distance) = (center - self.center).direction_and_length();
        let squares = distance * distance + self.radius * self.radius - radius * radius;
        self.meets_line(toward, squares / (2.0 * distance))
    }

    /// Takes out each arc between two cuts whose middle `is_covered`.
    fn remove_between(&mut self, mut cuts: Vec<f64>, is_covered: impl Fn(Point) -> bool) {
        cuts.iter_mut().for_each(|angle| *angle = angle.rem_euclid(TAU));
        cuts.extend([0.0, TAU]);
        sort_by(&mut cuts, f64::total_cmp);
        for pair in cuts.windows(2) {
            if is_covered(self.center + direction(0.5 * (pair[0] + pair[1])) * self.radius) {
                subtract(&mut self.free, [pair[0], pair[1]]);
            }
        }
    }

    fn remove(&mut self, from: f64, to: f64) {
        [0.0, TAU].into_iter().for_each(|lap| subtract(&mut self.free, [from + lap, to + lap]));
    }

    /// The free arcs in order. One may run on past a whole turn.
    fn arcs(&self) -> Vec<[f64; 2]> {
        let mut arcs = self.free.clone();
        sort_by(&mut arcs, |a, b| a[0].total_cmp(&b[0]));
        if let [first, .., last] = &mut arcs[..]
            && first[0] == 0.0
            && last[1] == TAU
        {
            last[1] += first[1];
            arcs.remove(0);
        }
        arcs.retain(|[from, to]| to - from > STRAIGHT);
        arcs
    }
}

/// Takes a span out of some spans that do not overlap.
pub(super) fn subtract(spans: &mut Vec<[f64; 2]>, [from, to]: [f64; 2]) {
    if from >= to {
        return;
    }
    for at in 0..spans.len() {
        let [low, high] = spans[at];
        if low < from && to < high {
            spans[at][1] = from;
            return spans.push([to, high]);
        }
        spans[at] = if low < from { [low, lesser(high, from)] } else { [greater(low, to), high] };
    }
    spans.retain(|[low, high]| low < high);
}
