//! Which body takes which place.
//!
//! The aim is the least sum of squared distances. Bodies that set out together on such paths never meet,
//! since two that did would have done better to swap. An exact answer takes cubic time, so this comes
//! close in `n log n`: it halves both sets along one line after another, pairs them off in that order,
//! and takes from several such pairings every swap that shortens the sum.

use crate::{Random, Vector};

/// Each further pairing gains less. With this many, paths are within a few percent of the shortest.
const PAIRINGS: usize = 12;

/// There are as many places as bodies.
#[derive(Default)]
pub(super) struct Matching {
    pub bodies: Vec<Vector<2>>,
    pub places: Vec<Vector<2>>,
    pub place_of: Vec<u32>,
    body_at: Vec<u32>,
}

/// A point and its number.
type Numbered = (Vector<2>, u32);

impl Matching {
    /// Takes up the places that the bodies remember, if each has one of its own.
    pub fn resume(&mut self, mut remembered: impl Iterator<Item = Option<usize>>) -> bool {
        const VACANT: u32 = u32::MAX;
        self.place_of.clear();
        self.body_at.clear();
        self.body_at.resize(self.places.len(), VACANT);
        remembered.all(|place| {
            match place.filter(|&place| self.body_at.get(place) == Some(&VACANT)) {
                Some(place) => {
                    self.body_at[place] = self.place_of.len() as u32;
                    self.place_of.push(place as u32);
                    true
                }
                None => false,
            }
        })
    }

    /// Deals the places from nothing.
    pub fn deal(&mut self, random: &mut Random) {
        self.place_of = (0..self.places.len() as u32).collect();
        self.body_at.clone_from(&self.place_of);
        let number = |points: &[Vector<2>]| Vec::from_iter(points.iter().copied().zip(0..));
        let (mut bodies, mut places) = (number(&self.bodies), number(&self.places));
        for pairing in 0..PAIRINGS {
            pair_off(&mut bodies, &mut places, random.direction(), random);
            for (&(_, body), &(_, place)) in bodies.iter().zip(&places) {
                if pairing == 0 || self.would_gain(body, place) {
                    self.swap(body, place);
                }
            }
        }
    }

    /// Offers each body one other place. Step by step, that untangles what other forces have stirred.
    pub fn untangle(&mut self, random: &mut Random) {
        let count = self.places.len() as u64;
        // Places that are close in number are close in space, so every size of shift gets its turn.
        let reach = count >> (random.bits() % u64::from(count.max(1).ilog2() + 1));
        let shift = 1 + random.bits() % reach.max(1);
        for place in 0..count {
            let (body, other) = (self.body_at[place as usize], ((place + shift) % count) as u32);
            if self.would_gain(body, other) {
                self.swap(body, other);
            }
        }
    }

    /// Whether the sum would fall if a body swapped with the one that has `place`. Written out, the change
    /// is twice this product.
    fn would_gain(&self, body: u32, place: u32) -> bool {
        let (own, holder) = (self.place_of[body as usize], self.body_at[place as usize]);
        let bodies_apart = self.bodies[body as usize] - self.bodies[holder as usize];
        bodies_apart.dot(self.places[own as usize] - self.places[place as usize]) < 0.0
    }

    fn swap(&mut self, body: u32, place: u32) {
        let (own, holder) = (self.place_of[body as usize], self.body_at[place as usize]);
        self.place_of.swap(body as usize, holder as usize);
        self.body_at.swap(own as usize, place as usize);
    }
}

/// Puts both sets in an order in which like parts of them come together.
fn pair_off(
    bodies: &mut [Numbered],
    places: &mut [Numbered],
    along: Vector<2>,
    random: &mut Random,
) {
    let half = bodies.len() / 2;
    if half == 0 {
        return;
    }
    for points in [&mut *bodies, &mut *places] {
        // No two are equal in this order, so the halves do not depend on how they are found.
        points.select_nth_unstable_by(half, |a, b| {
            a.0.dot(along).total_cmp(&b.0.dot(along)).then(a.1.cmp(&b.1))
        });
    }
    // Cuts that cross keep the parts compact, and their slant keeps the seams of two pairings apart.
    let across = (along.perpendicular() + along * random.between(-0.5, 0.5)).direction();
    pair_off(&mut bodies[..half], &mut places[..half], across, random);
    pair_off(&mut bodies[half..], &mut places[half..], across, random);
}
