//! Bodies in order of cell, and then of id.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::{Level, f32x8, mask32x8, prelude::*, u32x8};

use super::layout::Layout;
use super::sorting::{Sorted, Sorter};
use crate::Vector;
use crate::bodies::{Columns, Kinematics, Rows};
use crate::exec::{GRAIN, dispatch, for_pieces, resize};
use crate::math::{LANES, Space};

/// The most runs of entries around one point: nine strips, each of which may cross the fold.
pub(crate) const MOST_RUNS: usize = 18;

/// A body is at a seam within this many reaches of it, which allows for rounding.
pub(super) const SEAM_MARGIN: f32 = 1.001;

/// What a search needs of a body, side by side so that sorting it costs one cache miss.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry<const D: usize> {
    pub position: Vector<D>,
    pub velocity: Vector<D>,
    /// Its row in the body table.
    pub row: u32,
}

/// Finds the bodies within a fixed reach of any point. Its memory follows the number of bodies,
/// wherever they are, and is reused by the next build.
pub(crate) struct Grid<const D: usize> {
    pub(crate) layout: Layout<D>,
    pub(crate) space: Space<D>,
    pub(crate) reach: f32,
    pub(crate) entries: Vec<Entry<D>>,
    /// The entries' positions again, for sifting. Spare rows follow, so eight can be read from any.
    pub(super) positions: Columns<D>,
    /// Where each cell begins in `entries`, and then where the last one ends.
    pub(crate) starts: Vec<u32>,
    /// The place in `entries` of each body, in the order that they were given.
    pub(crate) places: Vec<u32>,
    /// Whether some body is outside a world that wraps, as in a trial state.
    pub(crate) has_strays: bool,
    sorter: Sorter,
}

impl<const D: usize> Default for Grid<D> {
    fn default() -> Self {
        Self {
            layout: Layout::default(),
            space: Space::OPEN,
            reach: 0.0,
            entries: Vec::new(),
            positions: Columns::default(),
            starts: Vec::new(),
            places: Vec::new(),
            has_strays: false,
            sorter: Sorter::default(),
        }
    }
}

/// The bodies from which a grid is built.
pub(crate) struct Points<'a, const D: usize> {
    pub state: &'a Kinematics<D>,
    pub space: Space<D>,
    pub level: Level,
}

impl<const D: usize> Grid<D> {
    /// Sorts the bodies of `rows`, for searches as far as `reach`.
    pub fn build(&mut self, points: &Points<'_, D>, rows: &Rows, reach: f32) {
        let layout = Layout::new(&points.space, &points.state.position, rows, reach);
        self.build_on(layout, points, rows, reach);
    }

    pub(crate) fn build_on(
        &mut self,
        layout: Layout<D>,
        points: &Points<'_, D>,
        rows: &Rows,
        reach: f32,
    ) {
        (self.layout, self.space, self.reach) = (layout, points.space, reach);
        self.find_cells(points, rows);
        self.sort(points, rows);
    }

    /// Puts each body's cell in `places`.
    fn find_cells(&mut self, points: &Points<'_, D>, rows: &Rows) {
        let (layout, space, has_strays) = (self.layout, self.space, AtomicBool::new(false));
        self.places.resize(rows.len(), 0);
        for_pieces(rows.len(), GRAIN, &mut self.places[..], &|piece, cells| {
            for axis in (0..D).rev() {
                let (along, column) = (layout.axes[axis], &points.state.position[axis][..]);
                let stride = if axis == D - 1 { 0 } else { along.cells };
                let (low, high) = (space.origin[axis], space.origin[axis] + space.period[axis]);
                let strays = dispatch!(points.level, simd => {
                    let mut strays = mask32x8::splat(simd, false);
                    let mut starts = piece.clone().step_by(LANES);
                    let (packs, rest) = cells.as_chunks_mut::<LANES>();
                    for (cells, start) in packs.iter_mut().zip(&mut starts) {
                        let mut at = [0.0; LANES];
                        rows.read(column, start, &mut at);
                        let at = f32x8::load_array(simd, at);
                        strays |= at.simd_lt(low) | at.simd_gt(high);
                        let cell = along.cell_lanes(at).bitcast::<u32x8<_>>();
                        *cells = (u32x8::load_array(simd, *cells) * stride + cell).to_array();
                    }
                    let mut strays = strays.any_true();
                    for (cell, index) in rest.iter_mut().rev().zip(piece.clone().rev()) {
                        let at = column[rows.get(index)];
                        strays |= at < low || at > high;
                        *cell = *cell * stride + along.cell(at);
                    }
                    strays
                });
                has_strays.fetch_or(strays && high.is_finite(), Ordering::Relaxed);
            }
        });
        self.has_strays = has_strays.into_inner();
    }

