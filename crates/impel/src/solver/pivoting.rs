//! Solves a system exactly, by pivoting.
//!
//! If we knew which constraints end at a limit, the rest would be linear equations. So we guess, solve
//! those, and then correct the guess. A constraint whose impulse has passed a limit is held there. If
//! there are none of those, each that is held but wants to come away is let go. From the last substep's
//! impulses, the first guess is usually right. The ratio of the masses has no effect on how long it takes.
//!
//! Holding many at once is quick, but can go round in a circle. So after a few guesses it only goes from
//! impulses that are allowed toward the new ones, and holds the first to reach a limit. That lowers the
//! energy `λ · (A λ / 2 - wanted)` each time, and so must end.
//!
//! Friction's limits follow the answer. They are frozen for a round of all this, and then set afresh.
//! Every round's answer only takes energy away, so it is safe to stop before they have settled.

use super::sparse::Factors;
use super::system::{Limits, Problem};
use crate::math::{greater, lesser};

/// The guesses of a round in which all the constraints that are past their limits are held at once.
const BOLD_GUESSES: usize = 8;

/// The rounds for friction. The next substep goes on from where they got to.
const MOST_ROUNDS: usize = 3;

/// It gives up when it has spent this many times what one factorisation may cost.
const MOST_BUDGETS: usize = 3;

/// What a guess costs for each constraint besides the factorisation, in multiplications.
const COST_OF_A_GUESS: usize = 32;

/// A held constraint is let go if it wants more than this share of the largest speed in play. Smaller
/// wishes are the rounding of `f32` positions.
const NEGLIGIBLE_SPEED: f64 = 1e-5;

/// Sliding friction has settled when its limit changes by less than this share of itself.
const SETTLED_FRICTION: f64 = 1e-3;

#[derive(Default)]
pub(super) struct Workings {
    /// Each constraint's limits in this round.
    limits: Vec<Limits>,
    /// Whether each constraint is free of its limits.
    is_free: Vec<bool>,
    /// For a held one, whether it is at its upper limit.
    is_high: Vec<bool>,
    corrections: Vec<f64>,
    /// The latest impulses that were all within their limits.
    allowed: Vec<f64>,
    /// The multiplications so far.
    spent: usize,
}

/// Returns whether it found the solution. If not, the impulses are the last that were within their limits.
pub(super) fn solve<const D: usize>(
    problem: &mut Problem<D>,
    factors: &mut Factors,
    budget: usize,
    workings: &mut Workings,
) -> bool {
    workings.spent = 0;
    for _ in 0..MOST_ROUNDS {
        workings.begin_round(problem);
        if !workings.pivot(problem, factors, MOST_BUDGETS * budget) {
            for (constraint, &impulse) in problem.constraints.iter_mut().zip(&workings.allowed) {
                constraint.impulse = impulse;
            }
            problem.apply_impulses();
            return false;
        }
        if workings.has_friction_settled(problem) || workings.spent > budget {
            break;
        }
    }
    true
}

impl Workings {
    /// A constraint starts held if it is at a limit and does not want to leave it.
    #[inline]
    fn begin_round<const D: usize>(&mut self, problem: &Problem<D>) {
        let count = problem.constraints.len();
        self.limits.resize(count, Limits::IDLE);
        self.allowed.resize(count, 0.0);
        self.corrections.resize(count, 0.0);
        self.is_free.resize(count, true);
        self.is_high.resize(count, false);
        for constraint in 0..count {
            let limits @ Limits(low, high) = problem.limits(constraint);
            let impulse = limits.clamp(problem.constraints[constraint].impulse);
            (self.limits[constraint], self.allowed[constraint]) = (limits, impulse);
            self.is_free[constraint] = low < impulse && impulse < high;
            if !self.is_free[constraint] {
                let wants_more = problem.shortfall(constraint) > 0.0;
                self.is_free[constraint] = if wants_more { impulse < high } else { impulse > low };
                self.is_high[constraint] = wants_more;
            }
        }
    }

