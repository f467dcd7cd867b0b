//! Separation, alignment and cohesion, each times its weight. Rules with one radius share one scan.

use super::{Neighbourhood, Request, Weights};
use crate::{Batch, Curve, Force, Role, Warning};

neighbour_rule! {
    /// Separation, alignment and cohesion together, for less than they cost apart.
    ///
    /// ```
    /// use impel::{Body, World2, forces::Flock};
    ///
    /// let mut world = World2::new();
    /// let bird = world.add_body(Body::at([0.0, 0.0]))?;
    /// world.add_body(Body::at([2.0, 0.0]))?;
    /// world.add_force(Flock::new(4.0).separation(0.0).cohesion(2.0))?;
    /// assert_eq!(world.explain()?.total(bird), Some([3.0, 0.0].into()));
    /// # Ok::<(), impel::Error>(())
    /// ```
    Flock {
        /// How hard a body keeps away from its neighbours.
        #[param(default = 1.0)]
        separation: f32,
        /// How quickly it matches their velocity.
        #[param(default = 1.0, unit = "1/s")]
        alignment: f32,
        /// How hard it makes for their middle.
        #[param(default = 1.0, unit = "1/s²")]
        cohesion: f32,
        /// How far separation reaches; by default, `radius`.
        #[param(unit = "length", range = POSITIVE_LENGTH)]
        separation_radius: Option<f32>,
        /// How far alignment reaches; by default, `radius`.
        #[param(unit = "length", range = POSITIVE_LENGTH)]
        alignment_radius: Option<f32>,
        /// How far cohesion reaches; by default, `radius`.
        #[param(unit = "length", range = POSITIVE_LENGTH)]
        cohesion_radius: Option<f32>,
        /// How separation falls with distance; by default `{ power = 1, shift = radius / 10 }`. It
        /// is cut off at separation's radius.
        curve: Option<Curve>,
    }
}

impl Flock {
    /// Each rule's radius, with its key.
    fn radii(&self) -> [(&'static str, f32); 3] {
        [
            ("separation_radius", self.separation_radius),
            ("alignment_radius", self.alignment_radius),
            ("cohesion_radius", self.cohesion_radius),
        ]
        .map(|(key, own)| own.map_or(("radius", self.radius), |radius| (key, radius)))
    }

    fn as_far_as(&self, radius: f32) -> Neighbourhood<'_> {
        Neighbourhood { radius, ..self.neighbourhood() }
    }
}

impl<const D: usize> Force<D> for Flock {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let radii = self.radii().map(|(_, radius)| radius);
        for (rule, &radius) in radii.iter().enumerate() {
            let share = |rule: usize, weight| if radii[rule] == radius { weight } else { 0.0 };
            let weights = Weights {
                separation: share(0, self.separation),
                alignment: share(1, self.alignment),
                cohesion: share(2, self.cohesion),
            };
            if !radii[..rule].contains(&radius) && weights != Weights::NONE {
                Request { around: self.as_far_as(radius), weights, curve: self.curve.as_ref() }
                    .push(batch);
            }
        }
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let radii = self.radii();
        let crowding = radii
            .into_iter()
            .find_map(|(key, radius)| self.as_far_as(radius).crowding_warning(batch, key));
        let jump = self.as_far_as(radii[0].1).jump_warning(self.curve.as_ref());
        let rate = 1.0 / batch.context().dt();
        let overshoot = (self.alignment > rate * 1.001).then(|| {
            let message = format!(
                "an alignment of {} overshoots the neighbours' velocity in one step, so bodies will jitter",
                self.alignment
            );
            Warning::new("alignment", message, format!("keep it below the world's rate, {rate:.0}"))
        });
        [crowding, jump, overshoot].into_iter().flatten().collect()
    }

    fn parts(&self) -> Vec<(&'static str, Self)> {
        let none = || Self { separation: 0.0, alignment: 0.0, cohesion: 0.0, ..self.clone() };
        vec![
            ("separation", none().separation(self.separation)),
            ("alignment", none().alignment(self.alignment)),
            ("cohesion", none().cohesion(self.cohesion)),
        ]
    }
}
