//! A test body that feels one force, wherever it is put.
//!
//! It lives in a copy of the world, and the force's own kernel runs on it.

use crate::Context;
use crate::bodies::{Members, NEVER};
use crate::exec::precompiled;
use crate::forces::Slot;
use crate::params::{Kind, ParamType, Value};
use crate::step::{Inputs, Loads};
use crate::{
    AppliedForce, Body, BodyId, BodyView, Error, ForceId, Result, Role, Selection, Target, Vector,
    World,
};

/// A test body for one force. [`World::probe`] has an example.
#[derive(Clone, Debug)]
pub struct Probe<'a, const D: usize> {
    pub(super) world: &'a World<D>,
    pub(super) force: &'a AppliedForce<D>,
    pub(super) id: ForceId,
    /// The body that it is a copy of.
    pub(super) model: Option<BodyId>,
    pub(super) speed: Option<f32>,
}

impl<const D: usize> World<D> {
    /// Makes a test body, to sample a force against distance or over space. It is like the first
    /// body that the force moves, and changes nothing in the world.
    ///
    /// Samples come from the force's own kernel, after its weight and region and before any cap,
    /// as if it were the only force and were switched on.
    ///
    /// ```
    /// use impel::{Body, World2, forces::Radial};
    ///
    /// let mut world = World2::new();
    /// world.add_body(Body::new())?;
    /// let well = world.add_force(Radial::new([5.0, 0.0], 10.0))?;
    /// let profile = world.probe(well)?.profile(Some(4.0), 4)?;
    /// assert_eq!(profile.distances(), [1.0, 2.0, 3.0, 4.0]);
    /// assert_eq!(profile.pull()[1], 10.0 / (2.0 * 2.0));
    /// # Ok::<(), impel::Error>(())
    /// ```
    pub fn probe(&self, id: ForceId) -> Result<Probe<'_, D>> {
        let force = self.force(id).ok_or_else(|| Error::stale(id))?;
        let targets: Vec<Target<D>> = targets(force).map(|(_, target)| target).collect();
        let is_target = |row| {
            let named = |target: &Target<D>| matches!(target, Target::Body(key) if self.bodies.find(key) == Some(row));
            targets.iter().any(named)
        };
        let is_own_goal = has_key(force, "target") && targets.is_empty();
        let rows = rows_of(self, force.options.on.as_ref());
        let best = rows.into_iter().min_by_key(|&row| {
            (is_target(row), self.bodies.fixed[row], is_own_goal && !self.bodies.has_goal(row))
        });
        let model = best.map(|row| self.bodies.id[row]);
        Ok(Probe { world: self, force, id, model, speed: None })
    }
}

impl<const D: usize> Probe<'_, D> {
    /// Gives it the mass, size, limits and groups of a body, which the force must be on.
    pub fn like(self, body: BodyId) -> Result<Self> {
        let row = self.world.row_of(body)?;
        if !rows_of(self.world, self.force.options.on.as_ref()).contains(&row) {
            let (force, body) = (self.force.name(), self.world.bodies.view(row).label());
            return Err(Error::invalid(format!("force `{force}` is not on {body}")));
        }
        Ok(Self { model: Some(body), ..self })
    }

    /// The force on it at rest at each place. A force that is not finite there is given as it is.
    pub fn field(&self, places: &[Vector<D>]) -> Vec<Vector<D>> {
        field(self.world, self.id, self.model, places.to_vec())
    }
}

/// The parameters of a force that are targets.
pub(super) fn targets<const D: usize>(
    force: &AppliedForce<D>,
) -> impl Iterator<Item = (&'static str, Target<D>)> + use<D> {
    let values = force.to_value();
    let declared = force.declared().into_iter();
    declared
        .filter(|param| matches!(param.kind, Kind::Target(_)))
        .filter_map(move |param| Some((param.name, Target::read(values.get(param.name)?).ok()?)))
}

pub(super) fn has_key<const D: usize>(force: &AppliedForce<D>, key: &str) -> bool {
    force.declared().iter().any(|param| param.name == key)
}

/// The living rows of a selection, even if the table has not been closed up.
fn rows_of<const D: usize>(world: &World<D>, selection: Option<&Selection>) -> Vec<usize> {
    let world = world.tidied();
    Members::default().refresh(&world.bodies, selection).iter().collect()
}

/// A copy of a world, with test bodies that only one force is on.
pub(super) struct Bench<const D: usize> {
    pub world: World<D>,
    pub slot: Slot<D>,
    /// The bodies that the force is between, or that it looks for as neighbours.
    pub others: Vec<BodyId>,
    pub test_body: Body<D>,
    loads: Loads<D>,
}

