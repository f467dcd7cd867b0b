//! Adding chains, cloth, balloons and shapes, and starting bodies apart.

use std::ops::Range;

use super::World;
use crate::exec::precompiled;
use crate::math::sort_by_key;
use crate::structures::apart::{self, Surroundings};
use crate::structures::shared::{Misfit, Scattering, Skeleton};
use crate::structures::{
    Balloon, BalloonIds, Chain, ChainIds, Cloth, ClothIds, Plan, Room, Shape, ShapeIds, ShapePlan,
};
use crate::{Bend, BendId, Blob, BlobId, Body, BodyId, Result, Spring, SpringId, Vector};

impl<const D: usize> World<D> {
    /// Adds the bodies and links of a chain. [`Chain`] has an example.
    pub fn add_chain(&mut self, chain: Chain<D>) -> Result<ChainIds> {
        let plan = chain.plan(&self.bodies, self.room())?;
        let Made { all, bodies, springs, bends } = build(self, &plan)?;
        Ok(ChainIds { first: all[0], last: all[all.len() - 1], bodies, springs, bends })
    }

    /// Adds the bodies and links of a cloth. [`Cloth`] has an example.
    pub fn add_cloth(&mut self, cloth: Cloth<D>) -> Result<ClothIds> {
        let columns = cloth.columns();
        let plan = cloth.plan(&self.bodies, self.room())?;
        let Made { all, bodies, springs, bends } = build(self, &plan)?;
        Ok(ClothIds { bodies, springs, bends, grid: all, columns })
    }

    /// Adds the bodies, links and gas of a balloon. [`Balloon`] has an example.
    pub fn add_balloon(&mut self, balloon: Balloon<D>) -> Result<BalloonIds> {
        let blob = BlobId(self.links.blobs.next_id);
        let plan = balloon.plan(self.room())?;
        let Made { bodies, springs, bends, .. } = build(self, &plan)?;
        Ok(BalloonIds { bodies, springs, bends, blob })
    }

    /// See [`crate::internal::places_apart`].
    pub(crate) fn places_apart(
        &self,
        scatterings: &[Scattering<D>],
        jellies: &[BlobId],
    ) -> Result<Vec<(BodyId, Vector<D>)>, Misfit> {
        find_places(self, scatterings, jellies)
    }

    fn room(&self) -> Room {
        let bodies = self.settings.max_bodies.saturating_sub(self.body_count());
        Room { bodies, links: self.links.room() }
    }
}

impl World<2> {
    /// Adds a rigid polygon, or the bodies, springs and gas of a jelly. [`Shape`] has an example.
    pub fn add_shape(&mut self, shape: Shape) -> Result<ShapeIds> {
        let plan = shape.plan(self.room())?;
        let first = self.next_body_id();
        let bodies = Vec::from_iter((first.0..).take(plan.bodies.len()).map(BodyId));
        // As with any structure, a fault is found in a world of its own, before anything has changed.
        let mut trial = Self::new();
        trial.scenery.set_bounds(self.bounds().cloned());
        for (&id, mut body) in bodies.iter().zip(plan.bodies.iter().cloned()) {
            self.admit_body(id, &mut body).map_err(|error| error.at("body"))?;
            trial.add_body_with_id(id, Body::at(body.position))?;
        }
        trial.join_shape(&plan, &bodies)?;
        plan.bodies.iter().try_for_each(|body| self.add_body(body.clone()).map(drop))?;
        let (springs, blob) = self.join_shape(&plan, &bodies)?;
        Ok(ShapeIds { body: first, bodies, springs, blob })
    }

    fn join_shape(
        &mut self,
        ShapePlan { figure, links, .. }: &ShapePlan,
        ids: &[BodyId],
    ) -> Result<(Vec<SpringId>, Option<BlobId>)> {
        let Some((spring, gas)) = links else { return Ok((Vec::new(), None)) };
        let springs = (0..figure.spring_count())
            .map(|index| self.add_spring(figure.spring(index, spring.clone(), ids)?));
        let springs = springs.collect::<Result<_>>().map_err(|error| error.at("spring"))?;
        let blob = self.add_blob(figure.blob(gas.clone(), ids)).map_err(|error| error.at("gas"))?;
        Ok((springs, Some(blob)))
    }
}

precompiled! {
    fn find_places<const D: usize>(world: &World<D>, scatterings: &[Scattering<D>], jellies: &[BlobId]) -> Result<Vec<(BodyId, Vector<D>)>, Misfit> {
        let solid = world.springs().filter_map(|spring| Some((spring.ends(), spring.solid_radius()?)));
        let skins = world.blobs().filter(|(id, _)| jellies.contains(id));
        let surroundings = Surroundings {
            bodies: &world.bodies,
            scenery: &world.scenery,
            dt: world.dt(),
            solid_springs: solid.collect(),
            skins: skins.map(|(_, blob)| blob.ids().collect()).collect(),
        };
        apart::places(surroundings, scatterings)
    }
}

