//! The replay file: JSON lines. A header, the scene, its files, the entries in order, and an end.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use impel_scene::internal::error_at_line;
use impel_scene::{Error, Files, Source};
use serde_json::{Value, json};

use super::Entry;
use super::entry::Fields;

/// The header's first key. Its value is the format's version.
const SIGNATURE: &str = "impel_replay";
pub(super) const FORMAT: u64 = 2;

pub(crate) struct Replay {
    /// The version of the format that its entries are in.
    pub format: u64,
    /// The scene as it was at the start, with every file that it or an edit names.
    pub source: Source,
    /// The release of impel that recorded it.
    pub release: String,
    /// Each entry, after the number of steps that came before it.
    pub entries: Vec<(u64, Entry)>,
    /// Its length.
    pub steps: u64,
}

impl Replay {
    /// Whether this is a replay, whole or not. No TOML starts with a brace.
    pub fn is(source: &Source) -> bool {
        let text = source.text().trim_start();
        let first = text.lines().next().unwrap_or_default();
        source.name().ends_with(".replay") || (text.starts_with('{') && first.contains(SIGNATURE))
    }

    pub fn write(&self) -> String {
        let source = &self.source;
        let opening = [
            json!({ SIGNATURE: self.format, "release": self.release }),
            json!({ "kind": "scene", "text": source.text() }),
        ];
        let files = source.files().contents().into_iter().map(|(name, bytes)| {
            json!({ "kind": "file", "name": name, "base64": BASE64_STANDARD.encode(bytes) })
        });
        let entries = self.entries.iter().map(|(step, entry)| entry.write(*step));
        let end = json!({ "step": self.steps, "kind": "end" });
        let mut text = String::new();
        for line in opening.into_iter().chain(files).chain(entries).chain([end]) {
            let _ = writeln!(text, "{line}");
        }
        text
    }

    pub fn read(file: &Source) -> Result<Self, Error> {
        let (name, text) = (file.name(), file.text());
        let mut reader = Reader::default();
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            let located = |fault: String| error_at_line(&fault, name, text, index + 1);
            reader.take(line).map_err(located)?;
        }
        let lacks = |what| Error::new(format!("the replay `{name}` {what}"));
        let Reader { format, release, scene, files, entries, steps, ended } = reader;
        let release = release.ok_or_else(|| lacks("is empty"))?;
        if !ended {
            return Err(lacks("is cut short: its last line is missing"));
        }
        let scene = scene.ok_or_else(|| lacks("holds no scene"))?;
        let files =
            files.into_iter().fold(Files::new(), |all, (name, bytes)| all.with(name, bytes));
        let source = Source::new(format!("{name} (its scene)"), scene).with_files(files);
        Ok(Self { format, source, release, entries, steps })
    }
}

#[derive(Default)]
struct Reader {
    format: u64,
    release: Option<String>,
    scene: Option<String>,
    files: Vec<(String, Vec<u8>)>,
    entries: Vec<(u64, Entry)>,
    steps: u64,
    ended: bool,
}

impl Reader {
    fn take(&mut self, line: &str) -> Result<(), String> {
        let parsed = serde_json::from_str::<Value>(line);
        if self.release.is_none() {
            return self.take_header(Fields(&parsed.unwrap_or_default()));
        }
        let value = parsed.map_err(|error| match error.is_eof() {
            true => "the replay is cut short in this line".to_owned(),
            false => format!("the replay is damaged: column {} is not JSON", error.column()),
        })?;
        let line = Fields(&value);
        match line.text("kind")? {
            _ if self.ended => return Err("the replay goes on after its end".into()),
            "scene" if self.scene.is_some() => return Err("a replay holds one scene".into()),
            "scene" => self.scene = Some(line.text("text")?.to_owned()),
            "file" => {
                let name = line.text("name")?;
                let bytes = BASE64_STANDARD.decode(line.text("base64")?);
                let bytes = bytes.map_err(|_| format!("the copy of `{name}` is damaged"))?;
                self.files.push((name.to_owned(), bytes));
            }
            kind => {
                let step = line.whole("step")?;
                if step < self.steps {
                    return Err(format!("step {step} comes after step {}", self.steps));
                }
                self.steps = step;
                match kind {
                    "end" => self.ended = true,
                    _ => self.entries.push((step, Entry::read(line)?)),
                }
            }
        }
        Ok(())
    }

    fn take_header(&mut self, line: Fields<'_>) -> Result<(), String> {
        match line.whole::<u64>(SIGNATURE) {
            Ok(format @ 1..=FORMAT) => {
                self.format = format;
                self.release = Some(line.text("release")?.to_owned());
            }
            Ok(format) if format > FORMAT => {
                return Err(format!(
                    "this replay has format {format}, and this release of impel reads {FORMAT}"
                ));
            }
            _ => return Err(format!("this is not a replay: one starts with `{SIGNATURE}`")),
        }
        Ok(())
    }
}
