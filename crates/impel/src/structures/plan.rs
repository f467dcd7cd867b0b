//! What every builder of a structure has, and what it hands to the world.

use std::collections::BTreeMap;

use super::skeleton::Skeleton;
use crate::{Bend, Blob, Body, BodyId, Error, ErrorKind, Params, Result, Spring, limits};

/// The body and the links that a structure repeats.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Material<const D: usize> {
    pub body: Body<D>,
    pub spring: Spring,
    pub bend: Option<Bend>,
    pub gas: Option<Blob>,
}

impl<const D: usize> Material<D> {
    pub fn new(spring: Spring) -> Self {
        Self { body: Body::new(), spring, bend: None, gas: None }
    }

    /// Finds what is wrong with the descriptions themselves, before much is spent on copies of them.
    pub fn validate(&self) -> Result<()> {
        self.body.validate().map_err(|error| error.at("body"))?;
        self.spring.validate().map_err(|error| error.at("spring"))?;
        self.bend.iter().try_for_each(Bend::validate).map_err(|error| error.at("bend"))?;
        self.gas.iter().try_for_each(Blob::validate).map_err(|error| error.at("gas"))?;
        let Spring { name, a, b, .. } = &self.spring;
        let own = [("name", name.is_some()), ("a", a.is_some()), ("b", b.is_some())];
        match own.into_iter().find(|&(_, is_given)| is_given) {
            Some((key, _)) => {
                Err(Error::invalid("cannot be shared by all the links").at(key).at("spring"))
            }
            None => Ok(()),
        }
    }
}

/// Gives a builder the setters of its `material`.
macro_rules! material_setters {
    () => {
        /// What each new body is like, apart from its position. With a `name`, they are called
        /// `name/0`, `name/1`, …, and their group defaults to that name.
        pub fn body(mut self, body: crate::Body<D>) -> Self {
            self.material.body = body;
            self
        }

        /// Puts a bend like this at each body that lies between two others. See
        /// [`Bend::with_stiffness`](crate::Bend::with_stiffness).
        pub fn bend(mut self, bend: crate::Bend) -> Self {
            self.material.bend = Some(bend);
            self
        }
    };
}

pub(super) use material_setters;

/// A structure that is laid out, and ready to be added.
pub(crate) struct Plan<const D: usize> {
    pub skeleton: Skeleton<D>,
    /// The indices in the skeleton that bodies of the world fill already.
    pub existing: BTreeMap<usize, BodyId>,
    pub material: Material<D>,
}

impl<const D: usize> Plan<D> {
    /// The id at each index, if new bodies are numbered from `first`.
    pub fn ids(&self, first: BodyId) -> Vec<BodyId> {
        let mut next = first.0;
        let id = |index| {
            self.existing.get(&index).copied().unwrap_or_else(|| {
                next += 1;
                BodyId(next - 1)
            })
        };
        (0..self.skeleton.positions.len()).map(id).collect()
    }

    /// Each body that is to be added, with its index.
    pub fn new_bodies(&self) -> impl Iterator<Item = (usize, Body<D>)> {
        let is_pinned = self.skeleton.pin_flags();
        let places = self.skeleton.positions.iter().enumerate();
        places.filter(|(index, _)| !self.existing.contains_key(index)).map(move |(index, &at)| {
            let body = self.material.body.clone().position(at).numbered(index as u64);
            (index, if is_pinned[index] { body.fixed() } else { body })
        })
    }

    pub fn link_count(&self) -> usize {
        let bends = if self.material.bend.is_some() { self.skeleton.bends.len() } else { 0 };
        self.skeleton.links.len() + bends + usize::from(self.material.gas.is_some())
    }
}

/// How much more a world can take.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub bodies: usize,
    pub links: usize,
}

impl Room {
    pub fn admit_bodies(self, count: u64, key: &str) -> Result<()> {
        if count > self.bodies as u64 {
            let message = format!(
                "this adds {count} bodies, and `max_bodies` leaves room for {}",
                self.bodies
            );
            return Err(Error::new(ErrorKind::Limit, message).at(key));
        }
        Ok(())
    }

    pub fn admit_links(self, count: usize) -> Result<()> {
        if count > self.links {
            let message = format!(
                "this adds {count} links, and the limit of {} leaves room for {}",
                limits::SPRINGS,
                self.links
            );
            return Err(Error::new(ErrorKind::Limit, message).at("spring"));
        }
        Ok(())
    }
}
