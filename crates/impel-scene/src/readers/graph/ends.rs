//! Which two columns of an edge list hold the ends of its links.

use super::rough_number;
use crate::readers::table::{Row, Table};
use crate::{Error, Warning};

/// The usual words for a link's two ends.
const PAIRS: [[&str; 2]; 10] = [
    ["source", "target"],
    ["from", "to"],
    ["origin", "destination"],
    ["src", "dst"],
    ["source", "destination"],
    ["origin", "dest"],
    ["start", "end"],
    ["parent", "child"],
    ["u", "v"],
    ["1", "2"],
];
/// What may stand beside one of those words and leave no doubt, as in `from_node` or `SourceId`.
const NOUNS: [&str; 7] = ["node", "vertex", "id", "nodeid", "name", "label", "key"];
/// Headings of what is measured or counted of a link, and so is no end of it.
const MEASURES: [&str; 11] = [
    "index",
    "unnamed: 0",
    "weight",
    "value",
    "count",
    "cost",
    "distance",
    "length",
    "strength",
    "score",
    "amount",
];

/// Enough rows to tell what a column holds.
const SAMPLED_ROWS: usize = 100;
/// Headings are compared in pairs, which would be slow for a row of any length.
const SEARCHED_COLUMNS: usize = 500;

/// Two headings that differ only as one of the [`PAIRS`] does.
#[derive(Clone, Copy)]
struct Headed {
    columns: [usize; 2],
    /// Whether they can mean nothing else. `start` and `end`, or `from_year` and `to_year`, can.
    is_sure: bool,
}

/// Whether a row is surely a header. `u,v` may be a link.
pub(super) fn heads_ends(row: &Row) -> bool {
    by_headings(row).is_some_and(|headed| headed.is_sure && row.cell(headed.columns[0]).len() > 1)
}

fn by_headings(header: &Row) -> Option<Headed> {
    let letters = |cell: &str| cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let headings: Vec<String> = header
        .cells()
        .take(SEARCHED_COLUMNS)
        .map(|cell| letters(cell.split('(').next().unwrap_or(cell)))
        .collect();
    let mut doubtful = None;
    for [first, second] in PAIRS {
        for (source, heading) in headings.iter().enumerate() {
            let (rest, twin) = match (heading.strip_prefix(first), heading.strip_suffix(first)) {
                (Some(rest), _) => (rest, format!("{second}{rest}")),
                (_, Some(rest)) => (rest, format!("{rest}{second}")),
                _ => continue,
            };
            let Some(target) = headings.iter().position(|other| *other == twin) else { continue };
            let is_sure =
                NOUNS.contains(&rest) || rest.is_empty() && !["start", "1"].contains(&first);
            let found = Headed { columns: [source, target], is_sure };
            if is_sure {
                return Some(found);
            }
            // `a1,a2` may well be a link between two nodes.
            doubtful = doubtful.or(Some(found).filter(|_| first.len() > 1));
        }
    }
    doubtful
}

/// The columns that are headed as ends, or else the first two that may be.
pub(super) fn choose(table: &Table<'_>, warnings: &mut Vec<Warning>) -> Result<[usize; 2], Error> {
    let header = &table.header;
    let measures = MEASURES.map(|name| header.column(name));
    let is_measure = |column| measures.contains(&Some(column));
    let mut columns: Vec<usize> = header.filled().collect();
    if columns.iter().filter(|&&column| !is_measure(column)).count() >= 2 {
        columns.retain(|&column| !is_measure(column));
    }
    let Some(&first_two) = columns.first_chunk() else {
        return Err(table.row_error(header, "an edge list needs two columns"));
    };
    let advise = |message: &str, [source, target]: [&str; 2]| {
        let help = format!("choose with `fields = {{ source = {source:?}, target = {target:?} }}`");
        table.row_error(header, message).with_help(help)
    };
    let headed = by_headings(header);
    if let Some(Headed { columns, is_sure }) = headed
        && (is_sure || columns.iter().any(|column| first_two.contains(column)))
    {
        return Ok(columns);
    }
    // A data frame may write the node 7 as 7.0, but no node is 1.5.
    let is_fraction = |cell: &str| rough_number(cell).is_some_and(|number| number.fract() > 0.0);
    let rows = table.first_rows(SAMPLED_ROWS);
    let holds_fractions = |column: usize| rows.iter().any(|row| is_fraction(row.cell(column)));
    let has_choice = columns.len() > 2 || first_two.into_iter().any(is_measure);
    if has_choice && first_two.map(holds_fractions).iter().filter(|&&does| does).count() == 1 {
        let message =
            "one of the first two columns holds measurements, so which are a link's ends?";
        return Err(advise(message, ["…"; 2]));
    }
    // In most graphs, some node is at one end of a link and at the other end of another.
    let cells = |column: usize| rows.iter().chain([header]).map(move |row| row.cell(column));
    let share_a_node = |[a, b]: [usize; 2]| {
        cells(a).any(|cell| !cell.is_empty() && cells(b).any(|other| other == cell))
    };
    let mut likelier = headed.map(|headed| headed.columns);
    if let [first, second, third, ..] = columns[..]
        && !share_a_node(first_two)
    {
        for (spare, pair) in [(first, [second, third]), (second, [first, third])] {
            if share_a_node(pair) && is_filler(&rows, spare, pair) {
                return Ok(pair);
            }
        }
        let is_all_words = header.cells().all(|cell| cell.parse::<f64>().is_err());
        likelier = likelier.or(Some([first, third]).filter(|_| is_all_words && rows.len() > 2));
    }
    let doubt = "the first two columns were taken for a link's ends";
    warnings
        .extend(likelier.map(|columns| advise(doubt, columns.map(|at| header.cell(at))).into()));
    Ok(first_two)
}

/// Whether a column only counts the rows, or says the same in each, beside a `pair` of columns of
/// names. Beside numbers it may be an end, with a weight that happens to be a node's number.
fn is_filler(rows: &[Row], column: usize, pair: [usize; 2]) -> bool {
    let number = |row: &Row, column| row.cell(column).parse::<f64>().ok();
    let follows = |two: &[Row]| match (number(&two[0], column), number(&two[1], column)) {
        (Some(last), Some(next)) => next == last + 1.0,
        _ => two[0].cell(column) == two[1].cell(column),
    };
    let are_names = rows.iter().all(|row| pair.iter().all(|&end| number(row, end).is_none()));
    are_names && rows.windows(2).all(follows)
}
