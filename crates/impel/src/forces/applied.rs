//! A force of any type, with what the world keeps for it.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::{Batch, Caution, Fluid, Force, Role};
use crate::params::derived;
use crate::params::{Param, Params, Value};
use crate::{BodyView, Error, Region, Result, Selection, Warning};

/// The keys that every force has.
#[derive(Clone, Debug, PartialEq, Params)]
pub(crate) struct ForceOptions<const D: usize> {
    /// What `explain` and `--set` call it: by default its kind, then `kind-2`, and so on.
    #[param(no_builder)]
    pub(crate) name: Option<String>,
    /// The group, body or list of them that it acts on; by default, all.
    #[param(no_builder)]
    pub(crate) on: Option<Selection>,
    /// Multiplies it.
    #[param(default = 1.0, no_builder)]
    pub(crate) weight: f32,
    /// Switches it on or off.
    #[param(default = true, no_builder)]
    pub(crate) enabled: bool,
    /// It acts only inside this.
    #[param(no_builder)]
    pub(crate) region: Option<Region<D>>,
}

/// [`Force`], with the type erased.
pub(crate) trait AnyForce<const D: usize>: Any + Send + Sync {
    fn params(&self) -> Vec<Param>;
    fn values(&self) -> Value;
    /// A copy with one of its own keys changed.
    fn edited(&self, key: &str, value: Option<Value>) -> Result<Arc<dyn AnyForce<D>>>;
    fn undescribed_field(&self) -> Option<&'static str>;
    fn check_values(&self) -> Result<()>;
    fn erased_role(&self) -> Role;
    fn erased_caution(&self) -> Option<Caution<'_>>;
    fn run(&self, batch: &mut Batch<'_, D>);
    fn check_batch(&self, batch: &Batch<'_, D>) -> Result<()>;
    fn advice(&self, batch: &Batch<'_, D>) -> Vec<Warning>;
    fn energy(&self, batch: &Batch<'_, D>) -> Option<f64>;
    fn erased_pull(&self, distance: f64) -> f64;
    fn erased_parts(&self) -> Vec<(&'static str, Arc<dyn AnyForce<D>>)>;
}

impl<const D: usize, F: Force<D>> AnyForce<D> for F {
    fn params(&self) -> Vec<Param> {
        F::declared()
    }

    fn values(&self) -> Value {
        self.to_value()
    }

    fn edited(&self, key: &str, value: Option<Value>) -> Result<Arc<dyn AnyForce<D>>> {
        let mut new = self.clone();
        match new.assign(key, value.as_ref())? {
            true => new.validate()?,
            false => new.set(key, value)?,
        }
        Ok(Arc::new(new))
    }

    fn undescribed_field(&self) -> Option<&'static str> {
        self.undescribed()
    }

    fn check_values(&self) -> Result<()> {
        self.validate()
    }

    fn erased_role(&self) -> Role {
        self.role()
    }

    fn erased_caution(&self) -> Option<Caution<'_>> {
        self.caution()
    }

    fn run(&self, batch: &mut Batch<'_, D>) {
        self.apply(batch);
    }

    fn check_batch(&self, batch: &Batch<'_, D>) -> Result<()> {
        self.accepts(batch)
    }

    fn advice(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        self.warnings(batch)
    }

    fn energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        self.potential_energy(batch)
    }

    fn erased_pull(&self, distance: f64) -> f64 {
        self.pull_at(distance)
    }

    fn erased_parts(&self) -> Vec<(&'static str, Arc<dyn AnyForce<D>>)> {
        self.parts().into_iter().map(|(name, part)| (name, Arc::new(part) as _)).collect()
    }
}

/// A force of any type, with what every force has: a `name`, the bodies that it is `on`, a
/// `weight`, whether it is `enabled`, and a `region`. Every [`Force`] converts to one, and so does
/// its [`ForceBuilder`](crate::ForceBuilder).
///
/// ```
/// use impel::forces::Gravity;
/// use impel::{Body, Force, World2};
///
/// let mut world = World2::new();
/// world.add_body(Body::new().group("moths"))?;
/// let id = world.add_force(Gravity::new([0.0, 1.0]).named("lamp").on("moths").weight(2.0))?;
/// world.set_force_param(id, "enabled", false)?;
/// world.edit_force(id, |lamp: Gravity<2>| lamp.acceleration([1.0, 0.0]))?;
/// let lamp = world.force(id).unwrap();
/// assert_eq!((lamp.name(), lamp.kind(), lamp.is_enabled()), ("lamp", "gravity", false));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone)]
pub struct AppliedForce<const D: usize> {
    pub(crate) kind: &'static str,
    pub(crate) force: Arc<dyn AnyForce<D>>,
    pub(crate) options: ForceOptions<D>,
}

impl<const D: usize, F: Force<D>> From<F> for AppliedForce<D> {
    fn from(force: F) -> Self {
        Self { kind: F::KIND, force: Arc::new(force), options: ForceOptions::new() }
    }
}

impl<const D: usize> AppliedForce<D> {
    /// Gives it a name, in place of its kind.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.options.name = Some(name.into());
        self
    }

    /// Confines it to a group, a body, or a list of them.
    #[must_use]
    pub fn on(mut self, bodies: impl Into<Selection>) -> Self {
        self.options.on = Some(bodies.into());
        self
    }

    /// Multiplies it.
    #[must_use]
    pub fn weight(mut self, weight: f32) -> Self {
        self.options.weight = weight;
        self
    }

    /// Confines it to a region.
    #[must_use]
    pub fn region(mut self, region: Region<D>) -> Self {
        self.options.region = Some(region);
        self
    }

    /// Switches it on or off.
    #[must_use]
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.options.enabled = enabled;
        self
    }

