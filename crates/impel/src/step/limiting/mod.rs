//! The one stage of limits on velocity. It runs after every force, and changes only steering.
//!
//! Each limit is a half-space of velocities. A *firm* one keeps a body able to stop short of a wall or
//! a neighbour. Standing still meets all of those for a body that is clear, so they can be met together. A *soft* one
//! keeps it on course to pass, or in its place in a queue, and gives way when it must.
//!
//! 1. `agent` works out the velocity that each body intends.
//! 2. `detours` turns that round walls and standing bodies, which a half-space cannot lead past.
//! 3. `crowd` sorts the bodies into grids, and `threats` picks each one's most pressing neighbours.
//! 4. `passing`, `following`, `unjamming` and `walls` make the limits, for eight bodies at a time.
//! 5. `solve` finds the nearest velocity that meets them, and a force within `max_force` that leads there.
//! 6. `settling` lets those who share a goal come to rest round it, and `retreat` ends a dead stop.

mod agent;
mod block;
mod crowd;
mod detours;
mod following;
mod meeting;
mod passing;
mod retreat;
mod settling;
mod solve;
mod sources;
mod threats;
mod unjamming;
mod walls;

pub(super) use agent::Demands;

use std::sync::Mutex;

use super::Runner;
use super::wishes::Wishes;
use crate::bodies::Columns;
use crate::collision::{Clearance, Surfaces};
use crate::exec::{PerPiece, dispatch, for_pieces};
use crate::{Context, Vector};
use agent::Roster;
use block::{Outcome, Scene, Work};
use crowd::Crowd;
use detours::Detours;
use settling::{Settling, Support};
use sources::Sources;

/// Bodies in one piece of work.
const PIECE: usize = 1024;

/// The forces that limits came to: each with the place of the force that set it, and the body's row.
type Blame<const D: usize> = Mutex<Vec<(u32, u32, Vector<D>)>>;

#[derive(Default)]
pub(crate) struct Limiter<const D: usize> {
    /// Whether to give each force what its limits came to, as `explain` needs and a step does not.
    pub apportions: bool,
    sources: Sources<D>,
    /// Whether anything limits any body in this step. If not, the rest is out of date.
    is_at_work: bool,
    roster: Roster<D>,
    crowd: Crowd<D>,
    detours: Detours<D>,
    settling: Settling<D>,
    /// In the order of a tier's grid.
    outcomes: Vec<Outcome<D>>,
    /// In the order of the rows, which is the quicker to settle them in. Empty if no body has an end.
    supports: Vec<Option<Support>>,
    work: Vec<Work>,
}

impl<const D: usize> Limiter<D> {
    /// To be called before the forces run. If any bodies avoid each other, it gives whether each row
    /// has settled in a crowd round its goal. That list may end early.
    pub(super) fn begin(&mut self, context: Context<'_, D>) -> Option<&[bool]> {
        self.sources.list(context);
        self.settling.recall(context, &self.sources)
    }

    /// To be called when the forces have run. It gives whether any of them sets limits.
    pub(super) fn gather(&mut self, context: Context<'_, D>, runners: &[Runner<D>]) -> bool {
        self.is_at_work = self.sources.gather(context, runners);
        self.is_at_work
    }

    /// Reads what the forces ask of each body.
    pub(super) fn prepare(&mut self, context: Context<'_, D>, demands: &Demands<'_, D>) {
        self.roster.prepare(context, demands, &self.sources, &self.settling);
    }

    /// Changes the steering of each body that would break a limit.
    pub(super) fn enforce(
        &mut self,
        context: Context<'_, D>,
        runners: &mut [Runner<D>],
        wishes: &Wishes<D>,
        clearance: &Clearance<D>,
        steering: &mut Columns<D>,
    ) {
        let Self { sources, roster, crowd, detours, settling, outcomes, supports, work, .. } = self;
        let blame = self.apportions.then(Blame::default);
        detours.turn(context, runners, sources, wishes, roster, blame.as_ref());
        crowd.sort(context, sources, roster);
        let Roster { agents, peers, .. } = &*roster;
        steering.resize(context.bodies.len());
        let has_ends = sources.has_ends;
        supports.clear();
        supports.resize(if has_ends { peers.len() } else { 0 }, None);
        let surfaces = Surfaces::new(context.scenery, clearance, context.settings.dt());
        let wall_speed = walls::fastest(context);
        let scene = Scene {
            context,
            runners,
            sources,
            agents,
            peers,
            crowd,
            has_ends,
            surfaces,
            wall_speed,
            blame,
        };
        for tier in 0..crowd.tiers().len() {
            let len = crowd.tiers()[tier].grid.entries.len();
            outcomes.resize(len, Outcome::default());
            work.resize_with(work.len().max(len.div_ceil(PIECE)), Work::default);
            let columns = (&mut outcomes[..], PerPiece { items: work, grain: PIECE });
            for_pieces(len, PIECE, columns, &|piece, (outcomes, work)| {
                let work = &mut work.items[0];
                dispatch!(context.level, simd => scene.piece(simd, tier, piece, work, outcomes));
            });
            for (entry, outcome) in crowd.tiers()[tier].grid.entries.iter().zip(&*outcomes) {
                let row = entry.row as usize;
                // No branch, as it would go each way at random.
                steering
                    .set(row, [steering.get(row), outcome.force][usize::from(outcome.is_changed)]);
                if let Some(support) = supports.get_mut(row) {
                    *support = Some(outcome.support);
                }
            }
        }
        for (row, support) in supports.iter().enumerate() {
            support.inspect(|&it| settling.note(&context, row, &peers[row], &agents[row], it));
        }
        let blame = scene.blame.and_then(|blame| blame.into_inner().ok());
        for (place, row, force) in blame.into_iter().flatten() {
            let (rows, output) = runners[place as usize].rows_and_output();
            output.force.resize(rows.len());
            rows.position(row as usize).into_iter().for_each(|at| output.force.add(at, force));
        }
        settling.hand_back(context, sources, runners);
    }

    /// The way that the body in `row` looks, given its new velocity. With none, its heading holds.
    pub(super) fn gaze(&self, row: usize, velocity: Vector<D>) -> Option<Vector<D>> {
        let is_in_crowd = self.is_at_work && self.sources.heeds[row] != 0;
        if is_in_crowd { self.roster.peers[row].gaze(velocity) } else { Some(velocity) }
    }
}
