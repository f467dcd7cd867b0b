//! The forces of a world.

use std::collections::BTreeMap;

use super::{AppliedForce, Notes};
use crate::{Error, ErrorKind, ForceId, Result, limits};

/// A force in a world.
#[derive(Clone, Debug)]
pub(crate) struct Slot<const D: usize> {
    pub id: ForceId,
    pub applied: AppliedForce<D>,
    /// Rises whenever it is edited.
    pub revision: u64,
    pub notes: Notes,
}

impl<const D: usize> Slot<D> {
    pub fn new(id: ForceId, applied: AppliedForce<D>) -> Self {
        Self { id, applied, revision: 0, notes: Notes::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ForceTable<const D: usize> {
    /// In the order that they were added, which is also the order of id.
    pub slots: Vec<Slot<D>>,
    names: BTreeMap<String, ForceId>,
    /// For each kind, a number below which every default name is taken.
    taken: BTreeMap<&'static str, usize>,
    pub next_id: u64,
}

impl<const D: usize> ForceTable<D> {
    pub fn next_id(&self) -> ForceId {
        ForceId(self.next_id)
    }

    pub fn place(&self, id: ForceId) -> Result<usize> {
        self.slots.binary_search_by_key(&id, |slot| slot.id).map_err(|_| Error::stale(id))
    }

    pub fn find(&self, name: &str) -> Option<ForceId> {
        self.names.get(name).copied()
    }

    pub fn make_room(&self) -> Result<()> {
        if self.slots.len() >= limits::FORCES {
            let message = format!("a world can have at most {} forces", limits::FORCES);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    /// Names a force that is to have the id `id`, if it has no name. Refuses a name that is taken.
    pub fn name(&mut self, id: ForceId, force: &mut AppliedForce<D>) -> Result<()> {
        let name = force.options.name.get_or_insert_with(|| self.free_name(force.kind));
        if self.find(name).is_some_and(|other| other != id) {
            return Err(Error::invalid(format!("another force is called `{name}`")).at("name"));
        }
        Ok(())
    }

    /// The first of `kind`, `kind-2`, `kind-3`, … that no force has.
    fn free_name(&mut self, kind: &'static str) -> String {
        let number = self.taken.entry(kind).or_insert(1);
        loop {
            let name = if *number == 1 { kind.to_owned() } else { format!("{kind}-{number}") };
            if !self.names.contains_key(&name) {
                return name;
            }
            *number += 1;
        }
    }

    /// Adds a force whose name is free.
    pub fn add(&mut self, applied: AppliedForce<D>) -> ForceId {
        let id = self.next_id();
        self.names.insert(applied.name().to_owned(), id);
        self.slots.push(Slot::new(id, applied));
        self.next_id += 1;
        id
    }

    /// A force of the same kind keeps the memories of the old one.
    pub fn replace(&mut self, place: usize, applied: AppliedForce<D>) {
        if self.slots[place].applied.name() != applied.name() {
            self.release_name(place);
            self.names.insert(applied.name().to_owned(), self.slots[place].id);
        }
        let slot = &mut self.slots[place];
        if slot.applied.kind() != applied.kind() {
            slot.notes = Notes::default();
        }
        slot.applied = applied;
        slot.revision += 1;
    }

    pub fn remove(&mut self, place: usize) -> AppliedForce<D> {
        self.release_name(place);
        self.slots.remove(place).applied
    }

    fn release_name(&mut self, place: usize) {
        self.names.remove(self.slots[place].applied.name());
        self.taken.clear();
    }
}
