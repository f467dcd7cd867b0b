//! Everything that a step works out from the world's contents, kept until they change.

use super::island::Island;
use super::rk4::Rk4;
use super::{Loads, Motion};
use crate::bodies::Rows;
use crate::links::{Method, Network};
use crate::{Cap, Event, Result, World};

#[derive(Default)]
pub(crate) struct Workspace<const D: usize> {
    pub network: Network<D>,
    pub loads: Loads<D>,
    /// The bodies that take substeps: the network's nodes, then any that must keep pace with them.
    pub linked: Island<D>,
    /// The rest.
    pub free: Island<D>,
    is_node: Vec<bool>,
    rk4: Rk4<D>,
    pub(super) facing: Rows,
    /// The first step count at which a lifetime ends.
    pub(super) next_expiry: u64,
    pub(super) events: Vec<Event<D>>,
    event_order: Vec<(f64, usize)>,
    /// The revisions of the settings and links, and of the bodies, that all this was made for.
    network_for: Option<[u64; 2]>,
    islands_for: Option<u64>,
}

impl<const D: usize> Workspace<D> {
    pub(super) fn refresh(&mut self, world: &World<D>) -> Result<()> {
        let revisions = Some([world.revision, world.links.revision]);
        if self.network_for != revisions {
            (self.network, self.network_for, self.islands_for) =
                (Network::compile(world), revisions, None);
        }
        if self.islands_for != Some(world.bodies.revision) {
            self.divide(world);
            self.islands_for = Some(world.bodies.revision);
        }
        self.loads.refresh(world)
    }

    fn divide(&mut self, world: &World<D>) {
        let (bodies, network) = (&world.bodies, &self.network);
        let (linked, free) = (&mut self.linked.motion, &mut self.free.motion);
        linked.rows.set(network.ids.iter().filter_map(|&id| bodies.row(id)));
        free.rows.set([]);
        // Bodies in contact must move together, and `rk4` finds forces on all bodies at once.
        let in_contact = linked.rows.iter().any(|row| bodies.details[row].collide);
        self.is_node.clear();
        self.is_node.resize(bodies.len(), false);
        linked.rows.iter().for_each(|row| self.is_node[row] = true);
        for row in (0..bodies.len()).filter(|&row| !self.is_node[row]) {
            let keeps_pace =
                network.method == Method::Rk4 || (in_contact && bodies.details[row].collide);
            if keeps_pace { linked.rows.push(row) } else { free.rows.push(row) }
        }
        let load = |motion: &mut Motion<D>, substeps: u32| {
            motion.load_properties(
                bodies,
                (world.dt() / f64::from(substeps)) as f32,
                world.settings.cap == Cap::All,
            );
        };
        load(linked, network.substeps);
        load(free, 1);
        self.facing.set((0..bodies.len()).filter(|&row| bodies.details[row].face_velocity));
        let expiries = bodies.details.distinct().iter().map(|details| details.last_step);
        self.next_expiry = expiries.min().unwrap_or(u64::MAX);
    }

    /// Moves the islands through a step, or gives the row of a body that went wrong.
    /// The loads must have been found.
    pub fn simulate(&mut self, world: &World<D>) -> Result<(), usize> {
        self.events.clear();
        self.network.begin_step();
        self.linked.load(world, &self.loads, self.network.ids.len());
        let is_alone = self.linked.motion.len() == 0;
        let borrows = is_alone && self.loads.only_forces().is_some();
        if borrows {
            self.free.motion.load_state(&world.bodies, 0);
            self.loads.hand_rest_to(&mut self.free.motion);
        } else {
            self.free.load(world, &self.loads, 0);
        }
        if self.network.method == Method::Rk4 {
            self.rk4.run(
                world,
                &mut self.linked,
                &mut self.network,
                &mut self.loads,
                &mut self.events,
            )?;
        } else {
            self.linked.run(world, Some(&mut self.network), &mut self.events)?;
        }
        // An island of all the bodies can use a sum as it is, which saves a column and a copy.
        let mut sum = self.loads.only_forces().filter(|_| borrows);
        let mut trade = |island: &mut Island<D>| {
            sum.iter_mut().for_each(|sum| std::mem::swap(*sum, &mut island.motion.force));
        };
        trade(&mut self.free);
        let outcome = self.free.run(world, None, &mut self.events);
        trade(&mut self.free);
        outcome
    }

    /// Sorts the events from `start` by time, and ties by their order so far. Unlike the standard
    /// stable sort, it allocates nothing.
    pub(super) fn sort_events(&mut self, events: &mut Vec<Event<D>>, start: usize) {
        self.event_order.clear();
        self.event_order.extend(events[start..].iter().map(Event::time).zip(start..));
        self.event_order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.events.extend(self.event_order.iter().map(|&(_, index)| events[index].clone()));
        events.truncate(start);
        events.append(&mut self.events);
    }
}
