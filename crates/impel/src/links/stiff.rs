//! The stiff method: links as compliant constraints on how far bodies move in a substep.
//!
//! Each substep sweeps the links forward and then backward, at half strength each way. With
//! `K = k h² / 2`, `C = c h / 2` and `w` the ends' inverse masses, a sweep moves them together by
//! `λ = (K * stretch + C * parting) / (1 + (K + C) w)`, which is backward Euler for that link alone.
//! The two-way sweep is what keeps it bounded: one forward sweep, as in ordinary XPBD, gains energy
//! on a large braced cloth.
//!
//! One sweep passes on only as much force as the lighter end can take up, so a light rope under a heavy
//! load would stretch. Stiff ropes therefore get more sweeps, until they are within `TOLERANCE`.

use std::collections::BTreeMap;

use super::tie::{Pose, Tie};
use super::{Method, Network};
use crate::Vector;
use crate::math::{Space, max};
use crate::step::Motion;

/// The strain at which a rope needs no more sweeps.
const TOLERANCE: f32 = 0.01;
const MOST_EXTRA_SWEEPS: u32 = 48;

#[derive(Default)]
pub(super) struct Solver<const D: usize> {
    nodes: Vec<Node<D>>,
    /// For each tie: the offset between its ends as the substep starts, and the sum of its `λ`.
    spans: Vec<(Vector<D>, f32)>,
    /// The links of each rope, with how many sweeps each can take before it is stiffer than it was asked to be.
    ropes: Vec<Vec<(usize, u32)>>,
    /// Whether any tie is stiffer than one sweep can follow.
    saturated: bool,
    /// The velocity that the links have given each node in this step.
    gained: Vec<Vector<D>>,
}

#[derive(Clone, Copy)]
struct Node<const D: usize> {
    /// How far it will move and turn in this substep.
    travel: Vector<D>,
    turn: f32,
    angle: f32,
    inverse_mass: f32,
    inverse_inertia: f32,
}

impl<const D: usize> Solver<D> {
    pub fn new(ties: &[Tie], inverse_mass: &[f32], h: f32) -> Self {
        let mut degree = vec![0_u32; inverse_mass.len()];
        ties.iter().flat_map(|tie| [tie.a, tie.b]).for_each(|node| degree[node] += 1);
        let sweeps = |tie: &Tie| {
            (0.25 * tie.stiffness * h * h * (inverse_mass[tie.a] + inverse_mass[tie.b])) as u32
        };
        let slender = |node: usize| inverse_mass[node] > 0.0 && degree[node] <= 2;
        let is_rope =
            |tie: &Tie| sweeps(tie) > 1 && tie.rest > 0.0 && (slender(tie.a) || slender(tie.b));

        // Ropes that meet at a free body are one rope.
        let mut leader: Vec<usize> = (0..inverse_mass.len()).collect();
        let find = |leader: &mut [usize], mut node: usize| {
            while leader[node] != node {
                leader[node] = leader[leader[node]];
                node = leader[node];
            }
            node
        };
        for tie in ties
            .iter()
            .filter(|tie| is_rope(tie) && inverse_mass[tie.a] > 0.0 && inverse_mass[tie.b] > 0.0)
        {
            let (a, b) = (find(&mut leader, tie.a), find(&mut leader, tie.b));
            leader[a.max(b)] = a.min(b);
        }
        let mut ropes = BTreeMap::<usize, Vec<_>>::new();
        for (index, tie) in ties.iter().enumerate().filter(|(_, tie)| is_rope(tie)) {
            let free = if inverse_mass[tie.a] > 0.0 { tie.a } else { tie.b };
            ropes.entry(find(&mut leader, free)).or_default().push((index, sweeps(tie)));
        }
        let saturated = ties.iter().any(|tie| sweeps(tie) > 0);
        Self { ropes: ropes.into_values().collect(), saturated, ..Self::default() }
    }

