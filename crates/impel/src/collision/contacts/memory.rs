//! The force that each lasting contact bore, from which the next step's solver starts.

use crate::collision::walls::Walls;
use crate::math::Hasher;
use crate::params::{Params, Value};
use crate::{BodyId, Party, Result};

#[derive(Clone, Copy, Debug)]
pub(super) struct Load {
    pub force: f32,
    /// What it did to remove overlap: a distance times a mass.
    pub push: f32,
}

/// Both lists are in rising order of key.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    pub(super) pairs: Vec<([BodyId; 2], Load)>,
    /// The key ends with the wall's piece, or the side of the bounds.
    pub(super) supports: Vec<((BodyId, Party, u32), Load)>,
}

/// Looks up keys that are asked for in rising order.
pub(super) struct Cursor<'a, K>(pub &'a [(K, Load)]);

impl<K: Ord> Cursor<'_, K> {
    #[inline(always)]
    pub fn load(&mut self, key: K) -> Option<Load> {
        while let [(first, load), rest @ ..] = self.0
            && *first <= key
        {
            self.0 = rest;
            if *first == key {
                return Some(*load);
            }
        }
        None
    }
}

#[derive(Params)]
struct Saved {
    #[param(default)]
    contacts: Vec<Contact>,
}

/// With neither `other` nor `wall`, it is with the bounds.
#[derive(Params)]
struct Contact {
    body: u64,
    other: Option<u64>,
    /// By place and not by id, since walls are numbered afresh when they are loaded.
    wall: Option<usize>,
    piece: Option<u32>,
    #[param(range = NON_NEGATIVE)]
    force: f32,
    #[param(range = NON_NEGATIVE)]
    push: f32,
}

impl Memory {
    pub fn clear(&mut self) {
        self.pairs.clear();
        self.supports.clear();
    }

    pub fn save<const D: usize>(&self, walls: &Walls<D>) -> Option<Value> {
        let contact = |body: BodyId, load: Load| Contact::new(body.0, load.force, load.push);
        let pairs = self.pairs.iter().map(|&([a, b], load)| contact(a, load).other(b.0));
        let supports = self.supports.iter().filter_map(|&((body, other, piece), load)| {
            let contact = contact(body, load).piece(piece);
            if let Party::Wall(id) = other {
                Some(contact.wall(walls.place(id)?))
            } else {
                Some(contact)
            }
        });
        let saved = Saved::new().contacts(pairs.chain(supports));
        (!saved.contacts.is_empty()).then(|| saved.to_value())
    }

    pub fn load<const D: usize>(state: &Value, walls: &Walls<D>) -> Result<Self> {
        let mut memory = Self::default();
        for Contact { body, other, wall, piece, force, push } in Saved::from_value(state)?.contacts
        {
            let load = Load { force, push };
            let party = wall
                .map_or(Some(Party::Bounds), |place| Some(Party::Wall(walls.list.get(place)?.id)));
            match (other, party) {
                (Some(other), _) => memory.pairs.push(([BodyId(body), BodyId(other)], load)),
                (None, Some(party)) => {
                    memory.supports.push(((BodyId(body), party, piece.unwrap_or(0)), load))
                }
                (None, None) => {}
            }
        }
        memory.pairs.sort_by_key(|entry| entry.0);
        memory.supports.sort_by_key(|entry| entry.0);
        Ok(memory)
    }

    pub fn hash(&self, hasher: &mut Hasher) {
        hasher.numbers(self.pairs.iter().map(|entry| entry.1.force));
    }
}
