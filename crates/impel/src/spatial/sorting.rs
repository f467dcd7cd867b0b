//! The counting sort that fills a grid.
//!
//! On several threads, the cells are cut into a band for each. A band picks out its own bodies, eight at a
//! time, and sorts them. The order within a cell is kept, so the result is that of one thread.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u32x8};

use super::{Entry, Points};
use crate::Vector;
use crate::bodies::Rows;
use crate::exec::{GRAIN, dispatch, for_each_piece, for_pieces, is_shared, join};
use crate::math::{LANES, list_lanes};

/// Every band reads the cell of every body, so with more than this that would be most of the work.
const MOST_BANDS: usize = 32;
/// The bodies that are looked at to make the bands about equal.
const SAMPLES: usize = 256;

/// Where some consecutive cells are sorted to.
pub(super) struct Sorted<'a, const D: usize> {
    pub entries: &'a mut [Entry<D>],
    /// Where each cell ends among all of the grid's entries, and where the first begins.
    pub ends: &'a mut [u32],
    pub first: u32,
}

impl<const D: usize> Sorted<'_, D> {
    /// Takes the cell of each body, and leaves its place among all of the grid's entries.
    ///
    /// The entries are then filled by a loop of their own, in which many cache misses can be under way.
    fn find_places(&mut self, cells: &mut [u32]) {
        self.ends.fill(0);
        cells.iter().for_each(|&cell| self.ends[cell as usize] += 1);
        let mut total = self.first;
        for end in &mut *self.ends {
            total += std::mem::replace(end, total);
        }
        for cell in cells {
            let next = &mut self.ends[*cell as usize];
            *cell = *next;
            *next += 1;
        }
    }
}

#[derive(Clone, Default)]
struct Band {
    cells: Range<u32>,
    /// The number of each of its bodies, in rising order.
    bodies: Vec<u32>,
    /// The cell of each within the band, and then its place among the grid's entries once that is known.
    places: Vec<u32>,
}

impl Band {
    /// Takes the cell of every body. It leaves that of each of its own, within the band, in `places`.
    #[inline(always)]
    fn pick<S: Simd>(&mut self, simd: S, cells: &[u32]) {
        /// Bodies that are tested before those that were picked are copied out.
        const CHUNK: usize = 512;
        let (Range { start, end }, mut picked) = (self.cells.clone(), [0; CHUNK]);
        self.bodies.clear();
        for (cells, first) in cells.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
            let ((packs, rest), mut count) = (cells.as_chunks::<LANES>(), 0);
            for (pack, first) in packs.iter().zip((first..).step_by(LANES)) {
                let is_own = (u32x8::load_array_ref(simd, pack) - start).simd_lt(end - start);
                let room = &mut picked[count..count + LANES];
                count += list_lanes(simd, is_own.to_bitmask() as u8, first, room);
            }
            self.bodies.extend_from_slice(&picked[..count]);
            let rest = rest.iter().zip(first + (packs.len() * LANES) as u32..);
            self.bodies.extend(rest.filter(|(cell, _)| self.cells.contains(cell)).map(|it| it.1));
        }
        self.places.clear();
        self.places.extend(self.bodies.iter().map(|&body| cells[body as usize] - start));
    }
}

/// Working memory. One thread needs none.
#[derive(Default)]
pub(super) struct Sorter {
    bands: Vec<Band>,
}

impl Sorter {
    /// Takes the cell of each of `rows`, and leaves its place there.
    pub fn sort<const D: usize>(
        &mut self,
        points: &Points<'_, D>,
        rows: &Rows,
        cells: &mut [u32],
        mut sorted: Sorted<'_, D>,
    ) {
        let (state, len) = (points.state, rows.len());
        // With one length, one check of a row serves for every column.
        let [position, velocity] = [&state.position, &state.velocity]
            .map(|columns| columns.slices().map(|column| &column[..state.angle.len()]));
        let entry = move |row: usize| Entry {
            position: Vector::from_fn(|axis| position[axis][row]),
            velocity: Vector::from_fn(|axis| velocity[axis][row]),
            row: row as u32,
        };
        if !is_shared(len, GRAIN) {
            sorted.find_places(cells);
            for (index, run) in rows.runs() {
                let each = run.zip(&cells[index..]);
                each.for_each(|(row, &to)| sorted.entries[to as usize] = entry(row));
            }
            return;
        }
        self.cut_bands(cells, sorted.ends.len() as u32);
        for_each_piece(self.bands.len(), 1, true, &mut self.bands[..], &|_, bands| {
            dispatch!(points.level, simd => bands[0].pick(simd, cells));
        });
        sort_bands(&mut self.bands, sorted, move |body| entry(rows.get(body as usize)));
        for_pieces(len, GRAIN, cells, &|piece, places| {
            for band in &self.bands {
                let [first, end] = [piece.start, piece.end]
                    .map(|bound| band.bodies.partition_point(|&body| (body as usize) < bound));
                for (&body, &place) in band.bodies[first..end].iter().zip(&band.places[first..]) {
                    places[body as usize - piece.start] = place;
                }
            }
        });
    }

    /// Takes the cell of each body, and the number of cells.
    fn cut_bands(&mut self, cells: &[u32], end: u32) {
        let count = rayon::current_num_threads().min(MOST_BANDS);
        let mut samples: [u32; SAMPLES] =
            std::array::from_fn(|at| cells[cells.len() / SAMPLES * at]);
        samples.sort_unstable();
        let edge = |band: usize| match band {
            0 => 0,
            _ => samples.get(band * SAMPLES / count).copied().unwrap_or(end),
        };
        self.bands.resize_with(count, Band::default);
        for (number, band) in self.bands.iter_mut().enumerate() {
            band.cells = edge(number)..edge(number + 1);
        }
    }
}

/// Sorts the bodies that some consecutive bands have picked.
fn sort_bands<const D: usize>(
    bands: &mut [Band],
    mut sorted: Sorted<'_, D>,
    entry: impl Fn(u32) -> Entry<D> + Copy + Send,
) {
    if let [Band { bodies, places, .. }] = bands {
        sorted.find_places(places);
        for (&body, &to) in bodies.iter().zip(&*places) {
            sorted.entries[(to - sorted.first) as usize] = entry(body);
        }
        return;
    }
    let (low, high) = bands.split_at_mut(bands.len() / 2);
    let count: usize = low.iter().map(|band| band.bodies.len()).sum();
    let entries = sorted.entries.split_at_mut(count);
    let ends = sorted.ends.split_at_mut((high[0].cells.start - low[0].cells.start) as usize);
    let head = Sorted { entries: entries.0, ends: ends.0, first: sorted.first };
    let tail = Sorted { entries: entries.1, ends: ends.1, first: sorted.first + count as u32 };
    join(true, move || sort_bands(low, head, entry), move || sort_bands(high, tail, entry));
}
