//! Reports each body that has reached its own goal, and what became of those on routes.

use super::{Stride, chord};
use crate::bodies::{Bodies, Destination};
use crate::forces::Report;
use crate::math::Precise;
use crate::{Arrival, BodyId, Event, Hit, Party, Unreachable, Vector};

/// Adds an event for each report, which tells of the start of the step, and lists those who have left.
pub(crate) fn take_reports<const D: usize>(
    bodies: &mut Bodies<D>,
    stride: &Stride<D>,
    reports: impl Iterator<Item = (u32, Report)>,
    events: &mut Vec<Event<D>>,
    gone: &mut Vec<BodyId>,
) {
    for (row, report) in reports.map(|(row, report)| (row as usize, report)) {
        let (time, body) = (stride.start, bodies.id[row]);
        let (point, data) = (bodies.previous.position.get(row), bodies.view(row).data());
        match report {
            Report::Arrived { is_own_goal } => {
                if is_own_goal {
                    bodies.goals.mark_reached(row);
                }
                events.push(Event::Arrive(Arrival { time, body, point, data }));
            }
            Report::Unreachable => {
                events.push(Event::Unreachable(Unreachable { time, body, point, data }));
            }
            Report::Left => gone.push(body),
        }
    }
}

/// Marks the goals that were reached in the step, and adds an event for each.
pub(crate) fn find_arrivals<const D: usize>(
    bodies: &mut Bodies<D>,
    stride: &Stride<D>,
    events: &mut Vec<Event<D>>,
) {
    if bodies.goals.end() == 0 {
        return;
    }
    for index in 0..events.len() {
        // A body that struck its goal may have bounced well clear by the end of the step.
        let Event::Hit(hit) = &events[index] else { continue };
        for (row, arrival) in strikes(bodies, hit).into_iter().flatten() {
            bodies.goals.mark_reached(row);
            events.push(Event::Arrive(arrival));
        }
    }
    for row in 0..bodies.goals.end() {
        if bodies.goals.is_pending(row)
            && let Some(arrival) = approach(bodies, stride, row)
        {
            bodies.goals.mark_reached(row);
            events.push(Event::Arrive(arrival));
        }
    }
}

/// The row and the arrival of each body in a hit that was making for the other.
fn strikes<const D: usize>(bodies: &Bodies<D>, hit: &Hit<D>) -> [Option<(usize, Arrival<D>)>; 2] {
    let Party::Body(other) = hit.other else { return [None, None] };
    [(hit.body, other, hit.normal), (other, hit.body, -hit.normal)].map(
        |(body, struck, outward)| {
            let row = bodies.row(body).filter(|&row| bodies.goals.is_pending(row))?;
            let Destination::Row(goal) = bodies.destination(row)? else { return None };
            let point = hit.point + outward * bodies.radius[row];
            let arrival = Arrival { time: hit.time, body, point, data: bodies.view(row).data() };
            (bodies.id[goal] == struck).then_some((row, arrival))
        },
    )
}

/// The arrival of a body that came near enough to its goal, on a straight line through the step.
#[inline]
fn approach<const D: usize>(
    bodies: &Bodies<D>,
    stride: &Stride<D>,
    row: usize,
) -> Option<Arrival<D>> {
    let leg = |row: usize| {
        let start = Precise::from(bodies.previous.position.get(row));
        let expected = Precise::from(bodies.state.velocity.get(row)) * stride.dt;
        let shift = Precise::from(bodies.state.position.get(row)) - start;
        (start, stride.unwrapped(shift, expected))
    };
    let destination = bodies.destination(row).filter(|_| bodies.alive[row])?;
    if let Destination::Point(point) = destination
        && is_far(bodies, stride, row, point)
    {
        return None;
    }
    let ((goal_start, goal_shift), goal_radius) = match destination {
        Destination::Point(point) => ((point.into(), Precise::ZERO), 0.0),
        Destination::Row(goal) => (leg(goal), bodies.radius[goal]),
    };
    let (start, own_shift) = leg(row);
    let reach = f64::from(bodies.radius[row] + goal_radius + bodies.leeway(row));

    let shift = goal_shift - own_shift;
    let offset = stride.unwrapped(goal_start - start, shift * -0.5);
    let share = match offset.dot(offset) <= reach * reach {
        true => 0.0,
        false => {
            Some(chord(offset, shift, reach)?[0]).filter(|enter| (0.0..=1.0).contains(enter))?
        }
    };
    Some(Arrival {
        time: stride.time_at(share),
        body: bodies.id[row],
        point: stride.space.wrapped((start + own_shift * share).narrow()),
        data: bodies.view(row).data(),
    })
}

/// A quick proof that a body did not come near a point, which for most is so.
#[inline]
fn is_far<const D: usize>(
    bodies: &Bodies<D>,
    stride: &Stride<D>,
    row: usize,
    point: Vector<D>,
) -> bool {
    let [before, now] = [&bodies.previous, &*bodies.state].map(|state| state.position.get(row));
    let reach = bodies.radius[row] + bodies.leeway(row);
    // The square of a sum is at most twice the sum of the squares. The rest is for rounding.
    let most = 3.0 * (reach * reach + (now - before).length_squared());
    !stride.space.wraps() && (point - now).length_squared() > most
}
