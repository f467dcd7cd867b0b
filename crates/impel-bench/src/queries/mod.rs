//! Queries against a plain grid and a plain scan, and a user's neighbour force against a built-in one.

mod grid;

use std::hint::black_box;

use impel::forces::{Separation, from_neighbours};
use impel::{Body, BodyId, Bounds, BoundsKind, Filter, Random, Ray, Region, Role, Vector, World2};

use crate::{FLOCK, Result, best_of, seconds, time_steps};
use grid::PlainGrid;

/// Queries of each kind in a frame.
const QUERIES: usize = 100;
const FRAMES: usize = 60;
/// A round takes only milliseconds, so it needs many to find a quiet moment on a shared machine.
const ROUNDS: usize = 30;
/// Each enemy has a square of this side to itself, on average.
const SPACING: f32 = 14.0;
const ENEMY_RADIUS: f32 = 2.0;
/// The radius of an area query. It takes in about 16 enemies that are evenly spread.
const BLAST: f32 = 30.0;
const CHESTS: usize = 3;
/// The grid is timed with each of these cells, and the best counts.
const CELLS: [f32; 3] = [16.0, 24.0, 32.0];

/// Moving enemies in a square, with a few chests.
struct Arena {
    world: World2,
    side: f32,
    is_horde: bool,
    /// The enemies that are replaced before each step.
    turnover: usize,
}

impl Arena {
    /// In a `horde`, the enemies are ever denser towards the middle.
    fn new(enemies: usize, is_horde: bool) -> Result<Self> {
        let side = SPACING * (enemies as f32).sqrt();
        let mut arena = Self { world: World2::new(), side, is_horde, turnover: 0 };
        let region = Region::boxed([0.0; 2], [side; 2]);
        arena.world.set_bounds(Bounds::new(BoundsKind::Bounce, region))?;
        let mut random = Random::new(1);
        for _ in 0..CHESTS {
            arena.world.add_body(Body::at(arena.point(&mut random)).group("chests"))?;
        }
        for _ in 0..enemies {
            arena.world.add_body(arena.enemy(&mut random))?;
        }
        Ok(arena)
    }

    fn enemy(&self, random: &mut Random) -> Body<2> {
        let middle = Vector::new([0.5 * self.side; 2]);
        let share = if self.is_horde { random.unit() } else { 1.0 };
        let enemy = Body::at(middle + (self.point(random) - middle) * share).group("enemies");
        enemy.velocity(random.in_ball() * 60.0).radius(ENEMY_RADIUS)
    }

    fn point(&self, random: &mut Random) -> Vector<2> {
        Vector::from_fn(|_| random.between(0.0, self.side))
    }

    /// The microseconds that `frame` takes after each step, and the sum of the ids that it found. Each
    /// frame has new points, so that the processor cannot learn the answers.
    fn time(&self, mut frame: impl FnMut(&mut World2, &[Vector<2>]) -> u64) -> Result<(f64, u64)> {
        let (mut world, mut random) = (self.world.clone(), Random::new(2));
        let (mut total, mut ids) = (0.0, 0);
        let mut enemies: Vec<_> = world.bodies().skip(CHESTS).map(|body| body.id()).collect();
        for _ in 0..FRAMES {
            for _ in 0..self.turnover {
                let victim = random.bits() as usize % enemies.len();
                world.remove_body(enemies[victim])?;
                enemies[victim] = world.add_body(self.enemy(&mut random))?;
            }
            world.step()?;
            let points: Vec<_> = (0..2 * QUERIES).map(|_| self.point(&mut random)).collect();
            let (time, found) = seconds(|| frame(&mut world, &points));
            total += time;
            ids += found;
        }
        Ok((total * 1e6 / FRAMES as f64, ids))
    }

    fn best(&self, frame: impl Fn(&mut World2, &[Vector<2>]) -> u64) -> Result<f64> {
        Ok(best_of(3, || Ok([self.time(&frame)?.0]))?[0])
    }
}

fn nearest(world: &World2, point: Vector<2>, filter: &Filter) -> u64 {
    world.nearest(point, filter).map_or(0, |(body, _)| body.id().number())
}

fn against_a_grid(name: &str, arena: &Arena) -> Result<()> {
    let enemies = Filter::new().group("enemies");
    let [ours, grids @ ..] = best_of::<4>(ROUNDS, || {
        let (ours, expected) = arena.time(|world, points| {
            let blasts =
                points[QUERIES..].iter().flat_map(|&at| world.within_ball(at, BLAST, &enemies));
            points[..QUERIES].iter().map(|&at| nearest(world, at, &enemies)).sum::<u64>()
                + blasts.map(|body| body.id().number()).sum::<u64>()
        })?;
        let mut times = [ours; 4];
        for (time, cell) in times[1..].iter_mut().zip(CELLS) {
            let mut grid = PlainGrid::new(arena.side, cell, ENEMY_RADIUS);
            let (own, ids) = arena.time(|world, points| {
                // The chests come first, so the grid need not look at anyone's groups.
                grid.build(world.bodies().skip(CHESTS).map(|body| (body.position(), body.id())));
                let found = points[..QUERIES].iter().filter_map(|&at| grid.nearest(at));
                let mut ids: u64 = found.map(BodyId::number).sum();
                points[QUERIES..]
                    .iter()
                    .for_each(|&at| grid.within(at, BLAST, |id| ids += id.number()));
                ids
            })?;
            // The two round differently, so a body at the very edge of a blast may be in only one.
            if ids.abs_diff(expected) > 3 * arena.world.body_count() as u64 {
                return Err("the grid and the index found different bodies".into());
            }
            *time = own;
        }
        Ok(times)
    })?;
    let grid = grids.into_iter().fold(f64::INFINITY, f64::min);
    println!("  {name:30} {ours:7.1} µs a frame, a plain grid {grid:7.1}: {:.2}×", ours / grid);
    Ok(())
}

