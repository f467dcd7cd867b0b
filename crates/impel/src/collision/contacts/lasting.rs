//! Chooses the contacts that go to the solver, and takes back what it finds.
//!
//! A contact lasts if it is near, and either bore a force in the last substep or is closing no
//! faster than resting contact does. Any other is an impact.

use super::memory::{Cursor, Load, Memory};
use super::solver::{Link, Node, Row, Support};
use super::{Ball, Contacts, Meeting};
use crate::collision::sweep::{SMOOTH, Surface, Sweep, SweepContext};
use crate::math::{Precise, greater, lesser};
use crate::{BodyId, Party, Random};

/// The overlap that is let be, as a share of a radius. Without one, resting bodies would buzz.
const SLOP: f64 = 0.01;
/// The share of any further overlap that is pushed out in a step.
const RECOVERY: f64 = 0.2;
/// The most that one contact asks for in a step, as a share of a radius.
const FASTEST_RECOVERY: f64 = 0.25;

/// The share of its last push that a contact starts from. Starting from none, a deep pile would take
/// thousands of steps to rise; from all, it would overshoot.
const PUSH_KEPT: f32 = 0.9;

/// The least speed of parting, and the least parting by pushes, that a contact allows.
#[inline(always)]
fn row<const D: usize>(
    course: &SweepContext<'_, D>,
    gap: f64,
    size: f64,
    give: f64,
    load: Option<Load>,
) -> Row {
    let excess = -gap - SLOP * size;
    let recovery = lesser(RECOVERY * excess, FASTEST_RECOVERY * size);
    Row {
        mass: 1.0 / give as f32,
        least_speed: -greater(gap, 0.0) as f32 / course.substep.h,
        least_push: lesser(excess, recovery) as f32,
        impulse: load.map_or(0.0, |load| load.force) * course.substep.h,
        push: load.map_or(0.0, |load| load.push) * PUSH_KEPT,
    }
}

impl<const D: usize> Contacts<D> {
    pub(super) fn find_lasting(&mut self, course: &SweepContext<'_, D>, last: &Memory) {
        self.solver.clear(
            self.sweeps.iter().map(|sweep| Node::new(sweep.velocity.narrow(), sweep.spin as f32)),
        );
        self.link_pairs(course, last);
        let mut last = Cursor(&last.supports);
        if course.walls.is_empty() && !course.edge.is_some_and(|edge| edge.is_solid()) {
            return;
        }
        // A body that touches only walls is left to the sweep, which is exact.
        for body in 0..self.sweeps.len() {
            if self.solver.is_linked[body] && self.balls[body].is_free {
                self.support(course, body, &mut last);
            }
        }
    }

    fn link_pairs(&mut self, course: &SweepContext<'_, D>, last: &Memory) {
        let (space, mut last) = (course.world.scenery.space(), Cursor(&last.pairs));
        self.ids.clear();
        self.ids.extend(self.sweeps.iter().map(|sweep| course.id(sweep)));
        for &pair in &self.pairs.sorted {
            let [a, b] = pair.map(|body| &self.balls[body as usize]);
            let meeting = Meeting::new(a, b, &space, 0.0);
            if !meeting.is_near() {
                continue;
            }
            let ids = pair.map(|body| self.ids[body as usize]);
            let (mut normal, distance) = meeting.offset.direction_and_length();
            if distance == 0.0 {
                normal = Random::new(ids[0].0).fork(ids[1].0).direction().into();
            }
            let (gap, load) = (distance - meeting.reach, last.load(ids));
            let is_slow = -normal.dot(meeting.velocity) <= meeting.calm;
            // What has sunk in and will not bounce has had its impact already.
            let is_spent = meeting.restitution == 0.0 && gap < -SLOP * meeting.size;
            let yields = |body: u32, ball: &Ball<D>| {
                let along = if ball.is_on_rail {
                    self.sweeps[body as usize].yielding(normal)
                } else {
                    normal
                };
                along * f64::from(ball.inverse_mass)
            };
            let yields = [yields(pair[0], a), yields(pair[1], b)];
            let give = (yields[0] + yields[1]).dot(normal);
            if (load.is_some() || is_slow || is_spent)
                && give > 1e-6 * f64::from(a.inverse_mass + b.inverse_mass)
            {
                let row = row(course, gap, meeting.size, give, load);
                self.solver.link(Link {
                    bodies: pair,
                    normal: normal.narrow(),
                    yields: yields.map(Precise::narrow),
                    row,
                });
            }
        }
    }

