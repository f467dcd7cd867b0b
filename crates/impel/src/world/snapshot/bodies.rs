//! The tables of bodies, and of what they are called.
//!
//! A body's numbers are cells. The rest of it is its *kind*: the description of the first body that
//! had the same groups, rail, switches and so on. So a new key that is a number needs a line in
//! [`Row::exchange`], and any other needs one in [`write_kind`], unless it is among the `Traits`.

use super::bytes::damaged;
use super::cells::Cells;
use super::contents::skip_to;
use super::table::{Tables, write_table};
use crate::bodies::{Bodies, NEVER, NameRun};
use crate::params::{Interval, ParamType, Params, Value};
use crate::{Body, BodyId, BodyKey, Goal, Groups, Result, Vector, World};

pub(super) const BODIES: &str = "bodies";
const NAMES: &str = "names";
const GROUPS: &str = "groups";
const DECLARED: &str = "declared";

struct Row<const D: usize> {
    id: u64,
    body: Body<D>,
    /// In place of its `lifetime`, which would be rounded.
    last_step: Option<u64>,
    remainder: Vector<D>,
    arrived: bool,
}

impl<const D: usize> Row<D> {
    // One copy serves both ways, which keeps a web page's download small.
    #[inline(never)]
    fn exchange(&mut self, cells: &mut Cells) {
        let body = &mut self.body;
        cells.id("id", &mut self.id);
        cells.cell("last_step", &mut self.last_step);
        cells.vector("remainder", &mut self.remainder);
        cells.cell("arrived", &mut self.arrived);
        cells.vector("position", &mut body.position);
        cells.vector("velocity", &mut body.velocity);
        cells.cell("color", &mut body.color);
        cells.cell("mass", &mut body.mass);
        cells.cell("radius", &mut body.radius);
        cells.cell("max_speed", &mut body.max_speed);
        cells.cell("cruise", &mut body.cruise);
        cells.cell("max_force", &mut body.max_force);
        cells.cell("damping", &mut body.damping);
        cells.cell("restitution", &mut body.restitution);
        cells.cell("friction", &mut body.friction);
        cells.cell("rolling", &mut body.rolling);
        cells.cell("turn_rate", &mut body.turn_rate);
        cells.cell("data", &mut body.data.0);
        exchange_goal(&mut body.goal, cells);
        if D == 2 {
            cells.cell("angle", &mut body.angle);
            cells.cell("spin", &mut body.spin);
            cells.cell("inertia", &mut body.inertia);
        } else {
            cells.optional_vector("heading", &mut body.heading);
            cells.optional_vector("angular_velocity", &mut body.angular_velocity);
        }
    }
}

/// A goal that is a point or an id has cells. One that is a name is part of the kind.
#[inline]
fn exchange_goal<const D: usize>(goal: &mut Option<Goal<D>>, cells: &mut Cells) {
    let (mut point, mut id, named) = match goal.take() {
        Some(Goal::Point(point)) => (Some(point), None, None),
        Some(Goal::Body(BodyKey::Id(id))) => (None, Some(id), None),
        other => (None, None, other),
    };
    cells.optional_vector("goal", &mut point);
    cells.cell("goal_body", &mut id);
    *goal = point.map(Goal::from).or(id.map(Goal::from)).or(named);
}

/// Writes bytes that differ between any two bodies that are of different kinds.
fn write_kind<const D: usize>(bodies: &Bodies<D>, row: usize, key: &mut Vec<u8>) {
    let details = &bodies.details[row];
    key.clear();
    key.extend([bodies.traits[row].bits(), bodies.fixed[row].into()]);
    let numbers = [Some(details.groups), details.accepts, bodies.goals.name_number(row)];
    key.extend(numbers.map(|number| number.unwrap_or(u32::MAX).to_le_bytes()).as_flattened());
    for ring in bodies.outline(row).iter().flat_map(|outline| &outline.rings) {
        key.extend((ring.len() as u32).to_le_bytes());
        key.extend(ring.iter().flat_map(|corner| corner.to_array()).flat_map(f32::to_le_bytes));
    }
    for point in bodies.view(row).rail().unwrap_or_default() {
        (0..D).for_each(|axis| key.extend(point[axis].to_le_bytes()));
    }
}

fn exchange_names(first: &mut u64, run: &mut NameRun, cells: &mut Cells) {
    cells.cell("body", first);
    cells.cell("number", &mut run.number);
    cells.cell("count", &mut run.len);
}

