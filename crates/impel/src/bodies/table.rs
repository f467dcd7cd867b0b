//! The table of bodies: a column for each property, and a row for each body in order of id.
//!
//! Because rows are in id order, no result can depend on the order in which bodies came and went.
//! A removed body's row is only marked, and no list of rows has it. The table closes up once enough
//! rows are dead to repay moving the rest.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::Selection;
use super::births::Births;
use super::collide::AcceptTable;
use super::details::{DetailColumn, Details};
use super::goal::Goals;
use super::groups::GroupTable;
use super::lifetimes::Deadlines;
use super::names::Names;
use super::traits::{TraitCounts, Traits};
use super::{
    Body, BodyId, BodyKey, BodyView, Closing, Columns, Kinematics, NEVER, Outline, Runs, Watched,
};
use crate::math::{min, sort_by, sort_by_key};
use crate::{Error, ErrorKind, Result, Vector};

/// The table closes up when one row in this many is dead. So a death pays for moving this many rows,
/// and the runs of live rows stay long enough to copy at full speed.
const ROWS_FOR_A_DEATH: usize = 32;

/// The part of its next kick that a body has already had. See `step::prepayment`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Prepaid<const D: usize> {
    pub velocity: Vector<D>,
    pub spin: f32,
}

/// "No limit" is stored as infinity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies<const D: usize> {
    pub id: Vec<BodyId>,
    pub alive: Vec<bool>,
    /// The rows that are alive, once the table is tidy.
    pub live: Runs,
    /// It also records which rows have changed, for the index of queries.
    pub state: Watched<D>,
    /// The state before the last step, to draw between the two.
    pub previous: Kinematics<D>,
    /// What rounding has left out of each position, so that small moves far from the origin add up.
    pub remainder: Columns<D>,
    /// Only a body that took substeps in the last step has any. It may be shorter than the table.
    pub prepaid: Vec<Option<Prepaid<D>>>,
    /// Empty in 2D, where the angle serves.
    pub heading: Vec<Vector<D>>,
    pub mass: Vec<f32>,
    pub radius: Vec<f32>,
    pub max_speed: Vec<f32>,
    pub max_force: Vec<f32>,
    pub damping: Vec<f32>,
    pub fixed: Vec<bool>,
    /// Zero for a body that torque cannot turn, as in 3D, where only friction can.
    pub inverse_inertia: Vec<f32>,
    pub traits: Vec<Traits>,
    pub counts: TraitCounts,
    /// These three end at the last row that has been given a value.
    pub angular_velocity: Vec<Vector<3>>,
    pub given_cruise: Vec<f32>,
    pub data: Vec<u64>,
    pub goals: Goals<D>,
    pub details: DetailColumn<D>,
    pub names: Names,
    pub births: Births,
    pub groups: GroupTable,
    pub accept_lists: AcceptTable,
    /// Names and ids that may be referred to even when no body has them.
    pub declared: BTreeSet<BodyKey>,
    pub next_id: u64,
    /// How many rows are marked as removed.
    pub dead: usize,
    /// Rises whenever rows or their properties change, but not their motion.
    pub revision: u64,
    /// Rises whenever a body is edited.
    pub edits: u64,
    pub(super) deadlines: Deadlines,
    /// Each list of groups, with a row that has joined or left it since the table was last tidy.
    regrouped: Vec<(u32, u32)>,
    spare_runs: Runs,
}

/// Writes a row of a column, or the one just past its end.
fn put<T>(column: &mut Vec<T>, row: usize, value: T) {
    match column.get_mut(row) {
        Some(cell) => *cell = value,
        None => column.push(value),
    }
}

fn shared<T: PartialEq>(value: T, known: Option<&Arc<T>>) -> Arc<T> {
    known.filter(|known| ***known == value).cloned().unwrap_or_else(|| Arc::new(value))
}

