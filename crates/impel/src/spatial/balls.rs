//! Balls, in a column for each property.

use std::ops::Range;

use super::gauge::VACANT;
use crate::Vector;
use crate::bodies::Bodies;

/// A centre and a radius.
pub(super) type Ball<const D: usize> = (Vector<D>, f32);

pub(super) struct Balls<const D: usize> {
    pub center: [Vec<f32>; D],
    pub radius: Vec<f32>,
    /// Each one's row in the table of bodies.
    pub rows: Vec<u32>,
}

impl<const D: usize> Default for Balls<D> {
    fn default() -> Self {
        Self { center: std::array::from_fn(|_| Vec::new()), radius: Vec::new(), rows: Vec::new() }
    }
}

impl<const D: usize> Balls<D> {
    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Any new places are vacant.
    pub fn resize(&mut self, len: usize) {
        self.center.iter_mut().for_each(|column| column.resize(len, 0.0));
        self.radius.resize(len, VACANT);
        self.rows.resize(len, 0);
    }

    pub fn get(&self, place: usize) -> Ball<D> {
        (Vector::from_fn(|axis| self.center[axis][place]), self.radius[place])
    }

    pub fn set(&mut self, place: usize, row: usize, (center, radius): Ball<D>) {
        (0..D).for_each(|axis| self.center[axis][place] = center[axis]);
        self.radius[place] = radius;
        self.rows[place] = row as u32;
    }

    /// Becomes the bodies in some runs of rows.
    pub fn fill(&mut self, bodies: &Bodies<D>, runs: &[Range<usize>]) {
        /// Runs that are shorter than this on average are quicker to copy row by row.
        const SHORT_RUN: usize = 16;
        self.rows.clear();
        runs.iter().for_each(|run| self.rows.extend(run.start as u32..run.end as u32));
        let sources = bodies.state.position.iter().chain([&bodies.radius]);
        for (column, source) in self.center.iter_mut().chain([&mut self.radius]).zip(sources) {
            let source = &source[..];
            column.clear();
            if runs.len() * SHORT_RUN > self.rows.len() {
                column.extend(self.rows.iter().map(|&row| source[row as usize]));
            } else {
                runs.iter().for_each(|run| column.extend_from_slice(&source[run.clone()]));
            }
        }
    }

    /// Fills a run of places with the same run of `other`, in the order of `sources`.
    #[inline(never)]
    pub fn gather(&mut self, other: &Self, start: usize, sources: &[u32]) {
        // With one length, one check of a place serves for every column.
        let len = sources.len();
        let center = self.center.each_mut().map(|column| &mut column[start..][..len]);
        let old_center = other.center.each_ref().map(|column| &column[start..][..len]);
        let (radius, old_radius) =
            (&mut self.radius[start..][..len], &other.radius[start..][..len]);
        let (rows, old_rows) = (&mut self.rows[start..][..len], &other.rows[start..][..len]);
        for place in 0..len {
            let source = sources[place] as usize;
            rows[place] = old_rows[source];
            radius[place] = old_radius[source];
            for axis in 0..D {
                center[axis][place] = old_center[axis][source];
            }
        }
    }

    /// Copies a run of places from `other`.
    pub fn copy(&mut self, other: &Self, run: Range<usize>) {
        let columns = self.center.iter_mut().chain([&mut self.radius]);
        for (column, source) in columns.zip(other.center.iter().chain([&other.radius])) {
            column[run.clone()].copy_from_slice(&source[run.clone()]);
        }
        self.rows[run.clone()].copy_from_slice(&other.rows[run]);
    }
}