struct Made {
    /// The body at each index of the skeleton, new or not.
    all: Vec<BodyId>,
    bodies: Vec<BodyId>,
    springs: Vec<SpringId>,
    bends: Vec<BendId>,
}

precompiled! {
    fn build<const D: usize>(world: &mut World<D>, plan: &Plan<D>) -> Result<Made> {
        world.room().admit_links(plan.link_count())?;
        let all = plan.ids(world.next_body_id());
        rehearse(world, plan, &all)?;
        let bodies = plan.new_bodies().map(|(_, body)| world.add_body(body));
        let bodies = bodies.collect::<Result<_>>()?;
        let (springs, bends) = join(world, plan, &all)?;
        let (springs, bends) = (springs.map(SpringId).collect(), bends.map(BendId).collect());
        Ok(Made { all, bodies, springs, bends })
    }
}

/// Builds the structure in a world of its own, so that a fault is found before anything has changed.
/// Links ask only where their bodies are, so bare points stand in for those.
fn rehearse<const D: usize>(world: &World<D>, plan: &Plan<D>, ids: &[BodyId]) -> Result<()> {
    let mut trial = World::<D>::new();
    trial.scenery.set_bounds(world.bounds().cloned());
    let existing = plan.existing.values().filter_map(|&id| Some((id, world.body(id)?.position())));
    let mut existing = Vec::from_iter(existing);
    sort_by_key(&mut existing, |entry| entry.0);
    existing.dedup_by_key(|entry| entry.0);
    for (id, position) in existing {
        trial.add_body_with_id(id, Body::at(position))?;
    }
    for (index, mut body) in plan.new_bodies() {
        world.admit_body(ids[index], &mut body).map_err(|error| error.at("body"))?;
        trial.add_body_with_id(ids[index], Body::at(body.position))?;
    }
    join(&mut trial, plan, ids).map(drop)
}

/// Adds a plan's links, and returns the ids of the springs and of the bends.
fn join<const D: usize>(
    world: &mut World<D>,
    Plan { skeleton, material, .. }: &Plan<D>,
    ids: &[BodyId],
) -> Result<(Range<u64>, Range<u64>)> {
    let mut joiner = Joiner { world, skeleton, ids };
    let springs = joiner.springs(|_| Ok(material.spring.clone()));
    let springs = springs.map_err(|error| error.at("spring"))?;
    if let Some(gas) = &material.gas {
        joiner.gas(gas.clone()).map_err(|error| error.at("gas"))?;
    }
    let bends = match &material.bend {
        Some(bend) => joiner.bends(|_| Ok(bend.clone())).map_err(|error| error.at("bend"))?,
        None => 0..0,
    };
    Ok((springs, bends))
}

/// Joins bodies as a skeleton says. Each method returns the ids that it used.
pub struct Joiner<'a, const D: usize> {
    /// The world that has the bodies.
    pub world: &'a mut World<D>,
    /// Which to join.
    pub skeleton: &'a Skeleton<D>,
    /// The body at each index of the skeleton.
    pub ids: &'a [BodyId],
}

impl<const D: usize> Joiner<'_, D> {
    /// Adds the springs, each as `spring` describes the one at its index.
    pub fn springs(&mut self, spring: impl Fn(usize) -> Result<Spring>) -> Result<Range<u64>> {
        let first = self.world.links.springs.next_id;
        for (index, ends) in self.skeleton.links.iter().enumerate() {
            let [a, b] = ends.map(|end| self.ids[end as usize]);
            self.world.add_spring(spring(index)?.a(a).b(b))?;
        }
        Ok(first..self.world.links.springs.next_id)
    }

    /// Adds the bends, each as `bend` describes the one at its index.
    pub fn bends(&mut self, bend: impl Fn(usize) -> Result<Bend>) -> Result<Range<u64>> {
        let first = self.world.links.bends.next_id;
        for (index, row) in self.skeleton.bends.iter().enumerate() {
            let [a, b, c] = row.map(|end| self.ids[end as usize]);
            self.world.add_bend(bend(index)?.a(a).b(b).c(c))?;
        }
        Ok(first..self.world.links.bends.next_id)
    }

    /// Fills the skin with gas.
    pub fn gas(&mut self, gas: Blob) -> Result<Range<u64>> {
        let faces = (D == 3).then_some(&self.skeleton.faces[..]);
        let id = self.world.add_blob(gas.inside(self.ids, faces))?.0;
        Ok(id..id + 1)
    }
}
