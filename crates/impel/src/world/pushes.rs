//! Forces that last one step, and impulses.

use super::World;
use super::bodies::coordinates;
use crate::math::min;
use crate::params::{Interval, ParamType};
use crate::step::Push;
use crate::{BodyId, Result, Vector, limits};

/// Leaves room in an `f32` for the sum of many.
const MOST_PUSH: f32 = 1e30;

impl<const D: usize> World<D> {
    /// Adds a physical force that acts through the next step, and no longer.
    ///
    /// Forces add up until that step, and a frame may take no step or several, or be paused. So call
    /// this from [`advance_with`](Self::advance_with), or before each [`step`](Self::step).
    pub fn apply_force(&mut self, id: BodyId, force: impl Into<Vector<D>>) -> Result<()> {
        self.push(id, force.into(), 0.0)
    }

    /// Changes a body's momentum at once, as when a click makes it jump. A fixed body ignores it.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: impl Into<Vector<D>>) -> Result<()> {
        self.kick(id, impulse.into(), 0.0)
    }

    pub(super) fn push(&mut self, body: BodyId, force: Vector<D>, torque: f32) -> Result<()> {
        let row = self.row_of(body)?;
        self.check_force(row, force).map_err(|error| error.at("force"))?;
        let most = f64::from(self.bearable(self.bodies.inverse_inertia[row]));
        torque.check(Interval::between(-most, most)).map_err(|error| error.at("torque"))?;
        self.pushes.push(Push { body, force, torque });
        Ok(())
    }

    /// The largest push that a step can take, on a body of this inverse mass or inertia. A push waits
    /// until a step is taken, so a larger one would jam the world.
    #[inline]
    fn bearable(&self, inverse: f32) -> f32 {
        min(limits::MAGNITUDE / (inverse * self.dt() as f32), MOST_PUSH)
    }

    #[inline]
    pub(super) fn check_force(&self, row: usize, force: Vector<D>) -> Result<()> {
        let most = self.bearable(self.bodies.inverse_mass(row));
        if (0..D).all(|axis| force[axis].abs() <= most) {
            return Ok(());
        }
        force.check(Interval::between((-most).into(), most.into()))
    }

    fn kick(&mut self, id: BodyId, impulse: Vector<D>, angular: f32) -> Result<()> {
        let row = self.row_of(id)?;
        let body = self.bodies.view(row);
        let velocity =
            coordinates(body.velocity() + impulse * self.bodies.inverse_mass(row), "velocity")?;
        let spin = body.spin() + angular * self.bodies.inverse_inertia[row];
        spin.check(Interval::COORDINATE).map_err(|error| error.at("spin"))?;
        self.bodies.state.velocity_mut().set(row, velocity);
        self.bodies.state.spin_mut()[row] = spin;
        Ok(())
    }

    /// The moment about a body's centre of a vector applied at `point`.
    fn moment(&self, id: BodyId, vector: Vector<D>, point: Vector<D>) -> Result<f32> {
        let center = self.bodies.state.position.get(self.row_of(id)?);
        Ok(self.scenery.space().offset(center, coordinates(point, "point")?).cross(vector).z())
    }
}

impl World<2> {
    /// Adds a counter-clockwise torque that acts through the next step, and no longer.
    pub fn apply_torque(&mut self, id: BodyId, torque: f32) -> Result<()> {
        self.push(id, Vector::ZERO, torque)
    }

    /// As [`apply_force`](Self::apply_force), at a point in the world, so that it also turns the body.
    pub fn apply_force_at(
        &mut self,
        id: BodyId,
        force: impl Into<Vector<2>>,
        point: impl Into<Vector<2>>,
    ) -> Result<()> {
        let force = force.into();
        self.push(id, force, self.moment(id, force, point.into())?)
    }

    /// As [`apply_impulse`](Self::apply_impulse), at a point in the world, so that it also spins the body.
    pub fn apply_impulse_at(
        &mut self,
        id: BodyId,
        impulse: impl Into<Vector<2>>,
        point: impl Into<Vector<2>>,
    ) -> Result<()> {
        let impulse = impulse.into();
        self.kick(id, impulse, self.moment(id, impulse, point.into())?)
    }
}
