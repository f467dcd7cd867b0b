//! Sorts the bodies that have a part in the stage into grids, and says how far each must look.
//!
//! One giant, or one that is very fast, would make every body search as far as it must be seen from. So
//! the bodies are in tiers by their *extent*: their radius, and the distance that they need to stop in.

use super::agent::Roster;
use super::meeting::WIDE_MISS;
use super::sources::Sources;
use crate::Context;
use crate::bodies::Rows;
use crate::forces::{Manner, room_between};
use crate::math::{clamp, max, min, sort_by};
use crate::spatial::Grid;

/// The extents in a tier differ by at most this factor, but for the last, which takes all the rest.
const SPREAD: f32 = 4.0;
pub(super) const MOST_TIERS: usize = 5;
/// Up to this many bodies, each may look at all of the rest.
const SMALL_CROWD: usize = 256;
/// In a larger crowd, a body looks far enough to see about this many, for each dimension.
const NEIGHBOURS: usize = 6;
/// The bodies from which a crowd's density is judged.
const SAMPLES: usize = 5;
/// A body needs to mind many neighbours if some radius is over this many times its own, or if its
/// extent is over the second number of times its radius.
const MIXED: f32 = 1.6;
const SLUGGISH: f32 = 2.5;

#[derive(Default)]
pub(super) struct Tier<const D: usize> {
    pub grid: Grid<D>,
    rows: Rows,
    /// The most that any of its bodies has.
    extent: f32,
    radius: f32,
    speed: f32,
    /// How far its bodies look into each tier. Zero where they need not look at all.
    pub reach: [f32; MOST_TIERS],
}

#[derive(Default)]
pub(super) struct Crowd<const D: usize> {
    tiers: [Tier<D>; MOST_TIERS],
    len: usize,
    /// Whether some body may be in danger from more neighbours than can touch one of its own size.
    pub minds_many: bool,
}

/// The most that any source asks for.
#[derive(Default)]
struct Needs {
    /// Of those that find their own radius: the seconds that they look ahead.
    seconds: f32,
    radius: f32,
    margin: f32,
    has_any: bool,
}

impl Needs {
    fn of<const D: usize>(context: Context<'_, D>, sources: &Sources<D>) -> Self {
        let forces = sources.list.iter().map(|source| &context.forces[source.place].applied.force);
        let mut needs = Self::default();
        for caution in forces.filter_map(|force| force.erased_caution()) {
            let seconds = match caution.crowd {
                Some(Manner::Queue { headway }) => 2.0 * headway,
                Some(Manner::Walk { time_gap }) => max(caution.horizon, time_gap),
                Some(Manner::Avoid) => caution.horizon,
                None => continue,
            };
            needs.has_any = true;
            needs.margin = max(needs.margin, caution.margin.unwrap_or(0.0));
            match caution.radius {
                Some(radius) => needs.radius = max(needs.radius, radius),
                None => needs.seconds = max(needs.seconds, seconds),
            }
        }
        needs
    }
}

impl<const D: usize> Crowd<D> {
    pub fn tiers(&self) -> &[Tier<D>] {
        &self.tiers[..self.len]
    }

    pub fn sort(&mut self, context: Context<'_, D>, sources: &Sources<D>, roster: &Roster<D>) {
        let needs = Needs::of(context, sources);
        self.divide(&context.bodies.radius, sources, roster);
        let tiers = &mut self.tiers[..self.len];
        let mut sights = [f32::INFINITY; MOST_TIERS];
        for (sight, tier) in sights.iter_mut().zip(&*tiers) {
            if needs.seconds > 0.0 && tier.rows.len() > SMALL_CROWD {
                *sight = neighbourhood(context, &tier.rows);
            }
        }
        for own in 0..tiers.len() {
            for other in 0..tiers.len() {
                let (we, they) = (&tiers[own], &tiers[other]);
                let contact = we.radius + they.radius;
                let clearance = contact + max(room_between(None, contact), needs.margin);
                let safe = we.extent + they.extent + clearance - contact;
                let furthest = WIDE_MISS * clearance + needs.seconds * (we.speed + they.speed);
                let seen = sights[other] + max(we.radius - they.radius, 0.0);
                let reach = max(max(min(seen, furthest), safe), needs.radius);
                let is_needed = needs.has_any && clearance > 0.0;
                tiers[own].reach[other] = if is_needed { clamp(reach, 1e-15, 1e15) } else { 0.0 };
            }
            let Tier { grid, rows, reach, extent, .. } = &mut tiers[own];
            // With nobody to look for, the grid only puts neighbours side by side.
            grid.build(&context.points(), rows, clamp(max(reach[own], *extent), 1e-15, 1e15));
        }
    }

