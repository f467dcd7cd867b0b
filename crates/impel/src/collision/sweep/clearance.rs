//! A grid of how far each place is from the still walls, and which is nearest, so that
//! most bodies skip the search.
//!
//! It is made only once the walls have stood unchanged for long enough to repay it, and has cells
//! in proportion to the bodies, or to the pieces of wall if those are many. No result depends on it.

use std::ops::Range;

use super::SweepContext;
use super::sieve::{CHUNK, Reaches};
use crate::Vector;
use crate::collision::geometry::Piece;
use crate::collision::tolerances::SKIN;
use crate::collision::walls::{Placed, Walls};
use crate::limits::MAGNITUDE;
use crate::math::{Precise, greater};
use crate::math::{clamp, max, min};
use crate::spatial::{Aabb, BallPath};

const CELLS_FOR_A_BODY: usize = 3;
/// With fewer for each piece of wall, hardly a cell would be clear of them all.
const CELLS_FOR_A_PIECE: usize = 48;
const MOST_CELLS: usize = 1 << 18;
/// The most cells along one side, and the factor by which they grow until they are few enough.
const LONGEST_SIDE: f64 = 4096.0;
const CELL_GROWTH: f64 = 1.05;
/// Distances in `f32` are made worse by this factor, which is far more than their rounding.
const ROOMY: f32 = 1.001;
/// Fewer bodies are searched for quickly enough.
const FEWEST_BODIES: usize = 64;
/// The steps without a change to the walls after which it is made.
const PATIENCE: usize = 3;
/// It also waits until the bodies have made this many searches for each piece, which cost as much as it will.
const SEARCHES_FOR_A_PIECE: usize = 24;
/// With more moving walls and planes than this, testing each is slower than a search.
const MOST_LOOSE: usize = 32;

/// 2^23. Adding it rounds to a whole number, which is then the low bits.
const WHOLE: f32 = 8_388_608.0;
/// Distances are known up to this many cells.
const RANGE: f64 = 6.0;
/// The most distances worked out for each body. Walls that would need more get no grid.
const WORK_FOR_A_BODY: f64 = 5_000.0;

#[derive(Default)]
pub(crate) struct Clearance<const D: usize> {
    /// The revision of the walls, and for how many steps it has stood.
    seen: (u64, usize),
    /// How many pieces they have, once they have stood for a while.
    pieces: usize,
    /// The bodies that it was made for; 0 until then.
    bodies: usize,
    /// The middle of the first cell.
    first: Vector<D>,
    cell: f32,
    per_cell: f32,
    counts: Vector<D>,
    /// Empty if there is no grid.
    cells: Vec<DistanceCell>,
    /// The places of the walls that it leaves out.
    loose: Vec<usize>,
}

/// Distances are from its middle.
#[derive(Clone, Copy)]
struct DistanceCell {
    /// The place of the nearest wall.
    owner: u32,
    /// To that wall.
    least: f32,
    /// To any other.
    other: f32,
}

/// The walls that the grid cannot rule out.
pub(crate) enum Suspects {
    None,
    /// The one at this place.
    Only(usize),
    Any,
}

fn is_loose<const D: usize>(placed: &Placed<D>) -> bool {
    placed.pose.is_moving() || placed.shape.extent == Aabb::EVERYWHERE
}

impl<const D: usize> Clearance<D> {
    pub fn refresh(&mut self, walls: &Walls<D>, dt: f64, bodies: usize) {
        if self.seen.0 != walls.revision {
            (self.seen, self.bodies) = ((walls.revision, 0), 0);
            self.cells.clear();
        }
        self.seen.1 = self.seen.1.saturating_add(1);
        if self.seen.1 == PATIENCE {
            self.pieces = walls.list.iter().map(|placed| placed.shape.pieces.len()).sum();
        }
        if self.seen.1 >= PATIENCE
            && self.seen.1.saturating_mul(bodies) >= SEARCHES_FOR_A_PIECE * self.pieces
            && bodies >= FEWEST_BODIES.max(4 * self.bodies)
            && !walls.list.is_empty()
        {
            self.make(walls, dt, bodies);
        }
    }

