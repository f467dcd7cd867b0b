//! Solves a system exactly, by block pivoting.
//!
//! If we knew which constraints end at a limit, the rest would be linear equations. So we guess, solve
//! those, and then correct the guess: a constraint whose impulse has passed a limit is held there, and
//! one that is held but wants to come away is let go. From the last substep's impulses, the first guess
//! is usually right. The ratio of the masses has no effect on how long it takes.

use super::sparse::Factors;
use super::system::{Limits, Problem};
use crate::math::greater;

/// The guesses can go round in a circle, so after this many it gives up.
const MOST_GUESSES: usize = 16;

/// A held constraint is let go if it wants more than this share of the largest speed in play. Smaller
/// wishes are rounding.
const NEGLIGIBLE_SPEED: f64 = 1e-7;

/// Sliding friction has settled when its limit changes by less than this share of itself.
const SETTLED_FRICTION: f64 = 1e-3;

#[derive(Default)]
pub(super) struct Workings {
    /// Whether each constraint is free of its limits.
    is_free: Vec<bool>,
    /// For a held one, whether it is at its upper limit.
    is_high: Vec<bool>,
    corrections: Vec<f64>,
    first_guess: Vec<f64>,
}

/// Returns whether it found the solution. If not, the impulses are as they were.
pub(super) fn solve<const D: usize>(
    problem: &mut Problem<D>,
    factors: &mut Factors,
    workings: &mut Workings,
) -> bool {
    let count = problem.constraints.len();
    let negligible = NEGLIGIBLE_SPEED * problem.scale();
    workings.first_guess.clear();
    workings.first_guess.extend(problem.constraints.iter().map(|constraint| constraint.impulse));
    workings.is_free.clear();
    workings.is_free.resize(count, true);
    workings.is_high.resize(count, false);
    workings.corrections.resize(count, 0.0);
    for constraint in 0..count {
        workings.guess_first(problem, constraint);
    }

    for _ in 0..MOST_GUESSES {
        for constraint in 0..count {
            if !workings.is_free[constraint] {
                problem.set_impulse(constraint, workings.held_impulse(problem, constraint));
            }
        }
        for constraint in 0..count {
            workings.corrections[constraint] = problem.shortfall(constraint);
        }
        factors.factorise(problem, &workings.is_free);
        factors.solve(&mut workings.corrections);
        for (constraint, correction) in workings.corrections.iter().enumerate() {
            problem.set_impulse(constraint, problem.constraints[constraint].impulse + correction);
        }

        let mut was_right = true;
        for constraint in 0..count {
            was_right &= workings.guess_again(problem, constraint, negligible);
        }
        if was_right {
            return true;
        }
    }
    for (constraint, &impulse) in problem.constraints.iter_mut().zip(&workings.first_guess) {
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

    /// Corrects the guess for one constraint, and returns whether it was right.
    #[inline]
    fn guess_again<const D: usize>(
        &mut self,
        problem: &Problem<D>,
        constraint: usize,
        negligible: f64,
    ) -> bool {
        let Limits(low, high) = problem.limits(constraint);
        let impulse = problem.constraints[constraint].impulse;
        if self.is_free[constraint] {
            self.is_free[constraint] = low <= impulse && impulse <= high;
            self.is_high[constraint] = impulse > high;
            return self.is_free[constraint];
        }
        let shortfall = problem.shortfall(constraint);
        let wish_to_leave = if self.is_high[constraint] { -shortfall } else { shortfall };
        if wish_to_leave > negligible && low < high {
            self.is_free[constraint] = true;
            return false;
        }
        // Friction's limit has moved with its contact's impulse.
        let drift = (self.held_impulse(problem, constraint) - impulse).abs();
        let tolerable = negligible / problem.responses[constraint];
        drift == 0.0 || drift <= greater(SETTLED_FRICTION * impulse.abs(), tolerable)
    }
}
