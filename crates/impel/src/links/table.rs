//! The links of a world.
//!
//! Each kind is listed in order of id. A link that is removed is only marked, so that the others keep
//! their places, and the lists close up once most of them is dead.

use std::collections::BTreeSet;
use std::ops::Range;

use super::graph::{Graph, LinkKey, LinkKind};
use super::{Bend, Blob, SpringRecord};
use crate::bodies::Bodies;
use crate::{BodyId, Error, ErrorKind, Result, limits};

#[derive(Clone, Debug)]
pub(crate) struct Stored<T> {
    pub id: u64,
    /// Its ends in the graph. None are left once it is removed.
    ends: Range<u32>,
    pub link: T,
}

impl<T> Stored<T> {
    #[inline]
    pub fn is_alive(&self) -> bool {
        !self.ends.is_empty()
    }
}

/// The links of one kind.
#[derive(Clone, Debug)]
pub(crate) struct LinkList<T> {
    pub all: Vec<Stored<T>>,
    /// How many are alive.
    pub count: usize,
    pub next_id: u64,
}

impl<T> Default for LinkList<T> {
    fn default() -> Self {
        Self { all: Vec::new(), count: 0, next_id: 0 }
    }
}

impl<T> LinkList<T> {
    pub fn place(&self, id: u64) -> Option<usize> {
        let place = self.all.binary_search_by_key(&id, |stored| stored.id).ok();
        place.filter(|&place| self.all[place].is_alive())
    }

    /// Those that are alive, with their places.
    pub fn alive(&self) -> impl Iterator<Item = (usize, &Stored<T>)> + Clone {
        self.all.iter().enumerate().filter(|(_, stored)| stored.is_alive())
    }
}

/// What the table needs of each kind of link.
pub(crate) trait Link: Sized {
    const KIND: LinkKind;

    fn bodies(&self) -> impl Iterator<Item = BodyId>;

    fn list(links: &mut Links) -> (&mut LinkList<Self>, &mut Graph);
}

macro_rules! link_kind {
    ($Type:ty, $kind:ident, $list:ident) => {
        impl Link for $Type {
            const KIND: LinkKind = LinkKind::$kind;

            fn bodies(&self) -> impl Iterator<Item = BodyId> {
                self.ids()
            }

            fn list(links: &mut Links) -> (&mut LinkList<Self>, &mut Graph) {
                (&mut links.$list, &mut links.graph)
            }
        }
    };
}

link_kind!(SpringRecord, Spring, springs);
link_kind!(Bend, Bend, bends);
link_kind!(Blob, Blob, blobs);

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub springs: LinkList<SpringRecord>,
    pub bends: LinkList<Bend>,
    pub blobs: LinkList<Blob>,
    pub graph: Graph,
    /// Rises when the lists close up, which gives every link a new key.
    pub generation: u64,
    /// The places of the springs that are solid or have motors.
    matter: BTreeSet<u32>,
}

impl Links {
    /// How many more links there may be.
    pub fn room(&self) -> usize {
        limits::SPRINGS.saturating_sub(self.springs.count + self.bends.count + self.blobs.count)
    }

