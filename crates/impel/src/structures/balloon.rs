//! The description of a balloon.

use std::collections::BTreeMap;

use super::plan::{Material, Plan, Room, material_setters};
use super::skeleton::Skeleton;
use super::skin::skin_count;
use crate::params::{Interval, ParamType};
use crate::{BendId, Blob, BlobId, BodyId, Error, Result, Spring, SpringId, Vector};

/// A skin of bodies and springs round the gas of a [`Blob`]: a ring in 2D, and a sphere in 3D. A
/// scene's spawn calls this a `blob`.
///
/// ```
/// use impel::structures::Balloon;
/// use impel::{Blob, Spring, World2};
///
/// let mut world = World2::new();
/// let ball = Balloon::new(24, 2.0, Spring::new().stiffness(300.0), Blob::with_stiffness(200.0));
/// let ball = world.add_balloon(ball.center([0.0, 5.0]))?;
/// world.edit_blob(ball.blob, |gas| gas.inflate(1.5))?;
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "blob")]
#[must_use]
pub struct Balloon<const D: usize> {
    count: usize,
    radius: f32,
    center: Vector<D>,
    pin: Vec<i64>,
    material: Material<D>,
}

/// What [`World::add_balloon`](crate::World::add_balloon) made. [`Balloon`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BalloonIds {
    /// The bodies of its skin. In 2D they run counter-clockwise from the right.
    pub bodies: Vec<BodyId>,
    /// The springs of its skin.
    pub springs: Vec<SpringId>,
    /// The bends, if it has any.
    pub bends: Vec<BendId>,
    /// Its gas.
    pub blob: BlobId,
}

impl<const D: usize> Balloon<D> {
    /// A skin of `count` bodies that are joined by copies of `spring`, round `gas`. In 3D, `count` is
    /// raised to the next of 6, 18, 38, 66, … (4n² + 2), and the skin can have no bends.
    pub fn new(count: usize, radius: f32, spring: Spring, gas: Blob) -> Self {
        let material = Material { gas: Some(gas), ..Material::new(spring) };
        Self { count, radius, center: Vector::ZERO, pin: Vec::new(), material }
    }

    /// Its middle; by default, zero.
    pub fn center(self, center: impl Into<Vector<D>>) -> Self {
        Self { center: center.into(), ..self }
    }

    /// Fixes the bodies at these indices: 0 is the first, and -1 the last.
    pub fn pin(self, indices: impl IntoIterator<Item = i64>) -> Self {
        Self { pin: indices.into_iter().collect(), ..self }
    }

    material_setters!();

    pub(crate) fn plan(self, room: Room) -> Result<Plan<D>> {
        self.material.validate()?;
        if self.count < 3 {
            return Err(Error::invalid("must be at least 3").at("count"));
        }
        self.radius.check(Interval::POSITIVE_LENGTH).map_err(|error| error.at("radius"))?;
        self.center.check(Interval::COORDINATE).map_err(|error| error.at("center"))?;
        room.admit_bodies(skin_count::<D>(self.count as u64), "count")?;
        let has_bends = self.material.bend.is_some();
        let skeleton = Skeleton::skin(self.count, self.center, self.radius, has_bends)?;
        let skeleton = skeleton.pinned(&self.pin)?;
        Ok(Plan { skeleton, existing: BTreeMap::new(), material: self.material })
    }
}
