//! `impel check`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use impel_export::{Failure, Output};
use impel_scene::in_world;
use impel_stage::Stage;

use crate::messages::warn;
use crate::options::source;

#[derive(clap::Args)]
pub struct Args {
    /// Scene files, snapshots, replays, or names of built-in scenes
    #[arg(required = true, value_name = "SCENE", value_hint = ValueHint::FilePath)]
    scenes: Vec<PathBuf>,
    /// Override a value, as in world.seed=7 or force.flock.radius=12
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// Fail if there is a warning
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (mut warnings, mut broken) = (0, 0);
    for scene in &args.scenes {
        match check(scene, &args.set) {
            Ok(count) => warnings += count,
            Err(failure @ Failure::Input(_)) if args.scenes.len() > 1 => {
                crate::messages::report(&failure);
                broken += 1;
            }
            Err(failure) => return Err(failure),
        }
    }
    if broken > 0 {
        return Err(Failure::input(format!(
            "{broken} of {} scenes did not load",
            args.scenes.len()
        )));
    }
    if args.strict && warnings > 0 {
        return Err(Failure::run(format!(
            "--strict found {}",
            counted(warnings, "warning", "warnings")
        )));
    }
    Ok(())
}

/// Reports on one scene, and returns its number of warnings.
fn check(scene: &Path, set: &[String]) -> Result<usize, Failure> {
    let stage = Stage::open(&source(scene)?, set)?;
    let warnings = stage.warnings();
    warnings.iter().for_each(warn);
    let verdict = match warnings.len() {
        0 => "ok".to_owned(),
        count => counted(count, "warning", "warnings"),
    };
    let contents = in_world!(stage.scene().world(), world => [
        counted(world.body_count(), "body", "bodies"),
        counted(world.spring_count(), "spring", "springs"),
        counted(world.forces().count(), "force", "forces"),
    ]);
    let mut out = Output::stdout();
    writeln!(out, "{}: {verdict} ({})", stage.source().name(), contents.join(", "))?;
    out.commit()?;
    Ok(warnings.len())
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
