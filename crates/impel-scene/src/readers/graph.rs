//! A simple undirected graph, from either kind of file.

use std::collections::{HashMap, HashSet};

use super::spelling::{canonical, lookalikes};
use super::{DataFile, Fields, edge_list, node_link};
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
    linked: HashSet<[usize; 2]>,
    by_name: HashMap<String, usize>,
    limits: Limits,
}

impl Graph {
    /// Reads node-link JSON or an edge list, going by the content.
    pub fn read(
        file: DataFile<'_>,
        fields: &Fields,
        has_header: Option<bool>,
        limits: Limits,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, Error> {
        let mut graph = Self { limits, ..Self::default() };
        let text = file.text.trim_start();
        if text.starts_with('<') {
            return Err(file
                .error_in(text, "a graph cannot be read from XML")
                .with_help("export it as node-link JSON or as a CSV edge list"));
        } else if ["{", "[", "//", "/*"].iter().any(|start| text.starts_with(start))
            || file.name.to_lowercase().ends_with(".json")
        {
            node_link::read(file, fields, &mut graph)?;
        } else {
            edge_list::read(file, fields, has_header, &mut graph, warnings)?;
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
                graph.add_link(a, b)?;
            }
        }
        Ok(graph)
    }

    /// For graphs that list no nodes: a node is added when it is first named.
    pub(super) fn node_named(&mut self, name: &str) -> Result<usize, String> {
        if let Some(&index) = self.by_name.get(&*canonical(name)) {
            return Ok(index);
        }
        let index = self.add_node(Node { name: Some(name.to_owned()), group: None })?;
        self.by_name.insert(canonical(name).into_owned(), index);
        Ok(index)
    }

    /// Returns the node's index, or why there is no room for it.
    pub(super) fn add_node(&mut self, node: Node) -> Result<usize, String> {
        if self.nodes.len() >= self.limits.bodies {
            let most = self.limits.bodies;
            return Err(format!(
                "the graph has more than the {most} nodes that `max_bodies` allows"
            ));
        }
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    pub(super) fn add_link(&mut self, a: usize, b: usize) -> Result<(), String> {
        if a != b && self.linked.insert([a.min(b), a.max(b)]) {
            self.links.push([a, b]);
        }
        if self.links.len() > self.limits.springs {
            let most = self.limits.springs;
            return Err(format!("the graph has more links than the limit of {most} springs"));
        }
        Ok(())
    }
}
