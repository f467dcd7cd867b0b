//! The arguments that several commands share.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{ValueEnum, ValueHint};
use impel_export::Failure;
use impel_scene::internal::source_with_files;
use impel_scene::{Error, Files, Source};
use impel_stage::Stage;

use crate::messages::warn;
use crate::progress::Progress;

/// Which scene, and how to run it.
#[derive(clap::Args)]
pub struct SceneArgs {
    /// A scene file, a snapshot, a replay, the name of a built-in scene, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub scene: PathBuf,
    /// Override a value, as in world.seed=7 or force.flock.radius=12
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Which vector instructions to use; the results are the same
    #[arg(long, default_value = "auto")]
    simd: Simd,
}

#[derive(Clone, Copy, ValueEnum)]
enum Simd {
    Auto,
    Baseline,
}

impl SceneArgs {
    /// Loads the scene and prints its warnings.
    pub fn stage(&self) -> Result<Stage, Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        // With this thread in the pool, a step need not wake another just to begin.
        pool.use_current_thread().build_global().map_err(Failure::run)?;
        let source = source(&self.scene)?;
        let mut stage = Progress::during("loading", || Stage::open(&source, &self.set))?;
        stage.set_simd(match self.simd {
            Simd::Auto => impel::Simd::Auto,
            Simd::Baseline => impel::Simd::Baseline,
        });
        stage.warnings().iter().for_each(warn);
        Ok(stage)
    }
}

/// The file at `scene`, or else the built-in scene of that name.
pub fn source(scene: &Path) -> Result<Source, Failure> {
    let name = scene.to_string_lossy();
    if name == "-" {
        return standard_input();
    }
    let source = impel_stage::find_scene(scene)?;
    if source.text().trim().is_empty() {
        warn(Error::new(format!("`{name}` is empty")));
    }
    Ok(source)
}

/// A scene that another program wrote. Its files are found from the working folder.
fn standard_input() -> Result<Source, Failure> {
    const NAME: &str = "standard input";
    // One byte past the limit on a file is enough for the loader to refuse it.
    let mut bytes = Vec::new();
    io::stdin().take((1 << 30) + 1).read_to_end(&mut bytes).map_err(Failure::input)?;
    Ok(source_with_files(NAME, bytes, Files::in_folder(""))?)
}

/// How long to run.
#[derive(clap::Args)]
pub struct Length {
    /// How many steps to run
    #[arg(long, value_name = "N", conflicts_with = "seconds", allow_negative_numbers = true)]
    steps: Option<u64>,
    /// How many simulated seconds to run
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
}

impl Length {
    pub fn asked(&self) -> impel_export::Length {
        impel_export::Length { steps: self.steps, seconds: self.seconds }
    }
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
    seconds.ok_or("expected a number of seconds, 0 or more")
}