/// Writes a row of a column that may end early, since every later row has the `usual` value.
fn put_unusual<T: Copy + PartialEq>(column: &mut Vec<T>, row: usize, value: T, usual: T) {
    if row < column.len() || value != usual {
        column.resize(column.len().max(row + 1), usual);
        column[row] = value;
    }
}

impl<const D: usize> Bodies<D> {
    /// The number of rows, removed ones included.
    #[inline]
    pub fn len(&self) -> usize {
        self.id.len()
    }

    #[inline]
    pub fn row(&self, id: BodyId) -> Option<usize> {
        self.last_row(id).filter(|&row| self.alive[row])
    }

    /// The row of a body, even if it is marked as removed.
    #[inline]
    pub fn last_row(&self, id: BodyId) -> Option<usize> {
        // Ids rise by at least 1 from row to row, so counting from each end brackets the row.
        let last = self.len().checked_sub(1)?;
        let latest = id.0.checked_sub(self.id[0].0)?.min(last as u64) as usize;
        if self.id[latest] == id {
            return Some(latest);
        }
        let earliest = (last as u64).saturating_sub(self.id[last].0.checked_sub(id.0)?) as usize;
        Some(earliest + self.id.get(earliest..latest)?.binary_search(&id).ok()?)
    }

    pub fn find(&self, key: &BodyKey) -> Option<usize> {
        match key {
            BodyKey::Id(id) => self.row(*id),
            BodyKey::Name(name) => self.row(self.names.find(name)?),
        }
    }

    /// Whether a selection has the body in `row`.
    pub fn is_selected(&self, row: usize, selection: &super::Selection) -> bool {
        let groups = self.groups.list(self.details[row].groups);
        selection.keys().iter().any(|key| {
            matches!(key, BodyKey::Name(name) if groups.contains(name))
                || self.find(key) == Some(row)
        })
    }

    /// As [`find`](Self::find), but a group whose only body is a rigid shape stands for that body.
    pub fn find_one(&self, key: &BodyKey) -> Option<usize> {
        self.find(key).or_else(|| {
            let BodyKey::Name(name) = key else { return None };
            let mut rows = self.runs_of(Some(&name.as_str().into())).into_iter().flatten();
            rows.next().filter(|&row| self.traits[row].is_shape() && rows.next().is_none())
        })
    }

    /// The row of a body that must exist.
    pub fn require(&self, key: &BodyKey) -> Result<usize> {
        self.find_one(key).ok_or_else(|| match key {
            BodyKey::Name(name) if self.groups.lists_with(name).is_some() => {
                Error::new(ErrorKind::NotFound, format!("{key} is a group, not one body"))
            }
            BodyKey::Name(name) => {
                Error::new(ErrorKind::NotFound, format!("no body is called {key}"))
                    .suggesting(name, self.names.examples())
            }
            BodyKey::Id(id) => Error::stale(id),
        })
    }

