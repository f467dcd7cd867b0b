//! What to render, and which writer does it.

use std::ops::RangeInclusive;
use std::path::Path;

use impel_picture::MAX_GIF_RATE;
use impel_stage::{Film, Input, Shot, Stage};

use crate::frames::Frames;
use crate::pictures::{write_gif, write_still};
use crate::runner::advance;
use crate::sound::{write_midi, write_mp4, write_wav};
use crate::{DEFAULT_SECONDS, Failure, Length, Runner, refuse_clashes};

/// The frames a second that a film may have: from a time-lapse, to the fastest screens.
pub const FRAME_RATES: RangeInclusive<f64> = 0.01..=240.0;
/// A whole number of GIF's hundredths for each frame, so that motion is even.
const GIF_RATE: f64 = 25.0;
const MP4_RATE: f64 = 60.0;

/// The file to write, and how.
#[derive(Clone, Debug)]
pub struct Rendering<'a> {
    /// Its name, which tells its [`Format`].
    pub output: &'a Path,
    /// The scene's own file, which must not be written over.
    pub scene: &'a Path,
    /// How long to run.
    pub length: Length,
    /// Simulated seconds to run before the output starts.
    pub skip: f64,
    /// The picture's size, if not the scene's own.
    pub size: Option<[u32; 2]>,
    /// Frames for each second of a film, if not its format's usual number.
    pub fps: Option<f64>,
    /// Whether to draw for reduced motion.
    pub still: bool,
}

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The last step, in pixels.
    Png,
    /// The last step, in shapes.
    Svg,
    /// A film, as numbered PNG files.
    Frames,
    /// A silent film.
    Gif,
    /// A film with its sound.
    Mp4,
    /// The sound.
    Wav,
    /// The notes.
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

impl Rendering<'_> {
    /// The format that is asked for, if it can be written so.
    pub fn format(&self) -> Result<Format, Failure> {
        let extension = self.output.extension().unwrap_or_default();
        match FORMATS.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)) {
            Some((_, Format::Png)) if Frames::of(self.output).is_some() => Ok(Format::Frames),
            Some((_, Format::Gif)) if self.fps.is_some_and(|fps| fps > MAX_GIF_RATE) => Err(
                Failure::input(format!("a GIF can show at most {MAX_GIF_RATE} frames a second")),
            ),
            Some((_, format)) => Ok(*format),
            None => {
                let names: Vec<_> = FORMATS.iter().map(|(name, _)| format!(".{name}")).collect();
                let name = self.output.display();
                let error = format!("cannot tell what to write from the name `{name}`");
                let help = format!("end it in one of {}", names.join(", "));
                Err(impel_scene::Error::new(error).with_help(help).into())
            }
        }
    }
}

/// Runs a stage on from where it is, and writes the file.
pub fn render(
    mut stage: Stage,
    what: &Rendering<'_>,
    runner: &mut dyn Runner,
) -> Result<(), Failure> {
    let format = what.format()?;
    let path = what.output;
    refuse_clashes(&[path], None, what.scene, &stage)?;
    let skipped = (what.skip * stage.rate()).round() as u64;
    let steps = what.length.steps(&stage, DEFAULT_SECONDS);
    let is_whole_replay = stage.replay_steps() == Some(steps);
    let steps = if is_whole_replay { steps.saturating_sub(skipped) } else { steps };
    let shot = Shot { still: what.still, ..Shot::new(what.size.unwrap_or(stage.view().size())) };
    if what.size.is_some() && stage.replay_steps().is_none() {
        stage.send(Input::Resize(shot.size))?;
    }
    if !matches!(format, Format::Wav | Format::Midi) {
        stage.watch();
    }
    advance(&mut stage, skipped, runner)?;

    let fps = what.fps.unwrap_or(if format == Format::Gif { GIF_RATE } else { MP4_RATE });
    let film = |stage| {
        let mut film = Film::new(stage, steps, fps);
        film.shot = shot;
        film
    };
    match (format, Frames::of(path)) {
        (Format::Frames, Some(frames)) => frames.write(film(stage), what.scene, runner),
        (Format::Gif, _) => write_gif(film(stage), fps, path, runner),
        (Format::Mp4, _) => write_mp4(film(stage), fps, path, runner),
        (Format::Wav, _) => write_wav(stage, steps, path, runner),
        (Format::Midi, _) => write_midi(stage, steps, path, runner),
        _ => write_still(stage, steps, &shot, format, path, runner),
    }
}
