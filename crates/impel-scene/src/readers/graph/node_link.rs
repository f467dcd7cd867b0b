//! Node-link JSON, as NetworkX, d3, Cytoscape, vis.js and graphology write it.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::loose_json::strict_json;
use super::spelling::canonical;
use super::{Graph, Node};
use crate::Error;
use crate::error::suggest;
use crate::readers::{DataFile, Fields};

/// Nodes or links, unparsed, so that each knows its place in the file.
type List<'a> = Vec<&'a RawValue>;

/// How a link gives one of its ends.
enum End {
    /// An id, a name, or a place in the list of nodes.
    Key(String),
    /// Surely a place in that list.
    Index(usize),
}

/// The nodes that the file lists, by what links may call them.
#[derive(Default)]
struct Known {
    ids: HashMap<String, usize>,
    labels: HashMap<String, usize>,
}

pub(super) fn read(file: DataFile<'_>, fields: &Fields, graph: &mut Graph) -> Result<(), Error> {
    let strict = strict_json(file)?;
    let file = DataFile { text: &strict, ..file };
    let (nodes, links) = lists(file)?;
    let mut known = Known::default();
    for raw in nodes.iter().flatten() {
        add_node(&parse(file, raw)?, fields, &mut known, graph)
            .map_err(|why| file.error_in(raw.get(), why))?;
    }
    let read_link = |raw: &&RawValue| {
        link(&parse(file, raw)?, fields, nodes.is_some())
            .map_err(|why| file.error_in(raw.get(), why))
    };
    let read: Vec<_> = links.iter().map(read_link).collect::<Result<_, _>>()?;

    // Numbers are all ids or all places. Judged one at a time, they would be a mixture.
    let numbers = read.iter().flat_map(|(ends, _)| ends).filter_map(|end| match end {
        End::Key(key) => Some((key, key.parse::<usize>().ok()?)),
        End::Index(_) => None,
    });
    let are_places = numbers.clone().any(|(key, _)| !known.ids.contains_key(key))
        && numbers.clone().all(|(_, number)| number < graph.nodes.len());

    for (raw, (ends, weight)) in links.iter().zip(&read) {
        let refuse = |why| file.error_in(raw.get(), why);
        let mut find = |end: &End| match end {
            End::Index(index) if *index < graph.nodes.len() => Ok(*index),
            End::Index(index) => Err(refuse(format!("no node has the index {index}"))),
            End::Key(key) if nodes.is_none() => graph.node_named(key).map_err(refuse),
            End::Key(key) => {
                let place = key.parse().ok().filter(|_| are_places);
                let named = known.ids.get(&*canonical(key)).or(known.labels.get(key));
                place.or(named.copied()).ok_or_else(|| {
                    let names = graph.nodes.iter().filter_map(|node| node.name.as_deref());
                    refuse(format!("no node has the id `{key}`")).with_help_if(suggest(key, names))
                })
            }
        };
        let ends = [find(&ends[0])?, find(&ends[1])?];
        graph.add_link(ends, *weight).map_err(refuse)?;
    }
    Ok(())
}

