//! Where a wall is, and how it is moving.

use super::Gap;
use crate::math::Precise;
use crate::spatial::Aabb;

/// Takes a wall's own coordinates to the world's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose<const D: usize> {
    /// The point that it turns about, in its own coordinates.
    pub pivot: Precise<D>,
    /// How far it has been moved.
    pub shift: Precise<D>,
    /// A unit vector; +z in 2D.
    pub axis: Precise<3>,
    pub sin: f64,
    pub cos: f64,
    pub velocity: Precise<D>,
    pub spin: f64,
}

impl<const D: usize> Pose<D> {
    #[inline(always)]
    pub fn is_moving(&self) -> bool {
        self.spin != 0.0 || self.velocity != Precise::ZERO
    }

    /// The pose `time` seconds on.
    #[inline]
    pub fn after(&self, time: f64) -> Self {
        let mut later = Self { shift: self.shift + self.velocity * time, ..*self };
        if self.spin != 0.0 && time != 0.0 {
            let (sin, cos) = libm::sincos(self.spin * time);
            (later.sin, later.cos) =
                (self.sin * cos + self.cos * sin, self.cos * cos - self.sin * sin);
        }
        later
    }

    #[inline(always)]
    fn is_turned(&self) -> bool {
        self.sin != 0.0 || self.cos != 1.0
    }

    /// Rodrigues' formula.
    #[inline(always)]
    fn rotate(&self, vector: Precise<D>, sin: f64) -> Precise<D> {
        if !self.is_turned() {
            return vector;
        }
        let across = vector.around(self.axis);
        vector + across * sin + across.around(self.axis) * (1.0 - self.cos)
    }

    #[inline(always)]
    pub fn direction_out(&self, own: Precise<D>) -> Precise<D> {
        self.rotate(own, self.sin)
    }

    #[inline(always)]
    pub fn direction_in(&self, world: Precise<D>) -> Precise<D> {
        self.rotate(world, -self.sin)
    }

    #[inline(always)]
    pub fn point_out(&self, own: Precise<D>) -> Precise<D> {
        let turned =
            if self.is_turned() { self.pivot + self.direction_out(own - self.pivot) } else { own };
        turned + self.shift
    }

    #[inline(always)]
    pub fn point_in(&self, world: Precise<D>) -> Precise<D> {
        let turned = world - self.shift;
        if self.is_turned() { self.pivot + self.direction_in(turned - self.pivot) } else { turned }
    }

    #[inline(always)]
    pub fn gap_out(&self, own: Gap<D>) -> Gap<D> {
        Gap { normal: self.direction_out(own.normal), ..own }
    }

    /// The offset of a point of the world from the pivot.
    #[inline(always)]
    pub fn arm(&self, point: Precise<D>) -> Precise<D> {
        point - self.shift - self.pivot
    }

    /// The velocity of the wall's own point that is at `point`.
    #[inline(always)]
    pub fn velocity_at(&self, point: Precise<D>) -> Precise<D> {
        if self.spin == 0.0 {
            return self.velocity;
        }
        self.velocity + self.arm(point).around(self.axis) * self.spin
    }

    /// A box that holds the wall's own box `own` for the next `time` seconds.
    pub fn cover(&self, own: Aabb<D>, time: f64) -> Aabb<D> {
        if own == Aabb::EVERYWHERE {
            return own;
        }
        let travel = self.velocity * time;
        if self.spin != 0.0 {
            let middle = self.pivot + self.shift;
            return Aabb::around(middle, middle + travel, own.farthest_from(self.pivot));
        }
        let corners = own.corners().map(|corner| self.point_out(corner));
        corners
            .fold(Aabb::EMPTY, |all, corner| all.union(Aabb::around(corner, corner + travel, 0.0)))
    }
}
