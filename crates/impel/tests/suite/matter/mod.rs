//! Friction, solid springs, shapes and liquids, against closed forms and classic measurements.

mod friction;
mod leaks;
mod liquid;
mod queries;
mod seams;
mod shapes;
mod sleep;
mod solid_springs;

use impel::forces::Gravity;
use impel::structures::Shape;
use impel::{Body, BodyId, Vector, Wall, World, World2};

const G: f32 = 10.0;

fn point<const D: usize>(x: f32, y: f32) -> Vector<D> {
    Vector::new([x, y]).resize()
}

fn with_gravity<const D: usize>() -> World<D> {
    let mut world = World::new();
    world.add_force(Gravity::new(point(0.0, -G))).unwrap();
    world
}

/// Gravity, and a dead floor at height 0.
fn on_ground<const D: usize>(friction: f32) -> World<D> {
    let mut world = with_gravity();
    let floor = Wall::plane(Vector::ZERO, point(0.0, 1.0));
    world.add_wall(floor.friction(friction).restitution(0.0)).unwrap();
    world
}

/// It collides, and does not bounce.
fn dead<const D: usize>() -> Body<D> {
    Body::new().collide(true).restitution(0.0)
}

fn add_box(world: &mut World2, center: [f32; 2], size: [f32; 2], body: Body<2>) -> BodyId {
    let (center, half) = (Vector::from(center), Vector::from(size) * 0.5);
    world.add_shape(Shape::rectangle(center - half, center + half).body(body)).unwrap().bodies[0]
}

fn fastest<const D: usize>(world: &World<D>) -> f32 {
    world.bodies().map(|body| body.velocity().length()).fold(0.0, f32::max)
}

fn mean(numbers: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = numbers.fold((0.0, 0.0), |(sum, count), number| (sum + number, count + 1.0));
    sum / count
}
