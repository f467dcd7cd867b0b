//! The tables of what one step hands to the next, which no description holds. `world/state.rs` saves
//! the same things in a scene.
//!
//! A row may be of a body that has gone. A step passes over those, so they are kept as they are.

use super::bytes::damaged;
use super::cells::Cells;
use super::table::{Tables, write_table};
use crate::bodies::Prepaid;
use crate::collision::{Bearing, Support};
use crate::forces::{JOURNEY, Jam, Memories};
use crate::matter::{Carried, Key, Load, Rest};
use crate::params::{Interval, ParamType, Params};
use crate::step::{Push, Touch};
use crate::{BodyId, ForceId, Memory, Party, Result, Vector, WallId, World};

/// A row that has only cells.
trait Record: Sized {
    const TABLE: &str;
    /// What a row is before it is read.
    const BLANK: Self;

    fn exchange(&mut self, cells: &mut Cells);

    /// Refuses numbers that no step leaves.
    fn check(&self) -> Result<()>;

    fn save(out: &mut Vec<u8>, mut rows: impl Iterator<Item = Self>) {
        write_table(out, Self::TABLE, &mut |table| {
            rows.by_ref().for_each(|mut row| row.exchange(table.row()));
        });
    }

    fn load_each(tables: &mut Tables<'_>, mut keep: impl FnMut(Self) -> Result<()>) -> Result<()> {
        tables.each_row(Self::TABLE, &mut |cells| {
            let mut row = Self::BLANK;
            row.exchange(cells);
            row.check()?;
            keep(row)
        })
    }

    fn load(tables: &mut Tables<'_>) -> Result<Vec<Self>> {
        let mut rows = Vec::new();
        Self::load_each(tables, |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }
}

pub(super) fn save<const D: usize>(world: &World<D>, out: &mut Vec<u8>) {
    let bodies = &world.bodies;
    let prepaid = bodies.prepaid.iter().enumerate().filter(|&(row, _)| bodies.alive[row]);
    Record::save(out, prepaid.filter_map(|(row, &paid)| Some((bodies.id[row], paid?))));
    Record::save(out, bodies.birth_runs().into_iter());
    Record::save(out, world.credits.iter().copied());
    Record::save(out, world.touches.iter().copied());
    Record::save(out, world.pushes.iter().copied());
    Record::save(out, world.contacts.pairs.iter().copied());
    Record::save(out, world.contacts.supports.iter().copied());
    let Carried { rests, stillness, .. } = &world.carried;
    let sleepers = rests.iter().flat_map(|rest| {
        rest.bodies.iter().map(|&body| Sleeper { body, fingerprint: rest.fingerprint })
    });
    Record::save(out, sleepers);
    Record::save(out, stillness.iter().copied());
    Record::save(out, world.carried.sorted_loads().into_iter());
    let memories = (world.forces.slots.iter())
        .flat_map(|slot| slot.notes.memories.iter().map(|(body, memory)| (slot.id, body, memory)));
    Record::save(out, memories);
    let journeys = (world.forces.slots.iter()).flat_map(|slot| {
        slot.notes.journeys.iter().map(|(body, journey)| (slot.id, body, journey))
    });
    Record::save(out, journeys);
    let jams = (world.forces.slots.iter())
        .flat_map(|slot| slot.notes.jams.iter().map(|&jam| (slot.id, jam)));
    Record::save(out, jams);
}

pub(super) fn load<const D: usize>(world: &mut World<D>, tables: &mut Tables<'_>) -> Result<()> {
    Record::load_each(tables, |(body, paid): (BodyId, Prepaid<D>)| {
        let row = world.row_of(body)?;
        let column = &mut world.bodies.prepaid;
        column.resize(column.len().max(row + 1), None);
        column[row] = Some(paid);
        Ok(())
    })?;
    Record::load_each(tables, |(first, time): (BodyId, f64)| {
        world.bodies.births.add(first, time);
        Ok(())
    })?;
    world.credits = Record::load(tables)?;
    world.touches = Record::load(tables)?;
    if !world.touches.is_sorted_by(|a, b| a.pair() < b.pair()) {
        return Err(damaged("the touches of its sensors are out of order"));
    }
    world.pushes = Record::load(tables)?;
    world.contacts.pairs = Record::load(tables)?;
    world.contacts.supports = Record::load(tables)?;
    world.contacts.sort();
    let sleepers: Vec<Sleeper> = Record::load(tables)?;
    let rest = |isle: &[Sleeper]| Rest {
        bodies: isle.iter().map(|it| it.body).collect(),
        fingerprint: isle[0].fingerprint,
    };
    world.carried.rests =
        sleepers.chunk_by(|a, b| a.fingerprint == b.fingerprint).map(rest).collect();
    world.carried.stillness = Record::load(tables)?;
    world.carried.take_loads(Record::load(tables)?);
    Record::load_each(tables, |(force, body, memory): (ForceId, BodyId, Memory)| {
        let place = world.forces.place(force)?;
        remember(&mut world.forces.slots[place].notes.memories, body, memory)
    })?;
    Record::load_each(tables, |(force, body, journey): (ForceId, BodyId, [f32; JOURNEY])| {
        let place = world.forces.place(force)?;
        remember(&mut world.forces.slots[place].notes.journeys, body, journey)
    })?;
    Record::load_each(tables, |(force, jam): (ForceId, Jam)| {
        let place = world.forces.place(force)?;
        world.forces.slots[place].notes.jams.push(jam);
        Ok(())
    })
}

fn remember<const N: usize>(
    memories: &mut Memories<N>,
    body: BodyId,
    memory: [f32; N],
) -> Result<()> {
    memories
        .push(body, memory)
        .then_some(())
        .ok_or_else(|| damaged("a force's memories are out of order"))
}

impl<const D: usize> Record for (BodyId, Prepaid<D>) {
    const TABLE: &str = "prepaid";
    const BLANK: Self = (BodyId(0), Prepaid { velocity: Vector::ZERO, spin: 0.0 });

