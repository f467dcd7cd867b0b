//! Which other bodies a body meets.

use std::collections::BTreeMap;

use super::{Bodies, BodyKey, Selection};
use crate::Result;
use crate::params::{Kind, ParamType, Value};

/// Which other bodies a body accepts: all, none, or some groups. Two bodies meet if each accepts the other.
///
/// ```
/// use impel::{Body, Event, World2};
///
/// let mut world = World2::new();
/// let ball = Body::new().radius(0.5);
/// let bullet = ball.clone().group("bullets").collide(["enemies"]);
/// world.add_body(bullet.clone().velocity([60.0, 0.0]))?;
/// world.add_body(bullet.position([2.0, 0.0]))?;
/// let enemy = world.add_body(ball.position([5.0, 0.0]).group("enemies").collide(true))?;
/// world.advance(0.1)?;
/// assert!(matches!(world.events(), [Event::Hit(hit)] if hit.other == impel::Party::Body(enemy)));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Collide {
    /// It passes through every body.
    #[default]
    None,
    /// It accepts every body.
    All,
    /// It accepts these groups and bodies.
    Only(Selection),
}

impl From<bool> for Collide {
    fn from(all: bool) -> Self {
        if all { Self::All } else { Self::None }
    }
}

impl From<&str> for Collide {
    fn from(group: &str) -> Self {
        Self::Only(group.into())
    }
}

impl<K: Into<BodyKey>, const N: usize> From<[K; N]> for Collide {
    fn from(keys: [K; N]) -> Self {
        Self::Only(keys.into())
    }
}

impl From<Selection> for Collide {
    fn from(selection: Selection) -> Self {
        Self::Only(selection)
    }
}

impl ParamType for Collide {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Bool, Kind::Selection])
    }

    fn read(value: &Value) -> Result<Self> {
        match value {
            Value::Bool(all) => Ok((*all).into()),
            // A bare number is refused, since `collide = 1` is far more likely to mean true than a body.
            Value::Text(_) | Value::List(_) => Selection::read(value).map(Self::Only),
            _ => Err(value.mismatch("true, false or a list of groups")),
        }
    }

    fn write(&self) -> Option<Value> {
        match self {
            Self::Only(selection) => selection.keys().to_vec().write(),
            _ => (*self == Self::All).write(),
        }
    }
}

/// Every list that some body has had as its `collide`. A body stores only its list's number.
#[derive(Clone, Debug, Default)]
pub(crate) struct AcceptTable {
    lists: Vec<Selection>,
    numbers: BTreeMap<Vec<BodyKey>, u32>,
}

impl AcceptTable {
    /// The number of a list, which is added if it is new.
    pub(super) fn intern(&mut self, collide: &Collide) -> Option<u32> {
        let Collide::Only(list) = collide else { return None };
        if !self.numbers.contains_key(list.keys()) {
            self.numbers.insert(list.keys().to_vec(), self.lists.len() as u32);
            self.lists.push(list.clone());
        }
        self.numbers.get(list.keys()).copied()
    }
}

impl<const D: usize> Bodies<D> {
    /// The list that the body in `row` has as its `collide`, if it has one.
    #[inline]
    pub fn accepted(&self, row: usize) -> Option<&Selection> {
        self.details[row].accepts.map(|number| &self.accept_lists.lists[number as usize])
    }

    pub fn collide(&self, row: usize) -> Collide {
        match self.accepted(row) {
            Some(list) => list.clone().into(),
            None => self.traits[row].meets_bodies().into(),
        }
    }

    /// Whether each of two bodies accepts the other. Either may be a sensor.
    #[inline]
    pub fn meet(&self, a: usize, b: usize) -> bool {
        self.traits[a].meets_bodies() && self.traits[b].meets_bodies() && self.lists_allow(a, b)
    }

    /// Whether neither has a list that leaves out the other.
    #[inline]
    pub fn lists_allow(&self, a: usize, b: usize) -> bool {
        let allows =
            |row, other| self.accepted(row).is_none_or(|list| self.is_selected(other, list));
        allows(a, b) && allows(b, a)
    }
}
