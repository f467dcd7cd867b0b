//! `impel explain`

use std::io::{self, Write};

use impel::params::Value;
use impel::{BodyId, BodyView, Explanation, Vector, World};
use impel_export::{Failure, Output};
use impel_scene::in_world;
use impel_scene::internal::to_json;

use crate::options::{Length, SceneArgs};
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
    let steps = args.length.asked().steps(&stage, 0.0);
    let mut progress = Progress::new(steps);
    for _ in 0..steps {
        stage.step().map_err(Failure::run)?;
        progress.count_step();
    }
    drop(progress);
    let mut out = Output::stdout();
    let world = stage.scene().world();
    let picked = in_world!(world, world => pick(world, &args.body))?;
    if args.json {
        let bodies = Progress::during("explaining", || world.explain(Some(picked)));
        write_json(&mut out, world.steps(), bodies.map_err(Failure::run)?)?;
    } else {
        let shown = if args.body.is_empty() { SHOWN } else { usize::MAX };
        in_world!(world, world => write_tables(&mut out, world, &picked, shown))?;
    }
    out.commit()
}

/// The bodies that have any of these names, groups or ids. With none, that is all of them.
fn pick<const D: usize>(world: &World<D>, names: &[String]) -> Result<Vec<BodyId>, Failure> {
    let is_called = |body: BodyView<'_, D>, name: &String| {
        body.name().as_deref() == Some(name)
            || body.is_in(name)
            || name.parse() == Ok(body.id().number()) && world.body(name.as_str()).is_none()
    };
    if let Some(name) = names.iter().find(|name| !world.bodies().any(|body| is_called(body, name)))
    {
        let names = world.bodies().take(10_000).filter_map(BodyView::name);
        let error = impel::Error::invalid(format!("no body or group is called `{name}`"));
        let error = error.suggesting(name, world.groups().map(Into::into).chain(names));
        return Err(impel_scene::Error::from(error).into());
    }
    let is_picked = |&body: &BodyView<'_, D>| {
        names.is_empty() || names.iter().any(|name| is_called(body, name))
    };
    Ok(world.bodies().filter(is_picked).map(BodyView::id).collect())
}

/// Writes a body to a line, as it goes.
fn write_json(out: &mut Output, step: u64, bodies: impl Iterator<Item = Value>) -> io::Result<()> {
    write!(out, "{{\"step\":{step},\"bodies\":[")?;
    for (index, body) in bodies.enumerate() {
        let mut body = to_json(&body);
        // Every body has a `name` here, even if that is null.
        if let Some(keys) = body.as_object_mut().filter(|keys| !keys.contains_key("name")) {
            keys.shift_insert(1, "name".into(), serde_json::Value::Null);
        }
        out.write_all(if index > 0 { b",\n" } else { b"\n" })?;
        json::write(&mut *out, &body)?;
    }
    writeln!(out, "\n]}}")
}

fn write_tables<const D: usize>(
    out: &mut Output,
    world: &World<D>,
    picked: &[BodyId],
    shown: usize,
) -> Result<(), Failure> {
    let explanation = Progress::during("explaining", || world.explain()).map_err(Failure::run)?;
    writeln!(out, "step {}, time {} s", world.steps(), brief(world.time() as f32))?;
    for body in picked.iter().take(shown).filter_map(|&id| world.body(id)) {
        write_table(out, &explanation, body)?;
    }
    if let more @ 1.. = picked.len().saturating_sub(shown) {
        writeln!(out, "\n… and {more} more. Pick some with --body, or see all with --json.")?;
    }
    Ok(())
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

/// Five significant digits.
fn brief(number: f32) -> String {
    let rounded: f32 = format!("{:.4e}", number + 0.0).parse().unwrap_or(number);
    let is_plain = rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs());
    if is_plain { rounded.to_string() } else { format!("{rounded:e}") }
}
