//! The posts for one radius, and the links between them. Each is found when it is first needed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::Floor;
use super::floor::{Corner, laps_round};
use super::geometry::{Barrier, Point, Turn, by_place};
use super::posts::{Post, posts_of};
use super::sweep::{Fan, Line, Sweep};
use crate::math::{Precise, greater};

/// When more barriers than this change at once, it starts again.
const MOST_MENDED: usize = 512;
/// It starts again when its record of changes is this much longer than its list of posts, since most
/// of what it holds is then out of use.
const LONGEST_JOURNAL: usize = 8192;
/// Each link is this much longer, in radii, so that costs always rise along a route.
const LEAST_LENGTH: f64 = 1e-4;

pub(super) const EAST: Point = Precise([1.0, 0.0]);

/// A way from a post, or from some point, to a post.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Link {
    pub to: u32,
    /// How many laps on that post is, in a world that wraps.
    pub laps: [i8; 2],
    /// Whether it goes round the corner that it starts at.
    pub is_arc: bool,
    pub length: f64,
}

/// Which way a line is travelled.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    /// By a search, which spreads from the goal.
    FromGoal,
    /// By a body, which meets the search head-on.
    ToGoal,
}

struct Node {
    post: Post,
    /// Not known until they are asked for.
    links: Option<Box<[Link]>>,
    /// How far away a wall can be, and still matter to its links.
    reach: f64,
    is_gone: bool,
    /// The posts that have had a link to it.
    callers: Vec<u32>,
}

pub(super) struct Graph {
    pub floor: Arc<Floor>,
    pub radius: f64,
    nodes: Vec<Node>,
    /// The posts of each corner that has been looked at, by the bits of its centre as `f32`s.
    corners: BTreeMap<[u32; 2], (Corner, Range<u32>)>,
    /// The same by the floor's own numbers, which is quicker.
    by_number: Vec<Option<Range<u32>>>,
    /// Each post that has gone, or whose links have changed, or that has lost a link to it, in order. Searches mend themselves by it.
    pub journal: Vec<u32>,
    /// Rises whenever the floor changes.
    pub version: u64,
    sweep: Sweep,
}

fn key(center: Point) -> [u32; 2] {
    center.narrow().to_array().map(f32::to_bits)
}

impl Graph {
    pub fn new(floor: Arc<Floor>, radius: f64) -> Self {
        Self {
            by_number: vec![None; floor.corners.len()],
            floor,
            radius,
            nodes: Vec::new(),
            corners: BTreeMap::new(),
            journal: Vec::new(),
            version: 0,
            sweep: Sweep::default(),
        }
    }

