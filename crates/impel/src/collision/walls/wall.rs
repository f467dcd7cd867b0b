//! The description of a wall.

use crate::params::Params;
use crate::{Color, Error, ErrorKind, Result, Selection, Vector};

/// Something that bodies cannot pass through, and cannot move: lines, a disc or sphere, a box, or a
/// plane.
///
/// Lines stop bodies from both sides. The other shapes are solid. The shape is turned by `angle`
/// about `pivot`, and then moved by `position`.
///
/// ```
/// use impel::{Wall, World2};
///
/// let mut world = World2::new();
/// world.add_wall(Wall::polyline([[-9.0, 1.0], [0.0, 0.0], [9.0, 1.0]]).friction(0.4))?;
/// world.add_wall(Wall::boxed([-2.0, 3.9], [2.0, 4.1]).spin(1.5))?;
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
#[param(constructor = unshaped, check = Self::check_together)]
pub struct Wall<const D: usize> {
    /// What events and other settings call it. No other wall may have it.
    pub(crate) name: Option<String>,
    /// Its colour in pictures, as in CSS.
    pub(crate) color: Option<Color>,
    /// The group, body or list of them that it stops; by default, all that are not fixed.
    pub(crate) on: Option<Selection>,
    /// 2D only: the corners of a line.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) points: Option<Vec<Vector<D>>>,
    /// 2D only: several lines, each a list of corners.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) paths: Option<Vec<Vec<Vector<D>>>>,
    /// Whether each line's last corner is joined to its first.
    #[param(default = false)]
    pub(crate) closed: bool,
    /// Whether the area inside its closed lines is solid ground, as it always is for tiles. It is drawn
    /// filled, and `apart` starts no body there. A line that runs the other way makes a hole.
    #[param(default = false)]
    pub(crate) filled: bool,
    /// The middle of a disc or sphere, or a point on a plane.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) center: Option<Vector<D>>,
    /// The radius of a disc or sphere.
    #[param(unit = "length", range = LENGTH)]
    pub(crate) radius: Option<f32>,
    /// A box's lowest corner.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) min: Option<Vector<D>>,
    /// A box's highest corner.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) max: Option<Vector<D>>,
    /// The way that a plane faces. Everything behind it is solid.
    #[param(range = COORDINATE)]
    pub(crate) normal: Option<Vector<D>>,
    /// The share of its approach speed that a body keeps in a bounce, times the body's own.
    #[param(default = 1.0, range = NON_NEGATIVE)]
    pub(crate) restitution: f32,
    /// Coulomb friction, which also makes a disc roll.
    #[param(default = 0.0, range = NON_NEGATIVE)]
    pub(crate) friction: f32,
    /// How far it has been moved from where its shape says.
    #[param(default, unit = "length", range = COORDINATE)]
    pub(crate) position: Vector<D>,
    /// How it is moving.
    #[param(default, unit = "length/s", range = COORDINATE)]
    pub(crate) velocity: Vector<D>,
    /// How far it has been turned, counter-clockwise.
    #[param(default = 0.0, unit = "rad", range = COORDINATE)]
    pub(crate) angle: f32,
    /// How fast it is turning.
    #[param(default = 0.0, unit = "rad/s", range = COORDINATE)]
    pub(crate) spin: f32,
    /// The point that it turns about, which moves with it; by default, its middle.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) pivot: Option<Vector<D>>,
    /// 3D only: the direction that it turns about, by default +z.
    #[param(range = COORDINATE)]
    pub(crate) axis: Option<Vector<D>>,
    /// If true, it stops nothing, and reports each body whose centre crosses it.
    #[param(default = false)]
    pub(crate) sensor: bool,
    /// If false, it stays where it is and does nothing.
    #[param(default = true)]
    pub(crate) enabled: bool,
}

