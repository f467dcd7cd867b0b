//! Tables whose keys belong to more than one declaration.

use impel::params::{Param, ParamType, Value};
use impel::{Error, Result};

/// Refuses a key that is none of `names`.
pub(crate) fn refuse_unknown(table: &Value, names: &[&str]) -> Result<()> {
    let entries = table.as_table().ok_or_else(|| table.mismatch("a table"))?;
    match entries.iter().find(|(key, _)| !names.contains(&key.as_str())) {
        Some((key, _)) => Err(impel::internal::derived::unknown_key(key, names)),
        None => Ok(()),
    }
}

pub(crate) fn names<'a>(params: impl IntoIterator<Item = &'a Param>) -> Vec<&'static str> {
    params.into_iter().map(|param| param.name).collect()
}

/// The part of a table that `params` declare.
pub(crate) fn pick(table: &Value, params: &[Param]) -> Value {
    let entries = table.as_table().unwrap_or_default().iter();
    Value::Table(entries.filter(|(key, _)| params.iter().any(|p| p.name == key)).cloned().collect())
}

/// The one of `kinds` that a table's `kind` names.
pub(crate) fn choose_kind<'a, K>(
    noun: &str,
    table: &Value,
    kinds: &'a [K],
    name_of: impl Fn(&K) -> &'static str,
) -> Result<&'a K> {
    let Some(given) = table.get("kind") else {
        let error = impel::internal::missing("kind");
        return Err(error.suggesting("", kinds.iter().map(name_of)));
    };
    let given = String::read(given).map_err(|error| error.at("kind"))?;
    kinds.iter().find(|kind| name_of(kind) == given).ok_or_else(|| {
        let error = Error::invalid(format!("there is no {noun} of the kind `{given}`"));
        error.suggesting(&given, kinds.iter().map(name_of)).at("kind")
    })
}
