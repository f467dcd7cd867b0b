//! Grabbing and throwing.
//!
//! A held body is fixed, and is given the velocity that takes it to the pointer in one step. So it
//! pulls on springs and bats other bodies, and no force or speed limit makes it lag.

use impel::{BodyId, Result, Vector, World};

/// Seconds over which the hand's speed is averaged for a throw.
const SWING: f32 = 0.05;

#[derive(Clone, Debug)]
struct Grip {
    body: BodyId,
    goal: Vector<3>,
    swing: Vector<3>,
    /// The velocity of a body that was fixed anyway, which it gets back.
    was_fixed: Option<Vector<3>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Hand {
    grips: Vec<Grip>,
}

impl Hand {
    pub fn held(&self) -> impl Iterator<Item = BodyId> {
        self.grips.iter().map(|grip| grip.body)
    }

    /// The held bodies that will be free again.
    pub fn loose(&self) -> impl Iterator<Item = BodyId> {
        self.grips.iter().filter(|grip| grip.was_fixed.is_none()).map(|grip| grip.body)
    }

    /// Takes hold of a body, or gives it a new goal. A body that is gone is ignored.
    pub fn hold<const D: usize>(
        &mut self,
        world: &mut World<D>,
        body: BodyId,
        at: [f32; 3],
    ) -> Result<()> {
        if let Some(grip) = self.grips.iter_mut().find(|grip| grip.body == body) {
            grip.goal = at.into();
        } else if let Some(view) = world.body(body) {
            let was_fixed = view.is_fixed().then(|| view.velocity().resize());
            // A shape that spun on would turn away from the point by which it is held.
            let stops_turning = view.is_shape() && !view.is_fixed();
            world.edit_body(body, |body| {
                let body = if stops_turning { body.spin(0.0) } else { body };
                body.fixed().velocity(Vector::ZERO)
            })?;
            self.grips.push(Grip { body, goal: at.into(), swing: Vector::ZERO, was_fixed });
        }
        Ok(())
    }

    /// Puts a body somewhere at once.
    pub fn place<const D: usize>(
        &mut self,
        world: &mut World<D>,
        body: BodyId,
        at: [f32; 3],
    ) -> Result<()> {
        for grip in self.grips.iter_mut().filter(|grip| grip.body == body) {
            (grip.goal, grip.swing) = (at.into(), Vector::ZERO);
        }
        if world.body(body).is_some() {
            world.set_position(body, Vector::from(at).resize::<D>())?;
        }
        Ok(())
    }

    pub fn let_go<const D: usize>(&mut self, world: &mut World<D>, body: BodyId) -> Result<()> {
        let Some(index) = self.held().position(|held| held == body) else { return Ok(()) };
        let Grip { swing, was_fixed, .. } = self.grips.remove(index);
        if world.body(body).is_some() {
            world.edit_body(body, |body| match was_fixed {
                Some(velocity) => body.velocity(velocity.resize::<D>()),
                None => body.free().velocity(swing.resize::<D>()),
            })?;
        }
        Ok(())
    }

    /// Aims each held body at its goal, before a step of `dt` seconds.
    pub fn steer<const D: usize>(&mut self, world: &mut World<D>, dt: f32) -> Result<()> {
        self.grips.retain(|grip| world.body(grip.body).is_some());
        for grip in &mut self.grips {
            let Some(body) = world.body(grip.body) else { continue };
            let velocity = ((grip.goal.resize::<D>() - body.position()) / dt).limit(1e14);
            grip.swing += (velocity.resize() - grip.swing) * (dt / (dt + SWING));
            world.set_velocity(grip.body, velocity)?;
        }
        Ok(())
    }
}
