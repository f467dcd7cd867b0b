//! What a force remembers of its bodies from step to step.

use super::Memory;
use crate::BodyId;
use crate::bodies::{Bodies, Rows};

/// In order of id. A body that is not listed is remembered as zeros.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memories(pub Vec<(BodyId, Memory)>);

impl Memories {
    /// The memory of each of some rows.
    pub fn recall<'a, const D: usize>(
        &'a self,
        bodies: &'a Bodies<D>,
        rows: &'a Rows,
    ) -> impl Iterator<Item = Memory> {
        let mut kept = self.0.iter().peekable();
        rows.iter().map(move |row| {
            let id = bodies.id[row];
            while kept.next_if(|entry| entry.0 < id).is_some() {}
            kept.next_if(|entry| entry.0 == id).map_or([0.0; 4], |entry| entry.1)
        })
    }

    /// Takes new memories of some rows. Those of other bodies are kept for as long as they live.
    pub fn update<const D: usize>(
        &mut self,
        bodies: &Bodies<D>,
        rows: &Rows,
        new: &[Memory],
        spare: &mut Self,
    ) {
        if self.0.len() == rows.len()
            && self.0.iter().zip(rows.iter()).all(|(entry, row)| entry.0 == bodies.id[row])
        {
            return self.0.iter_mut().zip(new).for_each(|(entry, &memory)| entry.1 = memory);
        }
        let mut kept = self.0.iter().peekable();
        let is_alive = |entry: &&(BodyId, Memory)| bodies.row(entry.0).is_some();
        spare.0.clear();
        for (row, &memory) in rows.iter().zip(new) {
            let id = bodies.id[row];
            spare
                .0
                .extend(std::iter::from_fn(|| kept.next_if(|entry| entry.0 < id)).filter(is_alive));
            kept.next_if(|entry| entry.0 == id);
            spare.0.push((id, memory));
        }
        spare.0.extend(kept.filter(is_alive));
        // A swap would hand the room of the largest force to every other in turn.
        self.0.clone_from(&spare.0);
    }
}
