//! What a wall or the bounds do to a body that meets them.

use super::course::SweepContext;
use super::flight::{Phase, Sweep, Touch};
use super::search::Fit;
use crate::collision::BoundsKind;
use crate::collision::geometry::Gap;
use crate::collision::walls::Placed;
use crate::math::{Precise, greater, lesser};
use crate::{Cross, Event, Hit, Party};

/// The cosine of 20°. A gentler bend between two faces is taken for part of a curve.
pub(crate) const SMOOTH: f64 = 0.94;

/// A wall or the bounds, where a body touches.
pub(crate) struct Surface<const D: usize> {
    pub party: Party,
    pub gap: Gap<D>,
    pub velocity: Precise<D>,
    pub restitution: f64,
    pub friction: f64,
    /// A slower impact is resting contact.
    pub calm: f64,
}

impl<const D: usize> SweepContext<'_, D> {
    pub fn wall_surface(&self, sweep: &Sweep<D>, placed: &Placed<D>, gap: Gap<D>) -> Surface<D> {
        let mut velocity = placed.pose.velocity;
        let mut calm = sweep.calm;
        if placed.pose.spin != 0.0 {
            // Seen from a spinning wall, a body is also pressed by centrifugal and Coriolis forces.
            let pose = self.pose(placed, sweep.time);
            velocity = pose.velocity_at(sweep.position - gap.normal * gap.distance);
            let speeds =
                (velocity - pose.velocity).length() + 2.0 * (sweep.velocity - velocity).length();
            calm += lesser(2.0 * pose.spin.abs() * self.dt, 0.05) * speeds;
        }
        let (restitution, friction) = (placed.wall.restitution.into(), placed.wall.friction.into());
        Surface { party: Party::Wall(placed.id), gap, velocity, restitution, friction, calm }
    }

    pub fn side_surface(&self, sweep: &Sweep<D>, gap: Gap<D>) -> Surface<D> {
        let (restitution, friction) =
            self.edge.map_or((0.0, 0.0), |edge| (edge.restitution, edge.friction));
        Surface {
            party: Party::Bounds,
            gap,
            velocity: Precise::ZERO,
            restitution,
            friction,
            calm: sweep.calm,
        }
    }

    pub(super) fn meet_wall(
        &self,
        sweep: &mut Sweep<D>,
        place: u32,
        piece: u32,
        gap: Gap<D>,
        events: &mut Vec<Event<D>>,
    ) {
        let placed = &self.walls[place as usize];
        let fit = Fit::new(placed, sweep.radius, self.scale(sweep));
        sweep.glides = false;

        if placed.pose.spin == 0.0 || gap.distance <= fit.radius + fit.skin {
            let surface = self.wall_surface(sweep, placed, gap);
            let rolls = self.rolls_onto(sweep, placed, piece as usize, &surface, fit);
            self.bounce(sweep, &surface, rolls, events);
        }
    }

    /// Whether the body comes along the face next to this one, round a gentle bend.
    fn rolls_onto(
        &self,
        sweep: &Sweep<D>,
        placed: &Placed<D>,
        piece: usize,
        surface: &Surface<D>,
        fit: Fit,
    ) -> bool {
        let (normal, relative) = (surface.gap.normal, sweep.velocity - surface.velocity);
        let (closing, squared) = (normal.dot(relative), relative.dot(relative));
        if closing * closing > (1.0 - SMOOTH * SMOOTH) * squared {
            return false;
        }
        let leads_here = |other: Precise<D>| {
            other.dot(normal) > SMOOTH
                && other.dot(relative).abs() <= surface.calm + 1e-6 * squared.sqrt()
        };
        let (pose, pieces) = (self.pose(placed, sweep.time), &placed.shape.pieces);
        let neighbours = [1, pieces.len() - 1].map(|step| (piece + step) % pieces.len());
        let mut beside = neighbours
            .into_iter()
            .filter(|&other| other != piece)
            .map(|other| pose.gap_out(pieces[other].gap(pose.point_in(sweep.position))));
        let reach = fit.radius + 2.0 * fit.skin + surface.calm * self.dt;
        sweep.touches[0].is_some_and(|touch| touch.is_resting && leads_here(touch.normal))
            || beside.any(|gap| gap.distance <= reach && leads_here(gap.normal))
    }

    pub(super) fn meet_side(&self, sweep: &mut Sweep<D>, side: usize, events: &mut Vec<Event<D>>) {
        let Some(edge) = &self.edge else { return };
        if !edge.is_solid() {
            events.push(self.crossing(sweep, Party::Bounds, sweep.position, sweep.time, false));
            match edge.kind {
                BoundsKind::Remove => sweep.phase = Phase::Gone,
                _ => sweep.position[side / 2] = edge.corners[1 - side % 2][side / 2],
            }
            sweep.sensed.0 = sweep.position.narrow();
            return;
        }
        let surface = self.side_surface(sweep, edge.gap(side, sweep.position));
        let Some((_, radius)) = edge.round.filter(|_| sweep.bead.is_none()) else {
            self.bounce(sweep, &surface, false, events);
            return;
        };
        // A run of chords that are short and shallow is a slide round the rim.
        let (radius, normal) = (radius - sweep.radius, surface.gap.normal);
        let (closing, speed) = (-normal.dot(sweep.velocity), sweep.velocity.length());
        let skims = closing < 0.1 * speed && radius * closing < speed * speed * self.dt;
        sweep.glides = self.bounce(sweep, &surface, skims || sweep.glides, events);
        if sweep.glides {
            // It takes the chord that ends on the rim as the substep does.
            let speed = sweep.velocity.length();
            let sin = lesser(speed * (self.h - sweep.time) / (2.0 * radius), 0.25);
            sweep.velocity = sweep.velocity * (1.0 - sin * sin).sqrt() + normal * (speed * sin);
        }
    }

    /// Turns the velocity of a body that slid round the rim from its chord to the rim.
    pub(super) fn end_glide(&self, sweep: &mut Sweep<D>) {
        let Some(edge) = &self.edge else { return };
        sweep.velocity = turned_along(sweep.velocity, edge.gap(0, sweep.position).normal);
    }

    /// Returns whether the body stays against the surface.
    fn bounce(
        &self,
        sweep: &mut Sweep<D>,
        surface: &Surface<D>,
        rolls: bool,
        events: &mut Vec<Event<D>>,
    ) -> bool {
        let (normal, relative) = (surface.gap.normal, sweep.velocity - surface.velocity);
        let closing = greater(-normal.dot(relative), 0.0);
        // Reflecting the velocity at the moment of impact is what keeps a perfect bounce perfect.
        let lag = self.lag(sweep, sweep.time);
        let approach = closing - normal.dot(lag);
        let near =
            0.01 * sweep.radius + 1e-5 * sweep.position.largest() + 1e-3 * sweep.calm * self.h;
        let recent = sweep.touches.map(|touch| {
            touch.filter(|touch| relative.largest() * (sweep.time - touch.time) <= near)
        });
        let is_pinched = recent[0].is_some_and(|touch| touch.normal.dot(normal) < -0.9999);
        let is_calm = approach < surface.calm + 1e-6 * relative.largest() || is_pinched;

        let mut leaving = 0.0;
        if !is_calm && !rolls {
            let restitution =
                surface.restitution * f64::from(self.world.bodies.details[sweep.row].restitution);
            if restitution > 0.0 {
                leaving = greater(restitution * approach - normal.dot(lag), 0.0);
            }
            if approach >= self.world.settings.hit_speed.into() {
                events.push(Event::Hit(Hit {
                    time: self.substep.start + sweep.time,
                    body: self.id(sweep),
                    other: surface.party,
                    speed: approach as f32,
                    point: (sweep.position - normal * surface.gap.distance).narrow(),
                    normal: normal.narrow(),
                    velocity: (sweep.velocity + lag).narrow(),
                    other_velocity: surface.velocity.narrow(),
                }));
            }
        }

        let touch = Touch {
            normal,
            speed: normal.dot(surface.velocity),
            time: sweep.time,
            is_resting: leaving == 0.0,
        };
        if sweep.bead.is_some() {
            let (along, least) =
                (sweep.yielding(normal), if touch.speed == 0.0 { 1e-24 } else { 1e-4 });
            sweep.velocity += along * ((closing + leaving) / greater(along.dot(normal), least));
        } else {
            sweep.velocity += normal * (closing + leaving);
            // The part of the closing speed that this substep's force gave is not the body's to keep.
            let supported = sweep.touches[0]
                .is_some_and(|touch| touch.is_resting && touch.normal.dot(normal) > SMOOTH);
            if rolls && (supported || !is_calm) {
                sweep.velocity = surface.velocity + turned_along(relative, normal);
            }
            self.rub(sweep, surface, closing + leaving);
            if touch.is_resting {
                sweep.acceleration -= normal * lesser(sweep.acceleration.dot(normal), 0.0);
                sweep.velocity = wedged(sweep.velocity, &touch, recent, surface.velocity);
            }
        }
        sweep.touches = [Some(touch), sweep.touches[0]];
        touch.is_resting
    }

    /// Coulomb friction. `pressed` is the change of speed along the normal.
    fn rub(&self, sweep: &mut Sweep<D>, surface: &Surface<D>, pressed: f64) {
        if surface.friction == 0.0 {
            return;
        }
        let (bodies, normal) = (&self.world.bodies, surface.gap.normal);
        let twist =
            f64::from(bodies.mass[sweep.row]) * f64::from(bodies.inverse_inertia(sweep.row));
        let lever = -normal.perpendicular() * sweep.radius;
        let relative = sweep.velocity + lever * sweep.spin - surface.velocity;
        let (direction, slip) = (relative - normal * relative.dot(normal)).direction_and_length();
        let change = direction
            * -lesser(surface.friction * pressed, slip / (1.0 + twist * lever.dot(lever)));
        sweep.velocity += change;
        sweep.set_spin(sweep.spin + twist * lever.dot(change));
    }

    pub(super) fn crossing(
        &self,
        sweep: &Sweep<D>,
        other: Party,
        point: Precise<D>,
        time: f64,
        entering: bool,
    ) -> Event<D> {
        Event::Cross(Cross {
            time: self.substep.start + time,
            body: self.id(sweep),
            other,
            point: point.narrow(),
            velocity: (sweep.velocity + self.lag(sweep, time)).narrow(),
            entering,
        })
    }
}

