//! The kinds of force that a scene file may name.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use super::applied::{AnyForce, split_options};
use super::{AppliedForce, Force, ForceOptions, FromFn, neighbours, pairs, physical, steering};
use crate::exec::precompiled;
use crate::params::{Param, ParamType, Params, Value};
use crate::{Error, Result};

/// If a force is of one type, gives it back with the methods that were compiled beside this function.
type Recast<const D: usize> = fn(Arc<dyn AnyForce<D>>) -> Option<Arc<dyn AnyForce<D>>>;
type Constructor<const D: usize> = dyn Fn(&Value) -> Result<Arc<dyn AnyForce<D>>> + Send + Sync;

/// A kind of force in a [`Registry`].
///
/// ```
/// use impel::Registry;
///
/// let registry = Registry::<2>::new();
/// let drag = registry.kinds().find(|kind| kind.name == "drag").unwrap();
/// assert_eq!(drag.params[0].name, "linear");
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ForceKind {
    /// What a scene file calls it.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// Its own parameters. It also has those of every [`AppliedForce`].
    pub params: Vec<Param>,
}

/// The kinds of force that a scene file may name: the built-in ones, and any that you register.
///
/// ```
/// use impel::Registry;
/// use impel::params::Value;
///
/// let table = Value::table([("kind", "drag".into()), ("linear", 0.5.into())]);
/// assert_eq!(Registry::<2>::new().build(&table)?.kind(), "drag");
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone)]
pub struct Registry<const D: usize> {
    kinds: Vec<(ForceKind, Arc<Constructor<D>>)>,
    recasts: Vec<Recast<D>>,
}

precompiled! {
    fn built_in<const D: usize>() -> Registry<D> {
        let mut registry = Registry { kinds: Vec::new(), recasts: Vec::new() };
        physical::register(&mut registry);
        pairs::register(&mut registry);
        steering::register(&mut registry);
        neighbours::register(&mut registry);
        registry
    }
}

/// Gives a built-in force the methods that were compiled in this crate.
///
/// A force that a game makes has methods that were compiled in the game. In a debug build those are not
/// optimised, even if this crate is.
pub(crate) fn compiled_here<const D: usize>(force: Arc<dyn AnyForce<D>>) -> Arc<dyn AnyForce<D>> {
    static RECASTS: [OnceLock<Box<dyn Any + Send + Sync>>; 2] = [const { OnceLock::new() }; 2];
    let recasts = RECASTS[D - 2].get_or_init(|| Box::new(built_in::<D>().recasts));
    let mut recasts = recasts.downcast_ref::<Vec<Recast<D>>>().into_iter().flatten();
    recasts.find_map(|recast| recast(force.clone())).unwrap_or(force)
}

impl<const D: usize> Registry<D> {
    /// The built-in forces.
    pub fn new() -> Self {
        const { assert!(D == 2 || D == 3, "a world has 2 or 3 dimensions") };
        built_in()
    }

    /// Adds a kind of force. It replaces any of the same name, so a built-in one that a later
    /// release adds cannot take over from yours.
    pub fn register<F: Force<D>>(&mut self) -> &mut Self {
        let kind = ForceKind { name: F::KIND, doc: F::DOC, params: F::declared() };
        self.recasts
            .push(|force| Some((force as Arc<dyn Any + Send + Sync>).downcast::<F>().ok()?));
        self.insert(kind, Arc::new(|values| Ok(Arc::new(F::from_value(values)?))))
    }

    /// Adds a closure as a kind of force with no parameters of its own.
    pub fn register_fn(&mut self, name: &'static str, force: FromFn<D>) -> &mut Self {
        let kind = ForceKind { name, doc: FromFn::<D>::DOC, params: Vec::new() };
        self.insert(kind, Arc::new(move |_| Ok(Arc::new(force.clone()))))
    }

    /// Every kind, in the order that they were added.
    pub fn kinds(&self) -> impl Iterator<Item = &ForceKind> {
        self.kinds.iter().map(|(kind, _)| kind)
    }

    /// Makes a force from a table of its `kind` and its parameters, as in a scene file.
    pub fn build(&self, table: &Value) -> Result<AppliedForce<D>> {
        let names = || self.kinds().map(|kind| kind.name);
        table.as_table().ok_or_else(|| table.mismatch("a table"))?;
        let name = String::read(table.get("kind").ok_or_else(|| Error::missing("kind"))?)
            .map_err(|error| error.at("kind"))?;
        let Some((kind, construct)) = self.kinds.iter().find(|(kind, _)| kind.name == name) else {
            let error = Error::invalid(format!("there is no force of the kind `{name}`"));
            return Err(error.suggesting(&name, names()).at("kind"));
        };
        let declared = [kind.params.clone(), ForceOptions::<D>::declared()].concat();
        let (own, options) = split_options(&table.clone().with("kind", None), &declared)?;
        let applied = AppliedForce { kind: kind.name, force: construct(&own)?, options };
        applied.validate()?;
        Ok(applied)
    }

    fn insert(&mut self, kind: ForceKind, construct: Arc<Constructor<D>>) -> &mut Self {
        self.kinds.retain(|(other, _)| other.name != kind.name);
        self.kinds.push((kind, construct));
        self
    }
}

impl<const D: usize> Default for Registry<D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const D: usize> std::fmt::Debug for Registry<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.kinds().map(|kind| kind.name)).finish()
    }
}
