//! Picks the neighbours that each of eight bodies would meet soonest.

use fearless_simd::{Simd, i32x8, mask32x8, prelude::*};

use super::agent::Peer;
use super::block::Group;
use super::crowd::{Crowd, Tier};
use crate::exec::apart;
use crate::math::{LANES, Wide, greatest, sort_by};
use crate::spatial::{Block, Candidates, Entry, SHORTLIST};

/// The neighbours that a body minds. A disc can touch six of its own size, and a ball twelve.
const FEW: usize = 6;
const MOST: usize = 12;
/// A key is a time whose lowest bits have been replaced by the neighbour's place in the list.
const PLACE_BITS: u32 = 14;
const MOST_LISTED: usize = 1 << PLACE_BITS;
/// A body looks at only a sample of more than this many of its own tier, so that a heap cannot stall a step.
const MOST_SEEN: usize = 2048;
const NOBODY: i32 = i32::MAX;
/// A neighbour counts as closing at this share of the body's pace, besides its true speed. So those who
/// are all but touching always count, since the body may be turned toward them.
const WARINESS: f32 = 0.3;

pub(super) struct Threats<S: Simd> {
    /// For each lane, the soonest first. Positive numbers are in the same order as their bits.
    keys: [i32x8<S>; MOST],
}

impl<S: Simd> Threats<S> {
    /// `listed` is filled with the rows that the keys refer to.
    #[inline(always)]
    pub fn find<const D: usize>(
        group: &Group<S, D>,
        (crowd, own): (&Crowd<D>, usize),
        (bodies, candidates): (&[Entry<D>], &mut Candidates),
        peers: &[Peer<D>],
        (listed, shortlist): (&mut Vec<u32>, &mut [u32; SHORTLIST]),
    ) -> Self {
        let (block, tiers) = (&group.block, crowd.tiers());
        let mut threats = Self { keys: [i32x8::splat(block.simd, NOBODY); MOST] };
        listed.clear();
        listed.reserve(MOST_SEEN);
        for (number, tier) in tiers.iter().enumerate() {
            let (first, reach) = (listed.len(), tiers[own].reach[number]);
            if reach == 0.0 {
                continue;
            } else if number == own {
                apart!(block.simd, list_own(block, tier, candidates, listed, shortlist));
            } else {
                list_other(tier, bodies, reach, listed);
            }
            listed.truncate(MOST_LISTED);
            let search = (first, reach, block.is_at_seam || number != own);
            if D == 2 && !crowd.minds_many {
                apart!(block.simd, threats.rank::<D, FEW>(group, peers, listed, search));
            } else {
                apart!(block.simd, threats.rank::<D, MOST>(group, peers, listed, search));
            }
        }
        threats
    }

    #[inline(always)]
    fn rank<const D: usize, const KEPT: usize>(
        &mut self,
        group: &Group<S, D>,
        peers: &[Peer<D>],
        listed: &[u32],
        (first, reach, may_wrap): (usize, f32, bool),
    ) {
        let Group { block, aim, radius, heeds, .. } = group;
        let simd = block.simd;
        let wariness = group.pace * WARINESS;
        let nobody = i32x8::splat(simd, NOBODY);
        let mut keys = self.keys;
        for (&row, place) in listed[first..].iter().zip(first as i32..) {
            let other = &peers[row as usize];
            let offset = Wide::splat(simd, other.position) - block.position;
            let offset = if may_wrap { block.shortest(offset) } else { offset };
            let squared = offset.dot(offset);
            let distance = squared.sqrt();
            let own = greatest(aim.dot(offset), block.velocity.dot(offset));
            let closing = greatest(own - Wide::splat(simd, other.velocity).dot(offset), 0.0);
            // The distance is added so that, of those that overlap, the deepest comes first.
            let gap = greatest(distance - (*radius + other.radius), distance * 1e-3);
            let seconds = greatest(gap * distance / (closing + wariness * distance), 0.0);
            let is_minded = !((*heeds & other.seen).simd_eq(0) | block.row.simd_eq(row));
            let key = (seconds.bitcast::<i32x8<S>>() & (-1 << PLACE_BITS)) | place;
            let mut carried = (is_minded & squared.simd_lt(reach * reach)).select(key, nobody);
            for kept in &mut keys[..KEPT] {
                (*kept, carried) = (kept.min(carried), kept.max(carried));
            }
        }
        self.keys = keys;
    }

    /// How many the busiest lane has.
    #[inline(always)]
    pub fn len(&self) -> usize {
        let mut len = 0;
        while len < MOST && self.keys[len].simd_lt(NOBODY).any_true() {
            len += 1;
        }
        len
    }

    /// The row of each lane's threat of some rank, and which lanes have one. The rest get any row.
    #[inline(always)]
    pub fn rows(&self, rank: usize, listed: &[u32]) -> ([u32; LANES], mask32x8<S>) {
        let key = self.keys[rank];
        let is_somebody = key.simd_lt(NOBODY);
        let places = is_somebody
            .select(key & (MOST_LISTED as i32 - 1), i32x8::splat(key.simd, 0))
            .to_array();
        let mut rows = [0; LANES];
        for lane in 0..LANES {
            rows[lane] = listed[places[lane] as usize];
        }
        (rows, is_somebody)
    }
}

/// Lists those of a block's own tier that are within reach of any of its bodies.
#[inline(always)]
fn list_own<S: Simd, const D: usize>(
    block: &Block<S, D>,
    tier: &Tier<D>,
    candidates: &mut Candidates,
    listed: &mut Vec<u32>,
    shortlist: &mut [u32; SHORTLIST],
) {
    let entries = &tier.grid.entries[..];
    let stride = candidates.total.div_ceil(MOST_SEEN).max(1);
    candidates.rewind(0, stride);
    while !candidates.is_spent() {
        let kept = candidates.sift(block, &tier.grid, shortlist);
        listed.extend(shortlist[..kept].iter().map(|&at| entries[at as usize].row));
    }
}

/// Lists those of another tier that are within reach of any of some bodies.
fn list_other<const D: usize>(
    tier: &Tier<D>,
    bodies: &[Entry<D>],
    reach: f32,
    listed: &mut Vec<u32>,
) {
    if tier.grid.entries.len() <= LANES {
        return listed.extend(tier.grid.entries.iter().map(|entry| entry.row));
    }
    let first = listed.len();
    for body in bodies {
        let is_near = |other: &&Entry<D>| {
            tier.grid.space.offset(body.position, other.position).length_squared() < reach * reach
        };
        tier.grid.candidates_within(body.position, reach, |entries| {
            let room = (MOST_LISTED - listed.len().min(MOST_LISTED)).min(entries.len());
            listed.extend(entries[..room].iter().filter(is_near).map(|entry| entry.row));
        });
    }
    sort_by(&mut listed[first..], Ord::cmp);
    let mut end = first;
    for at in first..listed.len() {
        if end == first || listed[end - 1] != listed[at] {
            listed[end] = listed[at];
            end += 1;
        }
    }
    listed.truncate(end);
}
