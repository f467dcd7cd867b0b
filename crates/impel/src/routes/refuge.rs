//! The nearest that a body can get to a goal that it cannot reach.
//!
//! That place is against a wall. So it tries the nearest place beside each wall, in order of distance
//! from the goal, until it finds one on the body's own island: the part of the floor that it can reach.

use super::geometry::{Barrier, Point, by_place};
use super::graph::{Graph, Link, Way};
use super::posts::Post;
use super::tree::{EMPTY, extent, overlap, union};
use crate::math::{lesser, sort_by};

/// The most places that it tries, so that a finely drawn wall cannot stall a step.
const MOST_TRIES: usize = 1024;
/// The most answers that it remembers.
const MOST_KEPT: usize = 64;

#[derive(Default)]
pub(super) struct Refuges {
    /// The version of the graph that the rest is true of.
    version: u64,
    /// The island of each post that has been given one.
    island_of: Vec<Option<u32>>,
    /// For each island, the box round all that can be seen from its posts, and those posts.
    islands: Vec<([Point; 2], Vec<u32>)>,
    /// An island, a goal and the answer.
    kept: Vec<(u32, Point, Point)>,
}

impl Refuges {
    /// The nearest place to `goal` that can be reached from a free point.
    pub fn find(&mut self, graph: &mut Graph, from: Point, goal: Point) -> Point {
        if self.version != graph.version {
            *self = Self { version: graph.version, ..Self::default() };
        }
        let mut links = Vec::new();
        let reach = graph.links_from(from, Way::FromGoal, &mut links);
        let Some(link) = links.first() else {
            // With no corner to go round, all of its island is in plain sight.
            let area = extent(&Barrier::disc(from, reach));
            let is_reached =
                |graph: &mut Graph, place| graph.floor.is_clear(from, place, graph.radius);
            return nearest(graph, area, goal, from, is_reached);
        };
        let island = self.island(graph, link.to);
        if let Some(&(.., place)) = self.kept.iter().find(|it| (it.0, it.1) == (island, goal)) {
            return place;
        }
        let (area, posts) = &self.islands[island as usize];
        let places = posts.iter().map(|&post| graph.post(post).place());
        let fallback = places.min_by(|&a, &b| nearer(goal, a, b)).unwrap_or(from);
        let place = nearest(graph, *area, goal, fallback, |graph, place| {
            links.clear();
            graph.links_from(place, Way::ToGoal, &mut links);
            links
                .iter()
                .any(|link: &Link| self.island_of.get(link.to as usize) == Some(&Some(island)))
        });
        if self.kept.len() == MOST_KEPT {
            self.kept.remove(0);
        }
        self.kept.push((island, goal, place));
        place
    }

    fn island(&mut self, graph: &mut Graph, first: u32) -> u32 {
        self.island_of.resize(graph.len(), None);
        if let Some(island) = self.island_of[first as usize] {
            return island;
        }
        let island = self.islands.len() as u32;
        self.island_of[first as usize] = Some(island);
        let mut posts = vec![first];
        let mut area = EMPTY;
        let mut done = 0;
        while let Some(&post) = posts.get(done) {
            done += 1;
            graph.explore(post);
            self.island_of.resize(graph.len(), None);
            let sight = graph.reach(post) + 2.0 * graph.radius;
            area = union(area, extent(&Barrier::disc(graph.post(post).center, sight)));
            // Each post of an arc leads to all the rest, if a body may turn back.
            let Post { center, arc, .. } = *graph.post(post);
            let on_arc = graph.posts_at(center).filter(|&other| graph.post(other).arc == arc);
            for other in on_arc.chain(graph.links(post).iter().map(|link| link.to)) {
                if self.island_of[other as usize].replace(island) != Some(island) {
                    posts.push(other);
                }
            }
        }
        self.islands.push((area, posts));
        island
    }
}

fn nearer(goal: Point, a: Point, b: Point) -> std::cmp::Ordering {
    (a - goal).length().total_cmp(&(b - goal).length()).then(by_place(a, b))
}

/// The nearest place to a goal, beside a wall in `area`, that is reached and is better than `best`.
fn nearest(
    graph: &mut Graph,
    area: [Point; 2],
    goal: Point,
    mut best: Point,
    mut is_reached: impl FnMut(&mut Graph, Point) -> bool,
) -> Point {
    let floor = graph.floor.clone();
    let radius = graph.radius;
    let mut places = Vec::new();
    for barrier in floor.barriers.iter().filter(|it| overlap(extent(it), area)) {
        let on = barrier.nearest(goal);
        let [a, b] = barrier.ends;
        let side = if a == b { goal - on } else { (b - a).perpendicular() };
        let side = side.direction_and_length().0 * (barrier.thickness + radius);
        // At the very end of a wall, the next wall would push the place to either side of itself.
        let inward = ((a + b) * 0.5 - on).direction_and_length();
        let on =
            if barrier.ends.contains(&on) { on + inward.0 * lesser(inward.1, radius) } else { on };
        places.extend([on + side, on - side]);
    }
    for (gap, inward) in floor.fences.iter().map(|fence| fence.gap(goal)) {
        places.push(goal + inward * (radius - gap));
    }
    places.retain(|&place| nearer(goal, place, best).is_lt());
    sort_by(&mut places, |&a, &b| nearer(goal, a, b));
    for place in places.into_iter().take(MOST_TRIES) {
        if nearer(goal, place, best).is_ge() {
            break;
        }
        if let Some(place) = floor.freed(place, radius)
            && nearer(goal, place, best).is_lt()
            && is_reached(graph, floor.home(place))
        {
            best = place;
        }
    }
    floor.home(best)
}
