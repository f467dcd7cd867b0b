//! The forces on some bodies, copied out of a world.

use impel::{BodyId, BodyView, World};
use impel_scene::in_world;
use impel_stage::Stage;

use super::neighbours::Neighbourhood;
use super::sample::Sample;

pub(crate) const BEFORE_CAP: &str = "total before the cap";
pub(crate) const AFTER_CAP: &str = "total after the cap";

#[derive(Default)]
pub(crate) struct Reading {
    /// Each force, and then the two totals.
    pub names: Vec<String>,
    pub bodies: Vec<BodyForces>,

    pub selected: Option<(BodyForces, Neighbourhood)>,
    /// The route that the selected body is on.
    pub route: Vec<[f32; 3]>,
    /// Why the forces cannot be found.
    pub problem: Option<String>,
}

pub(crate) struct BodyForces {
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    pub radius: f32,
    /// In the order of the names.
    pub forces: Vec<[f32; 3]>,
}

impl BodyForces {
    pub fn size(&self, force: usize) -> f32 {
        super::length(self.forces[force])
    }
}

impl Reading {
    pub(super) fn of(stage: &Stage, selected: Option<BodyId>, sample: &mut Sample) -> Self {
        let read = in_world!(stage.scene().world(), world => read(world, selected, sample));
        read.unwrap_or_else(|error| Self { problem: Some(error.to_string()), ..Self::default() })
    }

    /// The names, less the totals.
    pub fn forces(&self) -> &[String] {
        &self.names[..self.names.len().saturating_sub(2)]
    }
}

fn read<const D: usize>(
    world: &World<D>,
    selected: Option<BodyId>,
    sample: &mut Sample,
) -> impel::Result<Reading> {
    let explanation = world.explain()?;
    let mut names: Vec<String> =
        explanation.parts().iter().map(|part| part.name().into()).collect();
    let copy = |body: BodyView<'_, D>| {
        let parts = explanation.parts().iter().map(|part| part.force_on(body.id()));
        let totals = [explanation.uncapped(body.id()), explanation.total(body.id())];
        BodyForces {
            position: body.position().resize().into(),
            velocity: body.velocity().resize().into(),
            radius: body.radius(),
            forces: parts
                .chain(totals)
                .map(|force| force.unwrap_or_default().resize().into())
                .collect(),
        }
    };
    let bodies = sample.of(world, &explanation).into_iter().map(copy).collect();
    let route = selected.and_then(|id| world.route_of(id));
    let route =
        route.iter().flat_map(|route| route.points()).map(|at| at.resize().into()).collect();
    let selected = selected
        .and_then(|id| world.body(id))
        .map(|body| (copy(body), Neighbourhood::of(world, body)));
    names.extend([BEFORE_CAP, AFTER_CAP].map(str::to_owned));
    Ok(Reading { names, bodies, selected, route, problem: None })
}
