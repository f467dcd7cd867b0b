//! Routed crowds, against the crowd that only avoids; and what a door and a large map cost.

use impel::forces::{AvoidBodies, Navigate};
use impel::{Body, Random, Settings, Tiles, Vector, Wall, WallId, World2};

use crate::{CROWD, Result, best_of, seconds};

/// The town has this many blocks along each side, with a house of four segments on each.
const BLOCKS: u16 = 50;
const BLOCK: f32 = 7.0;
const SIDE: f32 = BLOCKS as f32 * BLOCK;
const RADII: [f32; 3] = [0.2, 0.25, 0.3];
/// Steps after which a crowd is under way.
const SETTING_OUT: usize = 30;
/// Steps after a door shuts in which its cost is counted: two seconds.
const AFTERMATH: usize = 60;

pub(crate) fn run() -> Result<()> {
    routed("100,000 with ten goals", 100_000, 10)?;
    routed("1,000 with a goal each", 1000, 1000)?;
    large_map()
}

/// Walkers among 10,000 segments, and a house in the middle that is switched off.
fn town(walkers: usize, goals: usize) -> Result<(World2, WallId)> {
    let (mut world, mut random) =
        (World2::with_settings(Settings::new().rate(30.0))?, Random::new(1));
    let mut houses = Vec::new();
    for (x, y) in (0..BLOCKS).flat_map(|y| (0..BLOCKS).map(move |x| (x, y))) {
        let [inset, size] = [(); 2].map(|()| Vector::from_fn(|_| random.between(1.0, 3.0)));
        let corner = Vector::new([x, y].map(f32::from)) * BLOCK + inset;
        houses.push(world.add_wall(Wall::boxed(corner, corner + size))?);
    }
    let is_free =
        |place: &Vector<2>| world.nearest_wall(*place).is_some_and(|it| it.distance > 0.4);
    let mut anywhere =
        std::iter::repeat_with(|| Vector::from_fn(|_| random.between(0.0, SIDE))).filter(is_free);
    let goals: Vec<_> = anywhere.by_ref().take(goals).collect();
    // A fifth of the lattice falls on houses.
    let across = (1.25 * walkers as f32).sqrt().ceil() as usize;
    let lattice = (0..).map(|at| Vector::new([at % across, at / across].map(|it| it as f32)));
    let places: Vec<_> =
        lattice.map(|place| place * (SIDE / across as f32)).filter(is_free).take(walkers).collect();
    for (at, place) in places.into_iter().enumerate() {
        let body = Body::at(place).radius(RADII[at % 3]).max_speed(1.4).max_force(10.0);
        world.add_body(body.goal(goals[at % goals.len()]))?;
    }
    let door = houses[usize::from(BLOCKS * (BLOCKS + 1) / 2)];
    world.edit_wall(door, |wall| wall.enabled(false))?;
    world.add_force(Navigate::own_goal())?;
    world.add_force(AvoidBodies::new())?;
    Ok((world, door))
}

/// The seconds that each of some steps takes, on average.
fn step(world: &mut World2, steps: usize) -> Result<f64> {
    let (time, outcome) = seconds(|| (0..steps).try_for_each(|_| world.step()));
    outcome?;
    Ok(time / steps as f64)
}

fn routed(name: &str, walkers: usize, goals: usize) -> Result<()> {
    let (crowd, (mut world, door)) = (CROWD.load()?, town(walkers, goals)?);
    let first = step(&mut world, 1)?;
    step(&mut world, SETTING_OUT)?;
    let [plain, routed] = best_of(3, || {
        Ok([step(&mut crowd.clone(), CROWD.steps)?, step(&mut world, CROWD.steps)?])
    })?;
    let [plain_each, each] =
        [plain / crowd.body_count() as f64, routed / walkers as f64].map(|time| time * 1e9);
    println!(
        "  {name}: {each:.0} ns an agent, the plain crowd {plain_each:.0}: {:.2}×; the first step {first:.1} s",
        each / plain_each
    );
    world.edit_wall(door, |wall| wall.enabled(true))?;
    let [shutting, after] = [step(&mut world, 1)?, step(&mut world, AFTERMATH)?];
    println!(
        "    the step in which a door shuts: {:.1} ms, or {:.1} steps; the next {AFTERMATH}: {:.2} each",
        shutting * 1e3,
        shutting / routed,
        after / routed
    );
    Ok(())
}

/// A map of rooms that are seven tiles square, with a door at random in each wall.
fn large_map() -> Result<()> {
    const TILES: u64 = 512;
    let tile = |x: u64, y: u64| {
        let door = |wall: u64| 1 + Random::new(wall).fork(x / 8).fork(y / 8).bits() % 7;
        let is_solid =
            (x.is_multiple_of(8) && y % 8 != door(0)) || (y.is_multiple_of(8) && x % 8 != door(1));
        if is_solid { '#' } else { '.' }
    };
    let text: String =
        (0..TILES).flat_map(|y| (0..TILES).map(move |x| tile(x, y)).chain(['\n'])).collect();
    let mut world = World2::new();
    let (load, added) = seconds(|| {
        world.add_wall(Wall::drawing(Tiles::parse(&text)?.outlines([0.0, 0.0], 1.0)?).closed(true))
    });
    added?;
    let ask = |from: [f32; 2]| seconds(|| world.route(from, [508.0, -508.0], 0.3));
    let [(first, route), (second, _)] = [[4.0, -4.0], [12.0, -20.0]].map(ask);
    println!(
        "  {TILES} by {TILES} tiles: {:.0} ms to load, {:.0} for a route {:.0} long, {:.2} for another to its goal",
        load * 1e3,
        first * 1e3,
        route?.length(),
        second * 1e3
    );
    Ok(())
}
