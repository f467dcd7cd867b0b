//! Data files, as people really save them, to plain points, edges, polylines and levels.

pub(crate) mod graph;
pub(crate) mod levels;
pub(crate) mod points;
#[cfg(feature = "svg")]
pub(crate) mod svg;
pub(crate) mod table;

use std::collections::BTreeMap;
use std::ops::Range;

use impel::params::Params;

use crate::Error;

/// The text of a data file, with the name that its errors give.
#[derive(Clone, Copy)]
pub(crate) struct DataFile<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl DataFile<'_> {
    pub fn error(&self, bytes: Range<usize>, message: impl std::fmt::Display) -> Error {
        Error::new(message).at(self.name, self.text, bytes)
    }

    /// Points at `part`, which must be a slice of the text.
    pub fn error_in(&self, part: &str, message: impl std::fmt::Display) -> Error {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        self.error(start..start + part.len(), message)
    }
}

/// A polyline of a drawing.
#[cfg_attr(not(feature = "svg"), allow(dead_code))]
pub(crate) struct Outline {
    pub points: Vec<[f64; 2]>,
    pub closed: bool,
    /// Whether the drawing paints its inside.
    pub is_filled: bool,
}

/// Stands in for the reader of drawings when it is left out.
#[cfg(not(feature = "svg"))]
pub(crate) mod svg {
    use super::{DataFile, Outline};
    use crate::{Error, Warning};

    pub(crate) fn read(
        _: DataFile<'_>,
        _: Option<f64>,
        _: usize,
        _: &mut Vec<Warning>,
    ) -> Result<Vec<Outline>, Error> {
        Err(Error::new("this build of impel cannot read SVG")
            .with_help("spell the walls out with `impel run SCENE --steps 0 --save FILE`"))
    }
}

/// From the names that a reader knows to the ones that a file uses.
pub(crate) type Fields = BTreeMap<String, String>;

/// The keys of a `fields` table that are given.
pub(crate) fn fields_of(table: &impl Params) -> Fields {
    let given = table.to_value();
    let entries = given.as_table().unwrap_or_default().iter();
    entries.filter_map(|(key, name)| Some((key.clone(), name.as_text()?.to_owned()))).collect()
}
