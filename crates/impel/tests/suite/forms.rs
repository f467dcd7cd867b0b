//! A swarm takes a shape: evenly, and by short paths.

use impel::forces::Form;
use impel::{Body, Random, Vector, World, World2};

use crate::support::{assert_near, run};

const SQUARE: [[f32; 2]; 4] = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];

fn swarm<const D: usize>(count: usize, form: Form<D>) -> World<D> {
    let (mut world, mut random) = (World::new(), Random::new(7));
    for _ in 0..count {
        world.add_body(Body::at(random.in_ball() * 20.0).max_speed(40.0)).unwrap();
    }
    world.add_force(form).unwrap();
    world
}

fn places<const D: usize>(world: &World<D>) -> Vec<Vector<D>> {
    world.bodies().map(|body| body.position()).collect()
}

fn settled<const D: usize>(mut world: World<D>) -> Vec<Vector<D>> {
    run(&mut world, 120);
    places(&world)
}

#[test]
fn a_polygon_is_filled_evenly_in_3d_too() {
    let places = settled(swarm::<3>(400, Form::polygon(SQUARE).offset([0.0, 0.0, 2.0])));
    let mut counts = [0; 25];
    for place in &places {
        assert_near(place.z(), 2.0, 1e-3);
        assert!((0..2).all(|axis| (0.0..10.0).contains(&place[axis])));
        counts[(place.x() / 2.0) as usize + 5 * (place.y() / 2.0) as usize] += 1;
        // A square lattice would leave 0.5.
        assert_eq!(places.iter().filter(|other| (**other - *place).length() < 0.25).count(), 1);
    }
    assert!(counts.iter().all(|count| (12..=20).contains(count)), "{counts:?}");
}

#[test]
fn a_line_inside_another_is_a_hole() {
    let hole = SQUARE.map(|corner| corner.map(|part| 3.0 + 0.4 * part));
    let places = settled(swarm::<2>(200, Form::drawing([SQUARE, hole]).fill(true)));
    let from_middle = |place: &Vector<2>| (place.x() - 5.0).abs().max((place.y() - 5.0).abs());
    assert!(places.iter().all(|place| (1.999..5.001).contains(&from_middle(place))));
}

#[test]
fn capitals_are_as_high_as_the_scale() {
    let places = settled(swarm::<2>(200, Form::words("HI").scale(6.0).fill(false)));
    assert_near(places.iter().fold(0.0_f32, |top, place| top.max(place.y().abs())), 3.0, 0.15);
}

/// The least sum of squared distances over all matchings.
fn shortest(from: &[Vector<2>], to: &[Vector<2>]) -> f64 {
    let cost = |body: usize, place: usize| f64::from((from[body] - to[place]).length_squared());
    // An auction: with bids that rise by `step`, the sum ends within `step` a body of the least.
    let (step, mut prices, mut owners) = (0.01, vec![0.0; to.len()], vec![None; to.len()]);
    let mut waiting = Vec::from_iter(0..from.len());
    while let Some(body) = waiting.pop() {
        let (mut best, mut second) = ((f64::INFINITY, 0), f64::INFINITY);
        for place in 0..to.len() {
            let offer = cost(body, place) + prices[place];
            second = second.min(offer.max(best.0));
            best = if offer < best.0 { (offer, place) } else { best };
        }
        prices[best.1] += second - best.0 + step;
        waiting.extend(owners[best.1].replace(body));
    }
    owners.iter().enumerate().map(|(place, body)| cost(body.unwrap(), place)).sum()
}

#[test]
fn paths_are_within_a_few_percent_of_the_shortest() {
    let world = swarm::<2>(80, Form::words("go").scale(15.0));
    let (from, to) = (places(&world), settled(world));
    let taken: f32 = from.iter().zip(&to).map(|(from, to)| (*to - *from).length_squared()).sum();
    let excess = (f64::from(taken) / shortest(&from, &to)).sqrt();
    assert!(excess < 1.03, "{excess}");
}

#[test]
fn the_rest_close_up_when_bodies_go() {
    let mut world: World2 = swarm(8, Form::polygon([[0.0, 0.0], [8.0, 0.0]]));
    run(&mut world, 60);
    let gone = Vec::from_iter(world.bodies().map(|body| body.id()).take(4));
    gone.into_iter().for_each(|id| world.remove_body(id).unwrap());
    let mut xs = Vec::from_iter(settled(world).iter().map(|place| place.x().round() as i32));
    xs.sort();
    assert_eq!(xs, [1, 3, 5, 7]);
}

#[test]
fn shapes_that_overlap_are_filled_as_one() {
    let shifted = SQUARE.map(|corner| corner.map(|part| part + 5.0));
    let places = settled(swarm::<2>(350, Form::drawing([SQUARE, shifted]).fill(true)));
    let shared =
        places.iter().filter(|place| (0..2).all(|axis| (5.0..10.0).contains(&place[axis])));
    // The overlap is 25 of an area of 175.
    assert_near(shared.count() as f64, 50.0, 8.0);
}
