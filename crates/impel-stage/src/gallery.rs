//! The built-in scenes: every file in this crate's `scenes` folder.

use std::path::Path;

use impel_scene::{Error, Files, Source};

include!(concat!(env!("OUT_DIR"), "/gallery.rs"));

/// Each subject, with its scenes. The best introduction to a subject comes first.
pub const SUBJECTS: [(&str, &[&str]); 8] = [
    ("flocks", &["flock", "murmuration", "predators", "patrol", "chemotaxis"]),
    ("music", &["instrument", "soundrop", "harp", "drum", "nocturne"]),
    ("games", &["pong", "breakout"]),
    ("springs", &["cloth", "tear", "bridge", "blob", "walker", "graph"]),
    ("matter", &["dam", "hourglass", "jelly", "car"]),
    ("crowds", &["maze", "army", "doorway", "crossing", "evacuation"]),
    ("art", &["flow", "wind", "word", "slime", "life"]),
    ("science", &["orbits", "cradle", "galton", "gas", "epidemic"]),
];

/// The names of the built-in scenes, by subject.
pub fn gallery() -> impl Iterator<Item = &'static str> {
    SUBJECTS.into_iter().flat_map(|(_, names)| names.iter().copied())
}

/// The built-in scene of this name, with the data files that it names.
pub fn builtin(name: &str) -> Option<Source> {
    let (name, text) = SCENES.iter().find(|(known, _)| *known == name)?;
    let named = DATA.iter().filter(|(file, _)| text.contains(file));
    let files = named.fold(Files::new(), |files, (file, bytes)| files.with(*file, *bytes));
    Some(Source::new(*name, *text).with_files(files))
}

/// The file at `scene`, or else the built-in scene of that name.
pub fn find_scene(scene: &Path) -> Result<Source, Error> {
    let name = scene.to_string_lossy();
    if let Some(built_in) = builtin(&name).filter(|_| !scene.is_file()) {
        return Ok(built_in);
    }
    if scene.exists() || scene.extension().is_some() {
        return Source::open(scene);
    }
    let error = no_such_scene(&name, "file or built-in scene");
    match scene.with_extension("toml").is_file() {
        true => Err(error.with_help(format!("did you mean `{name}.toml`?"))),
        false => Err(error),
    }
}

/// The error for a `name` that is no `what`, with the built-in scene that may have been meant.
pub fn no_such_scene(name: &str, what: &str) -> Error {
    let error = impel::Error::invalid(format!("there is no {what} called `{name}`"));
    error.suggesting(name, gallery()).into()
}
