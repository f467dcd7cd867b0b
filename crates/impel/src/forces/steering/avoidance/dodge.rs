//! Avoids neighbours, for eight bodies at a time.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};

use super::brakes::WideBrakes;
use super::limit::{Approach, Encounter, Limit, WIDE_MISS};
use super::meetings::{MOST_MEETINGS, Meeting, Meetings};
use super::{Brakes, Foresight};
use crate::bodies::{Bodies, Rows};
use crate::exec::apart;
use crate::forces::survey::Rule;
use crate::math::{LANES, Wide, gather};
use crate::spatial::{Block, Entry};
use crate::{BodyView, Context, Vector};

/// What is needed of a body that avoids, side by side so that it costs one cache miss.
#[derive(Clone, Copy, Default)]
pub(super) struct Agent<const D: usize> {
    intended: Vector<D>,
    radius: f32,
    cruise: f32,
    brakes: Brakes,
    /// The force for each unit of change in velocity; zero if it is fixed.
    leverage: f32,
}

impl<const D: usize> Agent<D> {
    #[inline]
    pub fn of(context: &Context<'_, D>, body: BodyView<'_, D>) -> Self {
        if body.is_fixed() {
            return Self::default();
        }
        let intent = context.intent(body);
        Self {
            intended: intent.velocity,
            radius: body.radius(),
            cruise: body.cruise(),
            brakes: Brakes::of(body, intent.lag, context.dt()),
            leverage: context.leverage(body, &intent),
        }
    }
}

pub(super) struct Dodge<'a, const D: usize> {
    pub bodies: &'a Bodies<D>,
    /// The bodies that dodge, and an agent for each.
    pub rows: &'a Rows,
    pub agents: &'a [Agent<D>],
    /// The bodies that do their half of the avoiding.
    pub helpers: &'a Rows,
    pub foresight: Foresight<'a>,
    pub reach: f32,
    /// No two bodies that would miss by this much need do anything.
    pub widest: f32,
}

pub(super) struct Tally<S: Simd, const D: usize> {
    agents: [Agent<D>; LANES],
    intended: Wide<S, D>,
    radius: f32x8<S>,
    meetings: Meetings<S>,
}

