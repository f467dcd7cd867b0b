//! A row for each body at each written step.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use impel::World;
use impel_export::{Failure, Output};
use impel_scene::internal::{motion, motion_names};
use serde::Serialize;

use super::{Csv, json, npy};

/// How long rows may wait in the buffer, so that a reader can follow a slow run.
const LATENCY: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Csv,
    Jsonl,
    Npy,
}

impl Format {
    /// The format that a file's extension asks for. A name with none, such as a device's, is CSV.
    pub fn of(path: &Path) -> Result<Self, Failure> {
        let Some(extension) = path.extension() else { return Ok(Self::Csv) };
        let extension = extension.to_string_lossy().to_lowercase();
        let help = match extension.as_str() {
            "csv" => return Ok(Self::Csv),
            "jsonl" | "ndjson" => return Ok(Self::Jsonl),
            "npy" => return Ok(Self::Npy),
            "png" | "svg" | "gif" | "mp4" | "wav" | "mid" => "`impel render` writes those",
            "toml" => "`--save` writes a scene",
            _ => "end the name in .csv, .jsonl or .npy, or give --format",
        };
        let error = impel_scene::Error::new(format!("`run` does not write .{extension} files"));
        Err(error.with_help(help).into())
    }
}

pub struct States {
    writer: Writer,
    /// The names of the columns that [`motion`] gives.
    columns: [&'static str; 6],
    flushed: Instant,
}

enum Writer {
    Csv(Box<Csv>),
    Jsonl(Output),
    Npy { out: Output, rows: u64 },
}

#[derive(Serialize)]
struct Row<'a> {
    step: u64,
    time: f32,
    id: u64,
    name: Option<&'a str>,
    group: Option<&'a str>,
    #[serde(flatten, serialize_with = "json::as_members")]
    motion: [(&'static str, f32); 6],
}

impl States {
    pub fn create(path: &Path, format: Format, dimensions: usize) -> Result<Self, Failure> {
        let columns = motion_names(dimensions);
        let headings = ["step", "time", "id", "name", "group"].into_iter().chain(columns);
        let writer = match format {
            Format::Csv => Writer::Csv(Csv::new(Output::create(path)?, headings)?.into()),
            Format::Jsonl => Writer::Jsonl(Output::create(path)?),
            Format::Npy => {
                let mut out = Output::drafted(path)?;
                write_npy_header(&mut out, columns, 0)?;
                Writer::Npy { out, rows: 0 }
            }
        };
        Ok(Self { writer, columns, flushed: Instant::now() })
    }

    pub fn write<const D: usize>(&mut self, world: &World<D>) -> io::Result<()> {
        if self.output().is_closed() {
            return Ok(());
        }
        let (step, time) = (world.steps(), world.time());
        let mut groups = String::new();
        for body in world.bodies() {
            let (id, motion) = (body.id().number(), motion(body));
            groups.clear();
            for (index, group) in body.groups().iter().enumerate() {
                groups.extend([if index > 0 { " " } else { "" }, group]);
            }
            match &mut self.writer {
                Writer::Csv(csv) => {
                    csv.integer(step)?;
                    csv.number(time as f32)?;
                    csv.integer(id)?;
                    csv.text(&body.name().unwrap_or_default())?;
                    csv.text(&groups)?;
                    motion.into_iter().try_for_each(|number| csv.number(number))?;
                    csv.end_row()?;
                }
                Writer::Jsonl(out) => {
                    let name = body.name();
                    let group = Some(&*groups).filter(|text| !text.is_empty());
                    let motion = std::array::from_fn(|at| (self.columns[at], motion[at]));
                    let row =
                        Row { step, time: time as f32, id, name: name.as_deref(), group, motion };
                    json::write_line(out, &row)?;
                }
                Writer::Npy { out, rows } => {
                    out.write_all([step, time.to_bits(), id].map(u64::to_le_bytes).as_flattened())?;
                    out.write_all(motion.map(f32::to_le_bytes).as_flattened())?;
                    *rows += 1;
                }
            }
        }
        if self.flushed.elapsed() > LATENCY {
            match &mut self.writer {
                Writer::Csv(csv) => csv.flush()?,
                Writer::Jsonl(out) | Writer::Npy { out, .. } => out.flush()?,
            }
            self.flushed = Instant::now();
        }
        Ok(())
    }

    pub fn output(&self) -> &Output {
        match &self.writer {
            Writer::Csv(csv) => csv.output(),
            Writer::Jsonl(out) | Writer::Npy { out, .. } => out,
        }
    }

    pub fn finish(self) -> io::Result<Output> {
        match self.writer {
            Writer::Csv(csv) => csv.finish(),
            Writer::Jsonl(out) => Ok(out),
            Writer::Npy { mut out, rows } => {
                write_npy_header(&mut out, self.columns, rows).map(|()| out)
            }
        }
    }
}

fn write_npy_header(out: &mut Output, columns: [&str; 6], rows: u64) -> io::Result<()> {
    let mut fields = vec![("step", "<i8"), ("time", "<f8"), ("id", "<i8")];
    fields.extend(columns.map(|column| (column, "<f4")));
    npy::write_header(out, &fields, rows)
}
