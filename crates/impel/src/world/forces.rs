//! Adding, reading, changing and removing forces.

use std::sync::Arc;

use super::World;
use crate::BodyView;
use crate::exec::precompiled;
use crate::forces::registry::compiled_here;
use crate::params::{ParamType, Value};
use crate::{AppliedForce, Context, Error, Force, ForceId, Result, step};

impl<const D: usize> World<D> {
    /// Each body that a [`Fluid`](crate::forces::Fluid) which is switched on makes a liquid, with that one's spacing.
    pub fn liquid_bodies(&self) -> impl Iterator<Item = (BodyView<'_, D>, f32)> {
        let forces = self.forces.slots.iter().map(|slot| &slot.applied);
        let fluids = forces.filter_map(|applied| Some((applied, applied.fluid()?.spacing)));
        fluids.flat_map(move |(applied, spacing)| {
            let rows = self.bodies.runs_of(applied.options.on.as_ref()).into_iter().flatten();
            let liquid = rows.map(|row| self.bodies.view(row)).filter(|&body| applied.melts(body));
            liquid.map(move |body| (body, spacing))
        })
    }

    /// Adds a force that acts on every step. The bodies and groups that it names must exist, or
    /// have been [declared](Self::declare).
    pub fn add_force(&mut self, force: impl Into<AppliedForce<D>>) -> Result<ForceId> {
        self.forces.make_room()?;
        let applied = admit(self, self.forces.next_id(), force.into())?;
        Ok(self.forces.add(applied))
    }

    /// A force.
    pub fn force(&self, id: ForceId) -> Option<&AppliedForce<D>> {
        self.forces.place(id).ok().map(|slot| &self.forces.slots[slot].applied)
    }

    /// The force with this name.
    pub fn find_force(&self, name: &str) -> Option<ForceId> {
        self.forces.find(name)
    }

    /// Every force, in the order that they were added.
    pub fn forces(&self) -> impl ExactSizeIterator<Item = (ForceId, &AppliedForce<D>)> {
        self.forces.slots.iter().map(|slot| (slot.id, &slot.applied))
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
        let old = &self.forces.slots[self.forces.place(id)?].applied;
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
        let mut force = self.forces.slots[self.forces.place(id)?].applied.clone();
        force.set(key, Some(value.into()))?;
        self.replace_force(id, force)
    }

    /// As [`set_force_param`](Self::set_force_param), for a value that names no body. It leaves asking
    /// the force whether it still accepts its bodies to the next step, and so is far quicker.
    pub(crate) fn tune_force(&mut self, id: ForceId, key: &str, value: Value) -> Result<()> {
        let slot = self.forces.place(id)?;
        let slot = &mut self.forces.slots[slot];
        if key != "weight" {
            return slot.applied.set(key, Some(value)).map(|()| slot.revision += 1);
        }
        // No force refuses its bodies on account of its weight, so they need no new check.
        let weight = f32::read(&value).map_err(|error| error.at(key))?;
        let old = std::mem::replace(&mut slot.applied.options.weight, weight);
        slot.applied.validate_options().inspect_err(|_| slot.applied.options.weight = old)
    }

    /// Puts another force in this one's place in the order. If it is of the same kind, it keeps what
    /// the old one remembered of each body; if it has no name, it keeps the old one's.
    pub fn replace_force(&mut self, id: ForceId, force: impl Into<AppliedForce<D>>) -> Result<()> {
        let (slot, mut force) = (self.forces.place(id)?, force.into());
        force.options.name.get_or_insert_with(|| self.forces.slots[slot].applied.name().to_owned());
        let applied = admit(self, id, force)?;
        self.forces.replace(slot, applied);
        Ok(())
    }

    /// Removes a force, and gives it back.
    pub fn remove_force(&mut self, id: ForceId) -> Result<AppliedForce<D>> {
        Ok(self.forces.remove(self.forces.place(id)?))
    }

    /// The world as a force sees it.
    pub(crate) fn context(&self) -> Context<'_, D> {
        Context {
            settings: &self.settings,
            scenery: &self.scenery,
            forces: &self.forces.slots,
            revision: self.revision,
            bodies: &self.bodies,
            index: &self.index,
            state: &self.bodies.state,
            space: self.scenery.space(),
            level: self.simd.level(),
            time: self.time(),
            steps: self.steps,
            dt: self.dt() as f32,
            seed: self.settings.seed,
            weight: 1.0,
            settled: None,
            atlas: &self.atlas,
            variables: &self.variables,
        }
    }
}

precompiled! {
    /// Checks a force that is to have the id `id`, and names it.
    fn admit<const D: usize>(world: &mut World<D>, id: ForceId, force: AppliedForce<D>) -> Result<AppliedForce<D>> {
        let mut force = force;
        if cfg!(debug_assertions) {
            force.force = compiled_here(force.force);
        }
        force.validate()?;
        world.forces.name(id, &mut force)?;
        world.check_references(&force.declared(), &force.to_value())?;
        world.bodies.tidy();
        step::check_force(world.context(), &force)?;
        Ok(force)
    }
}
