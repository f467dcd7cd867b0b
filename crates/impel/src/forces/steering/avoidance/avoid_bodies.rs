//! Reciprocal velocity obstacles. Seen from a body, a neighbour fills a cone, and a relative velocity
//! inside that cone ends in a collision. The nearer side of the cone gives a limit on the body's own
//! velocity. Two bodies work out mirror images of one limit, so each need go only half of the way.
//!
//! Exactly head-on, both keep right. Bodies on one spot part along x, in order of id.

use super::crowd::{MOST_SEEN, reach, sizeless};
use super::dodge::{Agent, Dodge};
use super::limit::WIDE_MISS;
use super::{Foresight, HORIZON, rank, starved};
use crate::bodies::Members;
use crate::exec::{GRAIN, for_pieces, precompiled};
use crate::forces::survey::{Reach, Survey};
use crate::{Batch, Curve, Force, Params, Result, Role, Selection, Warning};

/// Turns aside from a collision with another body, and gives no force when it foresees none.
///
/// ```
/// use impel::forces::{Arrive, AvoidBodies};
/// use impel::{Body, Force, World2};
///
/// let mut world = World2::new();
/// for x in [-10.0, 10.0] {
///     let walker = Body::at([x, 0.0]).radius(0.5).collide(true).max_speed(5.0).max_force(20.0);
///     let walker = world.add_body(walker)?;
///     world.add_force(Arrive::new([-x, 0.0]).on(walker))?;
/// }
/// world.add_force(AvoidBodies::new())?;
/// for _ in 0..600 {
///     world.step()?;
///     assert!(world.events().is_empty());
/// }
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct AvoidBodies {
    /// The group, body or list of them to avoid; by default, all but sensors.
    of: Option<Selection>,
    /// How far ahead it foresees a collision.
    ///
    /// Default: `2.0`.
    #[param(default = HORIZON, unit = "s", range = between(1e-6, 1e6))]
    horizon: f32,
    /// The room that it leaves; by default, a quarter of the two radii.
    #[param(unit = "length", range = LENGTH)]
    margin: Option<f32>,
    /// Its urgency, from 0 to 1, against the seconds left before the collision. By default that rises
    /// smoothly over the first 30% of the horizon.
    curve: Option<Curve>,
    /// How far it looks: by default, as far as anything could come from within the horizon, or among
    /// over 256 bodies, far enough for about 24 neighbours.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    radius: Option<f32>,
}

impl<const D: usize> Force<D> for AvoidBodies {
    const CORRECTION_RANK: Option<u8> = rank::BODIES;

    fn apply(&self, batch: &mut Batch<'_, D>) {
        apply(self, batch);
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(None)
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let foresight = Foresight::new(batch.context(), self.horizon, self.margin, &self.curve);
        foresight
            .warnings(batch)
            .chain(sizeless(batch, self.of.as_ref(), self.margin))
            .chain(starved(batch, self))
            .collect()
    }
}

precompiled! {
    fn apply<const D: usize>(force: &AvoidBodies, batch: &mut Batch<'_, D>) {
        force.avoid(batch);
    }
}

#[derive(Default)]
struct Buffers<const D: usize> {
    crowd: Members,
    agents: Vec<Agent<D>>,
    survey: Survey<D>,
}

impl AvoidBodies {
    fn avoid<const D: usize>(&self, batch: &mut Batch<'_, D>) {
        let (context, rows, helpers) = (batch.context(), batch.rows, batch.members);
        let foresight = Foresight::new(context, self.horizon, self.margin, &self.curve);
        batch.with_scratch(|batch, Buffers { crowd, agents, survey }| {
            let (crowd, mut widest) =
                (crowd.refresh_obstacles(context.bodies, self.of.as_ref()), 0.0);
            let reach = reach(batch, crowd, self.radius, |own, theirs| {
                let contact = own.radius + theirs.radius;
                let clearance = contact + foresight.body_margin(contact);
                widest = WIDE_MISS * clearance;
                // With room for the fade at the rim.
                (clearance, 1.25 * (widest + self.horizon * (own.speed + theirs.speed)))
            });
            let Some(reach) = reach else { return };
            agents.resize(rows.len(), Agent::default());
            for_pieces(agents.len(), GRAIN, &mut agents[..], &|piece, agents| {
                for (index, agent) in piece.zip(agents) {
                    *agent = Agent::of(&context, context.view(rows.get(index)));
                }
            });
            let dodge =
                Dodge { bodies: context.bodies, rows, agents, helpers, foresight, reach, widest };
            survey.push(batch, Reach { of: crowd, radius: reach, limit: MOST_SEEN }, &dodge);
        });
    }
}
