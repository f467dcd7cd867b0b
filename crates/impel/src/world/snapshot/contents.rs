//! The tables of a world, in order; and those whose rows are whole descriptions.
//!
//! Loading checks each description as the public methods do. But it does not go through those that
//! would act on one, or that ask more of a new thing than a running world must keep true. An emitter
//! makes no body, a bead is not moved onto its rail, and a force is not asked whether it accepts its
//! bodies, which the next step will ask.

use super::bytes::damaged;
use super::cells::Cells;
use super::table::{Tables, write_table};
use super::{bodies, carried, links, variables};
use crate::exec::precompiled;
use crate::forces::FromFn;
use crate::params::{Interval, ParamType, Params, Value};
use crate::world::{COUNT_LIMIT, Series};
use crate::{
    AppliedForce, Bounds, Clock, Emitter, EmitterId, Error, Registry, Result, Settings, Wall,
    WallId, World,
};

const WORLD: &str = "world";
const BOUNDS: &str = "bounds";
const WALLS: &str = "walls";
const EMITTERS: &str = "emitters";
const FORCES: &str = "forces";

/// The column that has the next id of each series.
const NEXT_IDS: [(&str, Series); 6] = [
    ("next_spring", Series::Springs),
    ("next_bend", Series::Bends),
    ("next_blob", Series::Blobs),
    ("next_wall", Series::Walls),
    ("next_emitter", Series::Emitters),
    ("next_force", Series::Forces),
];

precompiled! {
    pub(super) fn save<const D: usize>(world: &World<D>, out: &mut Vec<u8>) -> Result<()> {
        world.forces().try_for_each(|(_, force)| check_storable(force))?;
        write_table(out, WORLD, &mut |table| {
            Progress::of(world).exchange(table.row_with(&world.settings.to_value()));
        });
        bodies::save(world, out);
        links::save(world, out);
        save_descriptions(world, out);
        variables::save(world, out);
        carried::save(world, out);
        Ok(())
    }
}

precompiled! {
    pub(super) fn load<const D: usize>(tables: &mut Tables<'_>, registry: &Registry<D>) -> Result<World<D>> {
        let mut world = World::new();
        let progress = load_progress(&mut world, tables)?;
        bodies::load(&mut world, tables)?;
        links::load(&mut world, tables)?;
        load_descriptions(&mut world, tables, registry)?;
        variables::load(&mut world, tables)?;
        carried::load(&mut world, tables)?;
        progress.skip_ids(&mut world).map_err(|error| error.at(WORLD))?;
        tables.check_all_read()?;
        Ok(world)
    }
}

/// Makes `id` the next of its series.
#[inline]
pub(super) fn skip_to(next: &mut u64, id: u64) -> Result<()> {
    // A body's id may be anything below 2^62.
    if !(*next..=1 << 62).contains(&id) {
        return Err(damaged("an id is out of order, or too large"));
    }
    *next = id;
    Ok(())
}

/// Writes a table that has an id and a description in each row.
pub(super) fn save_entries(
    out: &mut Vec<u8>,
    name: &str,
    entries: &mut dyn Iterator<Item = (u64, Value)>,
) {
    write_table(out, name, &mut |table| {
        for (mut id, description) in &mut *entries {
            table.row_with(&description).id("id", &mut id);
        }
    });
}

/// Reads such a table. `add` must give its entry the next id of `series`.
pub(super) fn load_entries<const D: usize>(
    world: &mut World<D>,
    tables: &mut Tables<'_>,
    (name, series): (&str, Series),
    add: &dyn Fn(&mut World<D>, &Value) -> Result<()>,
) -> Result<()> {
    tables.each_row_with_value(name, &mut |cells, description| {
        let mut id = 0;
        cells.id("id", &mut id);
        skip_to(world.next_id_mut(series), id)?;
        add(world, description)
    })
}

/// How far a world has got.
#[derive(Default)]
struct Progress {
    steps: u64,
    epoch: (u64, f64),
    clock: Clock,
    next_body: u64,
    next_ids: [u64; NEXT_IDS.len()],
}

impl Progress {
    fn of<const D: usize>(world: &World<D>) -> Self {
        let next_ids = NEXT_IDS.map(|(_, series)| world.ids(series).1);
        Self {
            steps: world.steps,
            epoch: world.epoch,
            clock: world.clock.clone(),
            next_body: world.bodies.next_id,
            next_ids,
        }
    }

    fn exchange(&mut self, cells: &mut Cells) {
        cells.cell("step", &mut self.steps);
        cells.cell("rate_since_step", &mut self.epoch.0);
        cells.cell("rate_since_time", &mut self.epoch.1);
        cells.cell("backlog", &mut self.clock.backlog);
        cells.cell("max_catch_up", &mut self.clock.max_catch_up);
        cells.cell("paused", &mut self.clock.paused);
        cells.cell("just_resumed", &mut self.clock.just_resumed);
        cells.cell("next_body", &mut self.next_body);
        for ((name, _), next) in NEXT_IDS.into_iter().zip(&mut self.next_ids) {
            cells.cell(name, next);
        }
    }

