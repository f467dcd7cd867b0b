//! What each body would do if it were left alone.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, prelude::*, u32x8};

use super::retreat;
use super::settling::Settling;
use super::sources::Sources;
use crate::bodies::Columns;
use crate::exec::{GRAIN, dispatch, for_pieces};
use crate::forces::End;
use crate::limits::MAGNITUDE;
use crate::math::{LANES, Wide, greatest, least, only, saturate};
use crate::{Context, Random, Vector};

/// The longest that a change of course takes, in seconds, however slow the wishes are.
const LONGEST_LAG: f32 = 0.05;
/// The share of its acceleration that a body counts on for braking, as it may be turning too.
pub(super) const RESERVE: f32 = 0.75;
/// Below this share of its cruising speed, a body wishes to stay where it is.
const IDLE: f32 = 0.02;
/// Within this many of its radii of its end, a body that is nudged about does not turn to face that.
const HOME: f32 = 2.0;

/// Within this many of its radii of its end, a body is as good as there.
const THERE: f32 = 2.5;
/// In seconds: how long a body that does not steer is reckoned to take to stop, and the most for any.
const UNSTEERED: f32 = 0.5;
const LONGEST_STOP: f32 = 1e3;
/// A body that is denied this share of its wish reckons its end up to a radius further off, by chance,
/// and anew after so many seconds. The right of way then changes hands, which frees any wedge.
const STUCK: f32 = 0.97;
const RESHUFFLE: f64 = 1.0;
/// In steps, how long a body goes on before it brakes. One would do, but for rounding and turning.
pub(super) const DELAY: f32 = 1.5;

/// What the forces ask of each body of the table. A column that nothing added to is empty.
pub(in crate::step) struct Demands<'a, const D: usize> {
    /// Before any cap, since a stiff wish shows its velocity only so.
    pub wanted: &'a Columns<D>,
    /// The steering that a body takes if no limit binds, but for the cap.
    pub steering: &'a Columns<D>,
    /// What it does not choose: physical forces, and the pushes of this step.
    pub outside: [&'a Columns<D>; 2],
    /// The sum of its wishes' gains, and the nearest of their ends.
    pub gain: &'a [f32],
    pub ends: &'a [End<D>],
}

/// What only the body itself needs to know.
#[derive(Clone, Copy, Default)]
pub(super) struct Agent<const D: usize> {
    /// Its velocity after `lag`, if the forces held and it had no `max_force`; and then after any detour.
    pub aim: Vector<D>,
    /// How far detours have moved that.
    pub detour: f32,
    /// The time in which its wishes together respond, and so the time that a change of course takes.
    /// Going by this and not by the step keeps avoidance the same at any rate.
    pub lag: f32,
    /// Accelerations: of its steering if no limit binds, of all else, and the most that it can steer by.
    pub steering: Vector<D>,
    pub outside: Vector<D>,
    pub most: f32,
    /// Its cruising speed; or if it has none, its speed.
    pub pace: f32,
    /// Whether it is following a route, and so can get to its end.
    pub is_routed: bool,
}

/// What its neighbours need to know of it too.
#[derive(Clone, Copy, Default)]
pub(super) struct Peer<const D: usize> {
    pub position: Vector<D>,
    pub velocity: Vector<D>,
    /// The velocity that it would have in the end, if nothing were in its way. Zero if it is idle.
    pub wish: Vector<D>,
    pub radius: f32,
    /// It stops from a speed `v` within `v²` times this.
    pub stopping: f32,
    /// The bits of the sources that mind it, and of those that have it avoid others.
    pub seen: u32,
    pub avoids: u32,
    /// How much of its wish it is denied, from 0 to 1.
    pub stall: f32,
    /// Where it means to stop, and how far that is. They are filled in only if some body has an end.
    pub end: Vector<D>,
    pub distance: f32,
    /// Whether others who share its end may come to rest against it.
    pub is_anchor: bool,
}

