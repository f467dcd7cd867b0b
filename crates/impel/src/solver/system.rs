//! Constraints of any kind, solved together in `f64`.
//!
//! A constraint watches one speed: a weighted sum of some bodies' velocities and spins, such as the
//! rate at which a rod lengthens or two balls part. Its weights are its [`Term`]s, the row `J` of the
//! Jacobian. It acts by an impulse `λ` along the same weights, so that it does no work on any motion
//! that it does not watch. With `W` the inverse masses, the velocities change by `W Jᵀ λ`, and each
//! constraint asks that
//!
//! ```text
//! J W Jᵀ λ + compliance λ = wanted,    unless λ is at one of its limits.
//! ```
//!
//! A rod has no limits, a rope can only pull, a contact can only push, and friction's limits follow
//! its contact's impulse. A constraint may have any number of terms, so a blob's volume has the same
//! form as a rod, and so would a contact that is shared between the two ends of a link.
//!
//! Errors of position, such as overlap, are mended by a second solution of the same system. That one
//! gives pushes, which move bodies and leave their velocities alone, and so launch nothing.

use std::ops::Range;

use super::sparse::Factors;
use super::{iteration, pivoting};
use crate::math::{Precise, greater, lesser};

/// In `slots`, a body that is not in the system.
const ABSENT: u32 = u32::MAX;

/// Bodies that are jammed cannot all be pushed clear. This keeps their pushes finite.
const LEAST_PUSH_SOFTNESS: f64 = 1e-3;

/// In pushes, no body counts as more than this many times the lightest. The true masses would leave a
/// heavy body where it is, and throw the light ones about to make room.
const HEAVIEST_IN_PUSHES: f64 = 16.0;

/// The farthest that a body is pushed, over the largest error. Bodies that are nearly in line could mend
/// a small error only by a huge move sideways, for which the linear picture does not hold.
const MOST_LEVERAGE: f64 = 2.0;

/// How freely a body moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mobility<const D: usize> {
    pub inverse_mass: f64,
    pub inverse_inertia: f64,
    /// The only direction in which it can move, if it is on a rail.
    pub rail: Option<Precise<D>>,
}

/// One body's part in a constraint's speed: `linear · velocity + angular * spin`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term<const D: usize> {
    /// Its place in the working copy; once it is in a system, its place there.
    pub body: u32,
    pub linear: Precise<D>,
    pub angular: f64,
}

impl<const D: usize> Term<D> {
    /// The speed of the body at `place` along a direction.
    #[inline]
    pub fn along(place: usize, linear: Precise<D>) -> Self {
        Self { body: place as u32, linear, angular: 0.0 }
    }
}

/// The least and the most impulse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits(pub f64, pub f64);

impl Limits {
    pub const NONE: Self = Self(f64::NEG_INFINITY, f64::INFINITY);
    pub const PUSH_ONLY: Self = Self(0.0, f64::INFINITY);
    pub const IDLE: Self = Self(0.0, 0.0);

    #[inline(always)]
    pub fn clamp(self, impulse: f64) -> f64 {
        lesser(greater(impulse, self.0), self.1)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    /// The change that it wants in its speed.
    pub wanted: f64,
    /// The speed that it gives up for each unit of impulse.
    pub compliance: f64,
    pub limits: Limits,
    /// For friction: its contact's constraint, and the coefficient. They set its limits.
    pub friction: Option<(u32, f64)>,
    /// A guess, and then the answer.
    pub impulse: f64,
    /// The change that it wants in the distance that its speed is the rate of.
    pub wanted_push: f64,
    pub push_limits: Limits,
    /// Its compliance in pushes, as a share of its own response. More makes a push safer and slower.
    pub push_softness: f64,
}

impl Constraint {
    /// One that is rigid, starts from no impulse, and takes no part in pushes.
    pub fn new(wanted: f64, limits: Limits) -> Self {
        Self {
            wanted,
            compliance: 0.0,
            limits,
            friction: None,
            impulse: 0.0,
            wanted_push: 0.0,
            push_limits: Limits::IDLE,
            push_softness: LEAST_PUSH_SOFTNESS,
        }
    }
}

/// The most work that one solution may take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The multiplications in factorising the matrix. Past this, the system is iterated instead.
    pub factorising: usize,
    /// The passes of that iteration.
    pub passes: usize,
}