    /// Its name. In a world, no other force has the same one.
    pub fn name(&self) -> &str {
        self.options.name.as_deref().unwrap_or(self.kind())
    }

    /// Its kind, as scene files spell it.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// How it enters a step.
    pub fn role(&self) -> Role {
        self.force.erased_role()
    }

    /// Whether it is switched on.
    pub fn is_enabled(&self) -> bool {
        self.options.enabled
    }

    /// The force itself, if it is an `F`.
    pub fn downcast_ref<F: Force<D>>(&self) -> Option<&F> {
        (&*self.force as &dyn Any).downcast_ref()
    }

    /// Its own parameters, then those that every force has.
    pub fn declared(&self) -> Vec<Param> {
        [self.force.params(), ForceOptions::<D>::declared()].concat()
    }

    /// A table of its `kind` and every parameter, as [`Registry::build`](super::Registry::build) reads it.
    pub fn to_value(&self) -> Value {
        let mut table = vec![("kind".to_owned(), self.kind().into())];
        for part in [self.force.values(), self.options.to_value()] {
            table.extend(part.as_table().into_iter().flatten().cloned());
        }
        Value::Table(table)
    }

    /// Changes one parameter, or with `None` restores its default. An error changes nothing.
    pub fn set(&mut self, key: &str, value: Option<Value>) -> Result<()> {
        let mut options = self.options.clone();
        if options.assign(key, value.as_ref())? {
            options.validate()?;
            self.options = options;
            return Ok(());
        }
        let is_given = value.is_some();
        match self.force.edited(key, value) {
            Ok(force) => self.force = force,
            Err(error) if self.force.params().iter().any(|param| param.name == key) => {
                return Err(error);
            }
            Err(_) if is_given => {
                let names = Vec::from_iter(self.declared().iter().map(|param| param.name));
                return Err(derived::unknown_key(key, &names));
            }
            Err(_) => {}
        }
        Ok(())
    }

    /// The fluid that it is, if it is one that is switched on.
    pub(crate) fn fluid(&self) -> Option<&Fluid> {
        self.downcast_ref().filter(|_| self.is_enabled() && self.options.weight > 0.0)
    }

    /// For a fluid: whether it makes a liquid of a body that it is on.
    pub(crate) fn melts(&self, body: BodyView<'_, D>) -> bool {
        let region = self.options.region.as_ref();
        let is_inside = region.is_none_or(|region| region.strength(body.position()) > 0.0);
        is_inside && !body.is_fixed() && !body.is_shape() && !body.is_sensor()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.force.check_values().and_then(|()| self.validate_options())
    }

    pub(crate) fn validate_options(&self) -> Result<()> {
        self.options.validate()?;
        if self.role() == Role::Resistive && self.options.weight < 0.0 {
            return Err(Error::invalid("must be at least 0 on a force that resists").at("weight"));
        }
        if self.name().is_empty() || ["springs", "applied"].contains(&self.name()) {
            let message = "must not be empty, `springs` or `applied`, which `explain` uses";
            return Err(Error::invalid(message).at("name"));
        }
        Ok(())
    }
}

/// Parts a table into a force's own keys and its options.
pub(super) fn split_options<const D: usize>(
    table: &Value,
    declared: &[Param],
) -> Result<(Value, ForceOptions<D>)> {
    let options = derived::read_flattened(derived::known_keys(table, declared)?)?;
    let common = ForceOptions::<D>::declared();
    Ok((common.iter().fold(table.clone(), |own, param| own.with(param.name, None)), options))
}

impl<const D: usize> fmt::Debug for AppliedForce<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AppliedForce({})", self.to_value())
    }
}
