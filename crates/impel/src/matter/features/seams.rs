//! Which pieces of a wall a thing meets across a seam.
//!
//! It meets them by its image, a whole lap away. An image feels only what is inside the bounds.

use super::Feature;
use crate::collision::{Image, Piece, Placed};
use crate::math::{Precise, Space, greater, lesser};

/// As a share of a lap: points that are this near are one.
const SAME_POINT: f64 = 1e-6;

/// An image's features are numbered from a multiple of this, which is past any shape's own numbers.
const NUMBERS_FOR_AN_IMAGE: u32 = 1 << 16;

/// A thing, or its image.
pub(in crate::matter) struct Visitor<'a, const D: usize> {
    pub space: &'a Space<D>,
    pub image: Image<D>,
    /// Where the image is.
    pub center: Precise<D>,
    pub is_ball: bool,
}

impl<const D: usize> Visitor<'_, D> {
    pub fn feels(&self, placed: &Placed<D>, piece: &Piece<D>) -> bool {
        if self.image == Image::ITSELF {
            return true;
        }
        let (space, pose) = (self.space, &placed.pose);
        let gap_from = |point| pose.gap_out(piece.gap(pose.point_in(point)));
        let gap = gap_from(self.center);
        if self.is_ball {
            let nearest = self.center - gap.normal * gap.distance;
            return self.image.feels(space, self.center, gap)
                && !self.goes_on_from(placed, nearest);
        }
        // A shape's far end may rest on a floor whose point nearest to its centre is outside.
        let inside = self.brought_inside();
        let from_inside = gap_from(inside);
        let nearest = inside - from_inside.normal * from_inside.distance;
        gap.distance > 0.0 && self.image.can_reach(space, nearest)
    }

    /// The far end of a long wall may be inside another image of the thing, which is not this one's affair.
    pub fn is_nearest_image_to(&self, point: Precise<D>) -> bool {
        self.space.lap(self.center, point) == Precise::ZERO
    }

    /// Turns the thing's own features into its image's.
    pub fn carry(&self, features: &mut [Feature<D>]) {
        let shift = self.image.shift(self.space);
        for feature in features.iter_mut().filter(|_| self.image != Image::ITSELF) {
            feature.at = feature.at.map(|at| at + shift);
            feature.number += self.image.number() * NUMBERS_FOR_AN_IMAGE;
        }
    }

    /// Whether the wall goes on through a point, on the thing's own side. A ball must not feel it twice.
    fn goes_on_from(&self, placed: &Placed<D>, point: Precise<D>) -> bool {
        let shift = self.image.shift(self.space);
        let (own, tolerance) = (placed.pose.point_in(point - shift), SAME_POINT * shift.largest());
        let mut goes_on = false;
        placed.shape.tree.near(own, &mut { tolerance }, |_, index| {
            goes_on |= placed.shape.pieces[index].gap(own).distance.abs() <= tolerance;
        });
        goes_on
    }

    /// The point of the bounds that is nearest to the image's centre, along the axes that it has lapped.
    fn brought_inside(&self) -> Precise<D> {
        let shift = self.image.shift(self.space);
        Precise::from_fn(|axis| {
            let low = f64::from(self.space.origin[axis]);
            let high = low + f64::from(self.space.period[axis]);
            let at = self.center[axis];
            if shift[axis] == 0.0 { at } else { lesser(greater(at, low), high) }
        })
    }
}
