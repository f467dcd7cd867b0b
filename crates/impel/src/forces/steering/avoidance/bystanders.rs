//! The bodies that stand in the way and will not step aside, as a feeler meets them.

use super::Foresight;
use crate::math::{Space, max};
use crate::spatial::{Aabb, BallPath, BoxTree};
use crate::{BodyView, Found, Party, Vector};

/// A centre, a radius, and the bits of the forces that mind it.
type Ball<const D: usize> = (Vector<D>, f32, u32);

#[derive(Default)]
pub(crate) struct Bystanders<const D: usize> {
    /// In a world that wraps, each has a copy across the nearer seam of each axis.
    balls: Vec<Ball<D>>,
    previous: Vec<Ball<D>>,
    largest: f32,
    tree: BoxTree<D>,
}

/// The bystanders that one body minds.
#[derive(Clone, Copy)]
pub(crate) struct Standing<'a, const D: usize> {
    all: &'a Bystanders<D>,
    bits: u32,
    /// One that stands on this is the body's goal, and is not to be gone round.
    end: Option<Vector<D>>,
    foresight: Foresight<'a>,
}

impl<const D: usize> Bystanders<D> {
    pub fn set(&mut self, space: &Space<D>, balls: impl Iterator<Item = Ball<D>>) {
        std::mem::swap(&mut self.balls, &mut self.previous);
        self.balls.clear();
        for ball in balls {
            let first = self.balls.len();
            self.balls.push(ball);
            for axis in (0..D).filter(|&axis| space.period[axis].is_finite()) {
                let lap = space.period[axis];
                let shift = lap.copysign(space.origin[axis] + 0.5 * lap - ball.0[axis]);
                for at in first..self.balls.len() {
                    let mut copy = self.balls[at];
                    copy.0[axis] += shift;
                    self.balls.push(copy);
                }
            }
        }
        if self.balls != self.previous {
            let balls = &self.balls;
            self.largest = balls.iter().fold(0.0, |most, ball| max(most, ball.1));
            self.tree.build(balls.len(), |at| {
                Aabb::around(balls[at].0.into(), balls[at].0.into(), balls[at].1.into())
            });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.balls.is_empty()
    }

    pub fn seen_by<'a>(
        &'a self,
        bits: u32,
        end: Option<Vector<D>>,
        foresight: Foresight<'a>,
    ) -> Standing<'a, D> {
        Standing { all: self, bits, end, foresight }
    }
}

impl<const D: usize> Standing<'_, D> {
    /// The first that a body would come within its margin of. It is reported as the bounds, having no id.
    pub fn cast(
        &self,
        space: &Space<D>,
        body: BodyView<'_, D>,
        way: Vector<D>,
        reach: f32,
    ) -> Option<Found<D>> {
        let from = body.position();
        let widest = body.radius() + self.foresight.body_margin(body.radius() + self.all.largest);
        let path = BallPath { from: from.into(), velocity: way.into(), radius: widest.into() };
        let mut first: Option<(f32, usize)> = None;
        self.all.tree.along(&path, &mut reach.into(), |_, at| {
            let (center, radius, bits) = self.all.balls[at];
            let contact = body.radius() + radius;
            let clearance = contact + self.foresight.body_margin(contact);
            let offset = center - from;
            let ahead = offset.dot(way);
            let inside = clearance * clearance - (offset - way * ahead).length_squared();
            let is_goal = |end| space.offset(center, end).length() <= clearance;
            if bits & self.bits != 0
                && ahead > 0.0
                && inside > 0.0
                && !self.end.is_some_and(is_goal)
            {
                let met = (max(ahead - inside.sqrt(), 0.0), at);
                first = Some(met)
                    .filter(|met| met.0 <= reach && first.is_none_or(|old| *met < old))
                    .or(first);
            }
        });
        first.map(|(distance, at)| {
            let (center, radius, _) = self.all.balls[at];
            let normal = (from + way * distance - center).direction();
            Found { other: Party::Bounds, distance, point: center + normal * radius, normal }
        })
    }
}
