//! Motors. One turns two bodies against each other, so it keeps their angular momentum.

use super::grip::mass_of;
use super::movers::Movers;
use crate::math::clamp;
use crate::matter::carried::{Key, Load, Owner};
use crate::matter::features::Catalogue;
use crate::matter::spin::Twist;
use crate::{Motor, Vector};

/// A motor during a step.
pub(super) struct Drive {
    key: Key,
    pub rows: [u32; 2],
    motor: Motor,
    /// The total that it has given in this substep.
    pub impulse: f32,
}

/// Lists a cohort's motors. Their totals start as those of a kick of one second.
pub(super) fn list<const D: usize>(
    catalogue: Catalogue<'_, D>,
    movers: &Movers<D>,
    drives: &mut Vec<Drive>,
) {
    let (links, carried) = (catalogue.outset.links, catalogue.outset.carried);
    drives.clear();
    for place in links.matter_springs() {
        let stored = &links.springs.all[place];
        let rows = links.spring_rows(place).map(|row| row as u32);
        if let Some(motor) =
            stored.link.motor().filter(|_| rows.iter().any(|&row| movers.owns(row)))
        {
            let key = Key { owners: [Owner::spring(stored.id); 2], features: [0; 2] };
            let torque = carried.find(key).map_or(0.0, |load| load.torque.z());
            drives.push(Drive {
                key,
                rows,
                motor,
                impulse: clamp(torque, -motor.torque, motor.torque),
            });
        }
    }
}

impl Drive {
    pub fn apply<const D: usize>(
        &self,
        impulse: f32,
        gives: &[[f32; 2]],
        velocities: &mut [Twist<D>],
    ) {
        let [a, b] = self.rows.map(|row| row as usize);
        velocities[a].angular[2] -= impulse * gives[a][1];
        velocities[b].angular[2] += impulse * gives[b][1];
    }

    pub fn solve<const D: usize>(
        &mut self,
        kick: f32,
        gives: &[[f32; 2]],
        velocities: &mut [Twist<D>],
    ) {
        let [a, b] = self.rows.map(|row| row as usize);
        let shortfall = self.motor.speed - (velocities[b].angular.z() - velocities[a].angular.z());
        let most = self.motor.torque * kick;
        let impulse =
            clamp(self.impulse + shortfall * mass_of(gives[a][1] + gives[b][1]), -most, most);
        self.apply(impulse - self.impulse, gives, velocities);
        self.impulse = impulse;
    }

    /// Whether it pushes the way that it wants to turn. Otherwise it is a brake, and can only take energy.
    pub fn may_work(&self) -> bool {
        self.impulse * self.motor.speed > 0.0
    }

    pub fn load(&self, kick: f32) -> (Key, Load) {
        let torque = Vector::new([0.0, 0.0, self.impulse / kick]);
        (self.key, Load { torque, ..Load::default() })
    }
}
