//! What the CPU spends on the shapes of one frame of 100,000 boids, beside one step of them.
//!
//! `RAYON_NUM_THREADS=1 cargo bench -p impel-stage`. On one thread, wall time is CPU time. Steps
//! and frames are timed in turn, so that a busy machine slows both alike.

use std::hint::black_box;
use std::time::Instant;

use impel_picture::Frame;
use impel_scene::{Error, Source};
use impel_stage::{Shot, Stage};

const ROUNDS: usize = 41;

/// A wrapped cube of `side`, in which each boid has about twenty neighbours.
fn boids(dimensions: usize, side: u32, view: &str) -> String {
    let region = format!("min = {:?}, max = {:?}", vec![0; dimensions], vec![side; dimensions]);
    format!(
        "world = {{ dimensions = {dimensions} }}
         view = {{ {view} }}
         bounds = {{ kind = 'wrap', {region} }}
         force = [{{ kind = 'flock', radius = 10, separation = 400, alignment = 4, cohesion = 20 }}]
         [[spawn]]
         kind = 'scatter'
         name = 'boids'
         count = 100_000
         region = {{ {region} }}
         speed = 42
         max_speed = 42
         max_force = 400"
    )
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    black_box(work());
    started.elapsed().as_secs_f64() * 1e3
}

fn main() -> Result<(), Error> {
    println!(
        "{:<24}{:>8}{:>9}{:>10}{:>13}",
        "median", "marks", "step ms", "frame ms", "frame / step"
    );
    for (name, scene) in [
        ("2D", boids(2, 1253, "")),
        ("2D, coloured by speed", boids(2, 1253, "color_by = 'speed'")),
        ("3D", boids(3, 276, "")),
    ] {
        let mut stage = Stage::new(&Source::new(name, scene))?;
        stage.watch();
        let (shot, mut frame) = (Shot { between: 0.5, ..Shot::new([1280, 720]) }, Frame::default());
        let (mut steps, mut frames) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            steps.push(milliseconds(|| stage.step().expect("boids do not explode")));
            frames.push(milliseconds(|| stage.draw(&shot, black_box(&mut frame))));
        }
        let [step, drawing] = [steps, frames].map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        let (marks, ratio) = (frame.marks().len(), drawing / step);
        println!("{name:<24}{marks:>8}{step:>9.2}{drawing:>10.2}{ratio:>13.2}");
    }
    Ok(())
}
