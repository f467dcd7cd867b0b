//! The description of a chain.

use std::collections::BTreeMap;

use super::plan::{Material, Plan, Room, material_setters};
use super::skeleton::Skeleton;
use crate::bodies::Bodies;
use crate::params::{Interval, ParamType};
use crate::{BendId, BodyId, BodyKey, Error, Result, Spring, SpringId, Vector};

/// Bodies evenly along a line, each joined to the next: a rope, a hair or the deck of a bridge.
///
/// ```
/// use impel::structures::Chain;
/// use impel::{Body, Spring, World2};
///
/// let mut world = World2::new();
/// let deck = Chain::new(11, [0.0, 0.0], [10.0, 0.0], Spring::new().stiffness(5e3));
/// let deck = world.add_chain(deck.pin([0, -1]).body(Body::new().mass(0.2)))?;
/// assert_eq!((deck.bodies.len(), deck.springs.len()), (11, 10));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Chain<const D: usize> {
    count: usize,
    ends: [ChainEnd<D>; 2],
    pin: Vec<i64>,
    material: Material<D>,
}

/// One end of a [`Chain`]. A point, a body's id and a body's name each convert to one.
///
/// The [module](super) has an example.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ChainEnd<const D: usize> {
    /// A new body at this point.
    Point(Vector<D>),
    /// A body that the world has already. The chain is tied to it, and leaves it as it is.
    Body(BodyKey),
}

impl<const D: usize> From<Vector<D>> for ChainEnd<D> {
    fn from(point: Vector<D>) -> Self {
        Self::Point(point)
    }
}

impl<const D: usize> From<[f32; D]> for ChainEnd<D> {
    fn from(point: [f32; D]) -> Self {
        Self::Point(point.into())
    }
}

impl<const D: usize, K: Into<BodyKey>> From<K> for ChainEnd<D> {
    fn from(body: K) -> Self {
        Self::Body(body.into())
    }
}

/// What [`World::add_chain`](crate::World::add_chain) made. Each list runs from the first end to the
/// last. [`Chain`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChainIds {
    /// The body at the first end, new or not.
    pub first: BodyId,
    /// The body at the last end, new or not.
    pub last: BodyId,
    /// The new bodies.
    pub bodies: Vec<BodyId>,
    /// The springs.
    pub springs: Vec<SpringId>,
    /// The bends, if it has any.
    pub bends: Vec<BendId>,
}

impl<const D: usize> Chain<D> {
    /// A chain of `count` bodies, both ends included, that are joined by copies of `spring`.
    pub fn new(
        count: usize,
        from: impl Into<ChainEnd<D>>,
        to: impl Into<ChainEnd<D>>,
        spring: Spring,
    ) -> Self {
        let ends = [from.into(), to.into()];
        Self { count, ends, pin: Vec::new(), material: Material::new(spring) }
    }

    /// Fixes the new bodies at these indices along it: 0 is the first end, and -1 the last.
    pub fn pin(self, indices: impl IntoIterator<Item = i64>) -> Self {
        Self { pin: indices.into_iter().collect(), ..self }
    }

    material_setters!();

    pub(crate) fn plan(self, bodies: &Bodies<D>, room: Room) -> Result<Plan<D>> {
        self.material.validate()?;
        if self.count < 2 {
            return Err(Error::invalid("must be at least 2, as it counts both ends").at("count"));
        }
        let mut existing = BTreeMap::new();
        let mut locate = |end: &ChainEnd<D>, index: usize| match end {
            ChainEnd::Point(point) => point.check(Interval::COORDINATE).map(|()| *point),
            ChainEnd::Body(key) => {
                let body = bodies.view(bodies.require_end(key)?);
                existing.insert(index, body.id());
                Ok(body.position())
            }
        };
        let from = locate(&self.ends[0], 0).map_err(|error| error.at("from"))?;
        let to = locate(&self.ends[1], self.count - 1).map_err(|error| error.at("to"))?;
        room.admit_bodies((self.count - existing.len()) as u64, "count")?;
        let skeleton = Skeleton::chain(self.count, from, to).pinned(&self.pin)?;
        Ok(Plan { skeleton, existing, material: self.material })
    }
}
