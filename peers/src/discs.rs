//! The workloads of discs, described so that a rigid-body engine can build them.

use impel::World2;
use impel_bench::{BALLS, PILE, Result, SAND, Workload};

use crate::{Point, box2d, finished, pairs, positions, rapier};

/// Discs among fixed segments.
pub struct Discs {
    /// Each one's position and velocity.
    pub starts: Vec<(Point, Point)>,
    pub radius: f32,
    pub restitution: f32,
    /// Between two discs, and between a disc and a segment.
    pub friction: f32,
    /// Whether they meet one another.
    pub collide: bool,
    pub gravity: Point,
    pub segments: Vec<[Point; 2]>,
    pub steps: usize,
}

/// The seconds that the steps took, and where the discs ended.
pub type Outcome = (f64, Vec<Point>);

fn starts(world: &World2) -> Vec<(Point, Point)> {
    world.bodies().map(|body| (body.position().into(), body.velocity().into())).collect()
}

pub fn balls() -> Result<()> {
    let world = BALLS.load()?;
    let mut segments = Vec::new();
    for path in world.walls().flat_map(|wall| wall.paths()) {
        let points: Vec<Point> = path.map(Into::into).collect();
        segments.extend(points.windows(2).map(|ends| [ends[0], ends[1]]));
    }
    let (starts, steps) = (starts(&world), BALLS.steps);
    let discs = Discs {
        starts,
        radius: 0.1,
        restitution: 1.0,
        friction: 0.0,
        collide: false,
        gravity: [0.0; 2],
        segments,
        steps,
    };
    compare(BALLS, &world, &discs, [100.0, 100.0])
}

pub fn pile() -> Result<()> {
    heap(PILE, 0.0)
}

pub fn sand() -> Result<()> {
    heap(SAND, 0.5)
}

fn heap(workload: Workload, friction: f32) -> Result<()> {
    let world = workload.load()?;
    let corners = [[0.0, 0.0], [212.0, 0.0], [212.0, 200.0], [0.0, 200.0]];
    let segments = (0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect();
    let (starts, steps) = (starts(&world), workload.steps);
    let discs = Discs {
        starts,
        radius: 0.5,
        restitution: 0.0,
        friction,
        collide: true,
        gravity: [0.0, -10.0],
        segments,
        steps,
    };
    compare(workload, &world, &discs, corners[2])
}

/// Races each peer, and shows that all three ended in much the same state.
fn compare(workload: Workload, world: &World2, discs: &Discs, corner: Point) -> Result<()> {
    for (name, peer) in
        [("Rapier", rapier::run as fn(&Discs) -> Result<Outcome>), ("Box2D", box2d::run)]
    {
        let mut ends = Vec::new();
        crate::race(workload, world, name, 1, || {
            let time;
            (time, ends) = peer(discs)?;
            Ok(time)
        })?;
        describe(name, &ends, discs, corner);
    }
    describe("impel", &positions(&finished(workload, world)?), discs, corner);
    Ok(())
}

fn describe(name: &str, ends: &[Point], discs: &Discs, corner: Point) {
    let is_inside = |end: &&Point| (0..2).all(|axis| (0.0..=corner[axis]).contains(&end[axis]));
    let heights: Vec<_> = ends.iter().filter(is_inside).map(|end| f64::from(end[1])).collect();
    let mean = heights.iter().sum::<f64>() / heights.len() as f64;
    println!(
        "    {name} ends with {} outside the box, at a mean height of {mean:.1}",
        ends.len() - heights.len()
    );
    if discs.collide {
        let diameter = 2.0 * discs.radius;
        let overlaps: Vec<_> =
            pairs::within(diameter, ends).iter().map(|pair| 100.0 * (1.0 - pair.share)).collect();
        let count = overlaps.len();
        let deepest = overlaps.iter().copied().fold(0.0, f64::max);
        let mean = overlaps.iter().sum::<f64>() / count.max(1) as f64;
        println!(
            "      {count} overlaps, of {mean:.2}% of a diameter on average and {deepest:.1}% at most"
        );
    }
}
