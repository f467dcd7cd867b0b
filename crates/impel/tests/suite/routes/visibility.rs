//! A plain visibility graph, which shares no code with the engine. Each corner is grown to a polygon,
//! and every line between two vertices is tried against every wall.

use std::f64::consts::{PI, TAU};

use impel::{Vector, WallShape, World2};

type Point = [f64; 2];

/// The sides of a corner's polygon, which is at most 0.9% wider than its circle.
const SIDES: u8 = 24;

/// Each segment's ends, and its thickness.
pub struct Plain(Vec<(Point, Point, f64)>);

fn wide(point: Vector<2>) -> Point {
    point.to_array().map(f64::from)
}

fn distance(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

fn to_segment(point: Point, a: Point, b: Point) -> f64 {
    let along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1]);
    let share = (along / (distance(a, b) * distance(a, b)).max(1e-300)).clamp(0.0, 1.0);
    distance(point, [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share))
}

fn is_left(a: Point, b: Point, point: Point) -> bool {
    (b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0]) + 1e-12
}

impl Plain {
    pub fn of(world: &World2) -> Self {
        let mut segments = Vec::new();
        for wall in world.walls() {
            if let WallShape::Round { center, radius } = wall.shape() {
                segments.push((wide(center), wide(center), radius.into()));
            }
            for path in wall.paths().map(|path| path.map(wide)) {
                segments.extend(path.clone().zip(path.skip(1)).map(|(a, b)| (a, b, 0.0)));
            }
        }
        Self(segments)
    }

    fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        self.0.iter().all(|&(a, b, thickness)| {
            let crosses = is_left(a, b, from) != is_left(a, b, to)
                && is_left(from, to, a) != is_left(from, to, b);
            let gaps = [(a, from, to), (b, from, to), (from, a, b), (to, a, b)];
            !crosses
                && gaps.iter().all(|&(point, a, b)| to_segment(point, a, b) >= radius + thickness)
        })
    }

    /// Whether a disc can follow a line. An arc that is drawn as a line cuts 0.5% into its circle.
    pub fn admits(&self, points: &[Vector<2>], radius: f32) -> bool {
        let thinner =
            Self(self.0.iter().map(|&(a, b, thickness)| (a, b, 0.99 * thickness)).collect());
        points
            .windows(2)
            .all(|it| thinner.is_clear(wide(it[0]), wide(it[1]), 0.99 * f64::from(radius)))
    }

    /// The length of the shortest way, by A*.
    pub fn shortest(&self, from: Vector<2>, to: Vector<2>, radius: f32) -> Option<f32> {
        let radius = f64::from(radius);
        let mut nodes = vec![wide(from), wide(to)];
        for &(a, b, thickness) in &self.0 {
            let size = 1.000_001 * (radius + thickness) / libm::cos(PI / f64::from(SIDES));
            for (center, side) in
                [a, b].into_iter().flat_map(|end| (0..SIDES).map(move |it| (end, it)))
            {
                let (sin, cos) = libm::sincos(TAU * (f64::from(side) + 0.5) / f64::from(SIDES));
                let node = [center[0] + size * cos, center[1] + size * sin];
                if !nodes.contains(&node) && self.is_clear(node, node, radius) {
                    nodes.push(node);
                }
            }
        }
        let mut costs = vec![f64::INFINITY; nodes.len()];
        let mut open: Vec<usize> = (0..nodes.len()).collect();
        costs[0] = 0.0;
        loop {
            let total = |&at: &usize| costs[open[at]] + distance(nodes[open[at]], nodes[1]);
            let best = (0..open.len()).min_by(|a, b| total(a).total_cmp(&total(b)))?;
            let best = open.swap_remove(best);
            if best == 1 || costs[best].is_infinite() {
                return costs[best].is_finite().then_some(costs[best] as f32);
            }
            for &other in &open {
                let cost = costs[best] + distance(nodes[best], nodes[other]);
                if cost < costs[other] && self.is_clear(nodes[best], nodes[other], radius) {
                    costs[other] = cost;
                }
            }
        }
    }
}