/// A body of a system.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SystemBody<const D: usize> {
    /// Its place in the working copy.
    pub place: u32,
    pub(super) mobility: Mobility<D>,
    /// What the impulses do to its velocity and spin; or the pushes, to its position and angle.
    pub change: Precise<D>,
    pub spin_change: f64,
}

/// The bodies and constraints of a system, as its methods of solution see them.
#[derive(Debug, Default)]
pub(super) struct Problem<const D: usize> {
    pub bodies: Vec<SystemBody<D>>,
    pub constraints: Vec<Constraint>,
    pub terms: Vec<Term<D>>,
    /// Where each constraint's terms end.
    pub ends: Vec<u32>,
    /// Each constraint's change of speed for a unit of its own impulse.
    pub responses: Vec<f64>,
}

impl<const D: usize> Problem<D> {
    #[inline(always)]
    pub fn term_range(&self, constraint: usize) -> Range<usize> {
        let start = constraint.checked_sub(1).map_or(0, |before| self.ends[before]);
        start as usize..self.ends[constraint] as usize
    }

    /// The change in one term's speed for a unit impulse along another on the same body.
    #[inline(always)]
    pub fn coupling(&self, one: &Term<D>, other: &Term<D>) -> f64 {
        let mobility = &self.bodies[one.body as usize].mobility;
        mobility.inverse_mass * one.linear.dot(other.linear)
            + mobility.inverse_inertia * one.angular * other.angular
    }

    /// How much a constraint's speed has changed.
    #[inline(always)]
    pub fn speed_change(&self, constraint: usize) -> f64 {
        self.terms[self.term_range(constraint)].iter().fold(0.0, |sum, term| {
            let body = &self.bodies[term.body as usize];
            sum + term.linear.dot(body.change) + term.angular * body.spin_change
        })
    }

    /// How much more speed a constraint wants.
    #[inline(always)]
    pub fn shortfall(&self, constraint: usize) -> f64 {
        let Constraint { wanted, compliance, impulse, .. } = self.constraints[constraint];
        wanted - self.speed_change(constraint) - compliance * impulse
    }

    /// A constraint's limits, as its contact's impulse now stands if it is friction.
    #[inline(always)]
    pub fn limits(&self, constraint: usize) -> Limits {
        let Constraint { limits, friction, .. } = self.constraints[constraint];
        friction.map_or(limits, |(contact, coefficient)| {
            let most = coefficient * greater(self.constraints[contact as usize].impulse, 0.0);
            Limits(-most, most)
        })
    }

    #[inline(always)]
    pub fn set_impulse(&mut self, constraint: usize, impulse: f64) {
        let added = impulse - std::mem::replace(&mut self.constraints[constraint].impulse, impulse);
        for term in &self.terms[self.term_range(constraint)] {
            let body = &mut self.bodies[term.body as usize];
            body.change += term.linear * (added * body.mobility.inverse_mass);
            body.spin_change += term.angular * added * body.mobility.inverse_inertia;
        }
    }

    /// Works out the bodies' changes afresh from the impulses.
    pub fn apply_impulses(&mut self) {
        for body in &mut self.bodies {
            body.change = Precise::ZERO;
            body.spin_change = 0.0;
        }
        for constraint in 0..self.constraints.len() {
            let impulse = std::mem::take(&mut self.constraints[constraint].impulse);
            if impulse != 0.0 {
                self.set_impulse(constraint, impulse);
            }
        }
    }

