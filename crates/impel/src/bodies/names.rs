//! Bodies' names. A series such as `rope/0`, `rope/1`, … on consecutive ids is one entry, so that a
//! million named boids cost no memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::BodyId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// By first id.
    runs: BTreeMap<u64, Run>,
    /// For each stem, the first id of each run, by its first number.
    stems: BTreeMap<Arc<str>, BTreeMap<Option<u64>, u64>>,
}

#[derive(Clone, Debug)]
struct Run {
    stem: Arc<str>,
    /// The number after the first body's slash; none for a name on its own.
    number: Option<u64>,
    len: u64,
}

/// Splits `rope/12` into its stem and number, if writing them again gives the same text.
fn split(name: &str) -> (&str, Option<u64>) {
    let numbered = name.rsplit_once('/').and_then(|(stem, digits)| {
        let plain = digits.len() < 19 && digits.bytes().all(|byte| byte.is_ascii_digit());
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
        self.add_run(id.0, Run { stem, number, len: 1 });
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
        self.add_run(id.0 + 1, Run { stem: run.stem.clone(), number, len: run.len - before - 1 });
        self.add_run(first, Run { len: before, ..run });
    }

    /// Names to suggest for a misspelt one: the ends of each series.
    pub fn examples(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let runs = self.runs.values().take(10_000);
        runs.flat_map(|run| [run.name(0), run.name(run.len - 1)].into_iter().take(run.len as usize))
    }

    fn run_of(&self, id: BodyId) -> Option<(u64, &Run)> {
        let (&first, run) = self.runs.range(..=id.0).next_back()?;
        (id.0 - first < run.len).then_some((first, run))
    }

    fn add_run(&mut self, first: u64, run: Run) {
        if run.len > 0 {
            self.stems.entry(run.stem.clone()).or_default().insert(run.number, first);
            self.runs.insert(first, run);
        }
    }
}

impl Run {
    fn name(&self, place: u64) -> Cow<'_, str> {
        match self.number {
            Some(start) => format!("{}/{}", self.stem, start + place).into(),
            None => Cow::Borrowed(&self.stem),
        }
    }
}
