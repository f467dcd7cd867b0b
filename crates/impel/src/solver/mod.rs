//! What links and contacts share: the working copy of the bodies, the substep, and the solver for
//! constraints of any kind.

mod forces;
mod iteration;
mod motion;
mod pivoting;
mod sparse;
mod substep;
mod system;

pub(crate) use forces::Forces;
pub(crate) use motion::{Marks, Motion, Presence, Stretch};
pub(crate) use substep::Substep;
pub(crate) use system::{Constraint, Effort, Limits, Mobility, System, Term};

use crate::math::Space;

/// The linkages of a working copy, as contacts see them. A linkage is a set of bodies that hard
/// links join, so that none of them can be struck without moving the others.
pub(crate) trait Linkages<const D: usize> {
    fn count(&self) -> usize;

    /// The bodies of a linkage that can move, by their place in the working copy.
    fn bodies(&self, linkage: usize) -> &[u32];

    /// Lists the constraints that keep a blow from stretching its links.
    fn brace(
        &self,
        linkage: usize,
        motion: &Motion<D>,
        space: &Space<D>,
        substep: Substep,
        add: &mut Brace<'_, D>,
    );
}

/// Takes a rigid constraint: the speed that it holds, its limits, and its terms.
pub(crate) type Brace<'a, const D: usize> = dyn FnMut(f64, Limits, &[Term<D>]) + 'a;
