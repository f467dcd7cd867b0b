//! `impel render`: a scene as a picture, a film or a recording.

use std::fmt::Display;
use std::path::PathBuf;

use clap::ValueHint;
use impel::params::Value;
use impel_export::{FRAME_RATES, Failure, Rendering, Runner, Task, render};
use impel_picture::MAX_SIDE;
use impel_stage::Stage;

use crate::messages::warn;
use crate::options::{Length, SceneArgs, seconds};
use crate::progress::Progress;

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

pub fn run(mut args: Args) -> Result<(), Failure> {
    if !args.plot.is_empty() {
        let plot =
            |names: &String| Value::table([("lines", names.split(',').map(str::trim).collect())]);
        args.scene.set.push(format!("view.plot={}", args.plot.iter().map(plot).collect::<Value>()));
    }
    let rendering = Rendering {
        output: &args.output,
        scene: &args.scene.scene,
        length: args.length.asked(),
        skip: args.skip,
        size: args.size,
        fps: args.fps,
        still: args.still,
    };
    // Loading may be slow, so a bad name is refused first.
    rendering.format()?;
    render(args.scene.stage()?, &rendering, &mut Progress::hidden())
}

impl Runner for Progress {
    fn begin(&mut self, task: Task) {
        *self = match task {
            Task::Steps(steps) => Self::new(steps),
            Task::Drawing => Self::doing("drawing"),
        };
    }

    fn step(&mut self, stage: &mut Stage) -> Result<(), Failure> {
        stage.step().map_err(Failure::run)?;
        self.count_step();
        Ok(())
    }

    fn warn(&mut self, warning: &dyn Display) {
        *self = Self::hidden();
        warn(warning);
    }
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    sides.ok_or(format!("expected a width and a height from 1 to {MAX_SIDE}, as in 1280x720"))
}

fn frame_rate(text: &str) -> Result<f64, String> {
    let rate = text.parse().ok().filter(|rate| FRAME_RATES.contains(rate));
    rate.ok_or(format!("expected a number from {} to {}", FRAME_RATES.start(), FRAME_RATES.end()))
}
