//! Runs the scans that the rules ask for.
//!
//! `separation`, `alignment` and `cohesion` share one when they are listed one after another, act on the
//! same bodies and look at the same neighbours.
//! The first to run finds the parts of all. Each gets the bits that it would have found alone.

use std::any::Any;
use std::ops::Range;

use super::kernel::Kernel;
use super::{Alignment, Cohesion, Neighbourhood, Separation, Weights};
use crate::bodies::Members;
use crate::exec::precompiled;
use crate::forces::Slot;
use crate::forces::survey::{MOST_PARTS, Reach, Survey};
use crate::{AppliedForce, Batch, Curve};

/// What one of the three rules asks of a scan.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub around: Neighbourhood<'a>,
    pub weights: Weights,
    pub curve: Option<&'a Curve>,
}

impl<'a> Request<'a> {
    /// Adds the rules, each times its weight, to the force on each body.
    pub fn push<const D: usize>(self, batch: &mut Batch<'_, D>) {
        push(batch, self);
    }

    fn of<const D: usize>(applied: &'a AppliedForce<D>) -> Option<Self> {
        let force: &dyn Any = &*applied.force;
        (force.downcast_ref().map(Separation::request))
            .or_else(|| force.downcast_ref().map(Alignment::request))
            .or_else(|| force.downcast_ref().map(Cohesion::request))
    }
}

/// The rules that share a scan. The step lends it to each in turn, and any other has an empty one.
#[derive(Default)]
pub(crate) struct Company<const D: usize> {
    /// The places of its rules among the world's forces, and of the one that is running.
    members: Range<usize>,
    running: usize,
    survey: Option<Box<Survey<D>>>,
}

impl<const D: usize> Company<D> {
    /// To be called before each steering force runs, in order. It returns whether that one shares a scan.
    pub fn admits(&mut self, forces: &[Slot<D>], place: usize) -> bool {
        if !(place == self.running + 1 && self.members.contains(&place)) {
            self.members = place..place + count_alike(&forces[place..]);
        }
        self.running = place;
        self.members.len() > 1
    }

    /// Forgets the last step's rules.
    pub fn disband(&mut self) {
        self.members = 0..0;
    }
}

/// How many forces, from the first on, can share a scan.
fn count_alike<const D: usize>(forces: &[Slot<D>]) -> usize {
    let first = &forces[0].applied;
    let Some(Request { around, .. }) = Request::of(first) else { return 0 };
    let (mut count, mut has_separation) = (0, false);
    for Slot { applied, .. } in forces.iter().take(MOST_PARTS) {
        let has_same_bodies = applied.is_enabled()
            && applied.options.on == first.options.on
            && applied.options.region == first.options.region;
        let request = Request::of(applied).filter(|it| has_same_bodies && it.around == around);
        let Some(Request { weights, .. }) = request else { break };
        // A scan has only one curve.
        if weights.separation != 0.0 && std::mem::replace(&mut has_separation, true) {
            break;
        }
        count += 1;
    }
    count
}

precompiled! {
    fn push<const D: usize>(batch: &mut Batch<'_, D>, request: Request<'_>) {
        let mut company = std::mem::take(&mut batch.output.company);
        batch.with_scratch(|batch, (own, found): &mut (Survey<D>, Members)| {
            let members = &batch.context.forces[company.members.clone()];
            let (survey, part) = match members {
                [] => (own, 0),
                _ => (&mut **company.survey.get_or_insert_default(), company.running - company.members.start),
            };
            if part == 0 {
                scan(batch, request, members, survey, found);
            }
            survey.push_part::<Kernel<'_>>(batch, part);
        });
        batch.output.company = company;
    }
}

/// Finds a part for `request`, and one for each of the `members` of its company that follow it.
fn scan<const D: usize>(
    batch: &Batch<'_, D>,
    request: Request<'_>,
    members: &[Slot<D>],
    survey: &mut Survey<D>,
    found: &mut Members,
) {
    let Request { around, weights, mut curve } = request;
    let (mut parts, mut count) = ([weights; MOST_PARTS], 1);
    for other in members.iter().skip(1).filter_map(|slot| Request::of(&slot.applied)) {
        parts[count] = other.weights;
        curve = curve.or(other.curve);
        count += 1;
    }
    let usual = Curve::new().shift(around.radius / 10.0);
    let max_speeds = &batch.context.bodies.max_speed;
    let kernel = Kernel::new(&around, &parts[..count], curve.unwrap_or(&usual), max_speeds);
    let of = around.rows(batch, found);
    survey.scan(batch, Reach { of, radius: around.radius, limit: around.limit as usize }, &kernel);
}
