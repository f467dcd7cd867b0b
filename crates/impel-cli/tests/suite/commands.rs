//! `list`, `new`, `check`, `explain`, `schema` and `completions`.

use impel::Vector;
use serde_json::json;

use crate::{Folder, json};

const HUNG: &str = r#"
body = [{ name = "hook", fixed = true }, { name = "weight", position = [0, -12], mass = 2 }]
spring = [{ a = "hook", b = "weight", rest = 10, stiffness = 16 }]
force = [{ kind = "gravity", acceleration = [0, -10] }]
"#;

#[test]
fn every_built_in_scene_is_clean_and_survives_copying_and_saving() {
    let folder = Folder::with_scene("");
    let list = folder.impel("list");
    assert_eq!(list.lines().count(), impel_stage::gallery().count());
    for name in list.lines().filter_map(|line| line.split(' ').next()) {
        folder.impel(&format!("new {name}.toml --from {name}"));
        folder.impel(&format!("check --strict {name}.toml"));
        folder.hash(&format!("{name}.toml --steps 4 --save saved.toml"));
        assert_eq!(
            folder.hash("saved.toml --steps 4"),
            folder.hash(&format!("{name} --steps 8")),
            "{name}"
        );
    }
}

#[test]
fn the_starter_scene_is_clean() {
    let folder = Folder::with_scene("");
    folder.impel("new mine.toml");
    assert_eq!(
        folder.impel("check --strict mine.toml"),
        "mine.toml: ok (62 bodies, 1 spring, 3 forces)\n"
    );
}

#[test]
fn a_warning_fails_only_a_strict_check() {
    let folder = Folder::with_scene(HUNG);
    let check = "check scene.toml --set world.integrator=euler --set spring[0].stiffness=1e7";
    assert!(folder.exits(0, check).errors.starts_with("warning: "));
    folder.exits(1, &format!("{check} --strict"));
}

#[test]
fn explain_gives_each_force_and_the_total() {
    let folder = Folder::with_scene(HUNG);
    let explained = json(&folder.impel("explain scene.toml --json"));
    let weight = json!({ "id": 1, "name": "weight", "forces": { "gravity": [0, -20], "springs": [0, 32] }, "total": [0, 12] });
    assert_eq!((&explained["step"], &explained["bodies"][1]), (&json!(0), &weight));

    let table = folder.impel("explain scene.toml --body weight");
    let rows: Vec<String> =
        table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for row in ["gravity 0 -20 20", "springs 0 32 32", "total 0 12 12"] {
        assert!(rows.iter().any(|found| found == row), "{table}");
    }
    assert!(!table.contains("hook"));
}

#[test]
fn the_schema_and_completions_know_the_whole_program() {
    let folder = Folder::with_scene("");
    let schema = json(&folder.impel("schema"));
    assert!(["body", "spawn", "view"].iter().all(|table| schema["properties"][table].is_object()));
    assert!(folder.impel("completions bash").contains("--summary"));
}

#[test]
#[ignore = "needs Python with jsonschema"]
fn every_built_in_scene_and_its_saved_world_pass_the_schema() {
    let folder = Folder::with_scene("[[force]]\nkind = 'drag'\nradius = 1");
    folder.write("schema.json", folder.impel("schema"));
    for name in impel_stage::gallery() {
        folder.impel(&format!("new {name}.toml --from {name}"));
    }
    for name in ["pong", "soundrop", "instrument", "walker", "patrol"] {
        folder.impel(&format!("run {name} --steps 9 --save saved-{name}.toml"));
    }
    let script = "import glob, json, jsonschema, tomllib
schema = jsonschema.Draft7Validator(json.load(open('schema.json')))
print(*[name for name in glob.glob('*.toml') if not schema.is_valid(tomllib.load(open(name, 'rb')))])";
    let done = std::process::Command::new("python3")
        .args(["-c", script])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&done.stdout).trim(), "scene.toml", "{done:?}");
}

/// The states' borders make a planar graph, so a good layout has no crossing.
#[test]
fn the_graph_scene_untangles() {
    let mut stage = impel_stage::Stage::new(&impel_stage::builtin("graph").unwrap()).unwrap();
    let crossings = |stage: &impel_stage::Stage| {
        let springs = stage.scene().world().get::<2>().unwrap().springs();
        let lines: Vec<_> = springs.map(|spring| spring.ends()).collect();
        let parts = |[a, b]: [Vector<2>; 2], ends: [Vector<2>; 2]| {
            ends.map(|end| (b - a).cross(end - a).z()).iter().product::<f32>() < 0.0
        };
        let pairs = lines.iter().flat_map(|&one| lines.iter().map(move |&other| (one, other)));
        pairs.filter(|&(one, other)| parts(one, other) && parts(other, one)).count() / 2
    };
    assert!(crossings(&stage) > 100);
    (0..600).try_for_each(|_| stage.step()).unwrap();
    assert_eq!(crossings(&stage), 0);
}
