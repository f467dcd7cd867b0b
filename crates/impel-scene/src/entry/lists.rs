//! The lists whose entries are each one thing in the engine. Loading, live edits and saving all
//! work from this table.

use impel::params::{Param, ParamType, Params, Value};
use impel::{
    Bend, BendId, Blob, BlobId, Body, BodyId, Emitter, EmitterId, Result, Spring, SpringId, Wall,
    WallId, World,
};

use super::drawing::Drawing;

/// New values for some keys. With `None`, a key goes back to its default.
pub(crate) type Changes<'a> = &'a [(&'a str, Option<&'a Value>)];

/// One kind of thing, with its type erased. Ids are plain numbers.
pub(crate) struct List<const D: usize> {
    pub name: &'static str,
    pub doc: &'static str,
    pub declared: fn() -> Vec<Param>,
    pub add: fn(&mut World<D>, &Value) -> Result<u64>,
    /// Gives `false` if the thing is gone.
    pub edit: fn(&mut World<D>, u64, Changes<'_>) -> Result<bool>,
    /// Gives `false` if the thing is gone.
    pub remove: fn(&mut World<D>, u64) -> bool,
    pub describe: fn(&World<D>, u64) -> Option<Value>,
    /// Describes each in turn.
    pub each: fn(&World<D>, &mut dyn FnMut(Value)),
}

macro_rules! list {
    (
        $name:literal, $Thing:ty, $Id:ty, $add:ident, $edit:ident, $remove:ident,
        |$world:ident, $id:ident| $one:expr, $all:expr
    ) => {
        List {
            name: $name,
            doc: <$Thing>::DOC,
            declared: <$Thing>::declared,
            add: |world, entry| Ok(world.$add(<$Thing>::from_value(entry)?)?.number()),
            edit: |world, id, changes| {
                // The engine's edits cannot fail halfway, so a faulty one puts back what it got.
                let mut read = None;
                let done = world.$edit(<$Id>::from_number(id), |mut thing| {
                    read = Some(change(&mut thing, changes));
                    thing
                });
                read.map_or(Ok(false), |read| read.and(done).map(|()| true))
            },
            remove: |world, id| world.$remove(<$Id>::from_number(id)).is_ok(),
            describe: |$world, number| {
                let $id = <$Id>::from_number(number);
                $one.map(|thing| thing.to_value())
            },
            each: |$world, visit| $all.for_each(|thing| visit(thing.to_value())),
        }
    };
}

/// Makes all of the changes, or none. The engine validates `thing` when it takes it.
pub(crate) fn change<T: Params>(thing: &mut T, changes: Changes<'_>) -> Result<()> {
    if let &[(key, value)] = changes
        && thing.assign(key, value)?
    {
        return Ok(());
    }
    let replace =
        |table: Value, &(key, value): &(&str, Option<&Value>)| table.with(key, value.cloned());
    *thing = T::from_value(&changes.iter().fold(thing.to_value(), replace))?;
    Ok(())
}

/// The key of a body that only a scene has.
#[derive(Params)]
struct Numbered {
    /// Its number in outputs, by default the next. Numbers must rise; a saved world uses this.
    id: Option<u64>,
}

pub(crate) fn bodies<const D: usize>() -> List<D> {
    List {
        declared: || [Body::<D>::declared(), Numbered::declared()].concat(),
        add: |world, entry| {
            let Some(id) = entry.get("id") else {
                return Ok(world.add_body(Body::from_value(entry)?)?.number());
            };
            let id = BodyId::from_number(u64::read(id).map_err(|error| error.at("id"))?);
            let body = Body::from_value(&entry.clone().with("id", None))?;
            Ok(impel::internal::add_body_with_id(world, id, body)?.number())
        },
        describe: |world, id| described_body(world, BodyId::from_number(id)),
        each: |world, visit| {
            world.bodies().filter_map(|body| described_body(world, body.id())).for_each(visit);
        },
        ..list!(
            "body",
            Body<D>,
            BodyId,
            add_body,
            edit_body,
            remove_body,
            |_world, _id| None::<Body<D>>,
            std::iter::empty::<Body<D>>()
        )
    }
}

/// With its id written out, deleting one by hand cannot shift the ties of those after it.
fn described_body<const D: usize>(world: &World<D>, id: BodyId) -> Option<Value> {
    Some(world.describe_body(id)?.to_value().with("id", id.number().write()))
}

pub(crate) fn springs<const D: usize>() -> List<D> {
    list!(
        "spring",
        Spring,
        SpringId,
        add_spring,
        edit_spring,
        remove_spring,
        |world, id| world.describe_spring(id),
        world.springs().filter_map(|spring| world.describe_spring(spring.id()))
    )
}

pub(crate) fn bends<const D: usize>() -> List<D> {
    list!(
        "bend",
        Bend,
        BendId,
        add_bend,
        edit_bend,
        remove_bend,
        |world, id| world.bends().find_map(|(own, bend)| (own == id).then_some(bend)),
        world.bends().map(|(_, bend)| bend)
    )
}

pub(crate) fn blobs<const D: usize>() -> List<D> {
    list!(
        "blob",
        Blob,
        BlobId,
        add_blob,
        edit_blob,
        remove_blob,
        |world, id| world.blobs().find_map(|(own, blob)| (own == id).then_some(blob)),
        world.blobs().map(|(_, blob)| blob)
    )
}

pub(crate) fn walls<const D: usize>() -> List<D> {
    List {
        declared: || [Wall::<D>::declared(), Drawing::declared()].concat(),
        ..list!(
            "wall",
            Wall<D>,
            WallId,
            add_wall,
            edit_wall,
            remove_wall,
            |world, id| world.describe_wall(id),
            world.walls().filter_map(|wall| world.describe_wall(wall.id()))
        )
    }
}

pub(crate) fn emitters<const D: usize>() -> List<D> {
    list!(
        "emitter",
        Emitter<D>,
        EmitterId,
        add_emitter,
        edit_emitter,
        remove_emitter,
        |world, id| world.describe_emitter(id),
        world.emitters().filter_map(|emitter| world.describe_emitter(emitter.id()))
    )
}

/// The lists that are loaded after bodies and spawns, in order. An emitter makes its first body
/// at once, so it comes last.
pub(crate) fn after_bodies<const D: usize>() -> [List<D>; 5] {
    [springs(), bends(), blobs(), walls(), emitters()]
}

pub(crate) fn all<const D: usize>() -> impl Iterator<Item = List<D>> {
    [bodies()].into_iter().chain(after_bodies())
}

pub(crate) fn named<const D: usize>(name: &str) -> Option<List<D>> {
    all().find(|list| list.name == name)
}
