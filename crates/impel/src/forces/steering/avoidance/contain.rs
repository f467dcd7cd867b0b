//! Within `margin` of an edge, an inward acceleration of `2 * cruise² / margin * falloff` turns a
//! body back. Whatever else steers it, its outward speed is also kept to one that it can stop from.
//! Outside, it heads back in.

use crate::forces::steering::formulas::braking_speed;
use crate::forces::steering::{abilities::agents, falloff::Falloff};
use crate::math::{max, min};
use crate::{
    Batch, BodyView, Context, Curve, Force, Params, Region, Result, Role, SpeedLimit, Vector,
    Warning,
};

/// The urgency of turning back. It is soft, so that it gives way to walls and other bodies.
const ALL_BUT_FIRM: f32 = 0.999;
/// The share of its acceleration that a body counts on for braking, as it may be turning too.
const RESERVE: f32 = 0.75;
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
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let (context, margin) = (batch.context(), self.turning_room());
        let falloff = Falloff::new(Some(margin), &self.curve);
        batch.limit(|body| {
            let acceleration = RESERVE * body.max_force() / body.mass();
            let (cruise, eagerness) = (body.cruise(), max(context.weight, 1.0));
            let fastest = max(cruise, body.velocity().length());
            let limits = move |(outward, gap): (Vector<D>, f32)| {
                let slowing =
                    2.0 * cruise * cruise / margin * falloff.at(max(gap, 0.0)) * eagerness;
                let turn =
                    SpeedLimit { slowing, ..SpeedLimit::new(outward, 0.0).urgency(ALL_BUT_FIRM) };
                let room = gap - SKIN * margin;
                let allowed = braking_speed(room.abs(), acceleration, 2.0 * context.dt());
                let brake = SpeedLimit::new(outward, max(allowed.copysign(room), -cruise));
                [(slowing > 0.0).then_some(turn), (brake.speed < fastest).then_some(brake)]
            };
            self.edges(context, body).flat_map(limits).flatten()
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
        cramped.into_iter().chain(jump).collect()
    }
}

impl<const D: usize> Contain<D> {
    /// The outward direction of each edge, and the gap between it and a body.
    fn edges(
        &self,
        context: Context<'_, D>,
        body: BodyView<'_, D>,
    ) -> impl Iterator<Item = (Vector<D>, f32)> + use<D> {
        let (low, high) = self.inside.corners();
        let offset = context.offset((low + high) * 0.5, body.position());
        let half = (high - low) * 0.5 - Vector::new([body.radius(); D]);
        let is_round = self.inside.as_round().is_some();
        (0..if is_round { 1 } else { 2 * D }).map(move |edge| {
            let (axis, side) = (edge / 2, [-1.0, 1.0][edge % 2]);
            let outward = match is_round {
                true => offset.direction(),
                false => Vector::from_fn(|other| if other == axis { side } else { 0.0 }),
            };
            (outward, half[axis] - offset.dot(outward))
        })
    }

    fn least_width(&self) -> f32 {
        let (low, high) = self.inside.corners();
        (0..D).fold(f32::INFINITY, |least, axis| min(least, high[axis] - low[axis]))
    }

    fn turning_room(&self) -> f32 {
        self.margin.unwrap_or(max(self.least_width() / 8.0, 1e-15))
    }
}
