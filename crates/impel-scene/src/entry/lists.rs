//! The lists whose entries are each one thing in the engine. Loading, live edits and saving all
//! work from this table.

use impel::params::{Param, ParamType, Params, Value};
use impel::{
    Bend, BendId, Blob, BlobId, Body, BodyId, Emitter, EmitterId, Error, Result, Spring, SpringId,
    Wall, WallId, World,
};

use super::drawing::Drawing;

type Edit<'a> = &'a dyn Fn(Value) -> Value;

/// One kind of thing, with its type erased. Ids are plain numbers.
pub(crate) struct List<const D: usize> {
    pub name: &'static str,
    pub doc: &'static str,
    pub declared: fn() -> Vec<Param>,
    pub add: fn(&mut World<D>, &Value) -> Result<u64>,
    /// Passes its description through the edit. A thing that is gone is passed over.
    pub edit: fn(&mut World<D>, u64, Edit<'_>) -> Result<()>,
    /// Likewise passes over a thing that is gone.
    pub remove: fn(&mut World<D>, u64),
    /// Describes each in turn.
    pub each: fn(&World<D>, &mut dyn FnMut(Value)),
}

macro_rules! list {
    ($name:literal, $Thing:ty, $Id:ty, $add:ident, $edit:ident, $remove:ident, |$world:ident| $all:expr) => {
        List {
            name: $name,
            doc: <$Thing>::DOC,
            declared: <$Thing>::declared,
            add: |world, entry| Ok(world.$add(<$Thing>::from_value(entry)?)?.number()),
            edit: |world, id, edit| {
                let mut read = None;
                let done = world.$edit(<$Id>::from_number(id), |old| edited(old, edit, &mut read));
                read.map_or(Ok(()), |read| read.and(done))
            },
            remove: |world, id| drop(world.$remove(<$Id>::from_number(id))),
            each: |$world, visit| $all.for_each(|thing| visit(thing.to_value())),
        }
    };
}

/// The engine's edits cannot fail halfway, so a faulty one leaves `old` and reports in `read`.
fn edited<T: Params>(old: T, edit: Edit<'_>, read: &mut Option<Result<()>>) -> T {
    let new = T::from_value(&edit(old.to_value()));
    *read = Some(new.as_ref().map(drop).map_err(Error::clone));
    new.unwrap_or(old)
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
        // With its id written out, deleting one by hand cannot shift the ties of those after it.
        each: |world, visit| {
            for id in world.bodies().map(|body| body.id()) {
                let described = world.describe_body(id).map(|body| body.to_value());
                described.into_iter().for_each(|body| visit(body.with("id", id.number().write())));
            }
        },
        ..list!("body", Body<D>, BodyId, add_body, edit_body, remove_body, |_world| {
            std::iter::empty::<Body<D>>()
        })
    }
}

pub(crate) fn springs<const D: usize>() -> List<D> {
    list!("spring", Spring, SpringId, add_spring, edit_spring, remove_spring, |world| {
        world.springs().filter_map(|spring| world.describe_spring(spring.id()))
    })
}

pub(crate) fn bends<const D: usize>() -> List<D> {
    list!("bend", Bend, BendId, add_bend, edit_bend, remove_bend, |world| world
        .bends()
        .map(|(_, bend)| bend))
}

pub(crate) fn blobs<const D: usize>() -> List<D> {
    list!("blob", Blob, BlobId, add_blob, edit_blob, remove_blob, |world| world
        .blobs()
        .map(|(_, blob)| blob))
}

pub(crate) fn walls<const D: usize>() -> List<D> {
    List {
        declared: || [Wall::<D>::declared(), Drawing::declared()].concat(),
        ..list!("wall", Wall<D>, WallId, add_wall, edit_wall, remove_wall, |world| {
            world.walls().filter_map(|wall| world.describe_wall(wall.id()))
        })
    }
}

pub(crate) fn emitters<const D: usize>() -> List<D> {
    list!("emitter", Emitter<D>, EmitterId, add_emitter, edit_emitter, remove_emitter, |world| {
        world.emitters().filter_map(|emitter| world.describe_emitter(emitter.id()))
    })
}

/// The lists that are loaded after bodies and spawns, in order. An emitter makes its first body
/// at once, so it comes last.
pub(crate) fn after_bodies<const D: usize>() -> Vec<List<D>> {
    vec![springs(), bends(), blobs(), walls(), emitters()]
}
