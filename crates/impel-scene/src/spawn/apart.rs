//! `apart`: moves the bodies of a `scatter` clear of all else, once the walls are there.

use impel::internal::{self, Scattering};
use impel::{BlobId, BodyId, Error, Region, Vector, World};

use super::joints::Joint;
use super::{Spawned, Streams};

/// What a `scatter` with `apart` leaves to be done. It is in 3D so that [`Spawned`] needs no dimension.
#[derive(Clone, Debug)]
pub(crate) struct Apart {
    region: Region<3>,
    swirl: f32,
}

impl Apart {
    pub fn new<const D: usize>(region: &Region<D>, swirl: f32) -> Self {
        Self { region: resized(region), swirl }
    }
}

fn resized<const D: usize, const N: usize>(region: &Region<D>) -> Region<N> {
    let (low, high) = region.corners();
    match region.as_round() {
        Some((center, radius)) => Region::round(center.resize(), radius),
        None => Region::boxed(low.resize(), high.resize()),
    }
}

/// Moves the bodies of all the `new` spawns that ask for it, together. An error comes with the index of
/// the one to blame. The jellies of the `old` spawns are in the way too.
pub(crate) fn separate<const D: usize>(
    world: &mut World<D>,
    new: &[(&Spawned, Streams)],
    old: &[Spawned],
) -> Result<(), (usize, Error)> {
    let (mut asking, mut scatterings) = (Vec::new(), Vec::new());
    for (index, (spawned, streams)) in new.iter().enumerate() {
        let Some(Apart { region, swirl }) = &spawned.apart else { continue };
        let ids = spawned.bodies.clone().map(BodyId::from_number).collect();
        scatterings.push(Scattering { ids, region: resized(region), random: streams.apart() });
        asking.push((index, *swirl));
    }
    if asking.is_empty() {
        return Ok(());
    }
    let all = new.iter().map(|(spawned, _)| *spawned).chain(old);
    let joints = all.filter(|spawned| !spawned.fillings.is_empty()).flat_map(|jelly| &jelly.joints);
    let blobs = joints.filter(|(joint, _)| *joint == Joint::Gas).flat_map(|(_, ids)| ids.clone());
    let jellies = Vec::from_iter(blobs.map(BlobId::from_number));
    let places = internal::places_apart(world, &scatterings, &jellies);
    let mut places = places.map_err(|(at, error)| (asking[at].0, error))?.into_iter();
    for (&(index, swirl), scattering) in asking.iter().zip(&scatterings) {
        for (id, place) in places.by_ref().take(scattering.ids.len()) {
            shift(world, id, place, swirl).map_err(|error| (index, error))?;
        }
    }
    Ok(())
}

/// Moves a body, and gives it the part of the swirl that belongs to its new place.
fn shift<const D: usize>(
    world: &mut World<D>,
    id: BodyId,
    place: Vector<D>,
    swirl: f32,
) -> impel::Result<()> {
    let Some(body) = world.body(id).filter(|body| body.position() != place) else { return Ok(()) };
    let velocity = body.velocity() + (place - body.position()).perpendicular() * swirl;
    world.set_position(id, place)?;
    world.set_velocity(id, velocity)
}
