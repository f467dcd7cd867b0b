//! Errors and warnings that show the offending line and suggest the fix.

use std::fmt;
use std::ops::Range;

/// The most characters of a line that a message shows.
const EXCERPT_WIDTH: usize = 100;
/// The most characters of a message, which may quote any amount of input.
const MESSAGE_WIDTH: usize = 600;

/// The result of anything in this crate that can be refused.
///
/// An [`impel::Error`] converts to its error, so `?` works on both crates' results.
///
/// ```
/// use impel_scene::{Loader, Result, Source};
///
/// fn steps_in_a_frame(text: &str) -> Result<u64> {
///     let mut world = Loader::new().load(&Source::new("level", text))?.into_world::<2>()?;
///     world.advance(0.1)?;
///     Ok(world.steps())
/// }
///
/// assert_eq!(steps_in_a_frame("world.rate = 100"), Ok(10));
/// ```
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a scene, or a file that it names, cannot be used.
///
/// `Display` gives the message, the place, the offending line and the suggested fix. The wording
/// is for people, and may change in any release.
///
/// ```
/// use impel_scene::{Error, Loader, Source};
///
/// let error = Loader::new().load(&Source::new("ball.toml", "[[body]]\nmas = 2")).unwrap_err();
/// assert_eq!(error.message(), "body[0]: unknown key `mas`");
/// assert_eq!(error.help(), Some("did you mean `mass`?"));
/// assert_eq!(error.path(), Some("body[0].mas"));
/// assert_eq!(error.place().unwrap().to_string(), "ball.toml:2:1");
///
/// let own = Error::new("this level has no exit").with_help("name a wall `exit`");
/// assert_eq!(own.place(), None);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Error {
    message: String,
    help: Option<String>,
    path: Option<String>,
    place: Option<Box<Place>>,
}

impl Error {
    /// An error with no place. [`Scene::error_at`](crate::Scene::error_at) makes one that has.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: printable(&message.to_string()), help: None, path: None, place: None }
    }

    /// Adds the suggested fix.
    #[must_use]
    pub fn with_help(mut self, help: impl fmt::Display) -> Self {
        self.help = Some(printable(&help.to_string()));
        self
    }

    /// Points at a range of bytes in `text`, the content of `file`.
    pub(crate) fn at(mut self, file: &str, text: &str, bytes: Range<usize>) -> Self {
        self.place = Some(Box::new(Place::new(file, text, bytes)));
        self
    }

    /// What is wrong, without the place or the help.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The suggested fix.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// Where it is wrong.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_deref()
    }

    /// The [path](crate#paths) of the value that is wrong, such as `force.flock.radius`.
    pub fn path(&self) -> Option<&str> {
        self.path.as_deref()
    }

    pub(crate) fn about(self, path: String) -> Self {
        Self { path: Some(path).filter(|path| !path.is_empty()), ..self }
    }

    /// Names the file, when no one line of it is to blame.
    pub(crate) fn within(self, file: &str) -> Self {
        Self { message: printable(&format!("{file}: {}", self.message)), ..self }
    }

    pub(crate) fn with_help_if(self, help: Option<impl fmt::Display>) -> Self {
        match help {
            Some(help) => self.with_help(help),
            None => self,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        let number = self.place().map_or(String::new(), |place| place.line.to_string());
        let margin = " ".repeat(number.len());
        if let Some(place) = self.place() {
            let (indent, marks) = (" ".repeat(place.indent), "^".repeat(place.width));
            write!(f, "\n{margin}--> {place}\n{margin} |\n{number} | {}", place.excerpt)?;
            write!(f, "\n{margin} | {indent}{marks}")?;
        }
        self.help.iter().try_for_each(|help| write!(f, "\n{margin} = help: {help}"))
    }
}

