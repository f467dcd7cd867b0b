//! Each force on each body.

use std::sync::Arc;

use crate::bodies::{Columns, Members, Rows};
use crate::exec::precompiled;
use crate::step::{Runner, Workspace};
use crate::{BodyId, Cap, ForceId, Result, Role, Vector, World};

/// Each force on each body, as the next step would find it. See [`World::explain`].
///
/// ```
/// use impel::forces::{Constant, Gravity};
/// use impel::{Body, Force, World2};
///
/// let mut world = World2::new();
/// let kite = world.add_body(Body::new())?;
/// world.add_force(Gravity::new([0.0, -10.0]))?;
/// world.add_force(Constant::new([3.0, 12.0]).named("lift"))?;
/// let explanation = world.explain()?;
/// assert_eq!(explanation.total(kite), Some([3.0, 2.0].into()));
/// let lift = &explanation.parts()[1];
/// assert_eq!((lift.name(), lift.force_on(kite)), ("lift", Some([3.0, 12.0].into())));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Explanation<const D: usize> {
    step: u64,
    parts: Vec<Part<D>>,
    by_body: PartsByBody,
    uncapped: Part<D>,
    total: Columns<D>,
}

/// One named force in an [`Explanation`], after its weight and before any cap.
///
/// [`Explanation`] has an example.
#[derive(Clone, Debug)]
pub struct Part<const D: usize> {
    name: String,
    source: Option<ForceId>,
    role: Role,
    /// The id in each row of the table.
    ids: Arc<[BodyId]>,
    /// The places in `ids` of the bodies that it is on, and what it gives each.
    rows: Rows,
    force: Columns<D>,
    torque: Vec<f32>,
}

impl<const D: usize> World<D> {
    /// Finds each force on each body, as the next step would. It costs about as much as a step.
    pub fn explain(&self) -> Result<Explanation<D>> {
        explain(self, true)
    }
}

impl<const D: usize> Explanation<D> {
    /// The world's step count.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// Every force that is switched on, in order; then `springs` for all springs, bends and blobs, and
    /// `applied` for one-step forces, if there are any. A force with parts, such as a flock, appears
    /// as `flock.separation` and so on.
    pub fn parts(&self) -> &[Part<D>] {
        &self.parts
    }

    /// The name and vector of each part that is on a body.
    pub fn forces_on(&self, body: BodyId) -> impl Iterator<Item = (&str, Vector<D>)> {
        let row = self.uncapped.ids.binary_search(&body).ok();
        let parts = row
            .into_iter()
            .flat_map(|row| self.by_body.on(row))
            .map(|&part| &self.parts[part as usize]);
        parts.filter_map(move |part| Some((part.name(), part.force_on(body)?)))
    }

    /// The sum of the parts on a body, before any cap.
    pub fn uncapped(&self, body: BodyId) -> Option<Vector<D>> {
        self.uncapped.force_on(body)
    }

    /// The net force on a body, after the cap. Walls and contacts are not forces, and do not count.
    pub fn total(&self, body: BodyId) -> Option<Vector<D>> {
        self.uncapped.index(body).map(|row| self.total.get(row))
    }

    /// The net torque on a body.
    pub fn torque(&self, body: BodyId) -> Option<f32> {
        self.uncapped.torque_on(body)
    }
}

impl<const D: usize> Part<D> {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The force that it comes from; none for `springs` and `applied`.
    pub fn source(&self) -> Option<ForceId> {
        self.source
    }

    /// How it enters a step.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Its vector on each body that it is on, in order of id. Outside its region, that is zero.
    pub fn forces(&self) -> impl ExactSizeIterator<Item = (BodyId, Vector<D>)> {
        self.rows.iter().enumerate().map(|(index, row)| (self.ids[row], self.force.get(index)))
    }

    /// Its vector on one body, if it is on that body.
    pub fn force_on(&self, body: BodyId) -> Option<Vector<D>> {
        self.index(body).map(|index| self.force.get(index))
    }

    /// Its torque on one body, if it is on that body.
    pub fn torque_on(&self, body: BodyId) -> Option<f32> {
        self.index(body).map(|index| self.torque[index])
    }

    fn index(&self, body: BodyId) -> Option<usize> {
        self.rows.position(self.ids.binary_search(&body).ok()?)
    }

    /// Zero on each of `rows`.
    fn zero(name: &str, ids: &Arc<[BodyId]>, rows: &Rows) -> Self {
        let rows = rows.clone();
        let (mut force, torque) = (Columns::default(), vec![0.0; rows.len()]);
        force.zero(rows.len());
        Self {
            name: name.to_owned(),
            source: None,
            role: Role::Physical,
            ids: ids.clone(),
            rows,
            force,
            torque,
        }
    }

    fn add(&mut self, row: usize, force: Vector<D>, torque: f32) {
        if let Some(index) = self.rows.position(row) {
            self.force.add(index, force);
            self.torque[index] += torque;
        }
    }

    fn add_part(&mut self, other: &Self) {
        other
            .rows
            .iter()
            .enumerate()
            .for_each(|(index, row)| self.add(row, other.force.get(index), other.torque[index]));
    }

    /// Adds what a force found. A resistance shows as its formula's value at the present velocity.
    fn add_output(&mut self, world: &World<D>, runner: &Runner<D>) {
        let output = &runner.output;
        for (index, row) in runner.rows().iter().enumerate() {
            let mut force =
                if output.force.rows() > 0 { output.force.get(index) } else { Vector::ZERO };
            let mut torque = output.torque.get(index).copied().unwrap_or(0.0);
            if let Some(resistance) = output.resistance.get(index) {
                let (velocity, spin) = (
                    world.bodies.view(row).velocity(),
                    Vector::new([world.bodies.view(row).spin()]),
                );
                force -= velocity * resistance.drag + velocity.direction() * resistance.friction;
                torque -=
                    (spin * resistance.spin_drag + spin.direction() * resistance.spin_friction)[0];
            }
            self.add(row, force, torque);
        }
    }
}

