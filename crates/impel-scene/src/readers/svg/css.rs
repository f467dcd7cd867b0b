//! Today's CSS, put in the older words that usvg knows. It would pass over the rest in silence.

use std::collections::HashMap;
use std::fmt::Write;

use cssparser::{Delimiter, ParseError, Parser, Token};
use svgtypes::Transform;

/// All that matters of a paint is whether it shows.
const PAINTED: &str = "#000";
/// Variables may refer to each other, in a circle too. This many in one value is not a drawing's.
const MOST_LOOKUPS: usize = 16;
/// A longer value is no colour or transform, and repeating it could fill memory.
const LONGEST_VARIABLE: usize = 256;
/// States that a drawing is not in when it is first shown.
const INTERACTIONS: [&str; 3] = [":hover", ":active", ":focus"];

/// A name in lower case, and a value.
type Declaration<'a> = (String, &'a str);
type Parsed<T> = Result<T, ParseError<()>>;

/// The custom properties of a drawing. Wherever each is set, the last value counts everywhere.
#[derive(Default)]
pub(super) struct Variables(HashMap<String, String>);

impl Variables {
    pub fn learn(&mut self, block: &str) {
        let own = declarations(block)
            .into_iter()
            .filter(|(name, value)| name.starts_with("--") && value.len() <= LONGEST_VARIABLE);
        self.0.extend(own.map(|(name, value)| (name, value.to_owned())));
    }

    /// The declarations of `block` as usvg needs them, or why one cannot be followed.
    /// `is_moved` tells that what it styles may have a transform from elsewhere.
    pub fn translate(&self, block: &str, is_moved: bool) -> Result<String, String> {
        let mut plain = String::new();
        let declarations = declarations(block);
        let is_moved = is_moved || moves(block);
        for (name, value) in &declarations {
            let (value, priority) = match value.rsplit_once('!') {
                Some((value, _)) => (value.trim(), "!important"),
                None => (*value, ""),
            };
            let value = self.substitute(value);
            let unknown = || format!("cannot follow the style `{name}: {value}`");
            let translated = match name.as_str() {
                "fill" | "stroke" => paint(&value).to_owned(),
                "transform" if value == "none" => "scale(1)".to_owned(),
                "transform-box" if is_moved && value != "view-box" => return Err(unknown()),
                "transform" => transform(&value).ok_or_else(unknown)?,
                "translate" | "rotate" | "scale" if value != "none" => return Err(unknown()),
                "display" | "visibility" | "opacity" | "fill-opacity" | "stroke-opacity"
                | "stroke-width" | "transform-origin"
                    if !value.contains('(') && !value.is_empty() =>
                {
                    value
                }
                _ => continue,
            };
            // Writing to a string cannot fail.
            let _ = write!(plain, "{name}:{translated}{priority};");
        }
        Ok(plain)
    }

    /// `value` with each `var()` replaced by what it stands for, or else by its fallback.
    pub fn substitute(&self, value: &str) -> String {
        let mut value = value.to_owned();
        for _ in 0..MOST_LOOKUPS {
            let Some(start) = value.find("var(") else { break };
            let call = until_closed(&value[start..]);
            let Some((_, arguments)) = function(&mut Parser::new(call)) else { break };
            let end = start + call.len();
            let (name, fallback) = arguments.split_once(',').unwrap_or((arguments, ""));
            let known = self.0.get(&name.trim().to_ascii_lowercase());
            value = [&value[..start], known.map_or(fallback.trim(), String::as_str), &value[end..]]
                .concat();
        }
        value
    }
}

/// The selectors and the block of each rule of a style sheet that applies to a drawing at rest.
pub(super) fn rules(sheet: &str) -> Vec<(&str, &str)> {
    let (mut parser, mut rules) = (Parser::new(sheet), Vec::new());
    while !parser.is_exhausted() {
        let selectors = until(&mut parser, Delimiter::CurlyBracketBlock | Delimiter::Semicolon);
        if parser.next() == Ok(&Token::CurlyBracketBlock) {
            let is_at_rest =
                |selector: &str| !INTERACTIONS.iter().any(|state| selector.contains(state));
            let block = inside(&mut parser);
            if !selectors.starts_with('@') && selectors.split(',').any(is_at_rest) {
                rules.push((selectors, block));
            }
        }
    }
    rules
}

/// Whether a block of declarations has a transform.
pub(super) fn moves(block: &str) -> bool {
    declarations(block).iter().any(|(name, _)| name == "transform")
}

fn declarations(block: &str) -> Vec<Declaration<'_>> {
    let (mut parser, mut all) = (Parser::new(block), Vec::new());
    while !parser.is_exhausted() {
        let declaration = until(&mut parser, Delimiter::Semicolon);
        let _semicolon = parser.next();
        all.extend(
            declaration
                .split_once(':')
                .map(|(name, value)| (name.trim().to_ascii_lowercase(), value.trim())),
        );
    }
    all
}

