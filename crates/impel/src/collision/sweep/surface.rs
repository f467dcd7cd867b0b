//! A wall or the bounds, where a body touches it.

use super::context::SweepContext;
use super::search::{Fit, Obstacle, Stop};
use super::state::Sweep;
use crate::collision::geometry::Gap;
use crate::collision::tolerances::{CALM_STEPS, MOST_SPIN_CALM};
use crate::collision::walls::Placed;
use crate::math::{Precise, lesser};
use crate::{Event, Hit, Party};

#[derive(Clone, Copy)]
pub(crate) struct Surface<const D: usize> {
    pub party: Party,
    /// The wall's piece, or the side of the bounds.
    pub piece: u32,
    /// How the body's centre stands to it.
    pub gap: Gap<D>,
    /// The distance from the body's own surface; negative if they overlap.
    pub room: f64,
    pub point: Precise<D>,
    pub velocity: Precise<D>,
    /// How a spinning wall goes on through the rest of the drift.
    pub turning: Option<Turned<D>>,
    /// The wall's times the body's.
    pub restitution: f64,
    pub friction: f64,
    /// A slower impact is resting contact.
    pub calm: f64,
}

/// A spinning wall's points go in arcs, and a body in straight legs. To keep its place on the wall, a
/// body must take the chord of the arc, and not its tangent.
#[derive(Clone, Copy)]
pub(crate) struct Turned<const D: usize> {
    /// The velocities along the chords of the touching point, and of the body's centre.
    pub point_velocity: Precise<D>,
    pub center_velocity: Precise<D>,
    /// The normal as the drift ends.
    pub normal: Precise<D>,
}

impl<const D: usize> Surface<D> {
    /// `center` is the body's, or that of its image across a seam.
    #[inline]
    pub(super) fn of_wall(
        context: &SweepContext<'_, D>,
        sweep: &Sweep<D>,
        (placed, piece): (&Placed<D>, u32),
        center: Precise<D>,
        gap: Gap<D>,
    ) -> Self {
        let mut surface = Self {
            party: Party::Wall(placed.id),
            piece,
            gap,
            room: gap.distance - Fit::new(placed, sweep.radius, context.scale(sweep)).radius,
            point: center - gap.normal * gap.distance,
            velocity: placed.pose.velocity,
            turning: None,
            restitution: f64::from(placed.wall.restitution) * own_restitution(context, sweep),
            friction: placed.wall.friction.into(),
            calm: sweep.calm,
        };
        if placed.pose.spin != 0.0 {
            surface.add_spin(context, sweep, placed, center);
        }
        surface
    }

    fn add_spin(
        &mut self,
        context: &SweepContext<'_, D>,
        sweep: &Sweep<D>,
        placed: &Placed<D>,
        center: Precise<D>,
    ) {
        let now = context.pose(placed, sweep.time);
        self.velocity = now.velocity_at(self.point);
        // Seen from a spinning wall, a body is also pressed by centrifugal and Coriolis forces.
        let speeds = (self.velocity - now.velocity).length()
            + 2.0 * (sweep.velocity - self.velocity).length();
        self.calm += lesser(CALM_STEPS * now.spin.abs() * context.dt, MOST_SPIN_CALM) * speeds;

        /// In radians. Past this, a chord is no guide to where the wall goes.
        const WIDEST_ARC: f64 = 1.0;
        let left = context.h - sweep.time;
        if !context.substep.is_closing && left > 0.0 && now.spin.abs() * left < WIDEST_ARC {
            let later = now.after(left);
            let chord = |at: Precise<D>| (later.point_out(now.point_in(at)) - at) * (1.0 / left);
            let normal = later.direction_out(now.direction_in(self.gap.normal));
            self.turning = Some(Turned {
                point_velocity: chord(self.point),
                center_velocity: chord(center),
                normal,
            });
        }
    }

    #[inline]
    pub(super) fn of_side(
        context: &SweepContext<'_, D>,
        sweep: &Sweep<D>,
        side: usize,
    ) -> Option<Self> {
        let edge = context.solid_edge(sweep)?;
        let gap = edge.gap(side, sweep.position);
        Some(Self {
            party: Party::Bounds,
            piece: side as u32,
            gap,
            room: gap.distance - sweep.radius,
            point: sweep.position - gap.normal * gap.distance,
            velocity: Precise::ZERO,
            turning: None,
            restitution: edge.restitution * own_restitution(context, sweep),
            friction: edge.friction,
            calm: sweep.calm,
        })
    }

    /// The velocity that friction brings a body to.
    #[inline]
    pub fn grip_velocity(&self) -> Precise<D> {
        self.turning.map_or(self.velocity, |turning| turning.point_velocity)
    }

    /// How fast a body is coming at it at the body's present moment, and not at the drift's middle.
    #[inline]
    pub fn approach(&self, context: &SweepContext<'_, D>, sweep: &Sweep<D>) -> f64 {
        self.gap.normal.dot(self.velocity - sweep.velocity - context.lag(sweep, sweep.time))
    }
}

#[inline(always)]
fn own_restitution<const D: usize>(context: &SweepContext<'_, D>, sweep: &Sweep<D>) -> f64 {
    context.bodies.details[sweep.row].restitution.into()
}

/// The surface that a body is touching, once it has travelled to a stop. A stop may have none.
#[inline]
pub(crate) fn surface_at<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    stop: &Stop<D>,
) -> Option<Surface<D>> {
    match stop.obstacle {
        Obstacle::Wall { place, piece } => {
            let placed = &context.walls[place as usize];
            let center = sweep.position + stop.image.shift(&context.space);
            let surface = Surface::of_wall(context, sweep, (placed, piece), center, stop.gap);
            // The search against a spinning wall may stop short, and go on from there.
            let skin = || Fit::new(placed, sweep.radius, context.scale(sweep)).skin;
            (placed.pose.spin == 0.0 || surface.room <= skin()).then_some(surface)
        }
        Obstacle::Side(side) => Surface::of_side(context, sweep, side as usize),
        Obstacle::Overlap | Obstacle::Corner => None,
    }
}

/// Raises the event for a body that is about to bounce, unless it is too slow to report.
#[inline]
pub(crate) fn report_hit<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    surface: &Surface<D>,
    approach: f64,
    events: &mut Vec<Event<D>>,
) {
    if approach >= context.hit_speed {
        events.push(Event::Hit(Hit {
            time: context.substep.start + sweep.time,
            body: context.id(sweep),
            other: surface.party,
            speed: approach as f32,
            point: surface.point.narrow(),
            normal: surface.gap.normal.narrow(),
            velocity: (sweep.velocity + context.lag(sweep, sweep.time)).narrow(),
            other_velocity: surface.velocity.narrow(),
        }));
    }
}
