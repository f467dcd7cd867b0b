//! Finds the ground on which a force's bodies are held up, so that routes can go round it.
//!
//! Crossing a square at a share `p` of full speed takes as long as going `1 / p` times as far. Along the
//! way to a door, that adds up to the time in its queue.

use super::journey::{CUT_OFF, Journey, SAID_ARRIVED, UNDER_WAY};
use super::wayfinder::rounded_up;
use crate::forces::{JOURNEY, Jam};
use crate::math::{clamp, max, min, sort_by};
use crate::{Batch, BodyView, Vector};

/// Seconds between counts. Every search that a jam touches starts again, so a crowd is counted no more
/// often than once for each so many of its bodies, in steps.
const PERIOD: f32 = 0.5;
const BODIES_FOR_A_STEP: usize = 200;
/// A square's side, in radii of the largest body. About ten fill it.
const SIDE: f32 = 8.0;
/// The shares of a square that bodies must cover, for it to count at all and to count in full.
const COVERED: [f32; 2] = [0.12, 0.27];
/// A crowd that keeps up this share of its speed is no jam, and none counts as slower than the second.
const FLOWING: f32 = 0.7;
const SLOWEST: f32 = 0.05;
/// The share of a new count that goes into a delay that is growing, and into one that is shrinking. The
/// rest is the old, so that routes do not flicker, and a lull does not call back those who turned away.
const BAD_NEWS: f32 = 0.3;
const GOOD_NEWS: f32 = 0.1;
/// Delays are cut down to multiples of this, so that a jam that has cleared is soon forgotten.
const GRAIN: f32 = 0.125;

/// The new jams, in order of place, if it is time for a count.
pub(super) fn census<const D: usize>(
    batch: &Batch<'_, D>,
    journeys: &[[f32; JOURNEY]],
) -> Option<Vec<Jam>> {
    let context = batch.context();
    let period =
        ((PERIOD / context.dt) as u64).max((journeys.len() / BODIES_FOR_A_STEP) as u64).max(1);
    if context.steps % period != period - 1 {
        return None;
    }
    let settled = context.settled.unwrap_or_default();
    let travellers = batch.bodies().zip(journeys).filter(|(body, journey)| {
        let flags = Journey::flags(journey) & (UNDER_WAY | SAID_ARRIVED | CUT_OFF);
        flags == UNDER_WAY && settled.get(body.row) != Some(&true) && body.cruise() > 0.0
    });
    let side = SIDE
        * rounded_up(
            batch.bodies().filter(|it| !it.is_fixed()).fold(0.0, |most, it| max(most, it.radius())),
        );
    if !(1e-12..1e12).contains(&side) {
        return (!batch.notes.jams.is_empty()).then(Vec::new);
    }
    let square = |point: Vector<2>| point.to_array().map(|part| (part / side).floor() as i32);
    // Being jostled about is no progress.
    let pace = |body: BodyView<'_, D>, journey: &[f32; JOURNEY]| {
        body.velocity().resize().dot(Journey::from(*journey).heading()) / body.cruise()
    };
    let slow = travellers.clone().filter(|&(body, journey)| pace(body, journey) < FLOWING);
    let old = batch.notes.jams.iter().filter(|jam| jam.side == side);
    let places =
        slow.map(|(body, _)| body.position().resize()).chain(old.clone().map(|jam| jam.center));
    let mut squares: Vec<_> = places.map(square).collect();
    sort_by(&mut squares, Ord::cmp);
    squares.dedup();
    let find = |point| squares.binary_search(&square(point)).ok();
    // For each square: the share of it that is covered, that times the pace, and its old delay.
    let mut tallies = vec![[0.0; 3]; squares.len()];
    for jam in old {
        find(jam.center).inspect(|&at| tallies[at][2] = jam.delay);
    }
    for (body, journey) in travellers {
        if let Some(at) = find(body.position().resize()) {
            let [covered, paced, _] = &mut tallies[at];
            let share = std::f32::consts::PI * (body.radius() / side) * (body.radius() / side);
            *covered += share;
            *paced += share * min(pace(body, journey), 1.0);
        }
    }
    let jams = squares.iter().zip(tallies).filter_map(|(square, [covered, paced, old])| {
        let weight = clamp((covered - COVERED[0]) / (COVERED[1] - COVERED[0]), 0.0, 1.0);
        let new = weight * max(1.0 / max(paced / covered, SLOWEST) - 1.0 / FLOWING, 0.0);
        let news = if new > old { BAD_NEWS } else { GOOD_NEWS };
        let delay = ((old + (new - old) * news) / GRAIN).floor() * GRAIN;
        let center = Vector::new(square.map(|part| (part as f32 + 0.5) * side));
        (delay > 0.0).then_some(Jam { center: center.limit(crate::limits::MAGNITUDE), side, delay })
    });
    Some(jams.collect())
}
