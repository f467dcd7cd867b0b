//! Speed against density, in a corridor that wraps.

use impel::forces::{FollowFlow, Pedestrian};
use impel::{Bounds, BoundsKind, Force, Random, Region, Wall, World2};

use super::{FREE_SPEED, person};
use crate::Result;

const LENGTH: f32 = 20.0;
const WIDTH: f32 = 4.0;
/// Steps before the speed is measured, and in which it is: a minute, and half a minute.
const SETTLING: usize = 3600;
const MEASURED: usize = 1800;

pub(super) fn run() -> Result<()> {
    for density in [0.5, 1.0, 1.5, 2.0, 3.0, 4.0] {
        let (density, speed) = walk(density, 0.0)?;
        let weidmann = FREE_SPEED * (1.0 - libm::expf(-1.913 * (1.0 / density - 1.0 / 5.4)));
        print!("  at {density:.2} a square metre: {speed:.2} m/s, Weidmann {weidmann:.2}");
        if density < 2.5 {
            print!(", in counterflow {:.2}", walk(density, 0.5)?.1);
        }
        println!();
    }
    Ok(())
}

/// The true density and the mean speed, when a share of the people go west and the rest east.
fn walk(density: f32, westward: f32) -> Result<(f32, f32)> {
    let (mut world, mut random) = (World2::new(), Random::new(1));
    world.set_bounds(Bounds::new(
        BoundsKind::Wrap,
        Region::boxed([0.0, -WIDTH], [LENGTH, 2.0 * WIDTH]),
    ))?;
    for y in [0.0, WIDTH] {
        world.add_wall(Wall::polyline([[0.0, y], [LENGTH, y]]))?;
    }
    let rows = (WIDTH * density.sqrt()).round() as u16;
    let columns = (LENGTH * WIDTH * density / f32::from(rows)).round() as u16;
    for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
        let x = f32::from(column) + 0.5 * f32::from(row % 2) + random.between(0.2, 0.3);
        let y = f32::from(row) + random.between(0.45, 0.55);
        let place = [x * LENGTH / f32::from(columns), y * WIDTH / f32::from(rows)];
        world.add_body(person(place).group(if random.unit() < westward {
            "west"
        } else {
            "east"
        }))?;
    }
    world.add_force(FollowFlow::new().x("1").on("east"))?;
    if westward > 0.0 {
        world.add_force(FollowFlow::new().x("-1").on("west"))?;
    }
    world.add_force(Pedestrian::new())?;
    (0..SETTLING).try_for_each(|_| world.step())?;
    let mut sum = 0.0;
    for _ in 0..MEASURED {
        world.step()?;
        let onward = |body: impel::BodyView<'_, 2>| {
            body.velocity().x() * if body.is_in("west") { -1.0 } else { 1.0 }
        };
        sum += world.bodies().map(onward).sum::<f32>();
    }
    let count = world.body_count() as f32;
    Ok((count / (LENGTH * WIDTH), sum / count / MEASURED as f32))
}
