//! The cost of each neighbour or spring when the work is less tidy than the benchmark's.

use impel::forces::{Alignment, Cohesion, Separation};
use impel::params::Value;
use impel::{Body, Force, Random, Registry, Spring, Vector, Wall, World, World2};

use crate::workload::{flock_text, load};
use crate::{CLOTH, FLOCK, Result, best_of, time_steps};

const STEPS: usize = 10;

/// The mean number of neighbours within the flock's radius, of about 200 boids.
fn neighbours<const D: usize>(world: &World<D>) -> f64 {
    let places: Vec<_> = world.positions(1.0).collect();
    let sample = places.iter().step_by(places.len() / 200);
    let around = |&here: &Vector<D>| {
        places.iter().filter(|&&there| world.offset(here, there).length_squared() < 100.0).count()
            - 1
    };
    sample.clone().map(around).sum::<usize>() as f64 / sample.len() as f64
}

/// Nanoseconds for each neighbour.
fn cost<const D: usize>(world: &World<D>) -> Result<f64> {
    let mut later = world.clone();
    (0..STEPS / 2).try_for_each(|_| later.step())?;
    let [time] = best_of(3, || Ok([time_steps(world, STEPS)?]))?;
    Ok(time * 1e9 / (STEPS * world.body_count()) as f64 / neighbours(&later))
}

fn flocks() -> Result<()> {
    let flock = FLOCK.load()?;
    let (usual, rule) = (cost(&flock)?, flock.find_force("flock").ok_or("no flock")?);
    let report = |name: &str, cost: f64| {
        println!("  {name:30} {cost:5.2} ns a neighbour: {:.2}×", cost / usual);
    };
    let changed = |change: &dyn Fn(&mut World2) -> Result<()>| {
        let mut world = flock.clone();
        change(&mut world).and_then(|()| cost(&world))
    };
    let add = |world: &mut World2, table: Value| -> Result<()> {
        world.add_force(Registry::new().build(&table)?)?;
        Ok(())
    };
    let kind = |kind: &str| Value::table([("kind", kind.into())]);
    let seek = kind("seek").with("target", Some(Value::List(vec![600.0.into(); 2])));

    report("flock", usual);
    report("after 1,000 steps", changed(&|world| Ok((0..1000).try_for_each(|_| world.step())?))?);
    report("in 3D", cost(&load::<3>(&flock_text(100_000, 3))?)?);
    let separate = changed(&|world| {
        world.replace_force(rule, Separation::new(10.0).weight(400.0))?;
        world.add_force(Alignment::new(10.0).weight(4.0))?;
        world.add_force(Cohesion::new(10.0).weight(20.0))?;
        Ok(())
    });
    report("as three rules", separate?);
    report("with a field of view", changed(&|world| Ok(world.set_force_param(rule, "fov", 4.0)?))?);
    report("with seek", changed(&|world| add(world, seek.clone()))?);
    for count in [5, 50] {
        let walls = changed(&|world| {
            let mut random = Random::new(1);
            for _ in 0..count {
                let center = Vector::from_fn(|_| random.between(50.0, 1200.0));
                world.add_wall(Wall::round(center, 10.0))?;
            }
            add(world, seek.clone()).and(add(world, kind("avoid_walls")))
        });
        report(&format!("with seek, avoiding {count} discs"), walls?);
    }
    // Points never collide, so without a margin there would be nothing to avoid.
    let avoid = kind("avoid_bodies").with("margin", Some(0.5.into()));
    let bodies = changed(&|world| add(world, seek.clone()).and(add(world, avoid.clone())));
    report("with seek, avoiding each other", bodies?);
    let outlier = changed(&|world| {
        world.remove_bounds();
        world.add_body(Body::at([1e12, -1e12]))?;
        Ok(())
    });
    report("with one far outlier", outlier?);

    let mut spot = flock.clone();
    for body in flock.bodies() {
        spot.set_position(body.id(), [600.0; 2])?;
    }
    let allowed = 1000.0 * spot.body_count() as f64;
    report(
        "on one spot, of 1,000 allowed",
        best_of(2, || Ok([time_steps(&spot, 1)?]))?[0] * 1e9 / allowed,
    );
    Ok(())
}

fn shuffle<T>(items: &mut [T], random: &mut Random) {
    (1..items.len()).for_each(|last| items.swap(last, random.bits() as usize % (last + 1)));
}

/// The same cloth, with its bodies and its springs each in a random order.
fn shuffled(cloth: &World2) -> Result<World2> {
    let (mut world, mut random) =
        (World2::with_settings(cloth.settings().clone())?, Random::new(1));
    let mut bodies: Vec<_> = cloth.bodies().collect();
    let mut springs: Vec<_> = cloth.springs().collect();
    shuffle(&mut bodies, &mut random);
    shuffle(&mut springs, &mut random);
    let mut ids = std::collections::HashMap::new();
    for body in bodies {
        let copy = Body::at(body.position());
        ids.insert(body.id(), world.add_body(if body.is_fixed() { copy.fixed() } else { copy })?);
    }
    for spring in springs {
        let copy = Spring::between(ids[&spring.a().id()], ids[&spring.b().id()]);
        world.add_spring(copy.stiffness(spring.stiffness()).damping(spring.damping()))?;
    }
    for (_, force) in cloth.forces() {
        world.add_force(force.clone())?;
    }
    Ok(world)
}

pub(crate) fn run() -> Result<()> {
    let cloth = CLOTH.load()?;
    let (shuffled, passes) = (shuffled(&cloth)?, CLOTH.steps * 4 * cloth.spring_count());
    let time = |world| time_steps(world, CLOTH.steps).map(|time| time * 1e9 / passes as f64);
    let [usual, shuffled] = best_of(3, || Ok([time(&cloth)?, time(&shuffled)?]))?;
    println!("  {:30} {usual:5.2} ns a spring", "cloth");
    println!("  {:30} {shuffled:5.2} ns a spring: {:.2}×", "shuffled", shuffled / usual);
    flocks()
}
