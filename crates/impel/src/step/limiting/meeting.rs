//! One neighbour for each of eight bodies, and which of each two has the right of way.
//!
//! Two who are moving freely share the work of passing. That can end in a stand-off, so the more that
//! both are held up, the more one of them leads: it goes on as it wishes, and the other gets out of the
//! way of that wish. The leader is
//!
//! 1. one that has further to go, if either is close to its end. So the parked make way;
//! 2. or the nearer, if they share an end. So a crowd at a door does not arch;
//! 3. or the one ahead, if they are going the same way. So nobody shoves from behind;
//! 4. or the one whose end lies further in a fixed direction. So a whole stream goes first together;
//! 5. or the one with the lower id.

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*, u32x8};

use super::agent::Peer;
use super::block::Group;
use crate::Vector;
use crate::math::{LANES, Wide, gather, gather_wide, greatest, least, only, saturate};

/// A neighbour that it would miss by this many times the clearance does not count at all.
pub(super) const WIDE_MISS: f32 = 1.5;
/// One begins to lead when both are denied this share of their wishes, and leads fully at the second.
const HELD_UP: [f32; 2] = [0.2, 0.7];
/// The same for two who are going the same way, and may only be slow because the crowd is dense.
const IN_FILE: [f32; 2] = [0.7, 0.95];
/// A body is close to its end within this many times the two radii.
const CLOSE: f32 = 2.0;
/// Two share an end if theirs are nearer than this share of the two radii, as both cannot be stood on.
const SHARED: f32 = 0.95;

/// A distance that is too short to square has no direction.
const TINY: f32 = 1e-18;
/// Any direction would do. This one lies along no axis or diagonal, where scenes tend to have ties.
const FAVOURED: [f32; 3] = [1.0, 0.37, 0.14];

pub(super) struct Meeting<S: Simd, const D: usize> {
    pub rows: [u32; LANES],
    pub is_somebody: mask32x8<S>,
    pub offset: Wide<S, D>,
    /// On the very same spot, they count as side by side along x, in order of id.
    pub toward: Wide<S, D>,
    pub distance: f32x8<S>,
    pub per_distance: f32x8<S>,
    /// The distance at which they would touch.
    pub contact: f32x8<S>,
    /// The neighbour's, as in [`Peer`].
    pub velocity: Wide<S, D>,
    pub wish: Wide<S, D>,
    pub stopping: f32x8<S>,
    pub seen: u32x8<S>,
    /// How far the neighbour will go before it stops.
    pub to_go: f32x8<S>,
    /// Whether it avoids the body in turn.
    pub helps: mask32x8<S>,
    /// From 1 if the body has the right of way, to -1 if the neighbour has.
    pub lead: f32x8<S>,
    /// Whether the body is making for the neighbour, and so must not keep away from it.
    pub is_goal: mask32x8<S>,
    /// Whether the two mean to stop at the same place, and whether the body could settle against it.
    pub shares_end: mask32x8<S>,
    pub is_anchor: mask32x8<S>,
}