    #[inline(always)]
    fn pose(&self, tie: &Tie, index: usize) -> Pose<D> {
        let separation =
            self.spans[index].0 + (self.nodes[tie.b].travel - self.nodes[tie.a].travel);
        tie.pose(separation, |node| self.nodes[node].angle + self.nodes[node].turn)
    }

    /// Relaxes one tie, and gives the strain that it was resisting.
    #[inline(always)]
    fn relax(&mut self, tie: &Tie, index: usize, h: f32, damped: bool) -> f32 {
        let (a, b, pose) = (self.nodes[tie.a], self.nodes[tie.b], self.pose(tie, index));
        let give = |direction: Vector<D>| {
            let linear = a.inverse_mass + b.inverse_mass;
            let lever = |end: usize| pose.arms[end].cross(direction).z();
            match tie.offsets {
                Some(_) => {
                    linear
                        + a.inverse_inertia * lever(0) * lever(0)
                        + b.inverse_inertia * lever(1) * lever(1)
                }
                None => linear,
            }
        };
        let mut parting = b.travel - a.travel;
        if tie.offsets.is_some() {
            parting +=
                pose.arms[1].perpendicular() * b.turn - pose.arms[0].perpendicular() * a.turn;
        }
        let (stiffness, damping) =
            (0.5 * h * h * tie.stiffness, if damped { 0.5 * h * tie.damping } else { 0.0 });
        let along = parting.dot(pose.direction);
        let yielding = 1.0 / (1.0 + (stiffness + damping) * give(pose.direction));
        let wanted = stiffness * yielding * pose.stretch + damping * yielding * along;
        let Some(pull) = tie.allow(pose.stretch, wanted).filter(|_| tie.torn_by.is_none()) else {
            return 0.0;
        };
        self.spans[index].1 += pull;
        let (across, length) = (parting - pose.direction * along, pose.stretch + tie.rest);
        let kick = self.spans[index].1.abs() * give(pose.direction);
        let mut impulse = (pose.direction - across * lag(length, across, kick)) * pull;
        if tie.full_damping {
            let (across, speed) = across.direction_and_length();
            impulse += across * (damping / (1.0 + damping * give(across)) * speed);
        }
        self.apply(tie, pose.arms, impulse);
        (pose.stretch / tie.rest).abs()
    }

    #[inline(always)]
    fn apply(&mut self, tie: &Tie, arms: [Vector<D>; 2], impulse: Vector<D>) {
        for (node, arm, impulse) in [(tie.a, arms[0], impulse), (tie.b, arms[1], -impulse)] {
            let node = &mut self.nodes[node];
            node.travel += impulse * node.inverse_mass;
            if tie.offsets.is_some() {
                node.turn += arm.cross(impulse).z() * node.inverse_inertia;
            }
        }
    }

    fn tighten_ropes(&mut self, ties: &[Tie], h: f32) {
        let ropes = std::mem::take(&mut self.ropes);
        for rope in &ropes {
            let strained = rope.iter().any(|&(index, _)| {
                let tie = &ties[index];
                let stretch = self.pose(tie, index).stretch;
                tie.allow(stretch, stretch)
                    .is_some_and(|stretch| stretch.abs() > TOLERANCE * tie.rest)
            });
            for sweep in (1..=MOST_EXTRA_SWEEPS).take_while(|_| strained) {
                let mut worst = 0.0;
                for &(index, _) in
                    rope.iter().chain(rope.iter().rev()).filter(|link| sweep < link.1)
                {
                    worst = max(worst, self.relax(&ties[index], index, h, false));
                }
                if worst <= TOLERANCE {
                    break;
                }
            }
        }
        self.ropes = ropes;
    }

    /// Tears each tie that pulled past its limit, and takes back the excess, so that a thread
    /// cannot stop a bullet.
    fn tear(&mut self, ties: &mut [Tie], h: f32) {
        for (index, tie) in ties.iter_mut().enumerate() {
            let (pull, most) = (self.spans[index].1, tie.break_force * h * h);
            if pull.abs() > most {
                tie.torn_by = Some(pull.abs() / (h * h));
                let pose = self.pose(tie, index);
                self.apply(tie, pose.arms, pose.direction * (most.copysign(pull) - pull));
            }
        }
    }
}

