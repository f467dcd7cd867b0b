//! The firm limits that keep a body able to stop short of walls and solid bounds.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::agent::{Agent, DELAY, Peer};
use super::block::Group;
use crate::collision::{Surface, Surfaces};
use crate::limits::MAGNITUDE;
use crate::math::{greater, least, max};
use crate::{BodyView, Context, SpeedLimit};

/// The most limits that walls set on one body: the tightest, which face different ways.
pub(super) const MOST_WALLS: usize = 4;
/// The most that those are chosen from.
pub(super) const MOST_FOUND: usize = 16;
/// Two surfaces face the same way if the cosine between them is over this, which is 6°.
const ALIKE: f32 = 0.995;
/// A body stops this share of its radius short of a wall, or a point of its margin, so as to raise no hit.
const SKIN: f32 = 0.002;
/// Within half of its margin, it closes as if the gap were this share of what it is. So it keeps its
/// distance in passing, and can still squeeze through any gap that it fits.
const CREEP: f32 = 0.1;
/// A body that is on course to pass a corner has this many times the miss as extra room.
const PASSING: f32 = 4.0;

/// The fastest that any part of a wall moves.
pub(super) fn fastest<const D: usize>(context: Context<'_, D>) -> f32 {
    let walls = &context.scenery.walls;
    let moving = walls.index(context.settings.dt()).moving.iter().map(|&at| &walls.list[at]);
    moving.fold(0.0, |most, placed| {
        let turning = placed.pose.spin.abs() * placed.margins.reach;
        max((placed.pose.velocity.length() + greater(turning, 0.0)) as f32, most)
    })
}

/// The nearest that a body's centre comes to a wall.
#[inline]
fn closest(radius: f32, margin: f32) -> f32 {
    radius + SKIN * if radius > 0.0 { radius } else { margin }
}

/// No velocity that a body could be given is faster than this.
#[inline]
fn top_speed<const D: usize>(agent: &Agent<D>, peer: &Peer<D>) -> f32 {
    max(max(agent.aim.length_squared(), peer.velocity.length_squared()).sqrt(), agent.pace)
}

/// How far away a wall can be, and still limit a body.
#[inline(always)]
pub(super) fn reach<S: Simd, const D: usize>(
    group: &Group<S, D>,
    margin: f32x8<S>,
    dt: f32,
    wall_speed: f32,
) -> f32x8<S> {
    let speed = group.fastest + wall_speed;
    let stop = speed * (speed * group.stopping + DELAY * dt);
    let skin = group.radius.simd_gt(0.0).select(group.radius, margin) * SKIN;
    least(group.radius + skin + margin * 0.5 + stop, MAGNITUDE)
}

/// Fills `limits`, and gives how many there are.
#[inline(never)]
pub(super) fn limits<const D: usize>(
    surfaces: &Surfaces<'_, D>,
    (body, agent, peer): (BodyView<'_, D>, &Agent<D>, &Peer<D>),
    [margin, reach, dt]: [f32; 3],
    limits: &mut [SpeedLimit<D>; MOST_FOUND],
) -> usize {
    let closest = closest(peer.radius, margin);
    let mut len = 0;
    surfaces.near(body, reach, |surface: &Surface<'_, D>| {
        let direction = -surface.normal;
        let gap = surface.distance - closest;
        let mut room = max(gap - 0.5 * margin, CREEP * gap);
        let velocity = peer.velocity - surface.velocity;
        let closing = velocity.dot(direction);
        if closing > 0.0 && room > 0.0 {
            // Where it would reach a flat wall, a corner or a curve has fallen away.
            let miss = surface.distance_from(peer.position + velocity * (gap / closing)) - closest;
            room += PASSING * max(miss, 0.0);
        }
        // This solves `speed * delay + speed² * stopping = room`.
        let delay = DELAY * dt;
        let allowed =
            2.0 * room / (delay + (delay * delay + 4.0 * peer.stopping * room.abs()).sqrt());
        let speed = surface.velocity.dot(direction) + max(allowed, -agent.pace);
        if speed < top_speed(agent, peer) {
            // They are kept in order, so that the order in which walls are found cannot matter.
            let key = |limit: &SpeedLimit<D>| (limit.speed, limit.direction.to_array());
            let mut carried = SpeedLimit { direction, speed, urgency: 1.0, slowing: 0.0 };
            for kept in &mut limits[..len] {
                if key(&carried) < key(kept) {
                    std::mem::swap(kept, &mut carried);
                }
            }
            if len < MOST_FOUND {
                (limits[len], len) = (carried, len + 1);
            }
        }
    });
    let mut kept = 0;
    for at in 0..len {
        if limits[..kept].iter().all(|other| other.direction.dot(limits[at].direction) <= ALIKE) {
            (limits[kept], kept) = (limits[at], kept + 1);
        }
    }
    kept.min(MOST_WALLS)
}
