//! Changes that keep a text well formed, which changes to its bytes seldom do.

use impel::params::{Kind, Param};
use impel_scene::internal::{Section, sections};

const NUMBERS: &str = "0 1 2 3 -1 -0.0 0.5 7 60 1000 1e-45 1e-30 1e-9 1e-3 1e6 1e15 -1e15 1e30 \
                       3.4e38 1e300 4294967296 9223372036854775807 4000000000000000000";
const NAMES: &str =
    "a b c f g k m n values.k body.b.radius s s/0 s/1 e e/0 p.csv g.json e.csv d.svg s.scl s.wav";

thread_local! {
    static SECTIONS: [Vec<Section>; 2] = [2, 3].map(|d| sections(&impel_stage::loader(), d));
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count.max(1)
    }

    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<T> = items.into_iter().collect();
        let index = self.below(items.len());
        items.into_iter().nth(index)
    }
}

/// `None` leaves the change to libFuzzer.
pub fn text(text: &str, is_scene: bool, seed: u32) -> Option<String> {
    let dice = &mut Dice(seed.into());
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    match dice.below(if is_scene { 12 } else { 8 }) {
        0..4 => return None,
        4 | 5 => return extreme_number(text, dice),
        6 => {
            let copy = dice.pick(lines.clone())?;
            lines.insert(dice.below(lines.len() + 1), copy);
        }
        7 => drop(lines.remove(dice.pick(0..lines.len())?)),
        _ => SECTIONS.with(|sections| {
            declared_key(&mut lines, &sections[usize::from(text.contains("dimensions = 3"))], dice)
        })?,
    }
    Some(lines.join("\n") + "\n")
}

fn extreme_number(text: &str, dice: &mut Dice) -> Option<String> {
    let is_part = |c: char| c.is_ascii_digit() || c == '.';
    let starts = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at);
    let start = dice.pick(starts.filter(|&at| !text[..at].ends_with(is_part)))?;
    let after = text[start..].trim_start_matches(is_part);
    Some([&text[..start], dice.pick(NUMBERS.split_whitespace())?, after].concat())
}

/// Sets a key that the format declares in some table, or adds a table with its required keys.
fn declared_key(lines: &mut Vec<String>, sections: &[Section], dice: &mut Dice) -> Option<()> {
    let section = dice.pick(sections)?;
    let heading = match section.is_list {
        true => format!("[[{}]]", section.name),
        false => format!("[{}]", section.name),
    };
    let found = dice.pick((0..lines.len()).filter(|&at| lines[at] == heading));
    let Some(start) = found.filter(|_| !section.is_list || dice.below(3) > 0) else {
        let kind = dice.pick(&section.kinds);
        lines.push(heading);
        lines.extend(kind.map(|kind| format!("kind = \"{}\"", kind.name)));
        lines.extend(entries(section.keys.iter().chain(kind.iter().flat_map(|k| &k.keys)), dice));
        return Some(());
    };
    let table = start + 1
        ..(start + 1..lines.len()).find(|&at| lines[at].starts_with('[')).unwrap_or(lines.len());
    let line_of = |start: String| table.clone().find(|&at| lines[at].starts_with(&start));
    let kind = section.kinds.iter().find(|k| line_of(format!("kind = \"{}\"", k.name)).is_some());
    let key = dice.pick(section.keys.iter().chain(kind.iter().flat_map(|kind| &kind.keys)))?;
    let line = format!("{} = {}", key.name, value(&key.kind, dice)?);
    match line_of(format!("{} =", key.name)) {
        Some(at) => lines[at] = line,
        None => lines.insert(table.start, line),
    }
    Some(())
}

/// Every required key, and a few of the others.
fn entries<'a>(keys: impl Iterator<Item = &'a Param>, dice: &mut Dice) -> Vec<String> {
    let entry = |key: &Param| {
        (key.required || dice.below(8) == 0).then_some(())?;
        Some(format!("{} = {}", key.name, value(&key.kind, dice)?))
    };
    keys.filter_map(entry).collect()
}

fn value(kind: &Kind, dice: &mut Dice) -> Option<String> {
    let list = |kind: &Kind, length: usize, dice: &mut Dice| {
        let items: Option<Vec<_>> = (0..length).map(|_| value(kind, dice)).collect();
        Some(format!("[{}]", items?.join(", ")))
    };
    Some(match kind {
        Kind::Bool => (dice.below(2) == 0).to_string(),
        Kind::Integer | Kind::Number => match dice.below(20) {
            0 => format!("{{ between = {} }}", list(kind, 2, dice)?),
            1..10 => dice.below(5).to_string(),
            _ => dice.pick(NUMBERS.split_whitespace())?.to_owned(),
        },
        Kind::Target(_) if dice.below(3) == 0 => "{ nearest = \"g\" }".into(),
        Kind::Target(_) if dice.below(2) == 0 => value(&Kind::Body, dice)?,
        Kind::Vector(parts) | Kind::Target(parts) => list(&Kind::Number, *parts, dice)?,
        Kind::Choice(words) => format!("\"{}\"", dice.pick(*words)?),
        Kind::List(item) => list(item, dice.below(5), dice)?,
        Kind::Table(keys) => format!("{{ {} }}", entries(keys.iter(), dice).join(", ")),
        Kind::OneOf(kinds) => value(dice.pick(kinds)?, dice)?,
        Kind::Formula => format!("\"{}\"", dice.pick(crate::seeds::FORMULAS)?),
        Kind::Color => "\"#f80\"".into(),
        Kind::Body | Kind::Selection if dice.below(2) == 0 => dice.below(4).to_string(),
        _ => format!("\"{}\"", dice.pick(NAMES.split(' '))?),
    })
}
