//! The bodies on a jelly's surface.
//!
//! Each ring keeps its corners, and what lies between them is cut evenly. Each point then moves in
//! until it is a radius from both its edges. Where that crowds two together, the one that matters
//! less to the outline goes.

use std::ops::Range;

use super::cells::Cells;
use super::{Point, TooCoarse, cross, distance_to_segment};
use crate::bodies::{Corner, Outline};
use crate::math::{greater, sort_by};

/// A turn of more than this, about 29°, is a corner. A flattened curve turns by less at each point.
const CORNER_TURN: f64 = 0.5;

/// An edge of this many spacings is straight by intent, and both its ends are corners.
const STRAIGHT_EDGE: f64 = 0.75;

/// A curve gets a point at least each time that it has turned by this, about 46°, however small it is.
const CURVE_TURN: f64 = 0.8;

/// The longest edge, in spacings. It lets a tip of 6° keep its two sides apart at the default radius.
pub(super) const LONGEST_EDGE: f64 = 3.5;

/// How far, in spacings, a corner of the polygon may be from the surface that stands for it.
const STRAYING: f64 = 0.4;

pub(super) struct Rim {
    /// Ring after ring, each with the inside on its left.
    pub points: Vec<Point>,
    rings: Vec<Range<usize>>,
    /// For each point, the one before it and the one after it in its ring.
    pub neighbours: Vec<[usize; 2]>,
    cells: Cells,
    longest_edge: f64,
}

impl Rim {
    pub fn new(outline: &Outline, spacing: f64, radius: f64) -> Result<Self, TooCoarse> {
        let (mut points, mut rings, mut neighbours) = (Vec::new(), Vec::new(), Vec::new());
        let mut rest = &outline.corners[..];
        while let Some(last) = rest.iter().position(|corner| corner.next == rest[0].at) {
            let (first, corners) = (points.len(), &rest[..=last]);
            let ring = uncrowded(cut(corners, spacing), radius)?;
            check_likeness(&ring, corners, spacing)?;
            let count = ring.len();
            points.extend((0..count).map(|index| moved_in(&ring, index, radius)));
            neighbours
                .extend((0..count).map(|at| [count - 1, 1].map(|on| first + (at + on) % count)));
            rings.push(first..first + count);
            rest = &rest[last + 1..];
        }
        let lengths = (0..points.len()).map(|at| (points[neighbours[at][1]] - points[at]).length());
        let longest_edge = lengths.fold(0.0, greater);
        let cells = Cells::new(&points, 2.0 * spacing);
        let rim = Self { points, rings, neighbours, cells, longest_edge };
        rim.check_thickness(spacing, radius).map(|()| rim)
    }

    /// The edge that starts at a point.
    pub fn edge(&self, index: usize) -> [Point; 2] {
        [self.points[index], self.points[self.neighbours[index][1]]]
    }

    /// The edges that come nearer to a place than `reach`.
    pub fn edges_within(&self, place: Point, reach: f64) -> impl Iterator<Item = usize> {
        let near = self.cells.near(place, reach + self.longest_edge);
        near.filter(move |&index| distance_to_segment(place, self.edge(index)) < reach)
    }

    /// Refuses a rim that would collide with itself at rest.
    fn check_thickness(&self, spacing: f64, radius: f64) -> Result<(), TooCoarse> {
        let indices = || 0..self.points.len();
        let is_long = |&index: &usize| {
            let [from, to] = self.edge(index);
            (to - from).length() > LONGEST_EDGE * spacing
        };
        let is_touched = |&index: &usize| {
            let mut near = self.edges_within(self.points[index], 2.0 * radius);
            near.any(|edge| edge != index && edge != self.neighbours[index][0])
        };
        let fault = indices().find(is_long).or_else(|| indices().find(is_touched));
        fault.map_or(Ok(()), |index| Err(TooCoarse(self.points[index])))
    }

    /// One ring for the gas. It goes out to each hole, round it, and back the same way.
    ///
    /// Holes are joined from right to left, each from its rightmost point to the nearest one further
    /// right, so that no way out crosses a hole that is still to come.
    pub fn skin(&self) -> Vec<usize> {
        let x = |index: usize| self.points[index][0];
        let rightmost = |ring: &Range<usize>| ring.clone().max_by(|&a, &b| x(a).total_cmp(&x(b)));
        let holes = self.rings[1..].iter().filter_map(|ring| Some((rightmost(ring)?, ring)));
        let mut holes = Vec::from_iter(holes);
        sort_by(&mut holes, |a, b| x(b.0).total_cmp(&x(a.0)).then(a.0.cmp(&b.0)));
        let mut skin = Vec::from_iter(self.rings[0].clone());
        for (start, ring) in holes {
            let distance = |place: usize| (self.points[skin[place]] - self.points[start]).length();
            let places = (0..skin.len()).filter(|&place| x(skin[place]) >= x(start));
            let place = places.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
            let detour = [skin[place]].into_iter().chain(start..ring.end).chain(ring.start..=start);
            skin.splice(place..place, detour);
        }
        skin
    }
}

