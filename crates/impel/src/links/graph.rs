//! Which bodies the links join, and the structures that they make.
//!
//! A structure is a set of free bodies that links connect. A fixed body joins nothing, so two pendulums
//! on one hook are two structures. The labels are kept right through every edit, at a cost that follows
//! the edit. Joining two structures relabels the smaller. Cutting a link searches outwards from both of
//! its ends in turn, until the searches meet or the smaller side runs out.
//!
//! Which number a structure gets depends on history, so no result may depend on it.

use std::ops::{Index, IndexMut, Range};

use super::Changes;
use crate::bodies::Closing;
use crate::math::sort_by_key;

const NONE: u32 = u32::MAX;

/// A link, by its kind and its place in that kind's list. They sort by kind, and then by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LinkKey(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkKind {
    Spring,
    Bend,
    Blob,
}

impl LinkKey {
    /// The bits of the place, which leave room for twice the limit on links.
    const PLACE_BITS: u32 = 30;
    const REMOVED: Self = Self(NONE);

    pub fn new(kind: LinkKind, place: usize) -> Self {
        Self((kind as u32) << Self::PLACE_BITS | place as u32)
    }

    pub fn spring(place: usize) -> Self {
        Self::new(LinkKind::Spring, place)
    }

    #[inline]
    pub fn kind(self) -> LinkKind {
        [LinkKind::Spring, LinkKind::Bend, LinkKind::Blob][(self.0 >> Self::PLACE_BITS) as usize]
    }

    #[inline]
    pub fn place(self) -> usize {
        (self.0 & ((1 << Self::PLACE_BITS) - 1)) as usize
    }
}

/// An item for each link. Writing to one that is not there yet makes room for it.
#[derive(Debug, Default)]
pub(crate) struct PerLink<T>([Vec<T>; 3]);

impl<T> Index<LinkKey> for PerLink<T> {
    type Output = T;

    #[inline]
    fn index(&self, link: LinkKey) -> &T {
        &self.0[link.kind() as usize][link.place()]
    }
}

impl<T: Default> IndexMut<LinkKey> for PerLink<T> {
    #[inline]
    fn index_mut(&mut self, link: LinkKey) -> &mut T {
        let items = &mut self.0[link.kind() as usize];
        if items.len() <= link.place() {
            items.resize_with(link.place() + 1, T::default);
        }
        &mut items[link.place()]
    }
}

/// Where a link is tied to a body. A link's ends are consecutive.
#[derive(Clone, Copy, Debug)]
struct End {
    row: u32,
    link: LinkKey,
    /// The next end on the same body.
    next: u32,
}

#[derive(Clone, Copy, Debug)]
struct Vertex {
    first_end: u32,
    degree: u32,
    /// None for a body that is fixed or has no link.
    structure: u32,
    /// Which side of a search has reached it, if any.
    side: Option<bool>,
    is_changed: bool,
}

const UNLINKED: Vertex =
    Vertex { first_end: NONE, degree: 0, structure: NONE, side: None, is_changed: false };

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    ends: Vec<End>,
    removed_ends: usize,
    /// By row, as far as the last that has had a link.
    vertices: Vec<Vertex>,
    /// How many bodies each structure has, and the labels that are not in use.
    sizes: Vec<u32>,
    unused: Vec<u32>,
    changes: Changes,
    searches: [Vec<u32>; 2],
}

impl Graph {
    #[inline]
    pub fn structure(&self, row: usize) -> Option<usize> {
        let label = self.vertices.get(row)?.structure;
        (label != NONE).then_some(label as usize)
    }

    #[inline]
    pub fn degree(&self, row: usize) -> u32 {
        self.vertices.get(row).map_or(0, |vertex| vertex.degree)
    }

    /// The rows past this have no links.
    pub fn rows(&self) -> usize {
        self.vertices.len()
    }

