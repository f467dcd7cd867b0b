//! The neighbours that each of eight bodies makes way for.

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};

use crate::math::greatest;

/// The most that a body makes way for at once: those that it would meet soonest.
pub(super) const MOST_MEETINGS: usize = 16;
const NOBODY: i32 = i32::MAX;

/// One neighbour for each lane, or nobody.
#[derive(Clone, Copy)]
pub(super) struct Meeting<S: Simd> {
    pub row: i32x8<S>,
    /// Its place among the grid's entries.
    pub entry: i32x8<S>,
    seconds: f32x8<S>,
}

impl<S: Simd> Meeting<S> {
    #[inline(always)]
    pub fn new(row: u32, entry: u32, seconds: f32x8<S>) -> Self {
        let simd = seconds.simd;
        Self {
            row: i32x8::splat(simd, row as i32),
            entry: i32x8::splat(simd, entry as i32),
            seconds,
        }
    }

    #[inline(always)]
    fn nobody(simd: S) -> Self {
        Self::new(NOBODY as u32, 0, f32x8::splat(simd, f32::INFINITY))
    }

    #[inline(always)]
    pub fn is_somebody(&self) -> mask32x8<S> {
        self.row.simd_lt(NOBODY)
    }

    #[inline(always)]
    fn or_else(self, mask: mask32x8<S>, other: Self) -> Self {
        Self {
            row: mask.select(self.row, other.row),
            entry: mask.select(self.entry, other.entry),
            seconds: mask.select(self.seconds, other.seconds),
        }
    }
}

/// Each lane is in order of row, which moving cannot change, so that the answer cannot jump.
pub(super) struct Meetings<S: Simd> {
    list: [Meeting<S>; MOST_MEETINGS + 1],
    /// The length of the longest lane.
    len: usize,
}

impl<S: Simd> Meetings<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { list: [Meeting::nobody(simd); MOST_MEETINGS + 1], len: 0 }
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[Meeting<S>] {
        &self.list[..self.len]
    }

    #[inline(always)]
    pub fn add(&mut self, lanes: mask32x8<S>, meeting: Meeting<S>) {
        let nobody = Meeting::nobody(meeting.seconds.simd);
        let mut carried = meeting.or_else(lanes, nobody);
        for kept in &mut self.list[..self.len] {
            let goes_first = carried.row.simd_lt(kept.row);
            (*kept, carried) =
                (carried.or_else(goes_first, *kept), kept.or_else(goes_first, carried));
        }
        self.list[self.len] = carried;
        self.len += usize::from(carried.is_somebody().any_true());
        if self.len > MOST_MEETINGS {
            self.drop_latest();
        }
    }

    /// A lane that is not full loses only a nobody.
    #[inline(always)]
    fn drop_latest(&mut self) {
        let mut latest = self.list[0].seconds;
        for meeting in &self.list {
            latest = greatest(meeting.seconds, latest);
        }
        let mut is_past = mask32x8::splat(latest.simd, false);
        for at in 0..MOST_MEETINGS {
            is_past |= self.list[at].seconds.simd_eq(latest);
            self.list[at] = self.list[at + 1].or_else(is_past, self.list[at]);
        }
        self.len = MOST_MEETINGS;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use crate::exec::baseline;

    #[test]
    fn each_lane_keeps_its_soonest_in_order_of_row() {
        let (mut random, mut plain) = (Random::new(1), [const { Vec::new() }; 8]);
        baseline!(simd => {
            let mut meetings = Meetings::new(simd);
            for entry in 0..100 {
                let (row, seconds) = (entry * 37 % 100, std::array::from_fn(|_| random.unit()));
                // From a lane that meets nobody to one that meets most.
                let share = f32x8::load_array(simd, std::array::from_fn(|lane| lane as f32 / 10.0));
                let lanes = f32x8::splat(simd, random.unit()).simd_lt(share);
                meetings.add(lanes, Meeting::new(row, entry, f32x8::load_array(simd, seconds)));
                for lane in (0..8).filter(|lane| lanes.to_bitmask() >> lane & 1 == 1) {
                    plain[lane].push((seconds[lane], row as i32));
                }
            }
            for (lane, plain) in plain.iter_mut().enumerate() {
                plain.sort_by(|a, b| a.0.total_cmp(&b.0));
                let mut rows: Vec<_> = plain.iter().take(MOST_MEETINGS).map(|met| met.1).collect();
                rows.sort_unstable();
                rows.resize(MOST_MEETINGS, NOBODY);
                assert!(meetings.as_slice().iter().map(|met| met.row[lane]).eq(rows));
            }
        });
    }
}