/// The text up to a delimiter, without the comments and spaces round it.
fn until<'a>(parser: &mut Parser<'a>, delimiters: cssparser::Delimiters) -> &'a str {
    parser.parse_until_before(delimiters, |part| Parsed::Ok(rest(part))).unwrap_or_default()
}

/// The text in the brackets that have just been opened.
fn inside<'a>(parser: &mut Parser<'a>) -> &'a str {
    parser.parse_nested_block(|block| Parsed::Ok(rest(block))).unwrap_or_default()
}

fn rest<'a>(parser: &mut Parser<'a>) -> &'a str {
    parser.skip_whitespace();
    let start = parser.position();
    while parser.next().is_ok() {}
    let text = parser.slice_from(start).trim_end();
    text.rsplit_once("/*")
        .filter(|_| text.ends_with("*/"))
        .map_or(text, |(code, _)| code.trim_end())
}

/// The function that `text` starts with, up to its closing bracket.
fn until_closed(text: &str) -> &str {
    let mut parser = Parser::new(text);
    function(&mut parser);
    &text[..parser.position().byte_index()]
}

/// The name, in lower case, and the arguments of the next function.
fn function<'a>(parser: &mut Parser<'a>) -> Option<(String, &'a str)> {
    let name = parser.expect_function().ok()?.to_ascii_lowercase();
    Some((name, inside(parser)))
}

/// A paint that usvg knows, and that shows if `value` does.
pub(super) fn paint(value: &str) -> &str {
    let is_clear = match function(&mut Parser::new(value)) {
        // A page is light unless it asks to be dark.
        Some((name, choices)) if name == "light-dark" && !choices.contains("light-dark") => {
            return paint(until(&mut Parser::new(choices), Delimiter::Comma));
        }
        _ if value.starts_with("url(") => {
            return value.split_inclusive(')').next().unwrap_or(value);
        }
        _ if value == "inherit" || value == "unset" => return "inherit",
        _ if value.eq_ignore_ascii_case("none") => true,
        Some((_, parts)) if parts.contains('/') => {
            let alpha = parts.rsplit('/').next().unwrap_or(parts);
            alpha.trim().trim_end_matches('%').parse() == Ok(0.0)
        }
        _ => csscolorparser::parse(value).is_ok_and(|color| color.a == 0.0),
    };
    if is_clear { "none" } else { PAINTED }
}

/// A CSS transform as an SVG one, whose numbers have no units.
fn transform(value: &str) -> Option<String> {
    let (mut parser, mut plain) = (Parser::new(value), String::new());
    while !parser.is_exhausted() {
        let (name, arguments) = function(&mut parser)?;
        let numbers = arguments.split([',', ' ']).filter(|part| !part.is_empty());
        let numbers = numbers
            .map(|part| number(part, name.starts_with("scale")))
            .collect::<Option<Vec<_>>>()?;
        let (name, numbers) = match (name.as_str(), &numbers[..]) {
            ("translatex", &[x]) => ("translate", vec![x, 0.0]),
            ("translatey", &[y]) => ("translate", vec![0.0, y]),
            ("translate3d", &[x, y, _]) => ("translate", vec![x, y]),
            ("translatez", _) => continue,
            ("scalex", &[x]) => ("scale", vec![x, 1.0]),
            ("scaley", &[y]) => ("scale", vec![1.0, y]),
            ("rotatez", _) => ("rotate", numbers),
            ("skewx" | "skew", [_]) => ("skewX", numbers),
            ("skewy", _) => ("skewY", numbers),
            (name, _) => (name, numbers),
        };
        let numbers: Vec<String> = numbers.iter().map(f64::to_string).collect();
        plain += &format!("{name}({}) ", numbers.join(" "));
    }
    plain.parse::<Transform>().ok().filter(|_| !plain.is_empty()).map(|_| plain)
}

/// A length in pixels, an angle in degrees, or a plain number.
fn number(text: &str, is_factor: bool) -> Option<f64> {
    let (digits, unit) =
        text.split_at(text.trim_end_matches(|c: char| c.is_alphabetic() || c == '%').len());
    let size = match unit {
        "" | "px" | "deg" => 1.0,
        "%" if is_factor => 0.01,
        "in" => 96.0,
        "cm" => 96.0 / 2.54,
        "mm" => 96.0 / 25.4,
        "pt" => 96.0 / 72.0,
        "rad" => 1.0_f64.to_degrees(),
        "grad" => 0.9,
        "turn" => 360.0,
        _ => return None,
    };
    digits.parse().ok().map(|number: f64| number * size)
}
