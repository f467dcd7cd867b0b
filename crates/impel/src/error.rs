//! The one error type.

use std::fmt;

/// The result of anything in impel that can be refused. [`Error`] has an example.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something was refused, and where. What was refused has changed nothing.
///
/// ```
/// use impel::{Body, ErrorKind, PathStep, World2};
///
/// let mut world = World2::new();
/// let error = world.add_body(Body::new().mass(-1.0)).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// assert_eq!(error.path(), [PathStep::from("mass")]);
/// ```
#[derive(Clone, PartialEq)]
pub struct Error(Box<Description>);

#[derive(Clone, PartialEq)]
struct Description {
    kind: ErrorKind,
    path: Vec<PathStep>,
    message: String,
    help: Option<String>,
}

/// A word from other engines, a name that tells where it was tried, and what to write there instead.
const OTHER_WORDS: [(&str, &str, &str); 5] = [
    ("dt", "rate", "give `rate`, the number of steps in a second"),
    ("timestep", "rate", "give `rate`, the number of steps in a second"),
    ("gravity", "rate", "add a `[[force]]` with `kind = \"gravity\"`"),
    ("spring", "gravity", "join two bodies with a `[[spring]]`"),
    ("static", "fixed", "did you mean `fixed`?"),
];

/// The broad cause of an [`Error`].
///
/// [`Error`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value has the wrong type, is out of range or contradicts another.
    Invalid,
    /// A table has a key that nothing declares. The path ends at that key.
    UnknownKey,
    /// A required key is absent. The path ends at the table that lacks it.
    MissingKey,
    /// An id or a name refers to nothing.
    NotFound,
    /// A stated limit would be passed.
    Limit,
    /// A step would have made the state non-finite or absurdly large.
    Diverged,
}

/// One step on the way from a table to a value inside it.
///
/// [`Error`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PathStep {
    /// A key of a table.
    Key(String),
    /// A place in a list, from 0.
    Index(usize),
}

impl From<&str> for PathStep {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for PathStep {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

// Errors are made in hundreds of places, which would each get a copy of whatever is inlined.
impl Error {
    /// An error of any kind.
    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Description { kind, path: Vec::new(), message: message.into(), help: None }))
    }

    /// An error of kind [`ErrorKind::Invalid`].
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn missing(key: &str) -> Self {
        Self::new(ErrorKind::MissingKey, format!("`{key}` is missing"))
    }

    pub(crate) fn stale(what: impl fmt::Display) -> Self {
        Self::new(ErrorKind::NotFound, format!("{what} is not in this world"))
    }

    /// Says that the fault lies inside this key or list item. Call it from the inside out.
    #[cold]
    #[inline(never)]
    #[must_use]
    pub fn at(mut self, step: impl Into<PathStep>) -> Self {
        self.0.path.insert(0, step.into());
        self
    }

    /// Adds a suggested fix.
    #[cold]
    #[inline(never)]
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Suggests the name nearest to a misspelt one, or lists the names if none is near.
    #[must_use]
    pub fn suggesting<S: AsRef<str>>(
        self,
        given: &str,
        names: impl IntoIterator<Item = S>,
    ) -> Self {
        let names: Vec<S> = names.into_iter().collect();
        self.suggesting_among(given, &names.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    #[cold]
    #[inline(never)]
    fn suggesting_among(self, given: &str, names: &[&str]) -> Self {
        const MOST_LISTED: usize = 40;
        let given: String = given.chars().take(80).flat_map(char::to_lowercase).collect();
        let nearest = (names.iter())
            .filter(|name| name.len() <= 320)
            .map(|name| (strsim::damerau_levenshtein(&given, &name.to_lowercase()), name))
            .min_by_key(|&(distance, _)| distance);
        let meant = OTHER_WORDS.iter().find(|(word, own, _)| *word == given && names.contains(own));
        if let Some((.., help)) = meant {
            return self.with_help(*help);
        }
        match nearest {
            Some((distance, name)) if distance <= given.len().div_ceil(3) => {
                self.with_help(format!("did you mean `{name}`?"))
            }
            Some((_, name)) if names.len() > MOST_LISTED => {
                self.with_help(format!("the nearest name is `{name}`"))
            }
            Some(_) => self.with_help(format!("expected one of: {}", names.join(", "))),
            None => self,
        }
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The keys and indices that lead to the value at fault; empty if no one value is.
    pub fn path(&self) -> &[PathStep] {
        &self.0.path
    }

    /// What is wrong, without the path or the help.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// A suggested fix.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The path and the message, such as `curve.power: must be at least 0, not -1`.
    pub fn headline(&self) -> String {
        let mut text = String::new();
        for step in self.path() {
            match step {
                PathStep::Key(key) if text.is_empty() => text += key,
                PathStep::Key(key) => text += &format!(".{key}"),
                PathStep::Index(index) => text += &format!("[{index}]"),
            }
        }
        if !text.is_empty() {
            text += ": ";
        }
        text + self.message()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.help().map_or(Ok(()), |help| write!(f, " ({help})"))
    }
}

/// Reads as `Display` does, because this is what `unwrap` and `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
