//! A force that is being described, whose own setters and common ones may come in any order.

use std::ops::Deref;
use std::sync::Arc;

use super::{AppliedForce, Force, ForceOptions, FromFn, Role};
use crate::{Region, Selection};

/// A force of type `F`, with some of the options that every force has. [`Force::on`] and its like
/// return one.
///
/// It still has each setter that `#[derive(Params)]` gave `F`, so the order of calls does not matter.
/// To keep forces of several types in one list, turn each `into` an [`AppliedForce`].
///
/// ```
/// use impel::forces::{Flock, Gravity};
/// use impel::{AppliedForce, Force};
///
/// let forces: [AppliedForce<2>; 2] = [
///     Flock::new(8.0).on("doves").of("hawks").weight(2.0).into(),
///     Gravity::new([0.0, -9.81]).enabled(false).into(),
/// ];
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ForceBuilder<F, const D: usize> {
    force: F,
    options: ForceOptions<D>,
}

impl<F, const D: usize> ForceBuilder<F, D> {
    pub(super) fn new(force: F) -> Self {
        Self { force, options: ForceOptions::new() }
    }

    /// Gives it a name, in place of its kind.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.options.name = Some(name.into());
        self
    }

    /// Confines it to a group, a body, or a list of them.
    pub fn on(mut self, bodies: impl Into<Selection>) -> Self {
        self.options.on = Some(bodies.into());
        self
    }

    /// Multiplies it.
    pub fn weight(mut self, weight: f32) -> Self {
        self.options.weight = weight;
        self
    }

    /// Confines it to a region.
    pub fn region(mut self, region: Region<D>) -> Self {
        self.options.region = Some(region);
        self
    }

    /// Switches it on or off.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.options.enabled = enabled;
        self
    }

    /// Changes the force itself, as by a setter that was written by hand and not derived.
    pub fn edit(self, edit: impl FnOnce(F) -> F) -> Self {
        Self { force: edit(self.force), options: self.options }
    }
}

impl<const D: usize> ForceBuilder<FromFn<D>, D> {
    /// As [`FromFn::with_role`].
    pub fn with_role(self, role: Role) -> Self {
        self.edit(|force| force.with_role(role))
    }
}

impl<F: Force<D>, const D: usize> From<ForceBuilder<F, D>> for AppliedForce<D> {
    fn from(ForceBuilder { force, options }: ForceBuilder<F, D>) -> Self {
        Self { kind: F::KIND, force: Arc::new(force), options }
    }
}

/// Lends a force's own setters to its builder. `#[derive(Params)]` implements it.
///
/// Another crate cannot add methods to [`ForceBuilder`], and those of a trait would have to be
/// imported. So the derive puts them on a type of its own, to which the builder dereferences.
pub trait OwnSetters<const D: usize>: Sized {
    /// The type that has the setters.
    type Setters: ?Sized;

    /// The builder, seen as that type.
    fn setters(builder: &ForceBuilder<Self, D>) -> &Self::Setters;
}

impl<F: OwnSetters<D>, const D: usize> Deref for ForceBuilder<F, D> {
    type Target = F::Setters;

    fn deref(&self) -> &F::Setters {
        F::setters(self)
    }
}
