//! A force made from a closure.

use std::sync::Arc;

use super::{Batch, Context, Force, Role};
use crate::params::{Param, Params, Value};
use crate::{BodyView, Error, Neighbours, Result, Vector};

type Function<const D: usize> = dyn Fn(&mut Batch<'_, D>) + Send + Sync;

/// A force made by [`from_fn`] or [`from_neighbours`].
///
/// [`from_fn`] has an example.
#[derive(Clone)]
pub struct FromFn<const D: usize> {
    function: Arc<Function<D>>,
    role: Role,
}

/// A physical force that calls `function` for each body.
///
/// It has no parameters, so a world that has one can be cloned but not saved as a scene. For that,
/// implement [`Force`], or use [`Registry::register_fn`](super::Registry::register_fn).
///
/// ```
/// let mut world = impel::World2::new();
/// world.add_force(impel::forces::from_fn(|body, _| body.velocity().perpendicular()))?;
/// # Ok::<(), impel::Error>(())
/// ```
pub fn from_fn<const D: usize, V: Into<Vector<D>>>(
    function: impl Fn(BodyView<'_, D>, Context<'_, D>) -> V + Send + Sync + 'static,
) -> FromFn<D> {
    let apply = move |batch: &mut Batch<'_, D>| {
        let context = batch.context();
        batch.push(|body| function(body, context).into());
    };
    FromFn { function: Arc::new(apply), role: Role::Physical }
}

/// As [`from_fn`], but `function` is given the body's neighbours: the others that the force is `on`,
/// whose centres are less than `radius` from its own. For more choice, see [`Batch::with_neighbours`].
///
/// ```
/// use impel::{Vector, World2, forces};
///
/// World2::new().add_force(forces::from_neighbours(5.0, |_, neighbours| {
///     neighbours.map(|other| -other.offset.direction()).sum::<Vector<2>>()
/// }))?;
/// # Ok::<(), impel::Error>(())
/// ```
pub fn from_neighbours<const D: usize, V: Into<Vector<D>>>(
    radius: f32,
    function: impl Fn(BodyView<'_, D>, Neighbours<'_, D>) -> V + Send + Sync + 'static,
) -> FromFn<D> {
    let apply = move |batch: &mut Batch<'_, D>| {
        batch.with_neighbours(radius, None, |batch, nearby| {
            batch.push(|body| function(body, nearby.around(body)).into());
        });
    };
    FromFn { function: Arc::new(apply), role: Role::Physical }
}

impl<const D: usize> FromFn<D> {
    /// Makes it steering or resistive. Of a resistive force, only the part against the motion acts.
    #[must_use]
    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }
}

impl<const D: usize> Params for FromFn<D> {
    const KIND: &'static str = "closure";
    const DOC: &'static str = "A force that a program supplies.";

    fn declared() -> Vec<Param> {
        Vec::new()
    }

    fn from_value(_: &Value) -> Result<Self> {
        Err(Error::invalid("a closure cannot be made from values"))
    }

    fn to_value(&self) -> Value {
        Value::table([])
    }

    fn validate(&self) -> Result<()> {
        Ok(())
    }
}

impl<const D: usize> Force<D> for FromFn<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        (self.function)(batch);
    }

    fn role(&self) -> Role {
        self.role
    }
}

impl<const D: usize> std::fmt::Debug for FromFn<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FromFn").field("role", &self.role).finish_non_exhaustive()
    }
}
