//! The index behind a world's queries: a tree for each group that has been asked about.
//!
//! It is a cache, which each query brings up to date from the record that the bodies' state keeps.
//!
//! - After a step, a group's bodies are only copied, and a query scans the copy.
//! - They are sorted once the scans have cost about what sorting does. A group that had several
//!   queries before the last step is sorted at once.
//! - A sorted tree follows its bodies through the next few steps, until its boxes have grown slack.
//! - A body that is added or edited becomes loose in the tree, and one that is removed leaves a
//!   vacant place. The tree is made again once those have cost about what that does.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

use fearless_simd::Level;

use super::BallTree;
use super::balls::NOWHERE;
use crate::bodies::Bodies;

/// Sorting a tree costs about as much as this many scans of it.
const SCANS_FOR_A_SORT: usize = 24;
/// With this many queries for each step, a sort repays itself over the steps that follow it.
const BUSY_QUERIES: usize = 8;

/// Work under the lock never waits for another thread, so forces on many threads can share it.
#[derive(Default)]
pub(crate) struct BodyIndex<const D: usize>(RwLock<Trees<D>>);

#[derive(Default)]
struct Trees<const D: usize> {
    everyone: GroupIndex<D>,
    groups: BTreeMap<String, GroupIndex<D>>,
}

impl<const D: usize> BodyIndex<D> {
    /// Calls `search` with the tree of a group, or of every body. It says whether there is such a group.
    #[inline]
    pub fn search(
        &self,
        bodies: &Bodies<D>,
        level: Level,
        group: Option<&str>,
        search: &mut dyn FnMut(&BallTree<D>),
    ) -> bool {
        let trees = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = group.map_or(Some(&trees.everyone), |name| trees.groups.get(name))
            && index.seen == Some(Bookmark::of(bodies))
            && !index.is_worth_sorting()
        {
            search(index.lend());
            return true;
        }
        drop(trees);
        let lists = group.and_then(|name| bodies.groups.lists_with(name));
        if group.is_some() && lists.is_none() {
            return false;
        }
        let mut trees = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let index = match group {
            Some(name) => trees.groups.entry(name.to_owned()).or_default(),
            None => &mut trees.everyone,
        };
        index.refresh(bodies, level, lists);
        search(index.lend());
        true
    }
}

/// A point in the history of the bodies.
#[derive(Clone, Copy, PartialEq)]
struct Bookmark {
    version: u64,
    changes: usize,
    rows: usize,
}

impl Bookmark {
    #[inline]
    fn of<const D: usize>(bodies: &Bodies<D>) -> Self {
        let state = &bodies.state;
        Self { version: state.version(), changes: state.changed().len(), rows: bodies.len() }
    }
}

#[derive(Default)]
struct GroupIndex<const D: usize> {
    tree: BallTree<D>,
    seen: Option<Bookmark>,
    /// The group's rows, as of the last step or sort.
    runs: Vec<Range<usize>>,
    /// Each row's place in the tree. It is empty until an edit or a step needs it.
    places: Vec<u32>,
    /// How long the table was when the tree was filled. It gets shorter when it closes up after many deaths.
    rows_at_fill: usize,
    /// How many sorted places have been vacated.
    vacated: usize,
    /// Queries since every body last moved, and how many of those came before the last sort.
    queries: AtomicUsize,
    queries_at_sort: usize,
    /// The loose and vacant places that queries tried between the last sort and the last step.
    earlier_waste: usize,
}

impl<const D: usize> GroupIndex<D> {
    /// Counts a query. Threads may lose some of each other's counts, which only delays a sort.
    #[inline]
    fn lend(&self) -> &BallTree<D> {
        self.queries.store(self.queries.load(Relaxed).saturating_add(1), Relaxed);
        &self.tree
    }

    /// About how many loose and vacant places have been tried since the last sort.
    #[inline]
    fn waste(&self) -> usize {
        let queries = self.queries.load(Relaxed).saturating_sub(self.queries_at_sort);
        let untidy = self.tree.loose().len() + self.vacated;
        queries.saturating_mul(untidy).saturating_add(self.earlier_waste)
    }

