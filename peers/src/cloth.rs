//! The cloth's springs as fjadra's links, pass for pass, and as a soft body in Rapier.

use std::f32::consts::TAU;

use fjadra::{Link, Node, PositionY, SimulationBuilder};
use impel::World2;
use impel_bench::{CLOTH, Result, seconds};
use rapier2d::prelude::{PhysicsWorld, SoftBodyBuilder, SpringCoefficients};

use crate::{Point, finished, pairs, positions};

const SUBSTEPS: usize = 4;

pub fn run() -> Result<()> {
    let world = CLOTH.load()?;
    race_fjadra(&world)?;
    race_rapier(&world)
}

fn edges(world: &World2) -> impl Iterator<Item = [usize; 2]> {
    world.springs().map(|spring| [spring.a(), spring.b()].map(|end| end.id().number() as usize))
}

fn race_fjadra(world: &World2) -> Result<()> {
    crate::race(CLOTH, world, "fjadra", 3, || {
        let nodes = world.bodies().map(|body| {
            let [x, y] = body.position().to_array().map(f64::from);
            if body.is_fixed() {
                Node::default().fixed_position(x, y)
            } else {
                Node::default().position(x, y)
            }
        });
        let ends = edges(world).map(|[a, b]| (a, b));
        let mut simulation = SimulationBuilder::new()
            .with_alpha_decay(0.0)
            .build(nodes)
            .add_force("links", Link::new(ends).distance(1.0).iterations(SUBSTEPS))
            // It has no gravity. A weak pull to a far line loads the links in the same way.
            .add_force("weight", PositionY::new().y(-1e6).strength(1e-9));
        Ok(seconds(|| simulation.tick(CLOTH.steps)).0)
    })
}

/// Rapier takes four substeps too. By default it makes four passes in each, but one is cheaper.
fn race_rapier(world: &World2) -> Result<()> {
    let sheet = soft_body(world)?;
    let one_pass = sheet.clone().additional_pgs_iterations(0);
    for (name, sheet) in [("Rapier", sheet), ("Rapier with one pass", one_pass)] {
        let mut ends = Vec::new();
        crate::race(CLOTH, world, name, 1, || {
            let mut peer = PhysicsWorld::new();
            let handle = peer.insert_soft_body(sheet.clone());
            let (time, ()) = seconds(|| (0..CLOTH.steps).for_each(|_| peer.step()));
            ends = peer.soft_bodies[handle].particle_positions().map(Into::into).collect();
            Ok(time)
        })?;
        describe(name, world, &ends);
    }
    describe("impel", world, &positions(&finished(CLOTH, world)?));
    Ok(())
}

/// The same masses, pins and springs. It has no collider, as impel's sheet meets nothing.
fn soft_body(world: &World2) -> Result<SoftBodyBuilder> {
    let spring = world.springs().last().ok_or("the cloth has no springs")?;
    let mass = spring.a().mass();
    // Rapier gives an edge's softness as the way that its two ends would ring on their own.
    let reduced_mass = mass / 2.0;
    let frequency = (spring.stiffness() / reduced_mass).sqrt() / TAU;
    let damping_ratio = spring.damping() / (2.0 * (spring.stiffness() * reduced_mass).sqrt());
    let pins = world.bodies().filter(|body| body.is_fixed()).map(|body| body.id().number() as u32);
    Ok(SoftBodyBuilder::new(positions(world).into_iter().map(Into::into).collect())
        .particle_mass(mass)
        .pinned_particles(pins)
        .edges(edges(world).map(|ends| ends.map(|end| end as u32)).collect())
        .softness(SpringCoefficients::new(frequency, damping_ratio))
        .no_surface_collider())
}

/// Shows how far the springs of `world` are stretched when its bodies are at `ends`.
fn describe(name: &str, world: &World2, ends: &[Point]) {
    let stretches: Vec<_> = edges(world)
        .zip(world.springs())
        .map(|([a, b], spring)| {
            let length = pairs::distance(ends[a], ends[b]);
            100.0 * f64::from(length / spring.rest() - 1.0)
        })
        .collect();
    let mean = stretches.iter().sum::<f64>() / stretches.len() as f64;
    let most = stretches.iter().copied().fold(0.0, f64::max);
    println!("    {name} ends stretched by {mean:.2}% on average and {most:.1}% at most");
}
