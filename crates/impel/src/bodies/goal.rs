//! Where each body wants to go.

use std::collections::BTreeMap;

use super::{Bodies, BodyId, BodyKey, Closing};
use crate::math::min;
use crate::params::{Interval, Kind, ParamType, Value};
use crate::{Result, Vector};

/// Where one body wants to go. A `seek`, `arrive`, `pursue` or `navigate` with no target takes each
/// body to its own.
///
/// ```
/// use impel::forces::Arrive;
/// use impel::{Body, Event, Goal, World2};
///
/// let mut world = World2::new();
/// let unit = world.add_body(Body::new().cruise(5.0).goal([0.5, 0.0]))?;
/// world.add_force(Arrive::own_goal())?;
/// world.advance(0.25)?;
/// assert!(matches!(world.events(), [Event::Arrive(arrival)] if arrival.body == unit));
/// assert_eq!(world.body(unit).unwrap().goal(), Some(Goal::from([0.5, 0.0])));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal<const D: usize> {
    /// A point.
    Point(Vector<D>),
    /// A body. A name means whichever body has it at the time, so it outlasts a respawn.
    Body(BodyKey),
}

impl<const D: usize> From<[f32; D]> for Goal<D> {
    fn from(point: [f32; D]) -> Self {
        Self::Point(point.into())
    }
}

impl<const D: usize> From<Vector<D>> for Goal<D> {
    fn from(point: Vector<D>) -> Self {
        Self::Point(point)
    }
}

impl<const D: usize> From<BodyId> for Goal<D> {
    fn from(id: BodyId) -> Self {
        Self::Body(id.into())
    }
}

impl<const D: usize> From<&str> for Goal<D> {
    fn from(name: &str) -> Self {
        Self::Body(name.into())
    }
}

impl<const D: usize> ParamType for Goal<D> {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Vector(D), Kind::Body])
    }

    fn read(value: &Value) -> Result<Self> {
        match value {
            Value::List(_) => Vector::read(value).map(Self::Point),
            Value::Text(_) | Value::Integer(_) => BodyKey::read(value).map(Self::Body),
            _ => Err(value.mismatch("a point, or a body's name or id")),
        }
    }

    fn write(&self) -> Option<Value> {
        match self {
            Self::Point(point) => point.write(),
            Self::Body(key) => key.write(),
        }
    }

    fn check(&self, range: Interval) -> Result<()> {
        if let Self::Point(point) = self { point.check(range) } else { Ok(()) }
    }
}

/// A body that brakes to stop on a point only ever closes in on it, so there must be some leeway. It is
/// how far the body goes in this many seconds at its cruising speed, which is under a frame.
const AT_SPEED: f32 = 0.01;
/// Or how far it can go from rest in this many, if that is less, since a top speed may never be reached.
const FROM_REST: f32 = 0.1;

/// A goal as the table keeps it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stored<const D: usize> {
    Point(Vector<D>),
    Id(BodyId),
    /// Its place among the names that are sought.
    Name(u32),
}

/// Where a body's goal is now.
#[derive(Clone, Copy)]
pub(crate) enum Destination<const D: usize> {
    Point(Vector<D>),
    Row(usize),
}

/// A name that has been a goal. A horde that seeks one then costs no search for each of its members.
#[derive(Clone, Debug)]
struct Sought {
    name: String,
    owner: Option<BodyId>,
    /// How many bodies have had the name and lost it. Each new one is a new goal to arrive at.
    former_owners: u32,
}

/// If a goal has been reached, its [`Goals::round`] at the time.
type Reached = Option<u32>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Goals<const D: usize> {
    /// Each row's goal. It ends at the last row that has had one.
    column: Vec<Option<(Stored<D>, Reached)>>,
    sought: Vec<Sought>,
    places: BTreeMap<String, u32>,
}

impl<const D: usize> Goals<D> {
    /// Takes note that a body has taken a name, or with no `owner` that the name is free.
    pub(super) fn rename(&mut self, name: &str, owner: Option<BodyId>) {
        if let Some(&place) = self.places.get(name) {
            let sought = &mut self.sought[place as usize];
            sought.owner = owner;
            sought.former_owners = sought.former_owners.wrapping_add(owner.is_none().into());
        }
    }

    pub(super) fn seeks_names(&self) -> bool {
        !self.sought.is_empty()
    }

    pub(super) fn close_up(&mut self, closing: &Closing) {
        closing.apply(&mut self.column);
    }