    /// How many posts it has ever had.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub fn post(&self, id: u32) -> &Post {
        &self.nodes[id as usize].post
    }

    pub fn is_gone(&self, id: u32) -> bool {
        self.nodes[id as usize].is_gone
    }

    /// Every post that has a link to this one, and some that once had.
    pub fn callers(&self, id: u32) -> &[u32] {
        &self.nodes[id as usize].callers
    }

    pub fn reach(&self, id: u32) -> f64 {
        self.nodes[id as usize].reach
    }

    /// The posts of the corner at a place, if there is one.
    pub fn posts_at(&mut self, center: Point) -> Range<u32> {
        if let Some((_, posts)) = self.corners.get(&key(center)) {
            return posts.clone();
        }
        // In a world that wraps, the place may have been rounded to an `f32`.
        let mut found = None;
        self.floor.tree.near(center, 1e-6 * center.largest(), |part| {
            let mut corners = part.corners.into_iter().flatten();
            found = corners
                .find(|&at| key(self.floor.corners[at as usize].center) == key(center))
                .or(found);
        });
        found.map_or(0..0, |corner| self.posts_of_number(corner))
    }

    fn posts_of_number(&mut self, number: u32) -> Range<u32> {
        if let Some(posts) = &self.by_number[number as usize] {
            return posts.clone();
        }
        let Self { floor, nodes, corners, radius, .. } = self;
        let corner = floor.corners[number as usize];
        let corner = Corner { center: floor.home(corner.center), ..corner };
        let (_, posts) = corners.entry(key(corner.center)).or_insert_with(|| {
            let first = nodes.len() as u32;
            let node =
                |post| Node { post, links: None, reach: 0.0, is_gone: false, callers: Vec::new() };
            nodes.extend(posts_of(floor, corner, *radius).into_iter().map(node));
            (corner, first..nodes.len() as u32)
        });
        self.by_number[number as usize] = Some(posts.clone());
        posts.clone()
    }

    /// The post at which a search meets a line with some heading, turning to one `side`.
    pub fn post_touched(&self, mut posts: Range<u32>, side: f64, heading: Point) -> Option<u32> {
        let normal = heading.perpendicular() * -side;
        posts.find(|&id| self.post(id).side == side && self.post(id).covers(normal))
    }

    /// Adds the links that lead from a point. It gives the distance beyond which no wall mattered.
    pub fn links_from(&mut self, point: Point, way: Way, links: &mut Vec<Link>) -> f64 {
        self.sweep_fans(&Fan::all_round(point, EAST), point, way, links)
    }

    /// Finds the links of a post, if they are not known.
    #[inline]
    pub fn explore(&mut self, id: u32) {
        if self.nodes[id as usize].links.is_none() {
            self.find_links(id, &[]);
        }
    }

    /// The links of a post, once it has been explored.
    #[inline(always)]
    pub fn links(&self, id: u32) -> &[Link] {
        self.nodes[id as usize].links.as_deref().unwrap_or_default()
    }

    fn find_links(&mut self, id: u32, before: &[Link]) {
        let post = *self.post(id);
        let first = id - u32::from(post.index);
        let length = 2.0 * post.half * post.radius + LEAST_LENGTH * self.radius;
        let arc = |index, length| Link {
            to: first + u32::from(index),
            laps: [0; 2],
            is_arc: true,
            length,
        };
        // No taut route goes back along an arc. But one whose line a sweep left out may have to.
        let back = post.back.map(|index| arc(index, length + post.radius));
        let mut links =
            Vec::from_iter(post.onward.map(|index| arc(index, length)).into_iter().chain(back));
        let (fans, count) = fans_of(&post);
        let reach = self.sweep_fans(&fans[..count], post.place(), Way::FromGoal, &mut links);
        for link in links.iter().filter(|link| before.iter().all(|old| old.to != link.to)) {
            self.nodes[link.to as usize].callers.push(id);
        }
        let node = &mut self.nodes[id as usize];
        node.links = Some(links.into());
        node.reach = reach;
    }

    /// Adds the links from a point, or a post's place, that lie in some fans.
    pub fn sweep_fans(
        &mut self,
        fans: &[Fan],
        from: Point,
        way: Way,
        links: &mut Vec<Link>,
    ) -> f64 {
        let floor = self.floor.clone();
        let mut sweep = std::mem::take(&mut self.sweep);
        let mut reach = 0.0;
        for fan in fans {
            let mattered = sweep.run(&floor, self.radius, fan, &mut |line| {
                self.link_along(from, way, line).map(|link| links.push(link)).is_some()
            });
            reach = greater(reach, mattered);
        }
        self.sweep = sweep;
        reach
    }

    fn link_along(&mut self, from: Point, way: Way, line: Line) -> Option<Link> {
        let posts = self.posts_of_number(line.corner);
        let sign = if way == Way::FromGoal || line.turn.radius == 0.0 { 1.0 } else { -1.0 };
        let to = self.post_touched(posts, sign * line.turn.radius.signum(), line.heading * sign)?;
        let post = self.post(to);
        let laps = self.floor.laps(post.center, line.turn.center);
        let length = (post.place() + self.floor.shift(laps) - from).length();
        Some(Link { to, laps, is_arc: false, length: length + LEAST_LENGTH * self.radius })
    }

    /// Takes a new floor, and mends what its changes touch. It gives `false` if there were too many,
    /// and then the graph is of no more use.
    pub fn mend(&mut self, floor: &Arc<Floor>) -> bool {
        let old = std::mem::replace(&mut self.floor, floor.clone());
        let mut changed = differences(&old.barriers, &floor.barriers);
        if old.fences != floor.fences
            || old.space != floor.space
            || changed.len() > MOST_MENDED
            || self.journal.len() > LONGEST_JOURNAL + self.nodes.len() / 2
        {
            return false;
        }
        self.version += 1;
        self.by_number.clear();
        self.by_number.resize(floor.corners.len(), None);
        self.drop_changed_corners(&mut changed);
        for id in 0..self.nodes.len() as u32 {
            if self.sees_any(id, &changed) {
                let before = self.nodes[id as usize].links.take().unwrap_or_default();
                self.find_links(id, &before);
                let now = self.nodes[id as usize].links.as_deref().unwrap_or_default();
                if *before != *now {
                    let cut = before.iter().filter(|link| !now.contains(link));
                    self.journal.extend(cut.map(|link| link.to).chain([id]));
                }
            }
        }
        true
    }

    /// Forgets each corner whose posts would now be different, and adds it to what has changed.
    fn drop_changed_corners(&mut self, changed: &mut Vec<Barrier>) {
        let Self { floor, nodes, corners, journal, radius, .. } = self;
        let barriers = changed.len();
        corners.retain(|_, (corner, posts)| {
            let thickness = corner.thickness.unwrap_or(0.0);
            let is_near = |it: &Barrier| it.gap(corner.center) <= 2.0 * *radius + thickness;
            if !changed[..barriers].iter().any(is_near) {
                return true;
            }
            let known = &mut nodes[posts.start as usize..posts.end as usize];
            let now = floor.corners.binary_search_by(|it| by_place(it.center, corner.center));
            if now.is_ok_and(|at| floor.corners[at] == *corner)
                && posts_of(floor, *corner, *radius).iter().eq(known.iter().map(|it| &it.post))
            {
                return true;
            }
            for node in known {
                node.is_gone = true;
                journal.extend(node.links.take().iter().flatten().map(|link| link.to));
            }
            journal.extend(posts.clone());
            let copies = laps_round(&floor.space);
            changed.extend(
                copies.map(|laps| Barrier::disc(corner.center + floor.shift(laps), thickness)),
            );
            false
        });
    }

    /// Whether the links of a post are known, and may depend on any of some barriers.
    fn sees_any(&self, id: u32, barriers: &[Barrier]) -> bool {
        let Node { post, links: Some(_), reach, .. } = &self.nodes[id as usize] else {
            return false;
        };
        barriers.iter().any(|barrier| {
            barrier.gap(post.center) <= reach + 2.0 * self.radius && {
                let (fans, count) = fans_of(post);
                fans[..count].iter().any(|fan| fan.may_touch(barrier, self.radius))
            }
        })
    }
}

/// The fans of the lines that leave a post, and how many of the five it uses.
fn fans_of(post: &Post) -> ([Fan; 5], usize) {
    if post.radius == 0.0 {
        return (Fan::all_round(post.center, EAST), 5);
    }
    let turn = Turn { center: post.center, radius: post.side * post.radius };
    ([Fan::new(turn, post.normal.perpendicular() * post.side, post.edge); 5], 1)
}

/// Those that are in just one of two lists in order.
fn differences(old: &[Barrier], new: &[Barrier]) -> Vec<Barrier> {
    let mut changed = Vec::new();
    let mut new = new.iter().peekable();
    for barrier in old {
        changed.extend(std::iter::from_fn(|| new.next_if(|it| it.order(barrier).is_lt())));
        changed.extend(new.next_if_eq(&barrier).is_none().then_some(barrier));
    }
    changed.extend(new);
    changed
}