    fn sort(&mut self, points: &Points<'_, D>, rows: &Rows) {
        let len = rows.len();
        self.starts.reserve((Layout::<D>::most_cells(len) + 1).saturating_sub(self.starts.len()));
        self.starts.resize(self.layout.cells() + 1, 0);
        self.entries.resize(len, Entry::default());
        let sorted = Sorted { entries: &mut self.entries, ends: &mut self.starts[1..], first: 0 };
        self.sorter.sort(points, rows, &mut self.places, sorted);

        self.positions.iter_mut().for_each(|column| resize(column, len + LANES));
        for_pieces(len, GRAIN, self.positions.slices_mut(), &|piece, columns| {
            let entries = &self.entries[piece];
            let columns = columns.map(|column| &mut column[..entries.len()]);
            for (index, entry) in entries.iter().enumerate() {
                (0..D).for_each(|axis| columns[axis][index] = entry.position[axis]);
            }
        });
    }

    /// Whether something within reach of `point` may be across the seam of a world that wraps.
    #[inline]
    pub fn is_at_seam(&self, point: Vector<D>) -> bool {
        let (inside, reach) = (point - self.space.origin, self.reach * SEAM_MARGIN);
        let is_near = |axis: usize| {
            let period = self.space.period[axis];
            period.is_finite() && (inside[axis] <= reach || inside[axis] >= period - reach)
        };
        self.has_strays || (0..D).any(is_near)
    }

    /// The entries in some cells of the strip that starts at cell `strip`.
    #[inline(always)]
    pub(crate) fn span(&self, strip: u32, cells: &Range<u32>) -> Range<usize> {
        let start = |cell: u32| self.starts[(strip + cell) as usize] as usize;
        start(cells.start)..start(cells.end)
    }

    /// Calls `visit` with runs of entries that hold, once each, all within reach of `point`, and
    /// others.
    #[inline]
    pub fn candidates<'a>(&'a self, point: Vector<D>, mut visit: impl FnMut(&'a [Entry<D>])) {
        let cell = self.layout.axes[0].cell(point[0]);
        let (strips, runs) =
            (self.layout.strips_around(point), self.layout.runs_around(cell, cell));
        for cells in runs.iter().filter(|cells| !cells.is_empty()) {
            for &strip in strips.as_slice() {
                visit(&self.entries[self.span(strip, cells)]);
            }
        }
    }

    /// As [`candidates`](Self::candidates), for any reach.
    pub fn candidates_within(
        &self,
        point: Vector<D>,
        reach: f32,
        mut visit: impl FnMut(&[Entry<D>]),
    ) {
        let axes = &self.layout.axes;
        let cells =
            |axis: usize| axes.get(axis).map_or([0..1, 0..0], |it| it.within(point[axis], reach));
        let (runs, rows) = (cells(0), cells(1));
        for z in cells(2).into_iter().flatten() {
            for y in rows.clone().into_iter().flatten() {
                let strip = (z * axes[1].cells + y) * axes[0].cells;
                runs.iter().for_each(|cells| visit(&self.entries[self.span(strip, cells)]));
            }
        }
    }
}
