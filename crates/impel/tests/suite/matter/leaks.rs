//! Whatever is shut in stays in, however it is thrown about.

use std::f32::consts::TAU;

use impel::forces::Fluid;
use impel::structures::{Balloon, Shape};
use impel::{Blob, Body, Force, Random, Spring, Vector, Wall, World2};
use proptest::prelude::*;

use super::liquid::SPACING;
use super::{dead, on_ground, with_gravity};
use crate::support::seeded;

fn ring(corners: usize, radius: f32) -> Vec<Vector<2>> {
    let corner =
        |index: usize| Vector::from([radius, 0.0]).rotate(TAU * index as f32 / corners as f32);
    (0..corners).map(|index| CENTER + corner(index)).collect()
}

const CENTER: Vector<2> = Vector::new([0.0, 5.0]);

/// Fills the middle with liquid, grains and small crates, all in the group `inside`.
fn fill(world: &mut World2, random: &mut Random, speed: f32) {
    world.declare("liquid");
    world.add_force(Fluid::new(SPACING).on("liquid")).unwrap();
    for index in 0..49 {
        let place =
            CENTER + Vector::from([(index % 7) as f32 - 3.0, (index / 7) as f32 - 3.0]) * 0.3;
        let body = Body::at(place).velocity(random.in_ball() * speed).mass(0.1).group("inside");
        let solid = body.clone().collide(true).restitution(random.unit()).friction(0.4);
        let body = match random.bits() % 4 {
            0 => solid.radius(0.1),
            1 => solid.outline([[-0.1, -0.1], [0.1, -0.1], [0.1, 0.1], [-0.1, 0.1]]),
            _ => body.group(["inside", "liquid"]),
        };
        world.add_body(body).unwrap();
    }
}

/// Whether a point is inside a polygon, by the angle that its edges sweep.
fn encloses(corners: &[Vector<2>], point: Vector<2>) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let sweep = |(&a, &b): (&Vector<2>, &Vector<2>)| {
        libm::atan2f((a - point).cross(b - point).z(), (a - point).dot(b - point))
    };
    edges.map(sweep).sum::<f32>().abs() > 0.5 * TAU
}

fn check(mut world: World2, skin: impl Fn(&World2) -> Vec<Vector<2>>) -> Result<(), TestCaseError> {
    for _ in 0..120 {
        world.step().unwrap();
        let skin = skin(&world);
        let leaked = world.bodies_in("inside").find(|body| !encloses(&skin, body.position()));
        prop_assert!(leaked.is_none(), "{leaked:?} at step {}", world.steps());
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn nothing_leaves_a_spinning_drum(seed: u64, speed in 0.0..100.0_f32, spin in -10.0..10.0_f32) {
        let mut world = with_gravity();
        world.add_wall(Wall::polyline(ring(6, 2.0)).closed(true).spin(spin).friction(0.3)).unwrap();
        fill(&mut world, &mut Random::new(seed), speed);
        check(world, |world| world.walls().flat_map(|wall| wall.paths()).flatten().collect())?;
    }

    #[test]
    fn nothing_leaves_a_hollow_shape(seed: u64, speed in 0.0..100.0_f32, mass in 0.5..50.0_f32) {
        let mut world = on_ground(0.5);
        let shell = Shape::polygon(ring(7, 2.1)).holes([ring(7, 2.0)]).body(dead().mass(mass).spin(3.0));
        let shell = world.add_shape(shell).unwrap().bodies[0];
        fill(&mut world, &mut Random::new(seed), speed);
        check(world, |world| world.body(shell).unwrap().rings().next().unwrap().collect())?;
    }

    #[test]
    fn nothing_leaves_a_balloon(seed: u64, speed in 0.0..100.0_f32, is_rigid: bool) {
        let mut world = on_ground(0.5);
        let skin = if is_rigid { Spring::new().rigid(true) } else { Spring::new().stiffness(3000.0).damping(1.0) };
        let balloon = Balloon::new(16, 2.0, skin.solid(true), Blob::with_stiffness(300.0)).center(CENTER);
        let skin = world.add_balloon(balloon.body(dead().radius(0.03).mass(0.3))).unwrap().bodies;
        fill(&mut world, &mut Random::new(seed), speed);
        check(world, |world| skin.iter().map(|&id| world.body(id).unwrap().position()).collect())?;
    }
}