    /// Puts each body that has any part in a tier.
    fn divide(
        &mut self,
        radii: &[f32],
        sources: &Sources<D>,
        Roster { extents, speeds, .. }: &Roster<D>,
    ) {
        let involved = || (0..extents.len()).filter(|&row| sources.involves(row));
        let is_everyone =
            sources.heeds.iter().zip(&sources.seen).fold(true, |all, (a, b)| all & (a | b != 0));
        let largest = match is_everyone {
            true => most(extents),
            false => involved().fold(0.0, |most, row| max(most, extents[row])),
        };
        self.tiers.iter_mut().for_each(|tier| tier.rows.clear());
        if is_everyone
            && extents.iter().fold(true, |all, &extent| all & (extent >= largest / SPREAD))
        {
            self.tiers[0].rows.push_run(0..extents.len());
        } else {
            for row in involved() {
                let (mut number, mut least) = (0, largest / SPREAD);
                while extents[row] < least && number + 1 < MOST_TIERS {
                    (number, least) = (number + 1, least / SPREAD);
                }
                self.tiers[number].rows.push(row);
            }
        }
        for tier in &mut self.tiers {
            let most_of =
                |column: &[f32]| tier.rows.runs().map(|(_, run)| most(&column[run])).fold(0.0, max);
            (tier.extent, tier.radius, tier.speed) =
                (most_of(extents), most_of(radii), most_of(speeds));
        }
        let small = self.tiers.iter().fold(0.0, |most, tier| max(most, tier.radius)) / MIXED;
        let is_small = |(radius, heeds): (&f32, &u32)| (*radius < small) & (*heeds != 0);
        self.minds_many =
            self.tiers.iter().any(|tier| tier.extent > SLUGGISH * tier.radius && tier.speed > 0.0)
                || radii.iter().zip(&sources.heeds).fold(false, |any, body| any | is_small(body));
        self.len = 0;
        for number in 0..MOST_TIERS {
            if !self.tiers[number].rows.is_empty() {
                self.tiers.swap(self.len, number);
                self.len += 1;
            }
        }
    }
}

/// The most of some numbers that are not negative. Their bits are in the same order, and quicker to compare.
fn most(numbers: &[f32]) -> f32 {
    f32::from_bits(numbers.iter().fold(0, |most, number| most.max(number.to_bits() as i32)) as u32)
}

/// The distance within which a typical body of a crowd has [`NEIGHBOURS`] for each dimension.
fn neighbourhood<const D: usize>(context: Context<'_, D>, crowd: &Rows) -> f32 {
    /// Bodies that are passed over together, if none is near along some axis.
    const BATCH: usize = 32;
    let places = &context.state.position;
    let mut radii = [f32::INFINITY; SAMPLES];
    for (sample, furthest) in radii.iter_mut().enumerate() {
        // Evenly spaced rows would all be in one column of a lattice.
        let at = ((2 * sample + 1) * crowd.len() / (2 * SAMPLES) + sample * 7919) % crowd.len();
        let here = places.get(crowd.get(at));
        let nearest = &mut [f32::INFINITY; 3 * NEIGHBOURS + 1][..=D * NEIGHBOURS];
        let last = nearest.len() - 1;
        // Those with ids near its own are often near it too, and so rule out the rest soonest.
        let split = crowd.get(at.saturating_sub(BATCH));
        let later = crowd.runs().map(|(_, run)| run.start.max(split)..run.end);
        for run in later.chain(crowd.runs().map(|(_, run)| run.start..run.end.min(split))) {
            for first in run.clone().step_by(BATCH) {
                let may_be_near = |axis: usize| {
                    let Some(batch) = places[axis][first..].first_chunk::<BATCH>() else {
                        return true;
                    };
                    let apart = batch.map(|at| (at - here[axis]).abs());
                    let across = context.space.period[axis] - *furthest;
                    apart.iter().fold(false, |any, &it| any | (it <= *furthest) | (it >= across))
                };
                for row in (first..run.end.min(first + BATCH)).take(if (0..D).all(may_be_near) {
                    BATCH
                } else {
                    0
                }) {
                    let squared = context.offset(here, places.get(row)).length_squared();
                    if squared < nearest[last] {
                        let at = nearest.partition_point(|&other| other <= squared);
                        nearest.copy_within(at..last, at + 1);
                        nearest[at] = squared;
                        *furthest = nearest[last].sqrt();
                    }
                }
            }
        }
    }
    sort_by(&mut radii, f32::total_cmp);
    radii[SAMPLES / 2]
}
