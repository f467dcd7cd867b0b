//! How a sweep starts, goes on and ends.

use super::bounce::{end_glide, meet_side, meet_wall};
use super::context::SweepContext;
use super::overlap::{free, ride_out};
use super::rail::{board, seat, turn_corner};
use super::search::{Obstacle, Stop};
use super::sensors::{crossing, sense};
use super::state::{Phase, StateColumns, Sweep, read, write};
use crate::collision::BoundsKind;
use crate::collision::tolerances::CALM_STEPS;
use crate::math::Precise;
use crate::solver::Marks;
use crate::{Event, Party};

/// Starts the sweep of the body at `place` of the columns, which is in `row` of the table.
#[inline(always)]
pub(crate) fn launch<const D: usize>(
    context: &SweepContext<'_, D>,
    columns: &StateColumns<'_, D>,
    place: usize,
    row: usize,
) -> Sweep<D> {
    let mut sweep = load(context, columns, place, row);
    put_in_place(context, &mut sweep);
    sweep
}

/// The first half of [`launch`]. A list of sweeps takes the halves apart, which spares a copy of each.
#[inline(always)]
pub(crate) fn load<const D: usize>(
    context: &SweepContext<'_, D>,
    columns: &StateColumns<'_, D>,
    place: usize,
    row: usize,
) -> Sweep<D> {
    let bodies = context.bodies;
    let (origin, offset) = (read(&columns.origin, place), read(&columns.offset, place));
    let acceleration = Precise::from(read(&columns.acceleration, place));
    Sweep {
        row,
        radius: bodies.radius[row].into(),
        position: Precise::from(origin) + offset.into(),
        time: 0.0,
        velocity: read(&columns.velocity, place).into(),
        acceleration,
        calm: CALM_STEPS * acceleration.length() * context.h,
        spin: columns.spin[place].into(),
        turn: 0.0,
        phase: Phase::Untouched,
        is_fixed: bodies.fixed[row],
        marks: Marks::default(),
        stops: 0,
        corners: 0,
        touches: [None; 2],
        glides: false,
        bead: None,
        sensed: (origin + offset, 0.0),
    }
}

/// The second half: puts a body on its rail, or within the bounds.
#[inline(always)]
pub(crate) fn put_in_place<const D: usize>(context: &SweepContext<'_, D>, sweep: &mut Sweep<D>) {
    if context.bodies.traits[sweep.row].has_rail() {
        board(context, sweep);
    }
    if confine(context, sweep) {
        sweep.sensed.0 = sweep.position.narrow();
    }
}

/// Carries a body in a straight line until `time`.
#[inline]
pub(crate) fn travel<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &mut Sweep<D>,
    time: f64,
    events: &mut Vec<Event<D>>,
) {
    if sweep.is_moving() {
        sweep.position = sweep.position_at(time);
        sweep.time = time;
        sense(context, sweep, events);
    }
}

/// Carries a body to a stop, and deals with it.
pub(crate) fn meet<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &mut Sweep<D>,
    stop: &Stop<D>,
    events: &mut Vec<Event<D>>,
) {
    travel(context, sweep, stop.time, events);
    match stop.obstacle {
        Obstacle::Overlap => free(context, sweep),
        Obstacle::Wall { place, piece } => meet_wall(context, sweep, stop, [place, piece], events),
        Obstacle::Side(side) => meet_side(context, sweep, stop, side as usize, events),
        Obstacle::Corner => turn_corner(context, sweep),
    }
    sweep.count_stop();
}

/// Ends the drift, and writes where the body has got to.
#[inline]
pub(crate) fn land<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &mut Sweep<D>,
    columns: &mut StateColumns<'_, D>,
    place: usize,
    events: &mut Vec<Event<D>>,
) {
    match sweep.phase {
        // The same sum as for a body that was never swept, so that which are swept cannot matter.
        Phase::Untouched => {
            let offset =
                read(&columns.offset, place) + read(&columns.velocity, place) * context.substep.h;
            write(&mut columns.offset, place, offset);
            sweep.position = Precise::from(read(&columns.origin, place)) + offset.into();
        }
        Phase::Deflected => sweep.position = sweep.position_at(context.h),
        Phase::Halted => ride_out(context, sweep),
        Phase::Gone => {}
    }
    sweep.time = context.h;
    if sweep.glides {
        end_glide(context, sweep);
    }
    if sweep.phase != Phase::Gone {
        sense(context, sweep, events);
        let end = sweep.position;
        if confine(context, sweep) && is_across_seam(context, end, sweep.position) {
            events.push(crossing(context, sweep, Party::Bounds, end, context.h, false));
        }
    }
    if sweep.phase != Phase::Untouched {
        // Moving the origin keeps the rounding in proportion to where the body now is.
        let origin = sweep.position.narrow();
        write(&mut columns.origin, place, origin);
        write(&mut columns.offset, place, (sweep.position - origin.into()).narrow());
        write(&mut columns.velocity, place, sweep.velocity.narrow());
        columns.spin[place] = sweep.spin as f32;
        columns.angle[place] += sweep.turn as f32;
    }
    if let Some(marks) = columns.marks.get_mut(place) {
        marks.is_braced |= sweep.marks.is_braced;
        marks.is_driven |= sweep.marks.is_driven;
        marks.is_leaning |= context.substep.is_last && sweep.marks.is_braced;
    }
}

/// Whether only rounding took a body over a seam, so that no stop has reported it.
fn is_across_seam<const D: usize>(
    context: &SweepContext<'_, D>,
    from: Precise<D>,
    to: Precise<D>,
) -> bool {
    /// Of the period. Any other move that `confine` makes is far shorter.
    const NEARLY_ALL: f64 = 0.99;
    (0..D).any(|axis| from[axis] - to[axis] > NEARLY_ALL * f64::from(context.space.period[axis]))
}

/// Puts back a body that is outside the bounds, or past the end of its rail's segment. Returns
/// whether it had to.
#[inline(always)]
pub(crate) fn confine<const D: usize>(context: &SweepContext<'_, D>, sweep: &mut Sweep<D>) -> bool {
    let inside = match &context.edge {
        _ if sweep.bead.is_some() => seat(context, sweep),
        Some(edge) if edge.kind == BoundsKind::Wrap => edge.wrapped(sweep.position, sweep.velocity),
        Some(edge) if edge.is_solid() && !sweep.is_fixed => {
            edge.clamped(sweep.position, sweep.radius)
        }
        _ => return false,
    };
    let is_moved = inside != sweep.position;
    if is_moved {
        sweep.position = inside;
        sweep.deflect();
    }
    is_moved
}
