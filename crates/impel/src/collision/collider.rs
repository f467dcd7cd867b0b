//! Carries the bodies of one working copy through its substeps, past walls and one another.
//!
//! A quick pass moves the bodies that can meet nothing. Each of the rest is swept: alone and on any
//! thread if it meets only walls, or among the contacts if it meets other bodies or is in a linkage.

use std::ops::Range;

use super::contacts::{Contacts, settle_alone};
use super::sweep::{
    CHUNK, Handling, Phase, StateColumns, SweepContext, drift_clear_bodies, land, load, meet,
    next_stop_inlined, put_in_place,
};
use crate::bodies::Rows;
use crate::exec::{PerPiece, for_pieces};
use crate::math::sort_by_key;
use crate::solver::{Linkages, Motion, Presence};
use crate::spatial::Aabb;
use crate::{Event, Party, Vector};

/// The bodies in one thread's piece of work.
const GRAIN: usize = 2048;

/// Where matter has the contacts, sweeps only stand guard. They keep this share of a ball's radius out
/// of the walls, which leaves its contacts room to work.
const CORE: f32 = 0.5;

/// What the sweeps of one piece of work have to tell.
#[derive(Default)]
struct Log<const D: usize> {
    events: Vec<Event<D>>,
    /// The places of the bodies that left bounds that remove.
    gone: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Collider<const D: usize> {
    /// By place. Empty until they are needed.
    handling: Vec<Handling>,
    radius: Vec<f32>,
    /// Whether the contacts are left to `matter`.
    pub only_guards: bool,
    has_rails: bool,
    /// If not, any fixed body that it has is a guest.
    owns_fixed: bool,
    /// Whether the lists are good for the next step, and if so, whether there were surfaces.
    listed_for: Option<bool>,
    places: Vec<u32>,
    pub contacts: Contacts<D>,
    logs: Vec<Log<D>>,
    /// The rows of the bodies that have left bounds that remove, in this step.
    pub gone: Vec<usize>,
}

impl<const D: usize> Collider<D> {
    /// To be called when the working copy's bodies, or their properties, change.
    pub fn forget_bodies(&mut self) {
        self.listed_for = None;
    }

    /// `guests` are the places of the fixed bodies that its own may strike. With `keeps_ranges`, it
    /// notes where each body that collides goes.
    pub fn begin_step(
        &mut self,
        context: &SweepContext<'_, D>,
        motion: &Motion<D>,
        guests: &[u32],
        linkages: &dyn Linkages<D>,
        keeps_ranges: bool,
    ) {
        self.gone.clear();
        self.contacts.cache.clear();
        if self.listed_for.replace(context.has_surfaces) != Some(context.has_surfaces) {
            self.list_bodies(context, motion, guests, linkages);
        }
        let crowd = &mut self.contacts.crowd;
        crowd.ranges.clear();
        if keeps_ranges {
            let bodies = context.bodies;
            crowd.ranges.extend(crowd.places.iter().map(|&place| {
                let half = Vector::new([bodies.radius[motion.rows.get(place as usize)]; D]);
                let center = motion.origin.get(place as usize);
                Aabb { low: center - half, high: center + half }
            }));
        }
    }

    fn list_bodies(
        &mut self,
        context: &SweepContext<'_, D>,
        motion: &Motion<D>,
        guests: &[u32],
        linkages: &dyn Linkages<D>,
    ) {
        let traits = &context.bodies.traits;
        self.handling.clear();
        for (_, rows) in motion.rows.runs() {
            self.handling.extend(
                traits[rows]
                    .iter()
                    .map(|it| if it.has_rail() { Handling::Swept } else { Handling::Plain }),
            );
        }
        self.has_rails = self.handling.iter().fold(false, |any, &it| any | (it == Handling::Swept));
        for (handling, &presence) in self.handling.iter_mut().zip(&motion.presence) {
            *handling = if presence == Presence::Vacant { Handling::Elsewhere } else { *handling };
        }
        self.radius.clear();
        self.owns_fixed = motion.presence.is_empty()
            || motion
                .owned
                .iter()
                .any(|stretch| context.bodies.fixed[stretch.rows.clone()].contains(&true));

        self.places.clear();
        if self.only_guards {
            let bodies = context.bodies;
            let core = |row: usize| {
                CORE * bodies.outline(row).map_or(bodies.radius[row], |shape| shape.core)
            };
            self.radius.extend(motion.rows.iter().map(core));

            return self.contacts.enrol(motion, &bodies.id, std::iter::empty(), linkages);
        }
        for stretch in &motion.owned {
            let traits = &traits[stretch.rows.clone()];
            if traits.iter().fold(false, |any, it| any | it.collides_as_ball()) {
                let each = stretch.places.clone().zip(traits);
                self.places.extend(
                    each.filter(|(_, it)| it.collides_as_ball()).map(|(place, _)| place as u32),
                );
            }
        }
        if context.has_surfaces || self.has_rails || !self.places.is_empty() {
            self.places.extend((0..linkages.count()).flat_map(|linkage| linkages.bodies(linkage)));
        }
        self.places.extend(guests);
        sort_by_key(&mut self.places, |&place| motion.rows.get(place as usize));
        self.places.dedup();
        self.places.iter().for_each(|&place| self.handling[place as usize] = Handling::Elsewhere);
        self.contacts.enrol(motion, &context.bodies.id, self.places.iter().copied(), linkages);
    }

