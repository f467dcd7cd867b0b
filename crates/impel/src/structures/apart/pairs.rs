//! Finds the pairs of balls that are near each other, whatever their sizes.
//!
//! There is a grid for each size, to a factor of two. A ball looks in its own grid and in the coarser
//! ones, so that a boulder among grains costs no more than a grain does.

use std::collections::BTreeMap;

use crate::Vector;
use crate::math::{Space, max, min};

/// Balls are near if they would touch at this many times their size. That lasts for some passes.
const NEAR: f32 = 1.4;

#[derive(Clone, Copy)]
pub(super) struct Ball<const D: usize> {
    pub center: Vector<D>,
    pub radius: f32,
}

/// Each near pair that has one of the first `movers` balls, with the lower index first.
pub(super) fn near<const D: usize>(
    balls: &[Ball<D>],
    movers: usize,
    space: &Space<D>,
) -> Vec<[u32; 2]> {
    let sized = balls.iter().map(|ball| ball.radius).filter(|&radius| radius > 0.0);
    let Some(smallest) = sized.reduce(min) else { return Vec::new() };
    let level_of = |index: usize| libm::ilogbf(max(balls[index].radius, smallest));
    let mut levels = BTreeMap::<i32, Vec<usize>>::new();
    (0..balls.len()).for_each(|index| levels.entry(level_of(index)).or_default().push(index));

    let mut pairs = Vec::new();
    for (&level, members) in &levels {
        let largest = members.iter().map(|&index| balls[index].radius).fold(smallest, max);
        let grid = Grid::new(balls, members, 2.0 * NEAR * largest, space);
        for (&own_level, askers) in levels.range(..=level) {
            for &asker in askers {
                grid.each_around(balls[asker].center, |other| {
                    let (a, b) = (asker.min(other), asker.max(other));
                    if a >= movers || own_level == level && other <= asker {
                        return;
                    }
                    let reach = NEAR * (balls[a].radius + balls[b].radius);
                    if space.offset(balls[a].center, balls[b].center).length_squared()
                        < reach * reach
                    {
                        pairs.push([a as u32, b as u32]);
                    }
                });
            }
        }
    }
    pairs
}

/// Balls by cell, in a table that is indexed by a hash of the cell.
struct Grid<const D: usize> {
    sides: [f64; D],
    /// How many cells go round each axis that wraps, and 0 for the others.
    laps: [i64; D],
    /// For each slot of the table, the last of `entries` that went into it.
    slots: Vec<Option<u32>>,
    entries: Vec<Entry<D>>,
}

struct Entry<const D: usize> {
    cell: [i64; D],
    ball: u32,
    /// The one that went into its slot before it.
    earlier: Option<u32>,
}

impl<const D: usize> Grid<D> {
    fn new(balls: &[Ball<D>], members: &[usize], side: f32, space: &Space<D>) -> Self {
        let (side, periods) = (f64::from(side), space.period.to_array().map(f64::from));
        let laps = periods
            .map(|period| if period.is_finite() { ((period / side) as i64).max(1) } else { 0 });
        let sides = std::array::from_fn(|axis| match laps[axis] {
            0 => side,
            count => periods[axis] / count as f64,
        });
        let slots = vec![None; (2 * members.len()).next_power_of_two()];
        let mut grid = Self { sides, laps, slots, entries: Vec::with_capacity(members.len()) };
        for &ball in members {
            let cell = grid.wrapped(grid.cell(balls[ball].center));
            let slot = grid.slot(cell);
            let earlier = grid.slots[slot].replace(grid.entries.len() as u32);
            grid.entries.push(Entry { cell, ball: ball as u32, earlier });
        }
        grid
    }

    fn cell(&self, point: Vector<D>) -> [i64; D] {
        std::array::from_fn(|axis| (f64::from(point[axis]) / self.sides[axis]).floor() as i64)
    }

    fn wrapped(&self, cell: [i64; D]) -> [i64; D] {
        std::array::from_fn(|axis| {
            cell[axis].checked_rem_euclid(self.laps[axis]).unwrap_or(cell[axis])
        })
    }

    fn slot(&self, cell: [i64; D]) -> usize {
        /// 2⁶⁴ over the golden ratio, whose multiples spread evenly.
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix =
            |hash: u64, &part: &i64| (hash.rotate_left(32) ^ part as u64).wrapping_mul(SPREAD);
        (cell.iter().fold(0, mix) >> 32) as usize & (self.slots.len() - 1)
    }

    /// Visits each ball in a point's cell and in those round it, once.
    fn each_around(&self, point: Vector<D>, mut visit: impl FnMut(usize)) {
        let middle = self.cell(point);
        let widths = self.laps.map(|lap| if lap == 0 { 3 } else { lap.min(3) });
        for mut number in 0..widths.iter().product() {
            let cell = self.wrapped(std::array::from_fn(|axis| {
                let step = number % widths[axis] - 1;
                number /= widths[axis];
                middle[axis].saturating_add(step)
            }));
            let mut next = self.slots[self.slot(cell)];
            while let Some(entry) = next.map(|index| &self.entries[index as usize]) {
                if entry.cell == cell {
                    visit(entry.ball as usize);
                }
                next = entry.earlier;
            }
        }
    }
}
