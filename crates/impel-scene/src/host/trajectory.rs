//! The states of bodies over a run, as columns in memory.

use std::collections::HashMap;

use impel::internal::each_selected;
use impel::{BodyView, Error, ErrorKind, Result};

use crate::{AnyWorld, in_world};

/// At 40 bytes each, 8 GB.
const MOST_ROWS: f64 = 2e8;

/// The names of the numbers that [`motion`] gives.
pub fn motion_names(dimensions: usize) -> [&'static str; 6] {
    match dimensions {
        2 => ["x", "y", "vx", "vy", "angle", "spin"],
        _ => ["x", "y", "z", "vx", "vy", "vz"],
    }
}

/// The state of a body, as every table of states has it.
pub fn motion<const D: usize>(body: BodyView<'_, D>) -> [f32; 6] {
    let (at, velocity) = (body.position(), body.velocity());
    match D {
        2 => [at.x(), at.y(), velocity.x(), velocity.y(), body.angle(), body.spin()],
        _ => [at.x(), at.y(), at.z(), velocity.x(), velocity.y(), velocity.z()],
    }
}

/// A row for each body in each frame, by frame and then by id.
#[derive(Debug, Default)]
pub struct Trajectory {
    /// How many rows each frame has.
    pub counts: Vec<u64>,
    /// Each row's body.
    pub ids: Vec<u64>,
    /// Each row's [`motion`].
    pub motions: Vec<[f32; 6]>,
    /// The name that each row's body had when it was first seen.
    pub names: Labels,
    /// The groups that it is in, joined by spaces.
    pub groups: Labels,
    name_codes: HashMap<u64, u32>,
    group_codes: HashMap<Vec<String>, u32>,
}

/// A column of text that repeats itself.
#[derive(Debug, Default)]
pub struct Labels {
    /// The texts that it has.
    pub texts: Vec<Option<String>>,
    /// For each row, the place of its text.
    pub codes: Vec<u32>,
}

impl Labels {
    fn new_code(&mut self, text: Option<String>) -> u32 {
        self.texts.push(text);
        self.texts.len() as u32 - 1
    }
}

impl Trajectory {
    /// Refuses `frames` more frames like the present one, if they would be too many.
    pub fn admit(&self, world: &AnyWorld, group: Option<&str>, frames: f64) -> Result<()> {
        let rows = self.ids.len() as f64 + frames * world.count(group)?.max(1) as f64;
        if rows <= MOST_ROWS {
            return Ok(());
        }
        let message =
            format!("this recording would have {rows} rows, and the limit is {MOST_ROWS}");
        Err(Error::new(ErrorKind::Limit, message).with_help("keep fewer steps, or one group"))
    }

    /// Adds a frame of the bodies of a group, or of all.
    pub fn add(&mut self, world: &AnyWorld, group: Option<&str>) -> Result<()> {
        self.admit(world, group, 1.0)?;
        let selection = world.selection(group)?;
        let rows_before = self.ids.len();
        in_world!(world, world => each_selected(world, selection.as_ref(), &mut |body| self.add_row(body)));
        self.counts.push((self.ids.len() - rows_before) as u64);
        Ok(())
    }

    fn add_row<const D: usize>(&mut self, body: BodyView<'_, D>) {
        let id = body.id().number();
        self.ids.push(id);
        self.motions.push(motion(body));

        let new_name = || self.names.new_code(body.name().map(String::from));
        let name = *self.name_codes.entry(id).or_insert_with(new_name);
        self.names.codes.push(name);

        let groups = self.group_codes.get(body.groups()).copied().unwrap_or_else(|| {
            let text = Some(body.groups().join(" ")).filter(|text| !text.is_empty());
            let code = self.groups.new_code(text);
            self.group_codes.insert(body.groups().to_vec(), code);
            code
        });
        self.groups.codes.push(groups);
    }
}
