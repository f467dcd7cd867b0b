//! Scala `.scl` files: a description, a count, then that many pitches, with `!` for comments.
//!
//! Slips with one possible meaning are accepted: stray blank lines, no description, a decimal
//! comma. Those that would change the tuning unnoticed are errors.

use std::fmt;

/// What is wrong in a Scala file, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScalaError {
    /// The line, counted from 1.
    pub line: usize,
    /// The cause, with a fix where one is known.
    pub cause: String,
}

const MOST_NOTES: usize = 100_000;
/// Twenty octaves, in semitones: twice the range of hearing.
const WIDEST: f64 = 240.0;

/// The pitches, in semitones above the root.
pub(super) fn read(text: &str) -> Result<Vec<f64>, ScalaError> {
    let error = |line, cause| ScalaError { line, cause };
    let mut lines = lines(text).filter(|(_, line)| !line.starts_with('!')).peekable();
    let starts_blank = lines.peek().is_some_and(|(_, line)| line.is_empty());
    let mut lines = lines.filter(|(_, line)| !line.is_empty()).peekable();

    let Some(first) = lines.next() else {
        return Err(error(1, "the file has no note count and no pitches".into()));
    };
    // A description may itself be a bare number, but then the count is one too.
    let is_description = !is_bare_count(first.1)
        || !starts_blank && lines.peek().is_some_and(|(_, line)| is_bare_count(line));
    let (count_line, count_text) = if is_description {
        let missing = "the number of notes should follow this description";
        lines.next().ok_or_else(|| error(first.0, missing.into()))?
    } else {
        first
    };
    let count = read_count(count_text).map_err(|cause| error(count_line, cause))?;

    let steps = (lines.by_ref().take(count))
        .map(|(number, line)| read_pitch(line).map_err(|cause| error(number, cause)))
        .collect::<Result<Vec<_>, _>>()?;
    // Prose may follow the pitches, but one more pitch means that the count is out of date.
    let is_pitch = |line| read_pitch(line).is_ok() && words(line).count() == 1;
    let listed = steps.len() + lines.take_while(|&(_, line)| is_pitch(line)).count();
    if listed != count {
        let cause = format!("the count says {count} notes, but the file lists {listed}");
        return Err(error(count_line, cause));
    }
    Ok(steps)
}

/// Trimmed lines with their numbers, whichever way they end.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}' | '\0');
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(move |line| line.trim_matches(is_blank)))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split('!').next().unwrap_or(line).split_whitespace()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_bare_count(line: &str) -> bool {
    words(line).count() == 1 && words(line).all(is_digits)
}

fn read_count(line: &str) -> Result<usize, String> {
    let word = words(line).next().filter(|word| is_digits(word));
    match word.map(str::parse) {
        Some(Ok(0)) => Err("the scale has no notes; it needs at least one, such as 2/1".into()),
        Some(Ok(count @ ..=MOST_NOTES)) => Ok(count),
        Some(_) => Err(format!("a scale has at most {MOST_NOTES} notes")),
        None => Err(format!("expected the number of notes, found {}", quote(line))),
    }
}

fn read_pitch(line: &str) -> Result<f64, String> {
    let shown = quote(line);
    let not_a_pitch =
        || format!("{shown} is not a pitch; write a ratio such as 3/2, or cents such as 701.955");
    let (number, rest) = split_number(line);
    let first = read_number(number)?.ok_or_else(not_a_pitch)?;
    let is_cents = number.contains(['.', ',']) || says_cents(rest);
    let semitones = match rest.trim_start().split_at_checked(1) {
        // `7\12` is seven steps of twelve to the octave.
        Some((mark @ ("/" | "\\"), after)) if !(is_cents && rest.starts_with(' ')) => {
            let (below, rest) = split_number(after.trim_start());
            let second = read_number(below)?.ok_or_else(not_a_pitch)?;
            if rest.starts_with('/') || [number, below].iter().any(|n| n.contains(['.', ','])) {
                return Err(format!("the ratio {shown} must be two whole numbers and one slash"));
            }
            if mark == "/" { ratio(first, second, &shown)? } else { 12.0 * first / second }
        }
        Some((":" | "^" | "*", _)) if !rest.starts_with(' ') => return Err(not_a_pitch()),
        _ if is_cents => first / 100.0,
        _ if rest.starts_with(char::is_alphabetic) => return Err(not_a_pitch()),
        _ if first >= 100.0 => {
            return Err(format!(
                "{shown} has no decimal point, which makes it a ratio; \
                 write {number}.0 for cents, or {number}/1 for the ratio"
            ));
        }
        _ => ratio(first, 1.0, &shown)?,
    };
    if semitones.abs() <= WIDEST {
        Ok(semitones)
    } else {
        Err(format!("{shown} is more than 20 octaves from the root"))
    }
}

fn ratio(above: f64, below: f64, shown: &str) -> Result<f64, String> {
    if above > 0.0 && below > 0.0 {
        Ok(12.0 * libm::log2(above / below))
    } else {
        Err(format!("both parts of the ratio {shown} must be above zero"))
    }
}

fn says_cents(rest: &str) -> bool {
    let unit = words(rest).next().unwrap_or_default();
    // After a space, a lone "c" is a note's name.
    rest.starts_with(unit) && unit == "c"
        || ["¢", "cent", "cents"].iter().any(|name| unit.eq_ignore_ascii_case(name))
}

/// Splits off what could be a number, with its sign and exponent.
fn split_number(text: &str) -> (&str, &str) {
    let after_digits = |text| {
        let unsigned = str::strip_prefix(text, ['-', '+', '−']).unwrap_or(text);
        unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ','))
    };
    let mut rest = after_digits(text);
    if let Some(exponent) = rest.strip_prefix(['e', 'E'])
        && exponent.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit())
    {
        rest = after_digits(exponent);
    }
    (text[..text.len() - rest.len()].trim_end_matches(','), rest)
}

fn read_number(text: &str) -> Result<Option<f64>, String> {
    let plain = match (text.rfind(','), text.rfind('.')) {
        (Some(1), None) if text.len() == 5 && !text.starts_with('0') => {
            let (thousands, decimal) = (text.replace(',', ""), text.replace(',', "."));
            return Err(format!("`{text}` could be {thousands}.0 or {decimal} cents; write one"));
        }
        (Some(comma), Some(point)) if point == comma + 4 => text.replace(',', ""),
        (Some(comma), Some(point)) if comma == point + 4 && point == 1 => {
            text.replace('.', "").replace(',', ".")
        }
        _ => text.replace(',', "."),
    };
    Ok(plain.replace('−', "-").parse().ok())
}

/// A line as an error shows it: short, and with nothing that a terminal would act on.
fn quote(line: &str) -> String {
    let shown = line.chars().take(40).map(|c| if c.is_control() { ' ' } else { c });
    format!("`{}`", shown.collect::<String>())
}

impl fmt::Display for ScalaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for ScalaError {}
