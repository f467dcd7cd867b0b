//! The links of a world, compiled for stepping. It depends on the world's contents alone.

use super::explicit_lanes::Lanes;
use super::shape::Shape;
use super::stiff::Solver;
use super::tie::Tie;
use super::{Drive, stability};
use crate::bodies::Columns;
use crate::step::Motion;
use crate::{BodyId, Break, Event, Integrator, Vector, World};

/// What an [`Integrator`] comes to once `auto` has decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Method {
    #[default]
    Euler,
    Rk4,
    Stiff,
}

/// A node is a linked body. Nodes come first in their island, in order of id unless they are
/// [renumbered](Self::renumber).
#[derive(Default)]
pub(crate) struct Network<const D: usize> {
    pub ids: Vec<BodyId>,
    pub method: Method,
    pub substeps: u32,
    /// The length of a substep under `auto`, for the cures in `easing`. Otherwise 0.
    pub(super) easing: f32,
    /// One for each of the world's springs, in the same order.
    pub(super) ties: Vec<Tie>,
    pub(super) shapes: Vec<Shape>,
    pub(super) shape_nodes: Vec<usize>,
    /// The plain ties, for explicit methods.
    pub(super) lanes: Lanes,
    /// The ties that are not in `lanes`.
    pub(super) others: Vec<usize>,
    pub(super) solver: Solver<D>,
    /// Each muscle's tie, undriven rest length and drive.
    muscles: Vec<(usize, f32, Drive)>,
    breakable: Vec<usize>,
    /// The ties whose tearing has been reported in this step.
    torn: Vec<usize>,
    pub(super) gradient: Vec<Vector<D>>,
    /// What [`add_forces`](Self::add_forces) found, on top of the held force and torque.
    pub force: Columns<D>,
    pub torque: Vec<f32>,
}

impl<const D: usize> Network<D> {
    /// The world must be tidy.
    pub fn compile(world: &World<D>) -> Self {
        let mut network = Self::outline(world);
        let rows = network.rows(world);
        (network.method, network.substeps) =
            match (world.settings.integrator, world.settings.substeps) {
                (Integrator::Euler, given) => (Method::Euler, given.unwrap_or(1)),
                (Integrator::Rk4, given) => (Method::Rk4, given.unwrap_or(1)),
                (Integrator::Stiff, given) => (Method::Stiff, given.unwrap_or(8)),
                (Integrator::Auto, given) => {
                    match stability::substeps_needed(&network, world, &rows) {
                        needed @ ..=32 => (Method::Euler, needed.max(given.unwrap_or(1))),
                        _ => (Method::Stiff, given.unwrap_or(8).max(8)),
                    }
                }
            };
        let h = (world.dt() / f64::from(network.substeps)) as f32;
        if network.method == Method::Euler && world.settings.integrator == Integrator::Auto {
            network.easing = h;
        }
        if network.method == Method::Stiff {
            let inverse_masses: Vec<f32> =
                rows.iter().map(|&row| world.bodies.inverse_mass(row)).collect();
            network.solver = Solver::new(&network.ties, &inverse_masses, h);
        } else {
            network.renumber();
        }
        network.others =
            (0..network.ties.len()).filter(|&index| !network.ties[index].is_plain()).collect();
        network.lanes = Lanes::new(
            network.ties.iter().filter(|tie| tie.is_plain()),
            rows.len(),
            network.easing,
        );
        network
    }

    /// The nodes, ties and shapes, with no method chosen.
    pub(super) fn outline(world: &World<D>) -> Self {
        let (links, bodies) = (&world.links, &world.bodies);
        let mut network = Self::default();
        if links.count() == 0 {
            return network;
        }
        let row = |id| bodies.row(id).expect("a tidy world has no link to a removed body");
        let mut node_of_row = vec![None; bodies.len()];
        (links.springs.iter().flat_map(|spring| [spring.a, spring.b]))
            .chain(links.bends.values().flat_map(|bend| bend.ids()))
            .chain(links.blobs.values().flat_map(|blob| blob.ids()))
            .for_each(|id| node_of_row[row(id)] = Some(0));
        for (node, &id) in node_of_row.iter_mut().zip(&bodies.id) {
            if let Some(node) = node {
                *node = network.ids.len() as u32;
                network.ids.push(id);
            }
        }
        let node = |id| node_of_row[row(id)].unwrap_or(0) as usize;
        for (index, spring) in links.springs.iter().enumerate() {
            let inverse_mass =
                bodies.inverse_mass(row(spring.a)) + bodies.inverse_mass(row(spring.b));
            network.ties.push(Tie::new(
                spring,
                [node(spring.a), node(spring.b)],
                spring.coefficients(inverse_mass, world.dt()),
            ));
            if let Some(special) = &spring.special {
                network.breakable.extend(special.break_force.map(|_| index));
                network.muscles.extend(special.drive.map(|drive| (index, spring.rest, drive)));
            }
        }
        let mut list = |ids: &mut dyn Iterator<Item = BodyId>| {
            let start = network.shape_nodes.len();
            network.shape_nodes.extend(ids.map(node));
            start..network.shape_nodes.len()
        };
        network
            .shapes
            .extend(links.bends.values().map(|bend| Shape::bend(bend, list(&mut bend.ids()))));
        network
            .shapes
            .extend(links.blobs.values().map(|blob| Shape::blob(blob, list(&mut blob.ids()))));
        network
    }

    /// Each node's row in the body table.
    pub(super) fn rows(&self, world: &World<D>) -> Vec<usize> {
        self.ids.iter().filter_map(|&id| world.bodies.row(id)).collect()
    }

    /// Forgets the tears of a step that was refused.
    pub fn begin_step(&mut self) {
        self.torn.clear();
        self.breakable.iter().for_each(|&index| self.ties[index].torn_by = None);
    }

    pub fn drive_muscles(&mut self, time: f64) {
        self.muscles
            .iter()
            .for_each(|&(index, rest, drive)| self.ties[index].rest = rest * drive.factor(time));
    }

    /// Raises an event for each spring that has torn since the last call.
    pub fn report_tears(
        &mut self,
        world: &World<D>,
        motion: &Motion<D>,
        time: f64,
        events: &mut Vec<Event<D>>,
    ) {
        let reported = self.torn.len();
        for &index in &self.breakable {
            let (tie, spring) = (&self.ties[index], &world.links.springs[index]);
            if let Some(force) =
                tie.torn_by.filter(|_| self.torn[..reported].binary_search(&index).is_err())
            {
                let point = motion.position(tie.a)
                    + motion.separation(&world.scenery.space(), tie.a, tie.b) * 0.5;
                events.push(Event::Break(Break {
                    time,
                    spring: spring.id,
                    a: spring.a,
                    b: spring.b,
                    force,
                    point,
                }));
                self.torn.push(index);
            }
        }
        self.torn.sort_unstable();
    }

    /// The places in the world's list of the springs that tore in this step.
    pub fn torn(&self) -> impl Iterator<Item = usize> {
        self.torn.iter().copied()
    }
}
