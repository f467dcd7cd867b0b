//! The tables of springs, bends and blobs. Springs have kinds, as bodies do.

use super::cells::Cells;
use super::contents::{load_entries, save_entries, skip_to};
use super::table::{Tables, write_table};
use crate::params::{Interval, ParamType, Params};
use crate::world::Series;
use crate::{Bend, Blob, BodyId, Drive, Motor, Result, Spring, World};

const SPRINGS: &str = "springs";
const BENDS: &str = "bends";
const BLOBS: &str = "blobs";
pub(super) const TABLES: [&str; 3] = [SPRINGS, BENDS, BLOBS];

struct SpringRow {
    id: u64,
    spring: Spring,
    tension: f32,
    solved_pull: Option<f32>,
}

impl SpringRow {
    #[inline(never)]
    fn exchange(&mut self, cells: &mut Cells) {
        let spring = &mut self.spring;
        cells.id("id", &mut self.id);
        cells.cell("tension", &mut self.tension);
        cells.cell("solved_pull", &mut self.solved_pull);
        cells.cell("a", &mut spring.a);
        cells.cell("b", &mut spring.b);
        cells.cell("rest", &mut spring.rest);
        cells.cell("stiffness", &mut spring.stiffness);
        cells.cell("frequency", &mut spring.frequency);
        cells.cell("damping", &mut spring.damping);
        cells.cell("damping_ratio", &mut spring.damping_ratio);
        cells.cell("break_force", &mut spring.break_force);
        cells.optional_vector("a_offset", &mut spring.a_offset);
        cells.optional_vector("b_offset", &mut spring.b_offset);
    }
}

/// Writes bytes that differ between any two springs that are of different kinds.
fn write_kind(spring: &Spring, key: &mut Vec<u8>) {
    key.clear();
    key.extend([spring.rigid.into(), spring.acts as u8, spring.damping_mode as u8]);
    key.extend([spring.drive.is_some(), spring.name.is_some()].map(u8::from));
    if let Some(Drive { amplitude, frequency, phase }) = spring.drive {
        key.extend([amplitude, frequency, phase].map(f32::to_le_bytes).as_flattened());
    }
    key.extend([spring.solid, spring.motor.is_some()].map(u8::from));
    if let Some(Motor { speed, torque }) = spring.motor {
        key.extend([speed, torque].map(f32::to_le_bytes).as_flattened());
    }
    key.extend(spring.name.as_deref().unwrap_or_default().as_bytes());
}

#[inline(never)]
fn exchange_bend(id: &mut u64, bend: &mut Bend, cells: &mut Cells) {
    cells.id("id", id);
    cells.cell("a", &mut bend.a);
    cells.cell("b", &mut bend.b);
    cells.cell("c", &mut bend.c);
    cells.cell("stiffness", &mut bend.stiffness);
    cells.cell("damping", &mut bend.damping);
    cells.cell("rest", &mut bend.rest);
    cells.optional_vector("lengths", &mut bend.lengths);
}

pub(super) fn save<const D: usize>(world: &World<D>, out: &mut Vec<u8>) {
    write_table(out, SPRINGS, &mut |table| {
        let mut key = Vec::new();
        for (_, stored) in world.links.springs.alive() {
            let mut row = SpringRow {
                id: stored.id,
                spring: stored.link.describe(),
                tension: stored.link.tension,
                solved_pull: stored.link.solved_pull(),
            };
            write_kind(&row.spring, &mut key);
            let cells = table.row_of_kind(&key, &|| row.spring.to_value());
            row.exchange(cells);
        }
    });
    write_table(out, BENDS, &mut |table| {
        for (mut id, bend) in world.bends() {
            exchange_bend(&mut id.0, &mut bend.clone(), table.row());
        }
    });
    save_entries(out, BLOBS, &mut world.blobs().map(|(id, blob)| (id.0, blob.to_value())));
}

pub(super) fn load<const D: usize>(world: &mut World<D>, tables: &mut Tables<'_>) -> Result<()> {
    tables.each_row_of_kind(SPRINGS, &mut |cells, kind: &Spring| {
        let mut row = SpringRow { id: 0, spring: kind.clone(), tension: 0.0, solved_pull: None };
        row.exchange(cells);
        add_spring(world, row)
    })?;
    tables.each_row(BENDS, &mut |cells| {
        let mut id = 0;
        let mut bend = Bend::new(BodyId(0), BodyId(0), BodyId(0), 0.0);
        exchange_bend(&mut id, &mut bend, cells);
        skip_to(&mut world.links.bends.next_id, id)?;
        world.add_bend(bend).map(drop)
    })?;
    load_entries(world, tables, (BLOBS, Series::Blobs), &|world, description| {
        world.add_blob(Blob::from_value(description)?).map(drop)
    })
}

fn add_spring<const D: usize>(world: &mut World<D>, row: SpringRow) -> Result<()> {
    row.tension.check(Interval::ANY).map_err(|error| error.at("tension"))?;
    row.solved_pull.check(Interval::ANY).map_err(|error| error.at("solved_pull"))?;
    skip_to(&mut world.links.springs.next_id, row.id)?;
    world.add_spring(row.spring)?;
    if let Some(stored) = world.links.springs.all.last_mut() {
        stored.link.tension = row.tension;
        stored.link.set_solved_pull(row.solved_pull);
    }
    Ok(())
}
