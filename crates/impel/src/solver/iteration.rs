//! Solves a system that is too large to factorise, as nearly as a number of passes allows.
//!
//! A pass of sequential impulses gives each constraint in turn the impulse that it alone would want.
//! Alone, that needs about as many passes as the ratio of the masses. What a pass changes points
//! downhill, so it can serve as the gradient in the method of conjugate gradients: each pass is
//! followed by a further move along the way that the last few have taken. That needs about the square
//! root as many.

use super::system::Problem;
use crate::math::greater;

/// It stops when no constraint wants more than this share of the largest speed in play.
const CLOSE_ENOUGH: f64 = 1e-4;

#[derive(Default)]
pub(super) struct Workings {
    /// What the last pass added to each impulse.
    gradient: Vec<f64>,
    direction: Vec<f64>,
}

pub(super) fn solve<const D: usize>(
    problem: &mut Problem<D>,
    passes: usize,
    workings: &mut Workings,
) {
    let Workings { gradient, direction } = workings;
    let count = problem.constraints.len();
    let close_enough = CLOSE_ENOUGH * problem.scale();
    gradient.resize(count, 0.0);
    direction.clear();
    direction.resize(count, 0.0);

    let mut last_size = 0.0;
    for pass in 1..=passes {
        let (size, worst) = pass_over(problem, gradient);
        if worst <= close_enough || pass == passes {
            break;
        }
        // The ratio of Fletcher and Reeves. If the gradient has grown, the old direction is dropped.
        let momentum = if size < last_size { size / last_size } else { 0.0 };
        for constraint in 0..count {
            let further = momentum * direction[constraint];
            if further != 0.0 {
                problem.set_impulse(constraint, problem.constraints[constraint].impulse + further);
            }
            direction[constraint] = further + gradient[constraint];
        }
        last_size = size;
    }
    forbid_gain(problem);
}

/// Returns the squared size of the gradient, and the largest change of speed that it made.
fn pass_over<const D: usize>(problem: &mut Problem<D>, gradient: &mut [f64]) -> (f64, f64) {
    let (mut size, mut worst) = (0.0, 0.0);
    for (constraint, added) in gradient.iter_mut().enumerate() {
        let own = problem.responses[constraint] + problem.constraints[constraint].compliance;
        let old = problem.constraints[constraint].impulse;
        let wanted = if own > 0.0 { old + problem.shortfall(constraint) / own } else { 0.0 };
        let impulse = problem.limits(constraint).clamp(wanted);
        *added = impulse - old;
        if *added != 0.0 {
            problem.set_impulse(constraint, impulse);
            size += *added * *added * own;
            worst = greater(worst, added.abs() * own);
        }
    }
    (size, worst)
}

/// Impulses change the energy by `λ · (A λ / 2 - wanted)`. The solution makes that least, and no
/// impulse at all makes it zero. A guess that was too large overshoots that, and so makes bodies
/// bounce. Then the impulses are scaled to where it is least.
fn forbid_gain<const D: usize>(problem: &mut Problem<D>) {
    let (mut curvature, mut slope) = (0.0, 0.0);
    for (index, constraint) in problem.constraints.iter().enumerate() {
        curvature += constraint.impulse * (constraint.wanted - problem.shortfall(index));
        slope += constraint.impulse * constraint.wanted;
    }
    if curvature > slope && curvature > 0.0 {
        let share = greater(slope / curvature, 0.0);
        problem.constraints.iter_mut().for_each(|constraint| constraint.impulse *= share);
        problem.apply_impulses();
    }
}
