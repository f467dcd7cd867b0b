//! All that a world has worked out about its routes. Any of it may be dropped at any time.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::graph::{Graph, Link};
use super::refuge::Refuges;
use super::search::Search;
use super::{Floor, Planner, Point, Tolls};
use crate::collision::Scenery;
use crate::math::{greater, sort_by_key};
use crate::{BodyId, BodyView, Vector, WallId};

/// When the searches hold more bytes than this, the half that was used least lately is dropped.
const MOST_BYTES: usize = 256 << 20;
/// Their size is added up after this many have been begun, and once in each tidying.
const SEARCHES_BETWEEN_COUNTS: usize = 256;
/// What has not been used for this many steps is dropped.
const PATIENCE: u64 = 4096;
/// The most graphs that are kept. Each is for one radius, among one set of walls.
const MOST_CHARTS: usize = 256;

/// Tells one search from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GoalKey {
    /// The bits of its coordinates.
    Point([u32; 2]),
    Body(BodyId),
    /// Those of a force's `nearest`.
    Several,
}

impl GoalKey {
    pub fn point(point: Vector<2>) -> Self {
        Self::Point(point.to_array().map(f32::to_bits))
    }
}

/// Where a body is going, and what the ground costs it.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// Tells one force from another.
    pub asker: u64,
    pub key: GoalKey,
    pub goals: &'a [Point],
    pub tolls: &'a Arc<Tolls>,
}

/// A radius among a set of walls. It is good until the atlas is next tidied.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traveller(usize);

/// The floor of the bodies that pass through the same walls.
struct Storey {
    passed: Vec<WallId>,
    waymarks: Vec<Vector<2>>,
    floor: Arc<Floor>,
    /// The state of the scenery that the floor was made from.
    made_at: [u64; 3],
}

struct Chart {
    storey: usize,
    graph: Graph,
    /// Each with the step in which it was last used.
    searches: BTreeMap<(u64, GoalKey), (Search, u64)>,
    refuges: Refuges,
}

#[derive(Default)]
pub(crate) struct Atlas {
    /// The revisions of the walls and of the bounds, and the step if any wall moves.
    scenery: Option<[u64; 3]>,
    step: u64,
    /// The places in the list of the solid walls that stop only some bodies.
    choosy: Vec<usize>,
    storeys: Vec<Storey>,
    charts: Vec<Chart>,
    begun: usize,
    passed: Vec<WallId>,
    links: Vec<Link>,
}

impl Atlas {
    /// To be called before it is asked anything about a world in a new state.
    pub fn tidy<const D: usize>(
        &mut self,
        scenery: &Scenery<D>,
        dt: f64,
        revision: u64,
        step: u64,
    ) {
        let walls = &scenery.walls;
        let moment = if walls.index(dt).moving.is_empty() { 0 } else { step };
        let now = Some([walls.revision, revision, moment]);
        if std::mem::replace(&mut self.scenery, now) != now {
            let is_choosy =
                |&at: &usize| walls.list[at].is_solid() && walls.list[at].wall.on.is_some();
            self.choosy = (0..walls.list.len()).filter(is_choosy).collect();
        }
        if self.charts.len() > MOST_CHARTS || self.storeys.len() > MOST_CHARTS {
            self.charts.clear();
            self.storeys.clear();
        }
        if std::mem::replace(&mut self.step, step) / PATIENCE != step / PATIENCE {
            self.drop_searches(step.saturating_sub(PATIENCE));
            self.charts.retain(|chart| !chart.searches.is_empty());
        }
    }

