//! Text as lines, in a font of single strokes. It takes 2 kB, where an outline font takes hundreds.
//!
//! `letters.txt` has a row for each letter: the letter, a space, and its strokes with `;` between them. A
//! stroke is a list of points `x,y`. One that starts with `~` is the corner that a curve cuts: if that is a
//! right angle, by a quarter of an ellipse. Capitals stand from 0 to 12, and small letters from 0 to 8.

use super::places::Line;
use crate::math::max;
use crate::{Error, ErrorKind, Result, Vector};

const LETTERS: &str = include_str!("letters.txt");

/// Each accent as a combining mark, the letters that have it, those without it, and its strokes about the
/// middle of the top of a letter.
const ACCENTS: [(char, &str, &str, &str); 7] = [
    ('\u{301}', "áéíóúýćńśźÁÉÍÓÚÝĆŃŚŹ", "aeiouycnszAEIOUYCNSZ", "-1,3 1.5,5"),
    ('\u{300}', "àèìòùÀÈÌÒÙ", "aeiouAEIOU", "1,3 -1.5,5"),
    ('\u{302}', "âêîôûÂÊÎÔÛ", "aeiouAEIOU", "-2,3 0,5 2,3"),
    ('\u{30c}', "čěňřšžČĚŇŘŠŽ", "cenrszCENRSZ", "-2,5 0,3 2,5"),
    ('\u{308}', "äëïöüÿÄËÏÖÜ", "aeiouyAEIOU", "-2,3.5 -2,4;2,3.5 2,4"),
    ('\u{303}', "ãñõÃÑÕ", "anoANO", "-3,3 ~-2,5.5 0,4 ~2,2.5 3,5"),
    ('\u{30a}', "åůÅŮ", "auAU", "0,3 ~-1.5,3 -1.5,4.5 ~-1.5,6 0,6 ~1.5,6 1.5,4.5 ~1.5,3 0,3"),
];
/// The same for the cedilla, which hangs from the middle of the foot.
const CEDILLA: (char, &str, &str, &str) = ('\u{327}', "çşÇŞ", "csCS", "0,0 1,-2.5 -1,-4");
/// Signs that word processors put in, and the plain ones that stand for them.
const STAND_INS: (&str, &str) = ("‘’“”–—❤\u{a0}\t", "''\"\"--♥  ");

/// In the font's units.
const CAPITAL_HEIGHT: f32 = 12.0;
const SMALL_HEIGHT: f32 = 8.0;
const LETTER_GAP: f32 = 4.0;
const SPACE_WIDTH: f32 = 3.0;
const LINE_HEIGHT: f32 = 20.0;
/// The width of a stroke, for each unit of a capital's height: a bold face, in which `e` is still open.
pub(super) const THICKNESS: f32 = 0.18;
/// More could not be read, even from a million bodies.
const MOST_LETTERS: usize = 10_000;

/// The strokes of one letter, and of any accent.
struct Glyph {
    letter: char,
    strokes: &'static str,
    accent: Option<&'static str>,
}

fn counterpart(letter: char, from: &str, to: &str) -> Option<char> {
    to.chars().nth(from.chars().position(|own| own == letter)?)
}

/// The glyphs of one line of text.
fn glyphs(line: &str) -> Result<Vec<Glyph>> {
    let accents = || ACCENTS.iter().chain([&CEDILLA]);
    let mut glyphs: Vec<Glyph> = Vec::new();
    // The selector only asks for a heart in colour.
    for given in line.chars().filter(|&letter| letter != '\u{fe0f}') {
        if let (Some(mark), Some(last)) =
            (accents().find(|mark| mark.0 == given), glyphs.last_mut())
        {
            last.accent = Some(mark.3);
            continue;
        }
        let accented =
            accents().find_map(|mark| Some((counterpart(given, mark.1, mark.2)?, mark.3)));
        let plain = accented.map(|found| found.0).or(counterpart(given, STAND_INS.0, STAND_INS.1));
        let letter = plain.unwrap_or(given);
        let strokes = LETTERS.lines().find_map(|row| row.strip_prefix(letter));
        let Some(strokes) = strokes.or((letter == ' ').then_some("")) else {
            let help =
                "it has Latin letters, digits and common signs. For others, give outlines as `svg`";
            return Err(Error::invalid(format!("the font has no `{given}`")).with_help(help));
        };
        glyphs.push(Glyph { letter, strokes, accent: accented.map(|found| found.1) });
    }
    Ok(glyphs)
}

