//! Which bodies a query may find.

use crate::params::Params;
use crate::{BodyKey, Selection};

/// Which bodies a query may find. [`Filter::new`] lets all of them through.
///
/// A group or body that does not exist is no error: it has no bodies to find or to skip.
///
/// ```
/// use impel::{Body, Filter, World2};
///
/// let mut world = World2::new();
/// let wolf = world.add_body(Body::at([0.0, 0.0]).group("wolves"))?;
/// let mate = world.add_body(Body::at([5.0, 0.0]).group("wolves"))?;
/// world.add_body(Body::at([1.0, 0.0]).group("sheep"))?;
///
/// let pack = Filter::new().group("wolves").skip(wolf).range(20.0);
/// let (found, distance) = world.nearest([0.0, 0.0], &pack).unwrap();
/// assert_eq!((found.id(), distance), (mate, 5.0));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Filter {
    /// Only these bodies: a group, a body, or a list of them.
    pub(super) group: Option<Selection>,
    /// Only bodies whose surface is at most this far from the point, from the middle of the ball or
    /// box, or along the ray.
    #[param(unit = "length", range = NON_NEGATIVE)]
    pub(super) range: Option<f32>,
    /// A body to leave out, such as the one that is asking.
    pub(super) skip: Option<BodyKey>,
}

impl Filter {
    /// The lesser of `reach` and the range. If either is NaN, so is this, and nothing is within it.
    #[inline]
    pub(super) fn limit(&self, reach: f32) -> f32 {
        self.range.filter(|range| *range < reach || range.is_nan()).unwrap_or(reach)
    }
}
