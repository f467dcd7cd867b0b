//! Finds the pairs of bodies that are near each other and accept each other.
//!
//! Bodies that pass through their own kind can pile up on one spot, as a horde of ghosts does on a
//! player. In one tree they would make a pair of every two, only for all of those to be thrown away. So
//! each large kind of that sort has a tree of its own, a *layer*, which is searched only by the layers
//! that it can meet. All other bodies share the common layer.

mod kinds;

use fearless_simd::Level;

use crate::BodyId;
use crate::bodies::Bodies;
use crate::math::Space;
use crate::spatial::{Aabb, Broadphase};
use kinds::Kinds;

/// Past this many pairs for each body, and so many besides, a crowd is sampled.
const PAIRS_FOR_A_BODY: usize = 64;
const PAIRS_BESIDES: usize = 1_000_000;

const COMMON: usize = 0;

/// Which pairs are wanted.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Meeting {
    /// Those that stop each other.
    #[default]
    Contact,
    /// Those of which one is a sensor, or both are.
    Sensing,
}

impl Meeting {
    pub fn is_between<const D: usize>(self, bodies: &Bodies<D>, a: usize, b: usize) -> bool {
        let has_sensor = bodies.traits[a].is_sensor() || bodies.traits[b].is_sensor();
        has_sensor == (self == Self::Sensing) && bodies.meet(a, b)
    }
}

#[derive(Default)]
struct Layer<const D: usize> {
    /// In rising order.
    items: Vec<u32>,
    ids: Vec<BodyId>,
    broadphase: Broadphase<D>,
    /// A bit for each layer that it may meet.
    meets: u32,
}

/// A [`Broadphase`] that heeds `collide` lists. Its items are numbered as the boxes of `whole` are.
#[derive(Default)]
pub(crate) struct Layers<const D: usize> {
    /// Has every box, and every pair once they are found. If there are no layers, it does all the work.
    pub whole: Broadphase<D>,
    meeting: Meeting,
    layers: Vec<Layer<D>>,
    /// The revision of the table and the bodies that the layers were made for, and the row of each.
    sorted_for: Option<u64>,
    ids: Vec<BodyId>,
    rows: Vec<usize>,
    kinds: Kinds,
    /// Each item's layer, and its place in that.
    seats: Vec<(u32, u32)>,
    found: Vec<[u32; 2]>,
}

impl<const D: usize> Layers<D> {
    /// Takes in new boxes, one for each of `ids`.
    pub fn update(&mut self, meeting: Meeting, bodies: &Bodies<D>, ids: &[BodyId]) {
        if meeting == Meeting::Contact && bodies.counts.choosy == 0 {
            self.layers.clear();
            self.sorted_for = None;
            return self.whole.update(ids);
        }
        if self.sorted_for.replace(bodies.revision) != Some(bodies.revision) || self.ids != ids {
            self.meeting = meeting;
            ids.clone_into(&mut self.ids);
            self.rows.clear();
            self.rows.extend(ids.iter().filter_map(|&id| bodies.row(id)));
            self.sort_into_layers(bodies);
        }
        for Layer { items, ids, broadphase, .. } in &mut self.layers {
            broadphase.boxes.clear();
            broadphase.boxes.extend(items.iter().map(|&item| self.whole.boxes[item as usize]));
            broadphase.update(ids);
        }
    }

    /// After an update, makes `whole` ready to be searched even if there are layers.
    pub fn update_whole(&mut self, ids: &[BodyId]) {
        if !self.layers.is_empty() {
            self.whole.update(ids);
        }
    }

