//! From the closed outlines of a drawing to polygons with holes.

use impel::{Error, ErrorKind, Result, Vector};

/// The most closed outlines in one drawing of shapes. Each is checked against every other.
const MOST_RINGS: usize = 10_000;

type Ring = Vec<Vector<2>>;

pub(crate) struct Polygon {
    pub points: Ring,
    pub holes: Vec<Ring>,
}

/// A ring inside an even number of others is a polygon. Any other is a hole in the one just round it.
pub(super) fn nested(rings: Vec<Ring>) -> Result<Vec<Polygon>> {
    if rings.len() > MOST_RINGS {
        let message = format!("has {} outlines, and the limit is {MOST_RINGS}", rings.len());
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let mut rings =
        Vec::from_iter(rings.into_iter().map(without_spurs).filter(|ring| ring.len() > 2));
    // Editors often write one outline twice, for its fill and for its stroke.
    rings.dedup();
    let boxes = Vec::from_iter(rings.iter().map(|ring| box_round(ring)));
    let around = |inner: usize| {
        let (rings, boxes) = (&rings, &boxes);
        (0..rings.len()).filter(move |&outer| {
            let ([low, high], [least, most]) = (boxes[outer], boxes[inner]);
            (0..2).all(|axis| low[axis] < least[axis] && most[axis] < high[axis])
                && rings[inner].iter().all(|&point| encloses(&rings[outer], point))
        })
    };
    let depths = Vec::from_iter((0..rings.len()).map(|ring| around(ring).count()));
    let mut holes = vec![Vec::new(); rings.len()];
    for hole in (0..rings.len()).filter(|&ring| depths[ring] % 2 == 1) {
        if let Some(outer) = around(hole).max_by_key(|&outer| depths[outer]) {
            holes[outer].push(rings[hole].clone());
        }
    }
    let all = rings.into_iter().zip(holes).zip(depths).filter(|(_, depth)| depth % 2 == 0);
    Ok(all.map(|((points, holes), _)| Polygon { points, holes }).collect())
}

/// A ring less its repeated points, and those at which it doubles back. Relative coordinates in a file
/// are rounded, so a path often ends a hair past its start.
fn without_spurs(mut ring: Ring) -> Ring {
    /// As a share of the ring's size: well above what rounding leaves, and too small to see.
    const HAIR: f32 = 2e-4;
    let [low, high] = box_round(&ring);
    let is_same = |a: Vector<2>, b: Vector<2>| (a - b).length() <= HAIR * (high - low).length();
    let doubles_back = |a: Vector<2>, b: Vector<2>, c: Vector<2>| {
        (b - a).cross(c - b).z() == 0.0 && (b - a).dot(c - b) < 0.0
    };
    let mut kept = Ring::new();
    ring.extend(ring.first().copied());
    for point in ring {
        while matches!(kept[..], [.., a, b] if doubles_back(a, b, point)) {
            kept.pop();
        }
        if kept.last().is_none_or(|&last| !is_same(last, point)) {
            kept.push(point);
        }
    }
    while matches!(kept[..], [a, b, .., z] if is_same(z, a) || doubles_back(z, a, b)) {
        kept.pop();
    }
    kept
}

/// The lowest and highest corners.
fn box_round(ring: &[Vector<2>]) -> [Vector<2>; 2] {
    let parts = |axis: usize| ring.iter().map(move |point| point[axis]);
    let low = Vector::from_fn(|axis| parts(axis).min_by(f32::total_cmp).unwrap_or(0.0));
    let high = Vector::from_fn(|axis| parts(axis).max_by(f32::total_cmp).unwrap_or(0.0));
    [low, high]
}

/// Whether a ray from the point crosses an odd number of the ring's edges.
fn encloses(ring: &[Vector<2>], point: Vector<2>) -> bool {
    let crosses = |&(&from, &to): &(&Vector<2>, &Vector<2>)| {
        let is_rising = to.y() > point.y();
        (from.y() > point.y()) != is_rising
            && ((to - from).cross(point - from).z() > 0.0) == is_rising
    };
    ring.iter().zip(ring.iter().cycle().skip(1)).filter(crosses).count() % 2 == 1
}
