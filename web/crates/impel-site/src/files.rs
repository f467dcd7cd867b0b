//! Files that were picked or dropped together. A browser gives their names without their folders.

use impel_scene::internal::decode;
use impel_scene::{Error, Files, Source};

pub(crate) type Named = (String, Vec<u8>);

/// The scene or replay among `files`, if there is one, with the others as its data.
pub(crate) fn scene(files: &[Named]) -> Result<Option<Source>, Error> {
    let is_scene = |name: &str| [".toml", ".replay"].iter().any(|end| name.ends_with(end));
    let mut scenes = files.iter().filter(|(name, _)| is_scene(&name.to_ascii_lowercase()));
    let Some((name, bytes)) = scenes.next() else { return Ok(None) };
    if scenes.next().is_some() {
        return Err(Error::new("open one scene at a time, with the data files that it names"));
    }
    let source = Source::new(name, decode(name, bytes)?);
    Ok(Some(source.clone().with_files(with_data(&source, files))))
}

/// The files of `source` and `more`, which go by every path in its text that ends in their name.
pub(crate) fn with_data(source: &Source, more: &[Named]) -> Files {
    let mut files = source.files().clone();
    for (name, bytes) in more.iter().filter(|(name, _)| name != source.name()) {
        let quoted = source.text().split(['"', '\'']);
        let mut paths: Vec<&str> =
            quoted.filter(|path| path.rsplit(['/', '\\']).next() == Some(name)).collect();
        paths.sort_unstable();
        paths.dedup();
        paths.extend(paths.is_empty().then_some(name.as_str()));
        let bytes: std::sync::Arc<[u8]> = bytes.as_slice().into();
        for path in paths {
            files = files.with(path.replace(r"\\", r"\"), bytes.clone());
        }
    }
    files
}
