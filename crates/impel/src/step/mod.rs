//! One step: find every force, move working copies of the bodies, and keep them if all is well.
//!
//! 1. [`Loads`] runs the forces on the state at the start of the step, and `limiting` keeps
//!    steering within the limits that they set on velocity.
//! 2. `islands` joins the bodies that links, contacts and close passes tie together in this step, and
//!    gives each island the substeps that it needs.
//!    `materials` adds the islands that have matter, whose contacts are solved by `matter`.
//! 3. `roster` seats the islands that need the same substeps in one `cohort`, so that many small ones
//!    share their vector lanes. Bodies that need none are the free cohort.
//! 4. Each cohort takes its substeps: a `kick`, the `constraints`, and a drift past walls and contacts.
//! 5. `energy` takes back from each island whatever the method's own errors have given it.
//! 6. `watch` reports the touches of sensors, and the arrivals at goals.
//!
//! An island's motion depends on that island alone, and not on which others share its cohort.

mod cohort;
mod constraints;
mod cruising;
mod energy;
mod facing;
mod islands;
mod kick;
mod limiting;
mod loads;
mod materials;
mod passes;
mod prepayment;
mod reach;
mod rigid;
mod rk4;
mod roster;
mod runner;
mod watch;
mod wishes;
mod workspace;

pub(crate) use energy::Credits;
pub use loads::Lent;
pub(crate) use loads::{Loads, Push};
pub(crate) use runner::{Runner, check_force};
pub(crate) use watch::{Stride, Touch};
pub(crate) use workspace::{Outputs, Workspace};

use crate::Context;
use crate::collision::ContactCache;
use crate::links::{Links, Reading};
use crate::matter::Carried;
use crate::solver::Motion;

/// What a step reads. The table of bodies must be tidy.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a, const D: usize> {
    /// The bodies, scenery, forces, settings and time.
    pub context: Context<'a, D>,
    pub links: &'a Links,
    pub pushes: &'a [Push<D>],
    pub lent: Option<&'a Lent<D>>,
    pub contacts: &'a ContactCache,
    pub credits: &'a Credits,
    pub carried: &'a Carried,
}

impl<const D: usize> Inputs<'_, D> {
    /// Asks the links about a working copy at some time, with no tearing.
    fn reading<'a>(&self, motion: &'a Motion<D>, time: f64) -> Reading<'a, D> {
        let Context { space, level, .. } = self.context;
        Reading { motion, space, level, time, may_tear: false }
    }
}
