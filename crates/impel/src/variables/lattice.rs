//! Where a grid's cells are, and which of them a point falls between.

use crate::math::Space;
use crate::{Error, ErrorKind, Result, Vector, limits};

/// Cells are numbered along x first, from the lowest corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice<const D: usize> {
    pub min: Vector<D>,
    pub max: Vector<D>,
    pub counts: [usize; D],
    /// Cells for each unit of length.
    pub density: [f64; D],
    /// Whether the first and last cells along each axis are neighbours.
    pub wraps: [bool; D],
}

impl<const D: usize> Lattice<D> {
    /// Cells that are as near to `side` as lets a whole number of them fit, and at most `room` of them.
    pub fn new(min: Vector<D>, max: Vector<D>, side: f32, room: usize) -> Result<Self> {
        let span = |axis: usize| f64::from(max[axis]) - f64::from(min[axis]);
        if (0..D).any(|axis| span(axis) <= 0.0) {
            return Err(Error::invalid("must be above `min` on every axis").at("max"));
        }
        let counts: [f64; D] =
            std::array::from_fn(|axis| (span(axis) / f64::from(side)).round().max(1.0));
        if counts.iter().product::<f64>() > room as f64 {
            let message =
                format!("this passes the limit of {} cells in all grids", limits::GRID_CELLS);
            return Err(Error::new(ErrorKind::Limit, message)
                .with_help("use larger cells")
                .at("cell"));
        }
        let density = std::array::from_fn(|axis| counts[axis] / span(axis));
        Ok(Self {
            min,
            max,
            counts: counts.map(|count| count as usize),
            density,
            wraps: [false; D],
        })
    }

    /// It wraps along each axis on which it spans the whole of a space that does.
    pub fn fit_to(&mut self, space: &Space<D>) {
        self.wraps = std::array::from_fn(|axis| {
            self.min[axis] == space.origin[axis]
                && self.max[axis] - self.min[axis] == space.period[axis]
        });
    }

    pub fn len(&self) -> usize {
        self.counts.iter().product()
    }

    pub fn contains(&self, point: Vector<D>) -> bool {
        (0..D).all(|axis| {
            self.wraps[axis] || (self.min[axis]..=self.max[axis]).contains(&point[axis])
        })
    }

    pub fn center(&self, mut cell: usize) -> [f64; D] {
        std::array::from_fn(|axis| {
            let along = cell % self.counts[axis];
            cell /= self.counts[axis];
            f64::from(self.min[axis]) + (along as f64 + 0.5) / self.density[axis]
        })
    }

    /// Visits the cells whose centres surround a point, with weights that add up to 1. Beyond the
    /// outermost centres, those cells take all the weight.
    #[inline]
    pub fn around(&self, point: [f64; D], mut visit: impl FnMut(usize, f64)) {
        let mut sides = [[(0, 0.0); 2]; D];
        let mut stride = 1;
        for axis in 0..D {
            let count = self.counts[axis] as i64;
            let along = (point[axis] - f64::from(self.min[axis])) * self.density[axis] - 0.5;
            let floor = along.floor();
            let place = |cell: i64| match cell {
                _ if (0..count).contains(&cell) => cell as usize * stride,
                _ if self.wraps[axis] => cell.rem_euclid(count) as usize * stride,
                _ => cell.clamp(0, count - 1) as usize * stride,
            };
            let (low, share) = (floor as i64, along - floor);
            sides[axis] = [(place(low), 1.0 - share), (place(low.saturating_add(1)), share)];
            stride *= count as usize;
        }
        for corner in 0..1_usize << D {
            let (mut cell, mut weight) = (0, 1.0);
            for axis in 0..D {
                let (offset, share) = sides[axis][corner >> axis & 1];
                cell += offset;
                weight *= share;
            }
            visit(cell, weight);
        }
    }
}
