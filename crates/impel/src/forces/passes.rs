//! Close passes: pairs whose pull changes too fast for one kick a step.
//!
//! A pull `F` at a distance `d`, on a pair whose inverse masses add up to `w`, turns their motion at
//! about the rate `ω = √(F w / d)`, which for gravity is that of a circular orbit. Where `ω dt` is not
//! small, `auto` takes the pair out of the held forces and follows it in substeps.
//!
//! No substep can follow a pass that is close enough, so a pull has a core, inside which `ω` rises no
//! further and the pull falls to zero. That is a distance with no unit in it: it follows from the pull,
//! the masses and the step.

use super::{Batch, Context};
use crate::collision::Meeting;
use crate::links::rung_above;
use crate::math::{Precise, greater, lesser, sort_by_key};
use crate::spatial::{Aabb, Broadphase};
use crate::{BodyId, Integrator, Vector, limits};

/// The `ω dt` from which a pair is a close pass.
const CLOSE: f64 = 0.05;

/// The `ω h` that its substeps aim for. It keeps an orbit of eccentricity 0.99 to about 1%.
const ACCURATE_TURN: f64 = 0.025;

/// The share of its nearest distance that it may cover in a substep, if it flies by too fast to turn.
const ACCURATE_TRAVEL: f64 = 0.25;

/// The `ω h` at the core of a pass that is followed, for the shortest substep that there can be.
const FOLLOWED_CORE: f64 = 0.04;

/// The `ω h` at the core of any other pull: half of what is stable.
const HELD_CORE: f64 = 1.0;

/// The most passes that one force has followed. Past that, only the closest are.
const MOST_PASSES: usize = 4096;

/// Among bodies that all pull, it gives up if there are more pairs to look at than this many for each
/// body, and the second number besides. Then no step of this length could follow them.
const PAIRS_FOR_A_BODY: usize = 2;
const PAIRS_BESIDES: usize = 4 * MOST_PASSES;

/// How a pull falls with distance, for each unit of its strength.
pub(crate) type Falling<'a> = &'a dyn Fn(f64) -> f64;

/// What a body passes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Partner<const D: usize> {
    /// The body in this row, which is pulled in return.
    Body(usize),
    /// Something that feels nothing of it, and so goes straight on for the step.
    Path { position: Vector<D>, velocity: Vector<D> },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ClosePass<const D: usize> {
    /// The place of its force among the world's.
    pub force: usize,
    pub row: usize,
    pub partner: Partner<D>,
    /// With the force's weight, and any masses.
    strength: f64,
    inverse_mass: f64,
    /// The distance inside which the force's own law levels off.
    softening: f64,
    pub substeps: u32,
    /// Its pull as the step starts, which is in its force's output.
    pub held: Vector<D>,
}

/// The `ω²` at the core of a pull. `is_followed` says whether its close passes are.
pub(super) fn core_rate_squared(dt: f32, is_followed: bool) -> f64 {
    let turn = if is_followed { FOLLOWED_CORE * f64::from(limits::SUBSTEPS) } else { HELD_CORE };
    (turn / f64::from(dt)) * (turn / f64::from(dt))
}

pub(super) fn follows_passes<const D: usize>(context: &Context<'_, D>) -> bool {
    context.settings.integrator == Integrator::Auto
}

impl<const D: usize> ClosePass<D> {
    /// The same, with the place of its force.
    pub fn of_force(self, force: usize) -> Self {
        Self { force, ..self }
    }

    fn rate_squared(&self, law: Falling<'_>, distance: f64) -> f64 {
        let distance = greater(distance, self.softening);
        let rate_squared = (self.strength * law(distance)).abs() * self.inverse_mass / distance;
        if distance > 0.0 { rate_squared } else { f64::INFINITY }
    }

    fn limited_pull(
        &self,
        law: Falling<'_>,
        offset: Precise<D>,
        most_rate_squared: f64,
    ) -> Precise<D> {
        let distance = offset.length();
        if distance == 0.0 {
            return Precise::ZERO;
        }
        let most = greater(distance, self.softening) * most_rate_squared / self.inverse_mass;
        offset * (lesser(greater(self.strength * law(distance), -most), most) / distance)
    }

    /// The force on its body, in substeps of `h`. `offset` leads to the partner.
    #[inline]
    pub fn pull(&self, law: Falling<'_>, offset: Vector<D>, h: f32, dt: f32) -> Vector<D> {
        // A large island may have been given fewer substeps than the pass asked for.
        let most = lesser(core_rate_squared(dt, true), core_rate_squared(h, false));
        self.limited_pull(law, offset.into(), most).narrow()
    }

    /// The impulse by which its body's velocity lags its position. That is half a step's until the
    /// pass is close, and then fades by the cube of `ω`, so that it is soon of no account.
    pub fn lagging_impulse(&self, law: Falling<'_>, offset: Vector<D>, dt: f32) -> Vector<D> {
        let offset = Precise::from(offset);
        let slowness =
            lesser(CLOSE / (self.rate_squared(law, offset.length()).sqrt() * f64::from(dt)), 1.0);
        let lag = 0.5 * f64::from(dt) * slowness * slowness * slowness;
        (self.limited_pull(law, offset, core_rate_squared(dt, true)) * lag).narrow()
    }

