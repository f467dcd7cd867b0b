//! The geometry of closed rings of points in a plane.

use impel::Vector;

pub(super) type Point = Vector<2>;
/// Its last point joins its first.
pub(super) type Ring = Vec<Point>;

pub(super) fn edges<P: Copy>(ring: &[P]) -> impl Iterator<Item = [P; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Twice its area. The sign tells which way it runs.
pub(super) fn signed_area(ring: &[Point]) -> f32 {
    edges(ring).map(|[from, to]| (from - ring[0]).perpendicular().dot(to - ring[0])).sum()
}

/// Makes the holes, which follow the outer ring, run the other way from it.
pub(super) fn orient(rings: &mut [Ring]) {
    for (index, ring) in rings.iter_mut().enumerate() {
        if (signed_area(ring) < 0.0) == (index == 0) {
            ring.reverse();
        }
    }
}

/// How far a point is outside what some rings enclose; 0 if it is inside.
pub(super) fn gap(rings: &[Ring], point: Point) -> f32 {
    let all = || rings.iter().flat_map(|ring| edges(ring));
    let crosses = |&[from, to]: &[Point; 2]| {
        let is_rising = to.y() > point.y();
        let is_left = (to - from).perpendicular().dot(point - from) > 0.0;
        (from.y() > point.y()) != is_rising && is_left == is_rising
    };
    if all().filter(crosses).count() % 2 == 1 {
        return 0.0;
    }
    let distance = |[from, to]: [Point; 2]| {
        let (way, length) = (to - from).direction_and_length();
        (point - from - way * way.dot(point - from).max(0.0).min(length)).length()
    };
    all().map(distance).fold(f32::INFINITY, f32::min)
}

/// Cuts each corner off at a quarter of its edges (Chaikin's method).
pub(super) fn rounded(ring: &[Point]) -> Ring {
    let quarters = |[from, to]: [Point; 2]| [0.25, 0.75].map(|share| from + (to - from) * share);
    edges(ring).flat_map(quarters).collect()
}

/// A ring in pixels, without the points at which it hardly turns.
pub(super) fn thinned(ring: &[Point]) -> Ring {
    /// In pixels. The errors of a run of points add up, so this is well under what can be seen.
    const UNSEEN: f32 = 0.04;
    let mut kept = Ring::new();
    for [point, next] in edges(ring) {
        let is_in_line = |&last: &Point| {
            let chord = next - last;
            let is_between = (point - last).dot(next - point) >= 0.0;
            is_between && chord.perpendicular().dot(point - last).abs() <= UNSEEN * chord.length()
        };
        if !kept.last().is_some_and(is_in_line) {
            kept.push(point);
        }
    }
    kept
}

/// As a frame takes them.
pub(super) fn plain(rings: &[Ring]) -> Vec<Vec<[f32; 2]>> {
    rings.iter().map(|ring| ring.iter().map(|&point| point.into()).collect()).collect()
}
