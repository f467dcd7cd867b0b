//! Each scene of `docs/recipes.md` does what its text says.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::Folder;
use crate::manual::blocks;

const PAGE: &str = "recipes.md";

/// A folder whose `scene.toml` is the page's block of that name.
#[track_caller]
fn recipe(name: &str) -> Folder {
    let first_line = format!("# {name}\n");
    let mut scenes = blocks("toml");
    scenes.retain(|block| block.text.starts_with(&first_line));
    assert!(scenes.len() == 1 && scenes[0].page == PAGE, "{name} must be in {PAGE}, and only once");
    Folder::with_scene(&scenes[0].text)
}

fn rows(lines: &str) -> Vec<Value> {
    lines.lines().map(crate::json).collect()
}

/// The written states of the bodies whose names start with `name`.
fn states(folder: &Folder, name: &str, flags: &str) -> Vec<Value> {
    let mut states = rows(&folder.impel(&format!("run scene.toml --format jsonl {flags}")));
    states.retain(|state| state["name"].as_str().unwrap().starts_with(name));
    states
}

fn notes(folder: &Folder, flags: &str) -> Vec<Value> {
    let mut events = rows(&folder.impel(&format!("run scene.toml -o last.csv --events - {flags}")));
    events.retain(|event| event["kind"] == "note");
    events
}

/// A measure or a value, after the last step.
fn measure(folder: &Folder, name: &str, flags: &str) -> f64 {
    let table = folder.impel(&format!("run scene.toml -o last.csv --measures - {flags}"));
    let place = table.lines().next().unwrap().split(',').position(|heading| heading == name);
    table.lines().last().unwrap().split(',').nth(place.unwrap()).unwrap().parse().unwrap()
}

fn number(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap()
}

fn column(rows: &[Value], key: &str) -> Vec<f64> {
    rows.iter().map(|row| number(row, key)).collect()
}

fn since(time: f64, mut rows: Vec<Value>) -> Vec<Value> {
    rows.retain(|row| number(row, "time") >= time);
    rows
}

fn distance(state: &Value, [x, y]: [f64; 2]) -> f64 {
    let (across, up) = (number(state, "x") - x, number(state, "y") - y);
    (across * across + up * up).sqrt()
}

fn distances(states: &[Value], point: [f64; 2]) -> Vec<f64> {
    states.iter().map(|state| distance(state, point)).collect()
}

fn least(values: &[f64]) -> f64 {
    values.iter().copied().reduce(f64::min).unwrap()
}

