//! What every part of loading shares.

use impel::params::Value;
use impel::{ErrorKind, PathStep};

use crate::files::decode;
use crate::readers::DataFile;
use crate::{Error, Files, Limits, Warning};

/// An error on its way up from an entry of the scene.
pub(crate) enum Fault {
    /// In the scene itself. Its path grows on the way, and gives the line at the top.
    Scene(impel::Error),
    /// At a known place in a data file.
    File(Error),
}

impl Fault {
    pub fn at(self, step: impl Into<PathStep>) -> Self {
        match self {
            Self::Scene(error) => Self::Scene(error.at(step)),
            placed => placed,
        }
    }
}

impl From<impel::Error> for Fault {
    fn from(error: impel::Error) -> Self {
        Self::Scene(error)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        if error.place().is_some() {
            return Self::File(error);
        }
        let unplaced = impel::Error::invalid(error.message());
        Self::Scene(error.help().into_iter().fold(unplaced, impel::Error::with_help))
    }
}

pub(crate) struct Context<'a> {
    pub files: &'a Files,
    pub limits: Limits,
    /// What was passed over in data files.
    pub warnings: Vec<Warning>,
    wall_segments: usize,
}

impl<'a> Context<'a> {
    pub fn new(files: &'a Files, limits: Limits) -> Self {
        Self { files, limits, warnings: Vec::new(), wall_segments: 0 }
    }

    /// Counts a wall against the limit, which a host may have set below the engine's.
    pub fn count_segments(&mut self, wall: &Value) -> impel::Result<()> {
        let paths = wall.get("paths").and_then(Value::as_list).unwrap_or_default();
        let lines = paths.iter().chain(wall.get("points")).filter_map(Value::as_list);
        let closing = usize::from(wall.get("closed") == Some(&Value::Bool(true)));
        let segments = lines.map(|points| points.len().saturating_sub(1)).sum::<usize>() + closing;
        self.wall_segments += segments.max(1);
        let most = self.limits.wall_segments;
        if self.wall_segments > most {
            let message = format!("this passes the limit of {most} wall segments");
            return Err(impel::Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    /// Runs `reader` on the text of the file that the entry's `key` names.
    pub fn read<T>(
        &mut self,
        key: &str,
        name: &str,
        reader: impl FnOnce(DataFile<'_>, &mut Vec<Warning>) -> Result<T, Error>,
    ) -> Result<T, Fault> {
        let shown =
            self.files.path(name).map_or(name.to_owned(), |path| path.display().to_string());
        let bytes = self.files.read_within(name, self.limits.file_bytes);
        let text = bytes.and_then(|bytes| decode(&shown, &bytes));
        text.and_then(|text| reader(DataFile { name: &shown, text: &text }, &mut self.warnings))
            .map_err(|error| Fault::from(error).at(key))
    }
}
