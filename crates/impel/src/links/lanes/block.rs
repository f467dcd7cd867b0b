//! The plain springs on one block of bodies, laid out in lanes.

use super::BLOCK;
use crate::links::spring_element::Tear;

pub(super) const LANES: usize = 16;

/// A run bridges a gap this short, such as the end of a row of cloth, with lanes of no stiffness.
const LONGEST_GAP: u32 = 3;

/// In `springs`, a lane that has none.
const EMPTY: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Law {
    pub rest: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub break_force: f32,
}

const SLACK: Law = Law { rest: 0.0, stiffness: 0.0, damping: 0.0, break_force: f32::INFINITY };

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// Its place in the world's list.
    pub spring: u32,
    pub bodies: [u32; 2],
    pub law: Law,
}

/// Consecutive lanes, in a whole number of packs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub len: usize,
    /// Whether both of its bodies rise by one from lane to lane. If not, they are gathered.
    pub is_run: bool,
}

#[derive(Default)]
pub(super) struct SpringBlock {
    pub segments: Vec<Segment>,
    /// For each lane. The first body is free if either is, and keeps the spring's energy.
    pub bodies: Vec<[u32; 2]>,
    springs: Vec<u32>,
    /// For each pack of lanes: rest lengths, stiffnesses and dampings.
    pub laws: Vec<[[f32; LANES]; 3]>,
    /// Empty if no spring here can tear.
    pub break_forces: Vec<[f32; LANES]>,
    /// Each spring with its lane, in order of spring.
    lanes: Vec<[u32; 2]>,
    /// Those that have no lane yet.
    waiting: Vec<Member>,
    /// The lanes that the kernel has just found past their limit, with their loads.
    pub overloaded: Vec<(usize, f32)>,
    /// The lanes that have torn in this step, as they were.
    torn: Vec<(usize, Law)>,
}

impl SpringBlock {
    fn lane_of(&self, spring: u32) -> Option<usize> {
        let index = self.lanes.binary_search_by_key(&spring, |entry| entry[0]).ok()?;
        Some(self.lanes[index][1] as usize).filter(|&lane| self.springs[lane] == spring)
    }

    fn law(&self, lane: usize) -> Law {
        let (pack, lane) = (lane / LANES, lane % LANES);
        let [rest, stiffness, damping] = self.laws[pack].map(|part| part[lane]);
        let break_force = self.break_forces.get(pack).map_or(f32::INFINITY, |limits| limits[lane]);
        Law { rest, stiffness, damping, break_force }
    }

    fn set_law(&mut self, lane: usize, law: Law) {
        let (pack, lane) = (lane / LANES, lane % LANES);
        for (part, value) in self.laws[pack].iter_mut().zip([law.rest, law.stiffness, law.damping])
        {
            part[lane] = value;
        }
        if law.break_force.is_finite() || !self.break_forces.is_empty() {
            self.break_forces.resize(self.laws.len(), [f32::INFINITY; LANES]);
            self.break_forces[pack][lane] = law.break_force;
        }
    }

    pub fn set(&mut self, member: Member) {
        match self.lane_of(member.spring) {
            Some(lane) => self.set_law(lane, member.law),
            None => self.waiting.push(member),
        }
    }

    pub fn remove(&mut self, spring: u32) {
        if let Some(lane) = self.lane_of(spring) {
            self.springs[lane] = EMPTY;
            self.set_law(lane, SLACK);
        }
    }

    /// Slackens the overloaded springs for the rest of the step, and reports each.
    pub fn tear(&mut self, mut report: impl FnMut(Tear)) {
        while let Some((lane, force)) = self.overloaded.pop() {
            self.torn.push((lane, self.law(lane)));
            self.set_law(lane, SLACK);
            let bodies = self.bodies[lane].map(|body| body as usize);
            report(Tear { spring: self.springs[lane] as usize, bodies, force });
        }
    }

    pub fn mend(&mut self) {
        while let Some((lane, law)) = self.torn.pop() {
            self.set_law(lane, law);
        }
    }