impl<S: Simd, const D: usize> Meeting<S, D> {
    #[inline(always)]
    pub fn new(
        group: &Group<S, D>,
        peers: &[Peer<D>],
        (rows, is_somebody): ([u32; LANES], mask32x8<S>),
        has_ends: bool,
    ) -> Self {
        let simd = group.block.simd;
        let mut others = [&peers[0]; LANES];
        let (mut seen, mut avoids) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            others[lane] = &peers[rows[lane] as usize];
            (seen[lane], avoids[lane]) = (others[lane].seen, others[lane].avoids);
        }
        let one = f32x8::splat(simd, 1.0);
        let position = gather_wide(simd, &others, |other| other.position);
        let offset = group.block.offsets(position);
        let is_first = group
            .block
            .row
            .bitcast::<i32x8<S>>()
            .simd_lt(u32x8::load_array(simd, rows).bitcast::<i32x8<S>>());
        let by_id = is_first.select(one, -one);
        let distance = offset.dot(offset).sqrt();
        let per_distance = one / greatest(distance, TINY);
        let mut toward = offset * per_distance;
        toward.0[0] = distance.simd_lt(TINY).select(by_id, toward.0[0]);
        let helps = !(u32x8::load_array(simd, avoids) & group.seen).simd_eq(0);
        let stall = least(gather(simd, &others, |other| other.stall), group.stall);
        let stall = only(helps & is_somebody, stall);
        let mut meeting = Self {
            rows,
            is_somebody,
            offset,
            toward,
            distance,
            per_distance,
            contact: group.radius + gather(simd, &others, |other| other.radius),
            velocity: gather_wide(simd, &others, |other| other.velocity),
            wish: gather_wide(simd, &others, |other| other.wish),
            stopping: gather(simd, &others, |other| other.stopping),
            seen: u32x8::load_array(simd, seen),
            to_go: f32x8::splat(simd, f32::INFINITY),
            helps,
            lead: by_id,
            is_goal: mask32x8::splat(simd, false),
            shares_end: mask32x8::splat(simd, false),
            is_anchor: mask32x8::splat(simd, false),
        };
        let mut ends = [group.wish, meeting.wish];
        if has_ends {
            let theirs = gather_wide(simd, &others, |other| other.end);
            let both_end = meeting.compare_ends(group, &others, position, theirs);
            ends = [group.end.or_else(both_end, ends[0]), theirs.or_else(both_end, ends[1])];
        }
        if stall.simd_gt(HELD_UP[0]).any_true() {
            meeting.choose_leader(group, ends[0] - ends[1], stall);
        } else {
            meeting.lead = f32x8::splat(simd, 0.0);
        }
        meeting.is_anchor = meeting.shares_end & meeting.to_go.simd_lt(group.distance);
        if meeting.is_anchor.any_true() {
            meeting.is_anchor &= gather(simd, &others, |other| other.is_anchor.into()).simd_gt(0.0);
        }
        meeting
    }

    /// It gives whether both have an end.
    #[inline(always)]
    fn compare_ends(
        &mut self,
        group: &Group<S, D>,
        others: &[&Peer<D>; LANES],
        position: Wide<S, D>,
        end: Wide<S, D>,
    ) -> mask32x8<S> {
        self.to_go = gather(group.block.simd, others, |other| other.distance);
        let has_end = group.distance.simd_lt(f32::INFINITY) & self.is_somebody;
        let both_end = has_end & self.to_go.simd_lt(f32::INFINITY);
        let apart = group.block.shortest(end - group.end);
        let near = self.contact * SHARED;
        self.shares_end = both_end & apart.dot(apart).simd_le(near * near);

        let off_end = group.block.shortest(position - group.end);
        let on_end = self.helps.select(self.contact * 1e-3, greatest(self.contact, 1e-15));
        self.is_goal = has_end & !self.shares_end & off_end.dot(off_end).simd_le(on_end * on_end);
        both_end
    }

    /// Applies the rules from the last to the first, so that each may overrule those before it. `apart`
    /// is the offset from the neighbour's end to the body's, or else from wish to wish.
    #[inline(always)]
    fn choose_leader(&mut self, group: &Group<S, D>, apart: Wide<S, D>, stall: f32x8<S>) {
        let simd = group.block.simd;
        let favoured = Wide::splat(simd, Vector::new(FAVOURED).resize());
        self.overrule(self.is_somebody, apart.dot(favoured));
        let is_alike = group.wish.dot(self.wish).simd_gt(0.0);
        self.overrule(is_alike, -self.toward.dot(group.wish + self.wish));
        self.overrule(self.shares_end, self.to_go - group.distance);
        let close = self.contact * CLOSE;
        let ours = least(group.need, close);
        let theirs = only(self.wish.dot(self.wish).simd_gt(0.0), least(self.to_go, close));
        let both_press = self.shares_end & theirs.simd_gt(0.0) & ours.simd_gt(0.0);
        self.overrule(!both_press, ours - theirs);
        self.lead *= is_alike.select(ramp(stall, IN_FILE), ramp(stall, HELD_UP));
    }

    /// In some lanes, the body leads if its `advantage` is positive, and follows if it is negative.
    #[inline(always)]
    fn overrule(&mut self, lanes: mask32x8<S>, advantage: f32x8<S>) {
        let one = f32x8::splat(advantage.simd, 1.0);
        self.lead = (lanes & advantage.simd_gt(0.0)).select(one, self.lead);
        self.lead = (lanes & advantage.simd_lt(0.0)).select(-one, self.lead);
    }
}

#[inline(always)]
fn ramp<S: Simd>(value: f32x8<S>, [from, to]: [f32; 2]) -> f32x8<S> {
    saturate((value - from) * (1.0 / (to - from)))
}
