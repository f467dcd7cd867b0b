//! A scene's text and files, as the Python class `Source` holds them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use impel::params::Value;
use impel_scene::internal::source_with_files;
use impel_scene::{Files, Source};
use pyo3::prelude::*;

use crate::convert::Data;
use crate::error::Result;

/// Data files, by name.
pub type Contents = BTreeMap<String, Vec<u8>>;

/// It is read from an object's attributes, and given back as a dict of them.
#[derive(FromPyObject, IntoPyObject)]
pub struct PlainSource {
    name: String,
    text: String,
    files: Contents,
    folder: Option<PathBuf>,
}

impl From<&Source> for PlainSource {
    fn from(source: &Source) -> Self {
        Self {
            name: source.name().into(),
            text: source.text().into(),
            files: contents(source.files().contents()),
            folder: source.files().folder().map(PathBuf::from),
        }
    }
}

impl From<PlainSource> for Source {
    fn from(plain: PlainSource) -> Self {
        let files = plain.folder.map_or_else(Files::new, Files::in_folder);
        Self::new(plain.name, plain.text).with_files(with_contents(files, plain.files))
    }
}

pub fn contents(files: Vec<(String, std::sync::Arc<[u8]>)>) -> Contents {
    files.into_iter().map(|(name, bytes)| (name, bytes.to_vec())).collect()
}

pub fn with_contents(files: Files, contents: Contents) -> Files {
    contents.into_iter().fold(files, |files, (name, bytes)| files.with(name, bytes))
}

#[pyfunction]
pub fn gallery() -> Vec<&'static str> {
    impel_stage::gallery().collect()
}

/// A file, or else a built-in scene.
#[pyfunction]
pub fn find_scene(py: Python<'_>, path: PathBuf) -> Result<PlainSource> {
    py.detach(|| Ok((&impel_stage::find_scene(&path)?).into()))
}

/// What a file would hold: a scene in any encoding, a snapshot or a replay.
#[pyfunction]
pub fn read_bytes(name: &str, bytes: Vec<u8>) -> Result<PlainSource> {
    Ok((&source_with_files(name, bytes, Files::new())?).into())
}

/// A dict of a scene's tables, as TOML.
#[pyfunction]
pub fn scene_text(scene: Data) -> Result<String> {
    match scene.0 {
        Value::Table(keys) => Ok(impel_scene::internal::scene_text(&keys)),
        other => Err(other.mismatch("a scene's name, path, text or dict").into()),
    }
}
