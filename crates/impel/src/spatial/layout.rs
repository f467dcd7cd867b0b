//! How space maps to the cells of a grid.
//!
//! Cells are one reach high and a quarter of a reach wide, and a row of them along x is a strip. The
//! table covers where most bodies are, with at most a few cells for each body, and the rest of space
//! folds onto it as if it were a torus. Bodies that share a cell only by folding fail the test of
//! distance, so an outlier costs nothing, and a world that wraps is just one whose seam is a fold.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

use crate::Vector;
use crate::bodies::{Columns, Rows};
use crate::math::Space;

/// Cells in one reach along x.
const FINENESS: u32 = 4;
/// The most reaches along one side of the table, which keeps its cells' numbers exact in an `f32`.
const LONGEST: f64 = 250_000.0;
/// Bodies that are looked at to tell where most are.
const SAMPLES: usize = 128;
/// Cells are larger than the reach by this share, and by as much again for every 250 along an axis,
/// so that however their coordinates round, two bodies within reach are in adjacent cells.
const MARGIN: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Axis {
    /// Where the table begins.
    low: f32,
    /// Cells in a unit of length.
    scale: f64,
    pub cells: u32,
}

impl Axis {
    #[inline(always)]
    pub fn cell(&self, coordinate: f32) -> u32 {
        let place = (coordinate - self.low) * self.scale as f32;
        if (0.0..self.end()).contains(&place) { place as u32 } else { self.folded(coordinate) }
    }

    /// [`cell`](Self::cell) for eight bodies.
    #[inline(always)]
    pub fn cell_lanes<S: Simd>(&self, coordinates: f32x8<S>) -> i32x8<S> {
        let place = (coordinates - self.low) * self.scale as f32;
        if (place.simd_ge(0.0) & place.simd_lt(self.end())).all_true() {
            return place.to_int();
        }
        i32x8::load_array(coordinates.simd, coordinates.to_array().map(|at| self.cell(at) as i32))
    }

    /// The cells that hold all within `reach` of a coordinate.
    pub fn within(&self, coordinate: f32, reach: f32) -> [Range<u32>; 2] {
        let cell = self.cell(coordinate);
        let margin = (f64::from(reach) * self.scale * (1.0 + MARGIN)).ceil() as u32;
        self.around(cell, cell, margin.min(self.cells))
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.cells as f32
    }

    /// Each coordinate is folded before they are subtracted, as one may dwarf the other.
    #[inline(never)]
    fn folded(&self, coordinate: f32) -> u32 {
        let cells = f64::from(self.cells);
        let fold = |place: f64| place - ((place / cells) as i64) as f64 * cells;
        let [place, low] = [coordinate, self.low].map(|at| fold(f64::from(at) * self.scale));
        ((place - low + 2.0 * cells) as u32) % self.cells
    }

