//! How far ahead avoidance looks, how much room it leaves, and how its urgency grows.

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::forces::steering::{falloff::Falloff, limits::agents};
use crate::math::{LANES, clamp, max, saturate, smoothstep};
use crate::{Batch, BodyView, Context, Curve, Warning};

/// The default `horizon`, in seconds.
pub(in crate::forces::steering) const HORIZON: f32 = 2.0;
/// The share of the horizon over which urgency rises from nothing to full.
const ONSET: f32 = 0.3;
/// The default margin, as a share of the bodies' radii.
const ROOM: f32 = 0.25;

#[derive(Clone, Copy)]
pub(in crate::forces::steering) struct Foresight<'a> {
    pub horizon: f32,
    margin: Option<f32>,
    curve: Option<Falloff<'a>>,
    eagerness: f32,
}

impl<'a> Foresight<'a> {
    pub const USUAL: Self = Self { horizon: HORIZON, margin: None, curve: None, eagerness: 1.0 };

    pub fn new<const D: usize>(
        context: Context<'_, D>,
        horizon: f32,
        margin: Option<f32>,
        curve: &'a Option<Curve>,
    ) -> Self {
        let curve = curve.is_some().then(|| Falloff::new(Some(horizon), curve));
        Self { horizon, margin, curve, eagerness: context.eagerness() }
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
        self.margin.unwrap_or(max(ROOM * body.radius(), 0.01 * self.horizon * body.cruise()))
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
        if self.curve.is_some() {
            return f32x8::load_array(seconds.simd, self.each_urgency(seconds.to_array()));
        }
        let t = saturate((-seconds / self.horizon + 1.0) / ONSET);
        saturate(t * t * (t * -2.0 + 3.0) * self.eagerness)
    }

    #[inline(never)]
    fn each_urgency(&self, seconds: [f32; LANES]) -> [f32; LANES] {
        seconds.map(|seconds| self.urgency(seconds))
    }

    pub fn warnings<const D: usize>(&self, batch: &Batch<'_, D>) -> impl Iterator<Item = Warning> {
        let stopping = |body: BodyView<'_, D>| body.cruise() * body.mass() / body.max_force();
        let sluggish =
            agents(batch).find(|&body| stopping(body) > 1.5 * self.horizon).map(|body| {
                let message = format!(
                    "{} takes {} s to stop from full speed, so it may see a collision too late",
                    body.label(),
                    stopping(body)
                );
                Warning::new("horizon", message, "use a longer `horizon`, or a higher `max_force`")
            });
        sluggish.into_iter().chain(self.curve.and_then(|curve| curve.warning()))
    }
}

/// The given `margin`, or the default one for bodies that would touch at the distance `contact`.
#[inline]
pub(super) fn room_between(margin: Option<f32>, contact: f32) -> f32 {
    margin.unwrap_or(ROOM * contact)
}