/// As [`World::explain`], but it never tries the step, so the step itself may call it.
pub(super) fn explain_by_formula<const D: usize>(world: &World<D>) -> Result<Explanation<D>> {
    explain(world, false)
}

precompiled! {
    fn explain<const D: usize>(world: &World<D>, may_simulate: bool) -> Result<Explanation<D>> {
        explain_tidy(&world.tidied(), may_simulate)
    }
}

fn explain_tidy<const D: usize>(world: &World<D>, may_simulate: bool) -> Result<Explanation<D>> {
    let (inputs, mut workspace) = (world.inputs(), Workspace::default());
    workspace.loads.check(inputs.context)?;
    workspace.loads.limiter.apportions = true;
    workspace.loads.find(&inputs, &workspace.clearance);
    let ids: Arc<[BodyId]> = world.bodies.id.as_slice().into();
    let mut members = Members::default();
    let everyone = members.refresh(&world.bodies, None);
    let mut parts = force_parts(world, &mut workspace, &ids);
    let mut total = Part::zero("", &ids, everyone);
    for sum in [&workspace.loads.physical.linear, &workspace.loads.steering.linear] {
        (0..sum.rows()).for_each(|row| total.add(row, sum.get(row), 0.0));
    }
    let is_fluid = |part: &Part<D>| {
        part.source.and_then(|id| world.force(id)).is_some_and(|it| it.fluid().is_some())
    };
    let has_links = world.links.keys().next().is_some();
    if has_links || parts.iter().any(is_fluid) {
        workspace.take_in(&inputs);
    }
    if parts.iter().any(is_fluid) {
        let mut fluids = Vec::from_iter(parts.iter_mut().filter(|part| is_fluid(part)));
        workspace.read_liquids(&inputs, |row, force| {
            let own = fluids.iter_mut().find(|part| part.rows.position(row).is_some());
            if let Some(part) = own {
                part.add(row, force, 0.0);
                total.add(row, force, 0.0);
            }
        });
    }
    if has_links {
        let mut springs = Part::zero("springs", &ids, everyone);
        workspace.read_links(&inputs, may_simulate, |row, force, torque, _| {
            springs.add(row, force, torque)
        });
        total.add_part(&springs);
        parts.push(springs);
    }
    if !world.pushes.is_empty() {
        let mut applied = Part::zero("applied", &ids, everyone);
        for push in &world.pushes {
            world
                .bodies
                .row(push.body)
                .into_iter()
                .for_each(|row| applied.add(row, push.force, push.torque));
        }
        parts.push(applied);
    }
    if world.settings.cap == Cap::All {
        for (index, row) in everyone.iter().enumerate() {
            total.force.set(index, total.force.get(index).limit(world.bodies.max_force[row]));
        }
    }
    parts.iter().filter(|part| part.role == Role::Resistive).for_each(|part| total.add_part(part));
    let mut uncapped = Part::zero("", &ids, everyone);
    parts.iter().for_each(|part| uncapped.add_part(part));
    let by_body = PartsByBody::new(&parts, ids.len());
    Ok(Explanation { step: world.steps(), parts, by_body, uncapped, total: total.force })
}

/// For each row, the parts that are on it, so that a body's forces are found without asking every part.
#[derive(Clone, Debug)]
struct PartsByBody {
    starts: Vec<usize>,
    parts: Vec<u32>,
}

impl PartsByBody {
    /// A counting sort, whose cursors end as the starts.
    fn new<const D: usize>(parts: &[Part<D>], rows: usize) -> Self {
        let mut starts = vec![0; rows + 1];
        parts.iter().flat_map(|part| part.rows.iter()).for_each(|row| starts[row] += 1);
        (1..=rows).for_each(|row| starts[row] += starts[row - 1]);
        let mut listed = vec![0; starts[rows]];
        for (index, part) in parts.iter().enumerate().rev() {
            for row in part.rows.iter() {
                starts[row] -= 1;
                listed[starts[row]] = index as u32;
            }
        }
        Self { starts, parts: listed }
    }

    fn on(&self, row: usize) -> &[u32] {
        &self.parts[self.starts[row]..self.starts[row + 1]]
    }
}

fn force_parts<const D: usize>(
    world: &World<D>,
    workspace: &mut Workspace<D>,
    ids: &Arc<[BodyId]>,
) -> Vec<Part<D>> {
    let mut parts = Vec::new();
    for (slot, runner) in world
        .forces
        .slots
        .iter()
        .zip(&mut workspace.loads.runners)
        .filter(|(slot, _)| slot.applied.is_enabled())
    {
        let mut record = |name: &str, runner: &Runner<D>| {
            let mut part = Part {
                source: Some(slot.id),
                role: slot.applied.role(),
                ..Part::zero(name, ids, runner.members())
            };
            part.add_output(world, runner);
            parts.push(part);
        };
        let pieces = slot.applied.force.erased_parts();
        if pieces.is_empty() {
            record(slot.applied.name(), runner);
        }
        for (name, piece) in pieces {
            runner.run(world.context(), slot, &*piece);
            record(&format!("{}.{name}", slot.applied.name()), runner);
        }
    }
    parts
}