fn most(values: &[f64]) -> f64 {
    values.iter().copied().reduce(f64::max).unwrap()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[track_caller]
fn assert_near(value: f64, expected: f64, margin: f64) {
    assert!((value - expected).abs() <= margin, "{value} is not within {margin} of {expected}");
}

#[test]
fn every_recipe_has_a_test() {
    let mut scenes = blocks("toml");
    scenes.retain(|block| block.page == PAGE);
    assert!(!scenes.is_empty());
    for scene in scenes {
        let name = scene.text.lines().next().unwrap().trim_start_matches("# ");
        let call = format!("recipe(\"{name}\")");
        assert!(include_str!("recipes.rs").contains(&call), "no test calls {call}");
    }
}

#[test]
fn every_enemy_reaches_the_player() {
    let folder = recipe("chase.toml");
    let all = states(&folder, "", "--seconds 20 --every 6");
    // Each step has the player and then six enemies. Two touch at a distance of 0.6 + 0.4.
    for enemy in 1..7 {
        let gap =
            |step: &[Value]| distance(&step[enemy], [number(&step[0], "x"), number(&step[0], "y")]);
        let gaps: Vec<f64> = all.chunks(7).map(gap).collect();
        assert!(gaps[0] > 15.0 && least(&gaps) < 1.5, "enemy {enemy}: {}", least(&gaps));
    }
    // The walls are in the way: heading straight for the player ends at the first, where x is 8.
    let stuck = states(&folder, "enemies", "--seconds 5 --set force.navigate.kind=seek");
    assert!(most(&column(&stuck, "x")) < 8.0);
}

#[test]
fn each_coin_scores_once_and_goes() {
    let folder = recipe("coins.toml");
    assert_eq!(measure(&folder, "score", "--seconds 30"), 12.0 * 10.0);
    assert!(states(&folder, "coins", "--seconds 30").is_empty());
}

#[test]
fn the_camera_overshoots_only_when_underdamped() {
    let folder = recipe("follow.toml");
    let path = |flags: &str| {
        column(&states(&folder, "camera", &format!("--steps 170 --every 1 {flags}")), "x")
    };
    // The player jumps by 10 at step 60. Half a second on, ω t is π, and 1 - (1 + π) exp(-π) is 0.821.
    let smooth = path("");
    assert_near(smooth[90], 8.21, 0.2);
    assert_near(most(&smooth), 10.0, 0.02);
    // The overshoot is exp(-π ζ / √(1 - ζ²)), or 0.254.
    assert_near(most(&path("--set spring.lag.damping_ratio=0.4")), 12.54, 0.2);
}

#[test]
fn the_bridge_carries_a_crate_and_snaps_under_a_heavy_one() {
    let folder = recipe("footbridge.toml");
    // Each end bears half the weight of the crate, and of the rope's 13 free bodies.
    let report = crate::json(&folder.impel("explain scene.toml --seconds 10 --body rope/0 --json"));
    let pull = report["bodies"][0]["forces"]["springs"][1].as_f64().unwrap();
    assert_near(pull, -(20.0 + 13.0) * 9.81 / 2.0, 15.0);

    let heavy = states(&folder, "crate", "--seconds 3 --set spawn.crate.mass=500");
    assert!(number(&heavy[0], "y") < -10.0, "{}", heavy[0]);
}

#[test]
fn the_crate_floats_half_submerged_and_a_dense_one_sinks() {
    let folder = recipe("float.toml");
    // Its middle is at the surface. The tank is 8 wide, and holds 16 of water and 1 of crate below that.
    let bobbing = since(3.0, states(&folder, "crate", "--seconds 5 --every 6"));
    assert_near(mean(&column(&bobbing, "y")), (16.0 + 1.0) / 8.0, 0.15);

    // Sunk, its middle is half its height up, on a film of water up to two spacings thick.
    let sunk = states(&folder, "crate", "--seconds 4 --set spawn.crate.mass=4000");
    assert_near(number(&sunk[0], "y"), 0.5 + 0.2, 0.25);
}

#[test]
fn the_flock_keeps_clear_of_the_pointer() {
    let folder = recipe("shy.toml");
    let lines = [
        json!({ "impel_replay": 2, "release": env!("CARGO_PKG_VERSION") }),
        json!({ "kind": "scene", "text": folder.read("scene.toml") }),
        json!({ "step": 1, "kind": "pointer", "action": "move", "at": [40, 10], "reach": 1 }),
        json!({ "step": 360, "kind": "end" }),
    ];
    folder.write("moved.replay", lines.map(|line| line.to_string()).join("\n") + "\n");
    let mut birds = since(2.0, rows(&folder.impel("run moved.replay --every 30 --format jsonl")));
    birds.retain(|state| state["name"] != "hawk");
    // They flee within 25, and need 20² / (2 × 80) = 2.5 to stop. Half the radius is ample.
    assert!(least(&distances(&birds, [40.0, 10.0])) > 12.5);

    let bold = states(&folder, "birds", "--seconds 6 --every 30 --set force.flee.enabled=false");
    assert!(least(&distances(&since(2.0, bold), [40.0, 10.0])) < 12.5);
}

#[test]
fn the_particles_settle_into_one_word_and_then_another() {
    let folder = recipe("hello.toml");
    let [hello, world] = ["--seconds 4.5", "--seconds 9.5"].map(|flags| {
        let sparks = states(&folder, "sparks", flags);
        // Capitals are 12 high, and their strokes are 0.18 of that thick.
        let heights = column(&sparks, "y");
        assert_near(most(&heights) - least(&heights), 12.0 * 1.18, 1.0);
        // Five letters have four gaps.
        let mut across = column(&sparks, "x");
        across.sort_by(f64::total_cmp);
        assert_eq!(across.windows(2).filter(|pair| pair[1] - pair[0] > 1.5).count(), 4);
        most(&across) - least(&across)
    });
    assert!(world > hello + 2.0, "WORLD is the wider word: {world} against {hello}");
}

#[test]
fn the_flag_flies_and_droops_in_a_light_wind() {
    let folder = recipe("flag.toml");
    let free_edge = |flags: &str| {
        let mut cloth = states(&folder, "flag", &format!("--seconds 6 --every 15 {flags}"));
        cloth.retain(|state| state["id"].as_u64().unwrap() % 16 == 15);
        since(2.0, cloth)
    };
    // It is 3 long, from a middle height of 1.1, and lies along the sum of wind and weight: (0.4, -0.098).
    let flying = free_edge("");
    assert_near(mean(&column(&flying, "x")), 2.9, 0.5);
    assert_near(mean(&column(&flying, "y")), 0.4, 0.6);
    let sideways = column(&flying, "z");
    assert!(most(&sideways) - least(&sideways) > 0.5, "it flaps");
    // The lowest pin is at 0.2.
    assert!(mean(&column(&free_edge("--set force.wind.force.x=0.05"), "y")) < 0.0);
}

#[test]
fn sand_heaps_up_by_its_resistance_to_rolling() {
    let folder = recipe("heap.toml");
    let heights =
        |flags: &str| column(&states(&folder, "sand", &format!("--seconds 15 {flags}")), "y");
    let (steep, flat) = (heights(""), heights("--set emitter.sand.rolling=0.05"));
    assert_eq!(steep.len(), 300);
    // The grains cover 3.42, or 4.3 with the gaps. A triangle of that area and a slope of 35° is
    // √(4.3 tan 35°) = 1.73 high, and its centroid is a third of the way up.
    assert_near(mean(&steep), 1.73 / 3.0, 0.15);
    assert!(mean(&flat) < 0.85 * mean(&steep), "{} against {}", mean(&flat), mean(&steep));
}

#[test]
fn the_planet_obeys_keplers_laws() {
    let folder = recipe("orbit.toml");
    let orbit = |flags: &str| states(&folder, "planet", &format!("--seconds 15 --every 5 {flags}"));
    // The semi-major axis is 1 / (2 / 10 - 12² / 1000) = 17.86, so the period is 2 π √(17.86³ / 1000) = 14.99.
    let ellipse = orbit("");
    assert_near(most(&distances(&ellipse, [0.0, 0.0])), 2.0 * 17.86 - 10.0, 0.1);
    assert_near(distance(ellipse.last().unwrap(), [10.0, 0.0]), 0.0, 0.3);

    for radius in distances(&orbit("--set body.planet.velocity=0,10"), [0.0, 0.0]) {
        assert_near(radius, 10.0, 0.2);
    }

    let end = orbit("--set body.planet.velocity=0,14.3").pop().unwrap();
    let (vx, vy) = (number(&end, "vx"), number(&end, "vy"));
    assert!((vx * vx + vy * vy) / 2.0 > 1000.0 / distance(&end, [0.0, 0.0]), "it escapes: {end}");
}

#[test]
fn the_weight_resonates_at_the_springs_frequency() {
    let folder = recipe("resonance.toml");
    let swing = |flags: &str| {
        let path = states(&folder, "weight", &format!("--seconds 30 --every 1 {flags}"));
        most(&column(&since(25.0, path), "x"))
    };
    // At r times the spring's frequency, the swing is 0.1 / √((1 - r²)² + (2 ζ r)²).
    assert_near(swing(""), 1.0, 0.03);
    assert_near(swing("--set values.hertz=2"), 0.0333, 0.002);
}

#[test]
fn the_room_empties_as_fast_as_its_door_allows() {
    let folder = recipe("room.toml");
    // By `docs/routes.md`, a door of 1 m passes 1.74 people a second, and one of 2 m passes 3.14.
    // The first of them take a second or two to reach it.
    assert_near(measure(&folder, "emptied", "--seconds 50"), 60.0 / 1.74 + 1.5, 6.0);
    let wide = "--seconds 50 --set wall.room.points=[[10,5],[10,8],[0,8],[0,0],[10,0],[10,3]]";
    assert_near(measure(&folder, "emptied", wide), 60.0 / (2.0 * 1.57) + 1.5, 6.0);
}

#[test]
fn the_chimes_play_five_notes_of_the_scale() {
    let folder = recipe("chimes.toml");
    let heard = |flags: &str| -> BTreeSet<u8> {
        let pitches = column(&notes(&folder, &format!("--seconds 60 {flags}")), "pitch");
        pitches.into_iter().map(|pitch| pitch.round() as u8).collect()
    };
    assert_eq!(heard(""), BTreeSet::from([72, 74, 76, 79, 81]));
    assert_eq!(heard("--set sound.scale=hirajoshi"), BTreeSet::from([72, 74, 75, 79, 80]));
}

#[test]
fn the_ball_plays_its_tune_in_time() {
    let folder = recipe("tune.toml");
    // A fall of h takes √(2 h / 40): a quarter of a second for 1.25, and half a second for 5.
    for (flags, beat) in [("--seconds 4", 0.5), ("--seconds 8 --set body.ball.position=0,5.2", 1.0)]
    {
        let played = notes(&folder, flags);
        assert_eq!(column(&played, "pitch"), [60.0, 60.0, 67.0, 67.0, 69.0, 69.0, 67.0, 60.0]);
        for pair in column(&played, "time").windows(2) {
            assert_near(pair[1] - pair[0], beat, 0.01);
        }
    }
}