    /// The largest change of speed that any constraint wants of its own accord.
    pub fn scale(&self) -> f64 {
        self.constraints.iter().fold(0.0, |most, constraint| {
            let Limits(low, high) = constraint.limits;
            let is_able = if constraint.wanted > 0.0 { high > 0.0 } else { low < 0.0 };
            if is_able { greater(most, constraint.wanted.abs()) } else { most }
        })
    }
}

/// One connected set of constraints at a time, with the working memory to solve it.
#[derive(Default)]
pub(crate) struct System<const D: usize> {
    problem: Problem<D>,
    /// For each place of the working copy, its place in the system.
    slots: Vec<u32>,
    factors: Factors,
    /// Whether the system in hand could not be solved exactly.
    is_iterated: bool,
    pivoting: pivoting::Workings,
    iteration: iteration::Workings,
}

impl<const D: usize> System<D> {
    pub fn clear(&mut self) {
        let problem = &mut self.problem;
        problem.bodies.drain(..).for_each(|body| self.slots[body.place as usize] = ABSENT);
        problem.constraints.clear();
        problem.terms.clear();
        problem.ends.clear();
        problem.responses.clear();
        self.forget_solution();
    }

    /// Adds a body that can move, unless it is there already. Any other counts as immovable.
    #[inline]
    pub fn add_body(&mut self, place: usize, mobility: Mobility<D>) {
        if self.slots.len() <= place {
            self.slots.resize(place + 1, ABSENT);
        }
        if self.slots[place] == ABSENT && mobility.inverse_mass > 0.0 {
            self.slots[place] = self.problem.bodies.len() as u32;
            let body = SystemBody {
                place: place as u32,
                mobility,
                change: Precise::ZERO,
                spin_change: 0.0,
            };
            self.problem.bodies.push(body);
        }
    }

    /// Adds a constraint, after its bodies, and returns its number.
    #[inline]
    pub fn add(
        &mut self,
        constraint: Constraint,
        terms: impl IntoIterator<Item = Term<D>>,
    ) -> usize {
        let problem = &mut self.problem;
        let mut response = 0.0;
        for mut term in terms {
            term.body = self.slots.get(term.body as usize).copied().unwrap_or(ABSENT);
            let Some(body) = problem.bodies.get(term.body as usize) else { continue };
            if let Some(rail) = body.mobility.rail {
                term.linear = rail * rail.dot(term.linear);
            }
            response += problem.coupling(&term, &term);
            problem.terms.push(term);
        }
        problem.ends.push(problem.terms.len() as u32);
        problem.responses.push(response);
        // One that can move nothing would take any impulse, to no effect.
        let idle = Constraint::new(0.0, Limits::IDLE);
        problem.constraints.push(if response > 0.0 { constraint } else { idle });
        problem.constraints.len() - 1
    }

    pub fn len(&self) -> usize {
        self.problem.constraints.len()
    }

    pub fn bodies(&self) -> &[SystemBody<D>] {
        &self.problem.bodies
    }

    /// What the last solution did to the velocity and spin of the body at `place` of the working copy.
    #[inline(always)]
    pub fn change(&self, place: usize) -> (Precise<D>, f64) {
        let body = self.slots.get(place).and_then(|&slot| self.problem.bodies.get(slot as usize));
        body.map_or((Precise::ZERO, 0.0), |body| (body.change, body.spin_change))
    }

    #[inline(always)]
    pub fn impulse(&self, constraint: usize) -> f64 {
        self.problem.constraints[constraint].impulse
    }

    #[inline(always)]
    pub fn speed_change(&self, constraint: usize) -> f64 {
        self.problem.speed_change(constraint)
    }

    /// The whole impulse of a contact's friction, whose constraints come straight after its own.
    pub fn friction_of(&self, contact: usize) -> Precise<D> {
        let problem = &self.problem;
        (contact + 1..self.len())
            .take_while(|&index| problem.constraints[index].friction.is_some())
            .map(|index| {
                problem.terms[problem.term_range(index).start].linear * self.impulse(index)
            })
            .fold(Precise::ZERO, |sum, part| sum + part)
    }