pub(super) fn save<const D: usize>(world: &World<D>, out: &mut Vec<u8>) {
    let bodies = &world.bodies;
    write_table(out, BODIES, &mut |table| {
        let mut key = Vec::new();
        for view in bodies.views() {
            write_kind(bodies, view.row, &mut key);
            let kind = || Body { name: None, ..view.describe() }.to_value();
            let mut row = Row {
                id: view.id().0,
                body: view.describe_without_lists(),
                last_step: Some(bodies.details[view.row].last_step).filter(|&step| step != NEVER),
                remainder: bodies.remainder.get(view.row),
                arrived: view.has_arrived(),
            };
            row.exchange(table.row_of_kind(&key, &kind));
        }
    });
    write_table(out, NAMES, &mut |table| {
        for (first, run) in bodies.names.runs() {
            let cells = table.row_of_kind(run.stem.as_bytes(), &|| Value::from(&*run.stem));
            exchange_names(&mut { first }, &mut run.clone(), cells);
        }
    });
    write_table(out, GROUPS, &mut |table| {
        for group in world.groups() {
            table.row_with(&group.into());
        }
    });
    write_table(out, DECLARED, &mut |table| {
        for key in bodies.declared.iter().filter_map(BodyKey::write) {
            table.row_with(&key);
        }
    });
}

pub(super) fn load<const D: usize>(world: &mut World<D>, tables: &mut Tables<'_>) -> Result<()> {
    if tables.rows(BODIES) > world.settings.max_bodies {
        return Err(damaged("it has more bodies than `max_bodies`"));
    }
    let bodies = &mut world.bodies;
    tables.each_row_of_kind(BODIES, &mut |cells, kind: &Body<D>| {
        let mut row = Row {
            id: 0,
            body: kind.clone(),
            last_step: None,
            remainder: Vector::ZERO,
            arrived: false,
        };
        row.exchange(cells);
        add(bodies, row, world.steps)
    })?;
    tables.each_row_of_kind(NAMES, &mut |cells, stem: &String| {
        let mut first = 0;
        let mut run = NameRun { stem: stem.as_str().into(), number: None, len: 1 };
        exchange_names(&mut first, &mut run, cells);
        let is_named = has_every_id(bodies, first, run.len) && bodies.names.append(first, run);
        is_named.then_some(()).ok_or_else(|| damaged("these names are taken, or have no bodies"))
    })?;
    bodies.find_sought_names();
    // A group stays known when its last body has gone.
    tables.each_row_with_value(GROUPS, &mut |_, name| {
        let group = Groups::from(String::read(name)?);
        bodies.groups.intern(Some(&group));
        group.check(Interval::ANY)
    })?;
    if bodies.groups.names().any(|group| bodies.names.find(group).is_some()) {
        return Err(damaged("a body and a group have the same name"));
    }
    tables.each_row_with_value(DECLARED, &mut |_, key| {
        bodies.declared.insert(BodyKey::read(key)?);
        Ok(())
    })
}

fn add<const D: usize>(bodies: &mut Bodies<D>, row: Row<D>, steps: u64) -> Result<()> {
    let Row { id, body, last_step, remainder, arrived } = row;
    let last_step = last_step.unwrap_or(NEVER);
    body.validate()?;
    remainder.check(Interval::COORDINATE).map_err(|error| error.at("remainder"))?;
    if last_step <= steps || body.name.is_some() || body.lifetime.is_some() {
        return Err(damaged("a body's name or lifetime is impossible"));
    }
    skip_to(&mut bodies.next_id, id)?;
    bodies.next_id += 1;
    let place = bodies.len();
    bodies.write(place, BodyId(id), body, last_step);
    bodies.remainder.set(place, remainder);
    if arrived {
        bodies.goals.mark_reached(place);
    }
    Ok(())
}

/// Whether there is a body for each of `count` ids from `first`. No row may be dead.
fn has_every_id<const D: usize>(bodies: &Bodies<D>, first: u64, count: u64) -> bool {
    let last = count.checked_sub(1).and_then(|more| first.checked_add(more));
    let rows = bodies.row(BodyId(first)).zip(last.and_then(|last| bodies.row(BodyId(last))));
    rows.is_some_and(|(first, last)| (last - first) as u64 + 1 == count)
}
