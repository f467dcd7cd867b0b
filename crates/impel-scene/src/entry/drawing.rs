//! Walls that come from an SVG file, or from a map of tiles.

use impel::params::{Kind, ParamType, Params, Value};
use impel::{Error, Tiles, Vector, Wall};

use super::{Context, Fault, keys};
use crate::readers::svg;

/// The keys of a wall that a drawing takes the place of.
pub(crate) const SHAPES: [&str; 9] =
    ["points", "paths", "closed", "filled", "center", "radius", "min", "max", "normal"];

/// The keys that say what a drawing is made from. A wall has at most one.
pub(crate) const SOURCES: [&str; 3] = ["svg", "tiles", "map"];

/// The keys of a wall that only a scene has.
#[derive(Params)]
pub(crate) struct Drawing {
    /// 2D only: an SVG file, whose outlines are the wall.
    svg: Option<String>,
    /// 2D only: rows of text, in which `#@OTW` are solid tiles. Their outlines are the wall.
    tiles: Option<Rows>,
    /// 2D only: a file of such rows, which may have the header of a Moving AI map.
    map: Option<String>,
    /// Where the point (0, 0) of an `svg` lands, with its y turned to point up; or the top left corner of
    /// the tiles.
    #[param(default, unit = "length", range = COORDINATE)]
    offset: Vector<2>,
    /// The length of one viewBox unit of an `svg`, or of the side of a tile.
    #[param(default = 1.0, unit = "length", range = POSITIVE_LENGTH)]
    scale: f64,
    /// With `svg`: how far a segment may stray from its curve; by default, 1/4000 of the drawing.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    tolerance: Option<f64>,
}

/// One text of several lines, or a list with a text for each.
struct Rows(String);

impl ParamType for Rows {
    fn kind() -> Kind {
        Kind::OneOf(vec![String::kind(), Vec::<String>::kind()])
    }

    fn read(value: &Value) -> impel::Result<Self> {
        match value.as_list() {
            Some(_) => Vec::<String>::read(value).map(|rows| Self(rows.join("\n"))),
            None => String::read(value).map(Self),
        }
    }

    fn write(&self) -> Option<Value> {
        self.0.write()
    }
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
    let mut sources = SOURCES.into_iter().filter(|key| entry.get(key).is_some());
    let Some(source) = sources.next() else {
        return refuse(first, "applies only to a wall with `svg`, `tiles` or `map`");
    };
    if D != 2 {
        return refuse(source, "a drawing can be a wall only in 2D");
    }
    let shapes = SHAPES.into_iter().chain((source != "svg").then_some("tolerance"));
    if let Some(other) = sources.chain(shapes).find(|key| entry.get(key).is_some()) {
        return refuse(other, &format!("cannot be given with `{source}`"));
    }

    let drawing = Drawing::from_value(&given)?;
    let paths = match source {
        "svg" => svg_paths(drawing, context)?,
        _ => tile_paths(source, drawing, context)?,
    };
    let filled = (source != "svg").then_some(Value::Bool(true));
    Ok(keys::pick(entry, &engine).with("paths", Some(paths)).with("filled", filled))
}

fn tile_paths(source: &str, drawing: Drawing, context: &mut Context<'_>) -> Result<Value, Fault> {
    let tiles = match drawing.tiles {
        Some(Rows(rows)) => Tiles::parse(&rows).map_err(|error| error.at(source))?,
        None => context.read(source, &drawing.map.unwrap_or_default(), |file, _| {
            Tiles::parse(file.text)
                .map_err(|error| crate::Error::new(format!("in {}, {error}", file.name)))
        })?,
    };
    let outlines =
        tiles.outlines(drawing.offset, drawing.scale).map_err(|error| error.at(source))?;
    if outlines.is_empty() {
        let error = Error::invalid("has no solid tile").with_help("the solid tiles are `#@OTW`");
        return Err(error.at(source).into());
    }
    let closed = |outline: &Vec<Vector<2>>| {
        outline.iter().chain(outline.first()).copied().collect::<Value>()
    };
    Ok(outlines.iter().map(closed).collect())
}

fn svg_paths(drawing: Drawing, context: &mut Context<'_>) -> Result<Value, Fault> {
    let Drawing { svg, offset, scale, tolerance, .. } = drawing;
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
    Ok(paths.collect())
}
