//! The switches of a body that every step reads.

use super::{Body, Collide};

const COLLIDE: u8 = 1;
const RAIL: u8 = 2;
const FACING: u8 = 4;
const SENSOR: u8 = 8;
/// Its `collide` is a list.
const CHOOSY: u8 = 16;
/// It has `rolling`, or `friction` that can act.
const ROUGH: u8 = 32;
const SHAPE: u8 = 64;

/// A body's switches, in one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Traits(u8);

impl Traits {
    pub(super) fn of<const D: usize>(body: &Body<D>) -> Self {
        // A disc rolls on a wall by the wall's friction alone. A ball needs its own to be able to spin.
        let can_rub = D == 3 || body.collide != Collide::None;
        let switches = [
            (COLLIDE, body.collide != Collide::None),
            (RAIL, body.rail.is_some()),
            (FACING, body.face_velocity),
            (SENSOR, body.sensor),
            (CHOOSY, matches!(body.collide, Collide::Only(_))),
            (ROUGH, body.rolling > 0.0 || (body.friction > 0.0 && can_rub)),
            (SHAPE, body.outline.is_some()),
        ];
        Self(switches.into_iter().map(|(bit, is_on)| bit * u8::from(is_on)).sum())
    }

    pub fn bits(self) -> u8 {
        self.0
    }

    /// Whether it stops other bodies.
    #[inline(always)]
    pub fn collides(self) -> bool {
        self.0 & (COLLIDE | SENSOR) == COLLIDE
    }

    /// Whether it stops other bodies as a disc or ball does.
    #[inline(always)]
    pub fn collides_as_ball(self) -> bool {
        self.0 & (COLLIDE | SENSOR | SHAPE) == COLLIDE
    }

    #[inline(always)]
    pub fn is_rough(self) -> bool {
        self.0 & ROUGH != 0
    }

    #[inline(always)]
    pub fn is_shape(self) -> bool {
        self.0 & SHAPE != 0
    }

    /// Whether its contacts need the solver in `matter`.
    #[inline(always)]
    pub fn is_matter(self) -> bool {
        self.0 & (ROUGH | SHAPE) != 0
    }

    /// Whether it stops or senses other bodies.
    #[inline(always)]
    pub fn meets_bodies(self) -> bool {
        self.0 & COLLIDE != 0
    }

    #[inline(always)]
    pub fn is_sensor(self) -> bool {
        self.0 & SENSOR != 0
    }

    #[inline(always)]
    pub fn has_rail(self) -> bool {
        self.0 & RAIL != 0
    }

    #[inline(always)]
    pub fn faces_velocity(self) -> bool {
        self.0 & FACING != 0
    }
}

/// How many bodies have each switch that a step can ignore if none does.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TraitCounts {
    pub facing: usize,
    pub sensors: usize,
    /// Those whose `collide` is a list.
    pub choosy: usize,
    pub matter: usize,
    pub shapes: usize,
}

impl TraitCounts {
    /// Counts a body in, with a `change` of 1, or out, with -1.
    pub(super) fn count(&mut self, traits: Traits, change: isize) {
        let counts = [
            (FACING, &mut self.facing),
            (SENSOR, &mut self.sensors),
            (CHOOSY, &mut self.choosy),
            (ROUGH | SHAPE, &mut self.matter),
            (SHAPE, &mut self.shapes),
        ];
        for (_, count) in counts.into_iter().filter(|(bit, _)| traits.0 & bit != 0) {
            *count = count.wrapping_add_signed(change);
        }
    }
}
