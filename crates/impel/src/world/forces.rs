//! Adding, reading, changing and removing forces.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::World;
use crate::exec::precompiled;
use crate::forces::Slot;
use crate::params::Value;
use crate::{AppliedForce, Context, Error, ErrorKind, Force, ForceId, Result, limits, step};

impl<const D: usize> World<D> {
    /// Adds a force that acts on every step. The bodies and groups that it names must exist, or
    /// have been [declared](Self::declare).
    pub fn add_force(&mut self, force: impl Into<AppliedForce<D>>) -> Result<ForceId> {
        if self.forces.len() >= limits::FORCES {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("a world can have at most {} forces", limits::FORCES),
            ));
        }
        let id = ForceId(self.next_force);
        let applied = admit(self, id, force.into())?;
        self.forces.push(Slot { id, applied, memory: Vec::new(), revision: 0 });
        self.next_force += 1;
        Ok(id)
    }

    /// A force.
    pub fn force(&self, id: ForceId) -> Option<&AppliedForce<D>> {
        self.slot_of(id).ok().map(|slot| &self.forces[slot].applied)
    }

    /// The force with this name.
    pub fn find_force(&self, name: &str) -> Option<ForceId> {
        self.forces().find(|(_, force)| force.name() == name).map(|(id, _)| id)
    }

    /// Every force, in the order that they were added.
    pub fn forces(&self) -> impl ExactSizeIterator<Item = (ForceId, &AppliedForce<D>)> {
        self.forces.iter().map(|slot| (slot.id, &slot.applied))
    }

    /// Changes a force's own parameters, given its type.
    ///
    /// ```
    /// use impel::forces::Gravity;
    ///
    /// let mut world = impel::World2::new();
    /// let gravity = world.add_force(Gravity::new([0.0, -9.81]))?;
    /// world.edit_force(gravity, |force: Gravity<2>| force.acceleration([0.0, -1.62]))?;
    /// # Ok::<(), impel::Error>(())
    /// ```
    pub fn edit_force<F: Force<D>>(
        &mut self,
        id: ForceId,
        edit: impl FnOnce(F) -> F,
    ) -> Result<()> {
        let old = &self.forces[self.slot_of(id)?].applied;
        let wrong = || {
            Error::invalid(format!(
                "force `{}` is a `{}`, not a `{}`",
                old.name(),
                old.kind(),
                F::KIND
            ))
        };
        let force = Arc::new(edit(old.downcast_ref::<F>().ok_or_else(wrong)?.clone()));
        self.replace_force(id, AppliedForce { force, ..old.clone() })
    }

    /// Changes any one parameter or option of a force by its key, such as `"weight"` or `"enabled"`.
    pub fn set_force_param(
        &mut self,
        id: ForceId,
        key: &str,
        value: impl Into<Value>,
    ) -> Result<()> {
        let mut force = self.forces[self.slot_of(id)?].applied.clone();
        force.set(key, Some(value.into()))?;
        self.replace_force(id, force)
    }

    /// Puts another force in this one's place in the order. If it is of the same kind, it keeps what
    /// the old one remembered of each body; if it has no name, it keeps the old one's.
    pub fn replace_force(&mut self, id: ForceId, force: impl Into<AppliedForce<D>>) -> Result<()> {
        let (slot, mut force) = (self.slot_of(id)?, force.into());
        force.options.name.get_or_insert_with(|| self.forces[slot].applied.name().to_owned());
        let applied = admit(self, id, force)?;
        let slot = &mut self.forces[slot];
        if slot.applied.kind() != applied.kind() {
            slot.memory.clear();
        }
        slot.applied = applied;
        slot.revision += 1;
        Ok(())
    }

    /// Removes a force, and gives it back.
    pub fn remove_force(&mut self, id: ForceId) -> Result<AppliedForce<D>> {
        Ok(self.forces.remove(self.slot_of(id)?).applied)
    }

    /// The world as a force sees it.
    pub(crate) fn context(&self) -> Context<'_, D> {
        Context {
            settings: &self.settings,
            scenery: &self.scenery,
            forces: &self.forces,
            bodies: &self.bodies,
            state: &self.bodies.state,
            space: self.scenery.space(),
            level: self.simd.level(),
            time: self.time(),
            steps: self.steps,
            dt: self.dt() as f32,
            seed: self.settings.seed,
            weight: 1.0,
            intents: None,
        }
    }

    fn slot_of(&self, id: ForceId) -> Result<usize> {
        self.forces.binary_search_by_key(&id, |slot| slot.id).map_err(|_| Error::stale(id))
    }

    /// The first of `kind`, `kind-2`, `kind-3`, … that no force has.
    fn free_force_name(&self, kind: &str) -> String {
        let number = |name: &str| match name.strip_prefix(kind)? {
            "" => Some(1),
            rest => rest.strip_prefix('-')?.parse().ok().filter(|&number| number > 1),
        };
        let taken: BTreeSet<usize> =
            self.forces().filter_map(|(_, force)| number(force.name())).collect();
        match (1..=taken.len() + 1).find(|number| !taken.contains(number)) {
            Some(number @ 2..) => format!("{kind}-{number}"),
            _ => kind.to_owned(),
        }
    }
}

precompiled! {
    /// Checks a force that is to have the id `id`, and names it.
    fn admit<const D: usize>(world: &mut World<D>, id: ForceId, force: AppliedForce<D>) -> Result<AppliedForce<D>> {
        let mut force = force;
        force.validate()?;
        let name = force.options.name.get_or_insert_with(|| world.free_force_name(force.kind));
        if world.find_force(name).is_some_and(|other| other != id) {
            return Err(Error::invalid(format!("another force is called `{name}`")).at("name"));
        }
        world.check_references(&force.declared(), &force.to_value())?;
        step::tidy(world);
        step::check_force(world, &force)?;
        Ok(force)
    }
}
