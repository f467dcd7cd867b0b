//! Walks the tree for a group of bodies.

use super::{Group, Moments, PIECE, Sight, Source, Tree};
use crate::Vector;
use crate::exec::for_pieces;
use crate::math::max;

impl<const D: usize> Tree<D> {
    /// Shows `see` all of the sources, once each: as a cell where its size is at most `theta` times
    /// its distance from the group, and one by one otherwise. A cell that may be at a `rough` distance
    /// must be a good deal smaller.
    #[inline(always)]
    pub(super) fn walk<'a>(
        &'a self,
        sources: &'a [Source<D>],
        group: &Group<D>,
        theta: f32,
        rough: Option<[f32; 2]>,
        mut see: impl FnMut(Sight<'a, D>),
    ) {
        let (mut index, extent) = (0, group.extent);

        let width = (extent.high - extent.low).length();
        while let Some(cell) = self.cells.get(index) {
            let center = cell.moments.center;
            let gap = Vector::<D>::from_fn(|axis| {
                max(max(extent.low[axis] - center[axis], center[axis] - extent.high[axis]), 0.0)
            });
            index += 1;
            let allowed = gap.length_squared() * (theta * theta);
            let is_rough = |[near, far]: [f32; 2]| {
                let (gap, size) = (gap.length_squared().sqrt(), cell.size_squared.sqrt());
                gap - size < far && gap + size + width > near && cell.size_squared > allowed / 9.0
            };
            if cell.size_squared <= allowed && !rough.is_some_and(is_rough) {
                see(Sight::Far(&cell.moments));
                index = cell.after as usize;
            } else if cell.after as usize == index {
                see(Sight::Near(&sources[cell.start as usize..cell.end as usize]));
            }
        }
    }

    /// `Σ m1 * m2 * well(d²)` over the pairs.
    pub fn energy(
        &self,
        sources: &[Source<D>],
        theta: f32,
        well: &(dyn Fn(f64) -> f64 + Sync),
    ) -> f64 {
        const STEP: f64 = 1e-3;
        let far = |cell: &Moments<D>, offset: Vector<D>| {
            let (direction, distance) = offset.direction_and_length();
            let squared = f64::from(distance) * f64::from(distance);
            let [nearer, here, farther] =
                [1.0 - STEP, 1.0, 1.0 + STEP].map(|by| well(squared * by));
            let along = Vector::from_fn(|axis| cell.spread[axis].dot(direction)).dot(direction);
            let correction = (farther - nearer) / (2.0 * STEP) * f64::from(cell.trace)
                + (farther + nearer - 2.0 * here) * (2.0 / (STEP * STEP)) * f64::from(along);
            here + if squared > 0.0 { correction / squared } else { 0.0 }
        };
        let mut energies = vec![0.0; self.groups.len()];
        for_pieces(energies.len(), PIECE, &mut energies[..], &|piece, energies| {
            for (energy, group) in energies.iter_mut().zip(&self.groups[piece]) {
                let members = &sources[group.sources.clone()];
                self.walk(sources, group, theta, None, |sight| {
                    for one in members {
                        *energy += f64::from(one.mass)
                            * match sight {
                                Sight::Far(cell) => {
                                    f64::from(cell.mass) * far(cell, cell.center - one.position)
                                }
                                Sight::Near(others) => (others.iter())
                                    .filter(|&other| !std::ptr::eq(other, one))
                                    .map(|other| {
                                        other.potential(other.position - one.position, well)
                                    })
                                    .sum(),
                            };
                    }
                });
            }
        });
        0.5 * energies.iter().sum::<f64>()
    }
}