    /// Lays the block out afresh, if any spring is waiting for a lane.
    pub fn arrange(&mut self, inverse_mass: &[f32], id: &dyn Fn(usize) -> u64) {
        if self.waiting.is_empty() {
            return;
        }
        let seated =
            (0..self.springs.len()).filter(|&lane| self.springs[lane] != EMPTY).map(|lane| {
                Member {
                    spring: self.springs[lane],
                    bodies: self.bodies[lane],
                    law: self.law(lane),
                }
            });
        let mut members: Vec<(Order, Member)> = seated
            .chain(self.waiting.iter().copied())
            .map(|member| ordered(member, inverse_mass, id))
            .collect();
        members
            .sort_unstable_by_key(|(order, member)| (order.id_gap, order.lower_id, member.spring));

        *self = Self::default();
        for run in members.chunk_by(continues) {
            let first = run[0].1.bodies;
            let len = (run[run.len() - 1].1.bodies[0] - first[0] + 1) as usize / LANES * LANES;
            let start = self.start_run(first, len);
            for (_, member) in run {
                let step = (member.bodies[0] - first[0]) as usize;
                let lane = if step < len { start + step } else { self.add_loose(member.bodies) };
                self.laws.resize(self.bodies.len().div_ceil(LANES), [[0.0; LANES]; 3]);
                self.springs.resize(self.bodies.len(), EMPTY);
                self.springs[lane] = member.spring;
                self.set_law(lane, member.law);
                self.lanes.push([member.spring, lane as u32]);
            }
        }
        self.fill_pack();
        self.lanes.sort_unstable();
    }

    /// Adds the lanes of a run, unless it has none, and returns the first.
    fn start_run(&mut self, [a, b]: [u32; 2], len: usize) -> usize {
        if len > 0 {
            self.fill_pack();
            self.segments.push(Segment { len, is_run: true });
            self.bodies.extend((0..len as u32).map(|step| [a + step, b + step]));
        }
        self.bodies.len() - len
    }

    fn add_loose(&mut self, bodies: [u32; 2]) -> usize {
        if self.segments.last().is_none_or(|segment| segment.is_run) {
            self.segments.push(Segment { len: 0, is_run: false });
        }
        if self.bodies.len().is_multiple_of(LANES) {
            self.segments.last_mut().into_iter().for_each(|segment| segment.len += LANES);
        }
        self.bodies.push(bodies);
        self.bodies.len() - 1
    }

    /// Fills the last pack with empty lanes.
    fn fill_pack(&mut self) {
        let last = self.bodies.last().copied().unwrap_or_default();
        self.bodies.resize(self.bodies.len().next_multiple_of(LANES), last);
    }
}

#[derive(Clone, Copy)]
struct Order {
    id_gap: u64,
    lower_id: u64,
    /// Whether its first body is the one with the lower id.
    is_upright: bool,
}

/// Where a spring comes in the order, with its bodies the right way round.
fn ordered(mut member: Member, inverse_mass: &[f32], id: &dyn Fn(usize) -> u64) -> (Order, Member) {
    let [a, b] = member.bodies.map(|body| id(body as usize));
    if a > b {
        member.bodies.reverse();
    }
    let is_upright = inverse_mass[member.bodies[0] as usize] > 0.0;
    if !is_upright {
        member.bodies.reverse();
    }
    (Order { id_gap: a.abs_diff(b), lower_id: a.min(b), is_upright }, member)
}

/// Whether one spring can follow another in a run.
fn continues((order, member): &(Order, Member), (next_order, next): &(Order, Member)) -> bool {
    let steps = [0, 1].map(|end| next.bodies[end].wrapping_sub(member.bodies[end]));
    let blocks = |member: &Member| member.bodies.map(|body| body as usize / BLOCK);
    order.id_gap == next_order.id_gap
        && order.is_upright
        && next_order.is_upright
        && steps[0] == steps[1]
        && (1..=1 + LONGEST_GAP).contains(&steps[0])
        && blocks(member) == blocks(next)
}