    /// The substeps that it needs, found by following the pair alone through the step in a few long
    /// strides. They come no nearer than `contact`.
    fn substeps_needed(
        &self,
        law: Falling<'_>,
        [mut offset, mut velocity]: [Precise<D>; 2],
        contact: f64,
        dt: f32,
    ) -> f64 {
        /// A stride is this many times as long as an accurate substep.
        const STRIDE: f64 = 8.0;
        let core = core_rate_squared(dt, true);
        let (mut left, mut fastest) = (f64::from(dt), 0.0);
        loop {
            let distance = greater(offset.length(), contact);
            let rate = lesser(self.rate_squared(law, distance), core).sqrt();
            let crossing = velocity.length() / greater(distance, self.softening);
            let pace = greater(rate / ACCURATE_TURN, crossing / ACCURATE_TRAVEL);
            if rate * f64::from(dt) > CLOSE {
                fastest = greater(fastest, pace);
            }
            if left <= 0.0
                || fastest * f64::from(dt) >= f64::from(limits::SUBSTEPS)
                || offset.length() < contact
            {
                return fastest * f64::from(dt);
            }
            let shortest = f64::from(dt) / f64::from(limits::SUBSTEPS);
            let stride = lesser(
                greater(
                    lesser(STRIDE * ACCURATE_TURN / rate, ACCURATE_TRAVEL / crossing),
                    shortest,
                ),
                left,
            );
            offset += velocity * (0.5 * stride);
            velocity -= self.limited_pull(law, offset, core) * (self.inverse_mass * stride);
            offset += velocity * (0.5 * stride);
            left -= stride;
        }
    }
}

/// One force's pull, as its passes need it.
pub(super) struct Pull<'a> {
    pub law: Falling<'a>,
    pub softening: f64,
}

impl Pull<'_> {
    /// The distance past which a pair is no close pass, if `strength × inverse mass` is at most
    /// `vigour`. None if it is not one at any distance. The pull must fall with distance.
    pub fn reach(&self, vigour: f64, dt: f32) -> Option<f64> {
        /// The doublings that cover every distance that a world has.
        const DOUBLINGS: usize = 256;
        let least = CLOSE * CLOSE / f64::from(dt * dt);
        let is_close = |distance: f64| vigour * (self.law)(distance).abs() > least * distance;
        let start = greater(self.softening, 1.0 / f64::from(limits::MAGNITUDE));
        let mut distances =
            std::iter::successors(Some(start), |distance| Some(2.0 * distance)).take(DOUBLINGS);
        distances.find(|&distance| !is_close(distance)).filter(|&distance| distance > start)
    }
}

/// A pair that may be a close pass.
#[derive(Clone, Copy)]
struct Candidate<const D: usize> {
    pass: ClosePass<D>,
    /// The body's place in the batch, and the partner's if it is pulled too.
    indices: (usize, Option<usize>),
    /// Of the partner, as seen from the body.
    offset: Precise<D>,
    velocity: Precise<D>,
    contact: f64,
    /// Its `ω²` at its nearest, were it to go straight.
    urgency: f64,
}

/// Finds the close passes of one force.
#[derive(Default)]
pub(crate) struct PassFinder<const D: usize> {
    candidates: Vec<Candidate<D>>,
    broadphase: Broadphase<D>,
    ids: Vec<BodyId>,
}

impl<const D: usize> PassFinder<D> {
    /// Looks at the batch's body at `index`, and a source at `position` that feels nothing of it.
    /// If the source is a body, its row is given.
    pub(super) fn consider_source(
        &mut self,
        batch: &Batch<'_, D>,
        pull: &Pull<'_>,
        strength: f64,
        index: usize,
        (position, source): (Vector<D>, Option<usize>),
    ) {
        let velocity = source.map_or(Vector::ZERO, |row| batch.context.state.velocity.get(row));
        self.consider(
            batch,
            pull,
            strength,
            (index, None),
            Partner::Path { position, velocity },
            source,
        );
    }

