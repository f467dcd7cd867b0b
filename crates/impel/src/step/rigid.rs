//! The part of some bodies' motion that they would have if they were one rigid piece.
//!
//! It is the motion that has their momentum and angular momentum, and the least kinetic energy. What is
//! left is their vibration, and the two energies add up to the whole.

use crate::Vector;
use crate::math::{Precise, Space};
use crate::solver::Motion;

/// Added to the inertia, as a share of it, so that bodies in a line can be solved for too.
const THICKNESS: f64 = 1e-9;

/// Sums over some bodies, about the first of them.
#[derive(Default)]
pub(super) struct Momenta<const D: usize> {
    first: Option<usize>,
    mass: f64,
    moment: Precise<3>,
    momentum: Precise<3>,
    angular_momentum: Precise<3>,
    inertia: [Precise<3>; 3],
    pub kinetic: f64,
}

/// A point at `arm` from the first body moves at `velocity + spin × arm`.
#[derive(Default)]
pub(super) struct RigidMotion<const D: usize> {
    velocity: Precise<3>,
    spin: Precise<3>,
    pub kinetic: f64,
}

/// Adds the inertia of a point mass.
fn add_inertia(inertia: &mut [Precise<3>; 3], mass: f64, arm: Precise<3>) {
    for axis in 0..3 {
        inertia[axis] += (Precise::along(axis, arm.dot(arm)) - arm * arm[axis]) * mass;
    }
}

impl<const D: usize> Momenta<D> {
    /// From the first body to the one at `place`.
    pub fn arm(&self, motion: &Motion<D>, space: &Space<D>, place: usize) -> Precise<3> {
        Precise::from(motion.separation(space, self.first.unwrap_or(place), place)).resize()
    }

    pub fn add(&mut self, motion: &Motion<D>, space: &Space<D>, place: usize) {
        self.first.get_or_insert(place);
        let arm = self.arm(motion, space, place);
        let mass = 1.0 / f64::from(motion.inverse_mass[place]);
        let velocity: Precise<3> = Precise::from(motion.velocity.get(place)).resize();
        self.mass += mass;
        self.moment += arm * mass;
        self.momentum += velocity * mass;
        self.angular_momentum += velocity.around(arm) * mass;
        self.kinetic += 0.5 * mass * velocity.dot(velocity);
        add_inertia(&mut self.inertia, mass, arm);
        if motion.inverse_inertia[place] > 0.0 {
            let (inertia, spin) =
                (1.0 / f64::from(motion.inverse_inertia[place]), f64::from(motion.spin[place]));
            self.inertia[2][2] += inertia;
            self.angular_momentum[2] += inertia * spin;
            self.kinetic += 0.5 * inertia * spin * spin;
        }
    }

    pub fn rigid_motion(&self) -> RigidMotion<D> {
        let center = self.moment * (1.0 / self.mass);
        let drift = self.momentum * (1.0 / self.mass);
        let about_center = self.angular_momentum - self.momentum.around(center);
        let mut inertia = self.inertia;
        add_inertia(&mut inertia, -self.mass, center);
        let thickness = THICKNESS * (inertia[0][0] + inertia[1][1] + inertia[2][2]);
        (0..3).for_each(|axis| inertia[axis][axis] += thickness);

        // Cramer's rule, for `inertia × spin = about_center`.
        let minors = [0, 1, 2].map(|axis| inertia[(axis + 2) % 3].around(inertia[(axis + 1) % 3]));
        let determinant = inertia[0].dot(minors[0]);
        let spin = Precise::from_fn(|axis| {
            if determinant > 0.0 { minors[axis].dot(about_center) / determinant } else { 0.0 }
        });
        let kinetic = 0.5 * (self.momentum.dot(drift) + about_center.dot(spin));
        RigidMotion { velocity: drift - center.around(spin), spin, kinetic }
    }
}

impl<const D: usize> RigidMotion<D> {
    /// Multiplies the rigid part of a body's motion by the first share, and the rest by the second.
    pub fn rescale(
        &self,
        motion: &mut Motion<D>,
        arm: Precise<3>,
        place: usize,
        [rigid, rest]: [f64; 2],
    ) {
        let carried: Precise<D> = (self.velocity + arm.around(self.spin)).resize();
        let velocity: Vector<D> = motion.velocity.get(place);
        motion
            .velocity
            .set(place, (carried * rigid + (Precise::from(velocity) - carried) * rest).narrow());
        if motion.inverse_inertia[place] > 0.0 {
            let spin = f64::from(motion.spin[place]);
            motion.spin[place] = (self.spin[2] * rigid + (spin - self.spin[2]) * rest) as f32;
        }
    }
}
