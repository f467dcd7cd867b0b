//! A scene's text, with the files that it may name.

use std::sync::Arc;

use impel::PathStep;

use super::{Document, tree};
use crate::{Error, Files, Result};

/// Everything that a scene is loaded from. It is cheap to clone.
///
/// ```
/// use impel_scene::{Files, Source};
///
/// let files = Files::new().with("dots.csv", *b"x,y\n1,2\n");
/// let mut source = Source::new("ball.toml", "[[body]]\nname = \"ball\"\n").with_files(files);
/// source.set("body.ball.mass=2")?;
/// assert!(source.text().ends_with("mass = 2\n"));
///
/// let edited = source.with_text("title = \"Empty\"");
/// assert_eq!(edited.name(), "ball.toml");
/// assert!(edited.files().read("dots.csv").is_ok());
/// # Ok::<(), impel_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
    /// The text before the overrides, whose lines are the ones that errors must give.
    as_written: Arc<str>,
    overrides: Vec<(Vec<PathStep>, String)>,
    files: Files,
}

impl Source {
    /// Text in memory. Errors call it `name`. It can name no file until it is given some.
    pub fn new(name: impl AsRef<str>, text: impl AsRef<str>) -> Self {
        let text: Arc<str> = text.as_ref().trim_start_matches('\u{FEFF}').into();
        let name = name.as_ref().into();
        Self { name, as_written: text.clone(), text, overrides: Vec::new(), files: Files::new() }
    }

    /// Sets the files that the scene may name.
    #[must_use]
    pub fn with_files(self, files: Files) -> Self {
        Self { files, ..self }
    }

    /// A source with the same name and files, and other text.
    #[must_use]
    pub fn with_text(&self, text: impl AsRef<str>) -> Self {
        Self::new(&*self.name, text).with_files(self.files.clone())
    }

    /// Overrides one value, given as `PATH=VALUE` as `impel run --set` takes it; see
    /// [paths](crate#paths).
    ///
    /// The value is TOML, though text needs no quotes and a vector no brackets. With no value
    /// the key is removed. Errors in the rest of the scene still give the lines of the file.
    ///
    /// # Errors
    ///
    /// If there is no `=`, the text is not TOML, or [`Document::set`] refuses the path. Only
    /// loading checks the value.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let blame = |error: Error| error.at("--set", assignment, 0..assignment.len());
        let outside_quotes =
            |&(at, _): &(usize, &str)| assignment[..at].matches('"').count().is_multiple_of(2);
        let Some((equals, _)) = assignment.match_indices('=').find(outside_quotes) else {
            let error = Error::new("expected PATH=VALUE").with_help("for example, `world.seed=7`");
            return Err(blame(error));
        };
        let (path, value) = (&assignment[..equals], assignment[equals + 1..].trim());
        let mut document = Document::named(&self.name, &self.text)?;
        let steps = document.resolve(path).map_err(blame)?;
        match value {
            "" => document.remove(path).map_err(blame)?,
            _ => document.set(path, tree::parse_loose(value)).map_err(blame)?,
        }
        self.text = document.to_string().into();
        if value.is_empty() && matches!(steps.last(), Some(PathStep::Index(_))) {
            // The entries after it have moved up, so the file's own places no longer fit.
            self.as_written = self.text.clone();
            self.overrides.clear();
        } else {
            self.overrides.push((steps, assignment.to_owned()));
        }
        Ok(())
    }

    /// What errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, with every override in it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The files that the scene may name.
    pub fn files(&self) -> &Files {
        &self.files
    }

    pub(super) fn as_written(&self) -> &str {
        &self.as_written
    }

    pub(super) fn overrides(&self) -> &[(Vec<PathStep>, String)] {
        &self.overrides
    }
}
