//! The polygon that is the surface of a shape.

use crate::math::{Precise, greater, lesser};
use crate::{Error, ErrorKind, Result, Vector, limits};

/// A polygon that may be concave and have holes. Its edges cross nowhere.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outline {
    /// As they were given: the outer ring, and then the holes.
    pub rings: Vec<Vec<Vector<2>>>,
    /// Those of every ring. Each edge runs from a corner to the next, with the inside on its left.
    pub corners: Vec<Corner>,
    pub area: f64,
    pub centroid: Precise<2>,
    /// The distance of its farthest corner from the origin.
    pub reach: f32,
    /// Twice its area over its perimeter. That is a disc's radius, and a thin plank's thickness.
    pub size: f32,
    /// The distance from the origin to its nearest edge, or 0 if the origin is outside it.
    pub core: f32,
    /// The mean square of the distance from the origin: its inertia for each unit of mass.
    pub gyration: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    pub at: Precise<2>,
    pub previous: Precise<2>,
    pub next: Precise<2>,
}

/// Twice the area of a triangle, which is positive if it runs counter-clockwise.
fn turn(a: Precise<2>, b: Precise<2>, c: Precise<2>) -> f64 {
    (b - a).perpendicular().dot(c - a)
}

/// Whether two segments have any point in common.
pub(crate) fn segments_meet([a, b]: [Precise<2>; 2], [c, d]: [Precise<2>; 2]) -> bool {
    let overlap_on = |axis: usize| {
        lesser(a[axis], b[axis]) <= greater(c[axis], d[axis])
            && lesser(c[axis], d[axis]) <= greater(a[axis], b[axis])
    };
    overlap_on(0)
        && overlap_on(1)
        && turn(a, b, c) * turn(a, b, d) <= 0.0
        && turn(c, d, a) * turn(c, d, b) <= 0.0
}

/// Whether a point is inside some rings, which it is if a ray from it crosses an odd number of edges.
fn encloses(corners: &[Corner], point: Precise<2>) -> bool {
    let crosses = |corner: &&Corner| {
        let is_rising = corner.next[1] > point[1];
        (corner.at[1] > point[1]) != is_rising
            && (turn(corner.at, corner.next, point) > 0.0) == is_rising
    };
    corners.iter().filter(crosses).count() % 2 == 1
}

/// The corners of a ring with no point repeated, running counter-clockwise unless it is a hole.
fn corners_of(ring: &[Vector<2>], is_hole: bool) -> Result<Vec<Corner>> {
    let mut points = Vec::from_iter(ring.iter().map(|&point| Precise::from(point)));
    points.dedup();
    if points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    if points.len() < 3 {
        return Err(Error::invalid("a polygon needs at least three different points"));
    }
    if points.iter().all(|&point| turn(points[0], points[1], point) == 0.0) {
        return Err(Error::invalid("this polygon has no area: its points are all on one line"));
    }
    let area: f64 = points.windows(2).map(|edge| turn(points[0], edge[0], edge[1])).sum();
    if (area < 0.0) != is_hole {
        points.reverse();
    }
    let count = points.len();
    let corner = |index: usize| Corner {
        at: points[index],
        previous: points[(index + count - 1) % count],
        next: points[(index + 1) % count],
    };
    Ok((0..count).map(corner).collect())
}

/// The first two edges that meet anywhere but at the corner between them.
fn first_crossing(corners: &[Corner], first_new: usize) -> Option<[Corner; 2]> {
    let last = corners.len() - 1;
    (first_new..=last).find_map(|index| {
        let edge = corners[index];
        let meets = |&other: &usize| {
            let Corner { at, next, .. } = corners[other];
            let follows = other >= first_new && other + 1 == index;
            let leads = other == first_new && index == last;
            if follows || leads {
                // Neighbours share a corner, and meet elsewhere only if one doubles back.
                let Corner { at, previous, next } = if follows { edge } else { corners[other] };
                return turn(previous, at, next) == 0.0 && (previous - at).dot(next - at) > 0.0;
            }
            segments_meet([edge.at, edge.next], [at, next])
        };
        (0..index).find(meets).map(|other| [corners[other], edge])
    })
}

fn crossing_error(edges: [Corner; 2]) -> Error {
    let [first, second] = edges.map(|edge| {
        format!("from {:?} to {:?}", edge.at.narrow().to_array(), edge.next.narrow().to_array())
    });
    Error::invalid(format!("this polygon crosses itself: the edge {first} meets the edge {second}"))
        .with_help("list the corners in order round the outline")
}

impl Outline {
    /// An error in the outer ring is at `outer_key`, and one in a hole is at `holes`.
    pub fn new(outer: &[Vector<2>], holes: &[Vec<Vector<2>>], outer_key: &str) -> Result<Self> {
        let count = outer.len() + holes.iter().map(Vec::len).sum::<usize>();
        if count > limits::SHAPE_CORNERS {
            let most = limits::SHAPE_CORNERS;
            let message = format!("this shape has {count} corners, and the limit is {most}");
            return Err(Error::new(ErrorKind::Limit, message).at(outer_key));
        }
        let mut corners = Vec::with_capacity(count);
        add_ring(&mut corners, outer).map_err(|error| error.at(outer_key))?;
        for (index, hole) in holes.iter().enumerate() {
            add_ring(&mut corners, hole).map_err(|error| error.at(index).at("holes"))?;
        }
        let rings = [outer.to_vec()].into_iter().chain(holes.iter().cloned()).collect();
        Ok(Self::measured(rings, corners))
    }

    /// Sums over the triangles that the edges make with one corner.
    fn measured(rings: Vec<Vec<Vector<2>>>, corners: Vec<Corner>) -> Self {
        let apex = corners[0].at;
        let mut area = 0.0;
        let mut moment = Precise::ZERO;
        let mut second_moment = 0.0;
        let mut perimeter = 0.0;
        let mut reach = 0.0;
        let mut core = if encloses(&corners, Precise::ZERO) { f64::INFINITY } else { 0.0 };
        for &Corner { at, next, .. } in &corners {
            let part = 0.5 * turn(apex, at, next);
            let sum = apex + at + next;
            area += part;
            moment += sum * (part / 3.0);
            second_moment +=
                part / 12.0 * (apex.dot(apex) + at.dot(at) + next.dot(next) + sum.dot(sum));
            perimeter += (next - at).length();
            reach = greater(reach, at.length());
            let share = -at.dot(next - at) / (next - at).dot(next - at);
            core = lesser(core, (at + (next - at) * lesser(greater(share, 0.0), 1.0)).length());
        }
        Self {
            rings,
            corners,
            area,
            centroid: moment * (1.0 / area),
            reach: reach as f32,
            core: core as f32,
            size: (2.0 * area / perimeter) as f32,
            gyration: (second_moment / area) as f32,
        }
    }

    pub fn contains(&self, point: Precise<2>) -> bool {
        encloses(&self.corners, point)
    }
}

/// The first ring is the outer one.
fn add_ring(corners: &mut Vec<Corner>, ring: &[Vector<2>]) -> Result<()> {
    let first = corners.len();
    corners.extend(corners_of(ring, first > 0)?);
    if let Some(edges) = first_crossing(corners, first) {
        return Err(crossing_error(edges));
    }
    let (earlier, own) = corners.split_at(first);
    let has_another_inside = || earlier.iter().any(|corner| encloses(own, corner.at));
    if first > 0 && (!encloses(earlier, own[0].at) || has_another_inside()) {
        return Err(Error::invalid("a hole must be inside the outline, and outside other holes"));
    }
    Ok(())
}
