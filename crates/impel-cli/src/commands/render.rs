//! `impel render`: a scene as a picture, a film or a recording.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use impel::params::Value;
use impel_picture::{Frame, GifWriter, MAX_GIF_RATE, MAX_SIDE, Raster, write_svg};
use impel_stage::{Film, Input, Shot, Stage};

use crate::failure::{Failure, warn};
use crate::frames::Frames;
use crate::options::{Length, SceneArgs, seconds};
use crate::output::{Output, refuse_clashes};
use crate::progress::Progress;
use crate::sound::{write_midi, write_mp4, write_wav};

const SECONDS: f64 = 10.0;
/// A whole number of GIF's hundredths for each frame, so that motion is even.
const GIF_RATE: f64 = 25.0;
const MP4_RATE: f64 = 60.0;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The file to write: .png or .svg of the last step; .gif, .mp4, .wav or .mid of the run; or numbered frames, as in frame-%04d.png
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    #[command(flatten)]
    length: Length,
    /// The picture's size in pixels, as in 1280x720 [default: the scene's view.size]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Frames for each second of a film [default: 25 for a GIF, otherwise 60]
    #[arg(long, value_name = "N", value_parser = frame_rate)]
    fps: Option<f64>,
    /// Simulated seconds to run before the output starts
    #[arg(long, value_name = "S", default_value = "0", value_parser = seconds)]
    skip: f64,
    /// Draw for reduced motion: arrows show where things are heading, and there are no trails
    #[arg(long)]
    still: bool,
    /// Draw some of the scene's measures over time, as in heat,count; give it again for another plot
    #[arg(long, value_name = "NAMES")]
    plot: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Svg,
    Gif,
    Mp4,
    Wav,
    Midi,
}

const FORMATS: &[(&str, Format)] = &[
    ("png", Format::Png),
    ("svg", Format::Svg),
    ("gif", Format::Gif),
    ("mp4", Format::Mp4),
    ("wav", Format::Wav),
    ("mid", Format::Midi),
    ("midi", Format::Midi),
];

pub fn run(mut args: Args) -> Result<(), Failure> {
    let format = format_of(&args.output)?;
    if format == Format::Gif && args.fps.is_some_and(|fps| fps > MAX_GIF_RATE) {
        return Err(Failure::input(format!(
            "a GIF can show at most {MAX_GIF_RATE} frames a second"
        )));
    }
    if !args.plot.is_empty() {
        let plot =
            |names: &String| Value::table([("lines", names.split(',').map(str::trim).collect())]);
        args.scene.set.push(format!("view.plot={}", args.plot.iter().map(plot).collect::<Value>()));
    }
    let mut stage = args.scene.stage()?;
    refuse_clashes(&[&args.output], None, &args.scene.scene, &stage)?;
    let skipped = (args.skip * stage.rate()).round() as u64;
    let steps = args.length.steps(&stage, SECONDS);
    let is_whole_replay = stage.replay_steps() == Some(steps);
    let steps = if is_whole_replay { steps.saturating_sub(skipped) } else { steps };
    let shot = Shot { still: args.still, ..Shot::new(args.size.unwrap_or(stage.view().size())) };
    if args.size.is_some() && stage.replay_steps().is_none() {
        stage.send(Input::Resize(shot.size))?;
    }
    if !matches!(format, Format::Wav | Format::Midi) {
        stage.watch();
    }
    advance(&mut stage, skipped)?;
    let film = |stage, default_rate| {
        let mut film = Film::new(stage, steps, args.fps.unwrap_or(default_rate));
        film.shot = shot;
        film
    };
    if let Some(frames) = Frames::of(&args.output).filter(|_| format == Format::Png) {
        return frames.write(film(stage, MP4_RATE), steps, &args.scene.scene);
    }
    match format {
        Format::Png | Format::Svg => write_still(stage, steps, &shot, format, &args.output),
        Format::Gif => {
            write_gif(film(stage, GIF_RATE), steps, args.fps.unwrap_or(GIF_RATE), &args.output)
        }
        Format::Mp4 => {
            write_mp4(film(stage, MP4_RATE), steps, args.fps.unwrap_or(MP4_RATE), &args.output)
        }
        Format::Wav => write_wav(stage, steps, &args.output),
        Format::Midi => write_midi(stage, steps, &args.output),
    }
}

fn advance(stage: &mut Stage, steps: u64) -> Result<(), Failure> {
    let mut progress = Progress::new(steps);
    for _ in 0..steps {
        stage.step().map_err(Failure::run)?;
        progress.step();
    }
    Ok(())
}

fn write_still(
    mut stage: Stage,
    steps: u64,
    shot: &Shot,
    format: Format,
    path: &Path,
) -> Result<(), Failure> {
    let mut output = Output::create(path)?;
    advance(&mut stage, steps)?;
    stage.drift().iter().for_each(warn);
    Progress::during("drawing", || {
        let mut frame = Frame::default();
        stage.draw(shot, &mut frame);
        frame.description = stage.describe();
        match format {
            Format::Svg => write_svg(&frame, &mut output),
            _ => Raster::of(&frame).write_png(&frame.title, &frame.description, &mut output),
        }
    })?;
    output.commit()
}

fn write_gif(mut film: Film, steps: u64, fps: f64, path: &Path) -> Result<(), Failure> {
    let mut gif = GifWriter::new(Output::create(path)?, film.shot.size)?;
    let (mut frame, mut raster) = (Frame::default(), Raster::default());
    let mut progress = Progress::new(steps);
    while film.next_with(&mut frame, |_| progress.step()).map_err(Failure::run)? {
        raster.paint(&frame);
        gif.add(&raster, 1.0 / fps)?;
    }
    drop(progress);
    film.stage().drift().iter().for_each(warn);
    gif.finish()?.commit()
}

fn format_of(path: &Path) -> Result<Format, Failure> {
    let extension = path.extension().unwrap_or_default();
    let known = FORMATS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name));
    known.map(|(_, format)| *format).ok_or_else(|| {
        let names: Vec<_> = FORMATS.iter().map(|(name, _)| format!(".{name}")).collect();
        let error = format!("cannot tell what to write from the name `{}`", path.display());
        impel_scene::Error::new(error)
            .with_help(format!("end it in one of {}", names.join(", ")))
            .into()
    })
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    sides.ok_or(format!("expected a width and a height from 1 to {MAX_SIDE}, as in 1280x720"))
}

fn frame_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| (0.01..=240.0).contains(rate));
    rate.ok_or("expected a number from 0.01 to 240")
}
