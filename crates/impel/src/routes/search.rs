//! The cost from each post to the nearest of some goals.
//!
//! It is A*, run backward from the goals and toward the first body that asked. It goes only as far as
//! it must, and takes up again for the next body. A cost is a sum in a fixed order along the best
//! route, so it does not depend on how far the search has gone, or on what it has had to mend.

use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Tolls;
use super::floor::shortest;
use super::geometry::Point;
use super::graph::{Graph, Link, Way};
use super::tree::{EMPTY, union};
use crate::math::greater;

/// Labels are stored in pages of this many posts, so that a short search takes little memory.
const PAGE: usize = 32;
const NO_PAGE: u32 = u32::MAX;
/// The guess at the cost to come is cut by this, so that every step of a route raises the total.
const MODESTY: f64 = 0.999;
/// How many posts it takes between looks at whether it has gone far enough.
const STRIDE: usize = 8;

/// Where a route goes next from a post.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Next {
    Post(u32),
    Goal(u32),
}

/// The best that is known of a post.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub cost: f64,
    pub next: Next,
    /// As in the link that leads here from `next`. The route goes the other way.
    pub laps: [i8; 2],
    pub is_arc: bool,
    /// Whether its links have yet to be followed at this cost.
    is_open: bool,
}

const UNKNOWN: Label =
    Label { cost: f64::INFINITY, next: Next::Goal(0), laps: [0; 2], is_arc: false, is_open: false };

pub(super) struct Search {
    /// The goals as they were given, and the free place that stands for each, if there is one.
    pub goals: Vec<Point>,
    pub ends: Vec<Option<Point>>,
    pub tolls: Arc<Tolls>,
    /// The version of the graph that it is true of, and the length of the journal then.
    version: u64,
    journal_read: usize,
    /// What it heads toward. Until it is asked, it has not begun.
    focus: Option<Point>,
    /// The links from the ends, each with the number of its goal.
    seeds: Vec<(u32, Link)>,
    pages: Vec<u32>,
    labels: Vec<Label>,
    /// The complement of the bits of each open post's total. Some entries are out of date.
    queue: BinaryHeap<(u64, u32)>,
    /// The box round the ends and every post that it has priced.
    area: [Point; 2],
}

