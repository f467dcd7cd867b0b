//! Adjacency matrices and cross tables, which would pass for edge lists with nodes such as `0`.

use super::rough_number;
use crate::Error;
use crate::readers::table::{Row, Table};

/// Whether a matrix has labels on its top row, and in its first column.
#[derive(Clone, Copy)]
struct Labels {
    on_top: bool,
    at_side: bool,
}

/// Refuses a matrix, with a command that converts it.
pub(super) fn refuse(table: &Table<'_>) -> Result<(), Error> {
    let ways = [[true, true], [false, false], [true, false], [false, true]];
    let mut ways = ways.into_iter().map(|[on_top, at_side]| Labels { on_top, at_side });
    let below = table.first_rows(table.header.cells().count() + 1);
    let Some(labels) = ways.find(|&labels| is_matrix(&table.header, &below, labels)) else {
        return Ok(());
    };
    let layout = match (labels.on_top, labels.at_side) {
        (true, true) => "index_col=0)",
        (true, false) => "header=0); t.index = t.columns",
        (false, true) => "header=None, index_col=0); t.columns = t.index",
        (false, false) => "header=None)",
    };
    let cells = match table.delimiter() {
        ',' => "",
        ';' => "sep=';', decimal=',', ",
        _ => r"sep=r'\s+', ",
    };
    // A link from a node to itself keeps a node that has no other.
    let rows = "[(a, b, w) for (a, b), w in t.fillna(0).stack().items() if w or str(a) == str(b)]";
    let python = format!(
        "import pandas as p; t = p.read_csv('FILE', {cells}{layout}; \
         p.DataFrame({rows}, columns=['source', 'target', 'weight']).to_csv('edges.csv')"
    );
    let message = "this is an adjacency matrix, not a list of edges; if it is a list, head two \
                   columns `source` and `target`";
    let help = format!("convert it, with its name for FILE: python -c \"{python}\"");
    Err(table.row_error(&table.header, message).with_help(help))
}

fn number(cell: &str) -> Option<f64> {
    if cell.is_empty() { Some(0.0) } else { rough_number(cell) }
}

fn is_matrix(header: &Row, below: &[Row], Labels { on_top, at_side }: Labels) -> bool {
    let skipped = usize::from(at_side);
    let side = header.cells().count().saturating_sub(skipped);
    let rows: Vec<&Row> =
        (!on_top).then_some(header).into_iter().chain(below.iter().take(side + 1)).collect();
    let cells = rows.iter().map(|row| (0..side).map(|at| number(row.cell(skipped + at))).collect());
    let Some(cells) = cells.collect::<Option<Vec<Vec<f64>>>>() else { return false };
    if on_top && at_side {
        let corner = header.cell(0);
        let row_labels = || rows.iter().map(|row| row.cell(0));
        let are_alike = row_labels().eq(header.cells().skip(1));
        let are_words = !rows.is_empty() && row_labels().all(|label| number(label).is_none());
        let share_one = || row_labels().any(|label| header.cells().skip(1).any(|top| top == label));
        let has_corner = corner.is_empty() || number(corner).is_none();
        return has_corner
            && side > 1
            && (are_alike || are_words && (corner.is_empty() || share_one()));
    }
    // Two columns are an edge list, and a square of three or four may be a short one with weights.
    let is_binary = || cells.iter().flatten().all(|&cell| cell == 0.0 || cell == 1.0);
    let is_hollow = || (0..side).all(|at| cells[at][at] == 0.0);
    let is_symmetric = || (0..side).all(|a| (0..a).all(|b| cells[a][b] == cells[b][a]));
    cells.len() == side && (side > 4 || side > 2 && (is_binary() || is_hollow() || is_symmetric()))
}