    fn support(
        &mut self,
        course: &SweepContext<'_, D>,
        body: usize,
        last: &mut Cursor<'_, (BodyId, Party, u32)>,
    ) {
        let (sweep, ball, near) = (&self.sweeps[body], &self.balls[body], &mut self.surfaces);
        let margin = f64::from(ball.margin);
        near.clear();
        if !course.walls.is_empty() {
            course.touching(sweep, margin, |place, piece, gap, fit| {
                near.push((
                    course.wall_surface(sweep, &course.walls[place], gap),
                    piece as u32,
                    gap.distance - fit.radius,
                ));
            });
        }
        if let Some(edge) = course.solid_edge(sweep) {
            for side in 0..edge.side_count() {
                let gap = edge.gap(side, sweep.position);
                if gap.distance - sweep.radius < margin {
                    near.push((
                        course.side_surface(sweep, gap),
                        side as u32,
                        gap.distance - sweep.radius,
                    ));
                }
            }
        }
        near.sort_unstable_by_key(|(surface, piece, _)| (surface.party, *piece));
        for (index, (surface, piece, gap)) in near.iter().enumerate() {
            // The end of the next segment along a floor would otherwise trip the body.
            let is_hidden = near.iter().enumerate().any(|(place, other)| {
                (other.2, place) < (*gap, index)
                    && other.0.gap.normal.dot(surface.gap.normal) > SMOOTH
            });
            let load = last.load((self.ids[body], surface.party, *piece));
            let is_slow = surface.gap.normal.dot(surface.velocity - sweep.velocity) <= surface.calm;
            if !is_hidden && (load.is_some() || is_slow) {
                self.solver.supports.extend(support_of(
                    course,
                    (body, sweep, ball),
                    (surface, *piece, *gap),
                    load,
                ));
            }
        }
    }

    pub(super) fn take_solution(&mut self, course: &SweepContext<'_, D>) {
        let (solver, memory, per_h) = (&self.solver, &mut self.memory, 1.0 / course.substep.h);
        let load = |row: &Row| {
            let load = Load { force: row.impulse * per_h, push: row.push };
            (load.force > 0.0 && (load.force + load.push).is_finite()).then_some(load)
        };
        memory.clear();
        memory.pairs.extend(solver.links.iter().filter_map(|link| {
            Some((link.bodies.map(|body| self.ids[body as usize]), load(&link.row)?))
        }));
        memory.supports.extend(solver.supports.iter().filter_map(|support| {
            Some(((self.ids[support.body], support.party, support.piece), load(&support.row)?))
        }));

        for (body, node) in
            solver.nodes.iter().enumerate().filter(|(body, _)| solver.is_linked[*body])
        {
            let sweep = &mut self.sweeps[body];
            // Masses too far apart for `f32` are left to the impacts.
            if sweep.is_fixed || !node.velocity.is_finite() || !node.push.is_finite() {
                continue;
            }
            let velocity = sweep.yielding(node.velocity.into());
            sweep.acceleration += (velocity - sweep.velocity) * (1.0 / course.h);
            (sweep.velocity, sweep.spin) = (velocity, node.spin.into());

            course.shove(sweep, sweep.yielding(node.push.into()), 0.9);
            course.confine(sweep);
            (self.balls[body].origin, self.balls[body].drift) = (sweep.position, sweep.velocity);
        }
    }
}

fn support_of<const D: usize>(
    course: &SweepContext<'_, D>,
    (body, sweep, ball): (usize, &Sweep<D>, &Ball<D>),
    (surface, piece, gap): (&Surface<D>, u32, f64),
    load: Option<Load>,
) -> Option<Support<D>> {
    let (normal, inverse_mass) = (surface.gap.normal, f64::from(ball.inverse_mass));
    let yields = sweep.yielding(normal) * inverse_mass;
    let give = Some(yields.dot(normal)).filter(|&give| give > 1e-6 * inverse_mass)?;
    let mut row = row(course, gap, sweep.radius, give, load);
    // The sweep lets nothing sink into a wall, so the solver must not count on it.
    row.least_push = -gap as f32;
    Some(Support {
        body,
        party: surface.party,
        piece,
        normal: normal.narrow(),
        yields: yields.narrow(),
        velocity: surface.velocity.narrow(),
        friction: if ball.is_on_rail { 0.0 } else { surface.friction as f32 },
        lever: (normal.perpendicular() * -sweep.radius).narrow(),
        inverse_mass: ball.inverse_mass,
        inverse_inertia: course.world.bodies.inverse_inertia(sweep.row),
        rubbed: Precise::ZERO.narrow(),
        row,
    })
}
