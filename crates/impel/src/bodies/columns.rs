//! Structure-of-arrays storage.

use std::ops::{Deref, DerefMut, Range};

use crate::{Vector, exec};

/// A column for each axis.
#[derive(Clone, Debug)]
pub(crate) struct Columns<const D: usize>(pub [Vec<f32>; D]);

impl<const D: usize> Columns<D> {
    #[inline(always)]
    pub fn get(&self, row: usize) -> Vector<D> {
        let mut vector = Vector::ZERO;
        for axis in 0..D {
            vector[axis] = self.0[axis][row];
        }
        vector
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, vector: Vector<D>) {
        for axis in 0..D {
            self.0[axis][row] = vector[axis];
        }
    }

    #[inline(always)]
    pub fn add(&mut self, row: usize, vector: Vector<D>) {
        self.set(row, self.get(row) + vector);
    }

    /// Copies some runs of rows, one after another, to a row for each body.
    pub fn read_runs(&self, runs: &[Range<usize>], mut out: &mut [[f32; D]]) {
        for run in runs {
            let (part, rest) = out.split_at_mut(run.len());
            let columns = self.0.each_ref().map(|column| &column[run.start..][..part.len()]);
            for row in 0..part.len() {
                for axis in 0..D {
                    part[row][axis] = columns[axis][row];
                }
            }
            out = rest;
        }
    }

    /// Writes consecutive rows, from `first`.
    pub fn write_run(&mut self, first: usize, vectors: &[impl Copy + Into<Vector<D>>]) {
        let columns = self.0.each_mut().map(|column| &mut column[first..][..vectors.len()]);
        for row in 0..vectors.len() {
            let vector = vectors[row].into();
            for axis in 0..D {
                columns[axis][row] = vector[axis];
            }
        }
    }

    pub fn rows(&self) -> usize {
        self.0[0].len()
    }

    /// Makes it `rows` rows of zero.
    pub fn zero(&mut self, rows: usize) {
        self.0.iter_mut().for_each(Vec::clear);
        self.resize(rows);
    }

    pub fn resize(&mut self, rows: usize) {
        self.0.iter_mut().for_each(|column| exec::resize(column, rows));
    }

    pub fn slices(&self) -> [&[f32]; D] {
        self.0.each_ref().map(Vec::as_slice)
    }

    pub fn slices_mut(&mut self) -> [&mut [f32]; D] {
        self.0.each_mut().map(Vec::as_mut_slice)
    }
}

impl<const D: usize> Default for Columns<D> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Vec::new()))
    }
}

impl<const D: usize> Deref for Columns<D> {
    type Target = [Vec<f32>; D];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<const D: usize> DerefMut for Columns<D> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// What a step changes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kinematics<const D: usize> {
    pub position: Columns<D>,
    pub velocity: Columns<D>,
    pub angle: Vec<f32>,
    pub spin: Vec<f32>,
}

impl<const D: usize> Kinematics<D> {
    pub fn columns_mut(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        let vectors = self.position.iter_mut().chain(self.velocity.iter_mut());
        vectors.chain([&mut self.angle, &mut self.spin])
    }
}