/// Reads as `Display` does, because this is what `unwrap` and `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Something in a scene that is legal but will misbehave, or input that was passed over.
///
/// It is displayed like an [`Error`], and a program makes its own from one with `into`.
///
/// ```
/// use impel_scene::{Loader, Source};
///
/// let text = r#"
///     world.integrator = "euler"
///     body = [{ name = "a" }, { name = "b", position = [1, 0] }]
///     spring = [{ a = "a", b = "b", stiffness = 1e6 }]
/// "#;
/// let warnings = Loader::new().load(&Source::new("stiff.toml", text))?.warnings();
/// let warning = &warnings[0];
/// println!("{}: {:?}", warning.message(), warning.help());
/// assert_eq!(warning.path(), Some("spring[0].stiffness"));
/// assert_eq!(warning.place().map(|place| place.line()), Some(4));
/// # Ok::<(), impel_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning(Error);

impl Warning {
    /// What will misbehave.
    pub fn message(&self) -> &str {
        self.0.message()
    }

    /// The suggested fix.
    pub fn help(&self) -> Option<&str> {
        self.0.help()
    }

    /// The [path](crate#paths) of the value that is to blame, such as `force.flock.radius`.
    pub fn path(&self) -> Option<&str> {
        self.0.path()
    }

    /// Where that value is.
    pub fn place(&self) -> Option<&Place> {
        self.0.place()
    }
}

impl From<Error> for Warning {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A position in a file, displayed as `file:line:column`.
///
/// ```
/// use impel_scene::{Loader, Source};
///
/// let error = Loader::new().load(&Source::new("slow.toml", "[world]\nrate = -1")).unwrap_err();
/// let place = error.place().unwrap();
/// assert_eq!((place.file(), place.line(), place.column()), ("slow.toml", 2, 8));
/// assert_eq!(place.excerpt(), "rate = -1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    file: String,
    line: usize,
    column: usize,
    excerpt: String,
    indent: usize,
    width: usize,
}

impl Place {
    fn new(file: &str, text: &str, bytes: Range<usize>) -> Self {
        let start = text.floor_char_boundary(bytes.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |at| start + at);
        let end = text.floor_char_boundary(bytes.end).clamp(start, line_end);

        let before = text[line_start..start].chars().count();
        let length = before + text[start..line_end].chars().count();
        let skipped =
            before.saturating_sub(EXCERPT_WIDTH / 2).min(length.saturating_sub(EXCERPT_WIDTH));
        let shown = text[line_start..line_end].chars().skip(skipped).take(EXCERPT_WIDTH);
        let opening = if skipped > 0 { "…" } else { "" };
        let closing = if skipped + EXCERPT_WIDTH < length { "…" } else { "" };
        let indent = before - skipped;
        Self {
            file: printable(file),
            line: 1 + text[..line_start].bytes().filter(|&byte| byte == b'\n').count(),
            column: before + 1,
            excerpt: format!("{opening}{}{closing}", shown.map(harmless).collect::<String>()),
            indent: indent + opening.chars().count(),
            width: text[start..end].chars().take(EXCERPT_WIDTH - indent).count().max(1),
        }
    }

    /// The file's name, as it was given.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The offending line, shortened if it is long.
    pub fn excerpt(&self) -> &str {
        &self.excerpt
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Keeps a file's control characters from reaching a terminal.
fn harmless(character: char) -> char {
    match character {
        '\t' | '\n' | '\r' => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// Drops the middle of an overlong text, because a message's cause may be at either end.
fn printable(text: &str) -> String {
    let length = text.chars().count();
    let characters = || text.chars().map(harmless);
    if length <= MESSAGE_WIDTH {
        return characters().collect();
    }
    let half = MESSAGE_WIDTH / 2;
    characters().take(half).chain(['…']).chain(characters().skip(length - half)).collect()
}

impl From<impel::Error> for Error {
    fn from(error: impel::Error) -> Self {
        Self::new(error.headline()).with_help_if(error.help())
    }
}

/// The valid name that is nearest to a wrong one, or else a list of them.
pub(crate) fn suggest<S: AsRef<str>>(
    wrong: &str,
    names: impl IntoIterator<Item = S>,
) -> Option<String> {
    impel::Error::invalid("").suggesting(wrong, names).help().map(str::to_owned)
}
