//! Each physical force against its formula, and what the world does for all forces.

use impel::forces::*;
use impel::params::Value;
use impel::{
    AppliedForce, Batch, Body, Curve, Ends, Force, Params, Region, Registry, Vector, World, World2,
};

use crate::support::*;

fn force_on<const D: usize>(body: Body<D>, force: impl Into<AppliedForce<D>>) -> Vector<D> {
    let mut world = World::new();
    let id = world.add_body(body).unwrap();
    world.add_force(force).unwrap();
    world.explain().unwrap().forces_on(id).map(|(_, force)| force).sum()
}

#[test]
fn gravity_scales_with_mass_and_a_constant_does_not() {
    assert_close(force_on(Body::new().mass(3.0), Gravity::new([0.0, -2.0])), [0.0, -6.0], 0.0);
    assert_close(force_on(Body::new().mass(3.0), Constant::new([0.0, -2.0])), [0.0, -2.0], 0.0);
}

#[test]
fn radial_is_a_softened_inverse_square_and_nothing_at_its_source() {
    let pull = Radial::new([0.0, 3.0, 4.0], 58.0).softening(2.0);
    assert_close(force_on(Body::new(), pull.clone()), [0.0, 1.2, 1.6], 1e-6);
    assert_close(force_on(Body::at([0.0, 3.0, 4.0]), pull), [0.0; 3], 0.0);
    let push = Radial::new([2.0, 0.0], -8.0).curve(Curve::new().cutoff(4.0));
    assert_close(force_on(Body::new(), push), [-2.0, 0.0], 1e-6);
}

#[test]
fn a_vortex_turns_counter_clockwise_about_its_axis() {
    assert_close(force_on(Body::at([2.0, 0.0]), Vortex::new([0.0; 2], 5.0)), [0.0, 2.5], 1e-6);
    let upright = Vortex::new([0.0; 3], 5.0).softening(1.0).axis([0.0, 7.0, 0.0]);
    assert_close(force_on(Body::at([2.0, 9.0, 0.0]), upright), [0.0, 0.0, -2.0], 1e-6);
}

#[test]
fn curves_meet_their_cut_off_as_asked() {
    let curve = Curve::new().power(2.0).shift(1.0).scale(0.5).cutoff(6.0);
    // g(2) = 1 / (0.5 * 2²) and g(6) = 1 / (0.5 * 4²).
    for (ends, value, jump) in
        [(Ends::Zero, 0.375, 0.0), (Ends::Flat, 2.0 / 9.0, 0.0), (Ends::Raw, 0.5, 0.125)]
    {
        let curve = curve.clone().ends(ends);
        assert_near(curve.at(2.0), value, 1e-6);
        assert_near(curve.jump(), jump, 1e-6);
        assert_eq!(curve.at(6.0), 0.0);
    }
    assert_eq!(curve.max(0.25).at(0.0), 0.25);
}

#[test]
fn a_drawn_curve_passes_through_its_points_without_overshoot() {
    let points = [[0.0, 1.0], [1.0, 1.0], [1.1, 0.1], [5.0, 0.0], [6.0, 0.5]];
    let curve = Curve::through(points);
    for pair in points.windows(2) {
        let ([x0, y0], [x1, y1]) = (pair[0], pair[1]);
        assert_near(curve.at(x0), y0, 1e-6);
        for share in 0..100 {
            let y = curve.at(x0 + (x1 - x0) * share as f32 / 100.0);
            assert!((y - y0) * (y - y1) <= 1e-6, "{y} is not between {y0} and {y1}");
        }
    }
}

#[test]
fn friction_stops_a_body_and_holds_it() {
    for integrator in INTEGRATORS {
        let mut world = world_with(integrator);
        let puck = world.add_body(Body::new().mass(2.0).velocity([6.0, 0.0])).unwrap();
        world.add_force(Friction::new(5.0)).unwrap();
        world.add_force(Constant::new([1.0, 0.0])).unwrap();
        run(&mut world, 200);
        let stop = position(&world, puck);
        // v² / 2a, with a = (5 - 1) / 2.
        assert_close(stop, [9.0, 0.0], 0.06);
        run(&mut world, 200);
        assert_close(position(&world, puck), stop.into(), 1e-5);
    }
}

#[test]
fn drag_gives_the_terminal_speed_from_any_start() {
    for integrator in INTEGRATORS {
        for start in [0.0, -1e9] {
            let mut world = world_with(integrator);
            let ball = world.add_body(Body::new().radius(2.0).velocity([0.0, start])).unwrap();
            world.add_force(Gravity::new([0.0, -18.0])).unwrap();
            world.add_force(Drag::new().quadratic(0.5).frontal_area(true)).unwrap();
            run(&mut world, 300);
            // 0.5 * 4 * v² = 18.
            assert_close(velocity(&world, ball), [0.0, -3.0], 1e-3);
        }
    }
}

