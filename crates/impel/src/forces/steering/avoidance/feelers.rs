//! Finds a way past walls and standing bodies by casting a body's own shape ahead of it.
//!
//! Casting, in place of a formula for each kind of wall, makes a polyline of a thousand pieces or two
//! overlapping discs one obstacle, with one edge on each side.

use super::Foresight;
use super::bystanders::Standing;
use super::open_ground::OpenGround;
use super::swerve::Swerve;
use crate::math::{max, min};
use crate::{BodyView, Context, Found, Party, Ray, Vector};

/// The most times that a feeler follows a wrapped world round.
const MOST_SEAMS: usize = 6;

/// Where a body means to go, and what it minds on the way.
pub(crate) struct Course<'a, const D: usize> {
    pub velocity: Vector<D>,
    pub range: f32,
    /// Whether a way round must be clear of walls, and whether a wall ahead calls for one.
    pub minds_walls: bool,
    pub turns_for_walls: bool,
    /// A body on a route leaves no margin at walls, as its route may lead through a tight gap.
    pub is_routed: bool,
    pub standing: Option<Standing<'a, D>>,
}

impl<const D: usize> Course<'_, D> {
    pub fn round_walls(velocity: Vector<D>, range: f32) -> Self {
        Self {
            velocity,
            range,
            minds_walls: true,
            turns_for_walls: true,
            is_routed: false,
            standing: None,
        }
    }
}

/// What the bodies of a batch have in common, in feeling for walls.
pub(crate) struct Terrain<'a, const D: usize> {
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

    /// What to add to the velocity that a body intends, so that it goes round what is in its way.
    #[inline]
    pub fn detour(&self, body: BodyView<'_, D>, course: &Course<'_, D>) -> Vector<D> {
        // Everything is worked out as seen from the nearest wall.
        let frame = match self.walls_move && course.turns_for_walls {
            true => self.wall_velocity(body),
            false => Vector::ZERO,
        };
        let feelers = Feelers {
            context: &self.context,
            foresight: &self.foresight,
            ground: self.ground,
            course,
            body,
            margin: if course.is_routed { 0.0 } else { self.foresight.wall_margin(body) },
            present: body.velocity() - frame,
        };
        let (way, speed) = (course.velocity - frame).direction_and_length();
        let range = if frame == Vector::ZERO { course.range } else { f32::INFINITY };
        let reach = min(speed * self.foresight.horizon, range);
        let hit = match course.turns_for_walls {
            true => feelers.cast(way, reach),
            false => feelers.cast_at_standing(way, reach),
        };
        hit.map_or(Vector::ZERO, |hit| {
            (Swerve::new(&feelers, way, speed, reach, hit).direction() - way) * speed
        })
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
    course: &'a Course<'a, D>,
}

impl<const D: usize> Feelers<'_, D> {
    /// The first wall or standing body that it would come within its margin of.
    #[inline]
    pub fn cast(&self, way: Vector<D>, reach: f32) -> Option<Found<D>> {
        let standing = self.cast_at_standing(way, reach);
        let (from, radius) = (self.body.position(), self.body.radius() + self.margin);
        let reach = standing.map_or(reach, |hit| hit.distance);
        let is_open = |ground: &OpenGround<D>| ground.is_clear(from, way * reach, radius);
        if !self.course.minds_walls || self.ground.is_some_and(is_open) {
            return standing;
        }
        self.cast_round_seams(way, reach, radius).or(standing)
    }

    #[inline]
    fn cast_at_standing(&self, way: Vector<D>, reach: f32) -> Option<Found<D>> {
        self.course.standing?.cast(&self.context.space, self.body, way, reach)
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