    fn sort_into_layers(&mut self, bodies: &Bodies<D>) {
        self.kinds.find_aloof(bodies, &self.rows, self.meeting);
        let (kinds, meeting) = (&self.kinds.aloof, self.meeting);
        self.layers.resize_with(1 + kinds.len(), Layer::default);
        for (index, layer) in self.layers.iter_mut().enumerate() {
            let may_meet = |other: &usize| {
                index == COMMON
                    || *other == COMMON
                    || meeting.is_between(
                        bodies,
                        kinds[index - 1].example,
                        kinds[other - 1].example,
                    )
            };
            layer.meets = (0..=kinds.len()).filter(may_meet).map(|other| 1 << other).sum();
            layer.items.clear();
            layer.ids.clear();
        }

        self.seats.clear();
        self.seats.resize(self.rows.len(), (COMMON as u32, 0));
        for (kind, layer) in kinds.iter().zip(1..) {
            self.kinds.items(kind).for_each(|item| self.seats[item].0 = layer);
        }
        for ((layer, place), item) in self.seats.iter_mut().zip(0..) {
            let layer = &mut self.layers[*layer as usize];
            *place = layer.items.len() as u32;
            layer.items.push(item);
            layer.ids.push(self.ids[item as usize]);
        }
    }

    /// Puts the pairs that meet in `whole`; or some of them, in a crowd that has too many.
    pub fn find_pairs(&mut self, bodies: &Bodies<D>, space: &Space<D>, level: Level) {
        let most = PAIRS_FOR_A_BODY * self.whole.boxes.len() + PAIRS_BESIDES;
        if self.layers.is_empty() {
            return self.whole.find_or_sample_pairs(space, level, most);
        }
        let common = &mut self.layers[COMMON];
        common.broadphase.find_or_sample_pairs(space, level, most);
        let items = |pair: &[u32; 2]| pair.map(|place| common.items[place as usize]);
        self.found.clear();
        self.found.extend(common.broadphase.pairs.iter().map(items));

        let within = self.found.len();
        if !self.find_pairs_across(space, within + most) {
            self.found.truncate(within);
            self.layers.iter_mut().for_each(|layer| layer.broadphase.begin_sampling());
            self.find_pairs_across(space, usize::MAX);
        }
        let Self { found, rows, meeting, .. } = self;
        found.retain(|&[a, b]| meeting.is_between(bodies, rows[a as usize], rows[b as usize]));
        self.whole.take_pairs(found);
    }

    /// Adds the pairs between each two layers, until there are more than `most`. Returns whether that
    /// was all of them.
    fn find_pairs_across(&mut self, space: &Space<D>, most: usize) -> bool {
        for (index, one) in self.layers.iter().enumerate() {
            let earlier = self.layers[..index].iter().zip(0..);
            for (other, _) in earlier.filter(|(_, other)| one.meets >> other & 1 != 0) {
                let is_smaller = one.items.len() < other.items.len();
                let (few, many) = if is_smaller { (one, other) } else { (other, one) };
                for (&item, &extent) in few.items.iter().zip(&few.broadphase.boxes) {
                    many.broadphase.overlapping(extent, space, |place| {
                        let near = many.items[place];
                        self.found.push([item.min(near), item.max(near)]);
                    });
                    if self.found.len() > most {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Gives one item a new box.
    #[inline]
    pub fn replace(&mut self, item: usize, extent: Aabb<D>) {
        if self.layers.is_empty() {
            return self.whole.replace(item, extent);
        }
        let (layer, place) = self.seats[item];
        self.whole.boxes[item] = extent;
        self.layers[layer as usize].broadphase.replace(place as usize, extent);
    }

    /// Visits the items that overlap a box and that `item` meets, in no set order. Across seams, one may
    /// come twice.
    #[inline]
    pub fn overlapping(
        &self,
        bodies: &Bodies<D>,
        item: usize,
        extent: Aabb<D>,
        space: &Space<D>,
        mut visit: impl FnMut(usize),
    ) {
        match self.layers.is_empty() {
            true => self.whole.overlapping(extent, space, visit),
            false => self.search_layers(bodies, item, extent, space, &mut visit),
        }
    }

    fn search_layers(
        &self,
        bodies: &Bodies<D>,
        item: usize,
        extent: Aabb<D>,
        space: &Space<D>,
        visit: &mut dyn FnMut(usize),
    ) {
        let meets = self.layers[self.seats[item].0 as usize].meets;
        for (layer, _) in self.layers.iter().zip(0..).filter(|(_, index)| meets >> index & 1 != 0) {
            layer.broadphase.overlapping(extent, space, |place| {
                let other = layer.items[place] as usize;
                if self.meeting.is_between(bodies, self.rows[item], self.rows[other]) {
                    visit(other);
                }
            });
        }
    }
}
