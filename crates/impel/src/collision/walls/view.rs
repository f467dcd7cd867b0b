//! Reading one wall.

use super::Placed;
use crate::WallId;
use crate::collision::geometry::Piece;
use crate::math::Precise;
use crate::{BodyView, Color, Vector};

/// A wall's shape, as it stands in the world now.
///
/// [`WallView`] has an example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WallShape<const D: usize> {
    /// Lines: see [`WallView::paths`].
    Lines,
    /// A disc or sphere.
    Round {
        /// Its middle.
        center: Vector<D>,
        /// Its radius.
        radius: f32,
    },
    /// A box, which may be turned.
    Box {
        /// Its middle.
        center: Vector<D>,
        /// From its middle to the middle of a face, for each of its own axes.
        half_axes: [Vector<D>; D],
    },
    /// A plane.
    Plane {
        /// A point on it.
        point: Vector<D>,
        /// The unit vector that it faces along.
        normal: Vector<D>,
    },
}

/// A wall as it is now, borrowed from a world. See [`Wall`](crate::Wall) for meanings and units.
///
/// ```
/// use impel::{Wall, WallShape, World2};
///
/// let mut world = World2::new();
/// let id = world.add_wall(Wall::round([0.0, 0.0], 2.0).name("post"))?;
/// world.edit_wall(id, |wall| wall.velocity([60.0, 0.0]))?;
/// world.step()?;
/// let post = world.wall(id).unwrap();
/// assert_eq!(post.name(), Some("post"));
/// assert_eq!(post.shape(), WallShape::Round { center: [1.0, 0.0].into(), radius: 2.0 });
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct WallView<'a, const D: usize>(pub(crate) &'a Placed<D>);

/// The edges of a box as paths through its corners, each corner a bit for each axis. The first
/// path is the whole of a 2D box.
const BOX_PATHS: [&[usize]; 6] =
    [&[0, 1, 3, 2, 0], &[4, 5, 7, 6, 4], &[0, 4], &[1, 5], &[2, 6], &[3, 7]];

impl<'a, const D: usize> WallView<'a, D> {
    /// Its id.
    pub fn id(self) -> WallId {
        self.0.id
    }

    /// Its name.
    pub fn name(self) -> Option<&'a str> {
        self.0.wall.name.as_deref()
    }

    /// Its own colour, if it has one.
    pub fn color(self) -> Option<Color> {
        self.0.wall.color
    }

    /// Whether it only reports crossings.
    pub fn is_sensor(self) -> bool {
        self.0.wall.sensor
    }

    /// Whether it does anything.
    pub fn is_enabled(self) -> bool {
        self.0.wall.enabled
    }

    /// Whether it would stop this body.
    pub fn stops(self, body: BodyView<'_, D>) -> bool {
        self.0.is_solid() && self.0.applies_to(body.bodies, body.row)
    }

    /// How far it has been moved from where its shape was given.
    pub fn position(self) -> Vector<D> {
        self.0.wall.position
    }

    /// How far it has been turned. A spinning wall's angle stays from -π to π.
    pub fn angle(self) -> f32 {
        self.0.wall.angle
    }

    /// The velocity of the part of it that is at `point`.
    pub fn velocity_at(self, point: impl Into<Vector<D>>) -> Vector<D> {
        self.0.pose.velocity_at(point.into().into()).narrow()
    }

    /// Its shape.
    pub fn shape(self) -> WallShape<D> {
        let point = |own| self.0.pose.point_out(own).narrow();
        let direction = |own| self.0.pose.direction_out(own).narrow();
        match self.0.shape.pieces[0] {
            Piece::Segment { .. } => WallShape::Lines,
            Piece::Ball { center, radius } => {
                WallShape::Round { center: point(center), radius: radius as f32 }
            }
            Piece::Box { center, half } => WallShape::Box {
                center: point(center),
                half_axes: std::array::from_fn(|axis| direction(Precise::along(axis, half[axis]))),
            },
            Piece::Plane { point: on, normal } => {
                WallShape::Plane { point: point(on), normal: direction(normal) }
            }
        }
    }

    /// Whether the area inside its lines is solid ground.
    pub fn is_filled(self) -> bool {
        self.0.wall.filled
    }

    /// Its lines, or the edges of its box, as they stand in the world now. A closed line ends with
    /// its first point again. Round walls and planes have none.
    pub fn paths(self) -> impl Iterator<Item = impl Iterator<Item = Vector<D>> + Clone + 'a> + 'a {
        let Placed { wall, pose, .. } = self.0;
        let ends = [wall.min, wall.max].map(Option::unwrap_or_default);
        let edges = BOX_PATHS.into_iter().take(wall.min.map_or(0, |_| if D == 2 { 1 } else { 6 }));
        let lines = wall.lines().map(|line| (line, &[][..]));
        lines.chain(edges.map(|corners| (&[][..], corners))).map(move |(line, corners)| {
            let points = line.iter().chain(line.first().filter(|_| wall.joins_up(line))).copied();
            let corner = move |bits: &usize| Vector::from_fn(|axis| ends[bits >> axis & 1][axis]);
            points
                .chain(corners.iter().map(corner))
                .map(move |own| pose.point_out(own.into()).narrow())
        })
    }
}
