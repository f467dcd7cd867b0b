//! Random floor plans, and what the tests of routes share.

use impel::{Body, Event, Random, Tiles, Vector, Wall, World2};

/// The side of a plan.
pub const SIDE: f32 = 24.0;

pub fn point(random: &mut Random) -> Vector<2> {
    Vector::from_fn(|_| random.between(0.0, SIDE))
}

/// A line, a bent line, a disc or a turned box, which may cross any other.
pub fn random_wall(random: &mut Random) -> Wall<2> {
    let at = point(random);
    match random.bits() % 4 {
        0 => Wall::polyline([at, at + random.direction() * random.between(2.0, 14.0)]),
        1 => Wall::polyline([at + random.in_ball() * 7.0, at, at + random.in_ball() * 7.0]),
        2 => Wall::round(at, random.between(0.1, 2.5)),
        _ => {
            Wall::boxed(at, at + Vector::from_fn(|_| random.between(0.3, 4.0))).angle(random.unit())
        }
    }
}

/// Every third plan is of tiles, which are full of ties and straight lines.
pub fn random_plan(seed: u64) -> Vec<Wall<2>> {
    let mut random = Random::new(seed);
    if !seed.is_multiple_of(3) {
        return (0..8 + seed % 20).map(|_| random_wall(&mut random)).collect();
    }
    let mut row = |_| (0..12).map(|_| if random.unit() < 0.25 { '#' } else { '.' }).collect();
    let rows: Vec<String> = (0..12).map(&mut row).collect();
    vec![tiled(&rows.join("\n"), [0.0, SIDE], 2.0)]
}

pub fn tiled(rows: &str, offset: [f32; 2], scale: f64) -> Wall<2> {
    Wall::drawing(Tiles::parse(rows).unwrap().outlines(offset, scale).unwrap()).closed(true)
}

pub fn world_of(walls: impl IntoIterator<Item = Wall<2>>) -> World2 {
    let mut world = World2::new();
    for wall in walls {
        world.add_wall(wall).unwrap();
    }
    world
}

pub fn lines(lines: &[&[[f32; 2]]]) -> World2 {
    world_of(lines.iter().map(|line| Wall::polyline(line.iter().copied())))
}

/// A place at which a disc touches no wall.
pub fn free_point(world: &World2, radius: f32, random: &mut Random) -> Vector<2> {
    let is_free =
        |&at: &Vector<2>| world.nearest_wall(at).is_none_or(|it| it.distance > 1.1 * radius);
    std::iter::repeat_with(|| point(random)).find(is_free).unwrap()
}

pub fn walker(at: impl Into<Vector<2>>, radius: f32) -> Body<2> {
    Body::at(at).radius(radius).max_speed(3.0).max_force(12.0).group("walkers")
}

/// Runs, and gives all that happened.
pub fn run(world: &mut World2, seconds: f32) -> Vec<Event<2>> {
    let mut events = Vec::new();
    for _ in 0..(f64::from(seconds) * world.rate()).round() as usize {
        world.step().unwrap();
        events.extend_from_slice(world.events());
    }
    events
}

/// How many arrivals, reports of no route, and hits there are.
pub fn tally(events: &[Event<2>]) -> [usize; 3] {
    let count = |is: fn(&Event<2>) -> bool| events.iter().filter(|event| is(event)).count();
    [
        count(|event| matches!(event, Event::Arrive(_))),
        count(|event| matches!(event, Event::Unreachable(_))),
        count(|event| matches!(event, Event::Hit(_))),
    ]
}
