//! What a force remembers of its bodies from step to step.

use crate::bodies::{Bodies, Rows};
use crate::{BodyId, Vector};

/// How many numbers `navigate` keeps of each body.
pub(crate) const JOURNEY: usize = 16;

/// A square of ground on which a crowd is held up.
#[derive(Clone, Copy, Debug, PartialEq, crate::Params)]
pub(crate) struct Jam {
    #[param(range = COORDINATE)]
    pub center: Vector<2>,
    #[param(range = LENGTH)]
    pub side: f32,
    /// What crossing it costs beyond plain ground, for each unit of length.
    #[param(range = between(0.0, 1e3))]
    pub delay: f32,
}

/// All that one force remembers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub memories: Memories<4>,
    pub journeys: Memories<JOURNEY>,
    pub jams: Vec<Jam>,
}

/// In order of id. A body that is not listed is remembered as zeros.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memories<const N: usize> {
    ids: Vec<BodyId>,
    values: Vec<[f32; N]>,
}

impl<const N: usize> Memories<N> {
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (BodyId, [f32; N])> {
        self.ids.iter().copied().zip(self.values.iter().copied())
    }

    pub fn get(&self, id: BodyId) -> [f32; N] {
        self.ids.binary_search(&id).map_or([0.0; N], |at| self.values[at])
    }

    /// Adds one at the end. It gives `false`, and does nothing, if that would be out of order.
    pub fn push(&mut self, id: BodyId, memory: [f32; N]) -> bool {
        let is_in_order = self.ids.last().is_none_or(|&last| last < id);
        if is_in_order {
            self.ids.push(id);
            self.values.push(memory);
        }
        is_in_order
    }

    /// Whether it is of just these rows, as it is until a body comes or goes.
    fn is_of<const D: usize>(&self, bodies: &Bodies<D>, rows: &Rows) -> bool {
        self.ids.len() == rows.len()
            && rows.runs().all(|(at, run)| are_same(&self.ids[at..][..run.len()], &bodies.id[run]))
    }

    /// Adds the memory of each of some rows to a list.
    pub fn recall<const D: usize>(
        &self,
        bodies: &Bodies<D>,
        rows: &Rows,
        list: &mut Vec<[f32; N]>,
    ) {
        if self.is_of(bodies, rows) {
            return list.extend_from_slice(&self.values);
        }
        let mut kept = self.iter().peekable();
        list.extend(rows.iter().map(|row| {
            let id = bodies.id[row];
            while kept.next_if(|entry| entry.0 < id).is_some() {}
            kept.next_if(|entry| entry.0 == id).map_or([0.0; N], |entry| entry.1)
        }));
    }

    /// Takes new memories of some rows, and leaves anything in their list. Those of other bodies are
    /// kept for as long as they live.
    pub fn update<const D: usize>(
        &mut self,
        bodies: &Bodies<D>,
        rows: &Rows,
        new: &mut Vec<[f32; N]>,
        spare: &mut Self,
    ) {
        if self.is_of(bodies, rows) {
            return std::mem::swap(&mut self.values, new);
        }
        spare.ids.clear();
        spare.values.clear();
        let mut kept = self.iter().filter(|entry| bodies.row(entry.0).is_some()).peekable();
        for (row, &memory) in rows.iter().zip(&*new) {
            let id = bodies.id[row];
            while let Some((earlier, memory)) = kept.next_if(|entry| entry.0 < id) {
                spare.push(earlier, memory);
            }
            kept.next_if(|entry| entry.0 == id);
            spare.push(id, memory);
        }
        for (later, memory) in kept {
            spare.push(later, memory);
        }
        // A swap would hand the room of the largest force to every other in turn.
        self.ids.clone_from(&spare.ids);
        self.values.clone_from(&spare.values);
    }
}

/// Compares two lists of one length, each in rising order. Where the ids have no gaps, the ends tell.
fn are_same(one: &[BodyId], other: &[BodyId]) -> bool {
    let has_no_gaps = matches!(one, [first, .., last] if last.0 - first.0 == one.len() as u64 - 1);
    one.first() == other.first() && one.last() == other.last() && (has_no_gaps || one == other)
}
