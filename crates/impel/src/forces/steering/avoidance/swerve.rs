//! Chooses a way round whatever blocks a feeler, by sweeping it to each side until it is clear.

use std::f32::consts::{FRAC_PI_4, PI};

use super::across;
use super::feelers::Feelers;
use crate::math::{clamp, max, min};
use crate::{Found, Party, Vector, WallShape};

/// A sweep takes this many steps to turn right round.
const SWEEP: usize = 24;
/// Then it narrows down on the edge, to about [`PRECISION`] radians.
const HALVINGS: usize = 10;
const PRECISION: f32 = 1e-4;
/// Two sides whose costs differ by less than this are tied, and it keeps right.
const TIE: f32 = 5e-3;
/// How much more it minds turning from its present course than from its intended one. Above 1, a
/// body that has begun to follow a wall keeps on to the end of it.
const COMMITMENT: f32 = 1.5;

/// Angles are from `way` toward `side`.
pub(super) struct Swerve<'a, const D: usize> {
    feelers: &'a Feelers<'a, D>,
    hit: Found<D>,
    way: Vector<D>,
    side: Vector<D>,
    speed: f32,
    /// How far a way must be clear for.
    reach: f32,
    /// The angle of its present course, and its speed from 0 to 1.
    heading: f32,
    pace: f32,
}

impl<'a, const D: usize> Swerve<'a, D> {
    /// For a body that means to go `reach` along `way`, and would meet `hit`.
    pub fn new(
        feelers: &'a Feelers<'a, D>,
        way: Vector<D>,
        speed: f32,
        reach: f32,
        hit: Found<D>,
    ) -> Self {
        // Being jostled about at a crawl is no course to be committed to.
        let course = (feelers.present / max(speed, 0.7 * feelers.body.cruise())).limit(1.0);
        let lean = hit.normal + course * COMMITMENT + across(way) * TIE;
        let side = if D == 2 { across(way) } else { (lean - way * lean.dot(way)).direction() };
        // A way need only be clearly better than this one, or a small room would have none.
        let reach = min(reach, 1.5 * hit.distance + speed * feelers.foresight.horizon / 8.0);
        let (heading, pace) = (libm::atan2f(course.dot(side), course.dot(way)), course.length());
        Self { feelers, hit, way, side, speed, reach, heading, pace }
    }

    /// The direction to take.
    pub fn direction(&self) -> Vector<D> {
        let leaning = self.heading * self.pace * COMMITMENT + 0.1 * self.hit.normal.dot(self.side);
        let (likely, tangents) = (if leaning < -TIE { -1.0 } else { 1.0 }, self.tangents());
        let first = self.edge(likely, tangents, f32::INFINITY);
        let to_beat = first.map_or(f32::INFINITY, |angle| self.cost(angle) - TIE);
        let Some(angle) = self.edge(-likely, tangents, to_beat).or(first) else { return self.way };

        // It does not double back to dodge: a corridor that bends looks like a dead end from afar.
        let swerve = (angle - self.heading * self.pace).abs();
        let willing = clamp((3.0 * FRAC_PI_4 - swerve) / (0.8 * FRAC_PI_4), 0.0, 1.0);
        self.turned(
            angle * willing * self.feelers.foresight.urgency(self.hit.distance / self.speed),
        )
    }

    fn turned(&self, angle: f32) -> Vector<D> {
        let (sin, cos) = libm::sincosf(angle);
        self.way * cos + self.side * sin
    }

    fn cost(&self, angle: f32) -> f32 {
        angle.abs() + COMMITMENT * self.pace * (angle - self.heading).abs()
    }

    fn is_clear(&self, angle: f32) -> bool {
        self.feelers.cast(self.turned(angle), self.reach).is_none()
    }

    /// The least clear angle with this `sign`, if it costs less than `to_beat`.
    fn edge(&self, sign: f32, tangents: Option<[f32; 2]>, to_beat: f32) -> Option<f32> {
        // Up to the present course, turning further may cost less.
        let promising =
            |angle: f32| self.cost(angle) < to_beat || angle.abs() <= self.heading * sign;
        let start = tangents.map_or(0.0, |tangents| tangents[usize::from(sign > 0.0)]);
        let found = if tangents.is_some() && promising(start) && self.is_clear(start) {
            start
        } else {
            let step = sign * PI / SWEEP as f32;
            let angles = ((start / step) as usize..SWEEP).map(|index| index as f32 * step);
            let mut blocked = angles
                .take_while(|&angle| promising(angle))
                .find(|angle| self.is_clear(angle + step))?;
            let mut clear = blocked + step;
            for _ in 0..HALVINGS {
                let middle = 0.5 * (blocked + clear);
                *(if self.is_clear(middle) { &mut clear } else { &mut blocked }) = middle;
            }
            clear
        };
        (self.cost(found) < to_beat).then_some(found)
    }

    /// If the hit is on a disc or ball, the two angles that just clear it, which saves a sweep.
    fn tangents(&self) -> Option<[f32; 2]> {
        let Feelers { context, body, margin, .. } = self.feelers;
        let Party::Wall(id) = self.hit.other else { return None };
        let WallShape::Round { center, radius } = context.scenery.walls.get(id)?.shape() else {
            return None;
        };
        let (offset, size) =
            (context.offset(body.position(), center), radius + body.radius() + margin);
        let (ahead, aside) = (offset.dot(self.way), offset.dot(self.side));
        let (distance, tangent_squared) = (
            (ahead * ahead + aside * aside).sqrt(),
            max(offset.length_squared() - size * size, 0.0),
        );
        let cosine = match self.reach * self.reach {
            reach_squared if reach_squared >= tangent_squared => tangent_squared.sqrt() / distance,
            reach_squared => (tangent_squared + reach_squared) / (2.0 * distance * self.reach),
        };
        let (bearing, half) = (libm::atan2f(aside, ahead), libm::acosf(cosine) + PRECISION);
        (bearing.abs() < half).then_some([bearing - half, bearing + half])
    }
}