#[test]
fn wind_is_smooth_bounded_and_seeded() {
    let gusts = |seed: u64| {
        let mut world = World2::new();
        world.edit_settings(|settings| settings.seed(seed)).unwrap();
        let leaf = world.add_body(Body::new().damping(1.0)).unwrap();
        world.add_force(Wind::new([4.0, 0.0]).gust(0.5).period(1.0)).unwrap();
        let sample = |_| {
            run(&mut world, 1);
            world.explain().unwrap().total(leaf).unwrap().x()
        };
        (0..3000).map(sample).collect::<Vec<_>>()
    };
    let one = gusts(1);
    assert!(one == gusts(1) && one != gusts(2));
    assert!(one.iter().all(|x| (2.0..=6.0).contains(x)));
    assert!(one.iter().any(|&x| x < 3.3) && one.iter().any(|&x| x > 4.7));
    assert!(one.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.2));
    assert_near(one.iter().sum::<f32>() / 3000.0, 4.0, 0.4);
}

#[test]
fn a_region_confines_a_force_and_can_fade_it() {
    let pond = Region::round([0.0, 0.0], 10.0);
    let at = |x: f32, region| {
        force_on(Body::at([x, 0.0]), Constant::new([1.0, 0.0]).region(region).weight(2.0)).x()
    };
    assert_eq!([9.9, 10.1].map(|x| at(x, pond)), [2.0, 0.0]);
    assert_eq!([5.0, 8.0, 10.0].map(|x| at(x, pond.fade(4.0))), [2.0, 1.0, 0.0]);
}

#[test]
fn forces_are_named_switched_and_edited_live() {
    let mut world = World2::new();
    let ball = world.add_body(Body::new()).unwrap();
    let ids = [1.0, 2.0].map(|x| world.add_force(Constant::new([x, 0.0])).unwrap());
    assert_eq!(world.find_force("constant-2"), Some(ids[1]));
    run(&mut world, 1);
    world.set_force_param(ids[0], "enabled", false).unwrap();
    world.edit_force(ids[1], |force: Constant<2>| force.force([0.0, 60.0])).unwrap();
    run(&mut world, 1);
    assert_close(velocity(&world, ball), [0.05, 1.0], 1e-6);
    let typo = world.set_force_param(ids[1], "wieght", 2.0).unwrap_err();
    assert!(typo.to_string().contains("weight"), "{typo}");
    assert!(world.add_force(Constant::new([0.0; 2]).on("nobody")).is_err());
}

#[test]
fn energy_is_kept_in_a_potential_well() {
    let mut world = world_with(impel::Integrator::Rk4);
    world.add_body(Body::at([3.0, 0.0]).mass(2.0).velocity([0.0, 1.0])).unwrap();
    world.add_force(Radial::new([0.0, 0.0], 20.0).softening(1.0)).unwrap();
    world.add_force(Gravity::new([0.0, -0.1])).unwrap();
    let start = world.totals().unwrap();
    assert_eq!((start.kinetic, start.momentum), (1.0, [0.0, 2.0]));
    assert_eq!(start.angular_momentum[2], 6.0);
    run(&mut world, 150);
    let end = world.totals().unwrap();
    assert!((end.kinetic - start.kinetic).abs() > 0.5);
    assert_near(end.energy(), start.energy(), 1e-3);
}

/// Turns moving bodies aside.
#[derive(Clone, Params)]
struct Magnet {
    /// Force for each unit of speed.
    #[param(default = 1.0, range = NON_NEGATIVE)]
    strength: f32,
}

impl Force<2> for Magnet {
    fn apply(&self, batch: &mut Batch<'_, 2>) {
        batch.push(|body| body.velocity().perpendicular() * self.strength);
    }
}

#[test]
fn a_users_force_is_built_and_checked_like_any_other() {
    let mut registry = Registry::new();
    registry.register::<Magnet>();
    let table =
        |strength: f64| Value::table([("kind", "magnet".into()), ("strength", strength.into())]);
    let magnet = registry.build(&table(3.0)).unwrap();
    assert_close(force_on(Body::new().velocity([2.0, 0.0]), magnet), [0.0, 6.0], 0.0);
    assert!(registry.build(&table(-1.0)).unwrap_err().to_string().contains("strength"));
}
