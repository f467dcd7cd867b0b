//! A contact between any two features.
//!
//! It may let its gap close in the drift, and no more. Friction stops its slip, up to the coefficient
//! times the impulse along the normal. Rolling resistance does the same for its turning.

use super::grip::{Grips, mass_of};
use super::movers::Movers;
use crate::Vector;
use crate::collision::SweepContext;
use crate::math::{Precise, max, min};
use crate::matter::carried::{Key, Load};
use crate::matter::features::{Feature, Meeting, Pairing};
use crate::matter::spin::{Twist, axes};
use crate::matter::tolerances::{
    CALM_STEPS, DEEP_RECOVERY, FASTEST_LOADING, PUSH_KEPT, RECOVERY, SLOP,
};

/// How two things meet, whichever of their features touch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Texture {
    pub friction: f32,
    /// The most torque for each unit of force: a length.
    pub rolling: f32,
    pub restitution: f32,
    pub size: f32,
    /// A slower impact is resting contact.
    pub calm: f32,
    /// The most overlap that is pushed out in a step.
    pub fastest_push: f32,
}

impl Texture {
    /// How far a push should part them. It is negative while they have room to spare.
    #[inline(always)]
    pub fn least_push(&self, gap: f32) -> f32 {
        let excess = -gap - SLOP * self.size;
        let fastest = max(self.fastest_push, DEEP_RECOVERY * (excess - self.size));
        min(excess, min(RECOVERY * excess, fastest))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Contact<const D: usize> {
    pub features: [Feature<D>; 2],
    laps: [[Vector<D>; 2]; 2],
    pub texture: Texture,
    /// The number of the pair of things that it is between. All the scenery counts as one thing.
    pub between: u32,
    /// Whether a linkage carries either side.
    pub is_on_linkage: bool,

    /// As they stand in this substep. It acts only if that counts.
    pub meeting: Meeting<D>,
    last_normal: Option<Precise<D>>,
    pub normal: Vector<D>,
    pub grips: Grips<D>,
    pub least_speed: f32,
    /// The impulse that changes its speed by one: of parting, of slipping and of turning.
    pub masses: [f32; 3],
    /// For an impact on a linkage: the speed at which it is to part.
    pub bounce: Option<f32>,

    /// The totals that it has given in this substep.
    pub impulse: f32,
    /// What that was as the substep began.
    started: f32,
    friction: Vector<D>,
    torque: Vector<3>,
    push: f32,
}

impl<const D: usize> Contact<D> {
    /// Its totals start as those of a kick of one second.
    pub fn new(features: [Feature<D>; 2], laps: [[Vector<D>; 2]; 2], texture: Texture) -> Self {
        Self {
            features,
            laps,
            texture,
            between: 0,
            is_on_linkage: false,
            meeting: Meeting::default(),
            last_normal: None,
            normal: Vector::ZERO,
            grips: Grips::default(),
            least_speed: 0.0,
            masses: [0.0; 3],
            bounce: None,
            impulse: 0.0,
            started: 0.0,
            friction: Vector::ZERO,
            torque: Vector::ZERO,
            push: 0.0,
        }
    }

    pub fn key(&self) -> Key {
        let [first, second] = &self.features;
        Key { owners: [first.owner, second.owner], features: [first.number, second.number] }
    }

    /// Takes up what it bore in the last step, and the side that it belongs on if that is known.
    pub fn resume(&mut self, load: Option<Load>, way_out: Option<Precise<D>>) {
        self.last_normal = load.map(|load| load.normal.resize().into()).or(way_out);
        let load = load.unwrap_or_default();
        self.impulse = load.force;
        self.friction = load.friction.resize();
        self.torque = load.torque;
        self.push = load.push * PUSH_KEPT;
    }

    pub fn load(&self, kick: f32) -> Load {
        Load {
            force: self.impulse / kick,
            push: self.push,
            friction: self.friction.resize() / kick,
            torque: self.torque / kick,
            normal: self.normal.resize(),
        }
    }

    pub fn movers(&self) -> impl Iterator<Item = u32> + use<D> {
        self.features.map(|feature| feature.ends.map(|end| end.mover)).into_iter().flatten()
    }

    /// Starts a substep whose kick is `ratio` times as long as the last.
    #[inline]
    pub fn carry_over(&mut self, ratio: f32) {
        if self.bounce.take().is_some_and(|speed| speed > 0.0) {
            self.let_go();
        }
        if self.meeting.counts {
            self.last_normal = Some(self.meeting.normal);
        } else if self.normal != Vector::ZERO {
            self.last_normal = None;
        }
        self.impulse *= ratio;
        self.friction *= ratio;
        self.torque *= ratio;
        self.started = self.impulse;
    }

    /// Takes out of its totals whatever was a blow, once they have been given.
    #[inline]
    pub fn forget_blow(&mut self) {
        let most = FASTEST_LOADING[0] * self.started
            + FASTEST_LOADING[1] * self.masses[0] * self.texture.calm;
        if self.impulse > most && !self.is_on_linkage {
            self.friction *= most / self.impulse;
            self.torque *= most / self.impulse;
            self.impulse = most;
        }
    }

    fn let_go(&mut self) {
        self.impulse = 0.0;
        self.friction = Vector::ZERO;
        self.torque = Vector::ZERO;
        self.push = 0.0;
    }

    #[inline(always)]
    pub fn pairing<'a>(
        &'a self,
        context: &'a SweepContext<'a, D>,
        movers: &Movers<D>,
    ) -> Pairing<'a, D> {
        let features = self.features.each_ref();
        let stances = [0, 1].map(|side| movers.stance(features[side], &self.laps[side]));
        Pairing {
            context,
            features,
            stances,
            size: self.texture.size,
            last_normal: self.last_normal,
        }
    }

