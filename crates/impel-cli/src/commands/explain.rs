//! `impel explain`

use std::borrow::Cow;
use std::io::{self, Write};

use impel::{BodyView, Explanation, Vector, World};
use serde::Serialize;

use crate::failure::Failure;
use crate::options::{Length, SceneArgs, with_world};
use crate::output::Output;
use crate::progress::Progress;
use crate::records::json;

/// The most bodies in a table, unless they were picked.
const SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(
    after_help = "Each force is shown after its weight and before any cap; the total, after the cap."
)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    length: Length,
    /// Show only this body or group, by name or id
    #[arg(long, value_name = "NAME")]
    body: Vec<String>,
    /// Write JSON in place of a table
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut stage = args.scene.stage()?;
    let steps = args.length.steps(&stage, 0.0);
    let mut progress = Progress::new(steps);
    for _ in 0..steps {
        stage.step().map_err(Failure::run)?;
        progress.step();
    }
    drop(progress);
    let mut out = Output::stdout();
    with_world!(stage, world => explain(world, &args, &mut out))?;
    out.commit()
}

fn explain<const D: usize>(world: &World<D>, args: &Args, out: &mut Output) -> Result<(), Failure> {
    let is_called = |body: BodyView<'_, D>, name: &String| {
        body.name().as_deref() == Some(name)
            || body.groups().contains(name)
            || name.parse() == Ok(body.id().number()) && world.body(name.as_str()).is_none()
    };
    if let Some(name) =
        args.body.iter().find(|name| !world.bodies().any(|body| is_called(body, name)))
    {
        let names = world.bodies().take(10_000).filter_map(BodyView::name);
        let error = impel::Error::invalid(format!("no body or group is called `{name}`"));
        let error = error.suggesting(name, world.groups().map(Into::into).chain(names));
        return Err(impel_scene::Error::from(error).into());
    }
    let picked = |body: &BodyView<'_, D>| {
        args.body.is_empty() || args.body.iter().any(|name| is_called(*body, name))
    };
    let bodies = world.bodies().filter(picked);
    let explanation = Progress::during("explaining", || world.explain()).map_err(Failure::run)?;
    if args.json {
        return Ok(write_json(out, &explanation, bodies)?);
    }

    writeln!(out, "step {}, time {} s", world.steps(), brief(world.time() as f32))?;
    let shown = if args.body.is_empty() { SHOWN } else { usize::MAX };
    for body in bodies.clone().take(shown) {
        write_table(out, &explanation, body)?;
    }
    match bodies.count().saturating_sub(shown) {
        0 => Ok(()),
        more => Ok(writeln!(
            out,
            "\n… and {more} more. Pick some with --body, or see all with --json."
        )?),
    }
}

#[derive(Serialize)]
struct Explained<'a> {
    id: u64,
    name: Option<Cow<'a, str>>,
    #[serde(serialize_with = "json::as_members")]
    forces: Vec<(&'a str, Vec<f32>)>,
    total: Vec<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    torque: Option<f32>,
}

/// Writes a body to a line, as it goes.
fn write_json<'a, const D: usize>(
    out: &mut Output,
    explanation: &Explanation<D>,
    bodies: impl Iterator<Item = BodyView<'a, D>>,
) -> io::Result<()> {
    write!(out, "{{\"step\":{},\"bodies\":[", explanation.step())?;
    for (index, body) in bodies.enumerate() {
        let id = body.id();
        let forces =
            explanation.forces_on(id).map(|(name, force)| (name, without_negative_zeros(force)));
        let explained = Explained {
            id: id.number(),
            name: body.name(),
            forces: forces.collect(),
            total: without_negative_zeros(explanation.total(id).unwrap_or_default()),
            torque: explanation.torque(id).filter(|&torque| torque != 0.0),
        };
        out.write_all(if index > 0 { b",\n" } else { b"\n" })?;
        json::write(&mut *out, &explained)?;
    }
    writeln!(out, "\n]}}")
}

fn write_table<const D: usize>(
    out: &mut Output,
    explanation: &Explanation<D>,
    body: BodyView<'_, D>,
) -> io::Result<()> {
    let id = body.id();
    let title =
        body.name().map_or(id.to_string(), |name| format!("{} ({id})", name.escape_debug()));
    let note = if body.is_fixed() { ", fixed: forces do not move it" } else { "" };
    writeln!(out, "\n{title}{note}")?;

    let (total, sum) =
        (explanation.total(id).unwrap_or_default(), explanation.uncapped(id).unwrap_or_default());
    let mut rows: Vec<(&str, Vector<D>)> = explanation.forces_on(id).collect();
    if (total - sum).length() > 1e-4 * sum.length() {
        rows.push(("sum before the cap", sum));
    }
    rows.push(("total", total));
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).max(18);
    let mut write_row = |name: &str, cells: &mut dyn Iterator<Item = String>| {
        let cells: String = cells.map(|cell| format!(" {cell:>12}")).collect();
        writeln!(out, "  {:width$}{cells}", name.escape_debug().to_string())
    };
    write_row(
        "force",
        &mut ["x", "y", "z"][..D].iter().chain(&["size"]).map(|&cell| cell.to_owned()),
    )?;
    for (name, force) in rows {
        write_row(name, &mut force.to_array().into_iter().chain([force.length()]).map(brief))?;
    }
    match explanation.torque(id).filter(|&torque| torque != 0.0) {
        Some(torque) => write_row("torque", &mut [brief(torque)].into_iter()),
        None => Ok(()),
    }
}

fn without_negative_zeros<const D: usize>(force: Vector<D>) -> Vec<f32> {
    force.to_array().map(|part| part + 0.0).into()
}

/// Five significant digits.
fn brief(number: f32) -> String {
    let rounded: f32 = format!("{:.4e}", number + 0.0).parse().unwrap_or(number);
    let is_plain = rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs());
    if is_plain { rounded.to_string() } else { format!("{rounded:e}") }
}
