//! The kinds of spawn. Where each puts its bodies is part of the format, and must never change.

mod blob;
mod chain;
mod cloth;
mod graph;
mod grid;
mod points;
mod ring;
mod scatter;
mod shape;

use impel::params::{Param, Value};

use super::joints::Joint;
use super::layout::{Layout, Site, SpawnKind};
use crate::entry::Fault;

/// A kind with its type erased.
pub(crate) struct Listed<const D: usize> {
    pub name: &'static str,
    pub doc: &'static str,
    pub joints: &'static [(Joint, bool)],
    pub declared: fn() -> Vec<Param>,
    pub lay_out: fn(&Value, &mut Site<'_, '_>) -> Result<Layout<D>, Fault>,
}

pub(crate) fn all<const D: usize>() -> Vec<Listed<D>> {
    vec![
        listed::<D, scatter::Scatter<D>>(),
        listed::<D, ring::Ring<D>>(),
        listed::<D, grid::Grid<D>>(),
        listed::<D, chain::Chain<D>>(),
        listed::<D, cloth::Cloth<D>>(),
        listed::<D, blob::Blob<D>>(),
        listed::<D, shape::Shape>(),
        listed::<D, points::Points>(),
        listed::<D, graph::Graph<D>>(),
    ]
}

fn listed<const D: usize, K: SpawnKind<D>>() -> Listed<D> {
    Listed {
        name: K::KIND,
        doc: K::DOC,
        joints: K::JOINTS,
        declared: K::declared,
        lay_out: |keys, site| K::from_value(keys)?.lay_out(site),
    }
}
