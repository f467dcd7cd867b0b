//! The tests of the RiMEA guideline for evacuation analysis, version 3, that need only one floor.
//!
//! Test 4 is the curve in `corridor`. The plans follow the guideline's, but are drawn here.

use impel::{Body, Random};

use super::{Building, FREE_SPEED};
use crate::Result;

/// Adults' speeds are spread evenly over this many metres a second each way, which gives the standard
/// deviation of 0.26 that Weidmann found.
const SPREAD: f32 = 0.45;

pub(super) fn run() -> Result<()> {
    steady_speed()?;
    corner()?;
    large_room()?;
    assigned_exits()?;
    choice_of_exit()?;
    two_bottlenecks()
}

fn adults() -> impl FnMut(Body<2>) -> Body<2> {
    let mut random = Random::new(1);
    move |body| body.max_speed(random.between(FREE_SPEED - SPREAD, FREE_SPEED + SPREAD))
}

fn last(times: &[Vec<f64>]) -> f64 {
    times.iter().flatten().copied().fold(0.0, f64::max)
}

fn steady_speed() -> Result<()> {
    let mut building = Building::new();
    building.wall(&[[40.0, 0.0], [0.0, 0.0], [0.0, 2.0], [40.0, 2.0]])?;
    building.exit([[40.0, 0.0], [40.0, 2.0]], [45.0, 1.0])?;
    building.fill([0.0, 0.0], [0.6, 2.0], [1, 1], |body| body.max_speed(1.33))?;
    println!("  RiMEA 1: 40 m at 1.33 m/s take {:.1} s", last(&building.evacuate()?));
    Ok(())
}

fn corner() -> Result<()> {
    let mut building = Building::new();
    building.wall(&[
        [12.0, 12.0],
        [12.0, 0.0],
        [0.0, 0.0],
        [0.0, 2.0],
        [10.0, 2.0],
        [10.0, 12.0],
    ])?;
    building.exit([[10.0, 12.0], [12.0, 12.0]], [11.0, 17.0])?;
    building.fill([0.0, 0.0], [6.0, 2.0], [10, 2], adults())?;
    let times = building.evacuate()?;
    println!(
        "  RiMEA 6: {} round a corner in {:.1} s, and none touch a wall",
        times[0].len(),
        last(&times)
    );
    Ok(())
}

/// A hall of 30 by 20 m with 1,000 people, and doors of 1 m at some places along each long side.
fn hall(north: &[f32], south: &[f32]) -> Result<Building> {
    let mut building = Building::new();
    for x in [0.0, 30.0] {
        building.wall(&[[x, 0.0], [x, 20.0]])?;
    }
    for (doors, y, outside) in [(north, 20.0, 24.0), (south, 0.0, -4.0)] {
        let mut from = 0.0;
        for &x in doors {
            building.wall(&[[from, y], [x, y]])?;
            building.exit([[x, y], [x + 1.0, y]], [x + 0.5, outside])?;
            from = x + 1.0;
        }
        building.wall(&[[from, y], [30.0, y]])?;
    }
    Ok(building)
}

fn large_room() -> Result<()> {
    const DOORS: [f32; 2] = [7.0, 22.0];
    let mut times = [0.0; 2];
    for (time, north) in times.iter_mut().zip([&DOORS[..], &[]]) {
        let mut building = hall(north, &DOORS)?;
        building.fill([2.0, 2.0], [28.0, 18.0], [40, 25], adults())?;
        *time = last(&building.evacuate()?);
    }
    let [four, two] = times;
    println!(
        "  RiMEA 9: 1,000 leave by four doors in {four:.0} s, and by two in {two:.0}: {:.2}×",
        two / four
    );
    Ok(())
}

/// Twelve rooms along a corridor. Those in the last four use its east end, and the rest its west end,
/// though for some the other is nearer.
fn assigned_exits() -> Result<()> {
    const ENDS: [[f32; 2]; 2] = [[-5.0, 0.0], [23.0, 0.0]];
    let mut building = Building::new();
    building.line([[0.0, -0.6], [0.0, 0.6]])?;
    building.line([[18.0, -0.6], [18.0, 0.6]])?;
    for (room, side) in (0..6_u8).flat_map(|room| [(room, 1.0), (room, -1.0)]) {
        let (x, near, far) = (3.0 * f32::from(room), 0.6 * side, 5.6 * side);
        let outline = [
            [x + 1.0, near],
            [x, near],
            [x, far],
            [x + 3.0, far],
            [x + 3.0, near],
            [x + 1.9, near],
        ];
        building.wall(&outline)?;
        let goal = ENDS[usize::from(room >= 4)];
        building.fill([x, near], [x + 3.0, far], [2, 1], |body| body.goal(goal))?;
    }
    let times = building.evacuate()?;
    println!(
        "  RiMEA 10: of 16 and 8 who are given each exit, {} and {} take it",
        times[0].len(),
        times[1].len()
    );
    Ok(())
}

fn choice_of_exit() -> Result<()> {
    let mut building = hall(&[22.0, 27.0], &[])?;
    building.fill([0.0, 0.0], [14.0, 20.0], [25, 40], adults())?;
    let times = building.evacuate()?;
    let [near, far] = [0, 1].map(|exit| times[exit].len());
    let [first, second] = [0, 1].map(|exit| times[exit][0]);
    println!(
        "  RiMEA 11: {near} take the nearer exit from {first:.0} s on, and {far} the further from {second:.0} s"
    );
    Ok(())
}

/// Two rooms of 10 by 10 m, with a passage of 5 by 1 m between them and a door of 1 m at the end.
fn two_bottlenecks() -> Result<()> {
    let mut building = Building::new();
    let half = [
        [0.0, 0.0],
        [0.0, 5.0],
        [10.0, 5.0],
        [10.0, 0.5],
        [15.0, 0.5],
        [15.0, 5.0],
        [25.0, 5.0],
        [25.0, 0.5],
    ];
    building.wall(&half)?;
    building.wall(&half.map(|[x, y]| [x, -y]))?;
    building.line([[15.0, -0.5], [15.0, 0.5]])?;
    building.exit([[25.0, -0.5], [25.0, 0.5]], [30.0, 0.0])?;
    building.fill([0.0, -5.0], [5.0, 5.0], [10, 15], adults())?;
    let times = building.evacuate()?;
    let [entered, left] = [0, 1].map(|line| times[line].iter().sum::<f64>() / 150.0);
    println!(
        "  RiMEA 12: 150 leave in {:.0} s, and cross the second room's 10 m in {:.1} s on average",
        last(&times),
        left - entered
    );
    Ok(())
}
