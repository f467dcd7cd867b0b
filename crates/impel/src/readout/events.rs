//! Events as tables, for outputs.

use crate::bodies::UserData;
use crate::params::Value;
use crate::{Arrival, Event, Party, Unreachable, World};

impl Party {
    pub(crate) fn to_value<const D: usize>(self, world: &World<D>) -> Value {
        match self {
            Self::Body(body) => Value::Integer(body.number() as i64),
            Self::Bounds => "bounds".into(),
            Self::Wall(wall) => {
                let name = world.wall(wall).and_then(|wall| wall.name());
                name.map_or_else(|| wall.to_string().into(), Value::from)
            }
        }
    }
}

impl<const D: usize> Event<D> {
    /// A table of its `time`, its `kind` and its fields, as event files show it.
    ///
    /// `other` is a body's id, `"bounds"`, or a wall's name in `world`; without one, `"wall 3"`.
    pub fn to_value(&self, world: &World<D>) -> Value {
        let id = |number: u64| Value::Integer(number as i64);
        let party = |party: Party| party.to_value(world);
        match self {
            Self::Break(event) => Value::table([
                ("time", event.time.into()),
                ("kind", "break".into()),
                ("spring", id(event.spring.number())),
                ("a", id(event.a.number())),
                ("b", id(event.b.number())),
                ("force", event.force.into()),
                ("point", event.point.into()),
            ]),
            Self::Hit(event) => Value::table([
                ("time", event.time.into()),
                ("kind", "hit".into()),
                ("body", id(event.body.number())),
                ("other", party(event.other)),
                ("speed", event.speed.into()),
                ("point", event.point.into()),
                ("normal", event.normal.into()),
                ("velocity", event.velocity.into()),
                ("other_velocity", event.other_velocity.into()),
            ]),
            Self::Cross(event) => Value::table([
                ("time", event.time.into()),
                ("kind", "cross".into()),
                ("body", id(event.body.number())),
                ("other", party(event.other)),
                ("point", event.point.into()),
                ("velocity", event.velocity.into()),
                ("entering", event.entering.into()),
                ("data", UserData(event.data).into()),
            ]),
            &Self::Arrive(Arrival { time, body, point, data })
            | &Self::Unreachable(Unreachable { time, body, point, data }) => Value::table([
                ("time", time.into()),
                ("kind", if let Self::Arrive(_) = self { "arrive" } else { "unreachable" }.into()),
                ("body", id(body.number())),
                ("point", point.into()),
                ("data", UserData(data).into()),
            ]),
            Self::Expire(event) => Value::table([
                ("time", event.time.into()),
                ("kind", "expire".into()),
                ("body", id(event.body.number())),
                ("point", event.point.into()),
                ("velocity", event.velocity.into()),
                ("data", UserData(event.data).into()),
            ]),
        }
    }
}