    /// Passes over the ids of whatever came after the last that is still there.
    fn skip_ids<const D: usize>(&self, world: &mut World<D>) -> Result<()> {
        skip_to(&mut world.bodies.next_id, self.next_body)?;
        let mut each = NEXT_IDS.into_iter().zip(self.next_ids);
        each.try_for_each(|((_, series), next)| skip_to(world.next_id_mut(series), next))
    }

    fn check(&self) -> Result<()> {
        if self.steps as f64 > COUNT_LIMIT || self.epoch.0 > self.steps {
            return Err(damaged("its count of steps is impossible"));
        }
        self.epoch.1.check(Interval::NON_NEGATIVE).map_err(|error| error.at("rate_since_time"))?;
        // Rounding may leave the clock a little ahead.
        let owed = Interval::between(-1.0, 1.0);
        self.clock.backlog.check(owed).map_err(|error| error.at("backlog"))?;
        Clock::new().set_max_catch_up(self.clock.max_catch_up)
    }
}

fn load_progress<const D: usize>(
    world: &mut World<D>,
    tables: &mut Tables<'_>,
) -> Result<Progress> {
    if tables.rows(WORLD) != 1 || tables.rows(BOUNDS) > 1 {
        return Err(damaged("it does not hold one world"));
    }
    let mut progress = Progress::default();
    tables.each_row_with_value(WORLD, &mut |cells, settings| {
        world.settings = Settings::from_value(settings)?;
        progress.exchange(cells);
        progress.check()
    })?;
    world.steps = progress.steps;
    world.epoch = progress.epoch;
    world.clock = progress.clock.clone();
    Ok(progress)
}

fn check_storable<const D: usize>(force: &AppliedForce<D>) -> Result<()> {
    let refusal = |why: &str| {
        Error::invalid(format!("a snapshot cannot hold the force `{}`: {why}", force.name()))
    };
    if force.kind() == FromFn::<D>::KIND && force.downcast_ref::<FromFn<D>>().is_some() {
        let help = "implement `Force`, or give it a kind with `Registry::register_fn` and build it from that";
        return Err(refusal("it is a closure").with_help(help));
    }
    force.force.undescribed_field().map_or(Ok(()), |field| {
        let help =
            "make it a parameter. A skipped field is saved only if it is `==` to its default";
        Err(refusal(&format!("its skipped field `{field}` would be lost")).with_help(help))
    })
}

fn save_descriptions<const D: usize>(world: &World<D>, out: &mut Vec<u8>) {
    let walls = world.scenery.walls.list.iter();
    save_entries(out, WALLS, &mut walls.map(|placed| (placed.id.0, placed.wall.to_value())));
    let emitters = world.emitters.list.iter();
    save_entries(out, EMITTERS, &mut emitters.map(|(id, emitter)| (id.0, emitter.to_value())));
    save_entries(out, FORCES, &mut world.forces().map(|(id, force)| (id.0, force.to_value())));
    write_table(out, BOUNDS, &mut |table| {
        if let Some(bounds) = world.bounds() {
            table.row_with(&bounds.to_value());
        }
    });
}

fn load_descriptions<const D: usize>(
    world: &mut World<D>,
    tables: &mut Tables<'_>,
    registry: &Registry<D>,
) -> Result<()> {
    load_entries(world, tables, (WALLS, Series::Walls), &|world, description| {
        let walls = &mut world.scenery.walls;
        let id = WallId(walls.next_id);
        let wall = Wall::from_value(description)?;
        walls.check(id, &wall).map(|()| walls.write(id, wall))
    })?;
    load_entries(world, tables, (EMITTERS, Series::Emitters), &|world, description| {
        let emitter = Emitter::from_value(description)?;
        world.emitters.check_name(EmitterId(world.emitters.next_id), &emitter)?;
        world.emitters.add(emitter);
        Ok(())
    })?;
    load_entries(world, tables, (FORCES, Series::Forces), &|world, description| {
        let mut force = build_force(description, registry)?;
        world.forces.make_room()?;
        world.forces.name(world.forces.next_id(), &mut force)?;
        world.forces.add(force);
        Ok(())
    })?;
    // Last, so that it checks that every body and emitter fits.
    tables
        .each_row_with_value(BOUNDS, &mut |_, bounds| world.set_bounds(Bounds::from_value(bounds)?))
}

fn build_force<const D: usize>(
    description: &Value,
    registry: &Registry<D>,
) -> Result<AppliedForce<D>> {
    registry.build(description).map_err(|error| match error.path() == ["kind".into()] {
        true => error.with_help("if it is your own, register it and use `Snapshot::restore`"),
        false => error,
    })
}
