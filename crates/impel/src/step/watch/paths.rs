//! The paths that bodies took in a step: straight lines between the places of their events.

use super::Stride;
use crate::bodies::Bodies;
use crate::math::{Precise, greater, lesser, sort_by};
use crate::spatial::Aabb;
use crate::{Event, Party, Vector};

/// Where a body turned, or crossed the bounds.
#[derive(Clone, Copy)]
struct Corner<const D: usize> {
    row: usize,
    /// Of the step.
    share: f64,
    /// The place of its event in the list, which settles ties.
    order: usize,
    position: Vector<D>,
    /// Just before.
    velocity: Vector<D>,
}

/// A point of a path. A path goes on past a seam, and does not wrap.
#[derive(Clone, Copy)]
pub(super) struct Waypoint<const D: usize> {
    pub share: f64,
    pub position: Precise<D>,
}

/// Its first point is at a share of 0, and its last at 1.
#[derive(Clone, Copy)]
pub(super) struct Path<'a, const D: usize>(pub &'a [Waypoint<D>]);

impl<const D: usize> Path<'_, D> {
    /// The two ends of the leg that goes on from `share`, or of the last.
    fn leg(self, share: f64) -> [Waypoint<D>; 2] {
        let last = self.0.len() - 1;
        let end = self.0[..last].partition_point(|point| point.share <= share);
        [self.0[end - 1], self.0[end]]
    }

    /// The share at which the leg that goes on from `share` ends.
    pub fn next_corner(self, share: f64) -> f64 {
        self.leg(share)[1].share
    }

    /// Where it is at `share`, and how far it would go in a whole step at the pace that it then has.
    pub fn at(self, share: f64) -> (Precise<D>, Precise<D>) {
        let [from, to] = self.leg(share);
        let pace = (to.position - from.position) * (1.0 / (to.share - from.share));
        (from.position + pace * (share - from.share), pace)
    }

    pub fn extent(self, radius: f32) -> Aabb<D> {
        let legs = self.0.windows(2);
        let boxes = legs.map(|leg| Aabb::around(leg[0].position, leg[1].position, radius.into()));
        boxes.fold(Aabb::EMPTY, Aabb::union)
    }
}

#[derive(Default)]
pub(super) struct Paths<const D: usize> {
    corners: Vec<Corner<D>>,
    points: Vec<Waypoint<D>>,
    /// Where each path starts among the points, and then where the last ends.
    starts: Vec<usize>,
}

impl<const D: usize> Paths<D> {
    /// Finds the paths of `rows`, which are in rising order, from the step's events.
    pub fn trace(
        &mut self,
        bodies: &Bodies<D>,
        rows: &[usize],
        events: &[Event<D>],
        stride: &Stride<D>,
    ) {
        self.list_corners(bodies, events, stride);
        self.points.clear();
        self.starts.clear();
        let mut corners = self.corners.iter().peekable();
        for &row in rows {
            self.starts.push(self.points.len());
            let mut last =
                Waypoint { share: 0.0, position: bodies.previous.position.get(row).into() };
            self.points.push(last);
            let mut go_to = |share: f64, position: Vector<D>, velocity: Vector<D>| {
                // A leg may be too short for `f64` to time, and is then left out.
                if share > last.share {
                    let expected = Precise::from(velocity) * ((share - last.share) * stride.dt);
                    let shift = stride.unwrapped(Precise::from(position) - last.position, expected);
                    last = Waypoint { share, position: last.position + shift };
                    self.points.push(last);
                }
            };
            while let Some(corner) = corners.next_if(|corner| corner.row <= row) {
                if corner.row == row {
                    go_to(corner.share, corner.position, corner.velocity);
                }
            }
            go_to(1.0, bodies.state.position.get(row), bodies.state.velocity.get(row));
        }
        self.starts.push(self.points.len());
    }

    /// The path of the body at this place among the rows.
    pub fn get(&self, place: usize) -> Path<'_, D> {
        Path(&self.points[self.starts[place]..self.starts[place + 1]])
    }

    fn list_corners(&mut self, bodies: &Bodies<D>, events: &[Event<D>], stride: &Stride<D>) {
        self.corners.clear();
        for (order, event) in events.iter().enumerate() {
            let share = lesser(greater((event.time() - stride.start) / stride.dt, 0.0), 1.0);
            // `outward` leads from the event's point to the body's centre, a radius away.
            let mut add = |id, point: Vector<D>, outward: Vector<D>, velocity| {
                // A blow does not turn a fixed body, and it may take very many.
                if let Some(row) = bodies.row(id).filter(|&row| !bodies.fixed[row]) {
                    let position = point + outward * bodies.radius[row];
                    self.corners.push(Corner { row, share, order, position, velocity });
                }
            };
            match event {
                Event::Hit(hit) => {
                    add(hit.body, hit.point, hit.normal, hit.velocity);
                    if let Party::Body(other) = hit.other {
                        add(other, hit.point, -hit.normal, hit.other_velocity);
                    }
                }
                Event::Cross(cross) if cross.other == Party::Bounds => {
                    add(cross.body, cross.point, Vector::ZERO, cross.velocity);
                }
                _ => {}
            }
        }
        sort_by(&mut self.corners, |a, b| {
            a.row.cmp(&b.row).then(a.share.total_cmp(&b.share)).then(a.order.cmp(&b.order))
        });
    }
}