impl Search {
    pub fn new(graph: &Graph, goals: &[Point], tolls: &Arc<Tolls>) -> Self {
        Self {
            goals: goals.to_vec(),
            ends: ends_of(graph, goals),
            tolls: tolls.clone(),
            version: graph.version,
            journal_read: 0,
            focus: None,
            seeds: Vec::new(),
            pages: Vec::new(),
            labels: Vec::new(),
            queue: BinaryHeap::new(),
            area: EMPTY,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.pages.capacity() * size_of::<u32>()
            + self.labels.capacity() * size_of::<Label>()
            + self.queue.capacity() * size_of::<(u64, u32)>()
            + self.seeds.capacity() * size_of::<(u32, Link)>()
    }

    /// Makes it true of the graph, goals and tolls as they are now.
    pub fn refresh(&mut self, graph: &mut Graph, goals: &[Point], tolls: &Arc<Tolls>) {
        let is_repriced = !Arc::ptr_eq(tolls, &self.tolls);
        if self.goals != goals
            || (is_repriced && self.tolls.differ_within(tolls, self.area))
            || (self.version != graph.version && self.ends != ends_of(graph, goals))
        {
            *self = Self::new(graph, goals, tolls);
        } else if is_repriced {
            self.tolls = tolls.clone();
        }
        if std::mem::replace(&mut self.version, graph.version) != graph.version
            && self.focus.is_some()
        {
            self.mend(graph);
        }
    }

    #[inline(always)]
    pub fn label(&self, post: u32) -> &Label {
        match self.pages.get(post as usize / PAGE) {
            Some(&page) if page != NO_PAGE => &self.labels[page as usize + post as usize % PAGE],
            _ => &UNKNOWN,
        }
    }

    fn label_mut(&mut self, post: u32) -> &mut Label {
        let number = post as usize / PAGE;
        if self.pages.len() <= number {
            self.pages.resize(number + 1, NO_PAGE);
        }
        if self.pages[number] == NO_PAGE {
            self.pages[number] = self.labels.len() as u32;
            self.labels.extend([UNKNOWN; PAGE]);
        }
        &mut self.labels[self.pages[number] as usize + post as usize % PAGE]
    }

    /// Of some links from `from`, whose lengths are their costs, the one that starts the cheapest route,
    /// and that route's cost. It must be less than `to_beat`.
    pub fn best(
        &mut self,
        graph: &mut Graph,
        from: Point,
        links: &[Link],
        to_beat: f64,
    ) -> Option<(Link, f64)> {
        if self.focus.is_none() {
            self.focus = Some(from);
            self.journal_read = graph.journal.len();
            self.find_seeds(graph);
            self.sow(graph);
        }
        let mut lead = None;
        loop {
            let mut best: Option<(Link, f64)> = None;
            for link in links {
                let cost = link.length + self.label(link.to).cost;
                let wins_tie = |(old, _): (Link, f64)| {
                    graph
                        .post(link.to)
                        .order(graph.post(old.to))
                        .then(link.laps.cmp(&old.laps))
                        .is_lt()
                };
                let least = best.map_or(to_beat, |best| best.1);
                if cost < least || (cost == least && best.is_some_and(wins_tie)) {
                    best = Some((*link, cost));
                }
            }
            let Some(&(total, _)) = self.queue.peek() else { return best };
            // A post that is not settled costs at least the least open total, less its own guess.
            let lead = *lead.get_or_insert_with(|| {
                let leads = links.iter().map(|link| self.guess(graph, link.to) - link.length);
                leads.fold(f64::NEG_INFINITY, greater)
            });
            if links.is_empty() || f64::from_bits(!total) - lead > best.map_or(to_beat, |it| it.1) {
                return best;
            }
            (0..STRIDE).for_each(|_| self.take_one(graph));
        }
    }

    /// No more than the cost from a post to the focus.
    #[inline]
    fn guess(&self, graph: &Graph, post: u32) -> f64 {
        let offset = graph.post(post).place() - self.focus.unwrap_or_default();
        shortest(&graph.floor.space, offset).length() * self.tolls.cheapest() * MODESTY
    }

    fn open(&mut self, graph: &Graph, post: u32) {
        let label = self.label_mut(post);
        label.is_open = true;
        let total = label.cost + self.guess(graph, post);
        self.queue.push((!total.to_bits(), post));
    }

    fn take_one(&mut self, graph: &mut Graph) {
        let Some((_, post)) = self.queue.pop() else { return };
        if !std::mem::take(&mut self.label_mut(post).is_open) {
            return;
        }
        graph.explore(post);
        let cost = self.label(post).cost;
        let from = graph.post(post).place();
        for link in graph.links(post) {
            self.offer(graph, (Next::Post(post), from, cost), link);
        }
    }

    /// Offers the post at the end of a link a route by way of its start.
    #[inline]
    fn offer(&mut self, graph: &Graph, (next, from, so_far): (Next, Point, f64), link: &Link) {
        let old = *self.label(link.to);
        if so_far + link.length * self.tolls.cheapest() > old.cost {
            return;
        }
        let place = graph.post(link.to).place() + graph.floor.shift(link.laps);
        self.area = union(self.area, union([from; 2], [place; 2]));
        // Even where rounding would lose a link, it must cost something, or a route could loop.
        let cost = greater(so_far + self.tolls.cost(from, place, link.length), so_far.next_up());
        let wins_tie = || {
            let order = match (next, old.next) {
                (Next::Post(new), Next::Post(old)) => graph.post(new).order(graph.post(old)),
                (Next::Goal(new), Next::Goal(old)) => new.cmp(&old),
                (Next::Goal(_), _) => return true,
                (Next::Post(_), _) => return false,
            };
            order.then(link.laps.cmp(&old.laps)).is_lt()
        };
        if cost < old.cost || (cost == old.cost && wins_tie()) {
            *self.label_mut(link.to) =
                Label { cost, next, laps: link.laps, is_arc: link.is_arc, ..old };
            if cost < old.cost {
                self.open(graph, link.to);
            }
        }
    }

    pub fn place_of(&self, graph: &Graph, next: Next) -> Point {
        match next {
            Next::Post(post) => graph.post(post).place(),
            Next::Goal(goal) => self.ends[goal as usize].unwrap_or_default(),
        }
    }

    fn find_seeds(&mut self, graph: &mut Graph) {
        self.seeds.clear();
        let mut links = Vec::new();
        for (end, goal) in self.ends.iter().zip(0..) {
            end.map(|end| graph.links_from(end, Way::FromGoal, &mut links));
            self.seeds.extend(links.drain(..).map(|link| (goal, link)));
        }
    }

    fn sow(&mut self, graph: &Graph) {
        for at in 0..self.seeds.len() {
            let (goal, link) = self.seeds[at];
            let next = Next::Goal(goal);
            self.offer(graph, (next, self.place_of(graph, next), 0.0), &link);
        }
    }

    /// Forgets each route that uses a link that has gone, and opens the posts that may lead to better.
    fn mend(&mut self, graph: &mut Graph) {
        let mut doubtful: Vec<u32> = self.seeds.iter().map(|(_, link)| link.to).collect();
        self.find_seeds(graph);
        let news = &graph.journal[std::mem::replace(&mut self.journal_read, graph.journal.len())..];
        doubtful.extend(news);
        doubtful
            .retain(|&post| self.label(post).cost.is_finite() && !self.has_its_link(graph, post));

        let mut lost = Vec::new();
        while let Some(post) = doubtful.pop() {
            if std::mem::replace(self.label_mut(post), UNKNOWN).cost.is_finite() {
                lost.push(post);
                let led_to = graph.links(post).iter().map(|link| link.to);
                doubtful.extend(led_to.filter(|&to| self.label(to).next == Next::Post(post)));
            }
        }
        for &post in news.iter().chain(lost.iter().flat_map(|&post| graph.callers(post))) {
            let label = self.label(post);
            if label.cost.is_finite() && !label.is_open {
                self.open(graph, post);
            }
        }
        self.sow(graph);
    }

    /// Whether a post is still there, with the link by which its route leaves it.
    fn has_its_link(&self, graph: &Graph, post: u32) -> bool {
        let label = self.label(post);
        let is_own = |link: &Link| (link.to, link.laps) == (post, label.laps);
        !graph.is_gone(post)
            && match label.next {
                Next::Goal(goal) => self.seeds.iter().any(|it| it.0 == goal && is_own(&it.1)),
                Next::Post(next) => graph.links(next).iter().any(is_own),
            }
    }
}

/// A goal that is too near a wall is stood in for by a free place from which a body would touch it.
fn ends_of(graph: &Graph, goals: &[Point]) -> Vec<Option<Point>> {
    /// In radii. A right-angled corner keeps a disc's centre 1.42 radii from its tip.
    const FURTHEST: f64 = 1.5;
    let end = |&goal: &Point| {
        let end = graph.floor.freed(goal, graph.radius)?;
        ((end - goal).length() <= FURTHEST * graph.radius).then_some(end)
    };
    goals.iter().map(end).collect()
}
