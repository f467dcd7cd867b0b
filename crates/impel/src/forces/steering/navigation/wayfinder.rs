//! What the bodies of one `navigate` force have in common in a step: goals, sizes and the cost of ground.

use std::sync::Arc;

use super::Navigate;
use super::journey::stamp;
use crate::bodies::{Destination, Members};
use crate::forces::nearest::NearestIndex;
use crate::math::{Hasher, Space, max};
use crate::routes::{Atlas, GoalKey, Point, Toll, Tolls};
use crate::{Batch, BodyView, Context, Random, Region, Target, Vector};

/// Up to this many radii are each routed as they are. Each needs a graph of its own.
const MOST_SIZES: usize = 12;

/// A body stops a hair short of walls, so a gap must be this much wider than it is.
const ELBOW_ROOM: f32 = 1.006;

/// With more, a radius is rounded up to 16 sizes for each doubling, and so by at most 6%.
pub(super) fn rounded_up(radius: f32) -> f32 {
    const DROPPED: u32 = (1 << 19) - 1;
    f32::from_bits((radius.to_bits() + DROPPED) & !DROPPED)
}

/// Kept from step to step, only to save work.
#[derive(Default)]
pub(super) struct Workbench<const D: usize> {
    exits: Members,
    index: NearestIndex<D>,
    places: Vec<Point>,
    list: Vec<Toll>,
    tolls: Arc<Tolls>,
    waymarks: Vec<Vector<2>>,
    /// The priced regions that the waymarks are of, and a hash of all the tolls.
    marked: Vec<Toll>,
    tolls_hash: u64,
    sizes: Vec<f32>,
}

/// Where one body is going.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    Point(Vector<2>),
    Row(usize),
    /// The quickest of the force's `nearest`.
    Several,
}

pub(super) struct Wayfinder<'a, const D: usize> {
    pub force: &'a Navigate<D>,
    pub context: Context<'a, D>,
    pub space: Space<2>,
    bench: &'a Workbench<D>,
    /// The row of a `target` that is one body.
    target: Option<usize>,
    pub has_jams: bool,
}

impl<'a, const D: usize> Wayfinder<'a, D> {
    pub fn new<'b: 'a>(
        force: &'a Navigate<D>,
        batch: &Batch<'b, D>,
        bench: &'a mut Workbench<D>,
    ) -> Self {
        let context = batch.context();
        let mut target = None;
        bench.places.clear();
        match &force.target {
            Some(Target::Body(key)) => target = context.bodies.find(key),
            Some(Target::Nearest(selection)) => {
                let rows = bench.exits.refresh(context.bodies, Some(selection)).iter();
                bench.places.extend(
                    rows.map(|row| Point::from(context.view(row).position().resize::<2>())),
                );
                bench.index.build(context, selection, batch.rows.len());
            }
            _ => {}
        }
        let jams = if force.crowding > 0.0 { &batch.notes.jams[..] } else { &[] };
        bench.list.clear();
        bench
            .list
            .extend(force.costs.iter().map(|it| Toll { region: flat(&it.region), cost: it.cost }));
        if bench.marked != bench.list {
            bench.marked.clone_from(&bench.list);
            bench.waymarks.clear();
            bench.marked.iter().for_each(|toll| toll.add_waymarks(&mut bench.waymarks));
        }
        bench.list.extend(jams.iter().map(|jam| {
            let half = Vector::new([0.5 * jam.side; 2]);
            let region = Region::boxed(jam.center - half, jam.center + half);
            Toll { region, cost: 1.0 + force.crowding * jam.delay }
        }));
        if bench.tolls.list != bench.list {
            bench.tolls = Arc::new(Tolls::new(bench.list.clone()));
            bench.tolls_hash = bench.tolls.hash();
        }
        bench.sizes.clear();
        for (_, run) in batch.members.runs() {
            for (radius, is_fixed) in
                context.bodies.radius[run.clone()].iter().zip(&context.bodies.fixed[run])
            {
                let is_known = bench
                    .sizes
                    .iter()
                    .fold(*is_fixed, |is_known, size| is_known | (size == radius));
                if !is_known && bench.sizes.len() <= MOST_SIZES {
                    bench.sizes.push(*radius);
                }
            }
        }
        let space = context.space.flat();
        Self { force, context, space, bench, target, has_jams: !jams.is_empty() }
    }

    pub fn tolls(&self) -> &Arc<Tolls> {
        &self.bench.tolls
    }

    pub fn waymarks(&self) -> &[Vector<2>] {
        &self.bench.waymarks
    }