impl<const D: usize> Dodge<'_, D> {
    /// Notes each neighbour that a body is on course for. `WRAP` must be true at a seam.
    #[inline(always)]
    fn foresee<S: Simd, const WRAP: bool>(
        &self,
        tally: &mut Tally<S, D>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        chosen: &[u32],
    ) {
        let (intended, horizon) = (tally.intended, self.foresight.horizon);
        // Few are on course, and at random, so they are listed first and without a branch.
        let mut likely = [0; 64];
        for chosen in chosen.chunks(likely.len()) {
            let mut count = 0;
            for &index in chosen {
                let other = &entries[index as usize];
                let approach = approach::<S, D, WRAP>(block, intended, other);
                let is_close =
                    approach.misses_squared(horizon).1.simd_lt(self.widest * self.widest);
                let is_near = approach.offset.dot(approach.offset).simd_lt(self.reach * self.reach);
                likely[count % likely.len()] = index;
                count +=
                    usize::from((is_close & is_near & !block.row.simd_eq(other.row)).any_true());
            }
            for &index in &likely[..count] {
                let other = &entries[index as usize];
                let approach = approach::<S, D, WRAP>(block, intended, other);
                let contact = tally.radius + self.bodies.radius[other.row as usize];
                let clearance = contact + self.foresight.body_margins(contact);
                let (toward, distance) = approach.offset.direction_and_length();
                let wide = clearance * WIDE_MISS;
                let lanes = approach.misses_squared(horizon).1.simd_lt(wide * wide)
                    & distance.simd_lt(self.reach)
                    & !block.row.simd_eq(other.row);
                let seconds = approach.seconds(toward, distance - clearance) + distance * 1e-6;
                tally.meetings.add(lanes, Meeting::new(other.row, index, seconds));
            }
        }
    }

    #[inline(always)]
    fn encounter<S: Simd>(
        &self,
        tally: &Tally<S, D>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        meeting: &Meeting<S>,
    ) -> Encounter<S, D> {
        let (mut position, mut velocity) = ([[0.0; LANES]; D], [[0.0; LANES]; D]);
        let (mut radius, mut share) = ([0.0; LANES], [0.0; LANES]);
        for (lane, index) in meeting.entry.to_array().into_iter().enumerate() {
            let other = &entries[index as usize];
            for axis in 0..D {
                position[axis][lane] = other.position[axis];
                velocity[axis][lane] = other.velocity[axis];
            }
            let row = other.row as usize;
            let helps = !self.bodies.fixed[row] && self.helpers.position(row).is_some();
            (radius[lane], share[lane]) = (self.bodies.radius[row], if helps { 0.5 } else { 1.0 });
        }
        let (simd, one) = (block.simd, f32x8::splat(block.simd, 1.0));
        let velocity = Wide::load(simd, &velocity);
        Encounter {
            approach: Approach {
                offset: block.offsets(Wide::load(simd, &position)),
                present: block.velocity - velocity,
                intended: tally.intended - velocity,
            },
            is_somebody: meeting.is_somebody(),
            contact: tally.radius + f32x8::load_array(simd, radius),
            share: f32x8::load_array(simd, share),
            tie: block.row.bitcast::<i32x8<S>>().simd_lt(meeting.row).select(one, -one),
        }
    }

    #[inline(always)]
    fn force<S: Simd>(
        &self,
        tally: &Tally<S, D>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
    ) -> Wide<S, D> {
        let (simd, meetings) = (block.simd, tally.meetings.as_slice());
        let brakes = WideBrakes::load(simd, &tally.agents, |agent| agent.brakes);
        let mut limits = [Limit::none(simd); MOST_MEETINGS];
        for (limit, meeting) in limits.iter_mut().zip(meetings) {
            let encounter = self.encounter(tally, block, entries, meeting);
            *limit = Limit::new(&self.foresight, self.reach, &brakes, &encounter);
        }
        let cruise = gather(simd, &tally.agents, |agent| agent.cruise);
        let leverage = gather(simd, &tally.agents, |agent| agent.leverage);
        let change = Limit::solve(&limits[..meetings.len()], tally.intended, cruise);
        (change * leverage).or_else(leverage.simd_gt(0.0), Wide::zero(simd))
    }
}

#[inline(always)]
fn approach<S: Simd, const D: usize, const WRAP: bool>(
    block: &Block<S, D>,
    intended: Wide<S, D>,
    other: &Entry<D>,
) -> Approach<S, D> {
    let velocity = Wide::splat(block.simd, other.velocity);
    Approach {
        offset: block.offset::<WRAP>(other),
        present: block.velocity - velocity,
        intended: intended - velocity,
    }
}

impl<const D: usize> Rule<D> for Dodge<'_, D> {
    type Tally<S: Simd> = Tally<S, D>;

    const IS_PER_MASS: bool = false;

    #[inline(always)]
    fn begin<S: Simd>(&self, block: &Block<S, D>, _: bool) -> Tally<S, D> {
        let (mut agents, mut intended) = ([Agent::default(); LANES], [[0.0; LANES]; D]);
        for (lane, row) in block.row.to_array().into_iter().enumerate() {
            agents[lane] = self.agents[self.rows.position(row as usize).unwrap_or(0)];
            for axis in 0..D {
                intended[axis][lane] = agents[lane].intended[axis];
            }
        }
        Tally {
            agents,
            intended: Wide::load(block.simd, &intended),
            radius: gather(block.simd, &agents, |agent| agent.radius),
            meetings: Meetings::new(block.simd),
        }
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        tally: &mut Tally<S, D>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        chosen: &[u32],
    ) {
        if block.is_at_seam {
            apart!(block.simd, self.foresee::<S, true>(tally, block, entries, chosen));
        } else {
            apart!(block.simd, self.foresee::<S, false>(tally, block, entries, chosen));
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(
        &self,
        tally: &Tally<S, D>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        _: f32,
    ) -> Wide<S, D> {
        if tally.meetings.as_slice().is_empty() {
            return Wide::zero(block.simd);
        }
        apart!(block.simd, self.force(tally, block, entries))
    }
}
