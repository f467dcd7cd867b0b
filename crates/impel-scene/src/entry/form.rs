//! A `form` whose shape comes from an SVG file.

use std::borrow::Cow;

use impel::params::{Param, Params, Value};
use impel::{Error, ForceKind, Registry};

use super::{Context, Fault, keys};
use crate::readers::svg;

/// The key of a form that only a scene has.
#[derive(Params)]
struct Drawn {
    /// An SVG file, placed as a wall's is. It is filled if all of its shapes are.
    svg: Option<String>,
}

/// The keys that a scene adds to a kind of force.
pub(crate) fn extra_keys(kind: &ForceKind) -> Vec<Param> {
    // A program may have a force of its own by that name.
    let is_form = kind.name == "form" && kind.params.iter().any(|key| key.name == "paths");
    if is_form { Drawn::declared() } else { Vec::new() }
}

/// A `[[force]]` entry as the engine declares it, with any drawing read into `paths`.
pub(crate) fn force_keys<'a, const D: usize>(
    entry: &'a Value,
    registry: &Registry<D>,
    context: &mut Context<'_>,
) -> Result<Cow<'a, Value>, Fault> {
    let kind = entry.get("svg").and(entry.get("kind")).and_then(Value::as_text);
    let kind = registry.kinds().find(|known| Some(known.name) == kind);
    let given = keys::pick(entry, &kind.map(extra_keys).unwrap_or_default());
    let Some(name) = Drawn::from_value(&given)?.svg else { return Ok(Cow::Borrowed(entry)) };
    if let Some(other) =
        ["points", "paths", "text"].into_iter().find(|key| entry.get(key).is_some())
    {
        return Err(Error::invalid("cannot be given with `svg`").at(other).into());
    }
    let most = context.limits.wall_segments;
    let outlines =
        context.read("svg", &name, |file, warnings| svg::read(file, None, most, warnings))?;
    let paths = outlines.iter().map(|outline| {
        let closing = outline.points.first().filter(|_| outline.closed);
        outline
            .points
            .iter()
            .chain(closing)
            .map(|&[x, y]| Value::from_iter([x, -y]))
            .collect::<Value>()
    });
    let is_filled =
        entry.get("thickness").is_none() && outlines.iter().all(|outline| outline.is_filled);
    let fill = entry.get("fill").cloned().or(is_filled.then_some(true.into()));
    Ok(Cow::Owned(
        entry.clone().with("svg", None).with("paths", Some(paths.collect())).with("fill", fill),
    ))
}