impl<const D: usize> Peer<D> {
    /// The way that it looks. One that is held up looks where it wants to go, and not where it is jostled.
    pub fn gaze(&self, velocity: Vector<D>) -> Option<Vector<D>> {
        (self.distance > HOME * self.radius && self.wish != Vector::ZERO)
            .then(|| velocity + self.wish * (2.0 * self.stall))
    }
}

/// A row for each body of the table.
#[derive(Default)]
pub(super) struct Roster<const D: usize> {
    pub agents: Vec<Agent<D>>,
    pub peers: Vec<Peer<D>>,
    /// The speed that each may be met at, and its radius plus the distance that it needs to stop in.
    pub speeds: Vec<f32>,
    pub extents: Vec<f32>,
}

type Piece<'a, const D: usize> =
    (&'a mut [Agent<D>], &'a mut [Peer<D>], &'a mut [f32], &'a mut [f32]);

impl<const D: usize> Roster<D> {
    pub fn prepare(
        &mut self,
        context: Context<'_, D>,
        demands: &Demands<'_, D>,
        sources: &Sources<D>,
        settling: &Settling<D>,
    ) {
        let len = context.bodies.len();
        self.agents.resize(len, Agent::default());
        self.peers.resize(len, Peer::default());
        self.speeds.resize(len, 0.0);
        self.extents.resize(len, 0.0);
        let columns = (
            &mut self.agents[..],
            &mut self.peers[..],
            &mut self.speeds[..],
            &mut self.extents[..],
        );
        let moment = (context.time / RESHUFFLE) as u64;
        for_pieces(len, GRAIN, columns, &|rows, mut piece| {
            dispatch!(context.level, simd => for start in rows.clone().step_by(LANES) {
                let eight = start..rows.end.min(start + LANES);
                prepare_lanes(simd, &context, (demands, sources), eight, start - rows.start, &mut piece);
            });
            let ends = demands.ends.get(rows.clone()).unwrap_or_default();
            for (((agent, peer), end), row) in piece.0.iter_mut().zip(piece.1).zip(ends).zip(rows) {
                agent.is_routed = end.is_routed;
                (peer.end, peer.distance) = (end.point, end.distance);
                let is_content = end.distance.is_finite() && peer.wish == Vector::ZERO;
                peer.is_anchor = is_content
                    || end.distance <= THERE * peer.radius
                    || settling.is_settled.get(row) == Some(&true);
                if settling.standstill(row).is_retreating {
                    retreat::turn_back(peer, agent);
                }
                if peer.stall > STUCK && !peer.is_anchor {
                    let mut random = Random::new(moment).fork(context.bodies.id[row].0);
                    peer.distance += random.unit() * peer.radius;
                }
            }
        });
    }
}

/// Up to eight rows of a column. Those that it does not have are `missing`.
#[inline(always)]
fn load<T: Copy>(column: &[T], start: usize, missing: T) -> [T; LANES] {
    let rest = column.get(start..).unwrap_or_default();
    match rest.first_chunk() {
        Some(lanes) => *lanes,
        None if rest.is_empty() => [missing; LANES],
        None => std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(missing)),
    }
}

/// Fills the first eight rows of a column, or as many as it has.
#[inline(always)]
fn store<S: Simd>(column: &mut [f32], lanes: f32x8<S>) {
    match column.first_chunk_mut() {
        Some(eight) => *eight = lanes.to_array(),
        None => column.iter_mut().zip(lanes.to_array()).for_each(|(row, lane)| *row = lane),
    }
}

#[inline(always)]
fn vectors<S: Simd, const D: usize>(simd: S, columns: &Columns<D>, start: usize) -> Wide<S, D> {
    let mut wide = Wide::zero(simd);
    for axis in 0..D {
        wide.0[axis] = f32x8::load_array(simd, load(&columns[axis], start, 0.0));
    }
    wide
}

