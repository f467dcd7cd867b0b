//! Makes and solves the limits of eight bodies at a time, which are neighbours in a grid.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, i32x8, prelude::*, u32x8};

use super::agent::{Agent, Peer};
use super::crowd::Crowd;
use super::meeting::Meeting;
use super::settling::Support;
use super::solve::{Limit, Limits, solve};
use super::sources::{Rule, Sources};
use super::threats::Threats;
use super::walls::{self, MOST_FOUND, MOST_WALLS};
use super::{Blame, following, passing, unjamming};
use crate::collision::Surfaces;
use crate::exec::apart;
use crate::forces::Manner;
use crate::math::{LANES, Laps, Wide, gather, gather_wide, greatest, least, max, only};
use crate::spatial::{Block, Candidates, Entry, SHORTLIST};
use crate::step::Runner;
use crate::{Context, SpeedLimit, Vector};

/// The most limits of those that forces listed that one body heeds.
const MOST_LISTED: usize = 16;
/// The gaps, in units of the two radii, within which a body has each kind of [`Support`].
const BESIDE: f32 = 0.5;
const NEAR: f32 = 2.0;

/// What the stage finds for one body.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome<const D: usize> {
    /// Its steering, if that `is_changed`.
    pub force: Vector<D>,
    pub is_changed: bool,
    pub support: Support,
}

/// The working memory of one piece of work.
#[derive(Default)]
pub(super) struct Work {
    listed: Vec<u32>,
}

/// Eight bodies, with a lane each. [`Agent`] and [`Peer`] have the meanings.
pub(super) struct Group<S: Simd, const D: usize> {
    pub block: Block<S, D>,
    pub aim: Wide<S, D>,
    pub wish: Wide<S, D>,
    pub steering: Wide<S, D>,
    pub outside: Wide<S, D>,
    pub end: Wide<S, D>,
    pub detour: f32x8<S>,
    pub lag: f32x8<S>,
    pub most: f32x8<S>,
    pub pace: f32x8<S>,
    /// No velocity that it could be given is faster than this.
    pub fastest: f32x8<S>,
    pub radius: f32x8<S>,
    pub stopping: f32x8<S>,
    pub stall: f32x8<S>,
    pub distance: f32x8<S>,
    /// How far it still needs to go: nothing if it is idle.
    pub need: f32x8<S>,
    pub speed: f32x8<S>,
    pub heeds: u32x8<S>,
    pub seen: u32x8<S>,
}

impl<S: Simd, const D: usize> Group<S, D> {
    #[inline(always)]
    fn new(
        block: Block<S, D>,
        agents: &[&Agent<D>; LANES],
        peers: &[&Peer<D>; LANES],
        heeds: [u32; LANES],
        has_ends: bool,
    ) -> Self {
        let simd = block.simd;
        let mut seen = [0; LANES];
        for lane in 0..LANES {
            seen[lane] = peers[lane].seen;
        }
        let aim = gather_wide(simd, agents, |agent| agent.aim);
        let pace = gather(simd, agents, |agent| agent.pace);
        let wish = gather_wide(simd, peers, |peer| peer.wish);
        let (end, distance) = match has_ends {
            true => (
                gather_wide(simd, peers, |peer| peer.end),
                gather(simd, peers, |peer| peer.distance),
            ),
            false => (Wide::zero(simd), f32x8::splat(simd, f32::INFINITY)),
        };
        let speed = greatest(aim.dot(aim), block.velocity.dot(block.velocity)).sqrt();
        Self {
            detour: gather(simd, agents, |agent| agent.detour),
            aim,
            wish,
            steering: gather_wide(simd, agents, |agent| agent.steering),
            outside: gather_wide(simd, agents, |agent| agent.outside),
            end,
            lag: gather(simd, agents, |agent| agent.lag),
            most: gather(simd, agents, |agent| agent.most),
            pace,
            fastest: greatest(speed, pace),
            radius: gather(simd, peers, |peer| peer.radius),
            stopping: gather(simd, peers, |peer| peer.stopping),
            stall: gather(simd, peers, |peer| peer.stall),
            distance,
            speed: block.velocity.dot(block.velocity).sqrt(),
            need: only(wish.dot(wish).simd_gt(0.0), distance),
            heeds: u32x8::load_array(simd, heeds),
            seen: u32x8::load_array(simd, seen),
            block,
        }
    }
}

