//! The scene format, tested through the public API.

mod any_world;
mod apart;
mod documents;
#[cfg(feature = "svg")]
mod drawings;
mod edits;
mod files;
mod floors;
mod games;
mod graphs;
mod hosts;
mod logic;
mod mistakes;
mod numbering;
mod routes;
mod saving;
mod shapes;
#[cfg(feature = "svg")]
mod sloppy;
mod snapshots;
mod spawns;
mod structures;
mod tables;
mod updates;

use impel::World;
use impel_scene::{Error, Files, Loader, Scene, Source};

fn try_load(text: &str, files: &[(&str, &[u8])]) -> Result<Scene, Error> {
    let files = files.iter().fold(Files::new(), |all, &(name, bytes)| all.with(name, bytes));
    Loader::new().load(&Source::new("scene.toml", text).with_files(files))
}

#[track_caller]
fn load(text: &str) -> Scene {
    try_load(text, &[]).unwrap_or_else(|error| panic!("{error}"))
}

fn flat(scene: &Scene) -> &World<2> {
    scene.world().get().unwrap()
}

fn run(scene: &mut Scene, steps: usize) -> u64 {
    (0..steps).for_each(|_| scene.step().unwrap());
    scene.world().hash()
}

fn positions<const D: usize>(scene: &Scene) -> Vec<[f32; D]> {
    scene.world().get::<D>().unwrap().bodies().map(|body| body.position().to_array()).collect()
}

fn names(scene: &Scene) -> Vec<String> {
    flat(scene).bodies().map(|body| body.name().unwrap_or_default().into_owned()).collect()
}

/// The ids at the ends of each spring.
fn links(scene: &Scene) -> Vec<[u64; 2]> {
    flat(scene)
        .springs()
        .map(|spring| [spring.a(), spring.b()].map(|end| end.id().number()))
        .collect()
}

/// Asserts that loading failed, and that the error as displayed has each of `words`.
#[track_caller]
fn refused(result: Result<Scene, Error>, words: &[&str]) {
    let Err(error) = result else { panic!("it loaded, but should have named {words:?}") };
    let text = error.to_string();
    assert!(words.iter().all(|word| text.contains(word)), "wanted {words:?} in:\n{text}");
}

fn utf16(text: &str, encode: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(encode).collect()
}
