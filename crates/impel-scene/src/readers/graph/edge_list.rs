//! A table with a row for each link.

use super::{Graph, Hints, ends, matrix, rough_number};
use crate::readers::DataFile;
use crate::readers::table::{DecimalMark, Row, Table};
use crate::{Error, Warning};

/// Where a list with no header has its weights, as NetworkX and SNAP write one.
const THIRD_COLUMN: usize = 2;

pub(super) fn read(
    file: DataFile<'_>,
    hints: &Hints,
    graph: &mut Graph,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    let fields = &hints.fields;
    let headings = ["source", "target"].map(|key| fields.get(key).map_or(key, String::as_str));
    // NetworkX follows each pair with a dictionary of its attributes, spaces, commas and all.
    let networkx =
        Table::ragged(file, |first| first.cell(2).starts_with("{'") || first.cell(2) == "{}");
    let is_networkx = networkx.is_some();
    let table = networkx.map_or_else(|| Table::find(file, &headings), Ok)?;
    let named = [table.column(headings[0])?, table.column(headings[1])?];
    let ends = match named {
        [Some(source), Some(target)] => [source, target],
        _ if fields.contains_key("source") || fields.contains_key("target") => {
            [table.required_column(headings[0])?, table.required_column(headings[1])?]
        }
        _ if is_networkx => [0, 1],
        _ => matrix::refuse(&table).and_then(|()| ends::choose(&table, warnings))?,
    };
    let has_header = match hints.has_header {
        Some(stated) => stated,
        None if is_networkx => false,
        None if fields.get("weight").is_some_and(|name| table.header.column(name).is_some()) => {
            true
        }
        None => named.iter().all(Option::is_some) || first_row_is_header(&table, ends, warnings)?,
    };
    let weights = match fields.get("weight") {
        None => Weights::None,
        Some(key) if is_networkx => Weights::Attribute(format!("'{key}':")),
        Some(heading) => {
            let column = if has_header { table.required_column(heading)? } else { THIRD_COLUMN };
            if ends.contains(&column) {
                let message = "a link needs two columns for its ends, besides its weight";
                return Err(table
                    .row_error(&table.header, message)
                    .with_help("head them `source` and `target`"));
            }
            Weights::Column(column, hints.decimal.or_else(|| table.decimal_mark(&[column])))
        }
    };

    let mut add_row = |row: &Row| {
        let refuse = |why: String| table.row_error(row, why);
        let names = ends.iter().map(|&column| row.cell(column)).filter(|name| !name.is_empty());
        let nodes = names.map(|name| graph.node_named(name)).collect::<Result<Vec<_>, _>>();
        match nodes.map_err(refuse)?[..] {
            [a, b] => graph.add_link([a, b], weights.of(&table, row)?).map_err(refuse),
            [_] if weights.of(&table, row)?.is_some_and(|weight| weight != 0.0) => {
                let error = table.row_error(row, "this row has a weight, but only one end");
                Err(error
                    .with_help("fill in the other end, which a merged cell may have left blank"))
            }
            // A row with one end is a node without links.
            _ => Ok(()),
        }
    };
    if !has_header {
        add_row(&table.header)?;
    }
    table.each_row(warnings, add_row)
}

enum Weights {
    None,
    Column(usize, Option<DecimalMark>),
    /// Each follows this text, in a dictionary of NetworkX.
    Attribute(String),
}

impl Weights {
    fn of(&self, table: &Table<'_>, row: &Row) -> Result<Option<f32>, Error> {
        match self {
            Self::None => Ok(None),
            Self::Column(column, mark) => table.number(row, *column, *mark),
            Self::Attribute(key) => {
                let dictionary = row.cells().skip(2).collect::<Vec<_>>().join(" ");
                let Some((_, rest)) = dictionary.split_once(key) else { return Ok(None) };
                let value = rest.trim_start().split([',', '}', ' ']).next().unwrap_or(rest);
                // NumPy's numbers are written as `np.float64(1.5)`.
                let number =
                    value.rsplit('(').next().unwrap_or(value).trim_end_matches(')').parse();
                number
                    .map(Some)
                    .map_err(|_| table.row_error(row, format!("`{value}` is not a number")))
            }
        }
    }
}

/// A first row is a link if it is numeric or names a node that comes again, and a header if it
/// has a usual heading or has words where the rows have numbers.
fn first_row_is_header(
    table: &Table<'_>,
    ends: [usize; 2],
    warnings: &mut Vec<Warning>,
) -> Result<bool, Error> {
    let first = &table.header;
    let is_number = |cell: &str| rough_number(cell).is_some();
    if first.cell(0).is_empty() && table.is_indexed() || ends::heads_ends(first) {
        return Ok(true);
    }
    if first.cells().any(is_number) {
        return Ok(false);
    }
    let names = ends.map(|column| first.cell(column));
    let (mut comes_again, mut heads_numbers) = (false, false);
    table.each_row(&mut Vec::new(), |row| {
        comes_again |= ends.iter().any(|&column| names.contains(&row.cell(column)));
        heads_numbers = heads_numbers || first.filled().any(|column| is_number(row.cell(column)));
        Ok(())
    })?;
    if !comes_again && !heads_numbers {
        let doubt = table
            .row_error(first, "this row was taken for a header, but it could be a link")
            .with_help("give the spawn `header = true` or `header = false`");
        warnings.push(doubt.into());
    }
    Ok(!comes_again)
}
