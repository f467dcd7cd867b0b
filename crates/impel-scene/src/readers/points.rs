//! A table with a row for each body.

use super::table::{DecimalMark, Row, Table};
use super::{DataFile, Fields};
use crate::{Error, Warning};

/// The numeric columns, in the order of [`Point::numbers`].
const NUMBERS: [&str; 8] = ["x", "y", "z", "vx", "vy", "vz", "mass", "radius"];

/// One row. What the table leaves out is `None`.
pub(crate) struct Point<'a> {
    numbers: [Option<f32>; 8],
    pub name: Option<&'a str>,
    pub group: Option<&'a str>,
}

impl Point<'_> {
    pub fn position(&self, axis: usize) -> Option<f32> {
        self.numbers[axis]
    }

    pub fn velocity(&self, axis: usize) -> Option<f32> {
        self.numbers[3 + axis]
    }

    pub fn mass(&self) -> Option<f32> {
        self.numbers[6]
    }

    pub fn radius(&self) -> Option<f32> {
        self.numbers[7]
    }
}

/// Calls `visit` with each point. An error from it is placed at the point's row.
pub(crate) fn read(
    file: DataFile<'_>,
    fields: &Fields,
    decimal: Option<DecimalMark>,
    dimensions: usize,
    warnings: &mut Vec<Warning>,
    mut visit: impl FnMut(Point<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    let heading = |key: &'static str| fields.get(key).map_or(key, String::as_str);
    let headings: Vec<&str> = NUMBERS.into_iter().chain(["name"]).map(heading).collect();
    let table = Table::find(file, &headings)?;
    let column = |key: &'static str| match fields.get(key) {
        Some(heading) => table.required_column(heading).map(Some),
        None if key == "group" || dimensions == 2 && key.ends_with('z') => Ok(None),
        None => table.column(key),
    };
    let columns = NUMBERS.into_iter().map(column).collect::<Result<Vec<_>, _>>()?;
    let (name, group) = (column("name")?, column("group")?);
    if columns[..3].iter().all(Option::is_none) {
        return Err(no_positions(&table));
    }
    if let Some(axis) = (0..2).find(|&axis| columns[axis].is_none()) {
        let key = NUMBERS[axis];
        let message = format!("the table has no column `{key}`, so every `{key}` is 0");
        let help = format!("name its column with `fields = {{ {key} = \"…\" }}`");
        warnings.push(table.row_error(&table.header, message).with_help(help).into());
    }

    let numeric: Vec<usize> = columns.iter().flatten().copied().collect();
    let mark = decimal.or_else(|| table.decimal_mark(&numeric));
    let mut count = 0_usize;
    let (mut is_first, mut units) = (true, None);
    table.each_row(warnings, |row| {
        if std::mem::take(&mut is_first) && holds_units(row, &numeric) {
            units = Some(table.row_error(row, "this row was taken for units, and passed over"));
            return Ok(());
        }
        let mut numbers = [None; 8];
        for (slot, column) in columns.iter().enumerate() {
            let Some(column) = *column else { continue };
            numbers[slot] = table.number(row, column, mark)?;
            if slot < 3 && numbers[slot].is_none() {
                let message = format!("this row has no `{}`", table.header.cell(column));
                return Err(table.error(row, column, message).with_help("fill or delete the row"));
            }
        }
        count += 1;
        visit(Point { numbers, name: text(row, name), group: text(row, group) })
            .map_err(|error| table.row_error(row, error.message()).with_help_if(error.help()))
    })?;
    warnings.extend(units.map(Warning::from));
    if count == 0 {
        warnings.push(table.row_error(&table.header, "the table has no rows").into());
    }
    Ok(())
}

/// Whether no numeric column has a number, but some have words such as `m` or `[m/s]`.
fn holds_units(row: &Row, numeric: &[usize]) -> bool {
    let cells = || numeric.iter().map(|&column| row.cell(column));
    let starts_number =
        |cell: &str| cell.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_numeric);
    cells().any(|cell| !cell.is_empty()) && !cells().any(starts_number)
}

fn text(row: &Row, column: Option<usize>) -> Option<&str> {
    column.map(|column| row.cell(column)).filter(|cell| !cell.is_empty())
}

fn no_positions(table: &Table<'_>) -> Error {
    let header = &table.header;
    let find = |names: [&str; 3]| names.iter().find_map(|name| header.column(name));
    let help = match (find(["longitude", "lon", "lng"]), find(["latitude", "lat", "y"])) {
        (Some(x), Some(y)) => {
            let (x, y) = (header.cell(x), header.cell(y));
            format!("give the spawn `fields = {{ x = {x:?}, y = {y:?} }}`")
        }
        _ => {
            "add a header row, or name the columns with `fields = { x = \"…\", y = \"…\" }`".into()
        }
    };
    table.row_error(header, "the table has no column `x` or `y`").with_help(help)
}