    fn make(&mut self, walls: &Walls<D>, dt: f64, bodies: usize) {
        self.loose.clear();
        self.loose.extend((0..walls.list.len()).filter(|&place| is_loose(&walls.list[place])));
        let still = walls.list.iter().filter(|placed| !is_loose(placed));
        let extent = still.fold(Aabb::EMPTY, |all, placed| all.union(placed.cover(dt)));
        let is_empty = extent == Aabb::EMPTY;
        let size =
            if is_empty { Precise::ZERO } else { Precise::from(extent.high) - extent.low.into() };

        let most =
            (CELLS_FOR_A_BODY * bodies).max(CELLS_FOR_A_PIECE * self.pieces).min(MOST_CELLS) as f64;
        let counts = |cell: f64| Precise::<D>::from_fn(|axis| (size[axis] / cell).ceil() + 1.0);
        let mut cell = if is_empty {
            f64::from(MAGNITUDE)
        } else {
            greater(size.largest() / LONGEST_SIDE, 1.0 / f64::from(MAGNITUDE))
        };
        while counts(cell).0.iter().product::<f64>() > most {
            cell *= CELL_GROWTH;
        }
        (self.cell, self.counts, self.bodies) = (cell as f32, counts(cell).narrow(), bodies);
        self.per_cell = 1.0 / self.cell;
        self.first = if is_empty { Vector::ZERO } else { extent.low };

        self.cells.clear();

        let pieces = || {
            let still = walls
                .list
                .iter()
                .zip(0..)
                .filter(|(placed, _)| placed.wall.enabled && !is_loose(placed));
            still.flat_map(|(placed, place)| {
                placed.shape.pieces.iter().map(move |piece| (placed, place, piece))
            })
        };
        let range = RANGE * cell;
        let work = pieces().map(|(placed, _, piece)| {
            self.cells_near(placed, piece, range)
                .iter()
                .map(|span| span.len() as f64)
                .product::<f64>()
        });
        if self.loose.len() > MOST_LOOSE || work.sum::<f64>() > WORK_FOR_A_BODY * bodies as f64 {
            return;
        }
        let total = counts(cell).0.iter().product::<f64>() as usize;
        self.cells
            .resize(total, DistanceCell { owner: 0, least: range as f32, other: range as f32 });
        pieces().for_each(|(placed, place, piece)| self.draw(placed, place, piece, range));
    }

    /// For each axis, the cells that may be within `range` of a piece.
    fn cells_near(&self, placed: &Placed<D>, piece: &Piece<D>, range: f64) -> [Range<usize>; D] {
        let (extent, reach) = (placed.pose.cover(piece.extent(), 0.0), range + placed.margins.skin);
        std::array::from_fn(|axis| {
            let step = |at: f32, by: f64| {
                (f64::from(at) + by - f64::from(self.first[axis])) / f64::from(self.cell)
            };
            let end = (step(extent.high[axis], reach) + 2.0) as usize;
            step(extent.low[axis], -reach) as usize..end.min(self.counts[axis] as usize)
        })
    }

    fn draw(&mut self, placed: &Placed<D>, place: u32, piece: &Piece<D>, range: f64) {
        let spans = self.cells_near(placed, piece, range);
        let [columns, rows] = [0, 1].map(|axis| self.counts[axis] as usize);
        for z in spans.get(2).cloned().unwrap_or(0..1) {
            for y in spans[1].clone() {
                for x in spans[0].clone() {
                    let middle = Vector::from_fn(|axis| {
                        self.first[axis] + [x, y, z][axis] as f32 * self.cell
                    });
                    let exact = piece.gap(placed.pose.point_in(middle.into())).distance
                        - placed.margins.skin;
                    let (index, distance) =
                        ((z * rows + y) * columns + x, (exact - SKIN * exact.abs()) as f32);
                    let DistanceCell { owner, least, other } = &mut self.cells[index];
                    if *owner != place {
                        *other = min(*other, max(*least, distance));
                    }
                    if distance < *least {
                        (*least, *owner) = (distance, place);
                    }
                }
            }
        }
    }

    /// On one axis: the nearest cell, how far the point is from its middle within the grid, and how
    /// far beyond the grid.
    #[inline(always)]
    fn locate(&self, axis: usize, at: f32) -> [f32; 3] {
        let (first, last) = (self.first[axis], self.counts[axis] - 1.0);
        let inside = clamp(at, first, first + last * self.cell);
        let step = clamp((inside - first) * self.per_cell, 0.0, last) + WHOLE - WHOLE;
        [step, inside - (first + step * self.cell), (at - inside).abs()]
    }

    /// Whether there is a grid of all of the walls as they are now.
    #[inline(always)]
    pub fn has_all(&self, walls: &Walls<D>) -> bool {
        !self.cells.is_empty() && self.loose.is_empty() && self.seen.0 == walls.revision
    }

