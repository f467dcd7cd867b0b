//! Reports each body that has reached its own goal.

use super::{Stride, chord};
use crate::bodies::{Bodies, Destination};
use crate::math::{Precise, min, sort_by};
use crate::{Arrival, Event, Party};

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
    let mut arrivals = strikes_on_goals(bodies, events);
    for row in (0..bodies.goals.end()).filter(|&row| bodies.goals.is_pending(row)) {
        arrivals.extend(approach(bodies, stride, row).map(|arrival| (row, arrival)));
    }
    sort_by(&mut arrivals, |a, b| a.0.cmp(&b.0).then(a.1.time.total_cmp(&b.1.time)));
    for (row, arrival) in arrivals {
        if bodies.goals.is_pending(row) {
            bodies.goals.mark_reached(row);
            events.push(Event::Arrive(arrival));
        }
    }
}

/// The bodies that struck their goals, and so may have bounced well clear by the end of the step.
fn strikes_on_goals<const D: usize>(
    bodies: &Bodies<D>,
    events: &[Event<D>],
) -> Vec<(usize, Arrival<D>)> {
    let mut strikes = Vec::new();
    for event in events {
        let Event::Hit(hit) = event else { continue };
        let Party::Body(other) = hit.other else { continue };
        for (body, struck, outward) in
            [(hit.body, other, hit.normal), (other, hit.body, -hit.normal)]
        {
            if let Some(row) = bodies.row(body).filter(|&row| bodies.goals.is_pending(row))
                && let Some(Destination::Row(goal)) = bodies.destination(row)
                && bodies.id[goal] == struck
            {
                let point = hit.point + outward * bodies.radius[row];
                let data = bodies.view(row).data();
                strikes.push((row, Arrival { time: hit.time, body, point, data }));
            }
        }
    }
    strikes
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
