//! Finds bodies by place, through the index.
//!
//! The index offers candidates. Unless it is sure of them all, each is measured here, from the table of
//! bodies, as a plain scan would measure it. Rows are in order of id, so a tie goes to the lower row.

use fearless_simd::Level;

use super::Filter;
use super::geometry::{Piece, Polygon};
use super::row_order::put_in_order;
use crate::bodies::Bodies;
use crate::exec::precompiled;
use crate::math::{Precise, Space, clamp, greater, max, min};
use crate::spatial::{BallTree, BodyIndex, Gauge, Vicinity};
use crate::{BodyKey, BodyView, Vector};

/// Room for a search that finds some dozens, so that it allocates only once.
const ROOM: usize = 128;

/// A body's distance and its row, which compare in the order that results have.
pub(crate) type Near = (f32, usize);

/// What a query reads.
#[derive(Clone, Copy)]
pub(crate) struct Finder<'a, const D: usize> {
    pub bodies: &'a Bodies<D>,
    pub index: &'a BodyIndex<D>,
    pub space: Space<D>,
    pub level: Level,
}

/// What one name in a filter stands for.
enum Pool<'a, const D: usize> {
    Tree(&'a BallTree<D>),
    Row(usize),
}

impl<const D: usize> Finder<'_, D> {
    /// Visits the filter's pools, which may have bodies in common.
    #[inline]
    fn for_pools(&self, filter: &Filter, mut visit: impl FnMut(Pool<'_, D>)) {
        let Self { bodies, index, level, .. } = *self;
        let Some(selection) = &filter.group else {
            index.search(bodies, level, None, &mut |tree| visit(Pool::Tree(tree)));
            return;
        };
        for key in selection.keys() {
            let is_group = matches!(key, BodyKey::Name(name)
                if index.search(bodies, level, Some(name), &mut |tree| visit(Pool::Tree(tree))));
            if !is_group && let Some(row) = bodies.find(key) {
                visit(Pool::Row(row));
            }
        }
    }

    /// Whether the filter lets through a row that is in its groups.
    #[inline]
    fn admits(&self, filter: &Filter) -> impl Fn(usize) -> bool {
        let skipped = filter.skip.as_ref().and_then(|key| self.bodies.find(key));
        move |row| Some(row) != skipped
    }

    /// Measures from a point to the surface of the body in any row. That is negative from inside.
    #[inline(always)]
    fn distances_from(&self, point: Vector<D>) -> impl Fn(usize) -> f32 {
        // With one length, one check of a row serves for every column.
        let radius = &self.bodies.radius[..];
        let position = self.bodies.state.position.slices().map(|column| &column[..radius.len()]);
        let bodies = self.bodies;
        let wrapping = Some(&self.space).filter(|space| space.wraps());
        #[inline(always)]
        move |row| {
            let mut offset = -point;
            for axis in 0..D {
                offset[axis] += position[axis][row];
            }
            if let Some(space) = wrapping {
                offset = space.shortest(offset);
            }
            if bodies.counts.shapes > 0 && bodies.traits[row].is_shape() {
                return distance_to_shape(bodies.view(row), offset);
            }
            offset.length() - radius[row]
        }
    }

    /// Visits the filter's bodies that may be within `reach`, which each visit may shorten. A body that
    /// is in two of its groups may come twice.
    #[inline]
    pub(super) fn nearest_first(
        &self,
        filter: &Filter,
        gauge: &impl Gauge<D>,
        mut reach: f32,
        mut visit: impl FnMut(&mut f32, usize),
    ) {
        let admits = self.admits(filter);
        let mut visit = |reach: &mut f32, row: usize| {
            if admits(row) {
                visit(reach, row);
            }
        };
        self.for_pools(filter, |pool| match pool {
            Pool::Tree(tree) => tree.nearest_first(self.level, gauge, &mut reach, &mut visit),
            Pool::Row(row) => visit(&mut reach, row),
        });
    }

    /// The rows, in order, of the filter's bodies that may be within `reach` and that `is_inside`.
    #[inline]
    fn within(
        &self,
        filter: &Filter,
        vicinity: &Vicinity<D>,
        reach: f32,
        is_inside: impl Fn(usize) -> bool,
    ) -> Vec<u32> {
        let mut rows = Vec::with_capacity(ROOM);
        let mut pools = 0;
        // The index knows a shape only by the disc around it.
        let mut is_sure = filter.skip.is_none() && self.bodies.counts.shapes == 0;
        self.for_pools(filter, |pool| {
            pools += 1;
            is_sure &= match pool {
                Pool::Tree(tree) => tree.within(self.level, vicinity, reach, &mut rows),
                Pool::Row(row) => {
                    rows.push(row as u32);
                    false
                }
            };
        });
        if !is_sure {
            let admits = self.admits(filter);
            // As `retain`, but with no branch to mispredict.
            let (candidates, mut kept) = (&mut rows[..], 0);
            for at in 0..candidates.len() {
                let row = candidates[at];
                candidates[kept] = row;
                kept += usize::from(admits(row as usize) & is_inside(row as usize));
            }
            rows.truncate(kept);
        }
        put_in_order(self.level, &mut rows, self.bodies.len(), pools > 1);
        rows
    }
}

