//! Within `margin` of an edge, an inward acceleration of `2 * cruise² / margin * falloff` turns a
//! body back. Whatever else steers it, its outward speed is also kept to one that it can stop from.
//! Outside, it heads back in.

use super::{Brakes, rank, starved};
use crate::forces::steering::{falloff::Falloff, limits::agents};
use crate::math::{max, min};
use crate::{Batch, Curve, Force, Params, Region, Result, Role, Vector, Warning};

/// The share of the margin that it stops short by, since a step along a round edge leads out of it.
const SKIN: f32 = 0.02;

/// Stays inside a region, by turning back before its edge.
///
/// ```
/// use impel::forces::{Contain, Wander};
/// use impel::{Body, Region, World2};
///
/// let mut world = World2::new();
/// let agent = world.add_body(Body::new().max_speed(5.0).max_force(20.0))?;
/// let pen = Region::round([0.0, 0.0], 20.0);
/// world.add_force(Wander::new())?;
/// world.add_force(Contain::new(pen))?;
/// for _ in 0..1000 {
///     world.step()?;
///     assert!(pen.contains(world.body(agent).unwrap().position()));
/// }
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Contain<const D: usize> {
    /// The region to stay in.
    inside: Region<D>,
    /// How far from the edge it starts to turn; by default, an eighth of the region's least width.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    margin: Option<f32>,
    /// How hard it turns against distance from the edge, in place of `1 - d² / margin²`.
    curve: Option<Curve>,
}

impl<const D: usize> Force<D> for Contain<D> {
    const CORRECTION_RANK: Option<u8> = rank::REGION;

    fn apply(&self, batch: &mut Batch<'_, D>) {
        let (context, margin) = (batch.context(), self.turning_room());
        let falloff = Falloff::new(Some(margin), &self.curve);
        let (low, high) = self.inside.corners();
        let (center, half) = ((low + high) * 0.5, (high - low) * 0.5);
        batch.correct(|body, intent| {
            let (speed, brakes) = (body.cruise(), Brakes::of(body, intent.lag, context.dt()));
            let mut change = Vector::ZERO;
            let mut keep_from = |outward: Vector<D>, depth: f32| {
                let gap = depth - body.radius();
                let push = 2.0 * speed * intent.lag / margin
                    * context.eagerness()
                    * falloff.at(max(gap, 0.0));
                // It gives up pushing a body that is already leaving at full speed.
                let room = max(speed + intent.velocity.dot(outward), 0.0);
                change -= outward * min(push * speed, room);
                let [present, intended] =
                    [body.velocity(), intent.velocity + change].map(|v| v.dot(outward));
                let allowed = max(brakes.allowed(gap - SKIN * margin), -speed);
                change -= outward * brakes.slowing(present, intended, allowed);
            };
            let offset = context.offset(center, body.position());
            if let Some((_, radius)) = self.inside.as_round() {
                let (outward, distance) = offset.direction_and_length();
                keep_from(outward, radius - distance);
            } else {
                for (axis, side) in (0..D).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
                    let outward = Vector::from_fn(|other| if other == axis { side } else { 0.0 });
                    keep_from(outward, half[axis] - side * offset[axis]);
                }
            }
            change
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(None)
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let (margin, width) = (self.turning_room(), self.least_width());
        let cramped =
            agents(batch).find(|body| 2.0 * (margin + body.radius()) > width).map(|body| {
                let message =
                    format!("the region has no part in which {} is left alone", body.label());
                Warning::new("margin", message, "use a larger region or a smaller `margin`")
            });
        let jump = Falloff::new(Some(margin), &self.curve).warning();
        cramped.into_iter().chain(jump).chain(starved(batch, self)).collect()
    }
}

impl<const D: usize> Contain<D> {
    fn least_width(&self) -> f32 {
        let (low, high) = self.inside.corners();
        (0..D).fold(f32::INFINITY, |least, axis| min(least, high[axis] - low[axis]))
    }

    fn turning_room(&self) -> f32 {
        self.margin.unwrap_or(max(self.least_width() / 8.0, 1e-15))
    }
}
