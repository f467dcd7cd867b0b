//! Avoidance, with one more limit: `speed = gap / time_gap`, where the gap is to the nearest person
//! ahead who is going the same way. That one rule gives the speeds that are measured in real crowds.

use super::{HORIZON, sizeless, sluggish};
use crate::forces::{Caution, Manner, WallCare};
use crate::{Batch, Force, Params, Result, Role, Selection, Warning};

/// Walks as people do, in metres and seconds: it avoids others, keeps a time gap to whoever is ahead,
/// and stops short of walls. It corrects whatever wish moves the body.
///
/// ```
/// use impel::forces::{FollowFlow, Pedestrian};
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let person = Body::new().radius(0.2).mass(80.0).max_speed(1.34).max_force(400.0);
/// let behind = world.add_body(person.clone())?;
/// world.add_body(person.position([0.6, 0.0]))?;
/// world.add_force(FollowFlow::new().x("1"))?;
/// world.add_force(Pedestrian::new())?;
/// world.advance(0.2)?;
/// assert!(world.body(behind).unwrap().velocity().x() < 0.6);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Pedestrian {
    /// The group, body or list of them to mind; by default, all but sensors.
    of: Option<Selection>,
    /// How far behind the one ahead it stays. A longer gap makes a slower crowd.
    #[param(default = 0.55, unit = "s", range = between(1e-6, 1e6))]
    time_gap: f32,
    /// How far ahead it foresees a collision.
    ///
    /// Default: `2.0`.
    #[param(default = HORIZON, unit = "s", range = between(1e-6, 1e6))]
    horizon: f32,
    /// The room that it leaves in passing; by default, a quarter of the two radii.
    #[param(unit = "length", range = LENGTH)]
    margin: Option<f32>,
}

impl Pedestrian {
    fn care(&self) -> Caution<'_> {
        Caution {
            walls: Some(WallCare::Brake),
            crowd: Some(Manner::Walk { time_gap: self.time_gap }),
            of: self.of.as_ref(),
            horizon: self.horizon,
            margin: self.margin,
            ..Caution::NONE
        }
    }
}

impl<const D: usize> Force<D> for Pedestrian {
    fn apply(&self, _: &mut Batch<'_, D>) {}

    fn caution(&self) -> Option<Caution<'_>> {
        Some(self.care())
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(None)
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        sluggish(batch, &self.care()).chain(sizeless(batch, &self.care())).collect()
    }
}