#[inline(always)]
fn prepare_lanes<S: Simd, const D: usize>(
    simd: S,
    context: &Context<'_, D>,
    (demands, sources): (&Demands<'_, D>, &Sources<D>),
    rows: Range<usize>,
    at: usize,
    (agents, peers, speeds, extents): &mut Piece<'_, D>,
) {
    let (bodies, start, dt) = (context.bodies, rows.start, context.dt);
    macro_rules! numbers {
        ($column:expr, $missing:expr) => {
            f32x8::load_array(simd, load(&$column, start, $missing))
        };
    }
    let one = f32x8::splat(simd, 1.0);
    let is_free =
        f32x8::load_array(simd, load(&bodies.fixed, start, true).map(f32::from)).simd_eq(0.0);
    let per_mass = only(is_free, one / numbers!(bodies.mass, 1.0));
    let velocity = vectors(simd, &context.state.velocity, start);
    let wanted = vectors(simd, demands.wanted, start) * per_mass;
    let outside = (vectors(simd, demands.outside[0], start)
        + vectors(simd, demands.outside[1], start))
        * per_mass;
    let gain = numbers!(demands.gain, 0.0);
    let response = gain.simd_gt(0.0).select(one * dt / least(gain, 1.0), one * LONGEST_LAG);
    let lag = greatest(least(response, LONGEST_LAG), dt);
    let max_speed = numbers!(bodies.max_speed, 0.0);
    let aim = (velocity + (wanted + outside) * lag).limit(max_speed);
    let speed = velocity.dot(velocity).sqrt();
    let cruise = least(numbers!(bodies.given_cruise, f32::INFINITY), max_speed);
    let pace = (cruise.simd_lt(f32::INFINITY) & is_free)
        .select(cruise, greatest(aim.dot(aim).sqrt(), speed));
    let wish = (velocity + wanted * response).limit(pace);
    let wish_squared = wish.dot(wish);
    let has_wish = wish_squared.simd_gt(pace * pace * (IDLE * IDLE));
    let stall = has_wish.select(saturate(one - velocity.dot(wish) / wish_squared), one);
    let most = only(is_free, least(numbers!(bodies.max_force, 0.0) * per_mass, MAGNITUDE));
    let stopping = one * 0.5 / greatest(most * RESERVE, 1.0 / MAGNITUDE);

    let seen = load(&sources.seen, start, 0);
    let avoids = u32x8::load_array(simd, load(&sources.heeds, start, 0)) & sources.avoiding;
    let does_avoid = !avoids.simd_eq(0);
    let met_at = does_avoid.select(pace, speed);
    let stop =
        does_avoid.select(least(pace * stopping + DELAY * dt, LONGEST_STOP), one * UNSTEERED);
    let radius = numbers!(bodies.radius, 0.0);
    store(&mut speeds[at..], greatest(met_at, only(is_free, pace)));
    store(&mut extents[at..], radius + met_at * stop);

    let position = vectors(simd, &context.state.position, start).store();
    let steering = (vectors(simd, demands.steering, start) * per_mass).store();
    let wish = wish.or_else(has_wish, Wide::zero(simd)).store();
    let (aim, velocity, outside) = (aim.store(), velocity.store(), outside.store());
    let agents = agents[at..][..rows.len()].iter_mut().zip(&mut peers[at..]).take(LANES);
    for (lane, (agent, peer)) in agents.enumerate() {
        let vector = |columns: &[[f32; LANES]; D]| Vector::from_fn(|axis| columns[axis][lane]);
        *agent = Agent {
            aim: vector(&aim),
            detour: 0.0,
            lag: lag[lane],
            steering: vector(&steering),
            outside: vector(&outside),
            most: most[lane],
            pace: pace[lane],
            is_routed: false,
        };
        *peer = Peer {
            position: vector(&position),
            velocity: vector(&velocity),
            wish: vector(&wish),
            radius: radius[lane],
            stopping: stopping[lane],
            seen: seen[lane],
            avoids: avoids[lane],
            stall: stall[lane],
            end: Vector::ZERO,
            distance: f32::INFINITY,
            is_anchor: false,
        };
    }
}
