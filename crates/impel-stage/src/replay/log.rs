//! What has been done to a stage since it started.

use std::collections::BTreeMap;
use std::sync::Arc;

use impel_scene::internal::{named_files, named_files_of};
use impel_scene::{Files, Scene, Source};

use super::{Entry, Replay, Splice};

/// Entries are sealed this many at a time, so that the clones in a timeline share them.
const CHUNK: usize = 256;
/// The fewest steps between two hashes.
const HASH_GAP: u64 = 60;

/// It grows with input alone, so a run that nobody touches takes no memory.
#[derive(Clone)]
pub(crate) struct Log {
    start: Source,
    /// The text that the next edit is recorded against.
    edited: Source,
    /// The files that the edits so far have named. Any others that are at hand may be private.
    named: BTreeMap<String, Arc<[u8]>>,
    sealed: Vec<Arc<[(u64, Entry)]>>,
    open: Vec<(u64, Entry)>,
    /// The step from which a hash is due, once there has been input.
    hash_due: Option<u64>,
}

impl Log {
    pub fn new(start: Source) -> Self {
        Self {
            edited: start.clone(),
            start,
            named: BTreeMap::new(),
            sealed: Vec::new(),
            open: Vec::new(),
            hash_due: None,
        }
    }

    pub fn add(&mut self, step: u64, entry: Entry) {
        self.hash_due = match entry {
            Entry::Hash(_) => None,
            _ => self.hash_due.or(Some(step + HASH_GAP)),
        };
        self.open.push((step, entry));
        if self.open.len() == CHUNK {
            self.sealed.push(std::mem::take(&mut self.open).into());
        }
    }

    pub fn add_edit(&mut self, step: u64, edited: &Scene) {
        let source = edited.source().clone();
        self.add(step, Entry::Edit(Splice::between(self.edited.text(), source.text())));
        self.named.extend(named_files_of(edited));
        self.edited = source;
    }

    pub fn wants_hash(&self, step: u64) -> bool {
        self.hash_due.is_some_and(|due| step >= due)
    }

    /// The replay of a run that has reached `hash` after `steps`.
    pub fn replay(&self, steps: u64, hash: Option<u64>) -> Replay {
        let entries = self.sealed.iter().flat_map(|chunk| chunk.iter()).chain(&self.open).cloned();
        let named = self.named.clone().into_iter().chain(named_files(&self.start));
        let files = named.fold(Files::new(), |files, (name, bytes)| files.with(name, bytes));
        Replay {
            format: super::file::FORMAT,
            source: self.start.clone().with_files(files),
            release: env!("CARGO_PKG_VERSION").to_owned(),
            entries: entries.chain(hash.map(|hash| (steps, Entry::Hash(hash)))).collect(),
            steps,
        }
    }
}
