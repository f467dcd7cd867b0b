//! The substeps that an isle needs, and how stiff its liquid must be.
//!
//! In a substep, a load gets about one body further. So matter acts as if sound went through it at
//! `c = width / h`, and a pressure `p` squeezes it by `p / (ρ c²)`. `p / ρ` is its *head*, the square of a
//! speed: `g H` at the foot of a heap. Each isle gets the substeps that keep its squeeze small.

use super::Survey;
use super::isles::Isle;
use crate::links::{rung_above, rung_below};
use crate::math::{Precise, greater, lesser, max, min};
use crate::matter::tolerances::CALM_STEPS;
use crate::matter::{Liquids, Outset};

/// The squeeze of solids, before the pushes mend it.
const SQUEEZE: f64 = 0.02;
/// What a speed's square counts for in the head of solids, which mostly pass one another by.
const SPEED_SHARE: f64 = 0.1;
/// The fewest substeps for balls, and for shapes and solid springs, which can also tip and turn.
/// With two, sand is a tenth quicker, but packs too tightly.
const FEWEST: u32 = 3;
const FEWEST_WITH_LEVERS: u32 = 8;
const MOST: u32 = 32;
/// In radians: the most that a shape or a solid spring should turn in a substep.
const ACCURATE_TURN: f32 = 0.1;
/// The substeps times the bodies that an isle may spend on following something fast. It is some milliseconds.
const WORK_FOR_A_BLOW: u64 = 1 << 14;
/// A body in a stack has about this many pairs. Things that could all reach one another have far more, and count for more.
const PAIRS_FOR_A_BODY: usize = 3;
/// Solids add to a liquid's head by their weight, up to this many times its own. More must rest on something else.
const MOST_BURDEN: f64 = 4.0;

/// Means over some bodies.
#[derive(Default)]
struct Bulk {
    count: f64,
    mass: f64,
    lightest: f64,
    heaviest: f64,
    size: f64,
    acceleration: f64,
    speed_squared: f64,
    /// About `g H`, for any field of force.
    depth: f64,
}

impl Bulk {
    fn of<const D: usize>(
        survey: &Survey<D>,
        outset: &Outset<'_, D>,
        rows: impl Iterator<Item = usize> + Clone,
    ) -> Self {
        let (bodies, state) = (outset.bodies, &outset.bodies.state);
        let Some(first) = rows.clone().next() else { return Self::default() };
        let origin = survey.outlooks[first].center;
        let place =
            |row: usize| Precise::from(outset.space.offset(origin, survey.outlooks[row].center));
        let mut sum = Self { lightest: f64::INFINITY, ..Self::default() };
        let mut middle = Precise::ZERO;
        for row in rows.clone() {
            let (outlook, mass) = (&survey.outlooks[row], f64::from(bodies.mass[row]));
            sum.count += 1.0;
            sum.mass += mass;
            sum.lightest = lesser(sum.lightest, mass);
            sum.heaviest = greater(sum.heaviest, mass);
            // A solid spring bears a load over its whole length.
            sum.size +=
                greater(outlook.trappings.size.into(), 0.5 * f64::from(survey.riggings[row].span));
            sum.speed_squared += f64::from(state.velocity.get(row).length_squared());
            middle += place(row);
        }
        middle = middle * (1.0 / sum.count);
        for row in rows {
            let outlook = &survey.outlooks[row];
            let acceleration = Precise::from(outlook.acceleration);
            sum.acceleration += f64::from(outlook.trappings.calm);
            // In an even layer, the mean distance from the middle is a quarter of the depth.
            sum.depth += 4.0 * acceleration.dot(place(row) - middle).abs();
        }
        sum.acceleration /= f64::from(CALM_STEPS) * outset.dt;
        let Self { count, mass, size, acceleration, speed_squared, depth, .. } = &mut sum;
        [mass, size, acceleration, speed_squared, depth].into_iter().for_each(|sum| *sum /= *count);
        sum
    }
}

pub(super) fn choose<const D: usize>(
    survey: &Survey<D>,
    outset: &Outset<'_, D>,
    isle: &mut Isle,
    liquids: &mut Liquids<D>,
) {
    let dt = outset.dt;
    let rows = survey.members(isle).iter().map(|&row| row as usize);
    let solid_rows = rows.filter(|&row| !survey.is_liquid(row));
    let solids = Bulk::of(survey, outset, solid_rows);
    let mut needed = 0.0;
    if solids.count > 1.0 && solids.size > 0.0 {
        let width = 2.0 * solids.size;
        let load = solids.heaviest / solids.lightest * solids.acceleration * width;
        let head = solids.depth + load + SPEED_SHARE * solids.speed_squared;
        needed = dt * (head / SQUEEZE).sqrt() / width;
    }
    let for_load = if needed > FEWEST.into() { rung_above(needed).min(MOST) } else { FEWEST };
    isle.substeps = for_load.max(for_levers(survey, outset, isle));
    isle.twitch = super::sleep::twitch(solids.acceleration, solids.size, dt);

    let is_wet = solids.count < isle.members.len() as f64;
    for pool in liquids.pools_mut().take_while(|_| is_wet) {
        let first = pool.rows().next().unwrap_or(0) as u32;
        if survey.members(isle).binary_search(&first).is_ok() {
            let liquid = Bulk::of(survey, outset, pool.rows());
            let burden = 1.0
                + lesser(solids.count * solids.mass / (liquid.count * liquid.mass), MOST_BURDEN);
            // The lightest body sets the limit on stiffness, and must bear the weight of all.
            let head = [liquid.depth * burden, liquid.speed_squared]
                .map(|head| head * liquid.mass / liquid.lightest);
            isle.substeps = isle.substeps.max(pool.stiffen(head, liquid.lightest, dt));
        }
    }
}

/// The substeps that an isle's shapes and solid springs need, if it has any or may strike any.
///
/// Within a substep, each point goes straight. That holds only while a blow cannot turn anything far, so
/// nothing may go far in one, compared with the shortest of them.
fn for_levers<const D: usize>(survey: &Survey<D>, outset: &Outset<'_, D>, isle: &Isle) -> u32 {
    let (bodies, rows) = (outset.bodies, survey.members(isle));
    if !survey.has_lines() {
        return 0;
    }
    let mut shortest = f32::INFINITY;
    let mut farthest = 0.0;
    let mut turn = 0.0;
    for row in rows.iter().map(|&row| row as usize) {
        let (outlook, rigging) = (&survey.outlooks[row], &survey.riggings[row]);
        farthest = max(farthest, outlook.travel.length_squared() + rigging.doubt * rigging.doubt);
        if bodies.traits[row].is_shape() {
            shortest = min(shortest, 2.0 * outlook.radius);
            turn = max(turn, bodies.state.spin[row].abs() * outset.dt as f32);
        } else if rigging.span > 0.0 {
            shortest = min(shortest, max(rigging.span, outlook.radius));
        }
    }
    if shortest.is_infinite() {
        return 0;
    }
    let is_alone = rows.len() == 1 && !survey.is_near_anything(outset, rows[0]);
    let needed = if is_alone { 0.0 } else { max(farthest.sqrt() / shortest, turn) / ACCURATE_TURN };
    let work = rows.len().max(isle.pairs / PAIRS_FOR_A_BODY);
    let affordable = rung_below(WORK_FOR_A_BLOW / work as u64);
    rung_above(needed.into()).min(affordable).max(FEWEST_WITH_LEVERS)
}