pub(super) fn check(text: &str) -> Result<()> {
    if text.chars().nth(MOST_LETTERS).is_some() {
        return Err(Error::new(ErrorKind::Limit, format!("is limited to {MOST_LETTERS} letters")));
    }
    let mut has_ink = false;
    for line in text.lines() {
        has_ink |= glyphs(line)?.iter().any(|glyph| !glyph.strokes.is_empty());
    }
    has_ink.then_some(()).ok_or_else(|| Error::invalid("needs at least one letter"))
}

/// The strokes of a checked text. Its capitals are 1 high, and each of its lines is centred.
pub(super) fn lines(text: &str) -> Vec<Line> {
    let mut all: Vec<Line> = Vec::new();
    let mut baseline = 0.5 * (LINE_HEIGHT * (text.lines().count() - 1) as f32 - CAPITAL_HEIGHT);
    for line in text.lines() {
        let (first, mut pen) = (all.len(), 0.0);
        for glyph in glyphs(line).unwrap_or_default() {
            pen += glyph.draw(pen, &mut all) + LETTER_GAP;
        }
        let shift = Vector::from([-0.5 * (pen - LETTER_GAP), baseline]);
        all[first..]
            .iter_mut()
            .flatten()
            .for_each(|point| *point = (*point + shift) / CAPITAL_HEIGHT);
        baseline -= LINE_HEIGHT;
    }
    all
}

impl Glyph {
    /// Adds its strokes, starting at the x of `pen`, and gives its width.
    fn draw(&self, pen: f32, lines: &mut Vec<Line>) -> f32 {
        let first = lines.len();
        trace(self.strokes, [pen, 0.0].into(), lines);
        let right = lines[first..].iter().flatten().map(|point| point.x()).reduce(max);
        let width = right.map_or(SPACE_WIDTH, |right| right - pen);
        if let Some(accent) = self.accent {
            if self.letter == 'i' {
                // The accent takes the place of the dot.
                lines.pop();
            }
            let height = match self.letter.is_ascii_lowercase() {
                _ if accent == CEDILLA.3 => 0.0,
                true => SMALL_HEIGHT,
                false => CAPITAL_HEIGHT,
            };
            trace(accent, [pen + 0.5 * width, height].into(), lines);
        }
        width
    }
}

fn trace(strokes: &str, origin: Vector<2>, lines: &mut Vec<Line>) {
    /// A quarter circle in this many pieces strays by 0.5% of its radius.
    const PIECES: u8 = 8;
    for stroke in strokes.split_terminator(';') {
        let (mut line, mut corner) = (Line::new(), None);
        for word in stroke.split_ascii_whitespace() {
            let mut parts = word.trim_start_matches('~').split(',').flat_map(str::parse::<f64>);
            let point = origin + Vector::from_fn(|_| parts.next().unwrap_or(0.0) as f32);
            if word.starts_with('~') {
                corner = Some(point);
                continue;
            }
            if let (Some(corner), Some(&start)) = (corner.take(), line.last()) {
                // A quadratic curve whose corner has this weight is a conic.
                line.extend((1..PIECES).map(|piece| {
                    let t = f32::from(piece) / f32::from(PIECES);
                    let weights =
                        [(1.0 - t) * (1.0 - t), std::f32::consts::SQRT_2 * t * (1.0 - t), t * t];
                    (start * weights[0] + corner * weights[1] + point * weights[2])
                        / weights.iter().sum::<f32>()
                }));
            }
            line.push(point);
        }
        lines.push(line);
    }
}
