//! Lets an isle that has come to rest sleep, and wakes it.
//!
//! A sleeping isle is one whose next step is known to leave it where it is. That holds for as long as
//! all that the step depends on stays the same: its bodies, their forces, and the walls and fixed things
//! about it. A hash of those is its *fingerprint*, which is taken again in every step. So no edit needs
//! to wake anything, none can forget to, and a saved world wakes just when the original does.

use super::Survey;
use super::hashes::{BodyHasher, hash_scenery};
use super::isles::Isle;
use super::outlook::{Role, Thing};
use crate::bodies::Bodies;

use crate::math::{Hasher, greater, sort_by_key};
use crate::matter::carried::{Key, sort_loads};
use crate::matter::{Carried, Outset, Rest, Solver};
use crate::spatial::Aabb;
use crate::{BodyId, Party, Vector};

/// An isle sleeps when it has been still for this many steps.
const STILL_STEPS: u32 = 30;
/// A body is still if its speed is below this share of what a step of its forces would give it. With the
/// above, a ball on a slope of 1 in 500 still rolls away.
const STILL_SHARE: f64 = 0.05;
/// That is for the mean of an isle. One loose ball in a gap of a heap may be this many times as fast.
const RATTLE: f32 = 10.0;
/// In sizes for each step: with no force, a slower body is still too.
const ROUNDING: f64 = 1e-6;
/// A saved fingerprint must fit the numbers of JSON.
const FINGERPRINT_BITS: u32 = 52;

/// How far a body may move in a step, and count as still.
pub(super) fn twitch(acceleration: f64, size: f64, dt: f64) -> f32 {
    greater(STILL_SHARE * acceleration * dt * dt, ROUNDING * size) as f32
}

impl<const D: usize> Survey<D> {
    /// Takes every sleeping isle to sleep on, unless one of its bodies is gone or has a new part to play.
    pub(super) fn mark_sleepers(
        &mut self,
        outset: &Outset<'_, D>,
        unit: &mut dyn FnMut(usize) -> Option<usize>,
    ) {
        let bodies = outset.bodies;
        self.sleeps_on.clear();
        self.sleepers.clear();
        for rest in &outset.carried.rests {
            let first = self.sleepers.len();
            for row in rest.bodies.iter().map_while(|&id| bodies.row(id)) {
                if self.roles[row] != Role::Unseen || bodies.fixed[row] || unit(row).is_some() {
                    break;
                }
                self.cast(row, Role::Asleep);
                self.sleepers.push(row as u32);
            }
            let is_whole = self.sleepers.len() - first == rest.bodies.len();
            self.sleeps_on.push(is_whole);
            if !is_whole {
                self.sleepers.drain(first..).for_each(|row| self.roles[row as usize] = Role::Plain);
            }
        }
    }

    /// Wakes the isles that something awake may touch, or whose fingerprints have changed. Returns
    /// whether there were any.
    pub(super) fn wake_disturbed(&mut self, outset: &Outset<'_, D>) -> bool {
        let mut sleepers = std::mem::take(&mut self.sleepers);
        let (mut start, mut kept) = (0, 0);
        self.sleeping_shapes.clear();
        for (index, rest) in outset.carried.rests.iter().enumerate() {
            if !self.sleeps_on[index] {
                continue;
            }
            let own = start..start + rest.bodies.len();
            start = own.end;
            if self.fingerprint(outset, &sleepers[own.clone()]) == Some(rest.fingerprint) {
                sleepers.copy_within(own, kept);
                kept += rest.bodies.len();
            } else {
                self.sleeps_on[index] = false;
                sleepers[own].iter().for_each(|&row| self.roles[row as usize] = Role::Plain);
            }
        }
        sleepers.truncate(kept);
        self.sleepers = sleepers;
        kept < start
    }

