//! Logic goes on to the same bits after a save, a snapshot, a clone or an edit.

use impel_scene::{Loader, Source, Update};

use super::read;
use crate::{load, run};

/// Every feature, each feeding another.
const MIXTURE: &str = r#"
values = { hits = 0, gain = 1 }
bounds = { kind = "bounce", min = [-12, -12], max = [12, 12] }
spawn = [
    { kind = "scatter", name = "a", count = 30, region = { center = [0, 0], radius = 9 }, radius = 0.4, speed = 9, max_speed = 12, collide = true },
    { kind = "scatter", name = "b", count = 10, region = { center = [0, 0], radius = 9 }, radius = 0.4, speed = 9, max_speed = 12, collide = true },
    { kind = "chain", name = "rope", count = 5, from = [-4, 10], to = [4, 10], pin = [0], spring = { stiffness = 50 } },
]
wall = [{ name = "bat", points = [[-3, 0], [3, 0]] }, { name = "lid", points = [[-12, 8], [12, 8]] }]
emitter = [{ name = "sparks", every = 1, enabled = false, speed = 5, lifetime = { between = [0.1, 0.4] } }]
grid = [{ name = "scent", cell = 2, laid_by = "b", rate = "speed", diffusion = 3, decay = 1 }]
force = [
    { kind = "climb", on = "a", height = "scent + noise(x, y, t)", response = 1 },
    { kind = "form", on = "b", text = "O", scale = 9, response = 1 },
    { kind = "species", groups = ["a", "b"], radius = 3, strength = 4 },
    { kind = "pair", on = "a", of = "b", strength = 5, softening = 1 },
    { kind = "field", on = "sparks", y = "gain * age - pace" },
]
measure = [
    { name = "pace", kind = "mean", on = "a", value = "speed" },
    { name = "push", kind = "impulse", wall = "bounds" },
    { name = "taps", kind = "events", wall = "bat" },
]
track = [
    { set = "wall.bat.angle", keys = [[0, 0], [1, "90deg"]], loop = "mirror" },
    { set = "spawn.rope.spring.stiffness", formula = "50 + hits" },
    { set = "spawn.b.mass", formula = "1 + push / 100" },
    { set = "force.form.angle", formula = "t" },
]
rule = [
    { when = "hit", body = "a", other = "b", chance = 0.5, leave = "a", join = "b", add.hits = 1, emit = { emitter = "sparks", count = 3 } },
    { when = "hit", other = "lid", nth = 4, remove = "both" },
    { when = "test", body = "b", test = "x > 2", after = 0.3, change.velocity = ["-vy", "vx"] },
    { when = "time", every = 0.7, set = { "values.gain" = "taps", "grid.scent.decay" = "1 + hits" } },
]
"#;

#[test]
fn from_any_step() {
    let mut whole = load(MIXTURE);
    let expected = (run(&mut whole, 150), whole.measures());
    assert!(["hits", "taps", "push"].iter().all(|name| read(&whole, name) > 0.0));
    for steps in [0, 1, 43, 100] {
        let mut scene = load(MIXTURE);
        run(&mut scene, steps);
        let snapshot = Source::from_bytes("a.snapshot", scene.snapshot().unwrap()).unwrap();
        let saved = load(&scene.save().unwrap());
        let saved_again = load(&saved.save().unwrap());
        for mut copy in [saved, saved_again, Loader::new().load(&snapshot).unwrap(), scene.clone()]
        {
            assert_eq!((run(&mut copy, 150 - steps), copy.measures()), expected, "from {steps}");
        }
    }
}

#[test]
fn an_edit_keeps_counts_totals_and_values() {
    let (mut whole, mut edited) = (load(MIXTURE), load(MIXTURE));
    run(&mut edited, 70);
    let text = MIXTURE.replace("count = 3 } },", "count = 3 } }, { when = 'key', add.hits = 1 },");
    assert!(matches!(edited.update(&Source::new("scene.toml", text)), Ok(Update::Applied)));
    assert_eq!((run(&mut edited, 80), edited.measures()), (run(&mut whole, 150), whole.measures()));
    assert!(matches!(edited.set("values.hits", 1000), Ok(Update::Applied)));
    assert_eq!(read(&edited, "hits"), 1000.0);
}