precompiled! {
    pub(crate) fn nearest<const D: usize>(finder: &Finder<'_, D>, point: Vector<D>, filter: &Filter) -> Option<Near> {
        let vicinity = Vicinity::point(&finder.space, Some(point).filter(|point| point.is_finite())?);
        let distance = finder.distances_from(point);
        let mut nearest = None;
        finder.nearest_first(filter, &vicinity, filter.limit(f32::INFINITY), |reach, row| {
            let found = (distance(row), row);
            if found.0 <= *reach && nearest.is_none_or(|nearest| found < nearest) {
                nearest = Some(found);
                *reach = found.0;
            }
        });
        nearest
    }
}

precompiled! {
    pub(crate) fn k_nearest<const D: usize>(finder: &Finder<'_, D>, point: Vector<D>, count: usize, filter: &Filter) -> Vec<Near> {
        if count == 0 || !point.is_finite() {
            return Vec::new();
        }
        let keep_nearest = |found: &mut Vec<Near>| {
            found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            found.dedup();
            found.truncate(count);
        };
        // Sorting whenever the list has doubled keeps the cost low for any count.
        let mut next_sort = count;
        let mut found = Vec::with_capacity(2 * count.min(ROOM));
        let vicinity = Vicinity::point(&finder.space, point);
        let distance = finder.distances_from(point);
        finder.nearest_first(filter, &vicinity, filter.limit(f32::INFINITY), |reach, row| {
            let distance = distance(row);
            found.extend((distance <= *reach).then_some((distance, row)));
            if found.len() == next_sort {
                keep_nearest(&mut found);
                *reach = found.get(count - 1).map_or(*reach, |last| last.0);
                next_sort = 2 * count;
            }
        });
        keep_nearest(&mut found);
        found
    }
}

precompiled! {
    pub(crate) fn within_ball<const D: usize>(finder: &Finder<'_, D>, center: Vector<D>, radius: f32, filter: &Filter) -> Vec<u32> {
        if !center.is_finite() {
            return Vec::new();
        }
        let reach = filter.limit(radius);
        let distance = finder.distances_from(center);
        finder.within(filter, &Vicinity::point(&finder.space, center), reach, |row| distance(row) <= reach)
    }
}

precompiled! {
    pub(crate) fn within_box<const D: usize>(finder: &Finder<'_, D>, corners: [Vector<D>; 2], filter: &Filter) -> Vec<u32> {
        /// Beyond every body. An endless box ends here, so that it has a middle.
        const FAR: f32 = 1e16;
        let [a, b] = corners;
        if (0..D).any(|axis| a[axis].is_nan() || b[axis].is_nan()) {
            return Vec::new();
        }
        let low = Vector::from_fn(|axis| clamp(min(a[axis], b[axis]), -FAR, FAR));
        let high = Vector::from_fn(|axis| clamp(max(a[axis], b[axis]), -FAR, FAR));
        let Finder { bodies, space, .. } = finder;
        let distance = finder.distances_from((low + high) * 0.5);
        finder.within(filter, &Vicinity::boxed(space, low, high), 0.0, |row| {
            let gap = gap_to_box(space, bodies.state.position.get(row), low, high);
            gap.length() <= f64::from(bodies.radius[row]) && (!bodies.traits[row].is_shape() || is_shape_in_box(bodies.view(row), space, low, high))
                && filter.range.is_none_or(|range| distance(row) <= range)
        })
    }
}

/// From the origin, to a shape whose centre is at `offset`.
#[cold]
fn distance_to_shape<const D: usize>(body: BodyView<'_, D>, offset: Vector<D>) -> f32 {
    let polygon = Polygon::placed(body, offset.into(), body.angle().into());
    polygon.map_or(f32::INFINITY, |polygon| polygon.gap(Precise::ZERO).distance as f32)
}

/// How far a point is outside a box along each axis, the short way round.
#[inline]
fn gap_to_box<const D: usize>(
    space: &Space<D>,
    point: Vector<D>,
    low: Vector<D>,
    high: Vector<D>,
) -> Precise<D> {
    let [point, low, high, period] = [point, low, high, space.period].map(Precise::from);
    Precise::from_fn(|axis| {
        let mut at = point[axis];
        let from_middle = at - 0.5 * (low[axis] + high[axis]);
        if from_middle.abs() > 0.5 * period[axis] {
            at -= period[axis] * libm::round(from_middle / period[axis]);
        }
        greater(greater(low[axis] - at, at - high[axis]), 0.0)
    })
}

#[cold]
fn is_shape_in_box<const D: usize>(
    body: BodyView<'_, D>,
    space: &Space<D>,
    low: Vector<D>,
    high: Vector<D>,
) -> bool {
    let center = (Precise::from(low) + high.into()) * 0.5;
    let block = Piece::Box { center, half: Precise::from(high) - center };
    let position = Precise::from(body.position());
    Polygon::placed(body, position + space.lap(center, position), body.angle().into()).is_some_and(
        |polygon| {
            polygon.gap(center).distance <= 0.0
                || polygon.nearest_to(|point| block.gap(point)).1.distance <= 0.0
        },
    )
}
