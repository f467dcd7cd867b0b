//! A table with a row for each link.

use super::graph::Graph;
use super::table::{Row, Table};
use super::{DataFile, Fields};
use crate::{Error, Warning};

/// Headings that show the first row to be a header, though they do not choose the columns.
const HEADINGS: [[&str; 2]; 6] = [
    ["source", "target"],
    ["from", "to"],
    ["origin", "destination"],
    ["src", "dst"],
    ["node1", "node2"],
    ["parent", "child"],
];

pub(super) fn read(
    file: DataFile<'_>,
    fields: &Fields,
    has_header: Option<bool>,
    graph: &mut Graph,
    warnings: &mut Vec<Warning>,
) -> Result<(), Error> {
    let headings = ["source", "target"].map(|key| fields.get(key).map_or(key, String::as_str));
    // NetworkX follows each pair with a dictionary of its attributes, spaces, commas and all.
    let networkx = Table::of_words(file).filter(|table| table.header.cell(2).starts_with('{'));
    let has_header = has_header.or(networkx.as_ref().map(|_| false));
    let table = networkx.map_or_else(|| Table::find(file, &headings), Ok)?;
    let named = [table.column(headings[0])?, table.column(headings[1])?];
    let ends = match named {
        [Some(source), Some(target)] => [source, target],
        _ if fields.contains_key("source") || fields.contains_key("target") => {
            [table.required_column(headings[0])?, table.required_column(headings[1])?]
        }
        _ => match table.header.filled().take(2).collect::<Vec<_>>()[..] {
            [source, target] => doubted(&table, [source, target], warnings)?,
            _ => return Err(table.row_error(&table.header, "an edge list needs two columns")),
        },
    };

    let mut add_row = |row: &Row| {
        let names = ends.iter().map(|&column| row.cell(column)).filter(|name| !name.is_empty());
        let nodes = names.map(|name| graph.node_named(name)).collect::<Result<Vec<_>, _>>()?;
        // A row with one end is a node without links.
        if let [a, b] = nodes[..] { graph.add_link(a, b) } else { Ok(()) }
    };
    let mut add_row = |row: &Row| add_row(row).map_err(|why: String| table.row_error(row, why));

    let has_header = match has_header {
        Some(stated) => stated,
        None => named.iter().all(Option::is_some) || first_row_is_header(&table, ends, warnings)?,
    };
    if !has_header {
        add_row(&table.header)?;
    }
    table.each_row(warnings, add_row)
}

/// Checks that the first two columns, which no heading chose, may be the ends of links.
fn doubted(
    table: &Table<'_>,
    ends: [usize; 2],
    warnings: &mut Vec<Warning>,
) -> Result<[usize; 2], Error> {
    let header = &table.header;
    if header.cell(0).is_empty() && table.labels_rows_as_columns() {
        let error = table.row_error(header, "this is an adjacency matrix, not a list of edges");
        return Err(error.with_help("export a row for each link, with `source` and `target`"));
    }
    let columns = |[a, b]: [&str; 2]| Some([header.column(a)?, header.column(b)?]);
    if let Some(likelier) = HEADINGS.into_iter().find_map(columns)
        && !likelier.iter().all(|column| ends.contains(column))
    {
        let [source, target] = likelier.map(|column| header.cell(column));
        let help = format!("choose with `fields = {{ source = {source:?}, target = {target:?} }}`");
        let doubt = table.row_error(header, "the first two columns were taken for a link's ends");
        warnings.push(doubt.with_help(help).into());
    }
    Ok(ends)
}

/// A first row is a link if it is numeric or names a node that comes again, and a header if it
/// has a usual heading or has words where the rows have numbers.
fn first_row_is_header(
    table: &Table<'_>,
    ends: [usize; 2],
    warnings: &mut Vec<Warning>,
) -> Result<bool, Error> {
    let first = &table.header;
    let is_number = |cell: &str| cell.replace(',', ".").parse::<f64>().is_ok();
    if first.cell(0).is_empty() && table.is_indexed()
        || HEADINGS.as_flattened().iter().filter(|heading| first.column(heading).is_some()).count()
            >= 2
    {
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
