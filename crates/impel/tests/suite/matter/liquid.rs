use std::f32::consts::TAU;

use impel::forces::Fluid;
use impel::{Body, Bounds, BoundsKind, Force, Random, Region, Vector, Wall, World, World2};

use super::{G, add_box, dead, fastest, mean, with_gravity};
use crate::support::{assert_near, position, run};

pub(super) const SPACING: f32 = 0.2;

/// A block of liquid from a corner, with so many bodies along each axis.
pub(super) fn add_block<const D: usize>(
    world: &mut World<D>,
    corner: [f32; D],
    counts: [usize; D],
    body: &Body<D>,
) {
    for index in 0..counts.iter().product() {
        let along = |axis: usize| index / counts[..axis].iter().product::<usize>() % counts[axis];
        let place = Vector::from_fn(|axis| corner[axis] + (along(axis) as f32 + 0.5) * SPACING);
        world.add_body(body.clone().position(place)).unwrap();
    }
}

fn tank<const D: usize>(size: [f32; D], counts: [usize; D], fluid: Fluid) -> World<D> {
    let mut world = with_gravity();
    world.set_bounds(Bounds::new(BoundsKind::Clamp, Region::boxed([0.0; D], size))).unwrap();
    world.declare("water");
    add_block(&mut world, [0.0; D], counts, &Body::new().group("water"));
    world.add_force(fluid.on("water")).unwrap();
    world
}

fn mean_height<const D: usize>(world: &World<D>, group: &str) -> f32 {
    mean(world.bodies_in(group).map(|body| body.position().y()))
}

#[test]
fn it_finds_its_level_under_a_wall_and_keeps_its_volume() {
    let mut world = tank([8.0, 20.0], [20, 20], Fluid::new(SPACING));
    world.add_wall(Wall::polyline([[4.0, 1.0], [4.0, 20.0]])).unwrap();
    run(&mut world, 1500);
    assert_near(mean(world.bodies().map(|body| f32::from(body.position().x() < 4.0))), 0.5, 0.03);
    assert_near(mean_height(&world, "water"), 1.0, 0.05);
    assert!(fastest(&world) < 0.1);
}

#[test]
fn it_keeps_its_volume_in_3d_and_at_any_depth() {
    let mut world = tank([3.2, 9.0, 1.6], [8, 12, 8], Fluid::new(SPACING));
    run(&mut world, 400);
    assert_near(mean_height(&world, "water"), 0.6, 0.03);

    let mut world = tank([3.0, 40.0], [15, 100], Fluid::new(SPACING));
    run(&mut world, 120);
    assert_near(mean_height(&world, "water"), 10.0, 0.25);
}

/// Martin and Moyce: a column twice as high as its width `a` spreads to about `2.3 a` when `t √(2 g / a)` is 2.
#[test]
fn a_dam_breaks_at_the_measured_pace() {
    let mut world = tank([16.0, 40.0], [20, 40], Fluid::new(SPACING));
    run(&mut world, 54);
    let mut places = Vec::from_iter(world.bodies().map(|body| body.position().x()));
    places.sort_by(f32::total_cmp);
    assert_near(places[places.len() - 8] / 4.0, 2.3, 0.2);
}

/// Archimedes: the share that is under the surface is the ratio of the densities.
#[test]
fn it_floats_what_is_lighter_and_lets_the_rest_sink() {
    for density in [0.1, 0.5, 0.8, 1.4] {
        let mut world = tank([6.0, 9.0], [30, 12], Fluid::new(SPACING));
        let raft = add_box(
            &mut world,
            [3.0, 3.0],
            [2.0, 1.0],
            dead().mass(density * 2.0 / (SPACING * SPACING)),
        );
        run(&mut world, 480);
        let heights = (0..120).map(|_| world.step().map(|()| position(&world, raft).y()).unwrap());
        let floating = 2.4 + density * 2.0 / 6.0 + 0.5 - density;
        // What has sunk lies on the floor, or on a film up to two bodies thick.
        assert_near(
            mean(heights),
            if density < 1.0 { floating } else { 0.5 + SPACING },
            if density < 1.0 { 0.1 } else { 1.3 * f64::from(SPACING) },
        );
    }
}

#[test]
fn a_crate_on_the_floor_floats_up_when_water_is_poured_over_it() {
    for (density, floats) in [(0.1, true), (0.7, true), (1.5, false)] {
        let mut world = tank([4.0, 9.0], [0, 0], Fluid::new(SPACING));
        let id =
            add_box(&mut world, [2.0, 0.5], [1.0, 1.0], dead().mass(density / (SPACING * SPACING)));
        add_block(&mut world, [0.0, 1.2], [20, 14], &Body::new().group("water"));
        run(&mut world, 600);
        assert_eq!(position(&world, id).y() > 2.0, floats, "at {density}");
    }
}

#[test]
fn a_very_light_crate_floats_calmly_in_a_narrow_tank() {
    for mass in [0.01, 0.3, 1.0] {
        let mut world = tank([2.0, 50.0], [10, 10], Fluid::new(SPACING));
        let id = add_box(&mut world, [1.0, 2.6], [1.0, 1.0], dead().mass(mass));
        for _ in 0..900 {
            world.step().unwrap();
            assert!(position(&world, id).y() < 2.8, "at a mass of {mass}");
        }
    }
}

