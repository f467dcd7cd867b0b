//! Bodies' names. A series such as `rope/0`, `rope/1`, … on consecutive ids is one entry, so that a
//! million named boids cost no memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::BodyId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// By first id.
    runs: BTreeMap<u64, NameRun>,
    /// For each stem, the first id of each run, by its first number.
    stems: BTreeMap<Arc<str>, BTreeMap<Option<u64>, u64>>,
}

#[derive(Clone, Debug)]
pub(crate) struct NameRun {
    pub stem: Arc<str>,
    /// The number after the first body's slash; none for a name on its own.
    pub number: Option<u64>,
    pub len: u64,
}

/// The most digits in the number of a series, so that counting on from it cannot overflow.
const DIGITS: u32 = 18;

/// Splits `rope/12` into its stem and number, if writing them again gives the same text.
fn split(name: &str) -> (&str, Option<u64>) {
    let numbered = name.rsplit_once('/').and_then(|(stem, digits)| {
        let plain =
            digits.len() <= DIGITS as usize && digits.bytes().all(|byte| byte.is_ascii_digit());
        let number =
            digits.parse().ok().filter(|_| plain && (digits == "0" || !digits.starts_with('0')));
        Some((stem, Some(number?)))
    });
    numbered.unwrap_or((name, None))
}

impl Names {
    pub fn find(&self, name: &str) -> Option<BodyId> {
        let (stem, number) = split(name);
        let (&start, &first) = self.stems.get(stem)?.range(..=number).next_back()?;
        let place = match (start, number) {
            (None, None) => 0,
            (start, number) => number? - start?,
        };
        (place < self.runs[&first].len).then_some(BodyId(first + place))
    }

    pub fn of(&self, id: BodyId) -> Option<Cow<'_, str>> {
        let (first, run) = self.run_of(id)?;
        Some(run.name(id.0 - first))
    }

    /// Names a body that has no name, with one that is free.
    pub fn insert(&mut self, id: BodyId, name: &str) {
        let (stem, number) = split(name);
        if let Some((first, run)) = self.runs.range_mut(..id.0).next_back()
            && first + run.len == id.0
            && number.is_some()
            && run.number.map(|start| start + run.len) == number
            && *run.stem == *stem
        {
            run.len += 1;
            return;
        }
        let stem =
            self.stems.get_key_value(stem).map_or_else(|| stem.into(), |(stem, _)| stem.clone());
        self.add_run(id.0, NameRun { stem, number, len: 1 });
    }

    pub fn remove(&mut self, id: BodyId) {
        let Some((first, run)) = self.run_of(id).map(|(first, run)| (first, run.clone())) else {
            return;
        };
        self.runs.remove(&first);
        if let Some(starts) = self.stems.get_mut(&run.stem) {
            starts.remove(&run.number);
            if starts.is_empty() {
                self.stems.remove(&run.stem);
            }
        }
        let before = id.0 - first;
        let number = run.number.map(|start| start + before + 1);
        self.add_run(
            id.0 + 1,
            NameRun { stem: run.stem.clone(), number, len: run.len - before - 1 },
        );
        self.add_run(first, NameRun { len: before, ..run });
    }

    /// Each run, after its first id.
    pub fn runs(&self) -> impl Iterator<Item = (u64, &NameRun)> {
        self.runs.iter().map(|(&first, run)| (first, run))
    }

    /// Adds a run after all the others, unless a name in it is taken or is one that [`split`] would
    /// cut elsewhere. Returns whether it did.
    pub fn append(&mut self, first: u64, run: NameRun) -> bool {
        let is_sound = match run.number {
            Some(start) => start.saturating_add(run.len) <= 10_u64.pow(DIGITS),
            None => run.len == 1 && !run.stem.is_empty() && split(&run.stem).1.is_none(),
        };
        let is_last =
            self.runs.last_key_value().is_none_or(|(start, last)| start + last.len <= first);
        let is_free = is_sound && is_last && !self.has_any_of(&run);
        if is_free {
            self.add_run(first, run);
        }
        is_free
    }

    fn has_any_of(&self, run: &NameRun) -> bool {
        let end = run.number.map(|start| start + run.len - 1);
        let before = self.stems.get(&run.stem).and_then(|starts| starts.range(..=end).next_back());
        before.is_some_and(|(start, first)| {
            start.map(|start| start + self.runs[first].len - 1) >= run.number
        })
    }

    /// Names to suggest for a misspelt one: the ends of each series.
    pub fn examples(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let runs = self.runs.values().take(10_000);
        runs.flat_map(|run| [run.name(0), run.name(run.len - 1)].into_iter().take(run.len as usize))
    }

    fn run_of(&self, id: BodyId) -> Option<(u64, &NameRun)> {
        let (&first, run) = self.runs.range(..=id.0).next_back()?;
        (id.0 - first < run.len).then_some((first, run))
    }

    fn add_run(&mut self, first: u64, run: NameRun) {
        if run.len > 0 {
            self.stems.entry(run.stem.clone()).or_default().insert(run.number, first);
            self.runs.insert(first, run);
        }
    }
}

impl NameRun {
    fn name(&self, place: u64) -> Cow<'_, str> {
        match self.number {
            Some(start) => format!("{}/{}", self.stem, start + place).into(),
            None => Cow::Borrowed(&self.stem),
        }
    }
}
