//! Finds the corners that a disc can reach in a straight line, within a fan of headings.
//!
//! It works outward through the tree, nearest first. Each barrier that it has passed casts a shadow on
//! the headings, and it stops when none is left open. Shadows only save work: a line is accepted by an
//! exact test against the barriers that were met, so the shape of the tree changes no answer.
//!
//! Among scattered posts there would be a line to nearly every one. So the fan is divided into narrow
//! cones, and only the nearest few lines in each are kept. A route then goes by way of those.

use std::collections::BinaryHeap;

use super::Floor;
use super::floor::SNUG;
use super::geometry::{Barrier, Point, Turn, cross, tangent};
use super::posts::subtract;
use crate::math::{Precise, greater, lesser};

/// The width of a cone, as a slope: from 11° down to 6°. Going by its edge is at most 2% further.
const CONE: f64 = 0.2;
/// The lines that are kept in each cone.
const LINES_IN_A_CONE: u8 = 4;
/// A fan is a hair wider than it need be, so that no line falls between two.
const OVERLAP: f64 = 1.000_001;
/// A shadow is that of a disc this much smaller, so that rounding cannot hide a clear line.
const SHADOW: f64 = 0.98;
/// A barrier casts its shadow in pieces that are no longer than their distance, after at most this
/// many halvings. Otherwise a long wall would hide nothing until its far end had been passed.
const MOST_HALVINGS: u8 = 12;

/// The lines that leave a turn with a heading near to `facing`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fan {
    pub turn: Turn,
    pub facing: Point,
    /// The slope of its left edge, as seen along `facing`: at most 1. And the secant of that angle.
    half: f64,
    secant: f64,
    pub leash: Option<Leash>,
}

/// A line that is clear, to a turn round a corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub corner: u32,
    pub turn: Turn,
    pub heading: Point,
}

/// A number that rises with the angle of a vector, from -2 to 2. It needs no trigonometry.
#[inline(always)]
fn bearing(vector: Point) -> f64 {
    let share = vector[1] / (vector[0].abs() + vector[1].abs());
    if vector[0] >= 0.0 { share } else { 2.0_f64.copysign(vector[1]) - share }
}

/// The slope of a [`bearing`], or one that is steeper than any fan's.
#[inline(always)]
fn slope_of(bearing: f64) -> f64 {
    bearing / greater(1.0 - bearing.abs(), 0.1)
}

/// The ground that a route no longer than `length` can cross: an ellipse, with `end` at one focus and
/// the start of the fan at the other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leash {
    pub end: Point,
    pub length: f64,
}

impl Fan {
    /// `edge` is the cosine and sine of half of its angle.
    pub fn new(turn: Turn, facing: Point, edge: Point) -> Self {
        let half = edge[1] / edge[0];
        Self { turn, facing, half, secant: OVERLAP / edge[0], leash: None }
    }

    /// The headings from a point that lie between two unit vectors, the second to the left of the first.
    fn between(point: Point, [right, left]: [Point; 2]) -> Self {
        let facing = (right + left).direction_and_length().0;
        let edge = Precise([facing.dot(left), OVERLAP * cross(facing, left)]);
        Self::new(Turn::at(point), facing, edge)
    }

    /// Five that cover every heading from a point. The first is a narrow one along a unit vector.
    pub fn all_round(point: Point, ahead: Point) -> [Self; 5] {
        /// The cosine and sine of half of the narrow one's angle, which is 11°.
        const NARROW: [f64; 2] = [60.0 / 61.0, 11.0 / 61.0];
        let left = ahead.perpendicular();
        let [one, other] = [-1.0, 1.0].map(|side| ahead * NARROW[0] + left * (side * NARROW[1]));
        let edges = [[one, other], [other, left], [-left, one], [left, -ahead], [-ahead, -left]];
        edges.map(|edges| Self::between(point, edges))
    }

    /// Whether all within `size` of a point is off its leash. The point is `distance` from its start.
    #[inline(always)]
    fn is_too_far(&self, point: Point, distance: f64, size: f64) -> bool {
        self.leash.is_some_and(|leash| {
            distance + (leash.end - point).length() - 2.0 * size > leash.length
        })
    }

    /// The slope of a heading, unless it points backward.
    #[inline(always)]
    fn slope(&self, heading: Point) -> f64 {
        let seen = self.seen(heading);
        if seen[0] > 0.0 { seen[1] / seen[0] } else { f64::INFINITY }
    }

    /// A vector, as seen along `facing`.
    #[inline(always)]
    fn seen(&self, vector: Point) -> Point {
        Precise([vector.dot(self.facing), vector.dot(self.facing.perpendicular())])
    }