    /// After the closing kick, does for the bodies that move alone what their sweeps would have.
    pub fn settle(&mut self, context: &SweepContext<'_, D>, motion: &mut Motion<D>) {
        if (context.has_surfaces || self.has_rails) && !self.only_guards {
            for place in 0..motion.marks.len() {
                if motion.marks[place].is_leaning && self.handling[place] != Handling::Elsewhere {
                    settle_alone(context, motion, place, &mut self.contacts);
                }
            }
        }
    }

    /// Whether any body could do other than go straight.
    pub fn is_needed(&self, context: &SweepContext<'_, D>) -> bool {
        !self.places.is_empty()
            || self.has_rails
            || context.edge.is_some()
            || !context.walls.is_empty()
    }

    /// Moves each body through a drift.
    pub fn travel(
        &mut self,
        context: &SweepContext<'_, D>,
        motion: &mut Motion<D>,
        linkages: &dyn Linkages<D>,
        events: &mut Vec<Event<D>>,
    ) {
        let (len, pieces) = (motion.len(), motion.len().div_ceil(GRAIN));
        if !self.is_needed(context) {
            return motion.drift(context.substep.h);
        }
        self.logs.resize_with(self.logs.len().max(pieces + 1), Log::default);
        if self.places.len() < len {
            if self.radius.is_empty() {
                motion.rows.gather(&context.bodies.radius, &mut self.radius);
            }
            let (columns, rows) = StateColumns::of(motion);
            let pass = Pass { context, rows, handling: &self.handling, radius: &self.radius };
            let logs = PerPiece { items: &mut self.logs, grain: GRAIN };
            for_pieces(len, GRAIN, (columns, logs), &|piece, (columns, logs)| {
                pass.run(piece, columns, &mut logs.items[0])
            });
        }
        let Log { events: own_events, gone } = &mut self.logs[pieces];
        self.contacts.travel(context, motion, linkages, own_events, gone);
        self.collect_logs(context, motion, events);
    }

    fn collect_logs(
        &mut self,
        context: &SweepContext<'_, D>,
        motion: &Motion<D>,
        events: &mut Vec<Event<D>>,
    ) {
        let owns_fixed = self.owns_fixed;
        let mut has_lost_any = false;
        for log in &mut self.logs {
            if !owns_fixed {
                log.events.retain(|event| !is_of_guest(context, event));
            }
            events.append(&mut log.events);
            for place in log.gone.drain(..) {
                self.handling[place] = Handling::Elsewhere;
                self.contacts.crowd.dismiss(place);
                self.gone.extend(
                    (motion.presence(place) == Presence::Owned).then(|| motion.rows.get(place)),
                );
                has_lost_any = true;
            }
        }
        if has_lost_any {
            self.forget_bodies();
        }
    }

    /// The row of each body that collides here, with a box that holds all that it touched in this step.
    pub fn ranges<'a>(&'a self, motion: &'a Motion<D>) -> impl Iterator<Item = (usize, Aabb<D>)> {
        let crowd = &self.contacts.crowd;
        let owned = crowd
            .places
            .iter()
            .zip(&crowd.ranges)
            .filter(|(place, _)| motion.presence(**place as usize) == Presence::Owned);
        owned.map(|(&place, &range)| (motion.rows.get(place as usize), range))
    }
}

/// Whether an event is between a fixed body and the scenery. The copy that owns that body reports it.
fn is_of_guest<const D: usize>(context: &SweepContext<'_, D>, event: &Event<D>) -> bool {
    let body = match event {
        Event::Hit(hit) if !matches!(hit.other, Party::Body(_)) => hit.body,
        Event::Cross(cross) => cross.body,
        _ => return false,
    };
    context.bodies.row(body).is_some_and(|row| context.bodies.fixed[row])
}

/// The bodies that move alone.
struct Pass<'a, const D: usize> {
    context: &'a SweepContext<'a, D>,
    rows: &'a Rows,
    handling: &'a [Handling],
    radius: &'a [f32],
}

impl<const D: usize> Pass<'_, D> {
    fn run(&self, piece: Range<usize>, mut columns: StateColumns<'_, D>, log: &mut Log<D>) {
        let context = self.context;
        let (handling, radius) = (&self.handling[piece.clone()], &self.radius[piece.clone()]);
        for start in (0..piece.len()).step_by(CHUNK) {
            let chunk = start..piece.len().min(start + CHUNK);
            let mut held = drift_clear_bodies(
                context,
                &mut columns,
                chunk.clone(),
                &handling[chunk.clone()],
                &radius[chunk],
            );
            while held != 0 {
                let local = start + held.trailing_zeros() as usize;
                held &= held - 1;
                let mut sweep = load(context, &columns, local, self.rows.get(piece.start + local));
                sweep.radius = radius[local].into();
                put_in_place(context, &mut sweep);
                while let Some(stop) = next_stop_inlined(context, &sweep) {
                    meet(context, &mut sweep, &stop, &mut log.events);
                }
                land(context, &mut sweep, &mut columns, local, &mut log.events);
                log.gone.extend((sweep.phase == Phase::Gone).then_some(piece.start + local));
            }
        }
    }
}
