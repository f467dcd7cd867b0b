//! Discs in Box2D 3, through the boxdd bindings, at its default settings and four substeps.

use boxdd::{
    BodyBuilder, BodyType, Filter, Foundation, Position, ShapeDef, SurfaceMaterial, WorldBuilder,
    shapes,
};
use impel_bench::{Result, seconds};

use crate::discs::{Discs, Outcome};

pub fn run(discs: &Discs) -> Result<Outcome> {
    let foundation = Foundation::initialize_default()?;
    let mut world = foundation
        .create_world(WorldBuilder::from(foundation.world_def()).gravity(discs.gravity).build()?)?;
    let material = SurfaceMaterial::new()
        .with_friction(discs.friction)?
        .with_restitution(discs.restitution)?;
    let wall = ShapeDef::builder().material(material).build()?;
    let ground = world.create_body(BodyBuilder::from(foundation.body_def()).build()?)?;
    for &[a, b] in &discs.segments {
        world.body(ground)?.create_segment(&wall, &shapes::segment(a, b)?)?;
    }
    let filter =
        Filter { category_bits: 2, mask_bits: if discs.collide { 3 } else { 1 }, group_index: 0 };
    let ball = ShapeDef::builder().material(material).density(1.0).filter(filter).build()?;
    let mut ids = Vec::new();
    for &([x, y], velocity) in &discs.starts {
        let body = BodyBuilder::from(foundation.body_def()).body_type(BodyType::Dynamic);
        let id = world
            .create_body(body.position(Position::new(x, y)).linear_velocity(velocity).build()?)?;
        world.body(id)?.create_circle(&ball, &shapes::circle([0.0, 0.0], discs.radius)?)?;
        ids.push(id);
    }
    let (time, outcome) =
        seconds(|| (0..discs.steps).try_for_each(|_| world.step(1.0 / 60.0, 4).map(drop)));
    outcome?;
    let mut ends = Vec::new();
    for id in ids {
        let position = world.body(id)?.position()?;
        ends.push([position.x, position.y]);
    }
    Ok((time, ends))
}