    #[inline]
    fn is_worth_sorting(&self) -> bool {
        let waste = self.waste();
        waste > 0 && waste / SCANS_FOR_A_SORT >= self.tree.len()
    }

    /// `lists` are the lists of groups that have this group. With none, it is every body.
    #[inline(never)]
    fn refresh(&mut self, bodies: &Bodies<D>, level: Level, lists: Option<&[u32]>) {
        let now = Bookmark::of(bodies);
        let seen = self.seen.replace(now);
        if let Some(seen) = seen.filter(|seen| seen.version == now.version) {
            let changed = bodies.state.changed()[seen.changes..].iter();
            for row in changed.map(|&row| row as usize).chain(seen.rows..now.rows) {
                self.mend(bodies, lists, row);
            }
            if self.is_worth_sorting() {
                bodies.find_runs_of(lists, &mut self.runs);
                self.fill(bodies, Some(level));
            }
            return;
        }

        self.earlier_waste = self.waste();
        self.queries_at_sort = 0;
        let is_busy = std::mem::take(self.queries.get_mut()) >= BUSY_QUERIES;
        bodies.find_runs_of(lists, &mut self.runs);
        if is_busy && self.tree.may_follow() && !self.is_worth_sorting() {
            self.mend_members(bodies, lists);
            if self.tree.follow(bodies, level) {
                return;
            }
        }
        self.fill(bodies, is_busy.then_some(level));
    }

    fn fill(&mut self, bodies: &Bodies<D>, sort: Option<Level>) {
        self.tree.fill(bodies, &self.runs, sort);
        self.rows_at_fill = bodies.len();
        self.places.clear();
        self.vacated = 0;
        self.earlier_waste = 0;
        self.queries_at_sort = *self.queries.get_mut();
    }

    /// Gives `places` an item for each row that the table has, or had when it was longer.
    fn find_places(&mut self, bodies: &Bodies<D>) {
        let is_unknown = self.places.is_empty();
        self.places.resize(bodies.len().max(self.rows_at_fill).max(self.places.len()), NOWHERE);
        if is_unknown {
            self.tree.places().for_each(|(place, row)| self.places[row] = place as u32);
        }
    }

    /// Mends each row that has joined or left the group, according to `runs`.
    fn mend_members(&mut self, bodies: &Bodies<D>, lists: Option<&[u32]>) {
        self.find_places(bodies);
        let mut end = 0;
        for at in 0..=self.runs.len() {
            let run = self.runs.get(at).cloned().unwrap_or(self.places.len()..self.places.len());
            for (rows, are_members) in [(end..run.start, false), (run.clone(), true)] {
                let is_wrong = |place: u32| (place != NOWHERE) != are_members;
                // Nearly all are right, and with no early exit they are checked many at a time.
                if self.places[rows.clone()].iter().fold(false, |any, &at| any | is_wrong(at)) {
                    for row in rows {
                        if is_wrong(self.places[row]) {
                            self.mend(bodies, lists, row);
                        }
                    }
                }
            }
            end = run.end;
        }
    }

    /// Makes the tree agree with one row of the table.
    fn mend(&mut self, bodies: &Bodies<D>, lists: Option<&[u32]>, row: usize) {
        self.find_places(bodies);
        let is_listed = |all: &[u32]| all.binary_search(&bodies.details[row].groups).is_ok();
        let belongs = row < bodies.len() && bodies.alive[row] && lists.is_none_or(is_listed);
        let ball = belongs.then(|| (bodies.state.position.get(row), bodies.radius[row]));
        let old = Some(self.places[row]).filter(|&place| place != NOWHERE).map(|it| it as usize);
        if old.map(|place| self.tree.get(place)) == ball {
            return;
        }
        let loose = self.tree.loose();
        if let Some(place) = old {
            self.tree.vacate(place);
            self.places[row] = NOWHERE;
            self.vacated += usize::from(!loose.contains(&place));
        }
        if let Some(ball) = ball {
            let place = old.filter(|place| loose.contains(place)).unwrap_or(loose.end);
            self.tree.put(place, row, ball);
            self.places[row] = place as u32;
        }
    }
}
