//! Formats of graph that are not read. Most would pass for an edge list, with nodes such as `]`.

use crate::Error;
use crate::readers::DataFile;
use crate::readers::table::{Row, Table};

/// Every format shows what it is within this many bytes of its first line that is no comment.
const OPENING_BYTES: usize = 400;

/// Refuses a file that opens as another format does, with a command that converts it.
pub(super) fn refuse_other_formats(file: DataFile<'_>) -> Result<(), Error> {
    let start = after_comments(file.text);
    let opening = start[..start.floor_char_boundary(OPENING_BYTES)].to_ascii_lowercase();
    let words: Vec<&str> = opening.split_whitespace().collect();
    let first_line = opening.lines().next().unwrap_or_default();
    // `graph,target` heads a table, and `graph tree` may be a link.
    let first_word = opening.split([' ', '\t', '\r', '\n', '{', '[']).next().unwrap_or_default();
    let opens_block =
        first_line.contains('{') && !first_line.contains("{'") && !first_line.ends_with("{}")
            || opening.lines().nth(1).is_some_and(|line| line.trim_start().starts_with('{'));
    let opens_list = words.windows(2).any(|pair| pair[0] == "graph" && pair[1].starts_with('['))
        || words.iter().any(|word| word.starts_with("graph["));
    let (name, read) = match first_word {
        "digraph" | "graph" | "strict" if opens_block => ("DOT", "nx.nx_pydot.read_dot('FILE')"),
        "graph" | "creator" | "version" if opens_list => ("GML", "nx.read_gml('FILE', label='id')"),
        "*vertices" | "*network" => ("Pajek", "nx.read_pajek('FILE')"),
        "leda.graph" => ("LEDA", "nx.read_leda('FILE')"),
        _ if file.text.starts_with("%%MatrixMarket") => {
            ("Matrix Market", "nx.Graph(__import__('scipy.io').io.mmread('FILE'))")
        }
        _ if opening.starts_with('<') && opening.contains("<gexf") => {
            ("GEXF", "nx.read_gexf('FILE')")
        }
        _ if opening.starts_with('<') => ("XML, such as GraphML", "nx.read_graphml('FILE')"),
        _ => {
            let Some(name) = other_name(first_word, &words) else { return Ok(()) };
            let error = file.error_in(start, format!("a graph cannot be read from {name}"));
            return Err(error.with_help("export it as node-link JSON or as a CSV edge list"));
        }
    };
    Err(file
        .error_in(start, format!("a graph cannot be read from {name}"))
        .with_help(conversion(read)))
}

/// Those that NetworkX cannot convert.
fn other_name(first_word: &str, words: &[&str]) -> Option<&'static str> {
    let has_arrows = words.iter().any(|word| word.contains("-->") || *word == "---");
    match words {
        _ if first_word.starts_with("nodedef>") => Some("GDF"),
        ["dl", count, ..] if count.starts_with("n=") || *count == "n" => Some("UCINET DL"),
        ["graph" | "flowchart", ..] if has_arrows => Some("Mermaid"),
        [_, "->" | "--" | "-->", ..] => Some("lines of arrows, as in DOT"),
        _ => None,
    }
}

fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.as_bytes() {
            [b'/', b'*', ..] => "*/",
            [b'#' | b'%', ..] | [b'/', b'/', ..] => "\n",
            _ => return text,
        };
        text = text.split_at(text.find(end).map_or(text.len(), |at| at + end.len())).1;
    }
}

/// The help for a file that the Python expression `read` makes a graph of. The file's own name is
/// left out, since a shell might run part of it.
fn conversion(read: &str) -> String {
    let python =
        format!("import json, networkx as nx; print(json.dumps(nx.node_link_data({read})))");
    format!("convert it, with its name for FILE: python -c \"{python}\" > graph.json")
}

/// Refuses an adjacency matrix, with or without labels on its rows and columns.
pub(super) fn refuse_matrix(table: &Table<'_>) -> Result<(), Error> {
    let labels = [[true, true], [false, false], [true, false], [false, true]];
    let Some([on_top, at_side]) = labels.into_iter().find(|&labels| is_matrix(table, labels))
    else {
        return Ok(());
    };
    let header = if on_top { "0" } else { "None" };
    let index = if at_side { "0" } else { "None" };
    let cells = format!(
        "__import__('pandas').read_csv('FILE', sep=None, engine='python', header={header}, index_col={index})"
    );
    let read = match on_top && at_side {
        true => {
            format!("nx.from_pandas_adjacency((t := {cells}.fillna(0)).set_axis(t.index, axis=1))")
        }
        false => format!("nx.Graph({cells}.fillna(0).values)"),
    };
    let message = "this is an adjacency matrix, not a list of edges; if it is a list, head two \
                   columns `source` and `target`";
    Err(table.row_error(&table.header, message).with_help(conversion(&read)))
}

fn is_matrix(table: &Table<'_>, [on_top, at_side]: [bool; 2]) -> bool {
    // Where both have labels, the corner holds no number.
    if on_top && at_side && table.header.cell(0).parse::<f64>().is_ok() {
        return false;
    }
    let skipped = usize::from(at_side);
    let side = table.header.cells().count().saturating_sub(skipped);
    let mut rows: Vec<Row> = (!on_top).then(|| table.header.clone()).into_iter().collect();
    rows.extend(table.first_rows(side + 1));
    let are_labels_alike = rows.iter().map(|row| row.cell(0)).eq(table.header.cells().skip(1));
    if on_top && at_side && are_labels_alike && (side > 2 || table.header.cell(0).is_empty()) {
        return side > 0;
    }
    let number = |row: &Row, column: usize| match row.cell(skipped + column) {
        "" => Some(0.0),
        cell => cell.replace(',', ".").parse::<f64>().ok(),
    };
    let cells = rows.iter().map(|row| (0..side).map(|column| number(row, column)).collect());
    let Some(cells) = cells.collect::<Option<Vec<Vec<f64>>>>() else { return false };
    // Two columns are an edge list, and a square of three or four may be a short one with weights.
    let is_binary = || cells.iter().flatten().all(|&cell| cell == 0.0 || cell == 1.0);
    let is_hollow = || (0..side).all(|at| cells[at][at] == 0.0);
    let is_symmetric = || (0..side).all(|a| (0..a).all(|b| cells[a][b] == cells[b][a]));
    cells.len() == side && (side > 4 || side > 2 && (is_binary() || is_hollow() || is_symmetric()))
}
