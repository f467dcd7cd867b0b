//! The walls and bounds that are near a body, as steering sees them.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::Scenery;
use super::edge::Edge;
use super::geometry::{Gap, Piece, Pose};
use super::sweep::{Clearance, Image};
use super::tolerances::SKIN;
use super::walls::Walls;
use crate::math::{Precise, Space, Wide, least};
use crate::spatial::{Aabb, BoxTree};
use crate::{BodyView, Vector};

/// The nearest point of one piece of wall, or of one side of the bounds.
pub(crate) struct Surface<'a, const D: usize> {
    /// From the body's centre; negative inside a solid.
    pub distance: f32,
    /// The unit vector that leads away from it.
    pub normal: Vector<D>,
    pub velocity: Vector<D>,
    shape: Shape<'a, D>,
}

enum Shape<'a, const D: usize> {
    /// With what is added to a point to bring it to the piece's side of any seam.
    Piece(&'a Piece<D>, &'a Pose<D>, Precise<D>),
    Side(&'a Edge<D>, usize),
}

impl<'a, const D: usize> Surface<'a, D> {
    #[inline]
    fn new(shape: Shape<'a, D>, gap: Gap<D>, velocity: Precise<D>) -> Self {
        Self {
            distance: gap.distance as f32,
            normal: gap.normal.narrow(),
            velocity: velocity.narrow(),
            shape,
        }
    }

    /// The distance to the same piece from another point.
    #[inline]
    pub fn distance_from(&self, point: Vector<D>) -> f32 {
        let gap = match self.shape {
            Shape::Piece(piece, pose, shift) => piece.gap(pose.point_in(shift + point.into())),
            Shape::Side(edge, side) => edge.gap(side, point.into()),
        };
        gap.distance as f32
    }
}

/// The walls and bounds, ready to be searched from many bodies.
pub(crate) struct Surfaces<'a, const D: usize> {
    walls: &'a Walls<D>,
    tree: &'a BoxTree<D>,
    /// The grid of distances, if there is one and it has every wall.
    grid: Option<&'a Clearance<D>>,
    edge: Option<Edge<D>>,
    /// The space, if it wraps.
    seamed: Option<Space<D>>,
}

impl<'a, const D: usize> Surfaces<'a, D> {
    pub fn new(scenery: &'a Scenery<D>, clearance: &'a Clearance<D>, dt: f64) -> Self {
        let walls = &scenery.walls;
        Self {
            walls,
            tree: &walls.index(dt).tree,
            grid: Some(clearance).filter(|grid| grid.has_all(walls)),
            edge: scenery.bounds().filter(|bounds| bounds.is_solid()).map(Edge::of),
            seamed: Some(scenery.space()).filter(|space| space.wraps()),
        }
    }

    /// A bit for each of eight points that may have a surface within its reach.
    #[inline(always)]
    pub fn may_be_near<S: Simd>(&self, points: Wide<S, D>, reach: f32x8<S>) -> u32 {
        let (Some(grid), None) = (self.grid, &self.edge) else { return u32::MAX };
        let mut room = f32x8::load_array(reach.simd, grid.least(&points.store()));
        // The grid knows nothing of what lies across a seam.
        if let Some(Space { origin, period }) = self.seamed {
            for axis in (0..D).filter(|&axis| period[axis].is_finite()) {
                let along = points.0[axis] - origin[axis];
                let rounding = SKIN as f32 * (origin[axis].abs() + period[axis]);
                room = least(least(along, -along + period[axis]) - rounding, room);
            }
        }
        room.simd_le(reach).to_bitmask() as u32
    }

    /// Visits each surface that stops a body, and is within `reach` of its centre.
    #[inline]
    pub fn near(&self, body: BodyView<'_, D>, reach: f32, mut visit: impl FnMut(&Surface<'_, D>)) {
        let (center, reach) = (Precise::from(body.position()), f64::from(reach));
        if let Some(edge) = &self.edge {
            for (side, gap) in (0..edge.side_count()).map(|side| (side, edge.gap(side, center))) {
                if gap.distance <= reach {
                    visit(&Surface::new(Shape::Side(edge, side), gap, Precise::ZERO));
                }
            }
        }
        let mut visit_wall = |place| self.on_wall(place, body, None, reach, &mut visit);
        match self.grid.and_then(|grid| grid.only_within(body.position(), reach as f32)) {
            Some(place) => visit_wall(place),
            None => self.tree.overlapping(&Aabb::around(center, center, reach), visit_wall),
        }
        let Some(space) = &self.seamed else { return };
        for image in Image::all(space, [center; 2], reach) {
            let center = center + image.shift(space);
            self.tree.overlapping(&Aabb::around(center, center, reach), |place| {
                self.on_wall(place, body, Some((image, space)), reach, &mut visit);
            });
        }
    }

    /// Likewise for one wall, from the body's own place or from its image across a seam.
    #[inline]
    fn on_wall(
        &self,
        place: usize,
        body: BodyView<'_, D>,
        image: Option<(Image<D>, &Space<D>)>,
        mut reach: f64,
        visit: &mut impl FnMut(&Surface<'_, D>),
    ) {
        let placed = &self.walls.list[place];
        if !placed.is_solid() || !placed.applies_to(body.bodies, body.row) {
            return;
        }
        let shift = image.map_or(Precise::ZERO, |(image, space)| image.shift(space));
        let center = shift + body.position().into();
        let own = placed.pose.point_in(center);
        placed.shape.tree.near(own, &mut reach, |reach, piece| {
            let piece = &placed.shape.pieces[piece];
            let gap = piece.gap(own);
            if gap.distance <= *reach {
                let gap = placed.pose.gap_out(gap);
                if image.is_none_or(|(image, space)| image.feels(space, center, gap)) {
                    let velocity = placed.pose.velocity_at(center - gap.normal * gap.distance);
                    visit(&Surface::new(Shape::Piece(piece, &placed.pose, shift), gap, velocity));
                }
            }
        });
    }
}
