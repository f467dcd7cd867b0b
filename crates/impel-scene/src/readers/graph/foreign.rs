//! Formats of graph that are not read. Most would pass for an edge list, with nodes such as `]`.

use std::collections::HashSet;

use crate::Error;
use crate::readers::DataFile;

/// Every format shows what it is within this many bytes of its first line that is no comment.
const OPENING_BYTES: usize = 400;

/// Graphviz's own reader, since NetworkX passes over subgraphs.
const FROM_DOT: &str = concat!(
    "convert it with Graphviz, with its name for FILE: ",
    r#"gvpr -q 'BEGIN { print("source,target,weight") } N { printf("\"%s\",\"%s\",\n", name, name) } "#,
    r#"E { printf("\"%s\",\"%s\",%s\n", tail.name, head.name, aget($, "weight")) }' FILE > edges.csv"#,
);

/// Refuses a file that opens as another format does, with a command that converts it.
pub(super) fn refuse_other_formats(file: DataFile<'_>) -> Result<(), Error> {
    let start = after_comments(file.text);
    let opening = start[..start.floor_char_boundary(OPENING_BYTES)].to_ascii_lowercase();
    let words: Vec<&str> = opening.split_whitespace().collect();
    let first_line = opening.lines().next().unwrap_or_default();
    // `graph,target` heads a table, and `graph tree` may be a link.
    let first_word = opening.split([' ', '\t', '\r', '\n', '{', '[']).next().unwrap_or_default();
    // NetworkX ends each line of an edge list with a dictionary.
    let has_dictionary = first_line.contains("{'") || first_line.ends_with("{}");
    let is_dictionary = |word: &str| word.starts_with("{'") || word == "{}";
    let opens_block = opening.contains('{') && !has_dictionary;
    // A node and its number of neighbours, and then a neighbour and a dictionary.
    let is_multiline_list = matches!(words[..], [_, count, _, dictionary, ..]
        if first_line.ends_with(count) && count.parse::<u32>().is_ok() && is_dictionary(dictionary));
    let opens_list = words.windows(2).any(|pair| pair[0] == "graph" && pair[1].starts_with('['))
        || words.iter().any(|word| word.starts_with("graph["));
    let (name, help) = match first_word {
        "digraph" | "graph" | "strict" if opens_block => ("DOT", FROM_DOT.into()),
        "graph" | "creator" | "version" if opens_list => {
            ("GML", conversion("nx.read_gml('FILE', label='id')"))
        }
        "*vertices" | "*network" => ("Pajek", conversion("nx.read_pajek('FILE')")),
        "leda.graph" => ("LEDA", conversion("nx.read_leda('FILE')")),
        _ if file.text.starts_with("%%MatrixMarket") => {
            ("Matrix Market", conversion("nx.Graph(__import__('scipy.io').io.mmread('FILE'))"))
        }
        _ if opening.starts_with('<') && opening.contains("<gexf") => {
            ("GEXF", conversion("nx.read_gexf('FILE')"))
        }
        _ if opening.starts_with('<') => {
            ("XML, such as GraphML", conversion("nx.read_graphml('FILE')"))
        }
        _ if is_adjacency_list(start) => {
            ("an adjacency list", conversion("nx.read_adjlist('FILE')"))
        }
        _ if is_multiline_list => {
            ("a multiline adjacency list", conversion("nx.read_multiline_adjlist('FILE')"))
        }
        _ => {
            let is_sif = file.name.to_ascii_lowercase().ends_with(".sif");
            let Some(name) = other_name(first_word, &words).or(is_sif.then_some("SIF")) else {
                return Ok(());
            };
            (name, "export it as node-link JSON or as a CSV edge list".into())
        }
    };
    Err(file.error_in(start, format!("a graph cannot be read from {name}")).with_help(help))
}

/// Those that NetworkX cannot convert.
fn other_name(first_word: &str, words: &[&str]) -> Option<&'static str> {
    let has_arrows = words.iter().any(|word| word.contains("-->") || *word == "---");
    match words {
        _ if first_word.starts_with("nodedef>") => Some("GDF"),
        ["c" | "p", ..]
            if words.windows(2).any(|pair| matches!(pair, ["p", "sp" | "edge" | "max"])) =>
        {
            Some("DIMACS")
        }
        ["dl", count, ..] if count.starts_with("n=") || *count == "n" => Some("UCINET DL"),
        ["graph" | "flowchart", ..] if has_arrows => Some("Mermaid"),
        [_, "->" | "--" | "-->", ..] => Some("lines of arrows, as in DOT"),
        _ => None,
    }
}

/// Whether each line is a node and then its neighbours, each of which has a line of its own.
fn is_adjacency_list(text: &str) -> bool {
    let lines = || {
        text.lines().map(|line| line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()))
    };
    let mut nodes = HashSet::new();
    lines().filter_map(|mut words| words.next()).all(|node| nodes.insert(node))
        && lines().flatten().all(|word| nodes.contains(word))
        && lines().any(|words| words.count() > 2)
        && lines().any(|words| matches!(words.count(), 1 | 2))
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