    #[inline(always)]
    pub fn view(&self, row: usize) -> BodyView<'_, D> {
        BodyView { bodies: self, state: &self.state, row }
    }

    /// Every body, in order of id.
    pub fn views(&self) -> impl DoubleEndedIterator<Item = BodyView<'_, D>> + Clone {
        (0..self.len()).filter(|&row| self.alive[row]).map(|row| self.view(row))
    }

    #[inline]
    pub fn inertia(&self, row: usize) -> f32 {
        let Details { inertia, outline, .. } = &self.details[row];
        let radius = self.radius[row];
        match (D, outline) {
            (2, _) if *inertia >= 0.0 => *inertia,
            (2, Some(outline)) => self.mass[row] * outline.gyration,
            (2, None) => 0.5 * self.mass[row] * radius * radius,
            _ if self.traits[row].is_rough() => 0.4 * self.mass[row] * radius * radius,
            _ => 0.0,
        }
    }

    /// The axis that it spins about, times its rate. In 2D, that is along z.
    #[inline]
    pub fn spin(&self, row: usize) -> Vector<3> {
        match D {
            2 => Vector::new([0.0, 0.0, self.state.spin[row]]),
            _ => self.angular_velocity.get(row).copied().unwrap_or_default(),
        }
    }

    /// For a ball in 3D. A zero has no sign here, since it is the same as having no value.
    pub fn set_angular_velocity(&mut self, row: usize, spin: Vector<3>) {
        put_unusual(&mut self.angular_velocity, row, spin + Vector::ZERO, Vector::ZERO);
    }

    #[inline]
    pub fn outline(&self, row: usize) -> Option<&Outline> {
        self.details[row].outline.as_deref()
    }

    /// The speed that steering aims for.
    #[inline]
    pub fn cruise(&self, row: usize) -> f32 {
        let most = self.max_speed[row];
        self.given_cruise.get(row).map_or(most, |&cruise| min(cruise, most))
    }

    /// Zero for a fixed body.
    #[inline]
    pub fn inverse_mass(&self, row: usize) -> f32 {
        if self.fixed[row] { 0.0 } else { 1.0 / self.mass[row] }
    }

    /// Refuses names that would clash if the body `id` took them.
    pub fn check_names(&self, id: BodyId, body: &Body<D>) -> Result<()> {
        let groups = body.group.as_ref().map_or(&[][..], |groups| &groups.0);
        let taken = |name: &str| self.names.find(name).is_some_and(|owner| owner != id);
        let shared =
            |name| Error::invalid(format!("a body and a group cannot both be called `{name}`"));
        if let Some(name) = &body.name {
            if taken(name) {
                return Err(Error::invalid(format!("another body is called `{name}`")).at("name"));
            }
            if self.groups.lists_with(name).is_some() || groups.contains(name) {
                return Err(shared(name).at("name"));
            }
        }
        groups.iter().find(|name| taken(name)).map_or(Ok(()), |name| Err(shared(name).at("group")))
    }

    /// Writes a checked body over its row, or as a new last row.
    pub fn write(&mut self, row: usize, id: BodyId, body: Body<D>, last_step: u64) {
        let new = row == self.len();
        let moved = new || self.state.position.get(row) != body.position;
        // The bodies of one spawn share an outline or a rail, and so need only one copy of it.
        let last = self.details.distinct().last();
        let outline = body
            .polygon()
            .ok()
            .flatten()
            .map(|outline| shared(outline, last.and_then(|last| last.outline.as_ref())));
        let rail =
            body.rail.clone().map(|rail| shared(rail, last.and_then(|last| last.rail.as_ref())));
        if new || self.names.of(id).as_deref() != body.name.as_deref() {
            self.free_name(id);
            if let Some(name) = &body.name {
                self.names.insert(id, name);
                self.goals.rename(name, Some(id));
            }
        }
        put(&mut self.id, row, id);
        put(&mut self.alive, row, true);
        for state in
            [self.state.for_row(row), &mut self.previous].into_iter().take(1 + usize::from(moved))
        {
            for axis in 0..D {
                put(&mut state.position[axis], row, body.position[axis]);
                put(&mut state.velocity[axis], row, body.velocity[axis]);
            }
            put(&mut state.angle, row, body.angle);
            put(&mut state.spin, row, body.spin);
        }
        if moved {
            self.remainder.iter_mut().for_each(|column| put(column, row, 0.0));
        }
        if D == 3 {
            put(&mut self.heading, row, body.heading.unwrap_or(Vector::new([1.0]).resize()));
        }
        put(&mut self.mass, row, body.mass);
        put(&mut self.radius, row, outline.as_ref().map_or(body.radius, |outline| outline.reach));
        put(&mut self.max_speed, row, body.max_speed.unwrap_or(f32::INFINITY));
        put(&mut self.max_force, row, body.max_force.unwrap_or(f32::INFINITY));
        put(&mut self.damping, row, body.damping);
        put(&mut self.fixed, row, body.fixed);
        let cruise = body.cruise.unwrap_or(f32::INFINITY);
        put_unusual(&mut self.given_cruise, row, cruise, f32::INFINITY);
        put_unusual(&mut self.data, row, body.data.0, 0);
        self.set_angular_velocity(row, body.angular_velocity.unwrap_or_default());
        if !new {
            self.counts.count(self.traits[row], -1);
        }
        put(&mut self.traits, row, Traits::of(&body));
        self.counts.count(self.traits[row], 1);
        self.set_goal(row, body.goal);
        let details = Details {
            groups: self.groups.intern(body.group.as_ref()),
            color: body.color,
            last_step,
            inertia: body.inertia.unwrap_or(-1.0),
            turn_rate: body.turn_rate.unwrap_or(f32::INFINITY),
            restitution: body.restitution,
            friction: body.friction,
            rolling: body.rolling,
            outline,
            accepts: self.accept_lists.intern(&body.collide),
            rail,
        };
        self.write_details(row, new, details);
        let inertia = self.inertia(row);
        let can_turn = D == 2 && !body.fixed && inertia >= f32::MIN_POSITIVE;
        put(&mut self.inverse_inertia, row, if can_turn { 1.0 / inertia } else { 0.0 });
        self.revision += 1;
        self.edits += u64::from(!new);
    }

    fn write_details(&mut self, row: usize, new: bool, details: Details<D>) {
        let Details { groups, last_step, .. } = details;
        let is_new_deadline = new || self.details[row].last_step != last_step;
        if new {
            self.live.push(row..row + 1);
            self.groups.rows[groups as usize].push(row..row + 1);
        } else if self.details[row].groups != groups {
            self.regrouped
                .extend([self.details[row].groups, groups].map(|list| (list, row as u32)));
        }
        self.details.set(row, self.id.len(), details);
        if is_new_deadline && last_step != NEVER {
            self.add_deadline(self.id[row], last_step);
        }
    }

    /// Moves a body at once, with no path from where it was.
    #[inline]
    pub fn place(&mut self, row: usize, position: Vector<D>) {
        self.place_run(row, &[position]);
    }

    /// The same for consecutive bodies, from the row `first`.
    pub fn place_run(&mut self, first: usize, positions: &[impl Copy + Into<Vector<D>>]) {
        let run = first..first + positions.len();
        let now = &mut self.state.for_rows(run.clone()).position;
        now.write_run(first, positions);
        for axis in 0..D {
            self.previous.position[axis][run.clone()].copy_from_slice(&now[axis][run.clone()]);
            self.remainder[axis][run.clone()].fill(0.0);
        }
    }

    fn free_name(&mut self, id: BodyId) {
        if self.goals.seeks_names() {
            self.names.of(id).inspect(|name| self.goals.rename(name, None));
        }
        self.names.remove(id);
    }

    pub fn mark_removed(&mut self, row: usize) {
        if std::mem::take(&mut self.alive[row]) {
            self.state.for_row(row);
            self.free_name(self.id[row]);
            self.regrouped.push((self.details[row].groups, row as u32));
            self.counts.count(self.traits[row], -1);
            self.dead += 1;
            self.revision += 1;
        }
    }

    /// Whether the lists of rows know of every removal and change of group.
    pub fn is_tidy(&self) -> bool {
        self.regrouped.is_empty()
    }

    /// Adds to `runs` the bodies that have one list of groups, or with none, all of them. Unlike the
    /// lists of rows, it is right even if the table is not tidy.
    fn find_runs(&self, list: Option<u32>, runs: &mut Vec<Range<usize>>) {
        let is_meant = |number: u32| list.is_none_or(|list| list == number);
        let changes = self.regrouped.iter().filter(|change| is_meant(change.0));
        let mut doubtful: Vec<u32> = changes.map(|change| change.1).collect();
        doubtful.sort_unstable();
        doubtful.dedup();
        let doubtful = doubtful.iter().map(|&row| row as usize..row as usize + 1);
        let listed = list.map_or(&self.live, |list| self.groups.rows(list));
        listed.without(doubtful.clone(), |run| runs.push(run));
        let belongs = |row: usize| self.alive[row] && is_meant(self.details[row].groups);
        runs.extend(doubtful.filter(|run| belongs(run.start)));
    }

    /// As [`find_runs`](Self::find_runs) for each of some lists, with the runs in rising order.
    pub fn find_runs_of(&self, lists: Option<&[u32]>, runs: &mut Vec<Range<usize>>) {
        runs.clear();
        match lists {
            // A list that names a group twice comes twice among that group's lists.
            Some(lists) => {
                lists.chunk_by(u32::eq).for_each(|same| self.find_runs(Some(same[0]), runs))
            }
            None => self.find_runs(None, runs),
        }
        if !runs.is_sorted_by_key(|run| run.start) {
            sort_by_key(runs, |run| run.start);
        }
    }

    /// The rows of a selection, or with none of all bodies, in rising runs that do not overlap.
    pub fn runs_of(&self, selection: Option<&Selection>) -> Vec<Range<usize>> {
        let mut runs = Vec::new();
        let Some(selection) = selection else {
            self.find_runs_of(None, &mut runs);
            return runs;
        };
        for key in selection.keys() {
            runs.extend(self.find(key).map(|row| row..row + 1));
            if let BodyKey::Name(name) = key {
                let mut own = Vec::new();
                self.find_runs_of(Some(self.groups.lists_with(name).unwrap_or_default()), &mut own);
                runs.append(&mut own);
            }
        }
        sort_by_key(&mut runs, |run| run.start);
        let mut next = 0;
        runs.retain_mut(|run| {
            run.start = run.start.max(next);
            next = next.max(run.end);
            run.start < run.end
        });
        runs
    }

    /// Brings the lists of rows up to date, each in one pass. No row moves.
    pub fn tidy(&mut self) {
        if self.is_tidy() {
            return;
        }
        let Self { regrouped, alive, details, spare_runs, .. } = self;
        sort_by(regrouped, Ord::cmp);
        regrouped.dedup();
        for changes in regrouped.chunk_by(|a, b| a.0 == b.0) {
            let list = changes[0].0;
            let rows = changes.iter().map(|change| change.1 as usize);
            let belongs = |row: usize| alive[row] && details[row].groups == list;
            self.groups.rows[list as usize].update(rows, belongs, spare_runs);
        }
        sort_by_key(regrouped, |change| change.1);
        let rows = regrouped.iter().map(|change| change.1 as usize);
        self.live.update(rows, |row| alive[row], spare_runs);
        regrouped.clear();
        self.revision += 1;
    }

    pub fn is_worth_closing_up(&self) -> bool {
        self.dead > 0 && self.dead * ROWS_FOR_A_DEATH >= self.len()
    }

    /// Drops the dead rows of a tidy table, and says in `closing` where the others went.
    pub fn close_up(&mut self, closing: &mut Closing) {
        closing.keeping(&self.live);
        let numbers = (self.state.columns_mut().chain(self.previous.columns_mut()))
            .chain(self.remainder.iter_mut())
            .chain([&mut self.mass, &mut self.radius, &mut self.max_speed])
            .chain([&mut self.max_force, &mut self.damping, &mut self.inverse_inertia]);
        numbers.for_each(|column| closing.apply(column));
        closing.apply(&mut self.id);
        self.births.keep_for(&self.id);
        closing.apply(&mut self.alive);
        closing.apply(&mut self.prepaid);
        closing.apply(&mut self.heading);
        closing.apply(&mut self.fixed);
        closing.apply(&mut self.traits);
        closing.apply(&mut self.given_cruise);
        closing.apply(&mut self.data);
        closing.apply(&mut self.angular_velocity);
        self.goals.close_up(closing);
        self.details.close_up(closing);
        self.groups.rows.iter_mut().chain([&mut self.live]).for_each(|runs| runs.renumber(closing));
        self.dead = 0;
        self.revision += 1;
    }
}
