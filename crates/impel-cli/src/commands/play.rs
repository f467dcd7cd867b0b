//! `impel play`, and `impel` alone: the playground's window.

use std::path::PathBuf;

use clap::ValueHint;
use impel_export::Failure;

#[derive(clap::Args, Default)]
pub struct Args {
    /// A scene file, a snapshot, a replay, or the name of a built-in scene [default: the gallery]
    #[arg(value_hint = ValueHint::FilePath)]
    scene: Option<PathBuf>,
    /// Override a value, as in world.seed=7 or force.flock.radius=12
    #[arg(long, value_name = "PATH=VALUE", requires = "scene")]
    set: Vec<String>,
    /// Also send notes, drones and measures as OSC messages over UDP
    #[arg(long, value_name = "HOST:PORT")]
    osc: Option<String>,
}

#[cfg(feature = "playground")]
pub fn run(args: Args) -> Result<(), Failure> {
    use impel_playground::Opening;

    let opening = match &args.scene {
        Some(scene) => {
            let file = scene.is_file().then(|| scene.clone());
            Opening::scene(&crate::options::source(scene)?, file, &args.set)?
        }
        None => Opening::gallery()?,
    };
    let osc = args.osc.as_deref().map(impel_audio::OscOut::connect).transpose();
    let osc = osc.map_err(|error| Failure::input(format!("--osc: {error}")))?;
    let problem = opening.problem().cloned();
    // With no window to mend it in, the scene's error is what matters.
    impel_playground::run(opening, osc)
        .map_err(|cause| problem.map_or_else(|| no_window(cause, &args), Failure::from))
}

#[cfg(not(feature = "playground"))]
pub fn run(args: Args) -> Result<(), Failure> {
    Err(no_window("this impel was built without the `playground` feature", &args))
}

/// Says why, and gives the command that draws the same scene to a file.
fn no_window(cause: impl std::fmt::Display, args: &Args) -> Failure {
    let scene = args.scene.as_ref().map_or("flock".into(), |scene| scene.to_string_lossy());
    // A name that starts with a dash would be taken for a flag.
    let scene = if scene.starts_with('-') { format!("./{scene}").into() } else { scene };
    let sets: String = args.set.iter().map(|set| format!(" --set {}", quoted(set))).collect();
    let command = format!("impel render {}{sets} -o scene.gif", quoted(&scene));
    Failure::run(impel_scene::Error::new(cause).with_help(format!("draw it to a file: {command}")))
}

/// `word` as a shell would need it.
fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "._-/=:,+".contains(letter);
    match word.chars().all(is_plain) {
        true => word.to_owned(),
        false if cfg!(windows) => format!("\"{}\"", word.replace('"', "\\\"")),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
