//! The force that each lasting contact bore, from which the next step's solver starts.

use crate::collision::walls::Walls;
use crate::math::{Hasher, sort_by_key};
use crate::params::{Params, Value};
use crate::{BodyId, Party, Result, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bearing {
    pub force: f32,
    /// What it did to remove overlap: a distance times a mass.
    pub push: f32,
}

/// What a wall bore.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    pub bearing: Bearing,
    /// The force of its friction.
    pub friction: Vector<3>,
    /// Where it stood before a sort, which keeps those with one key in their order.
    place: u32,
}

impl Support {
    pub const fn new(bearing: Bearing, friction: Vector<3>) -> Self {
        Self { bearing, friction, place: 0 }
    }
}

/// Both lists are in rising order of key.
#[derive(Clone, Debug, Default)]
pub(crate) struct ContactCache {
    pub pairs: Vec<([BodyId; 2], Bearing)>,
    /// The key ends with the wall's piece, or the side of the bounds. It comes twice for a body that
    /// touches one piece on both sides of a seam.
    pub supports: Vec<((BodyId, Party, u32), Support)>,
}

/// Looks up keys that are asked for in rising order.
pub(super) struct Cursor<'a, K, V>(pub &'a [(K, V)]);

impl<K: Ord, V: Copy> Cursor<'_, K, V> {
    #[inline(always)]
    pub fn find(&mut self, key: K) -> Option<V> {
        while let [(first, value), rest @ ..] = self.0
            && *first <= key
        {
            self.0 = rest;
            if *first == key {
                return Some(*value);
            }
        }
        None
    }
}

#[derive(Params)]
struct Saved {
    #[param(default)]
    contacts: Vec<SavedContact>,
}

/// With neither `other` nor `wall`, it is with the bounds.
#[derive(Params)]
struct SavedContact {
    body: u64,
    other: Option<u64>,
    /// By place and not by id, since walls are numbered afresh when they are loaded.
    wall: Option<usize>,
    piece: Option<u32>,
    #[param(range = NON_NEGATIVE)]
    force: f32,
    #[param(range = NON_NEGATIVE)]
    push: f32,
    #[param(default)]
    friction: Vector<3>,
}

impl ContactCache {
    pub fn clear(&mut self) {
        self.pairs.clear();
        self.supports.clear();
    }

    /// Adds the contacts of another working copy. Returns whether there were any, since
    /// those of more than one must then be [sorted](Self::sort).
    pub fn extend(&mut self, other: &Self) -> bool {
        self.pairs.extend_from_slice(&other.pairs);
        self.supports.extend_from_slice(&other.supports);
        !(other.pairs.is_empty() && other.supports.is_empty())
    }

    pub fn sort(&mut self) {
        self.pairs.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.force.total_cmp(&a.1.force)));
        self.pairs.dedup_by_key(|entry| entry.0);
        self.supports.iter_mut().zip(0..).for_each(|(entry, place)| entry.1.place = place);
        sort_by_key(&mut self.supports, |(key, support)| (*key, support.place));
    }

    pub fn save<const D: usize>(&self, walls: &Walls<D>) -> Option<Value> {
        let contact =
            |body: BodyId, bearing: Bearing| SavedContact::new(body.0, bearing.force, bearing.push);
        let pairs = self.pairs.iter().map(|&([a, b], bearing)| contact(a, bearing).other(b.0));
        let supports = self.supports.iter().filter_map(|&((body, other, piece), support)| {
            let contact = contact(body, support.bearing).piece(piece).friction(support.friction);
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
        let mut cache = Self::default();
        for SavedContact { body, other, wall, piece, force, push, friction } in
            Saved::from_value(state)?.contacts
        {
            let bearing = Bearing { force, push };
            let party = wall
                .map_or(Some(Party::Bounds), |place| Some(Party::Wall(walls.list.get(place)?.id)));
            match (other, party) {
                (Some(other), _) => cache.pairs.push(([BodyId(body), BodyId(other)], bearing)),
                (None, Some(party)) => cache.supports.push((
                    (BodyId(body), party, piece.unwrap_or(0)),
                    Support::new(bearing, friction),
                )),
                (None, None) => {}
            }
        }
        cache.sort();
        Ok(cache)
    }

    pub fn hash(&self, hasher: &mut Hasher) {
        hasher.numbers(self.pairs.iter().map(|entry| entry.1.force));
    }
}
