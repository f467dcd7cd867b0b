//! How a contact holds one of its two sides.
//!
//! A rigid body takes an impulse at an arm. A solid spring shares it between its ends by the place along
//! it, and takes any torque as a couple on them. Either way, momentum and angular momentum are kept.

use super::movers::Movers;
use crate::Vector;
use crate::math::Precise;
use crate::matter::features::{Feature, Meeting, Pairing, Stance};
use crate::matter::spin::{Twist, moment, swept};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grip<const D: usize> {
    /// They are the same, unless it is on a solid spring.
    pub movers: [u32; 2],
    /// From the mover's centre to the contact, or to its end of the spring.
    pub arms: [Vector<D>; 2],
    /// For a spring: how far along it the contact is, and how far that is off its line.
    pub share: f32,
    offset: Vector<D>,
    /// The spring's direction, over its length.
    lever: Vector<D>,
}

impl<const D: usize> Grip<D> {
    /// The grip on a feature at `point`, which is at `share` along it at `time`.
    #[inline(always)]
    fn new(
        movers: &Movers<D>,
        (feature, stance): (&Feature<D>, &Stance<D>),
        point: Precise<D>,
        share: f64,
        time: f64,
    ) -> Self {
        let ends = feature.ends;
        let arm = |end: usize| movers.turned(ends[end].mover, ends[end].arm);
        let mut grip = Self { movers: ends.map(|end| end.mover), ..Self::default() };
        if feature.is_link() {
            let start = stance.end_at(0, time);
            let span = stance.end_at(1, time) - start;
            let squared = span.dot(span);
            grip.arms = [0, 1].map(|end| arm(end).narrow());
            grip.share = share as f32;
            grip.offset = (point - start - span * share).narrow();
            // A spring that is much shorter than it is thick has no line to turn by.
            if squared > f64::from(feature.radius * feature.radius) {
                grip.lever = (span * (1.0 / squared)).narrow();
            }
        } else {
            let velocity = Precise::from(movers.velocities[ends[0].mover as usize].linear);
            grip.arms[0] = (point - (stance.ends[0] - arm(0) + velocity * time)).narrow();
        }
        grip
    }

    #[inline(always)]
    pub fn is_link(&self) -> bool {
        self.movers[0] != self.movers[1]
    }

    /// The mover that is nearest to the contact.
    pub fn nearest(&self) -> u32 {
        self.movers[usize::from(self.share > 0.5)]
    }

    /// How the point of contact moves and turns.
    #[inline(always)]
    pub fn motion(&self, twists: &[Twist<D>]) -> Twist<D> {
        let first = twists[self.movers[0] as usize];
        let start = first.at(self.arms[0]);
        if !self.is_link() {
            return Twist { linear: start, angular: first.angular };
        }
        let parting = twists[self.movers[1] as usize].at(self.arms[1]) - start;
        let angular = moment(self.lever, parting);
        Twist { linear: start + parting * self.share + swept(angular, self.offset), angular }
    }

    /// Visits each mover with its part of an impulse and a twist at the contact.
    #[inline(always)]
    pub fn share_out(&self, impulse: Twist<D>, mut visit: impl FnMut(usize, Twist<D>)) {
        let at_end = |end: usize, linear| Twist { linear, angular: moment(self.arms[end], linear) };
        if !self.is_link() {
            let mut whole = at_end(0, impulse.linear);
            whole.add(Twist::angular(impulse.angular), [0.0, 1.0]);
            return visit(self.movers[0] as usize, whole);
        }
        let couple = swept(moment(self.offset, impulse.linear) + impulse.angular, self.lever);
        let on_second = impulse.linear * self.share + couple;
        visit(self.movers[0] as usize, at_end(0, impulse.linear - on_second));
        visit(self.movers[1] as usize, at_end(1, on_second));
    }
}

/// The two sides of a contact. An impulse acts on the second, and its opposite on the first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grips<const D: usize>(pub [Grip<D>; 2]);

impl<const D: usize> Grips<D> {
    #[inline(always)]
    pub fn at(movers: &Movers<D>, pairing: &Pairing<'_, D>, meeting: &Meeting<D>) -> Self {
        let grip = |side: usize| {
            let standing = (pairing.features[side], &pairing.stances[side]);
            Grip::new(movers, standing, meeting.point, meeting.shares[side], meeting.time)
        };
        Self([grip(0), grip(1)])
    }

    /// How the second moves, as the first sees it.
    #[inline(always)]
    pub fn motion(&self, twists: &[Twist<D>]) -> Twist<D> {
        let mut relative = self.0[1].motion(twists);
        relative.add(self.0[0].motion(twists), [-1.0; 2]);
        relative
    }

    #[inline(always)]
    pub fn share_out(&self, impulse: Twist<D>, mut visit: impl FnMut(usize, Twist<D>)) {
        let opposite = Twist { linear: -impulse.linear, angular: -impulse.angular };
        self.0[0].share_out(opposite, &mut visit);
        self.0[1].share_out(impulse, &mut visit);
    }

    #[inline(always)]
    pub fn apply(&self, impulse: Twist<D>, gives: &[[f32; 2]], twists: &mut [Twist<D>]) {
        self.share_out(impulse, |mover, part| twists[mover].add(part, gives[mover]));
    }

    /// The speed that a unit impulse gives along itself.
    #[inline(always)]
    pub fn give(&self, unit: Twist<D>, gives: &[[f32; 2]]) -> f32 {
        let mut give = 0.0;
        self.share_out(unit, |mover, part| {
            give += gives[mover][0] * part.linear.length_squared()
                + gives[mover][1] * part.angular.length_squared();
        });
        give
    }
}

/// One over a give. Something that cannot give takes no impulse.
#[inline(always)]
pub(super) fn mass_of(give: f32) -> f32 {
    if give >= f32::MIN_POSITIVE { 1.0 / give } else { 0.0 }
}