    /// The rows of the bodies at some ends.
    #[inline]
    pub fn rows_at(&self, ends: Range<u32>) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.ends[ends.start as usize..ends.end as usize].iter().map(|end| end.row as usize)
    }

    /// Each link of a body, with the number of its end there. The latest comes first.
    #[inline]
    pub fn links_of(&self, row: usize) -> impl Iterator<Item = (LinkKey, u32)> {
        let some = |end: u32| (end != NONE).then_some(end);
        let first = self.vertices.get(row).and_then(|vertex| some(vertex.first_end));
        std::iter::successors(first, move |&end| some(self.ends[end as usize].next))
            .map(|end| (self.ends[end as usize].link, end))
            .filter(|&(link, _)| link != LinkKey::REMOVED)
    }

    /// The free bodies next to one along each of its links. Those of a blob count as a chain, which
    /// connects them as well as every pair would.
    pub fn neighbours(&self, row: usize) -> impl Iterator<Item = usize> {
        self.links_of(row).flat_map(move |(link, end)| {
            let is_own = move |end: &&End| end.link == link;
            let is_free = |end: &&End| self.vertices[end.row as usize].structure != NONE;
            let (before, after) = (&self.ends[..end as usize], &self.ends[end as usize + 1..]);
            let before = before.iter().rev().take_while(is_own).find(is_free);
            let after = after.iter().take_while(is_own).find(is_free);
            before.into_iter().chain(after).map(|end| end.row as usize)
        })
    }

    /// Whether so much has been removed that the graph should be made afresh.
    pub fn is_mostly_removed(&self) -> bool {
        2 * self.removed_ends > self.ends.len()
    }

    /// Hands over what has changed since it was last asked.
    pub fn take_changes(&mut self, changes: &mut Changes) {
        changes.clear();
        std::mem::swap(changes, &mut self.changes);
        changes.rows.iter().for_each(|&row| self.vertices[row as usize].is_changed = false);
    }

    /// Adds a link, and returns its ends. `fixed` is the table's column.
    pub fn attach(
        &mut self,
        link: LinkKey,
        rows: impl Iterator<Item = usize>,
        fixed: &[bool],
    ) -> Range<u32> {
        let start = self.ends.len() as u32;
        let mut last_free = None;
        for row in rows {
            if self.vertices.len() <= row {
                self.vertices.resize(row + 1, UNLINKED);
            }
            let vertex = &mut self.vertices[row];
            let next = std::mem::replace(&mut vertex.first_end, self.ends.len() as u32);
            vertex.degree += 1;
            self.ends.push(End { row: row as u32, link, next });
            if !fixed[row] {
                self.enrol(row);
                last_free.replace(row).into_iter().for_each(|other| self.join(row, other));
            }
        }
        if last_free.is_none() {
            self.touch_link(link);
        }
        start..self.ends.len() as u32
    }

    /// Removes the link that has these ends.
    pub fn detach(&mut self, ends: Range<u32>) {
        self.touch_link(self.ends[ends.start as usize].link);
        self.removed_ends += ends.len();
        for end in ends.clone() {
            self.ends[end as usize].link = LinkKey::REMOVED;
            let row = self.ends[end as usize].row as usize;
            self.vertices[row].degree -= 1;
            if self.structure(row).is_some() {
                self.touch_row(row);
                if self.vertices[row].degree == 0 {
                    self.relabel(row, NONE);
                }
            }
        }
        let mut kept = None;
        for end in ends {
            self.separate(&mut kept, self.ends[end as usize].row as usize);
        }
    }

    /// Takes note that a body has been edited, and may have been fixed or freed.
    pub fn edit_body(&mut self, row: usize, is_fixed: bool) {
        if self.degree(row) == 0 {
            return;
        }
        self.touch_row(row);
        if is_fixed == self.structure(row).is_none() {
            return;
        }
        let neighbours: Vec<usize> = self.neighbours(row).collect();
        if is_fixed {
            self.relabel(row, NONE);
            let mut kept = None;
            neighbours.into_iter().for_each(|other| self.separate(&mut kept, other));
        } else {
            self.enrol(row);
            neighbours.into_iter().for_each(|other| self.join(row, other));
        }
    }

    /// Takes note that a link has been edited.
    pub fn touch_link(&mut self, link: LinkKey) {
        self.changes.links.push(link);
        // A world that is edited and never stepped must not grow without end.
        if self.changes.links.len() > 2 * self.ends.len() {
            self.changes.sort_links();
        }
    }

    /// Follows the body table as it closes up. The changes must have been taken.
    pub fn close_up(&mut self, closing: &Closing) {
        let first = closing.first_changed();
        if first < self.vertices.len() {
            closing.apply(&mut self.vertices);
            for end in self.ends.iter_mut().filter(|end| end.row as usize >= first) {
                end.row = closing.new_row(end.row as usize).map_or(NONE, |row| row as u32);
            }
        }
    }

    fn touch_row(&mut self, row: usize) {
        if !std::mem::replace(&mut self.vertices[row].is_changed, true) {
            self.changes.rows.push(row as u32);
        }
    }

    fn new_label(&mut self) -> u32 {
        self.unused.pop().unwrap_or_else(|| {
            self.sizes.push(0);
            self.sizes.len() as u32 - 1
        })
    }

    /// Makes a free body a structure of its own, unless it is in one.
    fn enrol(&mut self, row: usize) {
        self.touch_row(row);
        if self.structure(row).is_none() {
            let label = self.new_label();
            self.relabel(row, label);
        }
    }

    fn relabel(&mut self, row: usize, label: u32) {
        self.touch_row(row);
        let old = std::mem::replace(&mut self.vertices[row].structure, label);
        self.sizes.get_mut(label as usize).into_iter().for_each(|size| *size += 1);
        if let Some(size) = self.sizes.get_mut(old as usize) {
            *size -= 1;
            self.unused.extend((*size == 0).then_some(old));
        }
    }

    /// Makes two bodies' structures one.
    fn join(&mut self, one: usize, other: usize) {
        let mut pair = [one, other].map(|row| (row, self.vertices[row].structure));
        sort_by_key(&mut pair, |&(_, label)| self.sizes[label as usize]);
        let [(start, old), (_, new)] = pair;
        let mut waiting = std::mem::take(&mut self.searches[0]);
        waiting.extend((old != new).then_some(start as u32));
        while let Some(row) = waiting.pop().map(|row| row as usize) {
            if self.vertices[row].structure == old {
                self.relabel(row, new);
                let unmoved =
                    self.neighbours(row).filter(|&next| self.vertices[next].structure == old);
                waiting.extend(unmoved.map(|next| next as u32));
            }
        }
        self.searches[0] = waiting;
    }

    /// Is given, in turn, each body that a cut may have parted from the others. `kept` is one of those
    /// so far that still has the old label.
    fn separate(&mut self, kept: &mut Option<usize>, row: usize) {
        if self.structure(row).is_none() {
            return;
        }
        let Some(other) = *kept else { return *kept = Some(row) };
        let is_in_doubt = row != other && self.structure(row) == self.structure(other);
        if is_in_doubt && self.split([other, row]) != Some(row) {
            *kept = Some(row);
        }
    }

    /// If no links lead from one body to the other, gives the smaller side a new label, and returns
    /// the one that is on that side.
    fn split(&mut self, starts: [usize; 2]) -> Option<usize> {
        let mut found = std::mem::take(&mut self.searches);
        for side in 0..2 {
            found[side].push(starts[side] as u32);
            self.vertices[starts[side]].side = Some(side == 1);
        }
        let cut_off = self.search(&mut found);
        if let Some(side) = cut_off {
            let label = self.new_label();
            found[side].iter().for_each(|&row| self.relabel(row as usize, label));
        }
        for rows in &mut found {
            rows.drain(..).for_each(|row| self.vertices[row as usize].side = None);
        }
        self.searches = found;
        cut_off.map(|side| starts[side])
    }

    /// Spreads from both sides, always on the one that will have done less work. Returns the side
    /// that runs out, or none if they meet.
    fn search(&mut self, found: &mut [Vec<u32>; 2]) -> Option<usize> {
        let (mut done, mut work) = ([0; 2], [0; 2]);
        loop {
            if let Some(side) = (0..2).find(|&side| done[side] == found[side].len()) {
                return Some(side);
            }
            let next = [0, 1].map(|side| found[side][done[side]] as usize);
            let after = [0, 1].map(|side| work[side] + u64::from(self.degree(next[side])));
            let side = usize::from(after[1] < after[0]);
            work[side] = after[side];
            done[side] += 1;

            let (found, mark) = (&mut found[side], Some(side == 1));
            let known = found.len();
            found.extend(self.neighbours(next[side]).map(|row| row as u32));
            let (mut kept, mut has_met) = (known, false);
            for index in known..found.len() {
                let vertex = &mut self.vertices[found[index] as usize];
                if vertex.side.is_none() {
                    vertex.side = mark;
                    found[kept] = found[index];
                    kept += 1;
                }
                has_met |= vertex.side != mark;
            }
            found.truncate(kept);
            if has_met {
                return None;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use crate::math::DisjointSets;

    #[test]
    fn structures_are_the_connected_parts_through_any_edits() {
        const BODIES: usize = 30;
        let mut random = Random::new(1);
        let mut below = |count: usize| random.bits() as usize % count;
        let (mut graph, mut fixed) = (Graph::default(), [false; BODIES]);
        let mut links: Vec<(Range<u32>, Vec<usize>)> = Vec::new();
        for turn in 0..3000 {
            match below(10) {
                0 => {
                    let row = below(BODIES);
                    fixed[row] = below(3) == 0;
                    graph.edit_body(row, fixed[row]);
                }
                _ if below(40) < links.len() => {
                    graph.detach(links.swap_remove(below(links.len())).0)
                }
                _ => {
                    let rows: Vec<usize> =
                        (0..2 + below(3) * below(2)).map(|_| below(BODIES)).collect();
                    let ends = graph.attach(LinkKey::spring(turn), rows.iter().copied(), &fixed);
                    links.push((ends, rows));
                }
            }
            let (mut plain, mut is_member) = (DisjointSets::default(), [false; BODIES]);
            plain.reset(BODIES);
            for (_, rows) in &links {
                let free: Vec<usize> = rows.iter().copied().filter(|&row| !fixed[row]).collect();
                free.iter().for_each(|&row| is_member[row] = true);
                free.iter().for_each(|&row| plain.join(row, free[0]));
            }
            for a in 0..BODIES {
                assert_eq!(graph.structure(a).is_some(), is_member[a]);
                for b in (0..a).filter(|&b| is_member[a] && is_member[b]) {
                    assert_eq!(
                        graph.structure(a) == graph.structure(b),
                        plain.root(a) == plain.root(b)
                    );
                }
            }
        }
    }
}
