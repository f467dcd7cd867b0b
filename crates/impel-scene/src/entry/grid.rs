//! A `[[grid]]`, and what its cells start from.

use impel::params::{Kind, Param, ParamType, Params, Value};
use impel::{Error, FieldGrid, Region, Vector, World};

use super::{Context, Fault, keys, lists};
use crate::readers::levels::{self, Levels};

/// The keys of a grid that only a scene has. It has at most one.
#[derive(Params)]
struct Start {
    /// 2D only: what it starts from, as a CSV file or a list of rows of numbers, the top row first. It is
    /// stretched over the grid.
    table: Option<Table>,
    /// 2D only: the same from a PNG file, in which black is 0 and white is 1.
    picture: Option<String>,
    /// What each cell starts at: along x first, from the lowest corner. A saved world uses this.
    #[param(range = COORDINATE)]
    cells: Option<Vec<f32>>,
}

enum Table {
    File(String),
    Rows(Vec<Vec<f32>>),
}

impl ParamType for Table {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Text, Vec::<Vec<f32>>::kind()])
    }

    fn read(value: &Value) -> impel::Result<Self> {
        if let Value::Text(name) = value {
            return Ok(Self::File(name.clone()));
        }
        let rows = Vec::<Vec<f32>>::read(value)?;
        let width = rows.first().map_or(0, Vec::len);
        match rows.iter().position(|row| row.len() != width) {
            _ if width == 0 => Err(Error::invalid("needs at least one number")),
            Some(row) => {
                Err(Error::invalid(format!("must have {width} numbers, as the first row has"))
                    .at(row))
            }
            None => Ok(Self::Rows(rows)),
        }
    }

    fn write(&self) -> Option<Value> {
        match self {
            Self::File(name) => name.write(),
            Self::Rows(rows) => rows.write(),
        }
    }
}

pub(crate) fn declared<const D: usize>() -> Vec<Param> {
    let mut params = [FieldGrid::<D>::declared(), Start::declared()].concat();
    for cell in params.iter_mut().filter(|param| param.name == "cell") {
        cell.required = false;
        cell.doc = "The side of a cell, stretched a little if a whole number would not fit. With a `table` or `picture`, it is by default that of one column.";
    }
    params
}

/// Adds the grid of an entry, or brings the one that the entry `old` made into line with it.
pub(crate) fn write<const D: usize>(
    world: &mut World<D>,
    old: Option<&Value>,
    entry: &Value,
    context: &mut Context<'_>,
) -> Result<(), Fault> {
    keys::refuse_unknown(entry, &keys::names(&declared::<D>()))?;
    let (own, engine) = (Start::declared(), FieldGrid::<D>::declared());
    let start = keys::pick(entry, &own);
    if let [(first, _), (second, _), ..] = start.as_table().unwrap_or_default() {
        return Err(Error::invalid(format!("cannot be given with `{first}`")).at(&**second).into());
    }
    let restarts = old.is_none_or(|old| keys::pick(old, &own) != start);
    let start = Start::from_value(&start)?;
    let levels = read_levels::<D>(&start, context)?;
    let mut table = keys::pick(entry, &engine);
    if let Some(levels) = levels.as_ref().filter(|_| entry.get("cell").is_none()) {
        table = table.with("cell", Some((width(world, entry)? / levels.columns as f32).into()));
    }
    let grid = FieldGrid::<D>::from_value(&table)?;
    let name = name_of(entry);
    match old {
        None => world.add_grid(grid)?,
        Some(old) => {
            // Only the keys that differ, since a track or a rule may have changed the others.
            let differs =
                |key: &&str| old.get(key) != entry.get(key) || (*key == "cell" && levels.is_some());
            let changes = Vec::from_iter(
                keys::names(&engine).into_iter().filter(differs).map(|key| (key, table.get(key))),
            );
            edit(world, name, &changes)?;
        }
    }
    let Some(counts) =
        world.grid(name).filter(|_| restarts).map(|grid| [0, 1].map(|axis| grid.counts()[axis]))
    else {
        return Ok(());
    };
    let Some(levels) = levels else {
        let set = start.cells.map_or(Ok(()), |cells| world.set_grid_cells(name, cells));
        return Ok(set.map_err(|error| error.at("cells"))?);
    };
    Ok(world
        .set_grid_cells(name, levels.cells(counts))
        .map_err(|error| Error::invalid(error.message()).at("table"))?)
}

pub(crate) fn name_of(entry: &Value) -> &str {
    entry.get("name").and_then(Value::as_text).unwrap_or_default()
}

/// Changes some keys of a grid, if the world has it.
pub(crate) fn edit<const D: usize>(
    world: &mut World<D>,
    name: &str,
    changes: lists::Changes<'_>,
) -> impel::Result<()> {
    let Some(mut grid) = world.grid(name).map(|grid| grid.describe()) else { return Ok(()) };
    lists::change(&mut grid, changes)?;
    world.edit_grid(name, |_| grid)
}

fn read_levels<const D: usize>(
    start: &Start,
    context: &mut Context<'_>,
) -> Result<Option<Levels>, Fault> {
    let (key, levels) = match (&start.table, &start.picture) {
        (Some(Table::Rows(rows)), _) => {
            ("table", Levels { columns: rows[0].len(), numbers: rows.concat() })
        }
        (Some(Table::File(name)), _) if name.to_lowercase().ends_with(".png") => {
            return Err(Error::invalid("is a picture")
                .with_help("give it as `picture`")
                .at("table")
                .into());
        }
        (Some(Table::File(name)), _) => {
            ("table", context.read("table", name, |file, _| levels::read_table(file))?)
        }
        (None, Some(name)) => {
            let bytes = context.files.read_within(name, context.limits.file_bytes);
            let levels = bytes.and_then(|bytes| levels::read_picture(name, &bytes));
            ("picture", levels.map_err(|error| Fault::from(error).at("picture"))?)
        }
        (None, None) => return Ok(None),
    };
    if D != 2 {
        return Err(Error::invalid("is for 2D").with_help("in 3D, give `cells`").at(key).into());
    }
    Ok(Some(levels))
}

/// How far an entry's grid will reach along x.
fn width<const D: usize>(world: &World<D>, entry: &Value) -> impel::Result<f32> {
    let bounds = world.bounds().map(|bounds| Region::corners(bounds.region()));
    let corner = |key: &str, bound: Option<Vector<D>>| match entry.get(key) {
        Some(given) => Vector::<D>::read(given).map_err(|error| error.at(key)),
        None => bound.ok_or_else(|| impel::internal::missing(key)),
    };
    let width = corner("max", bounds.map(|both| both.1))?.x()
        - corner("min", bounds.map(|both| both.0))?.x();
    if width > 0.0 {
        Ok(width)
    } else {
        Err(Error::invalid("must be above `min` on every axis").at("max"))
    }
}