    /// The bearings of the lines that meet a circle, from right to left, unless it overlaps the turn.
    #[inline(always)]
    fn span(&self, center: Point, radius: f64) -> Option<[f64; 2]> {
        let offset = self.seen(center - self.turn.center);
        let apart = radius + self.turn.radius.abs();
        (offset.dot(offset) > apart * apart).then(|| {
            [radius, -radius].map(|aside| bearing(tangent(offset, aside - self.turn.radius)))
        })
    }

    /// Whether a line with one of some slopes may meet a circle.
    ///
    /// The line of slope `s` passes the point `(x, y)` at `(y - s x) cos + turn radius` to its left.
    /// Taking the cosine at its worst, the test needs no root and no division.
    #[inline(always)]
    fn may_meet(&self, open: &[[f64; 2]], center: Point, radius: f64) -> bool {
        let Precise([x, y]) = self.seen(center - self.turn.center);
        let [right, left] = [-radius - self.turn.radius, radius - self.turn.radius];
        let (right, left) = (lesser(right, right * self.secant), greater(left, left * self.secant));
        let passes = |span: &[f64; 2]| {
            let [one, other] = span.map(|slope| y - slope * x);
            (lesser(one, other) <= left) & (greater(one, other) >= right)
        };
        x + radius + self.turn.radius.abs() >= 0.0 && open.iter().any(passes)
    }

    /// Whether a disc on any of its lines may touch a barrier.
    pub fn may_touch(&self, barrier: &Barrier, radius: f64) -> bool {
        let (center, size) = circle_round(barrier);
        self.may_meet(&[[-self.half, self.half]], center, size + radius / SHADOW)
    }
}

#[inline(always)]
fn circle_round(barrier: &Barrier) -> (Point, f64) {
    let [a, b] = barrier.ends;
    ((a + b) * 0.5, 0.5 * (b - a).length() + barrier.thickness)
}

/// What is waiting to be dealt with, at some distance.
#[derive(Clone, Copy)]
enum Task {
    Node(u32),
    Shadow([f64; 2]),
    Line(Line),
}

/// Working memory.
#[derive(Default)]
pub(super) struct Sweep {
    /// The complement of each distance's bits, then of a number that breaks ties, and the task.
    queue: BinaryHeap<(u64, u32, u32)>,
    tasks: Vec<Task>,
    /// The slopes that no shadow covers yet.
    open: Vec<[f64; 2]>,
    /// The barriers that may be in the way of a line.
    met: Vec<u32>,
}

impl Sweep {
    /// Offers `accept` each line that is clear. It gives the distance beyond which no wall mattered.
    pub fn run(
        &mut self,
        floor: &Floor,
        radius: f64,
        fan: &Fan,
        accept: &mut dyn FnMut(Line) -> bool,
    ) -> f64 {
        self.queue.clear();
        self.tasks.clear();
        self.met.clear();
        self.open.clear();
        self.open.push([-fan.half, fan.half]);
        let mut counts = [0; 12];
        if !floor.tree.nodes.is_empty() {
            self.enter(floor, radius, fan, 0);
        }
        while let Some((distance, _, task)) = self.queue.pop() {
            match self.tasks[task as usize] {
                Task::Node(node) => self.visit(floor, radius, fan, node),
                Task::Shadow(span) => subtract(&mut self.open, span),
                Task::Line(line) => {
                    let slope = fan.slope(line.heading);
                    if self.is_open(slope)
                        && self.is_clear(floor, radius, fan, &line)
                        && accept(line)
                    {
                        let cone = (slope / CONE).floor();
                        let count = &mut counts[(cone + 6.0) as usize];
                        *count += 1;
                        if *count == LINES_IN_A_CONE {
                            subtract(&mut self.open, [cone * CONE, (cone + 1.0) * CONE]);
                        }
                    }
                }
            }
            if self.open.is_empty() {
                return f64::from_bits(!distance);
            }
        }
        f64::INFINITY
    }

    #[inline]
    fn wait(&mut self, distance: f64, tie: u32, task: Task) {
        self.queue.push((!greater(distance, 0.0).to_bits(), !tie, self.tasks.len() as u32));
        self.tasks.push(task);
    }

    #[inline]
    fn is_open(&self, slope: f64) -> bool {
        self.open.iter().any(|span| span[0] <= slope && slope < span[1])
    }