    /// Visits what is awake within a box.
    pub(super) fn each_awake(
        &self,
        outset: &Outset<'_, D>,
        extent: Aabb<D>,
        mut visit: impl FnMut(Thing),
    ) {
        let space = &outset.space;
        self.solids
            .whole
            .overlapping(extent, space, |item| visit(Thing::Body(self.solid_rows[item])));
        self.liquid
            .tree
            .overlapping(extent, space, |item| visit(Thing::Body(self.liquid.rows[item])));
        self.springs.tree.overlapping(extent, space, |item| visit(Thing::Capsule(item as u32)));
    }

    /// That of some bodies at rest. They have none if they are asleep, and something that is free may touch them.
    fn fingerprint(&mut self, outset: &Outset<'_, D>, rows: &[u32]) -> Option<u64> {
        let bodies = outset.bodies;
        let (mut hasher, mut each) = (Hasher::default(), BodyHasher::default());
        let mut whole = Aabb::EMPTY;
        for row in rows.iter().map(|&row| row as usize) {
            hasher.word(each.hash(outset, row));
            let center = bodies.state.position.get(row);
            whole = whole.union(
                Aabb { low: center, high: center }.swept(Vector::ZERO, 2.0 * bodies.radius[row]),
            );
        }

        // The trees' order is history, so these are summed.
        let (mut surroundings, mut has_company) = (hash_scenery(outset, whole), false);
        let is_fixed =
            |thing: Thing| self.rows(thing).iter().all(|&row| bodies.fixed[row as usize]);
        self.each_awake(outset, whole, |thing| match is_fixed(thing) {
            true => {
                let [one, other] = self.rows(thing).map(|row| each.hash(outset, row as usize));
                surroundings = surroundings.wrapping_add(one.rotate_left(1) ^ other);
            }
            false => has_company = true,
        });
        hasher.word(surroundings);
        let is_asleep = rows.first().is_some_and(|&row| self.roles[row as usize] == Role::Asleep);
        let is_touched =
            is_asleep && has_company && rows.iter().any(|&row| self.is_touched(outset, row));
        if is_asleep
            && !is_touched
            && rows.iter().any(|&row| bodies.traits[row as usize].is_shape())
        {
            self.sleeping_shapes.push(whole);
        }
        (!is_touched).then(|| hasher.finish() >> (64 - FINGERPRINT_BITS))
    }

    /// By the same test that joins islands, or two heaps could wake each other in turn for ever.
    fn is_touched(&mut self, outset: &Outset<'_, D>, row: u32) -> bool {
        self.foresee(outset, row as usize);
        let mut is_touched = false;
        self.each_awake(outset, self.extent(Thing::Body(row)), |thing| {
            let is_free = self.rows(thing).iter().any(|&row| !outset.bodies.fixed[row as usize]);
            is_touched = is_touched || is_free && self.meet(outset, [thing, Thing::Body(row)]);
        });
        is_touched
    }

    /// The rows of the bodies that have woken in this step.
    pub fn woken(&self, outset: &Outset<'_, D>) -> impl Iterator<Item = usize> {
        let woken =
            outset.carried.rests.iter().zip(&self.sleeps_on).filter(|(_, sleeps)| !**sleeps);
        woken.flat_map(|(rest, _)| &rest.bodies).filter_map(|&id| outset.bodies.row(id))
    }

    pub(super) fn recall_stillness(&mut self, outset: &Outset<'_, D>, isle: &mut Isle) {
        let members = std::mem::take(&mut self.members);
        let rows = &members[isle.members.clone()];
        let (known, keeper) = (&outset.carried.stillness, outset.bodies.id[rows[0] as usize]);
        let place = known.binary_search_by_key(&keeper, |entry| entry.0);
        isle.stillness = place.map_or(0, |place| known[place].1);
        if isle.may_sleep && isle.stillness >= STILL_STEPS {
            isle.fingerprint = self.fingerprint(outset, rows);
        }
        self.members = members;
    }