/// All that the blocks of one step share.
pub(super) struct Scene<'a, const D: usize> {
    pub context: Context<'a, D>,
    pub runners: &'a [Runner<D>],
    pub sources: &'a Sources<D>,
    pub agents: &'a [Agent<D>],
    pub peers: &'a [Peer<D>],
    pub crowd: &'a Crowd<D>,
    pub has_ends: bool,
    pub surfaces: Surfaces<'a, D>,
    pub wall_speed: f32,
    pub blame: Option<Blame<D>>,
}

/// What the blocks of one piece use in turn.
struct Desk<'a, S: Simd, const D: usize> {
    soft: Limits<S, D>,
    firm: Limits<S, D>,
    candidates: Candidates,
    shortlist: [u32; SHORTLIST],
    listed: &'a mut Vec<u32>,
}

impl<const D: usize> Scene<'_, D> {
    /// Does some of the entries of a tier's grid.
    #[inline(always)]
    pub fn piece<S: Simd>(
        &self,
        simd: S,
        tier: usize,
        piece: Range<usize>,
        work: &mut Work,
        outcomes: &mut [Outcome<D>],
    ) {
        let grid = &self.crowd.tiers()[tier].grid;
        let (laps, width) = (Laps::of(&grid.space), grid.layout.axes[0].cells);
        let mut desk = Desk {
            soft: Limits::new(simd),
            firm: Limits::new(simd),
            candidates: Candidates::new(),
            shortlist: [0; SHORTLIST],
            listed: &mut work.listed,
        };
        let mut start = piece.start;
        while start < piece.end {
            let point = grid.entries[start].position;
            let strips = grid.layout.strips_around(point);
            let strip = grid.layout.cell(point) / width * width;
            let end = grid.span(strip, &(0..width)).end.min(piece.end);
            let outcomes = outcomes[start - piece.start..end - piece.start].chunks_mut(LANES);
            for (bodies, outcomes) in grid.entries[start..end].chunks(LANES).zip(outcomes) {
                desk.candidates.find(grid, &strips, bodies);
                self.block(Block::new(simd, bodies, grid, laps), tier, bodies, &mut desk, outcomes);
            }
            start = end;
        }
    }

    #[inline(always)]
    fn block<S: Simd>(
        &self,
        block: Block<S, D>,
        tier: usize,
        bodies: &[Entry<D>],
        desk: &mut Desk<'_, S, D>,
        outcomes: &mut [Outcome<D>],
    ) {
        let (simd, rows) = (block.simd, block.row.to_array());
        let (mut agents, mut peers) = ([&self.agents[0]; LANES], [&self.peers[0]; LANES]);
        let (mut each_heeds, mut heeds, mut minds_walls) = ([0; LANES], 0, [0; LANES]);
        for lane in 0..LANES {
            let row = rows[lane] as usize;
            (agents[lane], peers[lane]) = (&self.agents[row], &self.peers[row]);
            each_heeds[lane] = self.sources.heeds[row];
            heeds |= each_heeds[lane];
            minds_walls[lane] = if lane < bodies.len() { self.sources.walls[row] } else { 0 };
        }
        let group = Group::new(block, &agents, &peers, each_heeds, self.has_ends);
        desk.soft.clear();
        desk.firm.clear();
        let mut support = f32x8::splat(simd, f32::INFINITY);
        if self.sources.has_listed() {
            apart!(simd, self.add_listed(&group, &rows, desk));
        }
        if heeds != 0 {
            let Desk { candidates, listed, shortlist, .. } = desk;
            let tiers = (self.crowd, tier);
            let threats =
                Threats::find(&group, tiers, (bodies, candidates), self.peers, (listed, shortlist));
            for rule in self.sources.rules(self.context, self.runners, heeds) {
                support = least(
                    apart!(simd, self.add_neighbours(&group, &rule, &threats, desk)),
                    support,
                );
            }
        }
        // Walls go last, and so have the last word.
        if minds_walls != [0; LANES] && self.context.scenery.has_surfaces() {
            apart!(simd, self.add_walls(&group, &minds_walls, desk));
        }
        let (steering, is_changed) =
            apart!(simd, solve(&group, &mut desk.soft, &mut desk.firm, self.context.dt));
        let force =
            (steering * gather(simd, &rows, |&row| self.context.bodies.mass[row as usize])).store();
        let (is_changed, support) = (is_changed.to_bitmask(), support.to_array());
        for (lane, outcome) in outcomes.iter_mut().enumerate() {
            *outcome = Outcome {
                force: Vector::from_fn(|axis| force[axis][lane]),
                is_changed: is_changed >> lane & 1 == 1,
                support: match support[lane] {
                    ..=BESIDE => Support::Beside,
                    ..=NEAR => Support::Near,
                    _ => Support::None,
                },
            };
        }
        if let Some(blame) = &self.blame {
            apart!(simd, self.apportion(blame, &rows[..bodies.len()], desk));
        }
    }

    /// Adds a rule's limits. It gives the gap to the nearest anchor, in units of the two radii.
    #[inline(always)]
    fn add_neighbours<S: Simd>(
        &self,
        group: &Group<S, D>,
        rule: &Rule<'_, D>,
        threats: &Threats<S>,
        desk: &mut Desk<'_, S, D>,
    ) -> f32x8<S> {
        let (simd, dt) = (group.block.simd, self.context.dt);
        let mut support = f32x8::splat(simd, f32::INFINITY);
        let Some(manner) = rule.caution.crowd else { return support };
        let is_exact = self.sources.has_own_bits();
        let strength = self.strength(rule, group);
        let source = i32x8::splat(simd, rule.place as i32);
        let mut waiting = f32x8::splat(simd, 0.0);
        // The most pressing go last, and so have the last word.
        for rank in (0..threats.len()).rev() {
            let meeting =
                Meeting::new(group, self.peers, threats.rows(rank, desk.listed), self.has_ends);
            let mut is_minded =
                meeting.is_somebody & !(group.heeds & meeting.seen & rule.bit).simd_eq(0);
            if !is_exact {
                let is_in = |&row: &u32| rule.crowd.position(row as usize).is_some().into();
                is_minded &= gather(simd, &meeting.rows, is_in).simd_gt(0.0);
            }
            let full = only(is_minded, strength);
            let faded = full * rule.foresight.heed(meeting.distance);
            if let Manner::Queue { headway } = manner {
                desk.soft.add(
                    following::queue(group, &meeting, &rule.foresight, headway, dt),
                    faded,
                    source,
                );
                continue;
            }
            desk.soft.add(
                passing::swerve(group, &meeting, &rule.foresight, self.has_ends),
                faded,
                source,
            );
            if let Some(limit) = unjamming::back_out(group, &meeting, &rule.foresight) {
                desk.soft.add(limit, faded, source);
            }
            if let Some(limit) = unjamming::step_aside(group, &meeting) {
                desk.soft.add(limit, faded, source);
            }
            if passing::may_brake(group, &meeting, &rule.foresight, dt) {
                desk.firm.add_firm(
                    passing::brake(group, &meeting, &rule.foresight, dt),
                    full,
                    source,
                    group,
                );
            }
            if let Manner::Walk { time_gap } = manner {
                desk.soft.add(following::time_gap(group, &meeting, time_gap), faded, source);
                waiting = greatest(following::waiting(group, &meeting) * faded, waiting);
            }
            if meeting.is_anchor.any_true() {
                let margin = rule.foresight.body_margins(meeting.contact);
                let gap =
                    (meeting.distance - meeting.contact - margin) / (meeting.contact + margin);
                support = (meeting.is_anchor & is_minded).select(least(gap, support), support);
            }
        }
        // Those who are beside their goal's crowd must be free to spread round it.
        let strength = only(support.simd_gt(NEAR), waiting);
        if strength.simd_gt(0.0).any_true() {
            desk.soft.add(following::hold_place(group), strength, source);
        }
        support
    }

    #[inline(always)]
    fn add_listed<S: Simd>(
        &self,
        group: &Group<S, D>,
        rows: &[u32; LANES],
        desk: &mut Desk<'_, S, D>,
    ) {
        let mut lists = [&[][..]; LANES];
        let mut longest = 0;
        for lane in 0..LANES {
            lists[lane] = self.sources.listed(rows[lane] as usize);
            longest = longest.max(lists[lane].len());
        }
        for at in 0..longest.min(MOST_LISTED) {
            let (mut limits, mut sources) = ([no_limit(); LANES], [0; LANES]);
            for lane in 0..LANES {
                if let Some(&(source, limit)) = lists[lane].get(at) {
                    (limits[lane], sources[lane]) = (limit, source as i32);
                    if limit.slowing > 0.0 {
                        let Agent { aim, lag, pace, .. } = self.agents[rows[lane] as usize];
                        limits[lane].speed =
                            max(aim.dot(limit.direction) - limit.slowing * lag, -pace);
                    }
                }
            }
            add_lanes(group, &limits, sources, desk);
        }
    }

    /// Each body goes by the strongest of its rules.
    #[inline(always)]
    fn add_walls<S: Simd>(
        &self,
        group: &Group<S, D>,
        minds: &[u32; LANES],
        desk: &mut Desk<'_, S, D>,
    ) {
        let (simd, rows) = (group.block.simd, group.block.row.to_array());
        let (mut strength, mut margin) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
        let mut source = i32x8::splat(simd, 0);
        let bits = minds.iter().fold(0, |all, bits| all | bits);
        for rule in self.sources.rules(self.context, self.runners, bits) {
            let is_on = !(u32x8::load_array(simd, *minds) & rule.bit).simd_eq(0);
            let own = self.strength(&rule, group);
            if rule.caution.walls.is_some() {
                let is_best = is_on & own.simd_gt(strength);
                strength = is_best.select(own, strength);
                margin =
                    is_best.select(rule.foresight.wall_margins(group.radius, group.pace), margin);
                source = is_best.select(i32x8::splat(simd, rule.place as i32), source);
            }
        }
        let reach = walls::reach(group, margin, self.context.dt, self.wall_speed);
        let is_near = self.surfaces.may_be_near(group.block.position, reach);
        let mut lanes = is_near & strength.simd_gt(0.0).to_bitmask() as u32;
        if lanes == 0 {
            return;
        }
        let (mut limits, mut longest) = ([[no_limit(); LANES]; MOST_WALLS], 0);
        let mut found = [no_limit(); MOST_FOUND];
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % LANES;
            lanes &= lanes - 1;
            let row = rows[lane] as usize;
            let body = (self.context.view(row), &self.agents[row], &self.peers[row]);
            let sizes = [margin[lane], reach[lane], self.context.dt];
            let len = walls::limits(&self.surfaces, body, sizes, &mut found);
            (0..len).for_each(|at| limits[at][lane] = found[at].urgency(strength[lane]));
            longest = longest.max(len);
        }
        // The tightest goes last. In a narrow gap a body then slides along that wall, and is only slowed by the other.
        for limits in limits[..longest].iter().rev() {
            add_lanes(group, limits, source.to_array(), desk);
        }
    }

    /// How much a rule counts for each body, from 0 to 1.
    #[inline(always)]
    fn strength<S: Simd>(&self, rule: &Rule<'_, D>, group: &Group<S, D>) -> f32x8<S> {
        let Block { simd, row, .. } = group.block;
        match rule.even_strength().filter(|_| self.sources.has_own_bits()) {
            Some(strength) => f32x8::splat(simd, strength),
            None => gather(simd, &row.to_array(), |&row| rule.strength(row as usize)),
        }
    }

    /// Notes the force that each limit's push comes to.
    #[inline(always)]
    fn apportion<S: Simd>(&self, blame: &Blame<D>, rows: &[u32], desk: &Desk<'_, S, D>) {
        let Ok(mut blame) = blame.lock() else { return };
        for limit in desk.soft.as_slice().iter().chain(desk.firm.as_slice()) {
            let (change, sources) =
                ((limit.direction * -limit.push).store(), limit.source.to_array());
            for (lane, &row) in rows.iter().enumerate() {
                let change = Vector::from_fn(|axis| change[axis][lane]);
                let (mass, lag) =
                    (self.context.bodies.mass[row as usize], self.agents[row as usize].lag);
                if change != Vector::ZERO {
                    blame.push((sources[lane] as u32, row, change * (mass / lag)));
                }
            }
        }
    }
}

const fn no_limit<const D: usize>() -> SpeedLimit<D> {
    SpeedLimit { direction: Vector::ZERO, speed: 0.0, urgency: 0.0, slowing: 0.0 }
}

/// Adds a limit for each lane: to the firm ones if it is fully urgent, or else to the soft.
#[inline(always)]
fn add_lanes<S: Simd, const D: usize>(
    group: &Group<S, D>,
    limits: &[SpeedLimit<D>; LANES],
    sources: [i32; LANES],
    desk: &mut Desk<'_, S, D>,
) {
    let simd = group.block.simd;
    let urgency = gather(simd, limits, |limit| limit.urgency);
    let direction = gather_wide(simd, limits, |limit| limit.direction);
    let limit = Limit::new(direction, gather(simd, limits, |limit| limit.speed), urgency);
    let (one, sources) = (f32x8::splat(simd, 1.0), i32x8::load_array(simd, sources));
    desk.firm.add(limit, only(urgency.simd_eq(1.0), one), sources);
    desk.soft.add(limit, only(urgency.simd_lt(1.0), one), sources);
}
