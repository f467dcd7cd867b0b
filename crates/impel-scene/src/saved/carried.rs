//! The files that a saved world holds in its own text, so that it opens in any folder and tells
//! nothing of the one that it came from.

use base64::prelude::{BASE64_STANDARD, Engine};
use impel::params::{ParamType, Params, Value};
use impel::{Error, Result};

use crate::files::Contents;
use crate::{Files, Source};

/// The key of `saved` that lists them.
pub(super) const KEY: &str = "file";

#[derive(Params)]
struct Carried {
    name: String,
    base64: String,
}

/// Gathers the files that the tables of a scene name.
pub(super) struct Packer<'a> {
    files: &'a Files,
    /// Each one's name in the scene, and its entry in the saved world.
    packed: Vec<(String, Carried)>,
}

impl<'a> Packer<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, packed: Vec::new() }
    }

    /// `value`, with each file that it names packed, and named without its folders.
    pub fn pack(&mut self, value: &Value) -> Value {
        match value {
            Value::Text(path) => self.pack_file(path).map_or_else(|| value.clone(), Value::Text),
            Value::List(items) => items.iter().map(|item| self.pack(item)).collect(),
            Value::Table(keys) => Value::Table(
                keys.iter().map(|(key, item)| (key.clone(), self.pack(item))).collect(),
            ),
            _ => value.clone(),
        }
    }

    fn pack_file(&mut self, path: &str) -> Option<String> {
        if let Some((_, file)) = self.packed.iter().find(|(known, _)| known == path) {
            return Some(file.name.clone());
        }
        let base64 = BASE64_STANDARD.encode(self.files.at_hand(path)?);
        let mut name = path.rsplit(['/', '\\']).next()?.to_owned();
        while self.packed.iter().any(|(_, file)| file.name == name) {
            name.insert_str(0, "other-");
        }
        self.packed.push((path.to_owned(), Carried { name: name.clone(), base64 }));
        Some(name)
    }

    pub fn entries(&self) -> impl Iterator<Item = Value> {
        self.packed.iter().map(|(_, file)| file.to_value())
    }
}

/// `source`, able to read the files that its `tree` holds.
pub(crate) fn unpack(source: &Source, tree: &Value) -> Result<Source> {
    let listed = tree.get("saved").and_then(|saved| saved.get(KEY));
    let carried =
        listed.map_or(Ok(Contents::new()), read).map_err(|error| error.at(KEY).at("saved"))?;
    Ok(source.clone().with_files(source.files().carrying(carried)))
}

fn read(list: &Value) -> Result<Contents> {
    let mut contents = Contents::new();
    for (index, Carried { name, base64 }) in Vec::<Carried>::read(list)?.into_iter().enumerate() {
        let damaged = |_| Error::invalid(format!("the copy of `{name}` is damaged")).at(index);
        let bytes = BASE64_STANDARD.decode(base64).map_err(damaged)?;
        contents.insert(name, bytes.into());
    }
    Ok(contents)
}