    /// Finds how its features stand, given the velocities as they are. Returns whether it is an impact.
    pub fn prepare(&mut self, context: &SweepContext<'_, D>, movers: &Movers<D>) -> bool {
        let substep = context.substep;
        let mut pairing = self.pairing(context, movers);
        let struck = |mover: u32| movers.progress[mover as usize].struck_at;
        let since = self.movers().map(struck).fold(0.0, max);
        let until = if substep.is_closing { 0.0 } else { substep.h.into() };
        let meeting = pairing.first_touch(since.into(), until);
        let grips = meeting.counts.then(|| Grips::at(movers, &pairing, &meeting));
        self.meeting = meeting;
        self.normal = meeting.normal.narrow();
        let Some(grips) = grips else {
            self.let_go();
            return false;
        };
        self.grips = grips;
        let give = self.find_masses(&movers.gives);
        let room = max(meeting.gap as f32, 0.0) - (meeting.parting * meeting.time) as f32;
        // The closing kick has no drift, so only a contact that is pressed has anything to hold.
        self.least_speed = match substep.is_closing {
            true if self.impulse > 0.0 => 0.0,
            true => f32::MIN,
            false => -room / substep.h,
        };
        self.friction -= self.normal * self.friction.dot(self.normal);
        let calm = self.texture.calm + CALM_STEPS * self.impulse / substep.kick * give * substep.dt;
        meeting.closes_by(until) && -meeting.parting > calm.into()
    }

    /// In 3D, friction and rolling each have one mass, the least over their directions. Returns the
    /// give along the normal.
    #[inline(always)]
    fn find_masses(&mut self, gives: &[[f32; 2]]) -> f32 {
        let give = |unit: Twist<D>| self.grips.give(unit, gives);
        let along = give(Twist::linear(self.normal));
        let mut masses = [mass_of(along), 0.0, 0.0];
        if self.texture.friction > 0.0 {
            let tangents = self.meeting.normal.across().into_iter().take(D - 1);
            masses[1] = mass_of(tangents.map(|it| give(Twist::linear(it.narrow()))).fold(0.0, max));
        }
        if self.texture.rolling > 0.0 {
            let units = axes::<D>().map(|axis| Precise::along(axis, 1.0).narrow());
            masses[2] = mass_of(units.map(|unit| give(Twist::angular(unit))).fold(0.0, max));
        }
        self.masses = masses;
        along
    }

    /// Gives the totals that it starts from.
    #[inline]
    pub fn warm(&self, gives: &[[f32; 2]], velocities: &mut [Twist<D>]) {
        if self.impulse > 0.0 {
            let linear = self.normal * self.impulse + self.friction;
            self.grips.apply(Twist { linear, angular: self.torque }, gives, velocities);
        }
    }

    /// How much more speed of parting it wants.
    #[inline(always)]
    pub fn shortfall(&self, velocities: &[Twist<D>]) -> f32 {
        self.least_speed - self.grips.motion(velocities).linear.dot(self.normal)
    }

    /// One visit. The normal comes first, so that friction has its limit.
    #[inline]
    pub fn solve(&mut self, overshoot: f32, gives: &[[f32; 2]], velocities: &mut [Twist<D>]) {
        let shortfall = self.shortfall(velocities);
        let change = shortfall + overshoot * min(shortfall, self.texture.calm);
        let wanted = self.impulse + self.masses[0] * change;
        if wanted <= 0.0 && self.impulse == 0.0 && self.is_loose() {
            return;
        }
        let impulse = max(wanted, 0.0);
        let added = impulse - std::mem::replace(&mut self.impulse, impulse);
        self.grips.apply(Twist::linear(self.normal * added), gives, velocities);
        if self.texture.rolling > 0.0 {
            let turning = self.grips.motion(velocities).angular;
            let torque =
                (self.torque - turning * self.masses[2]).limit(self.texture.rolling * impulse);
            let added = torque - std::mem::replace(&mut self.torque, torque);
            self.grips.apply(Twist::angular(added), gives, velocities);
        }
        if self.texture.friction > 0.0 {
            let relative = self.grips.motion(velocities).linear;
            let slip = relative - self.normal * relative.dot(self.normal);
            let friction =
                (self.friction - slip * self.masses[1]).limit(self.texture.friction * impulse);
            let added = friction - std::mem::replace(&mut self.friction, friction);
            self.grips.apply(Twist::linear(added), gives, velocities);
        }
    }

    fn is_loose(&self) -> bool {
        self.friction == Vector::ZERO && self.torque == Vector::ZERO
    }

    pub fn least_push(&self) -> f32 {
        self.texture.least_push(self.meeting.gap as f32)
    }

    /// One visit to the pushes. The first only gives the total that it starts from.
    #[inline]
    pub fn push(&mut self, is_first: bool, gives: &[[f32; 2]], pushes: &mut [Twist<D>]) {
        let mut added = self.push;
        if !is_first {
            let parted = self.grips.motion(pushes).linear.dot(self.normal);
            let push = max(self.push + self.masses[0] * (self.least_push() - parted), 0.0);
            added = push - std::mem::replace(&mut self.push, push);
        }
        if added != 0.0 {
            self.grips.apply(Twist::linear(self.normal * added), gives, pushes);
        }
    }
}
