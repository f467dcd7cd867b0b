//! Solves a system exactly, by block pivoting.
//!
//! If we knew which constraints end at a limit, the rest would be linear equations. So we guess, solve
//! those, and then correct the guess: a constraint whose impulse has passed a limit is held there, and
//! if there are none of those, one that is held but wants to come away is let go. From the last substep's impulses, the first guess
//! is usually right. The ratio of the masses has no effect on how long it takes.

use super::sparse::Factors;
use super::system::{Limits, Problem};
use crate::math::greater;

/// The guesses can go round in a circle, so after this many it gives up.
const MOST_GUESSES: usize = 24;

/// It also gives up when it has spent this many times what one factorisation may cost.
const MOST_BUDGETS: usize = 3;

/// A held constraint is let go if it wants more than this share of the largest speed in play. Smaller
/// wishes are the rounding of `f32` positions.
const NEGLIGIBLE_SPEED: f64 = 1e-5;

/// Sliding friction has settled when its limit changes by less than this share of itself.
const SETTLED_FRICTION: f64 = 1e-3;

#[derive(Default)]
pub(super) struct Workings {
    /// Whether each constraint is free of its limits.
    is_free: Vec<bool>,
    /// For a held one, whether it is at its upper limit.
    is_high: Vec<bool>,
    corrections: Vec<f64>,
    /// The latest impulses that were all within their limits.
    allowed: Vec<f64>,
}

/// Returns whether it found the solution. If not, the impulses are the last that were within their limits.
pub(super) fn solve<const D: usize>(
    problem: &mut Problem<D>,
    factors: &mut Factors,
    budget: usize,
    workings: &mut Workings,
) -> bool {
    let count = problem.constraints.len();
    workings.keep_allowed(problem);
    workings.is_free.clear();
    workings.is_free.resize(count, true);
    workings.is_high.resize(count, false);
    workings.corrections.resize(count, 0.0);
    (0..count).for_each(|constraint| workings.guess_first(problem, constraint));

    let mut spent = 0;
    for _ in 0..MOST_GUESSES {
        for constraint in (0..count).filter(|&constraint| !workings.is_free[constraint]) {
            problem.set_impulse(constraint, workings.held_impulse(problem, constraint));
        }
        for constraint in 0..count {
            workings.corrections[constraint] = problem.shortfall(constraint);
        }
        spent += factors.factorise(problem, &workings.is_free);
        factors.solve(&mut workings.corrections);
        for (constraint, correction) in workings.corrections.iter().enumerate() {
            problem.set_impulse(constraint, problem.constraints[constraint].impulse + correction);
        }

        if !workings.hold_those_past(problem) {
            if !workings.free_those_wanting(problem) {
                return true;
            }
            workings.keep_allowed(problem);
        }
        if spent > MOST_BUDGETS * budget {
            break;
        }
    }
    for (constraint, &impulse) in problem.constraints.iter_mut().zip(&workings.allowed) {
        constraint.impulse = impulse;
    }
    problem.apply_impulses();
    false
}

impl Workings {
    /// A constraint starts held if it is at a limit and does not want to leave it.
    #[inline]
    fn guess_first<const D: usize>(&mut self, problem: &Problem<D>, constraint: usize) {
        let Limits(low, high) = problem.limits(constraint);
        let impulse = problem.constraints[constraint].impulse;
        if impulse <= low || impulse >= high {
            let wants_more = problem.shortfall(constraint) > 0.0;
            self.is_free[constraint] = if wants_more { impulse < high } else { impulse > low };
            self.is_high[constraint] = wants_more;
        }
    }

    #[inline]
    fn held_impulse<const D: usize>(&self, problem: &Problem<D>, constraint: usize) -> f64 {
        let Limits(low, high) = problem.limits(constraint);
        if self.is_high[constraint] { high } else { low }
    }

    #[inline]
    fn keep_allowed<const D: usize>(&mut self, problem: &Problem<D>) {
        self.allowed.clear();
        self.allowed.extend(problem.constraints.iter().map(|constraint| constraint.impulse));
    }

    /// Holds each constraint whose impulse is past a limit. Returns whether there were any.
    #[inline]
    fn hold_those_past<const D: usize>(&mut self, problem: &Problem<D>) -> bool {
        let mut has_changed = false;
        for constraint in 0..problem.constraints.len() {
            let Limits(low, high) = problem.limits(constraint);
            let impulse = problem.constraints[constraint].impulse;
            if self.is_free[constraint] && !(low..=high).contains(&impulse) {
                self.is_free[constraint] = false;
                self.is_high[constraint] = impulse > high;
                has_changed = true;
            }
        }
        has_changed
    }

    /// Lets go of each held constraint that wants to leave its limit. Returns whether there were any, or
    /// any friction's limit has moved with its contact's impulse.
    #[inline]
    fn free_those_wanting<const D: usize>(&mut self, problem: &Problem<D>) -> bool {
        if !self.is_free.contains(&false) {
            return false;
        }
        let negligible = NEGLIGIBLE_SPEED * problem.scale();
        let mut has_changed = false;
        for constraint in 0..problem.constraints.len() {
            if self.is_free[constraint] {
                continue;
            }
            let Limits(low, high) = problem.limits(constraint);
            let shortfall = problem.shortfall(constraint);
            let wish_to_leave = if self.is_high[constraint] { -shortfall } else { shortfall };
            let impulse = problem.constraints[constraint].impulse;
            let drift = (self.held_impulse(problem, constraint) - impulse).abs();
            let tolerable = greater(
                SETTLED_FRICTION * impulse.abs(),
                negligible / problem.responses[constraint],
            );
            self.is_free[constraint] = wish_to_leave > negligible && low < high;
            // Friction that has no limits yet will start on the side that it wants.
            self.is_high[constraint] =
                if low == high { shortfall > 0.0 } else { self.is_high[constraint] };
            has_changed |= self.is_free[constraint] || drift > tolerable;
        }
        has_changed
    }
}
