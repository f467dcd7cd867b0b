use std::collections::BTreeMap;
use std::f64::consts::TAU;

use impel::internal::Skeleton;
use impel::params::Params;
use impel::{Error, ErrorKind, Result, Vector};

use crate::entry::Fault;
use crate::readers::table::DecimalMark;
use crate::readers::{fields_of, graph};
use crate::spawn::joints::Joint;
use crate::spawn::layout::{Details, Layout, Site, SpawnKind};

/// A body for each node of a graph, named by its id, and a spring for each pair that is linked.
/// The nodes start on a spiral.
#[derive(Params)]
#[param(check = Self::check_origin)]
pub(crate) struct Graph<const D: usize> {
    /// Node-link JSON, or a CSV edge list.
    file: Option<String>,
    /// In place of a file: lists of names, each of whose first is linked to all the others.
    links: Option<Vec<Vec<String>>>,
    /// Lists of names, each of whose first is a further group for the nodes that follow.
    #[param(default)]
    groups: Vec<Vec<String>>,
    /// The keys or columns that go by other names in the file.
    #[param(default)]
    fields: Keys,
    /// Whether an edge list's first row is a header, if its content does not show that.
    header: Option<bool>,
    /// The decimal mark, for weights that could be read either way.
    decimal: Option<DecimalMark>,
    /// The middle of the spiral.
    #[param(default, unit = "length", range = COORDINATE)]
    center: Vector<D>,
    /// The scale of the spiral: half the springs' `rest` by default, or else 1.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    spacing: Option<f32>,
}

/// Names in a graph's file.
#[derive(Params)]
pub(crate) struct Keys {
    /// One end of a link.
    source: Option<String>,
    /// The other end.
    target: Option<String>,
    /// The column or attribute that multiplies the stiffness of each link.
    weight: Option<String>,
    /// In JSON: what names a node's body, in place of its id.
    name: Option<String>,
    /// In JSON: a further group for a node's body. The number 3 under `team` gives `team-3`.
    group: Option<String>,
}

impl<const D: usize> Graph<D> {
    fn check_origin(&self) -> Result<()> {
        match (&self.file, &self.links) {
            (None, None) => Err(Error::new(ErrorKind::MissingKey, "`file` or `links` is missing")),
            (Some(_), Some(_)) => Err(Error::invalid("cannot be given with `file`").at("links")),
            (None, _) if self.fields.weight.is_some() => {
                Err(Error::invalid("applies only to a `file`").at("weight").at("fields"))
            }
            _ => Ok(()),
        }
    }

    fn assign_groups(&self, nodes: &mut [graph::Node]) -> Result<()> {
        let mut by_name: BTreeMap<&str, &mut Option<String>> = (nodes.iter_mut())
            .filter(|_| !self.groups.is_empty())
            .filter_map(|node| Some((node.name.as_deref()?, &mut node.group)))
            .collect();
        for (list, names) in self.groups.iter().enumerate() {
            for (place, name) in names.iter().enumerate().skip(1) {
                let Some(group) = by_name.get_mut(name.as_str()) else {
                    let error =
                        Error::new(ErrorKind::NotFound, format!("no node is called `{name}`"));
                    return Err(error.suggesting(name, by_name.keys()).at(place).at(list));
                };
                **group = Some(names[0].clone());
            }
        }
        Ok(())
    }
}

impl<const D: usize> SpawnKind<D> for Graph<D> {
    const JOINTS: &'static [(Joint, bool)] = &[(Joint::Spring, true)];

    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        let limits = site.context.limits.bodies(site.max_bodies);
        let mut graph = match &self.file {
            Some(name) => site.context.read("file", name, |file, warnings| {
                let fields = fields_of(&self.fields);
                let hints = graph::Hints { fields, has_header: self.header, decimal: self.decimal };
                graph::Graph::read(file, &hints, limits, warnings)
            })?,
            None => graph::Graph::of_lists(self.links.as_deref().unwrap_or_default(), limits)
                .map_err(|why| Error::new(ErrorKind::Limit, why).at("links"))?,
        };
        self.assign_groups(&mut graph.nodes).map_err(|error| error.at("groups"))?;
        let count = site.admit("kind", &[graph.nodes.len() as u64])?;
        let by_rest = site.rest.filter(|&rest| rest > 0.0).map(|rest| rest / 2.0);
        let spacing = self.spacing.or(by_rest).unwrap_or(1.0);
        let positions = (0..count).map(|index| self.center + spiral(index) * spacing);
        let mut layout = Layout::from(Skeleton::of(positions));
        layout.skeleton.links.extend(graph.links.iter().map(|ends| ends.map(|end| end as u32)));
        layout.weights = graph.weights.into();
        let details = |node: graph::Node| Details {
            name: node.name,
            group: node.group,
            ..Details::default()
        };
        layout.details.extend(graph.nodes.into_iter().map(details));
        Ok(layout)
    }
}

/// A sunflower's seeds, or their like in a ball: even density, and no two points alike.
fn spiral<const D: usize>(index: usize) -> Vector<D> {
    const GOLDEN: f64 = 0.381_966_011_250_105_1;
    const SILVER: f64 = 0.414_213_562_373_095_1;
    let place = index as f64 + 0.5;
    let (sin, cos) = libm::sincos(TAU * (index as f64 * GOLDEN).fract());
    let (radius, height) = if D == 2 {
        (place.sqrt(), 0.0)
    } else {
        (libm::cbrt(place), 2.0 * (place * SILVER).fract() - 1.0)
    };
    let level = (1.0 - height * height).sqrt();
    Vector::new([cos * level, sin * level, height].map(|part| (part * radius) as f32)).resize()
}