    /// Looks at the pairs of the batch whose reaches overlap. `strength` is multiplied by both masses.
    pub(super) fn consider_pairs(&mut self, batch: &Batch<'_, D>, pull: &Pull<'_>, strength: f64) {
        let Context { bodies, state, dt, .. } = batch.context;
        // For an inverse square the reach is `∛(G (m + M) (dt / CLOSE)²)`, which is at most the sum of the
        // two bodies' own.
        let volume = (strength * f64::from(batch.context.weight)).abs() * f64::from(dt * dt)
            / (CLOSE * CLOSE);
        let mut known = (0.0, 0.0);
        self.ids.clear();
        self.broadphase.boxes.clear();
        for row in batch.rows.iter() {
            if known.0 != bodies.mass[row] {
                known = (bodies.mass[row], libm::cbrt(volume * f64::from(bodies.mass[row])));
            }
            let from = Precise::from(state.position.get(row));
            let to = from + Precise::from(state.velocity.get(row)) * f64::from(dt);
            self.broadphase.boxes.push(Aabb::around(from, to, known.1));
            self.ids.push(bodies.id[row]);
        }
        self.broadphase.update(&self.ids);
        let most = PAIRS_FOR_A_BODY * self.ids.len() + PAIRS_BESIDES;
        if !self.broadphase.find_pairs(&batch.context.space, batch.context.level, most) {
            return;
        }
        for pair in 0..self.broadphase.pairs.len() {
            let mut indices = self.broadphase.pairs[pair].map(|index| index as usize);
            if bodies.fixed[batch.rows.get(indices[0])] {
                indices.reverse();
            }
            let [row, other] = indices.map(|index| batch.rows.get(index));
            let strength = strength * f64::from(bodies.mass[row]) * f64::from(bodies.mass[other]);
            if bodies.fixed[other] {
                self.consider_source(
                    batch,
                    pull,
                    strength,
                    indices[0],
                    (state.position.get(other), Some(other)),
                );
            } else if batch.share(indices[0]) == batch.share(indices[1]) {
                self.consider(
                    batch,
                    pull,
                    strength,
                    (indices[0], Some(indices[1])),
                    Partner::Body(other),
                    Some(other),
                );
            }
        }
    }

    fn consider(
        &mut self,
        batch: &Batch<'_, D>,
        pull: &Pull<'_>,
        strength: f64,
        indices: (usize, Option<usize>),
        partner: Partner<D>,
        other: Option<usize>,
    ) {
        /// The pull bends the way inwards, so a pair is kept if it is within this factor of close.
        const BENDING: f64 = 2.0;
        let Context { bodies, state, space, dt, .. } = batch.context;
        let row = batch.rows.get(indices.0);
        let (position, velocity, partner_inverse_mass) = match partner {
            Partner::Body(other) => {
                (state.position.get(other), state.velocity.get(other), bodies.inverse_mass(other))
            }
            Partner::Path { position, velocity } => (position, velocity, 0.0),
        };
        let pass = ClosePass {
            force: 0,
            row,
            partner,
            strength: strength * f64::from(batch.share(indices.0)),
            inverse_mass: f64::from(bodies.inverse_mass(row)) + f64::from(partner_inverse_mass),
            softening: pull.softening,
            substeps: 0,
            held: Vector::ZERO,
        };
        let offset = Precise::from(space.offset(state.position.get(row), position));
        let velocity = Precise::from(velocity - state.velocity.get(row));
        let solid = other.filter(|&other| Meeting::Contact.is_between(bodies, row, other));
        let contact =
            solid.map_or(0.0, |other| f64::from(bodies.radius[row] + bodies.radius[other]));

        let when = lesser(greater(-offset.dot(velocity) / velocity.dot(velocity), 0.0), dt.into());
        let urgency =
            pass.rate_squared(pull.law, greater((offset + velocity * when).length(), contact));
        if !bodies.fixed[row]
            && pass.strength != 0.0
            && BENDING * urgency * f64::from(dt * dt) > CLOSE * CLOSE
        {
            self.candidates.push(Candidate { pass, indices, offset, velocity, contact, urgency });
        }
    }

    /// Gives the batch the passes among those considered, and puts their pulls right in its output.
    /// `found(row, distance)` is what the force's own sum took the law to be.
    pub(super) fn finish(
        &mut self,
        batch: &mut Batch<'_, D>,
        pull: &Pull<'_>,
        found: impl Fn(usize, f64) -> f64,
    ) {
        let dt = batch.context.dt;
        if self.candidates.len() > MOST_PASSES {
            self.candidates.select_nth_unstable_by(MOST_PASSES, |a, b| {
                b.urgency.total_cmp(&a.urgency).then(a.indices.cmp(&b.indices))
            });
            self.candidates.truncate(MOST_PASSES);
            sort_by_key(&mut self.candidates, |candidate| candidate.indices);
        }
        for Candidate { mut pass, indices, offset, velocity, contact, .. } in
            self.candidates.drain(..)
        {
            let needed = pass.substeps_needed(pull.law, [offset, velocity], contact, dt);
            if needed == 0.0 {
                continue;
            }
            let held = pass.limited_pull(pull.law, offset, core_rate_squared(dt, true));
            let distance = offset.length();
            let summed = if distance > 0.0 {
                offset * (pass.strength * found(pass.row, distance) / distance)
            } else {
                Precise::ZERO
            };
            let correction = ((held - summed) * (1.0 / f64::from(batch.share(indices.0)))).narrow();
            batch.push_one(indices.0, correction);
            indices.1.into_iter().for_each(|other| batch.push_one(other, -correction));
            pass.substeps = rung_above(needed);
            pass.held = held.narrow();
            batch.output.passes.push(pass);
        }
    }
}
