//! The bodies that one might run into.

use crate::bodies::{Members, Rows};
use crate::math::{Space, clamp, max, min, sort_by};
use crate::spatial::{Entry, Grid};
use crate::{Batch, Context, Selection, Vector, Warning};

/// Up to this many bodies, each may look at all of the rest.
const SMALL_CROWD: usize = 256;
/// In a larger crowd, the default reach takes in about this many neighbours.
const NEIGHBOURS: usize = 24;
/// The bodies from which a crowd's density is judged.
const SAMPLES: usize = 5;
/// A body looks at only a sample of more than this many, so that a heap cannot stall a step.
pub(super) const MOST_SEEN: usize = 512;
/// The share of the reach over which a neighbour fades from view.
pub(super) const RIM: f32 = 0.2;

#[derive(Default)]
pub(super) struct Crowd<const D: usize> {
    members: Members,
    grid: Grid<D>,
    reach: f32,
    space: Option<Space<D>>,
}

/// The most that any of some bodies has.
#[derive(Clone, Copy, Default)]
pub(super) struct Extremes {
    pub speed: f32,
    pub radius: f32,
}

impl<const D: usize> Crowd<D> {
    /// Indexes the bodies of `of`, or all, and gives the [`reach`] of a search.
    pub fn gather(
        &mut self,
        batch: &Batch<'_, D>,
        of: Option<&Selection>,
        radius: Option<f32>,
        needs: impl FnOnce(Extremes, Extremes) -> (f32, f32),
    ) -> Option<f32> {
        let context = batch.context();
        let rows = self.members.refresh_obstacles(context.bodies, of);
        (self.reach, self.space) = (reach(batch, rows, radius, needs)?, Some(context.space));
        self.grid.build(&context.points(), rows, self.reach);
        Some(self.reach)
    }

    /// Calls `visit` with each body within reach of `point`, and the offset to it.
    #[inline]
    pub fn near(&self, point: Vector<D>, mut visit: impl FnMut(&Entry<D>, Vector<D>)) {
        let Some(space) = &self.space else { return };
        self.grid.candidates(point, |entries| {
            for entries in entries[..entries.len().min(MOST_SEEN)].chunks(64) {
                // About half are near, at random, so a branch for each would mostly be mispredicted.
                let mut near = entries.iter().enumerate().fold(0, |near, (index, entry)| {
                    let squared = space.offset(point, entry.position).length_squared();
                    near | u64::from(squared < self.reach * self.reach) << index
                });
                while near != 0 {
                    let entry = &entries[near.trailing_zeros() as usize];
                    visit(entry, space.offset(point, entry.position));
                    near &= near - 1;
                }
            }
        });
    }
}

/// How far the batch's bodies look into a crowd: `radius`, if given.
///
/// `needs` is told the top speed and size of the batch's bodies, and the present ones of the
/// crowd. It gives the widest clearance between two, and the furthest that one could matter from.
/// With no clearance, nothing can collide, and there is no search.
pub(super) fn reach<const D: usize>(
    batch: &Batch<'_, D>,
    crowd: &Rows,
    radius: Option<f32>,
    needs: impl FnOnce(Extremes, Extremes) -> (f32, f32),
) -> Option<f32> {
    let (clearance, furthest) = extremes(batch, crowd, needs);
    if clearance == 0.0 || crowd.is_empty() {
        return None;
    }
    let reach = radius.unwrap_or_else(|| match crowd.len() {
        ..=SMALL_CROWD => furthest,
        _ => min(max(neighbourhood(batch.context, batch.rows, crowd), 2.0 * clearance), furthest),
    });
    Some(clamp(reach, 1e-15, 1e15))
}

fn extremes<T, const D: usize>(
    batch: &Batch<'_, D>,
    crowd: &Rows,
    needs: impl FnOnce(Extremes, Extremes) -> T,
) -> T {
    let (mut own, mut theirs) = (Extremes::default(), Extremes::default());
    for body in batch.bodies().filter(|body| !body.is_fixed()) {
        own.speed = max(own.speed, body.cruise());
        own.radius = max(own.radius, body.radius());
    }
    for body in crowd.iter().map(|row| batch.context.view(row)) {
        theirs.speed = max(theirs.speed, body.velocity().length_squared());
        theirs.radius = max(theirs.radius, body.radius());
    }
    needs(own, Extremes { speed: theirs.speed.sqrt(), ..theirs })
}

/// The distance within which a typical observer has [`NEIGHBOURS`] of the crowd.
fn neighbourhood<const D: usize>(context: Context<'_, D>, observers: &Rows, crowd: &Rows) -> f32 {
    let places = &context.state.position;
    let mut radii: [f32; SAMPLES] = std::array::from_fn(|sample| {
        let here = places.get(observers.get((2 * sample + 1) * observers.len() / (2 * SAMPLES)));
        let mut nearest = [f32::INFINITY; NEIGHBOURS + 1];
        let (xs, lap, mut furthest) = (&places[0][..], context.space.period[0], f32::INFINITY);
        for row in crowd.iter() {
            // Nearly all fail this quick test.
            let along = (xs[row] - here[0]).abs();
            if min(along, lap - along) > furthest {
                continue;
            }
            let squared = context.offset(here, places.get(row)).length_squared();
            if squared < nearest[NEIGHBOURS] {
                let at = nearest.partition_point(|&other| other <= squared);
                nearest.copy_within(at..NEIGHBOURS, at + 1);
                nearest[at] = squared;
                furthest = nearest[NEIGHBOURS].sqrt();
            }
        }
        furthest
    });
    sort_by(&mut radii, f32::total_cmp);
    radii[SAMPLES / 2]
}

/// Falls from 1 to 0 over the [`RIM`].
#[inline]
pub(super) fn rim_fade(distance: f32, reach: f32) -> f32 {
    clamp((1.0 - distance / reach) * (1.0 / RIM), 0.0, 1.0)
}

/// Warns if the bodies are all points, which never collide, and there is no margin either.
pub(super) fn sizeless<const D: usize>(
    batch: &Batch<'_, D>,
    of: Option<&Selection>,
    margin: Option<f32>,
) -> Option<Warning> {
    let mut members = Members::default();
    let crowd = members.refresh_obstacles(batch.context.bodies, of);
    let size = extremes(batch, crowd, |own, theirs| own.radius + theirs.radius);
    (size + margin.unwrap_or(0.0) == 0.0 && !batch.rows.is_empty() && !crowd.is_empty()).then(
        || {
            let message =
                "the bodies are points, which never collide, so this force will do nothing";
            Warning::new("margin", message, "give the bodies a `radius`, or the force a `margin`")
        },
    )
}
