//! `impel run`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use impel_export::{DEFAULT_SECONDS, Failure, Output, STDOUT, refuse_clashes};
use impel_scene::in_world;
use impel_stage::Stage;

use crate::messages::warn;
use crate::options::{Length, SceneArgs};
use crate::osc::{Broadcast, OscArgs};
use crate::progress::Progress;
use crate::records::{Events, Format, Measures, States, Totals};

#[derive(clap::Args)]
#[command(after_help = "With neither --steps nor --seconds, it runs for 10 seconds.")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    length: Length,
    /// Write the states to a .csv, .jsonl or .npy file [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format of the states, whatever the file's name
    #[arg(long)]
    format: Option<Format>,
    /// Write steps 0, K, 2K, … as well as the last
    #[arg(long, value_name = "K", value_parser = interval)]
    every: Option<u64>,
    /// Write hits, breaks, notes and other events as JSON lines
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Write the counts, the hash and the time spent stepping as JSON
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Write the energy and momentum of each written step as CSV
    #[arg(long, value_name = "FILE")]
    totals: Option<PathBuf>,
    /// Write the scene's measures and values at each written step as CSV
    #[arg(long, value_name = "FILE")]
    measures: Option<PathBuf>,
    /// Write the last state as a .toml scene or a binary .snapshot, which resumes bit for bit
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    osc: OscArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let path = args.output.as_deref().unwrap_or(Path::new(STDOUT));
    let format = args.format.map_or_else(|| Format::of(path), Ok)?;
    if format == Format::Npy && path == STDOUT {
        return Err(Failure::input("the npy format needs a file: give -o"));
    }
    if args.save.as_ref().is_some_and(|save| save.extension().is_some_and(|end| end == "replay")) {
        return Err(Failure::input(
            "`--save` writes a scene, not a replay; end the name in .toml or .snapshot",
        ));
    }
    if args.save.as_deref().is_some_and(|save| save == STDOUT) && path == STDOUT {
        return Err(Failure::input(
            "`--save -` needs standard output to itself; send the states to a file with -o",
        ));
    }
    let mut stage = args.scene.stage()?;
    let data = [&args.events, &args.summary, &args.totals, &args.measures]
        .into_iter()
        .filter_map(Option::as_deref);
    let data: Vec<&Path> = [path].into_iter().chain(data).collect();
    refuse_clashes(&data, args.save.as_deref(), &args.scene.scene, &stage)?;
    if args.measures.is_some() && stage.scene().measures().is_empty() {
        let error = impel_scene::Error::new(format!("`{}` has no measures", stage.source().name()));
        return Err(error.with_help("add a [[measure]] or [values]").into());
    }
    let mut osc = args.osc.connect(&stage)?;

    let open = |path: &Option<PathBuf>| path.as_deref().map(Output::create).transpose();
    let (mut summary, mut save) = (open(&args.summary)?, open(&args.save)?);
    let dimensions = stage.scene().world().dimensions();
    let mut events = open(&args.events)?.map(Events::new);
    let mut totals = open(&args.totals)?.map(|out| Totals::new(out, dimensions)).transpose()?;
    let mut measures =
        open(&args.measures)?.map(|out| Measures::new(out, stage.scene())).transpose()?;
    let mut states = States::create(path, format, dimensions)?;

    let steps = args.length.asked().steps(&stage, DEFAULT_SECONDS);
    let scrolls = args.output.is_none() && args.every.is_some() && io::stdout().is_terminal();
    let mut progress = if scrolls { Progress::hidden() } else { Progress::new(steps) };
    let mut stepping = Duration::ZERO;
    for step in 0..steps {
        if args.every.is_some_and(|every| step == 0 || stage.steps() % every == 0) {
            write_step(&stage, &mut states, totals.as_mut(), measures.as_mut())?;
        }
        let others = [
            events.as_ref().map(Events::output),
            totals.as_ref().map(Totals::output),
            measures.as_ref().map(Measures::output),
            summary.as_ref(),
            save.as_ref(),
        ];
        if states.output().is_closed()
            && others.into_iter().flatten().all(Output::is_closed)
            && osc.is_none()
        {
            return Ok(());
        }
        let started = Instant::now();
        stage.step().map_err(Failure::run)?;
        stepping += started.elapsed();
        events.iter_mut().try_for_each(|events| events.write(&stage))?;
        osc.iter_mut().try_for_each(|osc| osc.step(&stage))?;
        progress.count_step();
    }
    drop(progress);
    osc.into_iter().try_for_each(Broadcast::finish)?;
    stage.drift().iter().for_each(warn);
    write_step(&stage, &mut states, totals.as_mut(), measures.as_mut())?;

    if let Some(out) = &mut summary {
        writeln!(out, "{}", summarise(&stage, steps, stepping))?;
    }
    if let Some((out, path)) = save.as_mut().zip(args.save.as_deref()) {
        out.write_all(&Progress::during("saving", || stage.save_for(path)).map_err(Failure::run)?)?;
    }
    let events = events.map(Events::finish).transpose()?;
    let totals = totals.map(Totals::finish).transpose()?;
    let measures = measures.map(Measures::finish).transpose()?;
    let mut outputs: Vec<_> = [Some(states.finish()?), events, totals, measures, summary, save]
        .into_iter()
        .flatten()
        .collect();
    // Everything is on the disk before anything is replaced.
    outputs.iter_mut().try_for_each(Output::flush)?;
    outputs.into_iter().try_for_each(Output::commit)
}

fn write_step(
    stage: &Stage,
    states: &mut States,
    totals: Option<&mut Totals>,
    measures: Option<&mut Measures>,
) -> io::Result<()> {
    measures.into_iter().try_for_each(|measures| measures.write(stage.scene()))?;
    in_world!(stage.scene().world(), world => {
        totals.into_iter().try_for_each(|totals| totals.write(world))?;
        states.write(world)
    })
}

fn summarise(stage: &Stage, steps: u64, stepping: Duration) -> serde_json::Value {
    let world = stage.scene().world();
    serde_json::json!({
        "steps": steps,
        "time": stage.time(),
        "bodies": world.body_count(),
        "springs": world.spring_count(),
        "hash": format!("{:016x}", stage.hash()),
        "step_seconds": stepping.as_secs_f64(),
    })
}

fn interval(text: &str) -> std::result::Result<u64, &'static str> {
    text.parse().ok().filter(|&steps| steps > 0).ok_or("expected a whole number of steps, from 1")
}
