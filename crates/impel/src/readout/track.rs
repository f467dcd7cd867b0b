//! The line along which a profile moves its test body.
//!
//! It is worked out from a force's declared parameters, so a user's own force gets one too.

use super::Probe;
use super::probe::{Bench, has_key, set, targets};
use super::profile::Sample;
use crate::forces::AvoidWalls;
use crate::math::{max, min};
use crate::params::{Kind, Param, ParamType, Value};
use crate::{Body, BodyId, Error, Found, Region, Result, Selection, Target, Vector};

pub(super) struct Track<const D: usize> {
    /// What the line starts from, in words.
    pub origin: String,
    /// A distance that suits the force, if its samples suggest none.
    pub scale: f32,
    /// How far the line can go before a wrapped world brings it back.
    pub room: f32,
    pub speed: f32,
    bench: Bench<D>,
    body: BodyId,
    start: Vector<D>,
    outward: Vector<D>,
}

impl<const D: usize> Track<D> {
    pub fn new(probe: &Probe<'_, D>) -> Result<Self> {
        let mut bench = Bench::new(probe.world, probe.force, probe.model);
        let (mut partner, mut normal) = (None, None);
        let (origin, start) = match targets(&bench.slot.applied).next() {
            Some((key, target)) => (format!("its {key}"), pin_target(&mut bench, key, target)?),
            None if ["of", "method", "groups"].iter().any(|key| has_key(probe.force, key)) => {
                let (id, position) = add_neighbour(&mut bench, probe.model);
                if has_key(probe.force, "groups") {
                    bench.remove_before(id);
                }
                partner = Some(id).filter(|_| has_key(probe.force, "method"));
                ("a neighbour".to_owned(), position)
            }
            None if probe.force.downcast_ref::<AvoidWalls>().is_some() => {
                let wall = nearest_wall(&bench, probe.model)?;
                normal = Some(wall.normal);
                ("the nearest wall".to_owned(), wall.point)
            }
            None => landmark(&probe.force.to_value()),
        };
        let space = bench.world.scenery.space();
        let (away, distance) = space.offset(start, bench.test_body.position).direction_and_length();
        // Along an axis, distances are exact.
        let axis =
            (1..D).fold(0, |best, a| if away[a].abs() > away[best].abs() { a } else { best });
        let side = if away[axis] < 0.0 { -1.0 } else { 1.0 };
        let outward =
            normal.unwrap_or(Vector::from_fn(|other| if other == axis { side } else { 0.0 }));

        let body = bench.add(bench.test_body.clone());
        bench.apply_to(partner.into_iter().chain([body]));
        let longest = longest_length(&probe.force.declared(), &probe.force.to_value());
        let scale = [10.0 * longest, 2.0 * distance].into_iter().find(|scale| *scale > 1e-15);
        let (scale, room) = (min(scale.unwrap_or(10.0), 1e12), 0.499 * space.period[axis]);
        Ok(Self { origin, scale, room, speed: 0.0, bench, body, start, outward })
    }

    /// A speed at which the test body might really move.
    pub fn cruising_speed(&self) -> f32 {
        let body = &self.bench.test_body;
        let speeds = body.cruise.into_iter().chain(body.max_speed).chain([body.velocity.length()]);
        speeds.into_iter().find(|speed| *speed > 0.0).unwrap_or(1.0)
    }

    pub fn sample(&mut self, distance: f32) -> Sample {
        let (inward, bodies) = (-self.outward, &mut self.bench.world.bodies);
        let row = bodies.len() - 1;
        bodies.state.position.set(row, self.start + self.outward * distance);
        bodies.state.velocity.set(row, inward * self.speed);
        let force = self.bench.run()(self.body);
        let pull = force.dot(inward);
        let sideways = if D == 2 {
            force.dot(inward.perpendicular())
        } else {
            (force - inward * pull).length()
        };
        // Adding zero turns -0 into 0.
        (distance, Vector::new([pull + 0.0, sideways + 0.0]))
    }
}

/// Where a target is. The nearest of a group becomes one body, so that it cannot change on the way.
fn pin_target<const D: usize>(
    bench: &mut Bench<D>,
    key: &'static str,
    target: Target<D>,
) -> Result<Vector<D>> {
    let body = match &target {
        Target::Point(point) => return Ok(*point),
        Target::Body(key) => bench.world.body(key.clone()),
        Target::Nearest(ids) => ids.keys().first().and_then(|id| bench.world.body(id.clone())),
    };
    let missing = || Error::invalid("has no body now, so there is nothing to measure from").at(key);
    let (id, position) = body.map(|body| (body.id(), body.position())).ok_or_else(missing)?;
    set(&mut bench.slot.applied, key, Target::<D>::from(id).write());
    Ok(position)
}

/// Adds the test body's one neighbour, at rest, where the force's region is or else the origin.
fn add_neighbour<const D: usize>(
    bench: &mut Bench<D>,
    model: Option<BodyId>,
) -> (BodyId, Vector<D>) {
    let like = bench.others.iter().find(|&&id| Some(id) != model);
    let like =
        like.and_then(|&id| bench.world.describe_body(id)).unwrap_or(bench.test_body.clone());
    let space = bench.world.scenery.space();
    let open = Vector::from_fn(|axis| match space.period[axis] {
        period if period.is_finite() => space.origin[axis] + 0.5 * period,
        _ => 0.0,
    });
    let position = bench.slot.applied.options.region.map_or(open, middle);
    let id = bench.add(Body { name: None, position, velocity: Vector::ZERO, ..like });
    set(&mut bench.slot.applied, "of", Selection::from(id).write());
    (id, position)
}

fn nearest_wall<const D: usize>(bench: &Bench<D>, model: Option<BodyId>) -> Result<Found<D>> {
    let found = match model.and_then(|id| bench.world.body(id)) {
        Some(body) => bench.world.context().nearest_wall(body, f32::MAX),
        None => bench.world.nearest_wall(Vector::ZERO),
    };
    found.ok_or_else(|| Error::invalid("the world has no wall to measure from"))
}

/// The place that matters most to a force with no target.
fn landmark<const D: usize>(values: &Value) -> (String, Vector<D>) {
    let point = |value: Option<&Value>| Vector::read(value?).ok();
    let region = |key| Region::read(values.get(key)?).ok().map(middle);
    let first_point = values.get("points").and_then(|points| points.as_list()?.first());
    let places = [
        ("its centre", point(values.get("center"))),
        ("the middle of its region", region("inside").or(region("region"))),
        ("its first point", point(first_point)),
    ];
    let found = places.into_iter().find_map(|(words, place)| Some((words, place?)));
    let (words, place) = found.unwrap_or(("the world's origin", Vector::ZERO));
    (words.to_owned(), place)
}

fn middle<const D: usize>(region: Region<D>) -> Vector<D> {
    let (low, high) = region.corners();
    (low + high) * 0.5
}

fn longest_length(declared: &[Param], values: &Value) -> f32 {
    let length = |param: &Param| match (&param.kind, values.get(param.name)?) {
        (Kind::Table(inner), value) => Some(longest_length(inner, value)),
        (Kind::Number, value) if param.unit == "length" => Some(value.as_number()? as f32),
        _ => None,
    };
    declared.iter().filter_map(length).fold(0.0, max)
}
