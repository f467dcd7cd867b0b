//! Turns each body's aim round the walls and the standing bodies that are in its way.
//!
//! A half-space for each of two posts would lead a body into the gap between them, whether it fits or
//! not. Feelers see the two as one obstacle, and a post beside a wall as part of that wall.

use super::Blame;
use super::agent::{Agent, Peer, Roster};
use super::sources::Sources;
use crate::exec::for_pieces;
use crate::forces::{Bystanders, Course, Foresight, OpenGround, Terrain, WallCare};
use crate::math::max;
use crate::step::Runner;
use crate::step::wishes::Wishes;
use crate::{BodyView, Context, Vector};

/// Feelers search their surroundings, so few bodies make a piece.
const GRAIN: usize = 512;
/// A body that does not avoid is standing, if it is slower than this share of the fastest who do.
const STANDING: f32 = 0.1;

#[derive(Default)]
pub(super) struct Detours<const D: usize> {
    ground: OpenGround<D>,
    bystanders: Bystanders<D>,
}

impl<const D: usize> Detours<D> {
    pub fn turn(
        &mut self,
        context: Context<'_, D>,
        runners: &[Runner<D>],
        sources: &Sources<D>,
        wishes: &Wishes<D>,
        Roster { agents, peers, .. }: &mut Roster<D>,
        blame: Option<&Blame<D>>,
    ) {
        self.find_bystanders(context, sources, peers, agents);
        let bystanders = Some(&self.bystanders).filter(|it| !it.is_empty());
        let rules = sources.rules(context, runners, u32::MAX);
        let turning = rules.clone().filter(|rule| rule.caution.walls == Some(WallCare::Turn));
        let avoiding = rules.filter(|rule| rule.caution.avoids() && bystanders.is_some());
        for rule in turning.chain(avoiding) {
            let (rows, foresight) = (rule.runner.rows(), rule.foresight);
            let is_for_walls = rule.caution.walls == Some(WallCare::Turn);
            let sight = |body: BodyView<'_, D>| {
                body.cruise() * foresight.horizon + body.radius() + foresight.wall_margin(body)
            };
            let ground = if is_for_walls { self.ground.survey(context, rows, sight) } else { None };
            let terrain = Terrain::new(context, foresight, ground);
            for_pieces(agents.len(), GRAIN, &mut agents[..], &|piece, agents| {
                for (row, agent) in piece
                    .zip(agents)
                    .filter(|&(row, _)| (sources.heeds[row] | sources.walls[row]) & rule.bit != 0)
                {
                    let (body, peer) = (context.view(row), &peers[row]);
                    let standing = bystanders.filter(|_| peer.avoids != 0).map(|all| {
                        let end = peer.distance.is_finite().then_some(peer.end);
                        let margin = if is_for_walls { Foresight::USUAL } else { foresight };
                        all.seen_by(peer.avoids, end, margin)
                    });
                    let is_routed = agent.is_routed;
                    let course = Course {
                        velocity: agent.aim,
                        range: wishes.range.get(row).copied().unwrap_or(f32::INFINITY),
                        minds_walls: sources.walls[row] != 0,
                        turns_for_walls: is_for_walls && !is_routed,
                        is_routed,
                        standing,
                    };
                    let change = terrain.detour(body, &course);
                    if change != Vector::ZERO {
                        let change = change * rule.strength(row);
                        agent.aim += change;
                        agent.detour += change.length();
                        let force = change * (body.mass() / agent.lag);
                        if let Some(mut blame) = blame.and_then(|blame| blame.lock().ok()) {
                            blame.push((rule.place as u32, row as u32, force));
                        }
                    }
                }
            });
        }
    }

    fn find_bystanders(
        &mut self,
        context: Context<'_, D>,
        sources: &Sources<D>,
        peers: &[Peer<D>],
        agents: &[Agent<D>],
    ) {
        let is_passive = |peer: &&Peer<D>| peer.avoids == 0 && peer.seen & sources.avoiding != 0;
        let mut slow = 0.0;
        let only_seen = |(heeds, seen): (&u32, &u32)| {
            (heeds & sources.avoiding == 0) & (seen & sources.avoiding != 0)
        };
        if sources.heeds.iter().zip(&sources.seen).fold(false, |any, bits| any | only_seen(bits)) {
            let paces =
                agents.iter().zip(&sources.heeds).filter(|it| *it.1 != 0).map(|it| it.0.pace);
            slow = STANDING * paces.fold(0.0, max);
        }
        let candidates = if slow > 0.0 { peers } else { &[] };
        let standing =
            candidates.iter().filter(is_passive).filter(|it| it.velocity.length() < slow);
        self.bystanders.set(&context.space, standing.map(|it| (it.position, it.radius, it.seen)));
    }
}