    pub fn make_room(&self) -> Result<()> {
        if self.room() == 0 {
            let message =
                format!("a world can have at most {} springs, bends and blobs", limits::SPRINGS);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    /// The places of the springs that are solid or have motors, in order.
    pub fn matter_springs(&self) -> impl ExactSizeIterator<Item = usize> {
        self.matter.iter().map(|&place| place as usize)
    }

    /// Keeps that list true, after a change to the link of some kind at a place.
    fn review(&mut self, kind: LinkKind, place: usize) {
        let Some(stored) = self.springs.all.get(place).filter(|_| kind == LinkKind::Spring) else {
            return;
        };
        match stored.is_alive() && stored.link.is_matter() {
            true => self.matter.insert(place as u32),
            false => self.matter.remove(&(place as u32)),
        };
    }

    /// Every link that is alive, in order.
    pub fn keys(&self) -> impl Iterator<Item = LinkKey> {
        let springs = self.springs.alive().map(|(place, _)| LinkKey::spring(place));
        let bends = self.bends.alive().map(|(place, _)| LinkKey::new(LinkKind::Bend, place));
        let blobs = self.blobs.alive().map(|(place, _)| LinkKey::new(LinkKind::Blob, place));
        springs.chain(bends).chain(blobs)
    }

    #[inline]
    pub fn ends(&self, link: LinkKey) -> Range<u32> {
        match link.kind() {
            LinkKind::Spring => self.springs.all[link.place()].ends.clone(),
            LinkKind::Bend => self.bends.all[link.place()].ends.clone(),
            LinkKind::Blob => self.blobs.all[link.place()].ends.clone(),
        }
    }

    /// The rows of a link's bodies, in its own order. One that has been removed has none.
    #[inline]
    pub fn rows(&self, link: LinkKey) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.graph.rows_at(self.ends(link))
    }

    /// The rows of the two ends of the spring at a place.
    #[inline]
    pub fn spring_rows(&self, place: usize) -> [usize; 2] {
        let mut rows = self.rows(LinkKey::spring(place));
        [(); 2].map(|()| rows.next().unwrap_or(0))
    }

    /// Adds a link between bodies that exist, and returns its id.
    pub fn add<T: Link, const D: usize>(&mut self, link: T, bodies: &Bodies<D>) -> u64 {
        let (list, graph) = T::list(self);
        let ends = attach(graph, list.all.len(), &link, bodies);
        list.all.push(Stored { id: list.next_id, ends, link });
        list.count += 1;
        list.next_id += 1;
        let (id, place) = (list.next_id - 1, list.all.len() - 1);
        self.review(T::KIND, place);
        id
    }

    pub fn replace<T: Link, const D: usize>(&mut self, place: usize, link: T, bodies: &Bodies<D>) {
        let (list, graph) = T::list(self);
        let stored = &mut list.all[place];
        graph.touch_link(LinkKey::new(T::KIND, place));
        if !stored.link.bodies().eq(link.bodies()) {
            graph.detach(stored.ends.clone());
            stored.ends = attach(graph, place, &link, bodies);
        }
        stored.link = link;
        self.review(T::KIND, place);
    }

    pub fn remove<T: Link>(&mut self, place: usize) {
        let (list, graph) = T::list(self);
        let ends = std::mem::take(&mut list.all[place].ends);
        if !ends.is_empty() {
            graph.detach(ends);
            list.count -= 1;
            self.review(T::KIND, place);
        }
    }

    fn remove_each(&mut self, links: Vec<LinkKey>) {
        for link in links {
            match link.kind() {
                LinkKind::Spring => self.remove::<SpringRecord>(link.place()),
                LinkKind::Bend => self.remove::<Bend>(link.place()),
                LinkKind::Blob => self.remove::<Blob>(link.place()),
            }
        }
    }

    /// Removes a body, and whatever is tied to it.
    pub fn remove_body<const D: usize>(&mut self, bodies: &mut Bodies<D>, row: usize) {
        self.remove_each(self.graph.links_of(row).map(|(link, _)| link).collect());
        bodies.mark_removed(row);
    }

    /// Removes a spring that tore. A bend across the tear goes too, and a blob with a torn skin bursts.
    pub fn tear(&mut self, place: usize) {
        let SpringRecord { a, b, .. } = self.springs.all[place].link;
        let is_torn = |edge| edge == (a, b) || edge == (b, a);
        let rows = self.spring_rows(place);
        let row = rows[usize::from(self.graph.degree(rows[1]) < self.graph.degree(rows[0]))];
        let lost =
            self.graph.links_of(row).map(|(link, _)| link).filter(|link| match link.kind() {
                LinkKind::Spring => link.place() == place,
                LinkKind::Bend => self.bends.all[link.place()].link.edges().any(is_torn),
                LinkKind::Blob => self.blobs.all[link.place()].link.edges().any(is_torn),
            });
        self.remove_each(lost.collect());
    }

    /// Drops the links that have been removed, if they are the greater part.
    pub fn close_up<const D: usize>(&mut self, bodies: &Bodies<D>) {
        if self.graph.is_mostly_removed() {
            self.graph = Graph::default();
            self.generation += 1;
            self.close_up_kind::<SpringRecord, D>(bodies);
            self.close_up_kind::<Bend, D>(bodies);
            self.close_up_kind::<Blob, D>(bodies);
            self.matter.clear();
            (0..self.springs.all.len()).for_each(|place| self.review(LinkKind::Spring, place));
        }
    }

    fn close_up_kind<T: Link, const D: usize>(&mut self, bodies: &Bodies<D>) {
        let (list, graph) = T::list(self);
        list.all.retain(Stored::is_alive);
        for (place, stored) in list.all.iter_mut().enumerate() {
            stored.ends = attach(graph, place, &stored.link, bodies);
        }
    }
}

fn attach<T: Link, const D: usize>(
    graph: &mut Graph,
    place: usize,
    link: &T,
    bodies: &Bodies<D>,
) -> Range<u32> {
    let rows = link.bodies().filter_map(|id| bodies.row(id));
    graph.attach(LinkKey::new(T::KIND, place), rows, &bodies.fixed)
}