    #[inline]
    fn is_clear(&self, floor: &Floor, radius: f64, fan: &Fan, line: &Line) -> bool {
        let [from, to] = [fan.turn, line.turn].map(|turn| turn.touch(line.heading));
        let blocks = |&at: &u32| floor.barriers[at as usize].blocks(from, to, SNUG * radius);
        // A world that wraps has copies of its walls for just one lap round.
        let is_in_sight = |axis: usize| (to - from)[axis].abs() <= floor.space.period[axis].into();
        (0..2).all(is_in_sight)
            && floor.is_within_fences(to, SNUG * radius)
            && !self.met.iter().rev().any(blocks)
    }

    /// Queues a node, or visits it at once if the fan starts within it.
    #[inline]
    fn enter(&mut self, floor: &Floor, radius: f64, fan: &Fan, at: u32) {
        let node = &floor.tree.nodes[at as usize];
        let size = node.radius + radius / SHADOW;
        if !fan.may_meet(&self.open, node.center, size) {
            return;
        }
        let distance = (node.center - fan.turn.center).length();
        if distance <= size {
            self.open_up(floor, radius, fan, at);
        } else if !fan.is_too_far(node.center, distance, size) {
            self.wait(distance - size, 0, Task::Node(at));
        }
    }

    fn visit(&mut self, floor: &Floor, radius: f64, fan: &Fan, at: u32) {
        let node = &floor.tree.nodes[at as usize];
        // Shadows may have fallen on it while it waited.
        if fan.may_meet(&self.open, node.center, node.radius + radius / SHADOW) {
            self.open_up(floor, radius, fan, at);
        }
    }

    fn open_up(&mut self, floor: &Floor, radius: f64, fan: &Fan, at: u32) {
        let node = &floor.tree.nodes[at as usize];
        if let Some(second) = node.second_child {
            self.enter(floor, radius, fan, at + 1);
            return self.enter(floor, radius, fan, second.get());
        }
        for part in floor.tree.parts_of(node) {
            let (center, size) = circle_round(&part.shape);
            if !fan.may_meet(&self.open, center, size + radius / SHADOW) {
                continue;
            }
            if let Some(barrier) = part.barrier {
                self.met.push(barrier);
                self.shade(radius, fan, &part.shape, 0);
            }
            part.corners.into_iter().flatten().for_each(|at| self.aim_at(floor, radius, fan, at));
        }
    }

    /// Queues the lines to each side of a corner.
    fn aim_at(&mut self, floor: &Floor, radius: f64, fan: &Fan, corner: u32) {
        let found = floor.corners[corner as usize];
        let size = found.thickness.map_or(0.0, |thickness| radius + thickness);
        for (side, radius) in (0..).zip([size, -size]).take(if size == 0.0 { 1 } else { 2 }) {
            let turn = Turn { center: found.center, radius };
            if let Some(heading) = fan.turn.heading_to(turn)
                && self.is_open(fan.slope(heading))
            {
                let distance = (turn.touch(heading) - fan.turn.center).length();
                if !fan.is_too_far(turn.touch(heading), distance, 0.0) {
                    self.wait(
                        distance,
                        1 + 2 * corner + side,
                        Task::Line(Line { corner, turn, heading }),
                    );
                }
            }
        }
    }

    /// Queues the shadow of a piece of barrier, to fall when the sweep has passed all of it.
    fn shade(&mut self, radius: f64, fan: &Fan, piece: &Barrier, halvings: u8) {
        let [a, b] = piece.ends;
        let from = fan.turn.center;
        let near = (piece.nearest(from) - from).length();
        let size = SHADOW * radius + piece.thickness;
        if (b - a).length() > greater(2.0 * near, 4.0 * size) && halvings < MOST_HALVINGS {
            let middle = (a + b) * 0.5;
            for half in [[a, middle], [middle, b]].map(|ends| Barrier { ends, ..*piece }) {
                let (center, extent) = circle_round(&half);
                if fan.may_meet(&self.open, center, extent + radius) {
                    self.shade(radius, fan, &half, halvings + 1);
                }
            }
            return;
        }
        let span = |end| fan.span(end, size).or_else(|| fan.span(end, 0.0)).filter(|[r, l]| r <= l);
        if near > fan.turn.radius.abs()
            && let (Some(one), Some(other)) = (span(a), span(b))
        {
            let [right, left] = [lesser(one[0], other[0]), greater(one[1], other[1])];
            // What seems to span half a turn or more really lies behind.
            let slopes = [right, left].map(slope_of);
            if left - right < 2.0
                && self.open.iter().any(|span| slopes[0] < span[1] && slopes[1] > span[0])
            {
                let far = greater((a - from).length(), (b - from).length()) + size;
                self.wait(far, 0, Task::Shadow(slopes));
            }
        }
    }
}