impl<const D: usize> Bench<D> {
    pub fn new(world: &World<D>, force: &AppliedForce<D>, model: Option<BodyId>) -> Self {
        let mut world = world.clone();
        world.bodies.tidy();
        let ids = |selection: Option<&Selection>| -> Vec<BodyId> {
            rows_of(&world, selection).into_iter().map(|row| world.bodies.id[row]).collect()
        };
        let of = force.to_value().get("of").and_then(|of| Selection::read(of).ok());
        let others = ids(of.as_ref().or(force.options.on.as_ref()));

        // Test bodies share their model's groups, so groups are pinned to their present members.
        let mut applied = force.clone();
        for (key, target) in targets(force) {
            if let Target::Nearest(group) = target {
                let members = ids(Some(&group)).into_iter().filter(|&id| Some(id) != model);
                set(&mut applied, key, Target::<D>::Nearest(members.collect()).write());
            }
        }
        set(&mut applied, "of", Selection::from_iter(others.iter().copied()).write());
        set(&mut applied, "method", Some("exact".into()));

        let body = model.and_then(|id| world.describe_body(id)).unwrap_or_default();
        if has_key(force, "target") && targets(force).next().is_none() {
            // It goes by each body's own goal, so the model's stands for them all.
            let goal = body.goal.write().or(Vector::<D>::ZERO.write());
            set(&mut applied, "target", goal);
        }
        let lacks_speed = force.role() == Role::Steering && body.cruise.is_none();
        let max_speed = body.max_speed.or(lacks_speed.then_some(1.0));
        let test_body = Body { name: None, rail: None, fixed: false, max_speed, ..body };
        let slot = Slot::new(ForceId(0), applied);
        Self { world, slot, others, test_body, loads: Loads::default() }
    }

    /// Adds a test body, whatever the bounds and the limit on bodies.
    pub fn add(&mut self, body: Body<D>) -> BodyId {
        let bodies = &mut self.world.bodies;
        let id = BodyId(bodies.next_id);
        bodies.write(bodies.len(), id, body, NEVER);
        bodies.next_id += 1;
        id
    }

    /// Leaves only the test bodies from `first` on.
    pub fn remove_before(&mut self, first: BodyId) {
        let older = Vec::from_iter(self.world.bodies().map(BodyView::id).filter(|&id| id < first));
        older.into_iter().for_each(|id| drop(self.world.remove_body(id)));
        self.world.bodies.tidy();
    }

    /// Puts the force on these bodies.
    pub fn apply_to(&mut self, bodies: impl IntoIterator<Item = BodyId>) {
        self.slot.applied.options.on = Some(bodies.into_iter().collect());
    }

    /// Runs the force, and gives a way to read it on any body.
    pub fn run(&mut self) -> impl Fn(BodyId) -> Vector<D> {
        let Self { world, slot, loads, .. } = self;
        slot.applied.options.enabled = true;
        let context = Context { forces: std::slice::from_ref(slot), ..world.context() };
        loads.runners.resize_with(1, Default::default);
        loads.limiter.apportions = true;
        loads.find(&Inputs { context, pushes: &[], ..world.inputs() }, &Default::default());
        let (world, runner) = (&*world, &loads.runners[0]);
        move |id| {
            let row = world.bodies.row(id);
            let index = row.and_then(|row| runner.rows().position(row));
            let Some((row, index)) = row.zip(index) else { return Vector::ZERO };
            let (output, velocity) = (&runner.output, world.bodies.state.velocity.get(row));
            let pushed =
                if output.force.rows() > 0 { output.force.get(index) } else { Vector::ZERO };
            let resistance = output.resistance.get(index).copied().unwrap_or_default();
            pushed - velocity * resistance.drag - velocity.direction() * resistance.friction
        }
    }
}

/// Sets a parameter, if the force has it and takes that value.
pub(super) fn set<const D: usize>(force: &mut AppliedForce<D>, key: &str, value: Option<Value>) {
    if has_key(force, key) {
        drop(force.set(key, value));
    }
}

precompiled! {
    fn field<const D: usize>(world: &World<D>, id: ForceId, model: Option<BodyId>, places: Vec<Vector<D>>) -> Vec<Vector<D>> {
        let Some(force) = world.force(id) else { return Vec::new() };
        let mut bench = Bench::new(world, force, model);
        let resting = bench.test_body.clone().velocity(Vector::ZERO);
        let probes: Vec<BodyId> = places.iter().map(|&place| bench.add(resting.clone().position(place))).collect();
        if has_key(force, "method") && !has_key(force, "of") {
            return mutual_field(&mut bench, &probes);
        }
        bench.apply_to(probes.iter().copied());
        let felt: Vec<Vector<D>> = probes.iter().copied().map(bench.run()).collect();
        let Some(&first) = probes.first().filter(|_| has_key(force, "groups")) else { return felt };
        // The test bodies are in those groups too, so what they do to each other is taken away.
        bench.remove_before(first);
        probes.into_iter().map(bench.run()).zip(felt).map(|(own, felt)| felt - own).collect()
    }
}

/// A force between every two bodies acts between the test bodies too, so that part is taken away.
/// Working in small sets keeps both that part and the cost down.
fn mutual_field<const D: usize>(bench: &mut Bench<D>, probes: &[BodyId]) -> Vec<Vector<D>> {
    let sources = std::mem::take(&mut bench.others);
    let set_size = (sources.len() / 16).clamp(1, 128);
    let mut field = Vec::new();
    for probes in probes.chunks(set_size) {
        let mut feel = |sources: &[BodyId]| -> Vec<Vector<D>> {
            bench.slot.applied.options.on = Some(probes.iter().chain(sources).copied().collect());
            probes.iter().copied().map(bench.run()).collect()
        };
        let (own, mut sums) = (feel(&[]), vec![Vector::ZERO; probes.len()]);
        for sources in sources.chunks(set_size.max(16)) {
            for (index, force) in feel(sources).into_iter().enumerate() {
                sums[index] += force - own[index];
            }
        }
        field.extend(sums);
    }
    field
}
