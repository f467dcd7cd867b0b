//! The forces of links, for the explicit methods, in plain scalar code.

use fearless_simd::Level;

use super::tie::{Pose, Tie};
use super::{Method, Network};
use crate::Vector;
use crate::math::Space;
use crate::step::Motion;

impl Tie {
    fn pose_in<const D: usize>(&self, motion: &Motion<D>, space: &Space<D>) -> Pose<D> {
        self.pose(motion.separation(space, self.a, self.b), |node| motion.angle[node])
    }

    /// The force on `a`.
    fn force<const D: usize>(&self, pose: &Pose<D>, motion: &Motion<D>, easing: f32) -> Vector<D> {
        let velocity = |node, arm: Vector<D>| {
            motion.velocity.get(node) + arm.perpendicular() * motion.spin[node]
        };
        let parting = velocity(self.b, pose.arms[1]) - velocity(self.a, pose.arms[0]);
        let along = parting.dot(pose.direction);
        let inverse_mass = motion.inverse_mass[self.a] + motion.inverse_mass[self.b];
        let stiffness = self.stiffness * self.taut_share(pose.stretch, along, inverse_mass, easing);
        let damping = self.damping + self.crush_damping(pose.stretch, along, easing);
        match self.allow(pose.stretch, stiffness * pose.stretch + damping * along) {
            Some(pull) if self.full_damping => {
                pose.direction * pull + (parting - pose.direction * along) * self.damping
            }
            Some(pull) => pose.direction * pull,
            None => Vector::ZERO,
        }
    }
}

impl<const D: usize> Network<D> {
    /// Sets `force` and `torque` to the island's held ones plus those of the links.
    /// With `may_tear`, a spring past its limit tears, after one last pull at that limit.
    pub fn add_forces(
        &mut self,
        motion: &Motion<D>,
        space: &Space<D>,
        level: Level,
        may_tear: bool,
    ) {
        self.force.resize(motion.len());
        self.lanes.add_forces(motion, space, level, &mut self.force);
        self.torque.clone_from(&motion.torque);
        for &index in &self.others {
            let tie = &mut self.ties[index];
            if tie.torn_by.is_some() {
                continue;
            }
            let pose = tie.pose_in(motion, space);
            let mut force = tie.force(&pose, motion, self.easing);
            let load = force.dot(pose.direction).abs();
            if may_tear && load > tie.break_force {
                tie.torn_by = Some(load);
                force = force.limit(tie.break_force);
            }
            self.force.add(tie.a, force);
            self.force.add(tie.b, -force);
            if tie.offsets.is_some() {
                self.torque.resize(motion.len(), 0.0);
                self.torque[tie.a] += pose.arms[0].cross(force).z();
                self.torque[tie.b] -= pose.arms[1].cross(force).z();
            }
        }
        for shape in &self.shapes {
            let nodes = &self.shape_nodes[shape.nodes.clone()];
            let error = shape.error(
                |place| motion.separation(space, nodes[0], nodes[place]),
                &mut self.gradient,
            );
            let slopes = || nodes.iter().zip(&self.gradient);
            let rate: f32 =
                slopes().map(|(&node, slope)| slope.dot(motion.velocity.get(node))).sum();
            let push = -shape.stiffness * error - shape.damping * rate;
            slopes().for_each(|(&node, &slope)| self.force.add(node, slope * push));
        }
    }

    /// The energy stored in the links.
    ///
    /// The stiff method makes a very stiff link act like a softer one, and it is that one's energy
    /// which can come back as motion, so this estimates it with the softer stiffness.
    pub fn energy(&mut self, motion: &Motion<D>, space: &Space<D>, dt: f64) -> f64 {
        let h = if self.method == Method::Stiff { dt / f64::from(self.substeps) } else { 0.0 };
        let stored = |stiffness: f32, inverse_mass: f32, error: f32| {
            let (stiffness, error) = (f64::from(stiffness), f64::from(error));
            0.5 * stiffness * error * error
                / (1.0 + 0.5 * stiffness * h * h * f64::from(inverse_mass))
        };
        let mut energy = 0.0;
        for tie in &self.ties {
            let stretch = tie.pose_in(motion, space).stretch;
            let inverse_mass = motion.inverse_mass[tie.a] + motion.inverse_mass[tie.b];
            energy +=
                stored(tie.stiffness, inverse_mass, tie.allow(stretch, stretch).unwrap_or(0.0));
        }
        for shape in &self.shapes {
            let nodes = &self.shape_nodes[shape.nodes.clone()];
            let error = shape.error(
                |place| motion.separation(space, nodes[0], nodes[place]),
                &mut self.gradient,
            );
            let gives = nodes
                .iter()
                .zip(&self.gradient)
                .map(|(&node, slope)| motion.inverse_mass[node] * slope.length_squared());
            energy += stored(shape.stiffness, gives.sum(), error);
        }
        energy
    }
}
