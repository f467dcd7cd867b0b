//! Node-link JSON, as NetworkX, d3, Cytoscape, vis.js and graphology write it.

use std::collections::{BTreeMap, HashMap};

use impel::limits::NESTING;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::graph::{Graph, Node};
use super::spelling::canonical;
use super::{DataFile, Fields};
use crate::Error;
use crate::error::suggest;

/// An object's members, unparsed, so that each node or link knows its place in the file.
type Members<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn read(file: DataFile<'_>, fields: &Fields, graph: &mut Graph) -> Result<(), Error> {
    let strict = strict_json(file)?;
    let file = DataFile { text: &strict, ..file };
    let (nodes, links) = lists(file)?;
    let keys = |field: &str, usual: &[&'static str]| -> Vec<&str> {
        fields.get(field).map_or(usual.to_vec(), |key| vec![key.as_str()])
    };

    let mut known = Known::default();
    for raw in nodes.iter().flatten() {
        let node = parse(file, raw)?;
        let id = member(&node, &["id", "key"]).map_or_else(|| scalar(&node), identity);
        let label = member(&node, &keys("name", &["name", "label"])).and_then(scalar);
        let group = fields.get("group").and_then(|key| match member(&node, &[key])? {
            Json::String(group) => Some(group.clone()),
            other => Some(format!("{key}-{}", scalar(other)?)),
        });
        let (first, second) =
            if fields.contains_key("name") { (&label, &id) } else { (&id, &label) };
        let name = first.clone().or_else(|| second.clone());
        let refuse = |why| file.error_in(raw.get(), why);
        let index = graph.add_node(Node { name, group }).map_err(refuse)?;
        if let Some(id) =
            id.filter(|id| known.ids.insert(canonical(id).into_owned(), index).is_some())
        {
            return Err(refuse(format!("two nodes have the id `{id}`")));
        }
        if let Some(label) = label {
            known.labels.entry(label).or_insert(index);
        }
    }

    let end_keys = [keys("source", &["source", "from"]), keys("target", &["target", "to"])];
    for raw in links {
        let link = parse(file, raw)?;
        let refuse = |why| file.error_in(raw.get(), why);
        let mut ends = [0; 2];
        for (side, keys) in end_keys.iter().enumerate() {
            let end = member(&link, keys).or(link.get(side));
            // After a layout, d3 holds the node itself in place of its id.
            let end = end.map(|end| member(end, &["id", "name", "index"]).unwrap_or(end));
            let Some(id) = end.and_then(identity) else {
                return Err(refuse(format!("this link has no `{}`", keys[0])));
            };
            let index = id.parse().ok().filter(|&index| index < graph.nodes.len());
            let found = known
                .ids
                .get(&*canonical(&id))
                .copied()
                .or(index)
                .or(known.labels.get(&id).copied());
            ends[side] = match found {
                _ if nodes.is_none() => graph.node_named(&id).map_err(refuse)?,
                Some(index) => index,
                None => {
                    let names = graph.nodes.iter().filter_map(|node| node.name.as_deref());
                    let help = suggest(&id, names);
                    return Err(refuse(format!("no node has the id `{id}`")).with_help_if(help));
                }
            };
        }
        graph.add_link(ends[0], ends[1]).map_err(refuse)?;
    }
    Ok(())
}

#[derive(Default)]
struct Known {
    ids: HashMap<String, usize>,
    labels: HashMap<String, usize>,
}

type List<'a> = Vec<&'a RawValue>;

