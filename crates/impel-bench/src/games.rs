//! What goals, groups and sensors add to a horde's step, and what arrays save.

use impel::forces::Seek;
use impel::{Body, BodyId, Random, Which, World2};

use crate::{FLOCK, Result, best_of, seconds, time_steps};

const STEPS: usize = 30;
const ENEMIES: usize = 10_000;
const BULLETS: usize = 1000;
/// The enemies cover a quarter of a disc of this radius.
const FIELD: f32 = 80.0;

/// Enemies that make for a player, with bullets flying among them.
fn horde(force: Seek<2>, spread: f32, enemy: Body<2>, bullet: Body<2>) -> Result<World2> {
    let (mut world, mut random) = (World2::new(), Random::new(1));
    world.add_body(Body::new().name("player").fixed())?;
    let enemy = enemy.group("enemies").radius(0.4).max_force(10.0).restitution(0.0);
    for _ in 0..ENEMIES {
        world.add_body(enemy.clone().position(random.in_ball::<2>() * spread))?;
    }
    let bullet = bullet.group("bullets").radius(0.1).mass(0.01);
    for _ in 0..BULLETS {
        let flying = bullet.clone().velocity(random.direction::<2>() * 30.0);
        world.add_body(flying.position(random.in_ball::<2>() * FIELD))?;
    }
    world.add_force(impel::Force::on(force, "enemies"))?;
    Ok(world)
}

fn steps() -> Result<()> {
    let (chase, solid) = (|| Seek::new("player"), Body::new().collide(true));
    let enemy = solid.clone().max_speed(3.0);
    let bullet = Body::new().collide(["enemies"]);
    let ghost = enemy.clone().collide(["bullets"]);
    let with_goal = solid.clone().cruise(3.0).goal("player");
    let (names, worlds): (Vec<_>, Vec<_>) = [
        ("all collide, one target", horde(chase(), FIELD, enemy.clone(), solid.clone())?),
        ("each has a goal and a cruise", horde(Seek::own_goal(), FIELD, with_goal, solid)?),
        ("bullets hit only enemies", horde(chase(), FIELD, enemy.clone(), bullet.clone())?),
        ("bullets are sensors", horde(chase(), FIELD, enemy, bullet.clone().sensor(true))?),
        ("enemies meet only bullets", horde(chase(), FIELD, ghost.clone(), bullet.clone())?),
        ("and are heaped on the player", horde(chase(), 1.0, ghost, bullet)?),
    ]
    .into_iter()
    .unzip();
    let times: [f64; 6] = best_of(3, || {
        let times = worlds.iter().map(|world| time_steps(world, STEPS));
        Ok(times.collect::<Result<Vec<_>>>()?.try_into().map_err(|_| "there are six worlds")?)
    })?;
    for (name, time) in names.iter().zip(times) {
        println!(
            "  {name:30} {:5.2} ms a step: {:.2}×",
            time * 1e3 / STEPS as f64,
            time / times[0]
        );
    }
    Ok(())
}

fn arrays() -> Result<()> {
    type Write = fn(&mut World2, Which<'_>, &[[f32; 2]]) -> impel::Result<()>;
    let writes: [(&str, Write); 4] = [
        ("set_positions", |world, which, all| world.set_positions(which, all)),
        ("set_velocities", |world, which, all| world.set_velocities(which, all)),
        ("apply_forces", |world, which, all| world.apply_forces(which, all)),
        ("set_goals", |world, which, all| world.set_goals(which, all)),
    ];
    let flock = FLOCK.load()?;
    let ids: Vec<BodyId> = flock.bodies().map(|body| body.id()).collect();
    let values: Vec<[f32; 2]> = flock.positions(1.0).map(Into::into).collect();
    let [step] = best_of(3, || Ok([time_steps(&flock, 5)? / 5.0]))?;
    for (name, write) in writes {
        let time = |which: Which<'_>| -> Result<f64> {
            let mut world = flock.clone();
            let (time, outcome) = seconds(|| write(&mut world, which, &values));
            Ok(outcome.map(|()| 100.0 * time / step)?)
        };
        let [all, by_id] = best_of(5, || Ok([time(Which::All)?, time((&ids).into())?]))?;
        println!("  {name:30} {all:5.1}% of the flock's step; by id, {by_id:.1}%");
    }
    Ok(())
}

pub(crate) fn run() -> Result<()> {
    steps().and_then(|()| arrays())
}
