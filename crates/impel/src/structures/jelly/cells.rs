//! Finds the points that are near a place.

use std::collections::BTreeMap;

use super::Point;

/// Points by the square that each is in.
pub(super) struct Cells {
    side: f64,
    members: BTreeMap<[i64; 2], Vec<usize>>,
}

impl Cells {
    pub fn new(points: &[Point], side: f64) -> Self {
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for (index, point) in points.iter().enumerate() {
            members
                .entry(point.0.map(|part| (part / side).floor() as i64))
                .or_default()
                .push(index);
        }
        Self { side, members }
    }

    /// The indices of all the points within `reach` of a place, and of some that are a little farther.
    pub fn near(&self, place: Point, reach: f64) -> impl Iterator<Item = usize> {
        let cell = |shift: f64| place.0.map(|part| ((part + shift) / self.side).floor() as i64);
        let (low, high) = (cell(-reach), cell(reach));
        let cells =
            (low[0]..=high[0]).flat_map(move |x| self.members.range([x, low[1]]..=[x, high[1]]));
        cells.flat_map(|(_, members)| members.iter().copied())
    }
}