/// The same speed, along the surface with this normal.
fn turned_along<const D: usize>(velocity: Precise<D>, normal: Precise<D>) -> Precise<D> {
    let along = velocity - normal * velocity.dot(normal);
    let (kept, speed) = (along.length(), velocity.length());
    if kept > 0.5 * speed { along * (speed / kept) } else { along }
}

/// Keeps a body that slides along `touch` out of the surfaces that it has just left. Taking them in
/// turn would need hundreds of stops in a narrow V.
fn wedged<const D: usize>(
    velocity: Precise<D>,
    touch: &Touch<D>,
    recent: [Option<Touch<D>>; 2],
    still: Precise<D>,
) -> Precise<D> {
    let short = |velocity: Precise<D>, other: &Touch<D>| other.speed - other.normal.dot(velocity);
    let others = || {
        recent
            .into_iter()
            .flatten()
            .filter(|other| other.normal.dot(touch.normal).abs() < 1.0 - 1e-9)
    };
    let Some(first) = others().find(|other| short(velocity, other) > 0.0) else { return velocity };
    let crease = first.normal - touch.normal * first.normal.dot(touch.normal);
    let slid = velocity + crease * (short(velocity, &first) / crease.dot(crease));
    let is_still = first.speed == 0.0 && still == Precise::ZERO;
    let is_cornered = others().any(|other| short(slid, &other) > 1e-9 * velocity.largest());
    // Walls that close like scissors would otherwise shoot it out at any speed.
    let is_squeezed =
        slid.largest() > 100.0 * (velocity.largest() + still.largest() + first.speed.abs());
    if is_cornered || is_squeezed || (D == 2 && is_still) { still } else { slid }
}
