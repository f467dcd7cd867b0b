//! The table of bodies: a column for each property, and a row for each body in order of id.
//!
//! Because rows are in id order, no result can depend on the order in which bodies came and went.
//! A removed body's row is only marked, and the table closes up before the next step.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::details::{DetailColumn, Details};
use super::groups::GroupTable;
use super::names::Names;
use super::{Body, BodyId, BodyKey, BodyView, Columns, Kinematics, retain_rows};
use crate::{Error, ErrorKind, Result, Vector};

/// "No limit" is stored as infinity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies<const D: usize> {
    pub id: Vec<BodyId>,
    pub alive: Vec<bool>,
    pub state: Kinematics<D>,
    /// The state before the last step, to draw between the two.
    pub previous: Kinematics<D>,
    /// What rounding has left out of a linked body's position. Empty until there is one.
    pub remainder: Columns<D>,
    /// Empty in 2D, where the angle serves.
    pub heading: Vec<Vector<D>>,
    pub mass: Vec<f32>,
    pub radius: Vec<f32>,
    pub max_speed: Vec<f32>,
    pub max_force: Vec<f32>,
    pub damping: Vec<f32>,
    pub fixed: Vec<bool>,
    pub details: DetailColumn<D>,
    pub names: Names,
    pub groups: GroupTable,
    /// Names and ids that may be referred to even when no body has them.
    pub declared: BTreeSet<BodyKey>,
    pub next_id: u64,
    /// How many rows are marked as removed.
    pub dead: usize,
    /// Rises whenever rows or their properties change, but not their motion.
    pub revision: u64,
}

/// Writes a row of a column, or the one just past its end.
fn put<T>(column: &mut Vec<T>, row: usize, value: T) {
    match column.get_mut(row) {
        Some(cell) => *cell = value,
        None => column.push(value),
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
        let guess = id.0.checked_sub(self.id.first()?.0)? as usize;
        let row = if self.id.get(guess) == Some(&id) {
            guess
        } else {
            self.id.binary_search(&id).ok()?
        };
        self.alive[row].then_some(row)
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

    pub fn has_all(&self, mut ids: impl Iterator<Item = BodyId>) -> bool {
        ids.all(|id| self.row(id).is_some())
    }

    /// The row of a body that must exist.
    pub fn require(&self, key: &BodyKey) -> Result<usize> {
        self.find(key).ok_or_else(|| match key {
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
        let (given, radius) = (self.details[row].inertia, self.radius[row]);
        match D {
            2 if given >= 0.0 => given,
            2 => 0.5 * self.mass[row] * radius * radius,
            _ => 0.0,
        }
    }

    /// Zero for a fixed body.
    #[inline]
    pub fn inverse_mass(&self, row: usize) -> f32 {
        if self.fixed[row] { 0.0 } else { 1.0 / self.mass[row] }
    }

    /// Zero for a body that torque cannot turn.
    #[inline]
    pub fn inverse_inertia(&self, row: usize) -> f32 {
        let inertia = self.inertia(row);
        if self.fixed[row] || inertia < f32::MIN_POSITIVE { 0.0 } else { 1.0 / inertia }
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
        if new || self.names.of(id).as_deref() != body.name.as_deref() {
            self.names.remove(id);
            body.name.iter().for_each(|name| self.names.insert(id, name));
        }
        put(&mut self.id, row, id);
        put(&mut self.alive, row, true);
        for state in [&mut self.state, &mut self.previous].into_iter().take(1 + usize::from(moved))
        {
            for axis in 0..D {
                put(&mut state.position[axis], row, body.position[axis]);
                put(&mut state.velocity[axis], row, body.velocity[axis]);
            }
            put(&mut state.angle, row, body.angle);
            put(&mut state.spin, row, body.spin);
        }
        if moved && self.remainder.rows() > 0 {
            self.remainder.iter_mut().for_each(|column| put(column, row, 0.0));
        }
        if D == 3 {
            put(&mut self.heading, row, body.heading.unwrap_or(Vector::new([1.0]).resize()));
        }
        put(&mut self.mass, row, body.mass);
        put(&mut self.radius, row, body.radius);
        put(&mut self.max_speed, row, body.max_speed.unwrap_or(f32::INFINITY));
        put(&mut self.max_force, row, body.max_force.unwrap_or(f32::INFINITY));
        put(&mut self.damping, row, body.damping);
        put(&mut self.fixed, row, body.fixed);
        // The bodies of one spawn share a rail, and so need only one copy of it.
        let last_rail = self.details.distinct().last().and_then(|last| last.rail.as_ref());
        let rail = body.rail.map(|rail| match last_rail {
            Some(last) if **last == rail => last.clone(),
            _ => Arc::new(rail),
        });
        let details = Details {
            groups: self.groups.intern(body.group.as_ref()),
            color: body.color,
            last_step,
            inertia: body.inertia.unwrap_or(-1.0),
            turn_rate: body.turn_rate.unwrap_or(f32::INFINITY),
            restitution: body.restitution,
            collide: body.collide,
            face_velocity: body.face_velocity,
            rail,
        };
        self.details.set(row, self.id.len(), details);
        self.revision += 1;
    }

    pub fn mark_removed(&mut self, row: usize) {
        if std::mem::take(&mut self.alive[row]) {
            self.names.remove(self.id[row]);
            self.dead += 1;
            self.revision += 1;
        }
    }

    /// Closes up the rows that are marked as removed.
    pub fn compact(&mut self) {
        let alive = &self.alive;
        let numbers = (self.state.columns_mut().chain(self.previous.columns_mut()))
            .chain(self.remainder.iter_mut())
            .chain([&mut self.mass, &mut self.radius, &mut self.max_speed])
            .chain([&mut self.max_force, &mut self.damping]);
        numbers.for_each(|column| retain_rows(column, alive));
        retain_rows(&mut self.id, alive);
        retain_rows(&mut self.heading, alive);
        retain_rows(&mut self.fixed, alive);
        self.details.retain(alive);
        self.alive.retain(|&alive| alive);
        self.dead = 0;
        self.revision += 1;
    }
}