/// How far the way turns at a corner, to either side.
fn turn_at(corner: &Corner) -> f64 {
    let (before, after) = (corner.at - corner.previous, corner.next - corner.at);
    libm::atan2(cross(before, after), before.dot(after)).abs()
}

/// A ring's real corners, with points about `spacing` apart between them.
fn cut(corners: &[Corner], spacing: f64) -> Vec<Point> {
    let is_real = |corner: &Corner| {
        let is_straight = |end: Point| (end - corner.at).length() >= STRAIGHT_EDGE * spacing;
        turn_at(corner) > CORNER_TURN || is_straight(corner.previous) || is_straight(corner.next)
    };
    let mut corners = corners.to_vec();
    let first = corners.iter().position(is_real).unwrap_or(0);
    corners.rotate_left(first);
    corners.chunk_by(|_, next| !is_real(next)).flat_map(|run| cut_run(run, spacing)).collect()
}

/// Points evenly along some edges, from the start of the first and short of the end of the last.
fn cut_run(run: &[Corner], spacing: f64) -> Vec<Point> {
    let length_of = |edge: &Corner| (edge.next - edge.at).length();
    let length: f64 = run.iter().map(length_of).sum();
    let turning: f64 = run[1..].iter().map(turn_at).sum();
    let pieces = greater((length / spacing).round(), (turning / CURVE_TURN).ceil()) as usize;
    let mut points = vec![run[0].at];
    let mut passed = 0.0;
    for edge in run {
        while points.len() < pieces {
            let share = (length * points.len() as f64 / pieces as f64 - passed) / length_of(edge);
            if share > 1.0 {
                break;
            }
            points.push(edge.at + (edge.next - edge.at) * share);
        }
        passed += length_of(edge);
    }
    points
}

/// A point of a ring with those on either side. The index may run past the end.
fn around(ring: &[Point], index: usize) -> [Point; 3] {
    [ring.len() - 1, 0, 1].map(|on| ring[(index + on) % ring.len()])
}

/// Where the body for a point of a ring goes: a radius inside both its edges.
fn moved_in(ring: &[Point], index: usize, radius: f64) -> Point {
    /// Behind a narrow notch that would be far away, so the body goes no deeper than two radii.
    const NOTCH: f64 = 0.5;
    /// A tip that doubles back exactly must not divide by zero.
    const TIP: f64 = 1e-3;
    let [previous, at, next] = around(ring, index);
    let [before, after] = [at - previous, next - at].map(|edge| edge.direction_and_length().0);
    let (inward, length) = (before + after).perpendicular().direction_and_length();
    let least = if cross(before, after) < 0.0 { NOTCH } else { TIP };
    at + inward * (radius / greater(0.5 * length, least))
}

/// A ring without the points whose bodies would overlap a neighbour, or the far side of a tip.
fn uncrowded(mut ring: Vec<Point>, radius: f64) -> Result<Vec<Point>, TooCoarse> {
    let (mut index, mut sound) = (0, 0);
    while ring.len() >= 3 {
        if sound == ring.len() {
            return Ok(ring);
        }
        match crowding(&ring, index, radius) {
            Some(crowded) => {
                ring.remove(crowded % ring.len());
                sound = 0;
            }
            None => (index, sound) = (index + 1, sound + 1),
        }
        index %= ring.len();
    }
    Err(TooCoarse(ring[0]))
}

/// The point that must go, if the bodies at `index` and on either side of it are crowded.
fn crowding(ring: &[Point], index: usize, radius: f64) -> Option<usize> {
    let (before, after) = (index + ring.len() - 1, index + 1);
    let [previous, at, next] = [before, index, after].map(|index| moved_in(ring, index, radius));
    let (along, _) = (ring[after % ring.len()] - ring[index]).direction_and_length();
    let weight = |index: usize| {
        let [previous, at, next] = around(ring, index);
        cross(at - previous, next - at).abs()
    };
    if (next - at).dot(along) < 2.0 * radius {
        Some(if weight(index) < weight(after) { index } else { after })
    } else if distance_to_segment(next, [previous, at]) < 2.0 * radius {
        Some(after)
    } else {
        (distance_to_segment(previous, [at, next]) < 2.0 * radius).then_some(before)
    }
}

/// Refuses a ring that has lost some part of the polygon.
fn check_likeness(ring: &[Point], corners: &[Corner], spacing: f64) -> Result<(), TooCoarse> {
    // Both go round in the same order, so each search starts where the last one ended.
    let mut last = 0;
    for corner in corners {
        let is_near = |&index: &usize| {
            let [_, at, next] = around(ring, index);
            distance_to_segment(corner.at, [at, next]) <= STRAYING * spacing
        };
        last = (last..ring.len()).chain(0..last).find(is_near).ok_or(TooCoarse(corner.at))?;
    }
    Ok(())
}
