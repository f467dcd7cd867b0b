//! Reports the sensors that a body's centre crosses.
//!
//! Each stretch starts at exactly the rounded point where the last one ended, and a point is always
//! on one side or the other, so a crossing is neither missed nor counted twice.

use super::context::SweepContext;
use super::state::Sweep;
use crate::collision::geometry::Piece;
use crate::collision::tolerances::{SKIN, SLACK};
use crate::math::{Precise, sort_by_key};
use crate::spatial::{Aabb, BallPath};
use crate::{Cross, Event, Party};

/// Looks at the stretch from where the sensors last saw the body to where it is.
#[inline(always)]
pub(super) fn sense<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &mut Sweep<D>,
    events: &mut Vec<Event<D>>,
) {
    if context.index.has_sensors {
        sense_stretch(context, sweep, events);
    }
}

fn sense_stretch<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &mut Sweep<D>,
    events: &mut Vec<Event<D>>,
) {
    let now = (sweep.position.narrow(), sweep.time);
    let (from, since) = std::mem::replace(&mut sweep.sensed, now);
    let (from, to, earlier) = (Precise::from(from), Precise::from(now.0), events.len());
    context.index.tree.overlapping(&Aabb::around(from, to, 0.0), |place| {
        let placed = &context.walls[place];
        if !placed.wall.sensor || !placed.applies_to(context.bodies, sweep.row) {
            return;
        }
        let ends =
            [context.pose(placed, since).point_in(from), context.pose(placed, now.1).point_in(to)];
        let path =
            BallPath { from: ends[0], velocity: ends[1] - ends[0], radius: placed.margins.skin };
        placed.shape.tree.along(&path, &mut 1.0, |_, piece| {
            for (share, entering) in
                crossings(&placed.shape.pieces[piece], ends).into_iter().flatten()
            {
                let (point, time) = (from + (to - from) * share, since + (now.1 - since) * share);
                events.push(crossing(
                    context,
                    sweep,
                    Party::Wall(placed.id),
                    point,
                    time,
                    entering,
                ));
            }
        });
    });
    // The order of the search depends on when the index was made.
    sort_by_key(&mut events[earlier..], |event| match event {
        Event::Cross(crossing) => {
            Some((crossing.other, crossing.time.to_bits(), !crossing.entering))
        }
        _ => None,
    });
}

/// The shares of the way at which a stretch crosses a piece, and whether it is entering at each.
fn crossings<const D: usize>(
    piece: &Piece<D>,
    [from, to]: [Precise<D>; 2],
) -> [Option<(f64, bool)>; 2] {
    if let Piece::Segment { start, span, .. } = *piece {
        let [before, after] = [from, to].map(|end| span.perpendicular().dot(end - start));
        let is_left = |end: Precise<D>| (to - from).perpendicular().dot(end - from) > 0.0;
        let crosses = (before > 0.0) != (after > 0.0) && is_left(start) != is_left(start + span);
        return [crosses.then(|| (before / (before - after), after > 0.0)), None];
    }
    let is_inside = |point| piece.gap(point).distance < 0.0;
    let share = |from: Precise<D>, to: Precise<D>| {
        let path = BallPath { from, velocity: to - from, radius: 0.0 };
        piece
            .first_touch(&path, 1.0, SLACK * SKIN * path.velocity.largest())
            .map_or(1.0, |touch| touch.0)
    };
    let (enter, leave) = (share(from, to), 1.0 - share(to, from));
    match (is_inside(from), is_inside(to)) {
        (false, true) => [Some((enter, true)), None],
        (true, false) => [Some((leave, false)), None],
        (false, false)
            if enter < leave && is_inside(from + (to - from) * (0.5 * (enter + leave))) =>
        {
            [Some((enter, true)), Some((leave, false))]
        }
        _ => [None; 2],
    }
}

/// The event for a body whose centre is at `point` at `time`.
pub(super) fn crossing<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    other: Party,
    point: Precise<D>,
    time: f64,
    entering: bool,
) -> Event<D> {
    Event::Cross(Cross {
        time: context.substep.start + time,
        body: context.id(sweep),
        other,
        point: point.narrow(),
        velocity: (sweep.velocity + context.lag(sweep, time)).narrow(),
        entering,
        data: context.bodies.view(sweep.row).data(),
    })
}
