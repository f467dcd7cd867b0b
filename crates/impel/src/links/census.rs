//! What each link and each structure needs of a step.
//!
//! Every figure is a count or a largest value over a structure's bodies. So when a few bodies change,
//! their old parts are taken out and their new ones put in, and the result is what counting afresh
//! would give.

use std::collections::BTreeSet;

use super::graph::{LinkKey, LinkKind, PerLink};
use super::stability::{Coupling, LADDER, Rates, list_in_order, rates_at, rung_above, rung_of};
use super::{Changes, Links};
use crate::bodies::{Bodies, Closing};
use crate::math::{greater, lesser};
use crate::{Integrator, Settings};

/// A link that would need more substeps than this to be stable is hard: it becomes a constraint.
const MOST_STABLE_SUBSTEPS: f64 = 32.0;

/// Hard links are stable with any substep. This many keep a pendulum's energy to about 0.1%.
const HARD_SUBSTEPS: u32 = 8;

/// The most that a hard link should turn in a substep, in radians.
const ACCURATE_SWING: f64 = 0.1;

/// A taut link resists being turned, like a spring of stiffness `tension / length`. This is the `ω h`
/// of that spring below which it needs no steadying.
const ACCURATE_TWANG: f64 = 0.5;

/// A load that snaps a chain straight hands its energy to the links for a moment, with no warning. They
/// then move faster than it by the root of the ratio of the masses, and get this many substeps for each.
const SUBSTEPS_FOR_A_WHIP: f64 = 8.0;

/// What a substep costs for each of these, where a body alone costs 1.
const WORK_OF_A_SOFT_END: u32 = 1;
const WORK_OF_A_HARD_END: u32 = 4;
const WORK_OF_COLLIDING: u32 = 12;

/// What some bodies need of a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    /// The substeps without which they would be unstable.
    pub stable: u32,
    /// The substeps with which they would be accurate.
    pub accurate: u32,
    /// What one substep of theirs costs.
    pub work: u64,
    pub has_hard_links: bool,
    pub collides: bool,
    /// Whether they are tied to a fixed body.
    pub is_anchored: bool,
    pub has_muscles: bool,
    /// The substeps that their matter needs, or 0 if they have none.
    pub for_matter: u32,
}

impl Needs {
    /// Those of a body with no links.
    pub fn of_body(collides: bool) -> Self {
        let work = (1 + u32::from(collides) * WORK_OF_COLLIDING).into();
        Self { stable: 1, accurate: 1, work, collides, ..Self::default() }
    }

