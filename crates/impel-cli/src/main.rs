//! The `impel` command. Each subcommand is one file in `commands`.

mod commands;
mod interrupts;
mod messages;
mod options;
mod osc;
mod progress;
mod records;

use std::path::Path;
use std::process::ExitCode;

use clap::error::ContextKind;
use clap::{Parser, Subcommand};
use commands::{check, completions, curve, explain, list, new, play, render, run, schema};
use impel_export::Failure;

/// Forces, steering and springs, in 2D and 3D.
#[derive(Parser)]
#[command(name = "impel", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Open the playground, as `impel` alone does
    Play(play::Args),
    /// List the built-in scenes
    List,
    /// Write a commented scene to start from
    New(new::Args),
    /// Report errors in scenes, and values that will misbehave
    Check(check::Args),
    /// Simulate a scene and write the bodies' states
    Run(run::Args),
    /// Show each force on each body
    Explain(explain::Args),
    /// Plot each force against distance
    Curve(curve::Args),
    /// Draw a scene as a picture or a film, or record its sound
    Render(render::Args),
    /// Print the JSON Schema of scene files
    Schema(schema::Args),
    /// Print completions for a shell
    Completions(completions::Args),
}

fn main() -> ExitCode {
    parse()
        .and_then(execute)
        .map_or_else(|failure| messages::report(&failure), |()| ExitCode::SUCCESS)
}

fn parse() -> Result<Command, Failure> {
    let error = match Cli::try_parse() {
        Ok(cli) => return Ok(cli.command.unwrap_or_else(|| Command::Play(play::Args::default()))),
        Err(error) => error,
    };
    let is_scene =
        |word: &String| Path::new(word).is_file() || impel_stage::builtin(word).is_some();
    let unknown = error.get(ContextKind::InvalidSubcommand).map(ToString::to_string);
    let Some(scene) = unknown.filter(is_scene) else { error.exit() };
    let error = impel_scene::Error::new(format!("`{scene}` is a scene, and needs a command"));
    Err(error.with_help("put `play`, `run` or `render` before it").into())
}

fn execute(command: Command) -> Result<(), Failure> {
    // A window has its own way to stop, and writes no drafts.
    if !matches!(command, Command::Play(_)) {
        interrupts::listen();
    }
    match command {
        Command::Play(args) => play::run(args),
        Command::List => list::run(),
        Command::New(args) => new::run(args),
        Command::Check(args) => check::run(args),
        Command::Run(args) => run::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Curve(args) => curve::run(args),
        Command::Render(args) => render::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Completions(args) => completions::run(args),
    }
}
