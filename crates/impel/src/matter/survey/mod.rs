//! Works out, once a step, what may touch, and so which bodies are matter's to move.
//!
//! Each body and solid spring gets a box that holds where it is expected to go. Those whose boxes overlap
//! make one island. An island with any matter in it is an [`Isle`], and smooth balls that are near one
//! are in it too. All other islands are left to `collision`.

mod hashes;
mod isles;
mod outlook;
mod pace;
mod pairs;
mod sleep;
mod strays;

pub(crate) use isles::Isle;
pub(super) use outlook::{Capsule, Thing, Trappings};

use super::features::Catalogue;
use super::{Liquids, Outset};
use crate::BodyId;
use crate::collision::{Edge, Layers, Meeting};
use crate::math::DisjointSets;
use crate::spatial::{Aabb, Broadphase};
use outlook::{Outlook, Rigging, Role};

/// Some things, in a tree of their boxes.
#[derive(Default)]
struct Crowd<const D: usize> {
    rows: Vec<u32>,
    ids: Vec<BodyId>,
    tree: Broadphase<D>,
}

#[derive(Default)]
pub(crate) struct Survey<const D: usize> {
    /// By row. The other three are in use only for a body that has a role, which all in isles do.
    roles: Vec<Role>,
    pub(super) outlooks: Vec<Outlook<D>>,
    pub(super) riggings: Vec<Rigging>,
    /// The box that holds each through the step.
    extents: Vec<Aabb<D>>,
    /// The rows whose roles must be forgotten before the next survey.
    seen: Vec<u32>,
    pub(super) capsules: Vec<Capsule<D>>,
    /// The bounds, if they are solid.
    pub(super) edge: Option<Edge<D>>,
    /// In order, the rows of all that is awake and may touch or be matter. And of the fixed ones among those.
    listed: Vec<u32>,
    pub(super) fixed: Vec<u32>,

    solid_rows: Vec<u32>,
    solid_ids: Vec<BodyId>,
    solids: Layers<D>,
    liquid: Crowd<D>,
    /// Its items are the capsules.
    springs: Crowd<D>,
    has_shapes: bool,
    /// Of any liquid, or 0 if there is none.
    widest_spacing: f32,

    /// What may touch, in order. The first list has the rows of balls that have no links and are not liquid.
    pub(super) ball_pairs: Vec<[u32; 2]>,
    pub(super) other_pairs: Vec<[Thing; 2]>,

    /// Of rows.
    sets: DisjointSets,
    /// Rows whose islands are isles.
    seeds: Vec<u32>,
    numbers: Vec<u32>,
    pub isles: Vec<Isle>,
    /// The rows of the free bodies that are listed, for each isle in turn.
    members: Vec<u32>,

    /// Whether each of the world's sleeping islands sleeps on, and the rows of those that do.
    sleeps_on: Vec<bool>,
    pub sleepers: Vec<u32>,
    /// The box of each of those isles that has a shape.
    sleeping_shapes: Vec<Aabb<D>>,
    /// The rows of bodies that went further than foreseen in an earlier attempt, and how far they went.
    strays: Vec<(u32, f32)>,
}

impl<const D: usize> Survey<D> {
    /// Forgets the earlier attempts at a step.
    pub fn begin_step(&mut self) {
        self.strays.clear();
    }

    pub fn catalogue<'a>(&'a self, outset: &'a Outset<'a, D>) -> Catalogue<'a, D> {
        Catalogue { outset, survey: self }
    }

    /// `unit` gives a number that is the same for all bodies that must share their substeps for some
    /// other reason, if a body has such a reason.
    pub fn take(
        &mut self,
        outset: &Outset<'_, D>,
        liquids: &mut Liquids<D>,
        unit: &mut dyn FnMut(usize) -> Option<usize>,
    ) {
        self.seen.drain(..).for_each(|row| self.roles[row as usize] = Role::Unseen);
        let len = self.roles.len().max(outset.bodies.len());
        self.roles.resize(len, Role::Unseen);
        self.outlooks.resize(len, Outlook::default());
        self.riggings.resize(len, Rigging::default());
        self.extents.resize(len, Aabb::EMPTY);
        self.edge = outset.scenery.bounds().map(Edge::of).filter(Edge::is_solid);
        self.mark_liquids(outset, liquids);
        self.list_capsules(outset);
        self.mark_sleepers(outset, unit);
        self.list_awake(outset);
        while self.wake_disturbed(outset) {
            self.list_awake(outset);
        }
        self.find_pairs(outset);
        self.find_isles(outset, liquids, unit);
    }

    fn list_awake(&mut self, outset: &Outset<'_, D>) {
        let bodies = outset.bodies;
        for list in [&mut self.listed, &mut self.fixed, &mut self.solid_rows, &mut self.liquid.rows]
        {
            list.clear();
        }
        self.has_shapes = false;
        for row in bodies.live.iter().flatten() {
            let traits = bodies.traits[row];
            let role = self.roles[row];
            let is_solid = traits.collides() || traits.is_matter();
            if role == Role::Asleep || role == Role::Unseen && !is_solid {
                continue;
            }
            self.foresee(outset, row);
            self.listed.push(row as u32);
            self.fixed.extend(bodies.fixed[row].then_some(row as u32));
            self.has_shapes |= traits.is_shape();
            if role == Role::Liquid {
                self.liquid.rows.push(row as u32);
            } else if traits.collides() || role == Role::Joint {
                self.solid_rows.push(row as u32);
            }
        }
        self.plant_trees(outset);
    }

    fn plant_trees(&mut self, outset: &Outset<'_, D>) {
        let bodies = outset.bodies;
        let extent = |&row: &u32| self.extents[row as usize];
        let id = |&row: &u32| bodies.id[row as usize];
        refill(&mut self.solid_ids, self.solid_rows.iter().map(id));
        refill(&mut self.solids.whole.boxes, self.solid_rows.iter().map(extent));
        self.solids.update(Meeting::Contact, bodies, &self.solid_ids);
        self.solids.update_whole(&self.solid_ids);

        // Liquid finds its own neighbours, so it needs a tree only if there is something else to meet.
        let has_others = !(self.solid_rows.is_empty() && outset.carried.rests.is_empty());
        let liquid = if has_others { &self.liquid.rows[..] } else { &[] };
        refill(&mut self.liquid.ids, liquid.iter().map(id));
        refill(&mut self.liquid.tree.boxes, liquid.iter().map(extent));
        self.liquid.tree.update(&self.liquid.ids);

        let mut boxes = std::mem::take(&mut self.springs.tree.boxes);
        refill(
            &mut boxes,
            (0..self.capsules.len() as u32).map(|it| self.extent(Thing::Capsule(it))),
        );
        refill(&mut self.springs.ids, self.capsules.iter().map(|capsule| BodyId(capsule.id)));
        self.springs.tree.boxes = boxes;
        self.springs.tree.update(&self.springs.ids);
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
