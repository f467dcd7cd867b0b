//! The two workloads of discs, described so that a rigid-body engine can build them.

use impel::World2;
use impel_bench::{BALLS, PILE, Result, Workload};

use crate::{box2d, rapier};

pub type Point = [f32; 2];

/// Frictionless discs among fixed segments.
pub struct Discs {
    /// Each one's position and velocity.
    pub starts: Vec<(Point, Point)>,
    pub radius: f32,
    pub restitution: f32,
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
        collide: false,
        gravity: [0.0; 2],
        segments,
        steps,
    };
    compare(BALLS, &world, &discs, [100.0, 100.0])
}

pub fn pile() -> Result<()> {
    let world = PILE.load()?;
    let corners = [[0.0, 0.0], [212.0, 0.0], [212.0, 200.0], [0.0, 200.0]];
    let segments = (0..4).map(|side| [corners[side], corners[(side + 1) % 4]]).collect();
    let (starts, steps) = (starts(&world), PILE.steps);
    let discs = Discs {
        starts,
        radius: 0.5,
        restitution: 0.0,
        collide: true,
        gravity: [0.0, -10.0],
        segments,
        steps,
    };
    compare(PILE, &world, &discs, corners[2])
}

/// Races each peer, and shows that all three ended in much the same state.
fn compare(workload: Workload, world: &World2, discs: &Discs, corner: Point) -> Result<()> {
    let describe = |name: &str, ends: &[Point]| {
        let is_inside = |end: &&Point| (0..2).all(|axis| (0.0..=corner[axis]).contains(&end[axis]));
        let heights: Vec<_> = ends.iter().filter(is_inside).map(|end| f64::from(end[1])).collect();
        let mean = heights.iter().sum::<f64>() / heights.len() as f64;
        println!(
            "    {name} ends with {} outside the box, at a mean height of {mean:.1}",
            ends.len() - heights.len()
        );
    };
    for (name, peer) in
        [("Rapier", rapier::run as fn(&Discs) -> Result<Outcome>), ("Box2D", box2d::run)]
    {
        let mut ends = Vec::new();
        crate::race(workload, world, name, 1, || {
            let time;
            (time, ends) = peer(discs)?;
            Ok(time)
        })?;
        describe(name, &ends);
    }
    let mut world = world.clone();
    (0..workload.steps).try_for_each(|_| world.step())?;
    describe("impel", &starts(&world).into_iter().map(|(end, _)| end).collect::<Vec<_>>());
    Ok(())
}
