//! What matter hands from one step to the next: the loads on its contacts, and what is asleep.

use crate::collision::Scenery;
use crate::math::{sort_by, sort_by_key};
use crate::params::{Params, Value};
use crate::{BodyId, Error, Party, Result, Vector, WallId};

/// Something that can touch: its kind in the top two bits, and its id in the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Owner(pub u64);

impl Owner {
    const ID_BITS: u32 = 62;
    const BODY: u64 = 0;
    const SPRING: u64 = 1;
    const WALL: u64 = 2;
    pub(super) const BOUNDS: Self = Self(3 << Self::ID_BITS);

    fn new(kind: u64, id: u64) -> Self {
        Self(kind << Self::ID_BITS | id)
    }

    #[inline(always)]
    pub(super) fn body(id: BodyId) -> Self {
        Self(id.0)
    }

    pub(super) fn spring(id: u64) -> Self {
        Self::new(Self::SPRING, id)
    }

    pub(super) fn wall(id: WallId) -> Self {
        Self::new(Self::WALL, id.0)
    }

    fn kind_and_id(self) -> (u64, u64) {
        (self.0 >> Self::ID_BITS, self.0 & ((1 << Self::ID_BITS) - 1))
    }

    /// What events call it, unless it is a spring.
    pub(super) fn party(self) -> Option<Party> {
        match self.kind_and_id() {
            (Self::BODY, id) => Some(Party::Body(BodyId(id))),
            (Self::SPRING, _) => None,
            (Self::WALL, id) => Some(Party::Wall(WallId(id))),
            _ => Some(Party::Bounds),
        }
    }
}

/// Which contact is meant: whose two features touch, and the number of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub owners: [Owner; 2],
    pub features: [u32; 2],
}

impl Key {
    pub const BLANK: Self = Self { owners: [Owner(0); 2], features: [0; 2] };
    /// The numbers that two plain balls have, and no other features.
    const BALLS: [u32; 2] = [u32::MAX; 2];

    #[inline(always)]
    pub(super) fn of_balls(ids: [BodyId; 2]) -> Self {
        Self { owners: ids.map(Owner::body), features: Self::BALLS }
    }

    /// Its two owners, as one number that is in the same order.
    #[inline(always)]
    fn rank(&self) -> u128 {
        u128::from(self.owners[0].0) << 64 | u128::from(self.owners[1].0)
    }

    pub(super) fn parties(self) -> impl Iterator<Item = Party> {
        self.owners.into_iter().filter_map(Owner::party)
    }
}

/// What a contact or a motor bore, from which the next step's solver starts.
#[derive(Clone, Copy, Debug, PartialEq, Params)]
#[repr(C)]
pub(crate) struct Load {
    #[param(default, range = NON_NEGATIVE)]
    pub force: f32,
    /// What it did to remove overlap: a distance times a mass.
    #[param(default, range = NON_NEGATIVE)]
    pub push: f32,
    #[param(default)]
    pub friction: Vector<3>,
    /// Against rolling, or from a motor.
    #[param(default)]
    pub torque: Vector<3>,
    /// It tells which side of a line something is on, even if that has been pressed through.
    #[param(default)]
    pub normal: Vector<3>,
}

impl Load {
    pub const NONE: Self = Self {
        force: 0.0,
        push: 0.0,
        friction: Vector::ZERO,
        torque: Vector::ZERO,
        normal: Vector::ZERO,
    };

    pub(super) fn is_worth_keeping(&self) -> bool {
        let sum = self.force + self.push + self.friction.length_squared();
        let turning = self.torque.length_squared();
        (self.force > 0.0 || turning > 0.0) && (sum + turning).is_finite()
    }
}

/// An island that is asleep.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rest {
    /// In order of id.
    pub bodies: Vec<BodyId>,
    /// A hash of all that its next step would depend on. It wakes when that changes.
    pub fingerprint: u64,
}