/// The key that `fields` gives for `field`, or else the `usual` ones.
fn keys<'a>(fields: &'a Fields, field: &str, usual: &[&'a str]) -> Vec<&'a str> {
    fields.get(field).map_or(usual.to_vec(), |key| vec![key.as_str()])
}

fn add_node(
    node: &Json,
    fields: &Fields,
    known: &mut Known,
    graph: &mut Graph,
) -> Result<(), String> {
    let id = member(node, &["id", "key"]).map_or_else(|| scalar(node), identity);
    let label = member(node, &keys(fields, "name", &["name", "label"])).and_then(scalar);
    let group = fields.get("group").and_then(|key| match member(node, &[key])? {
        Json::String(group) => Some(group.clone()),
        other => Some(format!("{key}-{}", scalar(other)?)),
    });
    graph
        .found
        .extend(label.as_ref().map(|_| "name").into_iter().chain(group.as_ref().map(|_| "group")));
    let name = match fields.contains_key("name") {
        true => label.as_ref().or(id.as_ref()),
        false => id.as_ref().or(label.as_ref()),
    };
    let index = graph.add_node(Node { name: name.cloned(), group })?;
    if let Some(id) = id
        && known.ids.insert(canonical(&id).into_owned(), index).is_some()
    {
        return Err(format!("two nodes have the id `{id}`"));
    }
    if let Some(label) = label {
        known.labels.entry(label).or_insert(index);
    }
    Ok(())
}

/// A link's ends and weight.
fn link(link: &Json, fields: &Fields, are_listed: bool) -> Result<([End; 2], Option<f32>), String> {
    let end = |side: usize, usual: [&str; 2]| {
        let keys = keys(fields, usual[0], &usual);
        let given = member(link, &keys).or(link.get(side));
        given
            .and_then(|given| end(given, are_listed))
            .ok_or_else(|| format!("this link has no `{}`", keys[0]))
    };
    let ends = [end(0, ["source", "from"])?, end(1, ["target", "to"])?];
    let weight = fields.get("weight").and_then(|key| member(link, &[key]).or(link.get(2)));
    let weight = weight.map(|value| scalar(value).unwrap_or_else(|| value.to_string()));
    let read =
        |text: String| text.parse().map_err(|_| format!("the weight `{text}` is not a number"));
    Ok((ends, weight.filter(|text| !text.is_empty()).map(read).transpose()?))
}

/// After a layout, d3 holds the node itself in place of its id. Names may repeat, so they come last.
fn end(given: &Json, are_listed: bool) -> Option<End> {
    let index = given.get("index").and_then(Json::as_u64).filter(|_| are_listed);
    match (given.get("id"), index) {
        (None, Some(index)) => Some(End::Index(usize::try_from(index).ok()?)),
        _ => identity(member(given, &["id", "name", "index"]).unwrap_or(given)).map(End::Key),
    }
}

/// The nodes, if they are listed, and the links.
fn lists(file: DataFile<'_>) -> Result<(Option<List<'_>>, List<'_>), Error> {
    let mut top: &RawValue = serde_json::from_str(file.text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let lines = file.text.split_inclusive('\n').take(line.saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + column.saturating_sub(1);
        let cause = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        file.error(at..at, format!("this is not valid JSON: {cause}"))
    })?;
    loop {
        if let Ok(items) = serde_json::from_str(top.get()) {
            return flat_list(file, items);
        }
        let members: BTreeMap<String, &RawValue> =
            serde_json::from_str(top.get()).unwrap_or_default();
        let find = |keys: &[&str]| {
            let any_case =
                |key: &&str| members.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
            let exact = keys.iter().find_map(|key| members.get_key_value(*key));
            exact.or_else(|| keys.iter().find_map(any_case)).filter(|(_, raw)| raw.get() != "null")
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

/// A list of links, or Cytoscape's mixture of nodes and links.
fn flat_list<'a>(
    file: DataFile<'_>,
    items: List<'a>,
) -> Result<(Option<List<'a>>, List<'a>), Error> {
    let (mut nodes, mut links) = (List::new(), List::new());
    for raw in &items {
        let item: Json = serde_json::from_str(raw.get()).unwrap_or_default();
        // Three lists of three may be links with weights, unless their diagonal is empty.
        let is_row = |row: &Vec<Json>| {
            row.len() == items.len() && (row.len() > 3 || row.len() == 3 && is_hollow(&items))
        };
        if item.as_array().is_some_and(is_row) {
            let error =
                file.error_in(raw.get(), "this is an adjacency matrix, not a list of links");
            return Err(error.with_help("export it in node-link form"));
        }
        let is_link = |data: &Json| data.get("source").and(data.get("target")).is_some();
        let is_node =
            item.get("data").is_some_and(|data| data.get("id").is_some() && !is_link(data));
        if is_node && !is_link(&item) { &mut nodes } else { &mut links }.push(raw);
    }
    Ok((Some(nodes).filter(|nodes| !nodes.is_empty()), links))
}

fn is_hollow(rows: &[&RawValue]) -> bool {
    let cell = |at: usize| serde_json::from_str::<Json>(rows[at].get()).ok()?.get(at)?.as_f64();
    (0..rows.len()).all(|at| cell(at) == Some(0.0))
}

fn parse(file: DataFile<'_>, raw: &RawValue) -> Result<Json, Error> {
    let mut item: Json =
        serde_json::from_str(raw.get()).map_err(|error| file.error_in(raw.get(), error))?;
    // Cytoscape's own `group` must not hide the one in an element's `data`.
    let is_element =
        matches!(item["group"].as_str(), Some("nodes" | "edges")) && item["data"].is_object();
    Ok(if is_element { item["data"].take() } else { item })
}

/// The first of `keys` that an object has, itself or in its `data` or `attributes`. Only if it has
/// none as it is spelt does one count in another case.
fn member<'a>(object: &'a Json, keys: &[&str]) -> Option<&'a Json> {
    let holders = [Some(object), object.get("data"), object.get("attributes")];
    let find = |is_alike: fn(&str, &str) -> bool| {
        holders.into_iter().flatten().filter_map(Json::as_object).find_map(|members| {
            let has = |key: &&str| members.iter().find(|(name, _)| is_alike(name, key));
            keys.iter().find_map(has).map(|(_, value)| value).filter(|value| !value.is_null())
        })
    };
    find(str::eq).or_else(|| find(str::eq_ignore_ascii_case))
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
