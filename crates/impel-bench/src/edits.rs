//! An edit by path, against the engine's own call and against editing the text.

use impel::{BodyId, ForceId, SpringId, WallId, World2};
use impel_scene::{Loader, Scene, Source, Update};

use crate::{Result, best_of, seconds};

const BOIDS: u64 = 100_000;

fn scene() -> Result<Scene> {
    let text = format!(
        r#"
        world.rate = 60
        body = [{{ name = "hook", fixed = true }}, {{ name = "bob", position = [1, 0] }}]
        spring = [{{ a = "hook", b = "bob", stiffness = 9 }}]
        wall = [{{ name = "brick", min = [0, 0], max = [2, 1] }}]
        force = [
            {{ kind = "flock", on = "boids", radius = 5 }},
            {{ kind = "constant", name = "wind", force = [1, 0] }},
        ]

        [[spawn]]
        kind = "scatter"
        name = "boids"
        count = {BOIDS}
        region = {{ center = [0, 0], radius = 500 }}
        max_speed = 9
        "#
    );
    Ok(Loader::new().load(&Source::new("edits", text))?)
}

type Call = fn(&mut World2, f32) -> impel::Result<()>;

/// Each path, how often to set it in a round, and the call that does the same.
const EDITS: [(&str, u32, Call); 7] = [
    ("force.wind.weight", 2000, |world, new| {
        world.set_force_param(ForceId::from_number(1), "weight", new)
    }),
    ("force.flock.radius", 200, |world, new| {
        world.set_force_param(ForceId::from_number(0), "radius", new)
    }),
    ("wall.brick.friction", 2000, |world, new| {
        world.edit_wall(WallId::from_number(0), |wall| wall.friction(new))
    }),
    ("body.bob.mass", 2000, |world, new| {
        world.edit_body(BodyId::from_number(1), |body| body.mass(new))
    }),
    ("spring[0].stiffness", 2000, |world, new| {
        world.edit_spring(SpringId::from_number(0), |spring| spring.stiffness(new))
    }),
    ("world.rate", 2000, |world, new| world.edit_settings(|settings| settings.rate(new.into()))),
    ("spawn.boids.max_speed", 2, |world, new| {
        let mut boids = (2..2 + BOIDS).map(BodyId::from_number);
        boids.try_for_each(|id| world.edit_body(id, |body| body.max_speed(new)))
    }),
];

pub fn run() -> Result<()> {
    println!("  among {BOIDS} boids, in µs: the Rust call, an address, a path, and the text");
    let mut scene = scene()?;
    scene.world_mut().step()?;
    for (path, count, call) in EDITS {
        let mut address = scene.address(path)?;
        // No value comes twice in a row, since that would be no edit.
        let mut values = [2.0_f32, 3.0, 4.0].into_iter().cycle();
        let mut time = |count: u32, edit: &mut dyn FnMut(&mut Scene, f32) -> Result<Update>| {
            let (time, outcome) = seconds(|| {
                values.by_ref().take(count as usize).try_for_each(|new| {
                    match edit(&mut scene, new)? {
                        Update::Applied => Result::Ok(()),
                        _ => Err(format!("`{path}` needs a reload").into()),
                    }
                })
            });
            outcome.map(|()| time * 1e6 / f64::from(count))
        };
        let [rust, addressed, by_path, by_text] = best_of(5, || {
            Ok([
                time(count, &mut |scene, new| {
                    call(scene.world_mut().get_mut().ok_or("the scene is in 2D")?, new)?;
                    Ok(Update::Applied)
                })?,
                time(count, &mut |scene, new| Ok(scene.set_at(&mut address, new)?))?,
                time(count, &mut |scene, new| Ok(scene.set(path, new)?))?,
                time(1, &mut |scene, new| {
                    let mut source = scene.source().clone();
                    source.set(&format!("{path}={new}"))?;
                    Ok(scene.update(&source)?)
                })?,
            ])
        })?;
        println!(
            "  {path:22} {rust:9.2} {addressed:9.2} {by_path:9.2} {by_text:9.0}   {:.1}× the call, 1/{:.0} of the text",
            addressed / rust,
            by_text / addressed
        );
    }
    Ok(())
}
