//! The edge of the world.

use crate::math::{Space, max};
use crate::params::{Choice, Params};
use crate::{Body, Error, Region, Result};

/// What the bounds do to a body that reaches them.
///
/// [`Bounds`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum BoundsKind {
    /// It bounces, with the whole of its radius inside.
    Bounce,
    /// It stops moving outwards, with the whole of its radius inside.
    Clamp,
    /// When its centre leaves by one side of the box, it comes back by the other.
    Wrap,
    /// When its centre leaves, it is removed.
    Remove,
}

/// A side of a box.
///
/// ```
/// use impel::{Bounds, BoundsKind, Region, Side};
///
/// let table = Region::boxed([0.0, 0.0], [8.0, 4.0]);
/// let court = Bounds::new(BoundsKind::Bounce, table).open([Side::Left, Side::Right]);
/// assert!(!court.is_open(Side::Top));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
pub enum Side {
    /// The least x.
    Left,
    /// The greatest x.
    Right,
    /// The least y.
    Bottom,
    /// The greatest y.
    Top,
    /// The greatest z.
    Near,
    /// The least z.
    Far,
}

/// The low and high side on each axis.
const SIDES: [[Side; 2]; 3] =
    [[Side::Left, Side::Right], [Side::Bottom, Side::Top], [Side::Far, Side::Near]];

/// The edge of the world: a box, a disc or a ball.
///
/// ```
/// use impel::{Bounds, BoundsKind, Region, Side, World2};
///
/// let jar = Bounds::new(BoundsKind::Bounce, Region::boxed([0.0, 0.0], [4.0, 9.0]));
/// World2::new().set_bounds(jar.restitution(0.5).open([Side::Top]))?;
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
#[param(check = Self::check_together)]
pub struct Bounds<const D: usize> {
    /// What happens to a body that reaches them.
    #[param(no_builder)]
    kind: BoundsKind,
    /// Their shape.
    #[param(flatten, no_builder)]
    region: Region<D>,
    /// For `bounce`: the share of its approach speed that a body keeps, times the body's own.
    #[param(default = 1.0, range = NON_NEGATIVE)]
    pub(super) restitution: f32,
    /// For `bounce` and `clamp`: Coulomb friction, which also makes a disc roll.
    #[param(default = 0.0, range = NON_NEGATIVE)]
    pub(crate) friction: f32,
    /// The sides of a box that do nothing.
    #[param(default)]
    open: Vec<Side>,
}

impl<const D: usize> Bounds<D> {
    /// What they do.
    pub fn kind(&self) -> BoundsKind {
        self.kind
    }

    /// Their shape.
    pub fn region(&self) -> &Region<D> {
        &self.region
    }

    /// Whether a side does nothing.
    pub fn is_open(&self, side: Side) -> bool {
        self.open.contains(&side)
    }

    pub(crate) fn is_solid(&self) -> bool {
        matches!(self.kind, BoundsKind::Bounce | BoundsKind::Clamp)
    }

    /// The low and high end of the box on an axis. An open end is infinite.
    pub(crate) fn ends(&self, axis: usize) -> [f32; 2] {
        let (low, high) = self.region.corners();
        let [below, above] = SIDES[axis].map(|side| self.is_open(side));
        [
            if below { f32::NEG_INFINITY } else { low[axis] },
            if above { f32::INFINITY } else { high[axis] },
        ]
    }

    /// Whether a point is past a side that is not open.
    pub(super) fn exclude(&self, point: crate::Vector<D>) -> bool {
        let is_past = |axis: usize| {
            let [low, high] = self.ends(axis);
            point[axis] < low || point[axis] > high
        };
        match self.region.as_round() {
            Some(_) => !self.region.contains(point),
            None => (0..D).any(is_past),
        }
    }

    pub(super) fn space(&self) -> Space<D> {
        let mut space = Space::OPEN;
        for axis in (0..D).filter(|_| self.kind == BoundsKind::Wrap) {
            let [low, high] = self.ends(axis);
            if (high - low).is_finite() {
                (space.origin[axis], space.period[axis]) = (low, high - low);
            }
        }
        space
    }

    /// Refuses a ball that is wider than they are.
    pub(crate) fn check_room(&self, radius: f32) -> Result<()> {
        let widths = (0..D).map(|axis| self.ends(axis)).map(|[low, high]| high - low);
        match widths.into_iter().find(|&width| self.is_solid() && width < 2.0 * radius) {
            Some(width) => Err(Error::invalid(format!(
                "a body of radius {radius} does not fit in bounds that are {width} across"
            ))
            .with_help("widen the bounds, open a side, or make the body smaller")),
            None => Ok(()),
        }
    }

    /// Refuses a shape that reaches halfway round bounds that wrap, where nothing could touch it.
    /// `reach` is the distance of its farthest corner.
    pub(crate) fn check_room_for_shape(&self, reach: f32) -> Result<()> {
        match self.space().period.to_array().into_iter().find(|&lap| lap <= 2.0 * reach) {
            Some(lap) => Err(Error::invalid(format!(
                "a shape must be narrower than bounds that wrap, which are {lap} across, \
                 but this one has a corner {reach} from its centre"
            ))
            .with_help("widen the bounds, or make the shape smaller; a wall can be any size")),
            None => Ok(()),
        }
    }

    /// Refuses a ball or a shape that does not fit.
    pub(crate) fn check_room_for(&self, body: &Body<D>) -> Result<()> {
        let Some(corners) = &body.outline else {
            return self.check_room(body.radius).map_err(|error| error.at("radius"));
        };
        let reach = corners.iter().map(|corner| corner.length()).fold(0.0, max);
        self.check_room_for_shape(reach).map_err(|error| error.at("outline"))
    }

    fn check_together(&self) -> Result<()> {
        let refuse = |key, message| Err(Error::invalid(message).at(key));
        let (is_round, (low, high)) = (self.region.as_round().is_some(), self.region.corners());
        let wraps = self.kind == BoundsKind::Wrap;
        if self.region.fade.is_some() {
            refuse("fade", "only a force's region can fade")
        } else if is_round && wraps {
            refuse("kind", "only a box can wrap")
        } else if is_round && !self.open.is_empty() {
            refuse("open", "only a box has sides")
        } else if D == 2 && SIDES[2].iter().any(|&side| self.is_open(side)) {
            refuse("open", "`near` and `far` are sides only in 3D")
        } else if wraps && (0..D).any(|axis| low[axis] == high[axis]) {
            refuse("max", "must be above `min` for bounds that wrap")
        } else {
            Ok(())
        }
    }
}
