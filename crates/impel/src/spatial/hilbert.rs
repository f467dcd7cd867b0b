//! Puts points in order along Hilbert's curve, so that any run of them is compact.
//!
//! A cube of cells is laid over the points, and they are counted into the cells in the curve's order.
//! A cell that is left crowded gets a cube of its own, so clumps and far outliers cost one more pass.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::math::{LANES, max, min};

/// A cube has 2¹² cells, which is 64² or 16³. Its tables then fit the processor's nearest cache.
const CELL_BITS: usize = 12;
const CELLS: usize = 1 << CELL_BITS;
/// A cell with more points than this is put in order in its turn.
const CROWDED: usize = 64;

/// Each cell's place along the curve, in 2D and in 3D.
static CURVES: LazyLock<[[u16; CELLS]; 2]> = LazyLock::new(|| [2, 3].map(curve));

/// Working memory for the sort.
#[derive(Default)]
pub(super) struct HilbertSort<const D: usize> {
    /// The rows of the run that is being sorted, as they were, and each one's cell.
    unsorted: Vec<u32>,
    cells: Vec<u32>,
    /// One coordinate of the run's points, and then each other in turn.
    points: Vec<f32>,
    /// For each cell, the next place in the sorted run.
    cursors: Vec<u32>,
    crowded: Vec<Range<usize>>,
}

impl<const D: usize> HilbertSort<D> {
    /// Sorts `rows` by the points that they have in `columns`.
    #[inline(always)]
    pub fn sort<S: Simd>(&mut self, simd: S, columns: [&[f32]; D], rows: &mut [u32]) {
        self.crowded.extend((rows.len() > LANES).then_some(0..rows.len()));
        while let Some(run) = self.crowded.pop() {
            let rows = &mut rows[run.clone()];
            self.points.clear();
            for column in columns {
                self.points.extend(rows.iter().map(|&row| column[row as usize]));
            }
            if self.find_cells(simd, rows.len()) {
                self.deal(&CURVES[D - 2], run.start, rows);
            }
        }
    }

    /// Finds each point's cell, unless they are all on one spot.
    #[inline(always)]
    fn find_cells<S: Simd>(&mut self, simd: S, count: usize) -> bool {
        /// Adding 1.5 × 2²³ rounds a small number, and leaves it in the lowest bits.
        const ROUND: f32 = 12_582_912.0;
        let columns: [&[f32]; D] =
            std::array::from_fn(|axis| &self.points[axis * count..][..count]);
        let (mut low, mut side) = ([0.0; D], 0.0);
        for axis in 0..D {
            let span = span(simd, columns[axis]);
            low[axis] = span.start;
            side = max(span.end - span.start, side);
        }
        let bits = CELL_BITS / D;
        let last_cell = (1u32 << bits) - 1;
        let scale = last_cell as f32 / side;
        if !scale.is_finite() {
            return false;
        }
        self.cells.resize(count, 0);
        let cells = &mut self.cells[..count];
        for point in 0..count {
            let mut cell = 0;
            for axis in 0..D {
                let rounded = (columns[axis][point] - low[axis]) * scale + ROUND;
                cell |= (rounded.to_bits() & last_cell) << (bits * axis);
            }
            cells[point] = cell;
        }
        true
    }

    /// A counting sort. Cells that follow each other are merged until each has two to four points.
    #[inline(never)]
    fn deal(&mut self, curve: &[u16; CELLS], first_place: usize, rows: &mut [u32]) {
        let merged = CELL_BITS.saturating_sub((rows.len() / 2).ilog2() as usize);
        self.cursors.resize(CELLS, 0);
        let cursors = &mut self.cursors[..CELLS];
        cursors[..CELLS >> merged].fill(0);
        for cell in &mut self.cells {
            *cell = u32::from(curve[*cell as usize % CELLS]) >> merged;
            cursors[*cell as usize % CELLS] += 1;
        }
        let mut total = 0;
        for cursor in &mut cursors[..CELLS >> merged] {
            let count = std::mem::replace(cursor, total);
            if count as usize > CROWDED {
                let start = first_place + total as usize;
                self.crowded.push(start..start + count as usize);
            }
            total += count;
        }
        rows.clone_into(&mut self.unsorted);
        for (&cell, &row) in self.cells.iter().zip(&self.unsorted) {
            let cursor = &mut cursors[cell as usize % CELLS];
            rows[*cursor as usize] = row;
            *cursor += 1;
        }
    }
}

/// From the least of some numbers to the greatest.
#[inline(always)]
fn span<S: Simd>(simd: S, numbers: &[f32]) -> Range<f32> {
    let (packs, rest) = numbers.as_chunks::<LANES>();
    let mut low = f32x8::splat(simd, numbers[0]);
    let mut high = low;
    for pack in packs {
        low = low.min(f32x8::load_array_ref(simd, pack));
        high = high.max(f32x8::load_array_ref(simd, pack));
    }
    let packed = low.reduce_min()..high.reduce_max();
    rest.iter().fold(packed, |span, &number| min(number, span.start)..max(number, span.end))
}

/// The curve passes through the halves of a cube in the order of the Gray code. Inside each half it is
/// the same curve again, mirrored and with its axes turned so that it joins the halves before and after.
fn curve(dimensions: usize) -> [u16; CELLS] {
    let bits = CELL_BITS / dimensions;
    let every_axis = (1 << dimensions) - 1;
    let turned =
        |corner: usize, by: usize| (corner << by | corner >> (dimensions - by)) & every_axis;
    let gray = |number: usize| number ^ number >> 1;
    let mut places = [0; CELLS];
    for place in 0..CELLS {
        let (mut cell, mut mirror, mut turn) = (0, 0, 0);
        for level in (0..bits).rev() {
            let half = place >> (level * dimensions) & every_axis;
            turn = (turn + 1) % dimensions;
            let corner = turned(gray(half), turn) ^ mirror;
            for axis in 0..dimensions {
                cell |= (corner >> axis & 1) << (bits * axis + level);
            }
            if let Some(before) = half.checked_sub(1) {
                mirror ^= turned(gray(before & !1), turn);
                turn += (before | 1).trailing_ones() as usize;
            }
        }
        places[cell] = place as u16;
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_steps_through_every_cell_from_one_to_the_next() {
        for dimensions in [2, 3] {
            let bits = CELL_BITS / dimensions;
            let mut cells = Vec::from_iter(0..CELLS);
            let places = curve(dimensions);
            cells.sort_by_key(|&cell| places[cell]);
            for pair in cells.windows(2) {
                let along = |cell: usize, axis: usize| cell >> (bits * axis) & ((1 << bits) - 1);
                let steps = (0..dimensions).map(|a| along(pair[0], a).abs_diff(along(pair[1], a)));
                assert_eq!((steps.sum::<usize>(), places[pair[1]] - places[pair[0]]), (1, 1));
            }
        }
    }
}
