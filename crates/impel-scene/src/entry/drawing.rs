//! Walls that come from an SVG file.

use impel::params::{Params, Value};
use impel::{Error, Vector, Wall};

use super::{Context, Fault, keys};
use crate::readers::svg;

/// The keys of a wall that a drawing takes the place of.
pub(crate) const SHAPES: [&str; 8] =
    ["points", "paths", "closed", "center", "radius", "min", "max", "normal"];

/// The keys of a wall that only a scene has.
#[derive(Params)]
pub(crate) struct Drawing {
    /// 2D only: an SVG file, whose outlines are the wall.
    svg: Option<String>,
    /// With `svg`: where the drawing's point (0, 0) lands. Its y is turned to point up.
    #[param(default, unit = "length", range = COORDINATE)]
    offset: Vector<2>,
    /// With `svg`: the length of one viewBox unit.
    #[param(default = 1.0, unit = "length", range = POSITIVE_LENGTH)]
    scale: f64,
    /// With `svg`: how far a segment may stray from its curve; by default, 1/4000 of the drawing.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    tolerance: Option<f64>,
}

/// A `[[wall]]` entry as the engine declares it, with any drawing read into `paths`.
pub(crate) fn wall_keys<const D: usize>(
    entry: &Value,
    context: &mut Context<'_>,
) -> Result<Value, Fault> {
    let (engine, own) = (Wall::<D>::declared(), Drawing::declared());
    keys::refuse_unknown(entry, &keys::names(engine.iter().chain(&own)))?;
    let given = keys::pick(entry, &own);
    let Some((first, _)) = given.as_table().and_then(<[_]>::first) else {
        return Ok(entry.clone());
    };
    let refuse = |key: &str, message: &str| Err(Error::invalid(message).at(key).into());
    if entry.get("svg").is_none() {
        return refuse(first, "applies only to a wall with `svg`");
    } else if D != 2 {
        return refuse("svg", "a drawing can be a wall only in 2D");
    }
    if let Some(shape) = SHAPES.into_iter().find(|shape| entry.get(shape).is_some()) {
        return refuse(shape, "cannot be given with `svg`");
    }

    let Drawing { svg, offset, scale, tolerance } = Drawing::from_value(&given)?;
    let (tolerance, most) = (tolerance.map(|length| length / scale), context.limits.wall_segments);
    let outlines = context.read("svg", &svg.unwrap_or_default(), |file, warnings| {
        svg::read(file, tolerance, most, warnings)
    })?;
    let place = |&[x, y]: &[f64; 2]| {
        let placed = [f64::from(offset.x()) + scale * x, f64::from(offset.y()) - scale * y];
        placed.into_iter().collect::<Value>()
    };
    let paths = outlines.iter().map(|outline| {
        let closing = outline.points.first().filter(|_| outline.closed);
        outline.points.iter().chain(closing).map(place).collect::<Value>()
    });
    Ok(keys::pick(entry, &engine).with("paths", Some(paths.collect())))
}