    /// The cells from `margin` before `first` to as many past `last`, each once: two runs if they
    /// cross the fold.
    #[inline(always)]
    fn around(&self, first: u32, last: u32, margin: u32) -> [Range<u32>; 2] {
        let end = last + margin + 1;
        if end + margin - first >= self.cells {
            [0..self.cells, 0..0]
        } else if first < margin {
            [0..end, first + self.cells - margin..self.cells]
        } else if end > self.cells {
            [0..end - self.cells, first - margin..self.cells]
        } else {
            [first - margin..end, 0..0]
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout<const D: usize> {
    pub axes: [Axis; D],
}

/// The first cells of a strip and of those that touch it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Strips {
    starts: [u32; 9],
    len: usize,
}

impl Strips {
    #[inline(always)]
    pub fn as_slice(&self) -> &[u32] {
        &self.starts[..self.len]
    }
}

impl<const D: usize> Default for Layout<D> {
    fn default() -> Self {
        Self { axes: [Axis { cells: 1, ..Axis::default() }; D] }
    }
}

impl<const D: usize> Layout<D> {
    pub fn new(space: &Space<D>, positions: &Columns<D>, rows: &Rows, reach: f32) -> Self {
        let side = f64::from(reach).max(1e-30) * (1.0 + MARGIN);
        let room = (Self::most_cells(rows.len()) / FINENESS as usize) as f64;
        let spans: [_; D] = std::array::from_fn(|axis| crowded_span(&positions[axis], rows));
        // In reaches; infinite where the world does not wrap.
        let lap = |axis: usize, side: f64| (f64::from(space.period[axis]) / side).max(1.0).floor();
        let wanted: [f64; D] = std::array::from_fn(|axis| {
            let length = ((spans[axis].end - spans[axis].start) / side).ceil() + 2.0;
            if 2.0 * length > lap(axis, side) { lap(axis, side) } else { length }
        });
        let mut sizes = wanted.map(|size| size.min(room).min(LONGEST));
        while sizes.iter().product::<f64>() > room {
            let longest = (0..D).max_by(|&a, &b| sizes[a].total_cmp(&sizes[b])).unwrap_or(0);
            sizes[longest] = (sizes[longest] * 0.8).floor();
        }
        let mut layout = Self::default();
        let mut primes = [0; D];
        for axis in 0..D {
            let side = side * (1.0 + MARGIN * sizes[axis] / 250.0);
            let (lap, mut size) = (lap(axis, side), sizes[axis]);
            if lap.is_finite() {
                size = (lap / (lap / size).ceil()).floor().max(1.0);
            }
            // Rows and lattices of bodies would pile up in a table whose sides share a factor with them.
            if sizes[axis] < wanted[axis] {
                primes[axis] = unused_prime(size as u32, &primes);
                size = primes[axis].into();
            }
            let fineness = if axis == 0 { FINENESS } else { 1 };
            let period = f64::from(space.period[axis]);
            let reaches =
                if lap.is_finite() { (lap / size).floor() * size / period } else { 1.0 / side };
            let low = if size == lap { space.origin[axis] } else { spans[axis].start as f32 };
            let (scale, cells) = (reaches * f64::from(fineness), size as u32 * fineness);
            layout.axes[axis] = Axis { low, scale, cells };
        }
        layout
    }

    /// Room for a square or cube of one reach around each body.
    pub fn most_cells(bodies: usize) -> usize {
        (bodies + 16) * FINENESS as usize
    }

    pub fn cells(&self) -> usize {
        self.axes.iter().map(|axis| axis.cells as usize).product()
    }

    #[inline(always)]
    pub fn cell(&self, point: Vector<D>) -> u32 {
        let mut cell = 0;
        for axis in (0..D).rev() {
            cell = cell * self.axes[axis].cells + self.axes[axis].cell(point[axis]);
        }
        cell
    }

    /// The strips in which a body at `point` may have neighbours.
    #[inline(always)]
    pub fn strips_around(&self, point: Vector<D>) -> Strips {
        let beside = |axis: usize| match self.axes.get(axis) {
            Some(along) => {
                let cell = along.cell(point[axis]);
                along.around(cell, cell, 1)
            }
            None => [0..1, 0..0],
        };
        let ([y, y_folded], [z, z_folded]) = (beside(1), beside(2));
        let mut strips = Strips::default();
        for z in z.chain(z_folded) {
            for y in y.clone().chain(y_folded.clone()) {
                strips.starts[strips.len] = (z * self.axes[1].cells + y) * self.axes[0].cells;
                strips.len += 1;
            }
        }
        strips
    }

    /// The cells along a strip in which bodies from cell `first` to cell `last` may have neighbours.
    #[inline(always)]
    pub fn runs_around(&self, first: u32, last: u32) -> [Range<u32>; 2] {
        self.axes[0].around(first, last, FINENESS)
    }
}

/// Where nearly all of the bodies lie along one axis.
fn crowded_span(column: &[f32], rows: &Rows) -> Range<f64> {
    let mut samples = [0.0; SAMPLES];
    let samples = &mut samples[..rows.len().min(SAMPLES)];
    let Some(last) = samples.len().checked_sub(1) else { return 0.0..0.0 };
    // Evenly spaced rows would all be in one column of a lattice that is as wide as their spacing.
    let spacing = rows.len() / samples.len();
    for (index, sample) in samples.iter_mut().enumerate() {
        let row = (index as u64 * rows.len() as u64 / (last as u64 + 1)) as usize;
        *sample = column[rows.get(row + index * 7919 % spacing)];
    }
    let strays = last / 40;
    let low = f64::from(*samples.select_nth_unstable_by(strays, f32::total_cmp).1);
    let high = f64::from(*samples.select_nth_unstable_by(last - strays, f32::total_cmp).1);
    let spare = 0.1 * (high - low);
    if spare.is_finite() { low - spare..high + spare } else { 0.0..0.0 }
}

/// The greatest prime up to `most` that is not among `used`; or `most`, if it is tiny.
fn unused_prime(most: u32, used: &[u32]) -> u32 {
    let is_prime = |number: u32| (2..=number.isqrt()).all(|factor| !number.is_multiple_of(factor));
    (3..=most).rev().find(|number| is_prime(*number) && !used.contains(number)).unwrap_or(most)
}