/// What to multiply a link's sideways travel by, to turn its pull back toward its line as the substep
/// started. Pulling along the line at the end, as backward Euler does, would damp every swing and spin.
/// But only that is stable when the link turns fast, or its `kick` nears its length, so the lag fades.
#[inline(always)]
fn lag<const D: usize>(length: f32, across: Vector<D>, kick: f32) -> f32 {
    const CAUTION: f32 = 64.0;
    let inverse = 1.0 / length;
    let share = 1.0 - CAUTION * (kick + across.length_squared() * inverse) * inverse;
    if share > 0.0 && length > 1e-18 { share * inverse } else { 0.0 }
}

impl<const D: usize> Network<D> {
    /// Changes the velocities that will carry the nodes through a substep of `h`, so that the links hold.
    pub fn solve(&mut self, motion: &mut Motion<D>, space: &Space<D>, h: f32, is_first: bool) {
        let solver = &mut self.solver;
        solver.nodes.clear();
        solver.nodes.extend((0..self.ids.len()).map(|node| Node {
            travel: motion.velocity.get(node) * h,
            turn: motion.spin[node] * h,
            angle: motion.angle[node],
            inverse_mass: motion.inverse_mass[node],
            inverse_inertia: motion.inverse_inertia[node],
        }));
        solver.spans.clear();
        solver
            .spans
            .extend(self.ties.iter().map(|tie| (motion.separation(space, tie.a, tie.b), 0.0)));

        // Shapes go in the middle, so that the springs have the last word on lengths.
        self.ties.iter().enumerate().for_each(|(index, tie)| _ = solver.relax(tie, index, h, true));
        for shape in self.shapes.iter().chain(self.shapes.iter().rev()) {
            let (members, nodes) = (&self.shape_nodes[shape.nodes.clone()], &mut solver.nodes);
            let from_first = |place: usize| {
                motion.separation(space, members[0], members[place])
                    + (nodes[members[place]].travel - nodes[members[0]].travel)
            };
            let error = shape.error(from_first, &mut self.gradient);
            let slopes = || members.iter().zip(&self.gradient);
            let change: f32 = slopes().map(|(&node, slope)| slope.dot(nodes[node].travel)).sum();
            let give: f32 = slopes()
                .map(|(&node, slope)| nodes[node].inverse_mass * slope.length_squared())
                .sum();
            let (stiffness, damping) = (0.5 * h * h * shape.stiffness, 0.5 * h * shape.damping);
            let push =
                (stiffness * error + damping * change) / (1.0 + (stiffness + damping) * give);
            for (&node, &slope) in slopes() {
                let node = &mut nodes[node];
                node.travel -= slope * (push * node.inverse_mass);
            }
        }
        self.ties
            .iter()
            .enumerate()
            .rev()
            .for_each(|(index, tie)| _ = solver.relax(tie, index, h, true));
        solver.tighten_ropes(&self.ties, h);
        solver.tear(&mut self.ties, h);

        if is_first {
            solver.gained.clear();
            solver.gained.resize(solver.nodes.len(), Vector::ZERO);
        }
        for (index, node) in solver.nodes.iter().enumerate() {
            // Adding the change, rather than dividing the travel, leaves an untouched velocity exact.
            let gain = (node.travel - motion.velocity.get(index) * h) / h;
            motion.velocity.add(index, gain);
            motion.acceleration.add(index, gain / h);
            motion.spin[index] += (node.turn - motion.spin[index] * h) / h;
            solver.gained[index] += gain;
        }
    }

    /// Whether Hooke's law says little about the force that the links will give.
    pub fn is_saturated(&self) -> bool {
        self.method == Method::Stiff && self.solver.saturated
    }

    /// The velocity that the links gave each node in the last step that was solved.
    pub fn velocity_gained(&self) -> &[Vector<D>] {
        &self.solver.gained
    }
}
