//! Reports each body that has reached its own goal.

use super::{Stride, chord};
use crate::bodies::{Bodies, Destination};
use crate::math::{Precise, min};
use crate::{Arrival, Event, Hit, Party};

/// A body that brakes to stop on a point only ever closes in on it, so there must be some leeway. It is
/// how far the body goes in this many seconds at its cruising speed, which is under a frame.
const AT_SPEED: f32 = 0.01;
/// Or how far it can go from rest in this many, if that is less, since a top speed may never be reached.
const FROM_REST: f32 = 0.1;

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
    let ((goal_start, goal_shift), goal_radius) = match destination {
        Destination::Point(point) => ((point.into(), Precise::ZERO), 0.0),
        Destination::Row(goal) => (leg(goal), bodies.radius[goal]),
    };
    let (start, own_shift) = leg(row);
    let reach = f64::from(bodies.radius[row] + goal_radius + leeway(bodies, row));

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

#[inline]
fn leeway<const D: usize>(bodies: &Bodies<D>, row: usize) -> f32 {
    let (cruise, acceleration) = (bodies.cruise(row), bodies.max_force[row] / bodies.mass[row]);
    match cruise.is_finite() {
        true => min(AT_SPEED * cruise, 0.5 * acceleration * FROM_REST * FROM_REST),
        false => 0.0,
    }
}