impl<const D: usize> Wall<D> {
    /// A line through some points, in 2D.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<Vector<D>>>) -> Self {
        Self::unshaped().points(points)
    }

    /// Several lines, such as the outlines of a drawing, in 2D.
    pub fn drawing(
        paths: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Vector<D>>>>,
    ) -> Self {
        Self::unshaped().paths(paths)
    }

    /// A solid disc or sphere.
    pub fn round(center: impl Into<Vector<D>>, radius: f32) -> Self {
        Self::unshaped().center(center).radius(radius)
    }

    /// A solid box between two corners.
    pub fn boxed(min: impl Into<Vector<D>>, max: impl Into<Vector<D>>) -> Self {
        Self::unshaped().min(min).max(max)
    }

    /// A plane through `point`, solid on the side away from `normal`.
    pub fn plane(point: impl Into<Vector<D>>, normal: impl Into<Vector<D>>) -> Self {
        Self::unshaped().center(point).normal(normal)
    }

    /// Its lines as they were given, not closed.
    pub(super) fn lines(&self) -> impl Iterator<Item = &[Vector<D>]> + Clone {
        self.points.iter().chain(self.paths.iter().flatten()).map(Vec::as_slice)
    }

    /// What it counts for against the limit on segments.
    pub(super) fn segment_count(&self) -> usize {
        let each = self.lines().map(|line| line.len() - usize::from(!self.joins_up(line)));
        each.sum::<usize>().max(1)
    }

    /// Whether a line needs one more segment to close it.
    pub(super) fn joins_up(&self, line: &[Vector<D>]) -> bool {
        self.closed && line.len() > 2 && line.first() != line.last()
    }

    /// Whether a line ends where it began.
    pub(super) fn is_loop(&self, line: &[Vector<D>]) -> bool {
        self.joins_up(line) || line.first() == line.last()
    }

    fn is_made_of_loops(&self) -> bool {
        self.lines().next().is_some() && self.lines().all(|line| self.is_loop(line))
    }

    pub(super) fn has_shape_of(&self, other: &Self) -> bool {
        let numbers =
            |wall: &Self| (wall.closed, wall.center, wall.radius, wall.min, wall.max, wall.normal);
        numbers(self) == numbers(other) && self.lines().eq(other.lines())
    }

    fn check_together(&self) -> Result<()> {
        self.check_one_shape()?;
        let refuse = |key, message| Err(Error::invalid(message).at(key));
        let too_short = "needs at least two points";
        let backwards =
            self.min.zip(self.max).is_some_and(|(low, high)| (0..D).any(|a| low[a] > high[a]));
        if self.name.as_deref() == Some("") {
            refuse("name", "must not be empty")
        } else if self.points.as_ref().is_some_and(|points| points.len() < 2) {
            refuse("points", too_short)
        } else if self.paths.as_ref().is_some_and(Vec::is_empty) {
            refuse("paths", "needs at least one line")
        } else if let Some(index) = self.paths.iter().flatten().position(|line| line.len() < 2) {
            Err(Error::invalid(too_short).at(index).at("paths"))
        } else if self.closed && self.lines().next().is_none() {
            refuse("closed", "applies only to `points` and `paths`")
        } else if self.filled && !self.is_made_of_loops() {
            refuse("filled", "applies only to `points` and `paths` that are closed")
        } else if backwards {
            refuse("max", "must not be below `min`")
        } else if self.normal == Some(Vector::ZERO) {
            refuse("normal", "must not be zero")
        } else if self.axis.is_some() && D == 2 {
            refuse("axis", "is for 3D")
        } else if self.axis == Some(Vector::ZERO) {
            refuse("axis", "must not be zero")
        } else {
            Ok(())
        }
    }

    fn check_one_shape(&self) -> Result<()> {
        const SHAPES: &str = "a wall has `points`; or `center` and `radius`; or `min` and `max`; or \
                              `normal`, for a plane through `center`";
        let keys = [
            ("points", self.points.is_some()),
            ("paths", self.paths.is_some()),
            ("radius", self.radius.is_some()),
            ("min", self.min.is_some()),
            ("normal", self.normal.is_some()),
            ("center", self.center.is_some()),
            ("max", self.max.is_some()),
        ];
        let mut given = keys.into_iter().filter(|key| key.1).map(|key| key.0);
        let error = match (given.next(), given.next(), given.next()) {
            (Some(key @ ("points" | "paths")), ..) if D != 2 => {
                let help = "in 3D a wall is a sphere, a box or a plane";
                return Err(Error::invalid("lines are walls only in 2D").with_help(help).at(key));
            }
            (Some("points" | "paths" | "normal"), None, _)
            | (Some("radius" | "normal"), Some("center"), None)
            | (Some("min"), Some("max"), None) => return Ok(()),
            (None, ..) => Error::new(ErrorKind::MissingKey, "this wall has no shape"),
            (Some("radius"), None, _) => Error::missing("center"),
            (Some("center"), None, _) => Error::missing("radius"),
            (Some("min"), None, _) => Error::missing("max"),
            (Some(_), None, _) => Error::missing("min"),
            (Some(first), Some(second), third) => {
                Error::invalid(format!("cannot be given with `{first}`"))
                    .at(third.unwrap_or(second))
            }
        };
        Err(error.with_help(SHAPES))
    }
}
