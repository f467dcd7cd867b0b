//! Bodies, springs, bends, blobs, walls and emitters, one at a time, as tables. These go straight to
//! the engine, and the scene's text does not show them.

use std::ops::Range;

use impel::params::{Choice, ParamType, Value};
use impel::{BodyId, BodyKey, Error, ErrorKind, Goal, Result, Vector, World};

use crate::entry::lists::{self, List};
use crate::entry::{Context, Fault};
use crate::spawn::{self, Streams};
use crate::{AnyWorld, Scene, in_world};

/// What a vector does to a body; see [`AnyWorld::push`].
///
/// ```
/// use impel::params::Value;
/// use impel_scene::{Loader, Push, Source};
///
/// let mut scene = Loader::new().load(&Source::new("puck.toml", "body = [{ mass = 2 }]"))?;
/// scene.world_mut().push(&Value::Integer(0), Push::Impulse, &Value::from_iter([6.0, 0.0]))?;
/// assert_eq!(scene.world().totals()?.get("kinetic"), Some(&Value::Number(9.0)));
/// # Ok::<(), impel_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Push {
    /// Moves it there.
    Position,
    /// Becomes its velocity.
    Velocity,
    /// Acts through the next step.
    Force,
    /// Changes its momentum.
    Impulse,
    /// Becomes its goal. For one body, that may also be another body.
    Goal,
}

/// In these, `list` is `"body"`, `"spring"`, `"bend"`, `"blob"`, `"wall"` or `"emitter"`, and a table
/// has the keys of that list in a scene. A `key` is an id, or the name of a body, wall or emitter.
/// After an error nothing has changed.
impl AnyWorld {
    /// Adds a thing, and returns its id.
    pub fn add(&mut self, list: &str, table: &Value) -> Result<u64> {
        in_world!(self, world => (named(list)?.add)(world, table))
    }

    /// A thing's keys as they are now, if it is in the world. A body's have its `id` too.
    pub fn describe(&self, list: &str, key: &Value) -> Result<Option<Value>> {
        in_world!(self, world => {
            let describe = named(list)?.describe;
            Ok(find(world, list, key)?.and_then(|id| describe(world, id)))
        })
    }

    /// Changes some of a thing's keys. With `None`, a key goes back to its default.
    pub fn edit(
        &mut self,
        list: &str,
        key: &Value,
        changes: &[(&str, Option<&Value>)],
    ) -> Result<()> {
        let is_there = in_world!(self, world => {
            let edit = named(list)?.edit;
            find(world, list, key)?.map_or(Ok(false), |id| edit(world, id, changes))?
        });
        if is_there { Ok(()) } else { Err(absent(list, key)) }
    }

    /// Removes a thing. A body's springs go with it.
    pub fn remove(&mut self, list: &str, key: &Value) -> Result<()> {
        let is_there = in_world!(self, world => {
            let remove = named(list)?.remove;
            find(world, list, key)?.is_some_and(|id| remove(world, id))
        });
        if is_there { Ok(()) } else { Err(absent(list, key)) }
    }

    /// The id of a body that is in the world.
    pub fn body_id(&self, key: &Value) -> Result<BodyId> {
        let id = in_world!(self, world => find(world, "body", key))?;
        id.map(BodyId::from_number).ok_or_else(|| absent("body", key))
    }

    /// Moves or pushes a body.
    pub fn push(&mut self, key: &Value, how: Push, value: &Value) -> Result<()> {
        let id = self.body_id(key)?;
        in_world!(self, world => push(world, id, how, value))
    }
}

impl Scene {
    /// Adds to the running world what a `[[spawn]]` with these keys makes, such as a chain or a cloth,
    /// and returns the ids of its bodies. The scene's text does not show it. What was passed over in its
    /// file joins the scene's [`warnings`](Self::warnings).
    ///
    /// It works on a copy of the world, so that after an error nothing has changed.
    pub fn spawn(&mut self, table: &Value) -> crate::Result<Range<u64>> {
        let mut edited = self.world.clone();
        let context = &mut Context::new(self.text.files(), self.loader.limits);
        let spawned = in_world!(&mut edited, world => {
            // No two spawns start at one id, so each draws other random numbers.
            let streams = Streams::new(world.seed(), world.next_body_id().number() as usize);
            spawn::add(world, table, &streams, context).and_then(|spawned| {
                spawn::groups(table).into_iter().for_each(|group| world.declare(group));
                spawn::apart::separate(world, &[(&spawned, streams)], &self.made.spawns)
                    .map_err(|(_, error)| error)?;
                Ok(world.validate().map(|()| spawned)?)
            })
        });
        let bodies = spawned
            .map_err(|fault| match fault {
                Fault::Scene(error) => error.into(),
                Fault::File(error) => error,
            })?
            .bodies;
        self.file_warnings.append(&mut context.warnings);
        *self.world_mut() = edited;
        Ok(bodies)
    }
}

fn named<const D: usize>(list: &str) -> Result<List<D>> {
    lists::named(list).ok_or_else(|| {
        let error = Error::invalid(format!("a world has no list `{list}`"));
        error.suggesting(list, lists::all::<D>().map(|list| list.name))
    })
}

/// The id that `key` stands for. That of a body is given only if the body is there.
fn find<const D: usize>(world: &World<D>, list: &str, key: &Value) -> Result<Option<u64>> {
    let found = match (list, key.as_text()) {
        ("body", _) => BodyKey::read(key).map(|key| world.body(key).map(|body| body.id().number())),
        ("wall", Some(name)) => Ok(world.find_wall(name).map(|id| id.number())),
        ("emitter", Some(name)) => Ok(world.find_emitter(name).map(|id| id.number())),
        _ => u64::read(key).map(Some),
    };
    found.map_err(|error| error.at(list))
}

pub(super) fn absent(list: &str, key: &Value) -> Error {
    let key = key.as_text().map_or_else(|| key.to_string(), |name| format!("`{name}`"));
    Error::new(ErrorKind::NotFound, format!("{list} {key} is not in this world"))
}

fn push<const D: usize>(world: &mut World<D>, id: BodyId, how: Push, value: &Value) -> Result<()> {
    let blame = |error: Error| error.at(how.name());
    let vector = || Vector::<D>::read(value).map_err(blame);
    match how {
        Push::Goal => world.set_goal(id, Goal::read(value).map_err(blame)?),
        Push::Position => world.set_position(id, vector()?),
        Push::Velocity => world.set_velocity(id, vector()?),
        Push::Force => world.apply_force(id, vector()?),
        Push::Impulse => world.apply_impulse(id, vector()?),
    }
}
