//! `impel run`

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use impel_stage::Stage;

use crate::failure::{Failure, warn};
use crate::options::{Length, SceneArgs, with_world};
use crate::output::{Output, refuse_clashes};
use crate::progress::Progress;
use crate::records::{Events, Format, States, Totals};
use crate::sound::{Broadcast, OscArgs};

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
    /// Write the last state as a scene, which resumes bit for bit
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    osc: OscArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    let format = args.format.map_or_else(|| Format::of(path), Ok)?;
    if format == Format::Npy && path == Path::new("-") {
        return Err(Failure::input("the npy format needs a file: give -o"));
    }
    let mut stage = args.scene.stage()?;
    let data = [&args.output, &args.events, &args.summary, &args.totals];
    let data: Vec<&Path> = data.into_iter().filter_map(Option::as_deref).collect();
    refuse_clashes(&data, args.save.as_deref(), stage.source())?;
    let mut osc = args.osc.connect(&stage)?;

    let open = |path: &Option<PathBuf>| path.as_deref().map(Output::create).transpose();
    let (mut summary, mut save) = (open(&args.summary)?, open(&args.save)?);
    let dimensions = stage.scene().world().dimensions();
    let mut events = open(&args.events)?.map(Events::new);
    let mut totals = open(&args.totals)?.map(|out| Totals::new(out, dimensions)).transpose()?;
    let mut states = States::new(Output::create(path)?, format, dimensions)?;

    let steps = args.length.steps(&stage, 10.0);
    let scrolls = args.output.is_none() && args.every.is_some() && io::stdout().is_terminal();
    let mut progress = if scrolls { Progress::hidden() } else { Progress::new(steps) };
    let mut write_step = |stage: &Stage| {
        with_world!(stage, world => {
            totals.iter_mut().try_for_each(|totals| totals.write(world))?;
            states.write(world)
        })
    };
    let mut stepping = Duration::ZERO;
    for step in 0..steps {
        if args.every.is_some_and(|every| step == 0 || stage.steps() % every == 0) {
            write_step(&stage)?;
        }
        let started = Instant::now();
        stage.step().map_err(Failure::run)?;
        stepping += started.elapsed();
        events.iter_mut().try_for_each(|events| events.write(&stage))?;
        osc.iter_mut().try_for_each(|osc| osc.step(&stage))?;
        progress.step();
    }
    drop(progress);
    osc.into_iter().try_for_each(Broadcast::finish)?;
    stage.drift().iter().for_each(warn);
    let last_step = write_step(&stage);

    if let Some(out) = &mut summary {
        writeln!(out, "{}", summarise(&stage, steps, stepping))?;
    }
    if let Some(out) = &mut save {
        out.write_all(stage.save().map_err(Failure::run)?.as_bytes())?;
    }
    let events = events.map(Events::finish).transpose()?;
    let mut outputs: Vec<_> =
        [events, totals.map(Totals::finish), summary, save].into_iter().flatten().collect();
    // The run is complete, so a reader that wanted only the first rows costs it no other file.
    match last_step.and_then(|()| states.finish()).and_then(|mut out| out.flush().map(|()| out)) {
        Ok(out) => outputs.push(out),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        Err(error) => return Err(error.into()),
    }
    // Everything is on the disk before anything is replaced.
    outputs.iter_mut().try_for_each(Output::flush)?;
    outputs.into_iter().try_for_each(Output::commit)
}

fn summarise(stage: &Stage, steps: u64, stepping: Duration) -> serde_json::Value {
    let (bodies, springs) = with_world!(stage, world => (world.body_count(), world.spring_count()));
    serde_json::json!({
        "steps": steps,
        "time": stage.time(),
        "bodies": bodies,
        "springs": springs,
        "hash": format!("{:016x}", stage.hash()),
        "step_seconds": stepping.as_secs_f64(),
    })
}

fn interval(text: &str) -> std::result::Result<u64, &'static str> {
    text.parse().ok().filter(|&steps| steps > 0).ok_or("expected a whole number of steps, from 1")
}