/// Each list is in rising order. How the loads are shared among the three changes no result.
#[derive(Clone, Debug, Default)]
pub(crate) struct Carried {
    /// Those between two plain balls.
    pub(super) pairs: Vec<(Key, Load)>,
    pub(super) others: Vec<(Key, Load)>,
    /// Those of sleeping islands, which are kept apart so that a step need not copy them.
    pub(super) dormant: Vec<(Key, Load)>,
    pub rests: Vec<Rest>,
    /// For how many steps each island has been still, by its body of lowest id.
    pub stillness: Vec<(BodyId, u32)>,
}

#[derive(Params)]
struct Saved {
    #[param(default)]
    contacts: Vec<SavedLoad>,
    #[param(default)]
    asleep: Vec<SavedRest>,
    #[param(default)]
    still: Vec<SavedStillness>,
}

#[derive(Params)]
struct SavedLoad {
    /// For each of the two features: its owner's kind and id, and its own number. A wall goes by its
    /// place, since walls are numbered afresh when they are loaded.
    key: Vec<u64>,
    #[param(flatten)]
    load: Load,
}

#[derive(Params)]
struct SavedRest {
    bodies: Vec<u64>,
    fingerprint: u64,
}

#[derive(Params)]
struct SavedStillness {
    body: u64,
    steps: u32,
}

impl Carried {
    pub fn clear(&mut self) {
        if !(self.rests.is_empty() && self.stillness.is_empty() && self.loads().next().is_none()) {
            *self = Self::default();
        }
    }

    fn loads(&self) -> impl Iterator<Item = (Key, Load)> {
        self.pairs.iter().chain(&self.others).chain(&self.dormant).copied()
    }

    pub fn sorted_loads(&self) -> Vec<(Key, Load)> {
        let mut loads = Vec::from_iter(self.loads());
        sort_loads(&mut loads);
        loads
    }

    /// Takes the loads of a saved world, after its `rests`.
    pub fn take_loads(&mut self, mut loads: Vec<(Key, Load)>) {
        sort_loads(&mut loads);
        loads.dedup_by_key(|entry| entry.0);
        let mut sleepers = Vec::from_iter(self.rests.iter().flat_map(|rest| &rest.bodies));
        sort_by(&mut sleepers, Ord::cmp);
        for entry in loads {
            let is_asleep =
                |party| matches!(party, Party::Body(id) if sleepers.binary_search(&&id).is_ok());
            match entry.0 {
                key if key.parties().any(is_asleep) => self.dormant.push(entry),
                Key { features: Key::BALLS, .. } => self.pairs.push(entry),
                _ => self.others.push(entry),
            }
        }
        sort_by_key(&mut self.stillness, |entry| entry.0);
    }

    #[inline(always)]
    pub(super) fn pair_load(&self, number: u32) -> Option<&Load> {
        let dormant = || self.dormant.get(number as usize - self.pairs.len());
        self.pairs.get(number as usize).or_else(dormant).map(|entry| &entry.1)
    }

    /// The load on any contact but one between plain balls.
    pub(super) fn find(&self, key: Key) -> Option<Load> {
        [&self.others, &self.dormant].into_iter().find_map(|list| {
            list.binary_search_by_key(&key, |entry| entry.0).ok().map(|place| list[place].1)
        })
    }

    pub fn is_asleep(&self, id: BodyId) -> bool {
        self.rests.iter().any(|rest| rest.bodies.binary_search(&id).is_ok())
    }

    pub fn save<const D: usize>(&self, scenery: &Scenery<D>) -> Option<Value> {
        let numbers = |owner: Owner, feature: u32| match owner.kind_and_id() {
            (Owner::WALL, id) => {
                Some([Owner::WALL, scenery.walls.place(WallId(id))? as u64, feature.into()])
            }
            (kind, id) => Some([kind, id, feature.into()]),
        };
        let contacts = self.sorted_loads().into_iter().filter_map(|(key, load)| {
            let [first, second] = [0, 1].map(|end| numbers(key.owners[end], key.features[end]));
            Some(SavedLoad { key: [first?, second?].concat(), load })
        });
        let asleep = self.rests.iter().map(|rest| SavedRest {
            bodies: rest.bodies.iter().map(|id| id.0).collect(),
            fingerprint: rest.fingerprint,
        });
        let still = self.stillness.iter().map(|&(id, steps)| SavedStillness::new(id.0, steps));
        let saved = Saved::new().contacts(contacts).asleep(asleep).still(still);
        let is_empty =
            saved.contacts.is_empty() && saved.asleep.is_empty() && saved.still.is_empty();
        (!is_empty).then(|| saved.to_value())
    }

