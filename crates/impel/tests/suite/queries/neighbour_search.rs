//! The neighbours that a user's force is given, against trying every pair.

use impel::{
    Batch, Body, BodyView, Bounds, BoundsKind, Force, Integrator, Params, Random, Region,
    Selection, Vector, World, World2, forces,
};

use crate::support::*;

/// Pushes by the number of neighbours, once it has checked them against every body.
#[derive(Clone, Params)]
struct Census {
    /// How far it looks.
    radius: f32,
    /// Whom it counts.
    of: Selection,
    /// Every body's id.
    #[param(skip)]
    everyone: Vec<impel::BodyId>,
}

impl<const D: usize> Force<D> for Census {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let context = batch.context();
        let others = self.everyone.iter().map(|&id| context.body(&id.into()).unwrap());
        let prey: Vec<_> = others.filter(|body| body.groups() == ["prey"]).collect();
        batch.with_neighbours(self.radius, Some(&self.of), |batch, nearby| {
            batch.push(|body| {
                let seen = |other: &BodyView<'_, D>| {
                    (other.id(), context.offset(body.position(), other.position()))
                };
                let expected = prey.iter().map(seen).filter(|(id, offset)| {
                    *id != body.id() && offset.length_squared() < self.radius * self.radius
                });
                let mut found: Vec<_> =
                    nearby.around(body).map(|other| (other.body.id(), other.offset)).collect();
                found.sort_by_key(|found| found.0);
                assert_eq!(found, Vec::from_iter(expected));
                Vector::new([found.len() as f32; D])
            });
        });
    }
}

fn count_neighbours<const D: usize>(wraps: bool, radius: f32) -> f32 {
    let (mut world, mut random) = (world_with::<D>(Integrator::Rk4), Random::new(3));
    if wraps {
        let region = Region::boxed([-50.0; D], [50.0; D]);
        world.set_bounds(Bounds::new(BoundsKind::Wrap, region)).unwrap();
    }
    let mut census = Census::new(radius, "prey");
    for number in 0..240 {
        let spread = if number % 80 == 1 && !wraps { 1e9 } else { 50.0 };
        let body = Body::at(Vector::from_fn(|_| random.between(-spread, spread)));
        let group = if number % 3 == 0 { "hunters" } else { "prey" };
        let body = body.velocity(random.in_ball() * 300.0).group(group);
        census.everyone.push(world.add_body(body).unwrap());
    }
    world.add_force(census).unwrap();
    run(&mut world, 1);
    let explanation = world.explain().unwrap();
    world.bodies().map(|body| explanation.total(body.id()).unwrap().x()).sum()
}

#[test]
fn they_are_those_that_trying_every_pair_finds() {
    for wraps in [false, true] {
        for count in [count_neighbours::<2>, count_neighbours::<3>] {
            assert_eq!(count(wraps, 0.0), 0.0);
            assert!(count(wraps, 15.0) > 100.0 && count(wraps, 70.0) > 10_000.0);
        }
    }
}

fn repelling(radius: f32, count: usize) -> World2 {
    let (mut world, mut random) = (World::new(), Random::new(5));
    for _ in 0..count {
        world.add_body(Body::at(random.in_ball::<2>() * 200.0)).unwrap();
    }
    let repel = forces::from_neighbours(radius, |_, neighbours| {
        neighbours.map(|other| -other.offset).sum::<Vector<2>>()
    });
    world.add_force(repel).unwrap();
    world
}

#[test]
fn their_order_is_the_same_on_any_threads_and_after_a_clone() {
    let mut world = repelling(4.0, 9000);
    run(&mut world, 1);
    let mut clone = world.clone();
    clone.set_simd(impel::Simd::Baseline);
    on_threads(1, || run(&mut world, 2));
    on_threads(3, || run(&mut clone, 2));
    assert_eq!(world.hash(), clone.hash());
    assert!(world.bodies().filter(|body| body.velocity() != Vector::ZERO).count() > 8000);
}

#[test]
fn any_radius_is_safe() {
    for (radius, moving) in [(f32::NAN, 0), (-1.0, 0), (1e-40, 0), (f32::INFINITY, 20)] {
        let mut world = repelling(radius, 20);
        run(&mut world, 1);
        assert_eq!(world.bodies().filter(|body| body.velocity() != Vector::ZERO).count(), moving);
    }
}