    fn exchange(&mut self, cells: &mut Cells) {
        let (body, paid) = self;
        cells.id("body", &mut body.0);
        cells.vector("velocity", &mut paid.velocity);
        cells.cell("spin", &mut paid.spin);
    }

    fn check(&self) -> Result<()> {
        self.1.velocity.check(Interval::ANY).and(self.1.spin.check(Interval::ANY))
    }
}

impl Record for (BodyId, f64) {
    const TABLE: &str = "births";
    const BLANK: Self = (BodyId(0), 0.0);

    fn exchange(&mut self, cells: &mut Cells) {
        cells.id("body", &mut self.0.0);
        cells.cell("time", &mut self.1);
    }

    fn check(&self) -> Result<()> {
        self.1.check(Interval::NON_NEGATIVE)
    }
}

impl Record for (BodyId, f32) {
    const TABLE: &str = "credits";
    const BLANK: Self = (BodyId(0), 0.0);

    fn exchange(&mut self, cells: &mut Cells) {
        cells.cell("body", &mut self.0);
        cells.cell("energy", &mut self.1);
    }

    fn check(&self) -> Result<()> {
        self.1.check(Interval::ANY)
    }
}

impl<const D: usize> Record for Push<D> {
    const TABLE: &str = "pushes";
    const BLANK: Self = Self { body: BodyId(0), force: Vector::ZERO, torque: 0.0 };

    fn exchange(&mut self, cells: &mut Cells) {
        cells.cell("body", &mut self.body);
        cells.vector("force", &mut self.force);
        cells.cell("torque", &mut self.torque);
    }

    fn check(&self) -> Result<()> {
        self.force.check(Interval::ANY).and(self.torque.check(Interval::ANY))
    }
}

impl<const D: usize> Record for Touch<D> {
    const TABLE: &str = "touches";
    const BLANK: Self = Self { body: BodyId(0), sensor: BodyId(0), point: Vector::ZERO, data: 0 };

    fn exchange(&mut self, cells: &mut Cells) {
        cells.cell("body", &mut self.body);
        cells.cell("sensor", &mut self.sensor);
        cells.vector("point", &mut self.point);
        cells.cell("data", &mut self.data);
    }

    fn check(&self) -> Result<()> {
        if self.body == self.sensor {
            return Err(damaged("a sensor touches itself"));
        }
        self.point.check(Interval::ANY)
    }
}

const UNLOADED: Bearing = Bearing { force: 0.0, push: 0.0 };

fn exchange_bearing(bearing: &mut Bearing, cells: &mut Cells) {
    cells.cell("force", &mut bearing.force);
    cells.cell("push", &mut bearing.push);
}

fn check_bearing(bearing: Bearing) -> Result<()> {
    bearing.force.check(Interval::NON_NEGATIVE).and(bearing.push.check(Interval::NON_NEGATIVE))
}

impl Record for ([BodyId; 2], Bearing) {
    const TABLE: &str = "contacts";
    const BLANK: Self = ([BodyId(0); 2], UNLOADED);