    /// No row from this one on has a goal.
    pub fn end(&self) -> usize {
        self.column.len()
    }

    fn get(&self, row: usize) -> Option<(Stored<D>, Reached)> {
        *self.column.get(row)?
    }

    /// A number that stands for the name that the body in `row` seeks, if it seeks one.
    #[inline]
    pub fn name_number(&self, row: usize) -> Option<u32> {
        if let (Stored::Name(place), _) = self.get(row)? { Some(place) } else { None }
    }

    /// A number that changes whenever a goal comes to mean another body.
    fn round(&self, goal: Stored<D>) -> u32 {
        if let Stored::Name(place) = goal { self.sought[place as usize].former_owners } else { 0 }
    }

    /// Whether the body in `row` has a goal that it has not reached.
    pub fn is_pending(&self, row: usize) -> bool {
        self.get(row).is_some_and(|(goal, reached)| reached != Some(self.round(goal)))
    }

    pub fn is_reached(&self, row: usize) -> bool {
        self.get(row).is_some() && !self.is_pending(row)
    }

    pub fn mark_reached(&mut self, row: usize) {
        if let Some((goal, _)) = self.get(row) {
            self.column[row] = Some((goal, Some(self.round(goal))));
        }
    }
}

impl<const D: usize> Bodies<D> {
    /// The goal of the body in `row`. Ids are never used again, so one that is gone is no goal.
    pub fn goal(&self, row: usize) -> Option<Goal<D>> {
        match self.goals.get(row)?.0 {
            Stored::Point(point) => Some(point.into()),
            Stored::Id(id) => (id.0 >= self.next_id || self.row(id).is_some()).then(|| id.into()),
            Stored::Name(place) => Some(self.goals.sought[place as usize].name.as_str().into()),
        }
    }

    /// Whether the body in `row` has a goal, even if no body has the name of it just now.
    pub fn has_goal(&self, row: usize) -> bool {
        match self.goals.get(row) {
            Some((Stored::Id(_), _)) => self.goal(row).is_some(),
            other => other.is_some(),
        }
    }

    /// Where the goal of the body in `row` is. A body is never its own goal.
    #[inline]
    pub fn destination(&self, row: usize) -> Option<Destination<D>> {
        let id = match self.goals.get(row)?.0 {
            Stored::Point(point) => return Some(Destination::Point(point)),
            Stored::Id(id) => id,
            Stored::Name(place) => self.goals.sought[place as usize].owner?,
        };
        self.row(id).filter(|&other| other != row).map(Destination::Row)
    }

    /// How far short of touching its goal the body in `row` may be, and count as there.
    #[inline]
    pub fn leeway(&self, row: usize) -> f32 {
        let (cruise, acceleration) = (self.cruise(row), self.max_force[row] / self.mass[row]);
        match cruise.is_finite() {
            true => min(AT_SPEED * cruise, 0.5 * acceleration * FROM_REST * FROM_REST),
            false => 0.0,
        }
    }

    /// Gives a body a checked goal. If it has that one already, it will not arrive there again.
    #[inline]
    pub fn set_goal(&mut self, row: usize, goal: Option<Goal<D>>) {
        let goal = goal.map(|goal| match goal {
            Goal::Point(point) => Stored::Point(point),
            Goal::Body(BodyKey::Id(id)) => Stored::Id(id),
            Goal::Body(BodyKey::Name(name)) => Stored::Name(self.seek_name(name)),
        });
        let old = self.goals.get(row).map(|(old, _)| old);
        if goal == old {
            return;
        }
        // Forces must look again at a body that now has somewhere to go and no speed to go at.
        self.revision += u64::from(self.cruise(row).is_infinite() && !self.has_goal(row));
        let column = &mut self.goals.column;
        if row >= column.len() {
            column.resize(row + 1, None);
        }
        column[row] = goal.map(|goal| (goal, None));
    }

    /// Finds who has each name that is sought, after names have been given in bulk.
    pub fn find_sought_names(&mut self) {
        self.goals
            .sought
            .iter_mut()
            .for_each(|sought| sought.owner = self.names.find(&sought.name));
    }

    fn seek_name(&mut self, name: String) -> u32 {
        let Goals { sought, places, .. } = &mut self.goals;
        *places.entry(name).or_insert_with_key(|name| {
            sought.push(Sought {
                name: name.clone(),
                owner: self.names.find(name),
                former_owners: 0,
            });
            sought.len() as u32 - 1
        })
    }
}
