//! Finds the points that are near each other, with no help from any of the engines being judged.

use std::collections::HashMap;

use crate::Point;

pub struct Pair {
    /// Their places in the list of points.
    pub ends: [usize; 2],
    /// Their distance, as a share of the reach.
    pub share: f64,
}

pub fn distance(a: Point, b: Point) -> f32 {
    let [x, y] = [a[0] - b[0], a[1] - b[1]];
    (x * x + y * y).sqrt()
}

/// Each pair that is closer than `reach`, once.
pub fn within(reach: f32, points: &[Point]) -> Vec<Pair> {
    let mut cells = HashMap::<_, Vec<usize>>::new();
    let mut pairs = Vec::new();
    for (a, point) in points.iter().enumerate() {
        let [x, y] = point.map(|along| i64::from((along / reach).floor() as i32));
        let around = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| [x, y]));
        for &b in around.filter_map(|cell| cells.get(&cell)).flatten() {
            let distance = distance(*point, points[b]);
            if distance < reach {
                pairs.push(Pair { ends: [a, b], share: f64::from(distance / reach) });
            }
        }
        cells.entry([x, y]).or_default().push(a);
    }
    pairs
}
