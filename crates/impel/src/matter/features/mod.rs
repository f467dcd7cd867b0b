//! The points and lines that surfaces are made of.
//!
//! Every contact is between two features. A ball is a point with a radius, and a solid spring is a line
//! with one. A polygon is its corners and its edges, so a concave one needs no cutting into convex
//! parts, and has no seams inside it to catch on. A contact keeps the same two features for as long as
//! it lasts, which is how it finds its load again in the next step.

mod listing;
mod meeting;
mod pairing;
mod seams;

pub(crate) use listing::Catalogue;
pub(super) use meeting::{Meeting, Pairing, Stance};
pub(super) use pairing::pair_up;
pub(super) use seams::Visitor;

use super::carried::Owner;
use crate::Vector;
use crate::math::Precise;

/// One end of a feature, and what carries it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct End<const D: usize> {
    /// The row of a body; or past those, the number of the ground or of a moving wall.
    pub mover: u32,
    /// From that one's centre, as the step begins.
    pub arm: Precise<D>,
}

/// How the surface goes on from a corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corner<const D: usize> {
    /// The unit vectors along the two edges that leave it.
    pub sides: [Vector<D>; 2],
    /// The way out of the solid, or zero at a corner of a thin wall.
    pub facing: Vector<D>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form<const D: usize> {
    /// It is at the first end.
    Point(Option<Corner<D>>),
    /// A line that is met from either side.
    Line,
    /// A line with the solid on its left.
    Edge,
    /// A piece of a wall that only points meet, by its place among the walls.
    Piece(u32),
    /// A side of the bounds.
    Side,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Feature<const D: usize> {
    pub owner: Owner,
    /// Which of its owner's it is. For a piece or a side, that is the piece or the side.
    pub number: u32,
    pub form: Form<D>,
    /// If two bodies carry it, it is part of a solid spring, and turns as that does.
    pub ends: [End<D>; 2],
    pub radius: f32,
    /// Where its ends are as the step begins.
    pub at: [Precise<D>; 2],
}

impl<const D: usize> Feature<D> {
    #[inline(always)]
    pub fn is_link(&self) -> bool {
        self.ends[0].mover != self.ends[1].mover
    }

    #[inline(always)]
    pub fn is_point(&self) -> bool {
        matches!(self.form, Form::Point(_))
    }

    #[inline(always)]
    pub fn corner(&self) -> Option<Corner<D>> {
        if let Form::Point(corner) = self.form { corner } else { None }
    }
}