    pub fn load<const D: usize>(state: &Value, scenery: &Scenery<D>) -> Result<Self> {
        let saved = Saved::from_value(state)?;
        let rests = saved.asleep.into_iter().map(|SavedRest { bodies, fingerprint }| Rest {
            bodies: bodies.into_iter().map(BodyId).collect(),
            fingerprint,
        });
        let stillness = saved.still.iter().map(|it| (BodyId(it.body), it.steps)).collect();
        let mut carried = Self { rests: rests.collect(), stillness, ..Self::default() };
        let owner = |kind: u64, id: u64| match kind {
            Owner::WALL => Some(Owner::wall(scenery.walls.list.get(usize::try_from(id).ok()?)?.id)),
            _ => Some(Owner::new(kind, id)),
        };
        let mut loads = Vec::new();
        for (index, SavedLoad { key, load }) in saved.contacts.into_iter().enumerate() {
            let [kind, id, feature, other_kind, other_id, other_feature] = key[..] else {
                return Err(Error::invalid("must be six numbers")
                    .at("key")
                    .at(index)
                    .at("contacts"));
            };
            let owners = owner(kind, id).zip(owner(other_kind, other_id));
            let features = [feature as u32, other_feature as u32];
            loads.extend(owners.map(|owners| (Key { owners: owners.into(), features }, load)));
        }
        carried.take_loads(loads);
        Ok(carried)
    }
}

pub(super) fn sort_loads(loads: &mut [(Key, Load)]) {
    sort_by(loads, |a, b| a.0.cmp(&b.0));
}

/// The number of a load that was not carried.
pub(super) const NO_LOAD: u32 = u32::MAX;

/// Finds the loads between plain balls, which must be asked for in rising order.
pub(super) struct PairCursor<'a> {
    carried: &'a Carried,
    /// Its place among the pairs, and among the dormant loads.
    next: [usize; 2],
}

impl<'a> PairCursor<'a> {
    pub fn new(carried: &'a Carried) -> Self {
        Self { carried, next: [0; 2] }
    }

    /// The number for [`Carried::pair_load`], or [`NO_LOAD`] if it has none.
    #[inline(always)]
    pub fn find(&mut self, key: Key) -> u32 {
        let (mut before, mut number) = (0, NO_LOAD);
        for (list, next) in
            [&self.carried.pairs, &self.carried.dormant].into_iter().zip(&mut self.next)
        {
            while let Some((entry, _)) = list.get(*next) {
                let is_found = (entry.rank() == key.rank()) & (entry.features == key.features);
                if (entry.rank() <= key.rank()) & !is_found {
                    *next += 1;
                    continue;
                }
                // Either is as likely, so a branch would often be guessed wrong.
                number = std::hint::select_unpredictable(is_found, (before + *next) as u32, number);
                *next += usize::from(is_found);
                break;
            }
            before += list.len();
        }
        number
    }
}

/// Puts a list in order, of which the part before `middle` and the rest are each in order already.
pub(super) fn merge_loads(loads: &mut [(Key, Load)], middle: usize, spare: &mut Vec<(Key, Load)>) {
    spare.clear();
    spare.extend_from_slice(if middle > 0 { &loads[middle..] } else { &[] });
    let mut earlier = middle;
    while let Some(&later) = spare.last() {
        let end = earlier + spare.len() - 1;
        if earlier > 0 && loads[earlier - 1].0 > later.0 {
            earlier -= 1;
            loads[end] = loads[earlier];
        } else {
            loads[end] = later;
            spare.pop();
        }
    }
}
