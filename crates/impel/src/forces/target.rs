//! What a force aims at.

use super::nearest::NearestIndex;
use super::{Batch, Context};
use crate::bodies::Destination;
use crate::params::{Interval, Kind, ParamType, Value};
use crate::{BodyId, BodyKey, BodyView, Result, Selection, Vector};

/// A point, a body, or the nearest member of a group. A body is never its own target, and a target
/// that has been removed just stops pulling.
///
/// ```
/// use impel::forces::Seek;
/// use impel::{Body, Target, World2};
///
/// let mut world = World2::new();
/// world.add_body(Body::at([9.0, 0.0]).name("nest").group("food").fixed())?;
/// world.add_body(Body::new().max_speed(5.0))?;
/// for target in [Target::from([3.0, 4.0]), Target::from("nest"), Target::nearest("food")] {
///     world.add_force(Seek::new(target))?;
/// }
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target<const D: usize> {
    /// A point that stays where it is.
    Point(Vector<D>),
    /// One body.
    Body(BodyKey),
    /// For each body, whichever of these is nearest to it.
    Nearest(Selection),
}

impl<const D: usize> Target<D> {
    /// The nearest member of a group, or of a list of groups and bodies.
    pub fn nearest(bodies: impl Into<Selection>) -> Self {
        Self::Nearest(bodies.into())
    }

    /// Calls `work` with a way to find this target from each body.
    pub(crate) fn locate<'a>(
        &self,
        batch: &mut Batch<'a, D>,
        work: impl FnOnce(&mut Batch<'a, D>, &Locator<'_, D>),
    ) {
        batch.with_scratch(|batch, index: &mut NearestIndex<D>| {
            if let Some(locator) = self.locator(batch, index) {
                work(batch, &locator);
            }
        });
    }

    /// A way to find this target from each body of a batch, unless it has been removed.
    pub(crate) fn locator<'a: 'b, 'b>(
        &self,
        batch: &Batch<'a, D>,
        index: &'b mut NearestIndex<D>,
    ) -> Option<Locator<'b, D>> {
        let context = batch.context();
        let aim = match self {
            Self::Point(point) => Aim::Point(*point),
            Self::Body(key) => Aim::Body(context.body(key)?),
            Self::Nearest(selection) => {
                index.build(context, selection, batch.rows.len());
                Aim::Nearest(index)
            }
        };
        Some(Locator { context, aim })
    }
}

pub(crate) struct Locator<'a, const D: usize> {
    context: Context<'a, D>,
    aim: Aim<'a, D>,
}

enum Aim<'a, const D: usize> {
    Point(Vector<D>),
    Body(BodyView<'a, D>),
    Nearest(&'a NearestIndex<D>),
    OwnGoal,
}

/// A target as one body sees it.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<'a, const D: usize> {
    /// From the body to the target.
    pub offset: Vector<D>,
    pub body: Option<BodyView<'a, D>>,
}

impl<const D: usize> Sighting<'_, D> {
    #[inline]
    pub fn velocity(&self) -> Vector<D> {
        self.body.map_or(Vector::ZERO, BodyView::velocity)
    }
}

impl<'a, const D: usize> Locator<'a, D> {
    /// A way to find each body's own goal.
    pub fn own_goal(context: Context<'a, D>) -> Self {
        Self { context, aim: Aim::OwnGoal }
    }

    /// Where the target of a sighting is, unless it is a body's own goal.
    pub fn position(&self, seen: &Sighting<'_, D>) -> Vector<D> {
        match self.aim {
            Aim::Point(point) => point,
            _ => seen.body.map_or(Vector::ZERO, BodyView::position),
        }
    }

    #[inline(always)]
    pub fn seen_from(&self, from: BodyView<'_, D>) -> Option<Sighting<'a, D>> {
        let context = &self.context;
        let offset = |to| context.offset(from.position(), to);
        let of_point = |point| Some(Sighting { offset: offset(point), body: None });
        let body = match self.aim {
            Aim::Point(point) => return of_point(point),
            Aim::OwnGoal => match context.bodies.destination(from.row)? {
                Destination::Point(point) => return of_point(point),
                Destination::Row(row) => context.view(row),
            },
            Aim::Body(body) => body,
            Aim::Nearest(index) => {
                context.view(index.nearest(&context.space, from.position(), from.row)?)
            }
        };
        (body.row != from.row)
            .then(|| Sighting { offset: offset(body.position()), body: Some(body) })
    }
}

impl<const D: usize> From<[f32; D]> for Target<D> {
    fn from(point: [f32; D]) -> Self {
        Self::Point(point.into())
    }
}

impl<const D: usize> From<Vector<D>> for Target<D> {
    fn from(point: Vector<D>) -> Self {
        Self::Point(point)
    }
}

impl<const D: usize> From<BodyId> for Target<D> {
    fn from(id: BodyId) -> Self {
        Self::Body(id.into())
    }
}

impl<const D: usize> From<&str> for Target<D> {
    fn from(name: &str) -> Self {
        Self::Body(name.into())
    }
}

impl<const D: usize> ParamType for Target<D> {
    fn kind() -> Kind {
        Kind::Target(D)
    }

    fn read(value: &Value) -> Result<Self> {
        match value {
            Value::List(_) => Vector::read(value).map(Self::Point),
            Value::Text(_) | Value::Integer(_) => BodyKey::read(value).map(Self::Body),
            Value::Table(_) => Nearest::read(value).map(|table| Self::Nearest(table.nearest)),
            _ => Err(value.mismatch("a point, a body's name, or `{ nearest = \"group\" }`")),
        }
    }

    fn write(&self) -> Option<Value> {
        match self {
            Self::Point(point) => point.write(),
            Self::Body(key) => key.write(),
            Self::Nearest(selection) => Nearest::new(selection.clone()).write(),
        }
    }

    fn check(&self, _: Interval) -> Result<()> {
        if let Self::Point(point) = self { point.check(Interval::COORDINATE) } else { Ok(()) }
    }
}

#[derive(crate::Params)]
struct Nearest {
    nearest: Selection,
}
