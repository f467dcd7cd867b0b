//! What scattered bodies must start clear of, and cannot move.

use super::pairs::Ball;
use crate::bodies::Bodies;
use crate::collision::{Scenery, nearest_wall};
use crate::math::{clamp, max};
use crate::{BodyId, Found, Vector};

/// The world round some scattered bodies.
pub(crate) struct Surroundings<'a, const D: usize> {
    pub bodies: &'a Bodies<D>,
    pub scenery: &'a Scenery<D>,
    pub dt: f64,
    /// The ends and the radius of each solid spring.
    pub solid_springs: Vec<([Vector<D>; 2], f32)>,
    /// The bodies round each jelly.
    pub skins: Vec<Vec<BodyId>>,
}

/// The points within a radius of a segment. A ball is one of no length.
pub(super) struct Capsule<const D: usize> {
    middle: Vector<D>,
    /// From the middle to one end.
    half: Vector<D>,
    pub radius: f32,
}

impl<const D: usize> Capsule<D> {
    pub fn bounding_ball(&self) -> Ball<D> {
        Ball { center: self.middle, radius: self.radius + self.half.length() }
    }

    /// The offset to a point from the nearest one of the segment, given its offset from the middle.
    pub fn offset_from_core(&self, offset: Vector<D>) -> Vector<D> {
        let (direction, reach) = self.half.direction_and_length();
        offset - direction * clamp(offset.dot(direction), -reach, reach)
    }
}

/// The inside of a shape or a jelly.
pub(super) struct Area<const D: usize> {
    pub around: Ball<D>,
    /// Measured from the middle of `around`.
    edges: Vec<[Vector<D>; 2]>,
}

impl<const D: usize> Area<D> {
    fn new(center: Vector<D>, rings: impl Iterator<Item = Vec<Vector<D>>>) -> Self {
        let mut edges = Vec::new();
        for ring in rings {
            edges.extend((0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]));
        }
        let radius = edges.iter().map(|edge| edge[0].length()).fold(0.0, max);
        Self { around: Ball { center, radius }, edges }
    }

    /// A point is inside if a ray from it crosses an odd number of edges.
    fn has(&self, offset: Vector<D>) -> bool {
        let crosses = |&&[from, to]: &&[Vector<D>; 2]| {
            let is_rising = to.y() > offset.y();
            (from.y() > offset.y()) != is_rising
                && ((to - from).cross(offset - from).z() > 0.0) == is_rising
        };
        offset.length() <= self.around.radius && self.edges.iter().filter(crosses).count() % 2 == 1
    }
}

pub(super) struct Obstacles<'a, const D: usize> {
    surroundings: Surroundings<'a, D>,
    /// Bodies, solid springs, and the edges of shapes.
    pub capsules: Vec<Capsule<D>>,
    pub areas: Vec<Area<D>>,
}

impl<'a, const D: usize> Obstacles<'a, D> {
    /// `moves` says of each row whether it is scattered, and so no obstacle. Nor is a sensor one.
    pub fn new(surroundings: Surroundings<'a, D>, moves: &[bool]) -> Self {
        let (bodies, space) = (surroundings.bodies, surroundings.scenery.space());
        let capsule = |[from, to]: [Vector<D>; 2], radius| {
            let half = space.offset(from, to) * 0.5;
            Capsule { middle: from + half, half, radius }
        };
        let springs =
            surroundings.solid_springs.iter().map(|&(ends, radius)| capsule(ends, radius));
        let (mut capsules, mut areas) = (Vec::from_iter(springs), Vec::new());
        for body in bodies.views().filter(|body| !moves[body.row] && !body.is_sensor()) {
            let center = body.position();
            if body.is_shape() {
                let rings = body.rings().map(|ring| ring.map(|corner| corner - center).collect());
                let area = Area::new(center, rings);
                capsules.extend(area.edges.iter().map(|&[from, to]| Capsule {
                    middle: center + (from + to) * 0.5,
                    half: (to - from) * 0.5,
                    radius: 0.0,
                }));
                areas.push(area);
            } else if body.radius() > 0.0 {
                capsules.push(capsule([center; 2], body.radius()));
            }
        }
        for skin in &surroundings.skins {
            let mut ring =
                skin.iter().filter_map(|&id| Some(bodies.view(bodies.row(id)?).position()));
            let Some(first) = ring.next() else { continue };
            let ring = [Vector::ZERO].into_iter().chain(ring.map(|at| space.offset(first, at)));
            areas.push(Area::new(first, [ring.collect()].into_iter()));
        }
        Self { surroundings, capsules, areas }
    }

    /// The nearest wall or side of the bounds that stops a body, if one is within `reach` of a point.
    pub fn wall(&self, id: BodyId, point: Vector<D>, reach: f32) -> Option<Found<D>> {
        let Surroundings { scenery, bodies, dt, .. } = self.surroundings;
        nearest_wall(scenery, bodies, dt, point, reach, Some(id))
    }

    /// Whether a point is inside the area at an index.
    pub fn area_has(&self, index: usize, point: Vector<D>) -> bool {
        let area = &self.areas[index];
        area.has(self.surroundings.scenery.space().offset(area.around.center, point))
    }

    /// Whether a body with its centre at a point would be inside something solid.
    pub fn bury(&self, id: BodyId, point: Vector<D>) -> bool {
        let Surroundings { scenery, bodies, dt, .. } = self.surroundings;
        let is_in_wall = |row| scenery.walls.burying(bodies, row, point, dt).is_some();
        self.wall(id, point, 0.0).is_some_and(|wall| wall.distance < 0.0)
            || bodies.row(id).is_some_and(is_in_wall)
            || (0..self.areas.len()).any(|index| self.area_has(index, point))
    }
}