    /// The only wall of the grid that may be within `reach` of a point, if it can tell that there is no other.
    #[inline(always)]
    pub fn only_within(&self, point: Vector<D>, reach: f32) -> Option<usize> {
        let (DistanceCell { owner, other, .. }, off) = self.cell_at(point);
        (other - off > ROOMY * reach).then_some(owner as usize)
    }

    /// A point's cell, and no less than its distance from the middle of that. One beyond the grid is taken
    /// at the grid's edge, which is no further from any wall.
    #[inline(always)]
    fn cell_at(&self, point: Vector<D>) -> (DistanceCell, f32) {
        let (mut cell, mut within) = (0.0f32, 0.0f32);
        for axis in (0..D).rev() {
            let [step, off, _] = self.locate(axis, point[axis]);
            (cell, within) = (cell * self.counts[axis] + step, within + off * off);
        }
        (self.cells[whole_number(cell)], ROOMY * within.sqrt())
    }

    /// No more than the distance from each of some points to the nearest wall. There must be a grid.
    #[inline(always)]
    pub fn least<const N: usize>(&self, points: &[[f32; N]; D]) -> [f32; N] {
        // From a cell's middle: squared within the grid, and beyond its edge.
        let (mut cells, mut within, mut beyond) = ([0.0f32; N], [0.0f32; N], [0.0f32; N]);
        for axis in (0..D).rev() {
            for lane in 0..N {
                let [step, off, outside] = self.locate(axis, points[axis][lane]);
                cells[lane] = cells[lane] * self.counts[axis] + step;
                within[lane] += off * off;
                beyond[lane] = max(beyond[lane], outside);
            }
        }
        let mut known = [0.0; N];
        for lane in 0..N {
            known[lane] = self.cells[whole_number(cells[lane])].least;
        }
        for lane in 0..N {
            known[lane] = max(known[lane] - ROOMY * within[lane].sqrt(), beyond[lane] / ROOMY);
        }
        known
    }

    /// Which walls a ball may touch within `time`.
    #[inline(always)]
    pub fn suspects(&self, path: &BallPath<D>, time: f64) -> Suspects {
        if self.cells.is_empty() || !self.loose.is_empty() {
            return Suspects::Any;
        }
        let half = path.velocity * (0.5 * time);
        let reach = ROOMY * (path.radius + half.length() + SKIN * path.from.largest()) as f32;
        let (cell, off) = self.cell_at((path.from + half).narrow());
        if cell.least - off > reach {
            Suspects::None
        } else if cell.other - off > reach {
            Suspects::Only(cell.owner as usize)
        } else {
            Suspects::Any
        }
    }

    /// Marks each body that may touch a wall.
    #[inline(always)]
    pub(super) fn hold_near(
        &self,
        context: &SweepContext<'_, D>,
        reaches: &Reaches<D>,
        held: &mut [u32; CHUNK],
    ) {
        if self.cells.is_empty() {
            return hold_within(context.index.tree.whole(), reaches, held);
        }
        let clear = self.least(&reaches.middle);
        for lane in 0..CHUNK {
            held[lane] |= u32::from(clear[lane] <= reaches.radius[lane]);
        }
        for placed in self.loose.iter().map(|&place| &context.walls[place]) {
            if placed.shape.extent != Aabb::EVERYWHERE || placed.pose.is_moving() {
                hold_within(placed.cover(context.dt), reaches, held);
                continue;
            }
            for lane in 0..CHUNK {
                let middle = placed
                    .pose
                    .point_in(Precise::from_fn(|axis| reaches.middle[axis][lane].into()));
                let clear = placed.shape.pieces[0].gap(middle).distance - placed.margins.skin;
                held[lane] |= u32::from(clear <= reaches.radius[lane].into());
            }
        }
    }
}

#[inline(always)]
fn hold_within<const D: usize>(extent: Aabb<D>, reaches: &Reaches<D>, held: &mut [u32; CHUNK]) {
    for lane in 0..CHUNK {
        let overlaps = |axis: usize| {
            let (at, reach) = (reaches.middle[axis][lane], reaches.radius[lane]);
            (at + reach >= extent.low[axis]) & (at - reach <= extent.high[axis])
        };
        held[lane] |= u32::from((0..D).fold(true, |all, axis| all & overlaps(axis)));
    }
}

/// The index that a whole number below 2²³ stands for. Adding `WHOLE` leaves it in the low bits, which is
/// quicker than a cast that must saturate.
#[inline(always)]
fn whole_number(number: f32) -> usize {
    const MANTISSA: u32 = (1 << 23) - 1;
    ((number + WHOLE).to_bits() & MANTISSA) as usize
}