    /// Returns whether it found the solution for this round's limits, before it had spent `most`.
    #[inline]
    fn pivot<const D: usize>(
        &mut self,
        problem: &mut Problem<D>,
        factors: &mut Factors,
        most: usize,
    ) -> bool {
        let mut guesses = 0;
        while self.spent <= most {
            self.solve_guess(problem, factors);
            guesses += 1;
            if !self.hold_those_past(problem, guesses <= BOLD_GUESSES) {
                if !self.free_those_wanting(problem) {
                    return true;
                }
                self.allowed.clear();
                self.allowed
                    .extend(problem.constraints.iter().map(|constraint| constraint.impulse));
            }
        }
        false
    }

    #[inline]
    fn solve_guess<const D: usize>(&mut self, problem: &mut Problem<D>, factors: &mut Factors) {
        let count = problem.constraints.len();
        for constraint in (0..count).filter(|&constraint| !self.is_free[constraint]) {
            let Limits(low, high) = self.limits[constraint];
            problem.set_impulse(constraint, if self.is_high[constraint] { high } else { low });
        }
        for constraint in 0..count {
            self.corrections[constraint] = problem.shortfall(constraint);
        }
        self.spent += factors.factorise(problem, &self.is_free) + COST_OF_A_GUESS * count;
        factors.solve(&mut self.corrections);
        for (constraint, correction) in self.corrections.iter().enumerate() {
            problem.set_impulse(constraint, problem.constraints[constraint].impulse + correction);
        }
    }

    /// If a free constraint is past a limit: the share of the way from its allowed impulse at which it
    /// reached that.
    #[inline]
    fn reaches_limit<const D: usize>(
        &self,
        problem: &Problem<D>,
        constraint: usize,
    ) -> Option<f64> {
        let (from, to) = (self.allowed[constraint], problem.constraints[constraint].impulse);
        let limit = self.limits[constraint].clamp(to);
        (self.is_free[constraint] && limit != to)
            .then(|| greater((limit - from) / (to - from), 0.0))
    }

    /// Holds all the constraints that are past a limit, or only the first to reach one. Returns whether
    /// there were any.
    #[inline]
    fn hold_those_past<const D: usize>(&mut self, problem: &Problem<D>, is_bold: bool) -> bool {
        let all = 0..problem.constraints.len();
        let shares = all.clone().filter_map(|constraint| self.reaches_limit(problem, constraint));
        let Some(first) = shares.reduce(lesser) else { return false };
        for constraint in all {
            let impulse = problem.constraints[constraint].impulse;
            if self
                .reaches_limit(problem, constraint)
                .is_some_and(|share| is_bold || share <= first)
            {
                self.is_free[constraint] = false;
                self.is_high[constraint] = impulse > self.limits[constraint].1;
            }
            let allowed = &mut self.allowed[constraint];
            *allowed = self.limits[constraint].clamp(*allowed + first * (impulse - *allowed));
        }
        true
    }

    /// Lets go of each held constraint that wants to leave its limit. Returns whether there were any.
    #[inline]
    fn free_those_wanting<const D: usize>(&mut self, problem: &Problem<D>) -> bool {
        if !self.is_free.contains(&false) {
            return false;
        }
        let negligible = NEGLIGIBLE_SPEED * problem.scale();
        let mut has_changed = false;
        for (constraint, &Limits(low, high)) in self.limits.iter().enumerate() {
            if !self.is_free[constraint] && low < high {
                let shortfall = problem.shortfall(constraint);
                let wish_to_leave = if self.is_high[constraint] { -shortfall } else { shortfall };
                self.is_free[constraint] = wish_to_leave > negligible;
                has_changed |= self.is_free[constraint];
            }
        }
        has_changed
    }

    /// Whether each friction's impulse would stay as it is under the limits that the answer gives it.
    #[inline]
    fn has_friction_settled<const D: usize>(&self, problem: &Problem<D>) -> bool {
        let mut frictions =
            problem.constraints.iter().enumerate().filter(|(_, it)| it.friction.is_some());
        frictions.all(|(index, it)| {
            let unlimited = it.impulse + problem.shortfall(index) / problem.responses[index];
            let limits = problem.limits(index);
            (limits.clamp(unlimited) - it.impulse).abs() <= SETTLED_FRICTION * limits.1
        })
    }
}
