//! What the CPU spends on one frame of 100,000 boids, beside one step of them.
//!
//! `cargo bench -p impel-playground`. The two are timed in turn in one run. A frame is the whole
//! window with its inspector open: the shapes, the layout, egui's meshes, and a copy of the
//! instances such as the upload makes. The driver's and the GPU's own work is not counted.

use std::hint::black_box;
use std::time::Instant;

use eframe::egui::Key;
use egui_kittest::Harness;
use impel_picture::{Frame, Mark};
use impel_playground::{Desktop, Opening, Playground};
use impel_scene::Source;
use impel_stage::{Shot, Stage};

const ROUNDS: usize = 41;

/// About twenty neighbours each.
const SCENE: &str = r#"
[bounds]
kind = "wrap"
min = [0, 0]
max = [1660, 940]

[[spawn]]
kind = "scatter"
count = 100000
region = { min = [0, 0], max = [1660, 940] }
speed = 20
max_speed = 30
max_force = 60
face_velocity = true

[[force]]
kind = "flock"
radius = 10
"#;

fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e3
}

fn main() -> Result<(), impel_scene::Error> {
    let source = Source::new("boids", SCENE);
    let (mut stage, opening) = (Stage::new(&source)?, Opening::scene(&source, None, &[])?);
    stage.watch();
    let mut window =
        Harness::builder().with_size([1280.0, 720.0]).with_max_steps(1).build_eframe(|context| {
            Playground::new(context, Box::new(Desktop::new(&context.egui_ctx, None)), opening)
        });
    window.key_press(Key::P);
    window.run_steps(3);

    let (mut frame, mut staging) = (Frame::default(), Vec::<Mark>::new());
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        times[0].push(milliseconds(|| stage.step().expect("boids do not explode")));
        times[1].push(milliseconds(|| {
            stage.draw(&Shot { between: 0.5, ..Shot::new([1280, 720]) }, &mut frame);
            frame.marks().clone_into(black_box(&mut staging));
        }));
        times[2].push(milliseconds(|| {
            window.step();
            black_box(window.ctx.tessellate(window.output().shapes.clone(), 1.0));
            window.state().frame().marks().clone_into(black_box(&mut staging));
        }));
    }
    let [step, shapes, whole] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    println!("{} marks; medians of {ROUNDS}", frame.marks().len());
    for (name, time) in
        [("one step", step), ("the boids' instances", shapes), ("the whole frame", whole)]
    {
        println!("{name:<22}{time:7.2} ms {:6.2} of a step", time / step);
    }
    Ok(())
}
