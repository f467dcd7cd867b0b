//! Discs in Rapier, at its default settings, which sweep fast bodies against fixed ones.

use impel_bench::{Result, seconds};
use rapier2d::prelude::*;

use crate::discs::{Discs, Outcome};

pub fn run(discs: &Discs) -> Result<Outcome> {
    let mut world = PhysicsWorld::new();
    world.gravity = discs.gravity.into();
    let surface =
        |shape: ColliderBuilder| shape.friction(discs.friction).restitution(discs.restitution);
    for &[a, b] in &discs.segments {
        world.insert_collider(surface(ColliderBuilder::segment(a.into(), b.into())), None);
    }
    let meets = if discs.collide { Group::ALL } else { Group::GROUP_2 };
    let groups = InteractionGroups::new(Group::GROUP_1, meets, InteractionTestMode::And);
    let mut handles = Vec::new();
    for &(position, velocity) in &discs.starts {
        let body = RigidBodyBuilder::dynamic().translation(position.into()).linvel(velocity.into());
        let ball = surface(ColliderBuilder::ball(discs.radius)).collision_groups(groups);
        handles.push(world.insert(body, ball).0);
    }
    let (time, ()) = seconds(|| (0..discs.steps).for_each(|_| world.step()));
    Ok((time, handles.iter().map(|&handle| world.bodies[handle].translation().into()).collect()))
}
