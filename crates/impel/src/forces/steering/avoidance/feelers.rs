//! Finds a way past walls by casting a body's own shape ahead of it.
//!
//! Casting, in place of a formula for each kind of wall, makes a polyline of a thousand pieces or two
//! overlapping discs one obstacle, with one edge on each side.

use super::open_ground::OpenGround;
use super::swerve::Swerve;
use super::{Brakes, Foresight};
use crate::math::{max, min};
use crate::{BodyView, Context, Found, Party, Ray, Vector};

/// The most times that a feeler follows a wrapped world round.
const MOST_SEAMS: usize = 6;

/// What the bodies of a batch have in common, in feeling for walls.
pub(in crate::forces::steering) struct Terrain<'a, const D: usize> {
    context: Context<'a, D>,
    foresight: Foresight<'a>,
    ground: Option<&'a OpenGround<D>>,
    walls_move: bool,
}

impl<'a, const D: usize> Terrain<'a, D> {
    pub fn new(
        context: Context<'a, D>,
        foresight: Foresight<'a>,
        ground: Option<&'a OpenGround<D>>,
    ) -> Self {
        let walls_move = !context.scenery.walls.index(context.settings.dt()).moving.is_empty();
        Self { context, foresight, ground, walls_move }
    }

    /// Whether it is sure that [`correction`](Self::correction) would be zero, at far less cost.
    #[inline(always)]
    pub fn is_open(&self, body: BodyView<'_, D>, intended: Vector<D>, lag: f32) -> bool {
        let Some(ground) = self.ground.filter(|_| !self.walls_move) else { return false };
        let (from, present, horizon) = (body.position(), body.velocity(), self.foresight.horizon);
        let radius = body.radius() + self.foresight.wall_margin(body);
        let speed = max(intended.length_squared(), present.length_squared()).sqrt();
        let warning = min(Brakes::of(body, lag, self.context.dt).warning_time(speed), horizon);
        ground.is_clear(from, intended * horizon, radius)
            & ground.is_clear(from, present * warning, radius)
    }

    /// What to add to the velocity that a body intends, to keep it off the walls for `range`. The
    /// body takes `lag` seconds to respond.
    pub fn correction(
        &self,
        body: BodyView<'_, D>,
        intended: Vector<D>,
        range: f32,
        lag: f32,
    ) -> Vector<D> {
        // Everything is worked out as seen from the nearest wall.
        let frame = if self.walls_move { self.wall_velocity(body) } else { Vector::ZERO };
        let feelers = Feelers {
            context: &self.context,
            foresight: &self.foresight,
            ground: self.ground,
            body,
            margin: self.foresight.wall_margin(body),
            present: body.velocity() - frame,
            brakes: Brakes::of(body, lag, self.context.dt),
        };
        feelers
            .correction(intended - frame, if frame == Vector::ZERO { range } else { f32::INFINITY })
    }

    fn wall_velocity(&self, body: BodyView<'_, D>) -> Vector<D> {
        let velocity = |found: Found<D>| match found.other {
            Party::Wall(id) => Some(self.context.scenery.walls.get(id)?.velocity_at(found.point)),
            _ => None,
        };
        self.context.nearest_wall(body, f32::MAX).and_then(velocity).unwrap_or_default()
    }
}

/// One body's sense of the walls.
pub(super) struct Feelers<'a, const D: usize> {
    pub context: &'a Context<'a, D>,
    pub foresight: &'a Foresight<'a>,
    pub body: BodyView<'a, D>,
    pub margin: f32,
    /// Its velocity.
    pub present: Vector<D>,
    ground: Option<&'a OpenGround<D>>,
    brakes: Brakes,
}

impl<const D: usize> Feelers<'_, D> {
    #[inline]
    fn correction(&self, intended: Vector<D>, range: f32) -> Vector<D> {
        let ((way, speed), horizon) = (intended.direction_and_length(), self.foresight.horizon);
        let reach = min(speed * horizon, range);
        let warning = min(self.brakes.warning_time(max(speed, self.present.length())), horizon);

        let hit = self.cast(way, reach, self.margin);
        let mut safe = hit
            .map_or(intended, |hit| Swerve::new(self, way, speed, reach, hit).direction() * speed);
        // Turning cannot always save it.
        safe += self.brake(self.present, safe, warning);
        if hit.is_none() && safe == intended && speed * warning <= reach {
            return Vector::ZERO;
        }
        // A corner takes a pass for each of its walls.
        for _ in 0..=D {
            let change = self.brake(safe, safe, warning);
            if change == Vector::ZERO {
                break;
            }
            safe += change;
        }
        safe - intended
    }

    /// What to add to `velocity`, so as to stop short of a wall that moving at `along` would meet
    /// within `seconds`.
    #[inline]
    fn brake(&self, along: Vector<D>, velocity: Vector<D>, seconds: f32) -> Vector<D> {
        let (way, speed) = along.direction_and_length();
        let Some(Found { distance, normal, .. }) =
            self.cast(way, speed * seconds, 0.5 * self.margin)
        else {
            return Vector::ZERO;
        };
        let allowed = self.brakes.allowed(distance * max(-way.dot(normal), 0.0));
        let slowing =
            self.brakes.slowing(-self.present.dot(normal), -velocity.dot(normal), allowed);
        normal * (slowing * self.foresight.urgency(distance / speed))
    }

    /// The first wall that the body, grown by `margin`, would meet.
    #[inline]
    pub fn cast(&self, way: Vector<D>, reach: f32, margin: f32) -> Option<Found<D>> {
        let (from, radius) = (self.body.position(), self.body.radius() + margin);
        match self.ground {
            Some(ground) if ground.is_clear(from, way * reach, radius) => None,
            _ => self.cast_round_seams(way, reach, radius),
        }
    }

    fn cast_round_seams(&self, way: Vector<D>, reach: f32, radius: f32) -> Option<Found<D>> {
        let (space, mut from, mut gone) = (self.context.space, self.body.position(), 0.0);
        for _ in 0..MOST_SEAMS {
            let (mut leg, mut seam) = (reach - gone, None);
            for axis in (0..D).filter(|&axis| space.period[axis].is_finite() && way[axis] != 0.0) {
                let edge =
                    space.origin[axis] + if way[axis] > 0.0 { space.period[axis] } else { 0.0 };
                let distance = max((edge - from[axis]) / way[axis], 0.0);
                if distance < leg {
                    (leg, seam) = (distance, Some(axis));
                }
            }
            let ray = Ray::new(from, way).reach(leg).radius(radius);
            if let Some(hit) = self.context.cast(ray.cast_by(self.body.id()).past_bodies()) {
                return Some(Found { distance: gone + hit.distance, ..hit });
            }
            let axis = seam?;
            (from, gone) = (from + way * leg, gone + leg);
            from[axis] -= space.period[axis].copysign(way[axis]);
        }
        None
    }
}
