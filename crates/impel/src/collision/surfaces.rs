//! The walls and bounds that are near a body, as steering sees them.

use super::Scenery;
use super::edge::Edge;
use super::geometry::{Gap, Piece, Pose};
use super::sweep::Image;
use super::walls::Walls;
use crate::math::{Precise, Space};
use crate::spatial::{Aabb, BoxPack, BoxTree};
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

/// With more walls than this in an area, each body searches for its own.
const MOST_LISTED: usize = 8;

/// The walls and bounds in the area round eight boxes, which bodies that are near each other share.
pub(crate) struct Surfaces<'a, const D: usize> {
    walls: &'a Walls<D>,
    tree: &'a BoxTree<D>,
    edge: Option<Edge<D>>,
    /// The space, if the area reaches over one of its seams.
    seamed: Option<Space<D>>,
    /// The place of each wall, and the box round it. There may be more than are listed.
    listed: [(usize, Aabb<D>); MOST_LISTED],
    count: usize,
    /// A bit for each of the eight boxes that a listed wall's overlaps.
    touched: u32,
}

impl<'a, const D: usize> Surfaces<'a, D> {
    pub fn within(scenery: &'a Scenery<D>, dt: f64, boxes: &BoxPack<D>) -> Self {
        let area = boxes.whole();
        let edge = scenery.bounds().filter(|bounds| bounds.is_solid()).map(Edge::of);
        let (walls, tree) = (&scenery.walls, &scenery.walls.index(dt).tree);
        let space = scenery.space();
        let ends = [area.low.into(), area.high.into()];
        let seamed = Image::all(&space, ends, 0.0).next().map(|_| space);
        let mut surfaces = Self {
            walls,
            tree,
            edge,
            seamed,
            listed: [(0, Aabb::EMPTY); MOST_LISTED],
            count: 0,
            touched: 0,
        };
        tree.search(
            &mut surfaces,
            |surfaces, node| if surfaces.count > MOST_LISTED { 0 } else { node.overlapping(&area) },
            |surfaces, place| {
                let extent = tree.extent(place);
                surfaces.listed[surfaces.count % MOST_LISTED] = (place, extent);
                surfaces.touched |= boxes.overlapping(&extent);
                surfaces.count += 1;
            },
        );
        surfaces
    }

    /// A bit for each of the boxes that may have a surface in it.
    pub fn lanes(&self) -> u32 {
        let is_all_listed =
            self.count <= MOST_LISTED && self.edge.is_none() && self.seamed.is_none();
        if is_all_listed { self.touched } else { u32::MAX }
    }

    /// Visits each surface that stops a body of the area, and is within `reach` of its centre.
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
        let around = Aabb::around(center, center, reach);
        let mut visit_wall = |place| self.on_wall(place, body, None, reach, &mut visit);
        match self.listed.get(..self.count) {
            Some(listed) => listed
                .iter()
                .filter(|wall| wall.1.overlaps(around))
                .for_each(|wall| visit_wall(wall.0)),
            None => self.tree.overlapping(&around, visit_wall),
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
