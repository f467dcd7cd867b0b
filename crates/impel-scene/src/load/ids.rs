//! The ids of a saved world's springs, bends, blobs, walls, emitters and forces.
//!
//! For the list `wall`, `[state.engine]` has `next_wall`, and `wall_ids` unless they are 0, 1, 2, …
//! A body has its `id` among its own keys, because other entries refer to it.

use impel::internal::{self, COUNT_LIMIT, Series};
use impel::params::{Interval, ParamType, Value};
use impel::{Error, Result, World};

use crate::entry::Fault;
use crate::text::sections::ENGINE;
use crate::text::tree::entries;

const LISTS: [(&str, Series); 6] = [
    ("spring", Series::Springs),
    ("bend", Series::Bends),
    ("blob", Series::Blobs),
    ("wall", Series::Walls),
    ("emitter", Series::Emitters),
    ("force", Series::Forces),
];

fn keys(list: &str) -> [String; 2] {
    [format!("{list}_ids"), format!("next_{list}")]
}

/// The engine's `state`, with the ids of `world` added.
pub(crate) fn add_to<const D: usize>(mut state: Value, world: &World<D>) -> Value {
    for (list, series) in LISTS {
        let [ids_key, next_key] = keys(list);
        let (ids, next) = internal::ids(world, series);
        let has_gaps = ids.last().is_some_and(|&last| last + 1 != ids.len() as u64);
        state = state.with(&ids_key, ids.write().filter(|_| has_gaps));
        state = state.with(&next_key, next.write().filter(|_| next > 0));
    }
    state
}

/// The engine's `state`, without them.
pub(super) fn take_from(state: &Value) -> Value {
    let keys = LISTS.into_iter().flat_map(|(list, _)| keys(list));
    keys.fold(state.clone(), |state, key| state.with(&key, None))
}

/// Adds each entry of a list by `add`, which is given its index, so that it gets the id that it
/// was saved with. Returns the ids.
pub(super) fn add_all<const D: usize>(
    world: &mut World<D>,
    tree: &Value,
    list: &str,
    add: &mut dyn FnMut(&mut World<D>, usize) -> Result<u64, Fault>,
) -> Result<Vec<u64>, Fault> {
    let count = entries(tree, list).len();
    let series = LISTS.into_iter().find(|(name, _)| *name == list).map(|(_, series)| series);
    let state = tree.get("state").and_then(|state| state.get(ENGINE));
    let (Some(series), Some(state)) = (series, state) else {
        return (0..count).map(|index| add(world, index)).collect();
    };
    let (saved, next) = read(state, list).map_err(|error| error.at(ENGINE).at("state"))?;
    let mut ids = Vec::with_capacity(count);
    for index in 0..count {
        // If entries have been added or deleted by hand, there is no telling which is which.
        if saved.len() == count {
            internal::skip_ids(world, series, saved[index]);
        }
        ids.push(add(world, index)?);
    }
    internal::skip_ids(world, series, next);
    Ok(ids)
}

fn read(state: &Value, list: &str) -> Result<(Vec<u64>, u64)> {
    fn key<T: ParamType + Default>(state: &Value, key: &str) -> Result<T> {
        let read = state.get(key).map_or(Ok(T::default()), T::read);
        let legal = Interval::between(0.0, COUNT_LIMIT);
        read.and_then(|value| value.check(legal).map(|()| value)).map_err(|error| error.at(key))
    }
    let [ids_key, next_key] = keys(list);
    let ids: Vec<u64> = key(state, &ids_key)?;
    if !ids.is_sorted_by(|a, b| a < b) {
        return Err(Error::invalid("must rise").at(&*ids_key));
    }
    Ok((ids, key(state, &next_key)?))
}
