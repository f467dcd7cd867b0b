//! A quick proof that a feeler meets nothing, which for most of a large crowd is so.
//!
//! Each wall is wrapped in a ball, and a coarse grid lists the balls that are within sight of each
//! cell. No result depends on it.

use crate::bodies::Rows;
use crate::math::{Space, clamp, max, min};
use crate::{BodyView, BoundsKind, Context, Region, Vector, WallShape};

/// With fewer bodies than this for each wall or cell, it would not repay its making.
const BODIES_FOR_EACH: usize = 32;
const PACK: usize = 4;

/// Balls that are tested together, without a branch.
#[derive(Clone, Copy)]
struct BallPack<const D: usize> {
    center: [[f32; PACK]; D],
    radius: [f32; PACK],
}

#[derive(Default)]
pub(crate) struct OpenGround<const D: usize> {
    balls: Vec<(Vector<D>, f32)>,
    /// In order of cell. In a world that wraps, each ball is on its cell's side of the seam.
    packs: Vec<BallPack<D>>,
    /// Where each cell begins in `packs`, and then where the last one ends.
    starts: Vec<usize>,
    /// Cells along each axis.
    side: usize,
    origin: Vector<D>,
    cells_per_length: Vector<D>,
    /// The longest feeler, with its radius, that it can answer for.
    sight: f32,
    solid_bounds: Option<Region<D>>,
}

impl<const D: usize> OpenGround<D> {
    /// Maps the ground round some bodies, if that is worth while.
    pub fn survey(
        &mut self,
        context: Context<'_, D>,
        rows: &Rows,
        sight: impl Fn(BodyView<'_, D>) -> f32,
    ) -> Option<&Self> {
        let Context { scenery, settings, space, .. } = context;
        let most = rows.len() / BODIES_FOR_EACH;
        if most <= scenery.walls.views().len() {
            return None;
        }
        let (mut low, mut high) = (Vector::new([f32::MAX; D]), Vector::new([f32::MIN; D]));
        self.sight = 0.0;
        for body in rows.iter().map(|row| context.view(row)).filter(|body| !body.is_fixed()) {
            low = Vector::from_fn(|axis| min(low[axis], body.position()[axis]));
            high = Vector::from_fn(|axis| max(high[axis], body.position()[axis]));
            self.sight = max(self.sight, 1.01 * sight(body));
        }
        let sides = 1..=if D == 2 { 24_usize } else { 8 };
        self.side = sides.take_while(|side| side.pow(D as u32) <= most).last()?;
        let cell =
            Vector::<D>::from_fn(|axis| max(high[axis] - low[axis], 1e-15) / self.side as f32);
        self.origin = low;
        self.cells_per_length = Vector::from_fn(|axis| 1.0 / cell[axis]);
        let solid = scenery
            .bounds()
            .filter(|bounds| matches!(bounds.kind(), BoundsKind::Bounce | BoundsKind::Clamp));
        self.solid_bounds = solid.map(|bounds| *bounds.region());

        self.balls.clear();
        for (wall, placed) in scenery.walls.views().zip(&scenery.walls.list) {
            let cover = placed.cover(settings.dt());
            let (center, radius) = match wall.shape() {
                WallShape::Round { center, radius } => (center, radius),
                WallShape::Plane { .. } => return None,
                _ => ((cover.low + cover.high) * 0.5, 0.5 * (cover.high - cover.low).length()),
            };
            // Beyond half a lap, the shortest offset need not be the one that a feeler follows.
            if (0..D).any(|axis| 2.1 * (self.sight + radius) + cell[axis] >= space.period[axis]) {
                return None;
            }
            let scale = radius + self.sight + center.length() + low.length() + high.length();
            self.balls.push((center, radius + 1e-4 * scale));
        }
        self.list_balls(&space, cell);
        Some(self)
    }

    /// Whether a ball of `radius` that sets out from one of those bodies is sure to meet no wall.
    #[inline(always)]
    pub fn is_clear(&self, from: Vector<D>, travel: Vector<D>, radius: f32) -> bool {
        let hemmed = |bounds: &Region<D>| {
            min(bounds.depth(from), bounds.depth(from + travel))
                < radius + 1e-4 * (self.sight + from.length())
        };
        let (room, squared) = (self.sight - radius, travel.length_squared());
        let is_in_sight = room >= 0.0 && squared <= room * room;
        if !is_in_sight || self.solid_bounds.as_ref().is_some_and(hemmed) {
            return false;
        }
        let along =
            |axis: usize| ((from[axis] - self.origin[axis]) * self.cells_per_length[axis]) as u32;
        let cell = (0..D)
            .fold(0, |cell, axis| cell * self.side + (along(axis) as usize).min(self.side - 1));
        let share = travel * (1.0 / max(squared, 1e-30));
        let mut is_met = false;
        for pack in &self.packs[self.starts[cell]..self.starts[cell + 1]] {
            is_met |= pack.is_met(from, travel, share, radius);
        }
        !is_met
    }

    fn list_balls(&mut self, space: &Space<D>, cell: Vector<D>) {
        self.packs.clear();
        self.starts.clear();
        for index in 0..self.side.pow(D as u32) {
            let slab = |axis: usize| index / self.side.pow((D - 1 - axis) as u32) % self.side;
            let middle = self.origin + Vector::from_fn(|a| cell[a] * (slab(a) as f32 + 0.5));
            self.starts.push(self.packs.len());
            let (mut pack, mut filled) = (BallPack::EMPTY, 0);
            for &(center, radius) in &self.balls {
                let offset = space.offset(middle, center);
                let gap = Vector::<D>::from_fn(|a| max(offset[a].abs() - 0.51 * cell[a], 0.0));
                if gap.length() <= self.sight + radius {
                    if filled == PACK {
                        self.packs.push(std::mem::replace(&mut pack, BallPack::EMPTY));
                        filled = 0;
                    }
                    (0..D).for_each(|axis| pack.center[axis][filled] = middle[axis] + offset[axis]);
                    pack.radius[filled] = radius;
                    filled += 1;
                }
            }
            self.packs.push(pack);
        }
        self.starts.push(self.packs.len());
    }
}

impl<const D: usize> BallPack<D> {
    /// Nothing is ever within a radius that is not a number.
    const EMPTY: Self = Self { center: [[0.0; PACK]; D], radius: [f32::NAN; PACK] };

    /// `share` is `travel` over the square of its length.
    #[inline(always)]
    fn is_met(&self, from: Vector<D>, travel: Vector<D>, share: Vector<D>, radius: f32) -> bool {
        let mut is_met = false;
        for lane in 0..PACK {
            let offset = Vector::from_fn(|axis| self.center[axis][lane] - from[axis]);
            let miss = offset - travel * clamp(offset.dot(share), 0.0, 1.0);
            let clearance = self.radius[lane] + radius;
            is_met |= miss.length_squared() <= clearance * clearance;
        }
        is_met
    }
}