    fn exchange(&mut self, cells: &mut Cells) {
        let ([body, other], bearing) = self;
        cells.cell("body", body);
        cells.cell("other", other);
        exchange_bearing(bearing, cells);
    }

    fn check(&self) -> Result<()> {
        check_bearing(self.1)
    }
}

impl Record for ((BodyId, Party, u32), Support) {
    const TABLE: &str = "supports";
    const BLANK: Self = ((BodyId(0), Party::Bounds, 0), Support::new(UNLOADED, Vector::ZERO));

    fn exchange(&mut self, cells: &mut Cells) {
        let ((body, party, piece), support) = self;
        let mut wall = if let Party::Wall(id) = party { Some(id.0) } else { None };
        cells.cell("body", body);
        cells.cell("wall", &mut wall);
        cells.cell("piece", piece);
        cells.vector("friction", &mut support.friction);
        exchange_bearing(&mut support.bearing, cells);
        *party = wall.map_or(Party::Bounds, |id| Party::Wall(WallId(id)));
    }

    fn check(&self) -> Result<()> {
        check_bearing(self.1.bearing).and(self.1.friction.check(Interval::ANY))
    }
}

impl Record for (ForceId, BodyId, Memory) {
    const TABLE: &str = "memories";
    const BLANK: Self = (ForceId(0), BodyId(0), [0.0; 4]);

    fn exchange(&mut self, cells: &mut Cells) {
        let (force, body, memory) = self;
        let mut vector = Vector::new(*memory);
        cells.cell("force", &mut force.0);
        cells.id("body", &mut body.0);
        cells.vector("memory", &mut vector);
        *memory = vector.to_array();
    }

    /// A force may keep any bits there.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

impl Record for (ForceId, BodyId, [f32; JOURNEY]) {
    const TABLE: &str = "journeys";
    const BLANK: Self = (ForceId(0), BodyId(0), [0.0; JOURNEY]);

    fn exchange(&mut self, cells: &mut Cells) {
        let (force, body, journey) = self;
        cells.cell("force", &mut force.0);
        cells.id("body", &mut body.0);
        for (name, part) in ["a", "b", "c", "d"].into_iter().zip(journey.as_chunks_mut::<4>().0) {
            let mut vector = Vector::new(*part);
            cells.vector(name, &mut vector);
            *part = vector.to_array();
        }
    }

    fn check(&self) -> Result<()> {
        Vector::new(self.2).check(Interval::ANY)
    }
}

impl Record for (ForceId, Jam) {
    const TABLE: &str = "jams";
    const BLANK: Self = (ForceId(0), Jam { center: Vector::ZERO, side: 0.0, delay: 0.0 });

    fn exchange(&mut self, cells: &mut Cells) {
        let (force, jam) = self;
        cells.cell("force", &mut force.0);
        cells.vector("center", &mut jam.center);
        cells.cell("side", &mut jam.side);
        cells.cell("delay", &mut jam.delay);
    }

    fn check(&self) -> Result<()> {
        self.1.validate()
    }
}

/// The bodies of one sleeping isle come together, and have its fingerprint.
struct Sleeper {
    body: BodyId,
    fingerprint: u64,
}

impl Record for Sleeper {
    const TABLE: &str = "sleepers";
    const BLANK: Self = Self { body: BodyId(0), fingerprint: 0 };

    fn exchange(&mut self, cells: &mut Cells) {
        cells.cell("body", &mut self.body);
        cells.cell("fingerprint", &mut self.fingerprint);
    }

    /// One that is wrong only wakes its isle.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

impl Record for (BodyId, u32) {
    const TABLE: &str = "stillness";
    const BLANK: Self = (BodyId(0), 0);

    fn exchange(&mut self, cells: &mut Cells) {
        cells.cell("body", &mut self.0);
        cells.cell("steps", &mut self.1);
    }

    fn check(&self) -> Result<()> {
        Ok(())
    }
}

impl Record for (Key, Load) {
    const TABLE: &str = "loads";
    const BLANK: Self = (Key::BLANK, Load::NONE);

    fn exchange(&mut self, cells: &mut Cells) {
        let (Key { owners, features }, load) = self;
        cells.cell("owner", &mut owners[0].0);
        cells.cell("feature", &mut features[0]);
        cells.cell("other", &mut owners[1].0);
        cells.cell("other_feature", &mut features[1]);
        cells.cell("force", &mut load.force);
        cells.cell("push", &mut load.push);
        cells.vector("friction", &mut load.friction);
        cells.vector("torque", &mut load.torque);
        cells.vector("normal", &mut load.normal);
    }

    fn check(&self) -> Result<()> {
        self.1.validate()
    }
}
