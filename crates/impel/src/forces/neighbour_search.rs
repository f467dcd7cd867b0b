//! The search for neighbours that the built-in forces use, for anyone's force.

use std::fmt;

use crate::bodies::{Members, Rows};
use crate::exec::precompiled;
use crate::math::{clamp, max};
use crate::spatial::{Entry, Grid, MOST_RUNS};
use crate::{Batch, BodyView, Context, Selection, Vector};

/// A grid's reach stays between these, whose squares fit an `f32`.
const SHORTEST_REACH: f32 = 1e-15;
const LONGEST_REACH: f32 = 1e16;

/// Some bodies, sorted by place so that each body's neighbours are quick to find.
///
/// [`Batch::with_neighbours`] has an example.
#[derive(Clone, Copy)]
pub struct NeighbourSearch<'a, const D: usize> {
    context: Context<'a, D>,
    grid: &'a Grid<D>,
    radius_squared: f32,
}

/// A body that is near another.
///
/// [`Batch::with_neighbours`] has an example.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Neighbour<'a, const D: usize> {
    /// The neighbour itself.
    pub body: BodyView<'a, D>,
    /// From the other's centre to its own: the short way, if the world wraps.
    pub offset: Vector<D>,
}

/// One body's neighbours. Their order is not that of id, but it is the same on every run and platform.
///
/// [`Batch::with_neighbours`] has an example.
#[derive(Clone)]
pub struct Neighbours<'a, const D: usize> {
    nearby: &'a NeighbourSearch<'a, D>,
    point: Vector<D>,
    own_row: usize,
    /// Whether a neighbour may be across the seam of a world that wraps.
    is_at_seam: bool,
    /// The runs of candidates that are still to be sifted, with the next one last.
    runs: [&'a [Entry<D>]; MOST_RUNS],
    runs_left: usize,
    /// The candidates that were last sifted, and a bit for each that is near and not yet given.
    sifted: &'a [Entry<D>],
    near: u64,
}

impl<'a, const D: usize> Batch<'a, D> {
    /// Lends the force a search for the bodies whose centres are less than `radius` from a body's own.
    /// They are those `of` a selection, or by default those that the force is `on`.
    ///
    /// ```
    /// use impel::{Batch, Body, Force, Params, World2};
    ///
    /// /// Draws each body to those near it.
    /// #[derive(Clone, Params)]
    /// struct Huddle {}
    ///
    /// impl Force<2> for Huddle {
    ///     fn apply(&self, batch: &mut Batch<'_, 2>) {
    ///         batch.with_neighbours(5.0, None, |batch, nearby| {
    ///             batch.push(|body| nearby.around(body).map(|other| other.offset).sum());
    ///         });
    ///     }
    /// }
    ///
    /// let mut world = World2::new();
    /// let first = world.add_body(Body::at([0.0, 0.0]))?;
    /// world.add_body(Body::at([3.0, 0.0]))?;
    /// world.add_body(Body::at([0.0, 6.0]))?;
    /// world.add_force(Huddle::new())?;
    /// assert_eq!(world.explain()?.total(first), Some([3.0, 0.0].into()));
    /// # Ok::<(), impel::Error>(())
    /// ```
    pub fn with_neighbours(
        &mut self,
        radius: f32,
        of: Option<&Selection>,
        work: impl FnOnce(&mut Self, &NeighbourSearch<'_, D>),
    ) {
        self.with_scratch(|batch, (grid, members): &mut (Grid<D>, Members)| {
            let context = batch.context;
            let rows = of.map_or(batch.members, |of| members.refresh(context.bodies, Some(of)));
            let radius = clamp(radius, 0.0, LONGEST_REACH);
            build(grid, &context, rows, max(radius, SHORTEST_REACH));
            work(batch, &NeighbourSearch { context, grid, radius_squared: radius * radius });
        });
    }
}

impl<const D: usize> NeighbourSearch<'_, D> {
    /// The neighbours of a body, other than itself.
    #[inline]
    pub fn around(&self, body: BodyView<'_, D>) -> Neighbours<'_, D> {
        let mut neighbours = Neighbours {
            nearby: self,
            point: body.position(),
            own_row: body.row,
            is_at_seam: false,
            runs: [&[]; _],
            runs_left: 0,
            sifted: &[],
            near: 0,
        };
        find_runs(&mut neighbours);
        neighbours
    }
}

impl<const D: usize> Neighbours<'_, D> {
    #[inline(always)]
    fn offset_to(&self, entry: &Entry<D>) -> Vector<D> {
        let offset = entry.position - self.point;
        if self.is_at_seam { self.nearby.grid.space.shortest(offset) } else { offset }
    }
}

impl<'a, const D: usize> Iterator for Neighbours<'a, D> {
    type Item = Neighbour<'a, D>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.near == 0 && !sift(self) {
            return None;
        }
        let entry = &self.sifted[self.near.trailing_zeros() as usize];
        self.near &= self.near - 1;
        let body = self.nearby.context.view(entry.row as usize);
        Some(Neighbour { body, offset: self.offset_to(entry) })
    }
}

precompiled! {
    fn build<const D: usize>(grid: &mut Grid<D>, context: &Context<'_, D>, rows: &Rows, reach: f32) {
        grid.build(&context.points(), rows, reach);
    }
}

precompiled! {
    fn find_runs<const D: usize>(search: &mut Neighbours<'_, D>) {
        search.is_at_seam = search.nearby.grid.is_at_seam(search.point);
        search.nearby.grid.candidates(search.point, |run| {
            search.runs[search.runs_left] = run;
            search.runs_left += usize::from(!run.is_empty());
        });
    }
}

precompiled! {
    /// Goes on to the next candidates among which there is a neighbour, if there are any.
    fn sift<const D: usize>(search: &mut Neighbours<'_, D>) -> bool {
        let radius_squared = search.nearby.radius_squared;
        while search.near == 0 && search.runs_left > 0 {
            let run = &mut search.runs[search.runs_left - 1];
            (search.sifted, *run) = run.split_at(run.len().min(u64::BITS as usize));
            search.runs_left -= usize::from(run.is_empty());
            // About half are near, at random, so a branch for each would mostly be mispredicted.
            search.near = search.sifted.iter().rev().fold(0, |near, entry| {
                let is_near = search.offset_to(entry).length_squared() < radius_squared;
                near << 1 | u64::from(is_near & (entry.row as usize != search.own_row))
            });
        }
        search.near != 0
    }
}

impl<const D: usize> fmt::Debug for NeighbourSearch<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NeighbourSearch")
            .field("bodies", &self.grid.entries.len())
            .finish_non_exhaustive()
    }
}

impl<const D: usize> fmt::Debug for Neighbours<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
