//! How far ahead avoidance looks, how much room it leaves, and how its urgency grows.

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::BodyView;
use crate::forces::steering::falloff::Falloff;
use crate::forces::{Caution, Manner};
use crate::math::{LANES, clamp, greatest, max, saturate, smoothstep};

/// The default `horizon`, in seconds.
pub(crate) const HORIZON: f32 = 2.0;
/// The share of the horizon over which urgency rises from nothing to full.
const ONSET: f32 = 0.3;
/// The default margin, as a share of the bodies' radii.
const ROOM: f32 = 0.25;
/// At a wall, it is at least this share of the distance that a body looks ahead.
const GLANCE: f32 = 0.01;
/// The share of a given `radius` over which a neighbour fades from view.
const RIM: f32 = 0.2;

#[derive(Clone, Copy)]
pub(crate) struct Foresight<'a> {
    pub horizon: f32,
    margin: Option<f32>,
    radius: Option<f32>,
    /// The urgency against seconds, and in a queue the heed against distance.
    curve: Option<Falloff<'a>>,
    by_distance: Option<Falloff<'a>>,
    /// A weight above 1 makes urgency come sooner, and never makes a body overcorrect.
    eagerness: f32,
}

impl<'a> Foresight<'a> {
    pub const USUAL: Self = Self {
        horizon: HORIZON,
        margin: None,
        radius: None,
        curve: None,
        by_distance: None,
        eagerness: 1.0,
    };

    #[inline]
    pub fn new(caution: &Caution<'a>, weight: f32) -> Self {
        let Caution { horizon, margin, radius, curve, .. } = *caution;
        let is_queue = matches!(caution.crowd, Some(Manner::Queue { .. }));
        let over = |span| curve.is_some().then(|| Falloff::new(span, curve));
        let (curve, by_distance) =
            if is_queue { (None, over(radius)) } else { (over(Some(horizon)), None) };
        Self { horizon, margin, radius, curve, by_distance, eagerness: max(weight, 1.0) }
    }

    /// How much a neighbour counts at some distance, from 0 to 1.
    #[inline(always)]
    pub fn heed<S: Simd>(&self, distance: f32x8<S>) -> f32x8<S> {
        match (&self.by_distance, self.radius) {
            (Some(curve), _) => saturate(
                f32x8::load_array(distance.simd, each(curve, distance.to_array())) * self.eagerness,
            ),
            (None, Some(radius)) => saturate((-distance / radius + 1.0) * (1.0 / RIM)),
            (None, None) => f32x8::splat(distance.simd, 1.0),
        }
    }

    /// The room to leave between bodies that would touch at the distance `contact`.
    #[inline]
    pub fn body_margin(&self, contact: f32) -> f32 {
        room_between(self.margin, contact)
    }

    /// [`body_margin`](Self::body_margin) in each lane.
    #[inline(always)]
    pub fn body_margins<S: Simd>(&self, contact: f32x8<S>) -> f32x8<S> {
        match self.margin {
            Some(margin) => f32x8::splat(contact.simd, margin),
            None => contact * ROOM,
        }
    }

    /// The room to leave at a wall. Even a point needs some, since a wall does stop it.
    #[inline]
    pub fn wall_margin<const D: usize>(&self, body: BodyView<'_, D>) -> f32 {
        self.margin.unwrap_or(max(ROOM * body.radius(), GLANCE * self.horizon * body.cruise()))
    }

    /// [`wall_margin`](Self::wall_margin) in each lane.
    #[inline(always)]
    pub fn wall_margins<S: Simd>(&self, radius: f32x8<S>, cruise: f32x8<S>) -> f32x8<S> {
        match self.margin {
            Some(margin) => f32x8::splat(radius.simd, margin),
            None => greatest(radius * ROOM, cruise * (GLANCE * self.horizon)),
        }
    }

    /// From 0 for a collision that is a horizon away, to 1 for one that is near.
    #[inline]
    pub fn urgency(&self, seconds: f32) -> f32 {
        let plain = match &self.curve {
            Some(curve) => curve.at(seconds),
            None => smoothstep((1.0 - seconds / self.horizon) / ONSET),
        };
        clamp(plain * self.eagerness, 0.0, 1.0)
    }

    /// [`urgency`](Self::urgency) in each lane.
    #[inline(always)]
    pub fn urgencies<S: Simd>(&self, seconds: f32x8<S>) -> f32x8<S> {
        if let Some(curve) = &self.curve {
            return saturate(
                f32x8::load_array(seconds.simd, each(curve, seconds.to_array())) * self.eagerness,
            );
        }
        let t = saturate(seconds * (-1.0 / (self.horizon * ONSET)) + 1.0 / ONSET);
        saturate(t * t * (t * -2.0 + 3.0) * self.eagerness)
    }
}

#[inline(never)]
fn each(curve: &Falloff<'_>, lanes: [f32; LANES]) -> [f32; LANES] {
    lanes.map(|at| curve.at(at))
}

/// The given `margin`, or the default one for bodies that would touch at the distance `contact`.
#[inline]
pub(crate) fn room_between(margin: Option<f32>, contact: f32) -> f32 {
    margin.unwrap_or(ROOM * contact)
}