    /// Tells the gauge what the walls bear from the isles that sleep.
    pub fn weigh_sleepers(&self, outset: &Outset<'_, D>) {
        let gauge = &outset.scenery.gauge;
        for (key, load) in outset.carried.dormant.iter().take_while(|_| gauge.is_on()) {
            let wall = key.parties().find(|party| !matches!(party, Party::Body(_)));
            let body = bodies_of(*key).find(|&id| self.is_asleep(outset.bodies, id));
            if let Some((wall, body)) = wall.zip(body) {
                gauge.add(wall, body, f64::from(load.force) * outset.dt);
            }
        }
    }

    fn is_asleep(&self, bodies: &Bodies<D>, id: BodyId) -> bool {
        bodies.row(id).is_some_and(|row| self.roles[row] == Role::Asleep)
    }

    /// Keeps a step that went through. The table has its motion, and no row has moved since.
    pub fn commit(
        &mut self,
        solver: &mut Solver<D>,
        bodies: &mut Bodies<D>,
        carried: &mut Carried,
        dt: f32,
    ) {
        let findings = &mut solver.findings;
        findings
            .spins
            .iter()
            .for_each(|&(row, spin)| bodies.set_angular_velocity(row as usize, spin));
        let mut sleeps_on = self.sleeps_on.iter();
        carried.rests.retain(|_| sleeps_on.next() == Some(&true));
        let sleeping_before = carried.rests.len();
        self.lull(bodies, carried, dt);

        std::mem::swap(&mut carried.pairs, &mut findings.pairs);
        carried.others.clear();
        carried.others.extend(findings.others.iter().filter(|entry| entry.1.is_worth_keeping()));
        sort_loads(&mut carried.others);

        let is_asleep = |key: Key| bodies_of(key).any(|id| self.is_asleep(bodies, id));
        if sleeping_before < self.sleeps_on.len() {
            let was_asleep = |key: Key| {
                let rests = &carried.rests[sleeping_before..];
                let is_new = |id| rests.iter().any(|rest| rest.bodies.binary_search(&id).is_ok());
                is_asleep(key) && !bodies_of(key).any(is_new)
            };
            carried.dormant.retain(|entry| was_asleep(entry.0));
        }
        if sleeping_before < carried.rests.len() {
            for list in [&mut carried.pairs, &mut carried.others] {
                carried.dormant.extend(list.extract_if(.., |entry| is_asleep(entry.0)));
            }
            sort_loads(&mut carried.dormant);
        }
    }

    /// Counts each isle's still steps. After enough it is stopped dead, and if it stays still for one more
    /// step, that step is undone. It is then just as its fingerprint says.
    fn lull(&mut self, bodies: &mut Bodies<D>, carried: &mut Carried, dt: f32) {
        carried.stillness.clear();
        for isle in self.isles.iter().filter(|isle| isle.may_sleep) {
            let rows = self.members[isle.members.clone()].iter().map(|&row| row as usize);
            let moves = rows.clone().map(|row| {
                let rim_speed = bodies.spin(row).length() * bodies.radius[row];
                (bodies.state.velocity.get(row).length() + rim_speed) * dt
            });
            let is_still = moves.clone().all(|moved| moved <= RATTLE * isle.twitch)
                && moves.sum::<f32>() <= isle.twitch * isle.members.len() as f32;
            if !is_still {
                continue;
            }
            if isle.stillness >= STILL_STEPS - 1 {
                rows.clone().for_each(|row| bodies.stop(row));
            }
            let Some(fingerprint) = isle.fingerprint else {
                let keeper = rows.map(|row| bodies.id[row]).next();
                carried.stillness.extend(keeper.map(|id| (id, isle.stillness.saturating_add(1))));
                continue;
            };
            for row in rows.clone() {
                bodies.go_back(row);
                self.roles[row] = Role::Asleep;
            }
            carried
                .rests
                .push(Rest { bodies: rows.map(|row| bodies.id[row]).collect(), fingerprint });
        }
        sort_by_key(&mut carried.stillness, |entry| entry.0);
    }
}

fn bodies_of(key: Key) -> impl Iterator<Item = BodyId> {
    key.parties().filter_map(|party| if let Party::Body(id) = party { Some(id) } else { None })
}