    pub fn merge(&mut self, other: Self) {
        self.stable = self.stable.max(other.stable);
        self.accurate = self.accurate.max(other.accurate);
        self.work += other.work;
        self.has_hard_links |= other.has_hard_links;
        self.collides |= other.collides;
        self.is_anchored |= other.is_anchored;
        self.has_muscles |= other.has_muscles;
        self.for_matter = self.for_matter.max(other.for_matter);
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct LinkEntry {
    is_hard: bool,
    is_anchored: bool,
    is_muscle: bool,
}

/// One body's part in its structure's counts.
#[derive(Clone, Copy, Debug)]
struct BodyEntry {
    structure: u32,
    /// The rungs of the ladder that it needs, to be stable and to be accurate.
    rungs: [u8; 2],
    work: u32,
    /// Whether it has a hard link, collides, is anchored, and has a muscle.
    facts: [bool; 4],
}

#[derive(Clone, Debug, Default)]
struct Counts {
    /// How many of its bodies need each rung.
    rungs: [[u32; LADDER.len()]; 2],
    work: u64,
    facts: [u32; 4],
    /// One of its bodies.
    some_row: u32,
    needs: Needs,
}

impl Counts {
    fn count(&mut self, entry: BodyEntry, sign: i32) {
        for (counts, rung) in self.rungs.iter_mut().zip(entry.rungs) {
            counts[usize::from(rung)] = counts[usize::from(rung)].wrapping_add_signed(sign);
        }
        for (count, fact) in self.facts.iter_mut().zip(entry.facts) {
            *count = count.wrapping_add_signed(sign * i32::from(fact));
        }
        self.work = self.work.wrapping_add_signed(i64::from(sign) * i64::from(entry.work));
    }

    fn sum_up(&mut self) {
        let [stable, accurate] = self.rungs.each_ref().map(|counts| {
            counts.iter().rposition(|&count| count > 0).map_or(0, |rung| LADDER[rung])
        });
        let [has_hard_links, collides, is_anchored, has_muscles] =
            self.facts.map(|count| count > 0);
        let work = self.work;
        self.needs = Needs {
            stable,
            accurate,
            work,
            has_hard_links,
            collides,
            is_anchored,
            has_muscles,
            for_matter: 0,
        };
    }
}

#[derive(Debug, Default)]
pub(crate) struct Census {
    links: PerLink<LinkEntry>,
    /// Zero for a hard link. Only `auto` chooses its substeps, so under any other integrator it is empty.
    reaches: PerLink<Rates>,
    /// By row. It may be shorter than the table.
    bodies: Vec<Option<BodyEntry>>,
    structures: Vec<Counts>,
    /// The places of the springs that are hard.
    hard_springs: BTreeSet<u32>,
    touched_structures: Vec<u32>,
    order: Vec<(LinkKey, u32)>,
}

impl Census {
    pub fn is_hard(&self, link: LinkKey) -> bool {
        self.links[link].is_hard
    }

    /// What each structure needs, by label, wherever its bodies are. An unused label has no work.
    pub fn needs(&self) -> impl ExactSizeIterator<Item = Needs> {
        self.structures.iter().map(|counts| counts.needs)
    }

    pub fn some_row(&self, structure: usize) -> usize {
        self.structures[structure].some_row as usize
    }

    /// Takes in some changes, and adds to them the bodies and links that they affect.
    pub fn update<const D: usize>(
        &mut self,
        links: &Links,
        bodies: &Bodies<D>,
        settings: &Settings,
        changes: &mut Changes,
    ) {
        for &row in &changes.rows {
            changes.links.extend(links.graph.links_of(row as usize).map(|(link, _)| link));
        }
        changes.sort_links();
        for &link in &changes.links {
            self.count_link(Coupling { links, bodies, link }, settings);
            changes
                .rows
                .extend(links.rows(link).filter(|&row| !bodies.fixed[row]).map(|row| row as u32));
        }
        changes.sort_rows();

        self.bodies.resize(links.graph.rows(), None);
        for &row in &changes.rows {
            let entry = self.body_entry(links, bodies, settings, row as usize);
            let old = std::mem::replace(&mut self.bodies[row as usize], entry);
            for (entry, sign) in
                old.map(|old| (old, -1)).into_iter().chain(entry.map(|new| (new, 1)))
            {
                let label = entry.structure as usize;
                if self.structures.len() <= label {
                    self.structures.resize(label + 1, Counts::default());
                }
                self.structures[label].count(entry, sign);
                if self.touched_structures.last() != Some(&entry.structure) {
                    self.touched_structures.push(entry.structure);
                }
            }
            // A structure that has lost a body has another that changed, so this is never stale.
            entry
                .into_iter()
                .for_each(|entry| self.structures[entry.structure as usize].some_row = row);
        }
        self.touched_structures
            .drain(..)
            .for_each(|label| self.structures[label as usize].sum_up());
    }

    pub fn close_up(&mut self, closing: &Closing) {
        closing.apply(&mut self.bodies);
        for counts in &mut self.structures {
            counts.some_row = closing.new_row(counts.some_row as usize).unwrap_or(0) as u32;
        }
    }

    /// For each hard spring that swings fast or is very taut just now: its structure, and the substeps
    /// that would follow it well.
    pub fn passing_needs<const D: usize>(
        &self,
        links: &Links,
        bodies: &Bodies<D>,
        dt: f64,
    ) -> impl Iterator<Item = (usize, u32)> {
        self.hard_springs.iter().filter_map(move |&place| {
            let spring = &links.springs.all[place as usize].link;
            let [a, b] = links.spring_rows(place as usize);
            let per_length = 1.0 / f64::from(Some(spring.rest).filter(|&rest| rest > 0.0)?);
            let speed = (bodies.state.velocity.get(b) - bodies.state.velocity.get(a)).length();
            let inverse_mass = f64::from(bodies.inverse_mass(a) + bodies.inverse_mass(b));
            let twang = (f64::from(spring.tension.abs()) * inverse_mass * per_length).sqrt();
            let count = dt
                * greater(f64::from(speed) * per_length / ACCURATE_SWING, twang / ACCURATE_TWANG);
            let structure = links.graph.structure(a).or(links.graph.structure(b))?;
            (count > HARD_SUBSTEPS.into()).then(|| (structure, rung_above(count)))
        })
    }

    fn count_link<const D: usize>(&mut self, coupling: Coupling<'_, D>, settings: &Settings) {
        let Coupling { links, bodies, link } = coupling;
        let dt = settings.dt();
        let is_hard = is_hard(&coupling, settings);
        let is_spring = link.kind() == LinkKind::Spring;
        self.links[link] = LinkEntry {
            is_hard,
            is_anchored: links.rows(link).any(|row| bodies.fixed[row]),
            is_muscle: is_spring && links.springs.all[link.place()].link.drive().is_some(),
        };
        if settings.integrator == Integrator::Auto {
            self.reaches[link] = if is_hard { Rates::default() } else { coupling.reach(dt) };
        }
        if is_spring && is_hard {
            self.hard_springs.insert(link.place() as u32);
        } else if is_spring {
            self.hard_springs.remove(&(link.place() as u32));
        }
    }

    fn body_entry<const D: usize>(
        &mut self,
        links: &Links,
        bodies: &Bodies<D>,
        settings: &Settings,
        row: usize,
    ) -> Option<BodyEntry> {
        let structure = links.graph.structure(row)? as u32;
        list_in_order(links, row, &mut self.order);
        let (mut stable, mut accurate) = (0.0, 0.0);
        if settings.integrator == Integrator::Auto {
            let rates = rates_at(links, bodies, row, |link| self.reaches[link], &self.order);
            // Gershgorin's bound can be far too high at a hub, where the bound for soft links still holds.
            stable = lesser(rates.stable_substeps(settings.dt()), MOST_STABLE_SUBSTEPS);
            accurate = rates.accurate_substeps(settings.dt());
        }
        let own = || self.order.iter().map(|&(link, _)| &self.links[link]);
        let has_hard_link = own().any(|link| link.is_hard);
        let collides = bodies.traits[row].collides();

        let least = if has_hard_link { HARD_SUBSTEPS.into() } else { 0.0 };
        let hard =
            || self.order.iter().map(|&(link, _)| link).filter(|&link| self.links[link].is_hard);
        let loads = hard().flat_map(|link| links.rows(link)).filter(|&other| !bodies.fixed[other]);
        let load = loads.fold(0.0, |most, other| {
            greater(most, f64::from(bodies.mass[other] / bodies.mass[row]))
        });
        let for_whip = if hard().count() > 1 { SUBSTEPS_FOR_A_WHIP * load.sqrt() } else { 0.0 };
        let ends =
            own().map(|link| if link.is_hard { WORK_OF_A_HARD_END } else { WORK_OF_A_SOFT_END });
        Some(BodyEntry {
            structure,
            rungs: [greater(stable, least), greater(accurate, for_whip)]
                .map(|count| rung_of(count) as u8),
            work: Needs::of_body(collides).work as u32 + ends.sum::<u32>(),
            facts: [
                has_hard_link,
                collides,
                own().any(|link| link.is_anchored),
                own().any(|link| link.is_muscle),
            ],
        })
    }
}

/// Whether a link is solved as a constraint.
pub(super) fn is_hard<const D: usize>(coupling: &Coupling<'_, D>, settings: &Settings) -> bool {
    let Coupling { links, bodies, link } = *coupling;
    let dt = settings.dt();
    match settings.integrator {
        // Each body's mass is split among its links. Then no vibration of the soft links together
        // is faster than the fastest of them alone, however many a body has.
        Integrator::Auto => {
            let split =
                coupling.gives().map(|(row, give)| give * f64::from(links.graph.degree(row)));
            coupling.coefficients(dt).times(split.sum()).stable_substeps(dt) > MOST_STABLE_SUBSTEPS
        }
        Integrator::Stiff => links.rows(link).any(|row| !bodies.fixed[row]),
        Integrator::Euler | Integrator::Rk4 => false,
    }
}