/// The ways of asking that an index might be slow at, each against one plain scan for the nearest.
fn against_a_scan(arena: &Arena) -> Result<()> {
    let scan = arena.best(|world, points| {
        let each = world.bodies().map(|body| {
            (world.offset(points[0], body.position()).length() - body.radius(), body.id())
        });
        each.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |found| found.1.number())
    })?;
    let report = |name: &str, time: f64| {
        println!("    {name:28} {time:7.3} µs a query: {:.3} of a scan", time / scan);
    };
    let (enemies, chests) = (Filter::new().group("enemies"), Filter::new().group("chests"));
    report("a plain scan", scan);
    report("one query a step", arena.best(|world, points| nearest(world, points[0], &enemies))?);

    let each = |name: &str, query: &dyn Fn(&mut World2, Vector<2>) -> u64| {
        let frame = arena.best(|world, points| points.iter().map(|&at| query(world, at)).sum());
        frame.map(|time| report(name, time / (2 * QUERIES) as f64))
    };
    each("nearest", &|world, at| nearest(world, at, &enemies))?;
    each("nearest, from far outside", &|world, at| nearest(world, at * -100.0, &enemies))?;
    each("nearest, of 3 bodies", &|world, at| nearest(world, at, &chests))?;
    each("8 nearest", &|world, at| black_box(world.k_nearest(at, 8, &enemies)).len() as u64)?;
    each("in a ball", &|world, at| world.within_ball(at, BLAST, &enemies).len() as u64)?;
    let corner = Vector::new([BLAST; 2]);
    each("in a box", &|world, at| {
        world.within_box(at - corner, at + corner, &enemies).len() as u64
    })?;
    each("a cast", &|world, at| {
        world
            .cast_among(Ray::new(at, [3.0, 4.0]), &enemies)
            .map_or(0, |found| found.distance as u64)
    })?;
    each("nearest, and replace it", &|world, at| {
        let id = nearest(world, at, &enemies);
        let enemy = Body::at(at).radius(ENEMY_RADIUS).group("enemies");
        u64::from(world.remove_body(BodyId::from_number(id)).and(world.add_body(enemy)).is_ok())
    })?;
    each("nearest, and move it", &|world, at| {
        let id = nearest(world, at, &enemies);
        u64::from(world.set_position(BodyId::from_number(id), [at.y(), at.x()]).is_ok())
    })?;
    each("nearest, and add a bullet", &|world, at| {
        let bullet = Body::at(at).lifetime(0.05);
        nearest(world, at, &Filter::new()) + u64::from(world.add_body(bullet).is_ok())
    })
}

/// Whole steps of the flock, with only separation: the built-in one, and its formula as a closure.
fn users_force() -> Result<()> {
    const RADIUS: f32 = 10.0;
    const SHIFT: f32 = RADIUS / 10.0;
    let mut built_in = FLOCK.load()?;
    let rule = built_in.find_force("flock").ok_or("no flock")?;
    let mut own = built_in.clone();
    built_in.replace_force(rule, Separation::new(RADIUS))?;
    let separation = from_neighbours(RADIUS, |body, neighbours| {
        let pushes = neighbours.map(|other| {
            let distance = other.offset.length_squared().sqrt().max(1e-9);
            other.offset * ((distance - RADIUS) / ((distance + SHIFT) * distance))
        });
        pushes.sum::<Vector<2>>() * (body.mass() / (RADIUS + SHIFT))
    });
    own.replace_force(rule, separation.with_role(Role::Steering))?;
    let [built_in, own] = best_of(3, || Ok([time_steps(&built_in, 10)?, time_steps(&own, 10)?]))?;
    let [built_in, own] = [built_in, own].map(|time| time * 1e3 / 10.0);
    let name = "separation as a closure";
    println!("  {name:30} {own:7.1} ms a step, built in {built_in:.1}: {:.2}×", own / built_in);
    Ok(())
}

pub(crate) fn run() -> Result<()> {
    for (name, count) in [("5,000", 5_000), ("50,000", 50_000)] {
        let even = Arena::new(count, false)?;
        against_a_grid(&format!("{name} in a horde"), &Arena::new(count, true)?)?;
        against_a_grid(&format!("{name} evenly spread"), &even)?;
        let changing = Arena { turnover: count / 500, ..Arena::new(count, false)? };
        against_a_grid(&format!("{name}, and {} replaced", changing.turnover), &changing)?;
        against_a_scan(&even)?;
    }
    users_force()
}
