//! Which cohort each body and link is in, and at what place.
//!
//! Places last from step to step. A body that leaves a cohort leaves its place vacant, and one that
//! joins takes a new place at the end, so a change costs in proportion to the bodies that it moves. A
//! cohort that is mostly vacant is seated afresh.

use super::Inputs;
use super::cohort::{Cohort, Scheme};
use super::islands::{Islands, Pace};
use crate::Integrator;
use crate::bodies::{Closing, Runs};
use crate::links::{Census, Changes, LinkKey, PerLink};

/// The cohort of the bodies that are in no island.
pub(super) const FREE: usize = 0;

/// The cohort of the links between fixed bodies, which can do nothing but tear.
const PINNED: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Seat {
    pub cohort: u32,
    pub place: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct LinkSeat {
    cohort: u32,
    /// Those of its first two bodies.
    places: [u32; 2],
}

#[derive(Default)]
pub(super) struct Roster<const D: usize> {
    pub cohorts: Vec<Cohort<D>>,
    /// By row, for the bodies that are not free.
    seats: Vec<Option<Seat>>,
    link_seats: PerLink<Option<LinkSeat>>,
    /// By label, the pace at which each structure is seated.
    paces: Vec<Pace>,
    /// The bodies that are seated though they have no links.
    lone_rows: Vec<u32>,
    /// The revisions of the table, and of its edits, that the cohorts were made for.
    seated_for: Option<(u64, u64)>,

    is_found: Vec<bool>,
    places: Vec<usize>,
    seated_runs: Runs,
}

impl<const D: usize> Roster<D> {
    pub fn seat_of(&self, row: usize) -> Option<Seat> {
        *self.seats.get(row)?
    }

    /// Moves the bodies and links that have changed, or whose islands have, and takes the changes.
    /// `guests` are the fixed bodies that each island may strike.
    pub fn seat(
        &mut self,
        inputs: &Inputs<'_, D>,
        census: &Census,
        islands: &Islands,
        guests: &[(usize, usize)],
        changes: &mut Changes,
    ) {
        let bodies = inputs.context.bodies;
        if self.cohorts.is_empty() {
            let pace = Pace { substeps: 1, ..Pace::default() };
            self.cohorts.extend([FREE, PINNED].map(|_| Cohort::new(pace, Scheme::Euler)));
        }
        let old = self.seated_for.replace((bodies.revision, bodies.edits));
        let has_table_changed = old.is_none_or(|old| old.0 != bodies.revision);
        if has_table_changed {
            self.cohorts.iter_mut().for_each(|cohort| cohort.dismiss_guests(bodies));
        }

        self.find_moved_structures(inputs, census, islands, changes);
        self.find_moved_lone_bodies(inputs, islands, changes);
        self.move_bodies(inputs, islands, changes);
        while let Some(sparse) = self.cohorts.iter().position(Cohort::is_mostly_vacant) {
            self.empty(inputs, sparse, changes);
            self.move_bodies(inputs, islands, changes);
        }
        changes.sort_links();
        changes.links.drain(..).for_each(|link| self.move_link(inputs, census, link));
        self.invite(islands, guests);

        let has_seating_changed = self.cohorts.iter().any(|cohort| cohort.is_reseated);
        if has_table_changed || has_seating_changed {
            self.seat_free_bodies(inputs);
        }
        let is_edited = old.is_none_or(|old| old.1 != bodies.edits);
        self.cohorts.iter_mut().for_each(|cohort| cohort.refresh(inputs, is_edited));
    }

    /// Follows the table as it closes up. No dead body may have a seat.
    pub fn close_up(&mut self, closing: &Closing) {
        closing.apply(&mut self.seats);
        self.lone_rows
            .iter_mut()
            .for_each(|row| *row = closing.new_row(*row as usize).unwrap_or(0) as u32);
        self.cohorts[PINNED..].iter_mut().for_each(|cohort| cohort.close_up(closing));
    }

    /// Adds to the changes the bodies with no links that have joined an island, left one, or have a new pace.
    fn find_moved_lone_bodies(
        &mut self,
        inputs: &Inputs<'_, D>,
        islands: &Islands,
        changes: &mut Changes,
    ) {
        let has_moved = |&&row: &&u32| {
            let seated =
                self.seat_of(row as usize).map(|seat| self.cohorts[seat.cohort as usize].pace);
            seated != islands.unit(inputs, row as usize).map(|unit| islands.pace(unit))
        };
        if self.lone_rows != islands.lone_rows {
            changes.rows.extend(self.lone_rows.iter().filter(has_moved));
        }
        changes.rows.extend(islands.lone_rows.iter().filter(has_moved));
        self.lone_rows.clone_from(&islands.lone_rows);
    }

    /// Adds to the changes every body of each structure that has a new pace.
    fn find_moved_structures(
        &mut self,
        inputs: &Inputs<'_, D>,
        census: &Census,
        islands: &Islands,
        changes: &mut Changes,
    ) {
        let graph = &inputs.links.graph;
        let known = self.paces.len();
        self.paces.resize(islands.structure_paces().len(), Pace::default());
        self.is_found.resize(graph.rows(), false);
        for (label, &pace) in islands.structure_paces().iter().enumerate() {
            // All the bodies of a structure that is new are among the changes already.
            let has_moved =
                std::mem::replace(&mut self.paces[label], pace) != pace && label < known;
            let start = census.some_row(label);
            if !has_moved || graph.structure(start) != Some(label) {
                continue;
            }
            let first = changes.rows.len();
            changes.rows.push(start as u32);
            self.is_found[start] = true;
            let mut next = first;
            while let Some(&row) = changes.rows.get(next) {
                let unfound = graph
                    .neighbours(row as usize)
                    .filter(|&it| !std::mem::replace(&mut self.is_found[it], true));
                changes.rows.extend(unfound.map(|row| row as u32));
                next += 1;
            }
            changes.rows[first..].iter().for_each(|&row| self.is_found[row as usize] = false);
        }
    }

    /// The cohort with a pace, which is made if there is none.
    fn cohort_at(&mut self, pace: Pace, integrator: Integrator) -> usize {
        let found =
            (PINNED + 1..self.cohorts.len()).find(|&index| self.cohorts[index].pace == pace);
        found.unwrap_or_else(|| {
            self.cohorts.push(Cohort::new(pace, Scheme::of(integrator, pace)));
            self.cohorts.len() - 1
        })
    }

    /// Takes the changed rows, and adds the links of those that move to the changed links. The links of a
    /// body that had no seat are among those already.
    fn move_bodies(&mut self, inputs: &Inputs<'_, D>, islands: &Islands, changes: &mut Changes) {
        // In order of id, the bodies of a rope or a cloth lie in runs.
        changes.sort_rows();
        for row in changes.rows.drain(..).map(|row| row as usize) {
            let unit = islands.unit(inputs, row);
            let cohort = unit
                .map(|unit| self.cohort_at(islands.pace(unit), inputs.context.settings.integrator));
            let old = self.seat_of(row);
            if old.map(|seat| seat.cohort as usize) == cohort {
                continue;
            }
            if let Some(Seat { cohort, place }) = old {
                self.cohorts[cohort as usize].vacate(place as usize);
                changes.links.extend(inputs.links.graph.links_of(row).map(|(link, _)| link));
            }
            self.seats.resize(self.seats.len().max(row + 1), None);
            self.seats[row] = cohort.map(|cohort| Seat {
                cohort: cohort as u32,
                place: self.cohorts[cohort].admit(row) as u32,
            });
        }
    }

    /// Unseats all of a cohort, and adds it to the changes.
    fn empty(&mut self, inputs: &Inputs<'_, D>, index: usize, changes: &mut Changes) {
        let cohort = &mut self.cohorts[index];
        let old = std::mem::replace(cohort, Cohort::new(cohort.pace, cohort.scheme));
        for row in old.owned_rows() {
            self.seats[row] = None;
            changes.rows.push(row as u32);
        }
        let links = old.owned_rows().chain(old.guest_rows().filter(|_| index == PINNED));
        changes
            .links
            .extend(links.flat_map(|row| inputs.links.graph.links_of(row)).map(|(link, _)| link));
        for &link in &changes.links {
            self.link_seats[link].take_if(|seat| seat.cohort as usize == index);
        }
    }

    fn move_link(&mut self, inputs: &Inputs<'_, D>, census: &Census, link: LinkKey) {
        let (links, bodies) = (inputs.links, inputs.context.bodies);
        let seat =
            |row: usize| self.seats.get(row).copied().flatten().filter(|_| !bodies.fixed[row]);
        let cohort = links.rows(link).find_map(seat).map_or(PINNED, |seat| seat.cohort as usize);
        self.places.clear();
        for row in links.rows(link) {
            self.places.push(
                seat(row)
                    .map_or_else(|| self.cohorts[cohort].guest(row), |seat| seat.place as usize),
            );
        }

        let new = self
            .places
            .first_chunk()
            .map(|places| LinkSeat { cohort: cohort as u32, places: places.map(|it| it as u32) });
        let old = std::mem::replace(&mut self.link_seats[link], new);
        if let Some(old) = old.filter(|_| old != new) {
            self.cohorts[old.cohort as usize]
                .network_mut()
                .remove(link, old.places.map(|place| place as usize));
        }
        if new.is_some() {
            let dt = inputs.context.settings.dt();
            self.cohorts[cohort].network_mut().set(
                link,
                &self.places,
                census.is_hard(link),
                links,
                bodies,
                dt,
            );
        }
    }

    /// Gives each cohort the fixed bodies that its islands may strike.
    fn invite(&mut self, islands: &Islands, guests: &[(usize, usize)]) {
        for cohort in &mut self.cohorts[PINNED + 1..] {
            let pace = cohort.pace;
            cohort.invite(
                guests
                    .iter()
                    .filter(|(island, _)| islands.pace(*island) == pace)
                    .map(|guest| guest.1),
            );
        }
    }

    fn seat_free_bodies(&mut self, inputs: &Inputs<'_, D>) {
        let (free, others) = self.cohorts.split_at_mut(PINNED);
        others.iter_mut().for_each(Cohort::list_rows);
        let seated = others
            .iter()
            .flat_map(|cohort| &cohort.motion.owned)
            .map(|stretch| stretch.rows.clone());
        self.seated_runs.set_union(seated);
        free[FREE].own_only(|rows| {
            inputs.context.bodies.live.without(self.seated_runs.iter(), |run| rows.push_run(run))
        });
    }
}
