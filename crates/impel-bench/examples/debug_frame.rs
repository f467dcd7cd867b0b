//! Times 5,000 boids from code that is not optimised, as a game's is in a debug build.

use std::time::Instant;

use impel::forces::Flock;
use impel::{Body, Bounds, BoundsKind, Random, Region, World2};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut world, mut random) = (World2::new(), Random::new(0));
    let sky = Region::boxed([0.0; 2], [280.0; 2]);
    for _ in 0..5000 {
        let boid = Body::at(sky.sample(&mut random)).velocity(random.direction() * 42.0);
        world.add_body(boid.max_speed(42.0).max_force(400.0))?;
    }
    world.set_bounds(Bounds::new(BoundsKind::Wrap, sky))?;
    world.add_force(Flock::new(10.0).separation(400.0).alignment(4.0).cohesion(20.0))?;
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let start = Instant::now();
    (0..20).try_for_each(|_| world.step())?;
    println!("{:.2} ms a step", start.elapsed().as_secs_f64() * 1e3 / 20.0);
    Ok(())
}