/// The nodes, if they are listed, and the links.
fn lists(file: DataFile<'_>) -> Result<(Option<List<'_>>, List<'_>), Error> {
    let mut top: &RawValue = serde_json::from_str(file.text).map_err(|error| {
        let lines = file.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or(&message);
        file.error(at..at, format!("this is not valid JSON: {cause}"))
    })?;
    if let Ok(links) = serde_json::from_str(top.get()) {
        return Ok((None, links));
    }
    loop {
        let members: Members<'_> = serde_json::from_str(top.get()).unwrap_or_default();
        let find = |keys: &[&str]| {
            let has = |key: &&str| members.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
            keys.iter().find_map(has).filter(|(_, raw)| raw.get() != "null")
        };
        let list = |keys: &[&str]| {
            let read = find(keys).map(|(key, &raw)| {
                serde_json::from_str::<List<'_>>(raw.get())
                    .map_err(|_| file.error_in(raw.get(), format!("`{key}` must be a list")))
            });
            read.transpose()
        };
        match (list(&["nodes"])?, list(&["links", "edges"])?, find(&["elements", "graph", "data"]))
        {
            (None, None, Some((_, &inner))) => top = inner,
            (None, None, None) => {
                return Err(
                    file.error_in(top.get(), "a graph needs `nodes`, and `links` or `edges`")
                );
            }
            (_, None, _) if members.contains_key("adjacency") => {
                return Err(file
                    .error_in(top.get(), "this graph has `adjacency` in place of `links`")
                    .with_help("export it in node-link form"));
            }
            (nodes, links, _) => return Ok((nodes, links.unwrap_or_default())),
        }
    }
}

fn parse(file: DataFile<'_>, raw: &RawValue) -> Result<Json, Error> {
    serde_json::from_str(raw.get()).map_err(|error| file.error_in(raw.get(), error))
}

/// The first of `keys` that an object has, in any case, itself or in its `data` or `attributes`.
fn member<'a>(object: &'a Json, keys: &[&str]) -> Option<&'a Json> {
    let holders = [Some(object), object.get("data"), object.get("attributes")];
    holders.into_iter().flatten().filter_map(Json::as_object).find_map(|members| {
        let has = |key: &&str| members.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        keys.iter().find_map(has).map(|(_, value)| value).filter(|value| !value.is_null())
    })
}

/// One spelling for `7`, `7.0` and `"7"`.
fn scalar(value: &Json) -> Option<String> {
    match value {
        Json::String(text) => Some(text.trim().to_owned()),
        Json::Number(number) if number.is_f64() => number.as_f64().map(|number| number.to_string()),
        Json::Number(_) | Json::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// An id may also be a list, as the nodes of a NetworkX grid are.
fn identity(value: &Json) -> Option<String> {
    scalar(value).or_else(|| value.is_array().then(|| value.to_string()))
}

/// Blanks what JavaScript and Python write but JSON forbids (comments, trailing commas, `NaN`),
/// keeping every other byte in its place, and checks the depth.
fn strict_json(file: DataFile<'_>) -> Result<String, Error> {
    let text = file.text.as_bytes();
    let mut strict = text.to_vec();
    let (mut at, mut depth, mut comma) = (0, 0_usize, None);
    let find = |from: usize, end: &str| file.text.get(from..)?.find(end).map(|at| from + at);
    while at < text.len() {
        let rest = &text[at..];
        let mut end = at + 1;
        match rest {
            [b'/', b'/', ..] => end = find(at, "\n").unwrap_or(text.len()),
            [b'/', b'*', ..] => end = find(at + 2, "*/").map_or(text.len(), |close| close + 2),
            [b'"', ..] => {
                while end < text.len() && text[end] != b'"' {
                    end += if text[end] == b'\\' { 2 } else { 1 };
                }
                end += 1;
            }
            [b'[' | b'{', ..] if depth == NESTING => {
                return Err(file.error(at..end, format!("nesting is limited to {NESTING} levels")));
            }
            [b'[' | b'{', ..] => depth += 1,
            [b']' | b'}', ..] => {
                depth = depth.saturating_sub(1);
                comma.into_iter().for_each(|comma: usize| strict[comma] = b' ');
            }
            _ if rest.starts_with(b"NaN") => strict[at..at + 3].copy_from_slice(b"0  "),
            _ if rest.starts_with(b"Infinity") => strict[at..at + 8].copy_from_slice(b"0       "),
            _ => {}
        }
        if let [b'/', b'/' | b'*', ..] = rest {
            strict[at..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        } else if !rest[0].is_ascii_whitespace() {
            comma = (rest[0] == b',').then_some(at);
        }
        at = end;
    }
    String::from_utf8(strict).map_err(|error| file.error(0..0, error))
}
