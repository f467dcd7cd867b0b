//! The flock against the same rule as a plain scalar loop, over a grid of the same cells.

use impel::{Batch, Force, Params, Role, Vector};

use crate::{FLOCK, Result, best_of, force_error, forces, time_steps};

/// The benchmark's flock, in a square from the origin that wraps.
#[derive(Clone, Params)]
struct PlainFlock {
    side: f32,
}

#[derive(Clone, Copy, Default)]
struct Boid {
    position: Vector<2>,
    velocity: Vector<2>,
    index: usize,
}

const RADIUS: f32 = 10.0;
/// Cells in one radius along a strip.
const FINENESS: usize = 4;

impl Force<2> for PlainFlock {
    fn role(&self) -> Role {
        Role::Steering
    }

    fn apply(&self, batch: &mut Batch<'_, 2>) {
        let (context, rows) = (batch.context(), (self.side / RADIUS) as usize);
        let columns = rows * FINENESS;
        let place =
            |at: f32, cells: usize| ((at / self.side * cells as f32) as usize).min(cells - 1);
        let cell = |point: Vector<2>| place(point.y(), rows) * columns + place(point.x(), columns);
        batch.with_scratch(|batch, (starts, boids): &mut (Vec<usize>, Vec<Boid>)| {
            starts.clear();
            starts.resize(rows * columns + 2, 0);
            batch.bodies().for_each(|body| starts[cell(body.position()) + 2] += 1);
            (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
            boids.resize(batch.bodies().len(), Boid::default());
            for (index, body) in batch.bodies().enumerate() {
                let next = &mut starts[cell(body.position()) + 1];
                boids[*next] = Boid { position: body.position(), velocity: body.velocity(), index };
                *next += 1;
            }
            for boid in boids.iter() {
                let (column, row) = (cell(boid.position) % columns, cell(boid.position) / columns);
                let first = (column + columns - FINENESS) % columns;
                let end = first + 2 * FINENESS + 1;
                let ([mut push, mut align, mut gather], mut total) = ([Vector::ZERO; 3], 0.0f32);
                for strip in [row + rows - 1, row, row + 1].map(|row| row % rows * columns) {
                    for (from, to) in [(first, end.min(columns)), (0, end.saturating_sub(columns))]
                    {
                        for other in &boids[starts[strip + from]..starts[strip + to]] {
                            let offset = context.offset(boid.position, other.position);
                            let squared = offset.length_squared();
                            if squared > 0.0 && squared < RADIUS * RADIUS {
                                let (distance, weight) = (squared.sqrt(), 1.0 - squared * 0.01);
                                push += offset * ((1.0 / (distance + 1.0) - 1.0 / 11.0) / distance);
                                align += (other.velocity - boid.velocity) * weight;
                                gather += offset * weight;
                                total += weight;
                            }
                        }
                    }
                }
                batch.push_one(
                    boid.index,
                    (align * 4.0 + gather * 20.0) / total.max(1.0) - push * 400.0,
                );
            }
        });
    }
}

pub(crate) fn run() -> Result<()> {
    let tuned = FLOCK.load()?;
    let side = tuned.bounds().ok_or("the flock has no bounds")?.region().corners().1.x();
    let (mut plain, mut baseline) = (tuned.clone(), tuned.clone());
    plain.replace_force(tuned.find_force("flock").ok_or("no flock")?, PlainFlock::new(side))?;
    baseline.set_simd(impel::Simd::Baseline);
    let time = |world| time_steps(world, FLOCK.steps).map(|time| time * 1e3 / FLOCK.steps as f64);
    let [slow, fast, narrow] = best_of(3, || Ok([time(&plain)?, time(&tuned)?, time(&baseline)?]))?;
    println!("  scalar loop {slow:.2} ms a step, flock {fast:.2}: {:.1}×", slow / fast);
    println!("  with baseline vector instructions {narrow:.2}: {:.1}×", slow / narrow);
    println!("  their forces differ by {:.0e}", force_error(&forces(&plain)?, &forces(&tuned)?));
    Ok(())
}
