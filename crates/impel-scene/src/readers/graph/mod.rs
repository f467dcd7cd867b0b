//! A simple undirected graph, from either kind of file.

mod edge_list;
mod ends;
mod foreign;
mod loose_json;
mod matrix;
mod node_link;
mod spelling;

use std::collections::{HashMap, HashSet};

use spelling::{canonical, lookalikes};

use super::table::DecimalMark;
use super::{DataFile, Fields};
use crate::{Error, Limits, Warning};

pub(crate) struct Node {
    pub name: Option<String>,
    pub group: Option<String>,
}

/// Nodes and links in the order of the file, with no link repeated and none from a node to itself.
#[derive(Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    pub links: Vec<[usize; 2]>,
    /// For each link, the sum of the weights that it was listed with; empty if none was.
    pub weights: Vec<f32>,
    /// The place in `links` of each pair, with its lower node first.
    linked: HashMap<[usize; 2], usize>,
    by_name: HashMap<String, usize>,
    /// Which of the fields `name` and `group` some node has.
    found: HashSet<&'static str>,
    limits: Limits,
}

/// What a scene says of a graph's file.
pub(crate) struct Hints {
    pub fields: Fields,
    pub has_header: Option<bool>,
    pub decimal: Option<DecimalMark>,
}

impl Graph {
    /// Reads node-link JSON or an edge list, going by the content.
    pub fn read(
        file: DataFile<'_>,
        hints: &Hints,
        limits: Limits,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        let mut graph = Self { limits, ..Self::default() };
        foreign::refuse_other_formats(file)?;
        let text = file.text.trim_start();
        if ["{", "[", "//", "/*"].iter().any(|start| text.starts_with(start))
            || file.name.to_lowercase().ends_with(".json")
        {
            node_link::read(file, &hints.fields, &mut graph)?;
        } else {
            edge_list::read(file, hints, &mut graph, warnings)?;
        }
        if let Some(key) = hints.fields.get("weight")
            && graph.weights.is_empty()
            && !graph.links.is_empty()
        {
            return Err(file.error(0..0, format!("no link has a `{key}` to weight it by")));
        }
        for field in ["name", "group"].into_iter().filter(|field| !graph.found.contains(field)) {
            let absent = |key| {
                file.error(0..0, format!("no node has a `{key}` for `fields.{field}`")).into()
            };
            warnings.extend(hints.fields.get(field).map(absent));
        }
        if graph.nodes.is_empty() {
            warnings.push(file.error(0..0, "the graph has no nodes").into());
        }
        // Nodes that the file lists apart are apart on purpose.
        let named = graph.nodes.iter().filter(|_| !graph.by_name.is_empty());
        if let Some([first, second]) = lookalikes(named.filter_map(|node| node.name.as_deref())) {
            let at = file.text.find(second).map_or(0..0, |at| at..at + second.len());
            let doubt = file.error(at, format!("`{first}` and `{second}` are separate nodes"));
            warnings.push(doubt.with_help("if they are one, spell them alike").into());
        }
        Ok(graph)
    }

    /// Links the first name of each list to the others.
    pub fn of_lists(lists: &[Vec<String>], limits: Limits) -> Result<Self, String> {
        let mut graph = Self { limits, ..Self::default() };
        for (first, others) in lists.iter().filter_map(|names| names.split_first()) {
            let a = graph.node_named(first)?;
            for other in others {
                let b = graph.node_named(other)?;
                graph.add_link([a, b], None)?;
            }
        }
        Ok(graph)
    }

    /// For graphs that list no nodes: a node is added when it is first named.
    fn node_named(&mut self, name: &str) -> Result<usize, String> {
        if let Some(&index) = self.by_name.get(&*canonical(name)) {
            return Ok(index);
        }
        let index = self.add_node(Node { name: Some(name.to_owned()), group: None })?;
        self.by_name.insert(canonical(name).into_owned(), index);
        Ok(index)
    }

    /// Returns the node's index, or why there is no room for it.
    fn add_node(&mut self, node: Node) -> Result<usize, String> {
        if self.nodes.len() >= self.limits.bodies {
            let most = self.limits.bodies;
            return Err(format!(
                "the graph has more than the {most} nodes that `max_bodies` allows"
            ));
        }
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    /// A link with no weight counts as 1, unless it repeats another.
    fn add_link(&mut self, [a, b]: [usize; 2], weight: Option<f32>) -> Result<(), String> {
        if let Some(weight) = weight.filter(|weight| !(0.0..=f32::MAX).contains(weight)) {
            return Err(format!("a link's weight must be finite and at least 0, not {weight}"));
        } else if a == b {
            return Ok(());
        }
        let place = *self.linked.entry([a.min(b), a.max(b)]).or_insert(self.links.len());
        let is_new = place == self.links.len();
        self.links.extend(is_new.then_some([a, b]));
        if weight.is_some() || !self.weights.is_empty() {
            self.weights.resize(self.links.len(), 1.0);
        }
        if let Some(weight) = weight {
            self.weights[place] = if is_new { weight } else { self.weights[place] + weight };
        }
        if self.links.len() > self.limits.springs {
            let most = self.limits.springs;
            return Err(format!("the graph has more links than the limit of {most} springs"));
        }
        Ok(())
    }
}

/// The number in a cell, with either decimal mark, for telling what a column holds.
fn rough_number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok()
}
