//! Energy and momentum.

use crate::exec::precompiled;
use crate::math::Precise;
use crate::step::Workspace;
use crate::{Result, World};

/// The energy and momentum of the bodies that are not fixed. See [`World::totals`].
///
/// ```
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// world.add_body(Body::new().mass(2.0).velocity([3.0, 0.0]))?;
/// let totals = world.totals()?;
/// assert_eq!((totals.energy(), totals.momentum), (9.0, [6.0, 0.0]));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Totals<const D: usize> {
    /// The energy of motion and spin.
    pub kinetic: f64,
    /// The energy stored in springs, bends and blobs.
    pub elastic: f64,
    /// The energy stored against those forces that have a potential and no region.
    pub potential: f64,
    /// The sum of mass times velocity.
    pub momentum: [f64; D],
    /// About the origin, with spin. In 2D only its z is not zero.
    pub angular_momentum: [f64; 3],
}

impl<const D: usize> Totals<D> {
    /// The three energies together.
    pub fn energy(&self) -> f64 {
        self.kinetic + self.elastic + self.potential
    }
}

impl<const D: usize> World<D> {
    /// Adds up energy and momentum. A force between all pairs makes it cost as much as a step.
    pub fn totals(&self) -> Result<Totals<D>> {
        totals(self)
    }
}

precompiled! {
    fn totals<const D: usize>(world: &World<D>) -> Result<Totals<D>> {
        let mut totals = Totals { kinetic: 0.0, elastic: 0.0, potential: 0.0, momentum: [0.0; D], angular_momentum: [0.0; 3] };
        for body in world.bodies().filter(|body| !body.is_fixed()) {
            let (mass, inertia, spin) = (f64::from(body.mass()), f64::from(body.inertia()), Precise::from(body.angular_velocity()));
            let [x, v] = [body.position(), body.velocity()].map(|vector| vector.resize::<3>().to_array().map(f64::from));
            totals.kinetic += 0.5 * (mass * v.iter().map(|part| part * part).sum::<f64>() + inertia * spin.dot(spin));
            (0..D).for_each(|axis| totals.momentum[axis] += mass * v[axis]);
            for axis in 0..3 {
                let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
                totals.angular_momentum[axis] += mass * (x[next] * v[last] - x[last] * v[next]);
            }
            (0..3).for_each(|axis| totals.angular_momentum[axis] += inertia * spin[axis]);
        }
        let world = world.tidied();
        let (inputs, mut workspace) = (world.inputs(), Workspace::default());
        workspace.loads.check(inputs.context)?;
        for (slot, runner) in world.forces.slots.iter().zip(&mut workspace.loads.runners) {
            let applied = &slot.applied;
            if applied.is_enabled() && applied.options.region.is_none() {
                let energy = applied.force.energy(&runner.batch(inputs.context, applied, &slot.notes));
                totals.potential += energy.unwrap_or(0.0) * f64::from(applied.options.weight);
            }
        }
        if world.links.graph.rows() > 0 {
            workspace.take_in(&inputs);
            workspace.read_links(&inputs, false, |_, _, _, energy| totals.elastic += f64::from(energy));
        }
        Ok(totals)
    }
}