    /// The impulse that a constraint would take if it alone had no limits.
    pub fn unlimited_impulse(&self, constraint: usize) -> f64 {
        let own =
            self.problem.responses[constraint] + self.problem.constraints[constraint].compliance;
        let more = if own > 0.0 { self.problem.shortfall(constraint) / own } else { 0.0 };
        self.impulse(constraint) + more
    }

    pub fn wanted(&self, constraint: usize) -> f64 {
        self.problem.constraints[constraint].wanted
    }

    #[inline(always)]
    pub fn want(&mut self, constraint: usize, wanted: f64) {
        self.problem.constraints[constraint].wanted = wanted;
    }

    /// Replaces each impulse by `chosen(constraint, impulse)`.
    pub fn choose_impulses(&mut self, chosen: impl Fn(usize, f64) -> f64) {
        for (index, constraint) in self.problem.constraints.iter_mut().enumerate() {
            constraint.impulse = chosen(index, constraint.impulse);
        }
        self.problem.apply_impulses();
    }

    /// Whether [`solve`](Self::solve) could factorise it with this many multiplications.
    pub fn can_factorise(&mut self, most: usize) -> bool {
        self.factors.analyse(&self.problem, most)
    }

    /// Finds the impulses, starting from those that the constraints have: exactly if that is within the
    /// effort, and otherwise as nearly as the effort allows. No constraint may be added afterwards.
    pub fn solve(&mut self, effort: Effort) {
        self.problem.apply_impulses();
        self.is_iterated = self.is_iterated
            || !self.can_factorise(effort.factorising)
            || !pivoting::solve(
                &mut self.problem,
                &mut self.factors,
                effort.factorising,
                &mut self.pivoting,
            );
        if self.is_iterated {
            iteration::solve(&mut self.problem, effort.passes, &mut self.iteration);
        }
    }

    pub fn is_exact(&self) -> bool {
        !self.is_iterated
    }

    /// The energy that the impulses give the bodies, apart from the work of whatever drives the
    /// constraints. With no impulse it is zero, and the solution makes it least.
    pub fn energy_given(&self) -> f64 {
        let each = self.problem.constraints.iter().enumerate();
        each.map(|(index, it)| it.impulse * (0.5 * self.speed_change(index) - it.wanted)).sum()
    }

    /// Replaces the bodies' changes by the pushes that mend errors of position, if there are any.
    /// The impulses and the masses are lost.
    pub fn solve_pushes(&mut self, effort: Effort) -> bool {
        let problem = &mut self.problem;
        if problem.constraints.iter().all(|it| it.push_limits.clamp(it.wanted_push) == 0.0) {
            return false;
        }
        let lightest =
            problem.bodies.iter().fold(0.0, |most, body| greater(most, body.mobility.inverse_mass));
        for SystemBody { mobility, .. } in &mut problem.bodies {
            let lightening = greater(lightest / (HEAVIEST_IN_PUSHES * mobility.inverse_mass), 1.0);
            mobility.inverse_mass *= lightening;
            mobility.inverse_inertia *= lightening;
        }
        for index in 0..problem.constraints.len() {
            let response = problem.terms[problem.term_range(index)]
                .iter()
                .map(|term| problem.coupling(term, term))
                .sum();
            let Constraint { wanted_push, push_limits, push_softness, .. } =
                problem.constraints[index];
            problem.responses[index] = response;
            problem.constraints[index] = Constraint {
                compliance: push_softness * response,
                ..Constraint::new(wanted_push, push_limits)
            };
        }
        let largest_error = problem.scale();
        self.forget_solution();
        self.solve(effort);

        let farthest =
            self.bodies().iter().fold(0.0, |most, body| greater(most, body.change.largest()));
        let share = MOST_LEVERAGE * largest_error / farthest;
        if share < 1.0 {
            self.choose_impulses(|_, push| push * share);
        }
        true
    }

    #[inline]
    fn forget_solution(&mut self) {
        self.factors.forget_values();
        self.is_iterated = false;
    }
}
