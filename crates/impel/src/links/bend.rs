//! Bending stiffness at a joint of three bodies.
//!
//! With `C = (x_a - x_b) / l_a + (x_c - x_b) / l_c`, the energy is `stiffness * (|C| - |C|_rest)² / 2`.
//! While the links keep their lengths `l`, `|C| = 2 sin(θ / 2)` for a bend of `θ`, so near straight the
//! torque is `stiffness * θ`. Unlike `θ`, `C` is linear in the positions: its forces stay bounded when
//! a link is crushed, and it needs no trigonometry.

use super::{settle, settled_id};
use crate::bodies::Bodies;
use crate::math::Space;
use crate::{BodyId, BodyKey, Error, Params, Result, Vector};

/// Resists the bending of a line of three bodies at the middle one, as in a beam, a hair or stiff
/// cloth. Springs must hold `a` and `c` at their distances from `b`.
///
/// ```
/// let elbow = impel::Bend::new("shoulder", "elbow", "wrist", 50.0).damping(1.0);
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Bend {
    /// The body at one end.
    pub(crate) a: BodyKey,
    /// The body at the joint.
    pub(crate) b: BodyKey,
    /// The body at the other end.
    pub(crate) c: BodyKey,
    /// Torque for each radian of bend, near straight.
    #[param(unit = "force·length/rad", range = NON_NEGATIVE)]
    pub(crate) stiffness: f32,
    /// Torque for each unit of bending speed.
    #[param(default = 0.0, unit = "force·length·s", range = NON_NEGATIVE)]
    pub(crate) damping: f32,
    /// The bend, to either side, at which it gives no force: 0 is straight. By default, its starting bend.
    #[param(unit = "rad", range = between(0.0, std::f64::consts::PI))]
    pub(crate) rest: Option<f32>,
    /// The distances from `b` to `a` and to `c`; by default, their starting ones.
    #[param(unit = "length", range = POSITIVE)]
    pub(crate) lengths: Option<Vector<2>>,
}

impl Bend {
    /// One whose bodies are still to be given, as a [structure](crate::structures) does.
    #[must_use]
    pub fn with_stiffness(stiffness: f32) -> Self {
        // No body may have an empty name, so an end that is never given is reported.
        Self::new("", "", "", stiffness)
    }

    /// Checks it, and fills in what it takes from the world as it is now.
    pub(crate) fn settled<const D: usize>(
        mut self,
        bodies: &Bodies<D>,
        space: &Space<D>,
    ) -> Result<Self> {
        self.validate()?;
        let place = |key: &mut BodyKey, name: &str| {
            settle(bodies, key)
                .map(|row| bodies.state.position.get(row))
                .map_err(|error| error.at(name))
        };
        let (a, b, c) =
            (place(&mut self.a, "a")?, place(&mut self.b, "b")?, place(&mut self.c, "c")?);
        if self.a == self.b || self.b == self.c || self.a == self.c {
            return Err(Error::invalid("a bend needs three different bodies"));
        }
        let [(to_a, a), (to_c, c)] = [a, c].map(|end| space.offset(b, end).direction_and_length());
        if self.lengths.is_none() && (a == 0.0 || c == 0.0) {
            return Err(Error::invalid("an end of the bend is on the same spot as its joint"));
        }
        self.lengths.get_or_insert(Vector::new([a, c]));
        self.rest.get_or_insert(2.0 * libm::atan2f((to_a + to_c).length(), (to_a - to_c).length()));
        Ok(self)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = BodyId> + Clone {
        [&self.a, &self.b, &self.c].into_iter().filter_map(settled_id)
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = (BodyId, BodyId)> {
        self.ids().zip(self.ids().skip(1))
    }
}