#[test]
fn oil_rises_through_water() {
    let mut world = tank([4.0, 9.0], [0, 0], Fluid::new(SPACING).viscosity(0.0));
    add_block(&mut world, [0.0, 0.0], [20, 8], &Body::new().group("oil").mass(0.5));
    add_block(&mut world, [0.0, 1.6], [20, 8], &Body::new().group("water"));
    world.add_force(Fluid::new(SPACING).viscosity(0.02).on("oil")).unwrap();
    run(&mut world, 900);
    // It is -1.6 at first, 0 if they mix, and 1.6 if they part cleanly.
    assert!(mean_height(&world, "oil") - mean_height(&world, "water") > 1.0);
}

/// A wave of shear dies away at the rate `ν k²`. On a square grid, that comes out a quarter low.
#[test]
fn viscosity_stills_a_shear_at_its_own_rate() {
    for (viscosity, steps) in [(1.0, 30), (10.0, 6)] {
        let mut world = World2::new();
        world
            .set_bounds(Bounds::new(BoundsKind::Wrap, Region::boxed([0.0, 0.0], [4.0, 8.0])))
            .unwrap();
        add_block(&mut world, [0.0, 0.0], [20, 40], &Body::new());
        let wave = |place: Vector<2>| libm::sinf(TAU * place.y() / 8.0);
        for (id, place) in Vec::from_iter(world.bodies().map(|body| (body.id(), body.position()))) {
            world.set_velocity(id, [0.5 * wave(place), 0.0]).unwrap();
        }
        world.add_force(Fluid::new(SPACING).viscosity(viscosity)).unwrap();
        run(&mut world, steps);
        let left =
            4.0 * mean(world.bodies().map(|body| body.velocity().x() * wave(body.position())));
        let rate = -libm::logf(left) / (steps as f32 / 60.0);
        assert_near(rate / (viscosity * (TAU / 8.0) * (TAU / 8.0)), 1.0, 0.3);
    }
}

/// A wide puddle that does not wet its floor is `2 √(σ / ρ g)` deep.
#[test]
fn surface_tension_gives_a_puddle_its_depth() {
    let mut world: World2 = super::on_ground(0.0);
    add_block(&mut world, [-6.0, 0.0], [60, 10], &Body::new());
    world.add_force(Fluid::new(SPACING).tension(200.0).viscosity(0.5)).unwrap();
    run(&mut world, 600);
    let in_the_middle = world.bodies().filter(|body| body.position().x().abs() < 2.0).count();
    let depth = in_the_middle as f32 * SPACING * SPACING / 4.0;
    assert_near(depth / (2.0 * (200.0 * SPACING * SPACING / G).sqrt()), 1.0, 0.12);
}

#[test]
fn bodies_that_start_on_top_of_each_other_spread_and_do_not_explode() {
    let mut world = tank([8.0, 60.0], [0, 0], Fluid::new(SPACING));
    let mut random = Random::new(1);
    for _ in 0..400 {
        world
            .add_body(Body::at(Vector::from([4.0, 1.0]) + random.in_ball() * 0.7).group("water"))
            .unwrap();
    }
    for _ in 0..600 {
        world.step().unwrap();
        assert!(world.bodies().all(|body| body.position().y() < 8.0));
    }
    assert_near(mean_height(&world, "water"), 1.0, 0.1);
}

#[test]
fn explain_shows_the_pressure_that_holds_it_up() {
    let mut world = tank([2.0, 9.0], [10, 15], Fluid::new(SPACING).viscosity(0.1));
    run(&mut world, 600);
    let explanation = world.explain().unwrap();
    let is_inner = |place: Vector<2>| place.y() > 0.3 && (place.x() - 1.0).abs() < 0.7;
    let inner = world.bodies().filter(|body| is_inner(body.position()));
    assert_near(
        mean(inner.map(|body| explanation.parts()[1].force_on(body.id()).unwrap().y())),
        G,
        0.5,
    );
}

#[test]
fn a_spacing_that_cannot_work_is_refused() {
    let mut world = World2::new();
    world.add_body(Body::new().name("raft").radius(1.0)).unwrap();
    let error = world.add_force(Fluid::new(SPACING)).unwrap_err().to_string();
    assert!(error.contains("spacing") && error.contains("`raft`"), "{error}");
    assert!(World2::new().add_force(Fluid::new(0.0)).is_err());
}

#[test]
fn a_thin_plank_floats_up_from_under_deep_water() {
    let mut world = tank([6.0, 40.0], [0, 0], Fluid::new(SPACING));
    let id =
        add_box(&mut world, [3.0, 0.2], [4.0, 0.4], dead().mass(0.25 * 1.6 / (SPACING * SPACING)));
    add_block(&mut world, [0.0, 0.6], [30, 14], &Body::new().group("water"));
    run(&mut world, 1200);
    assert!(position(&world, id).y() > 2.5);
}

#[test]
fn the_film_under_a_sunken_crate_comes_to_rest() {
    let mut world = tank([5.0, 8.0], [25, 12], Fluid::new(SPACING));
    add_box(&mut world, [2.5, 3.1], [2.0, 0.8], dead().mass(70.0));
    run(&mut world, 1200);
    assert!(fastest(&world) < 0.5);
}