    /// A disc among the walls that stop a body, or with no body among all of the solid walls.
    pub fn traveller<const D: usize>(
        &mut self,
        scenery: &Scenery<D>,
        body: Option<BodyView<'_, D>>,
        radius: f32,
        waymarks: &[Vector<2>],
    ) -> Traveller {
        let choosy = self.choosy.iter().map(|&at| &scenery.walls.list[at]);
        self.passed.clear();
        self.passed.extend(
            choosy
                .filter(|it| body.is_some_and(|body| !it.applies_to(body.bodies, body.row)))
                .map(|it| it.id),
        );
        let storey = self.storey(scenery, waymarks);
        let floor = &self.storeys[storey].floor;
        let radius = greater(radius.into(), floor.grain);
        let fresh = || Chart {
            storey,
            graph: Graph::new(floor.clone(), radius),
            searches: BTreeMap::new(),
            refuges: Refuges::default(),
        };
        let is_wanted = |chart: &Chart| chart.storey == storey && chart.graph.radius == radius;
        let at = self.charts.iter().position(is_wanted).unwrap_or_else(|| {
            self.charts.push(fresh());
            self.charts.len() - 1
        });
        let chart = &mut self.charts[at];
        if !Arc::ptr_eq(&chart.graph.floor, floor) && !chart.graph.mend(floor) {
            *chart = fresh();
        }
        Traveller(at)
    }

    fn storey<const D: usize>(&mut self, scenery: &Scenery<D>, waymarks: &[Vector<2>]) -> usize {
        let made_at = self.scenery.unwrap_or_default();
        let floor = || Arc::new(Floor::new(scenery, &self.passed, waymarks));
        match self.storeys.iter().position(|it| it.passed == self.passed && it.waymarks == waymarks)
        {
            Some(at) => {
                let storey = &mut self.storeys[at];
                if std::mem::replace(&mut storey.made_at, made_at) != made_at {
                    storey.floor = floor();
                }
                at
            }
            None => {
                let (passed, waymarks) = (self.passed.clone(), waymarks.to_vec());
                self.storeys.push(Storey { passed, waymarks, floor: floor(), made_at });
                self.storeys.len() - 1
            }
        }
    }

    /// A number that is the same whenever the solid walls are.
    pub fn fingerprint<const D: usize>(
        &mut self,
        scenery: &Scenery<D>,
        waymarks: &[Vector<2>],
    ) -> u64 {
        self.passed.clear();
        let storey = self.storey(scenery, waymarks);
        self.storeys[storey].floor.fingerprint
    }

    /// A place close to `point` at which a traveller touches no wall; or else the point itself.
    pub fn freed(&self, traveller: Traveller, point: Point) -> Point {
        let graph = &self.charts[traveller.0].graph;
        graph.floor.freed(point, graph.radius).unwrap_or(point)
    }

    /// Whether a disc of some radius can go straight from one point to another, among a traveller's walls.
    pub fn is_clear(&self, traveller: Traveller, [from, to]: [Point; 2], radius: f64) -> bool {
        let floor = &self.charts[traveller.0].graph.floor;
        floor.is_clear(from, to, greater(radius, 0.5 * floor.grain))
    }

    /// The nearest place to a goal that a traveller can reach from a free point.
    pub fn refuge(&mut self, traveller: Traveller, from: Point, goal: Point) -> Vector<2> {
        let Chart { graph, refuges, .. } = &mut self.charts[traveller.0];
        refuges.find(graph, from, goal).narrow()
    }

    pub fn planner(&mut self, traveller: Traveller, request: Request<'_>) -> Planner<'_> {
        if self.begun >= SEARCHES_BETWEEN_COUNTS {
            self.keep_within_memory();
        }
        let Request { asker, key, goals, tolls } = request;
        let Chart { graph, searches, .. } = &mut self.charts[traveller.0];
        let (search, used) = searches.entry((asker, key)).or_insert_with(|| {
            self.begun += 1;
            (Search::new(graph, goals, tolls), 0)
        });
        *used = self.step;
        search.refresh(graph, goals, tolls);
        Planner { graph, search, links: &mut self.links }
    }

    fn keep_within_memory(&mut self) {
        self.begun = 0;
        let searches = self.charts.iter().flat_map(|chart| chart.searches.values());
        if searches.clone().map(|(search, _)| search.bytes()).sum::<usize>() > MOST_BYTES {
            let mut uses: Vec<u64> = searches.map(|(_, used)| *used).collect();
            sort_by_key(&mut uses, |used| *used);
            self.drop_searches(uses[uses.len() / 2] + 1);
        }
    }

    fn drop_searches(&mut self, before: u64) {
        for chart in &mut self.charts {
            chart.searches.retain(|_, (_, used)| *used >= before);
        }
    }
}