    /// The radius that a body is routed as.
    pub fn size(&self, body: BodyView<'_, D>) -> f32 {
        let radius = if self.bench.sizes.len() > MOST_SIZES {
            rounded_up(body.radius())
        } else {
            body.radius()
        };
        radius * ELBOW_ROOM
    }

    #[inline(always)]
    pub fn aim(&self, row: usize) -> Option<Aim> {
        let other = |other: usize| (other != row).then_some(Aim::Row(other));
        match &self.force.target {
            None => match self.context.bodies.destination(row)? {
                Destination::Point(point) => Some(Aim::Point(point.resize())),
                Destination::Row(row) => Some(Aim::Row(row)),
            },
            Some(Target::Point(point)) => Some(Aim::Point(point.resize())),
            Some(Target::Body(_)) => other(self.target?),
            // A search from the whole group would lead one of its members to itself.
            Some(Target::Nearest(_)) if self.bench.exits.rows().position(row).is_some() => {
                other(self.nearest_exit(self.place_of(row), row)?)
            }
            Some(Target::Nearest(_)) => (!self.bench.places.is_empty()).then_some(Aim::Several),
        }
    }

    #[inline(never)]
    fn nearest_exit(&self, point: Vector<2>, except: usize) -> Option<usize> {
        self.bench.index.nearest(&self.context.space, point.resize(), except)
    }

    #[inline]
    pub fn place_of(&self, row: usize) -> Vector<2> {
        self.context.view(row).position().resize()
    }

    /// Where the goal is now and how large, for a route that ends near `end`.
    #[inline]
    pub fn goal(&self, aim: Aim, end: Vector<2>) -> (Vector<2>, f32) {
        let of_row = |row: usize| (self.place_of(row), self.context.bodies.radius[row]);
        match aim {
            Aim::Point(point) => (point, 0.0),
            Aim::Row(row) => of_row(row),
            Aim::Several => self.nearest_exit(end, usize::MAX).map_or((end, 0.0), of_row),
        }
    }

    /// The distance from a goal of some radius at which a body has arrived.
    #[inline]
    pub fn arrival(&self, body: BodyView<'_, D>, radius: f32) -> f32 {
        max(self.force.within, body.radius() + radius + body.bodies.leeway(body.row))
    }

    /// The key of the search for an aim, and its one goal unless it has several.
    pub fn search_for(&self, aim: Aim) -> (GoalKey, Option<Point>) {
        match aim {
            Aim::Point(point) => (GoalKey::point(point), Some(point.into())),
            Aim::Row(row) => {
                (GoalKey::Body(self.context.bodies.id[row]), Some(self.place_of(row).into()))
            }
            Aim::Several => (GoalKey::Several, None),
        }
    }

    pub fn several(&self) -> &[Point] {
        &self.bench.places
    }

    /// A number that changes when a body is given another goal.
    #[inline]
    pub fn goal_stamp(&self, aim: Aim) -> u32 {
        stamp(mixed(match aim {
            Aim::Point(point) => bits(point),
            Aim::Row(row) => !self.context.bodies.id[row].0,
            Aim::Several => 1,
        }))
    }

    /// A number that changes with the walls, the costs, and the places of the force's `nearest`.
    pub fn map_hash(&self, atlas: &mut Atlas) -> u64 {
        let mut hasher = Hasher::default();
        hasher.word(atlas.fingerprint(self.context.scenery, self.waymarks()));
        hasher.word(self.bench.tolls_hash);
        hasher.numbers(self.bench.places.iter().flat_map(|place| place.narrow().to_array()));
        hasher.finish()
    }

    /// Likewise for one body, with the place of a goal that can move.
    #[inline]
    pub fn map_stamp(&self, map_hash: u64, aim: Aim) -> u32 {
        stamp(if let Aim::Row(row) = aim {
            map_hash ^ mixed(bits(self.place_of(row)))
        } else {
            map_hash
        })
    }
}

#[inline]
fn bits(point: Vector<2>) -> u64 {
    u64::from(point.x().to_bits()) << 32 | u64::from(point.y().to_bits())
}

#[inline]
fn mixed(bits: u64) -> u64 {
    Random::new(bits).bits()
}

fn flat<const D: usize>(region: &Region<D>) -> Region<2> {
    let (low, high) = region.corners();
    match region.as_round() {
        Some((center, radius)) => Region::round(center.resize::<2>(), radius),
        None => Region::boxed(low.resize::<2>(), high.resize::<2>()),
    }
}
