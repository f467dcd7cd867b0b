//! What `run` writes. At 2 steps a second every number here is exact.

use serde_json::json;

use crate::{Folder, json};

const FALL: &str = r#"
world.rate = 2
body = [{ name = "ball", group = ["a", "b"], mass = 2, velocity = [1, 0] }, { position = [0.1, 0], fixed = true }]
force = [{ kind = "gravity", acceleration = [0, -4] }]
"#;

#[test]
fn csv_has_the_asked_steps_and_the_shortest_numbers() {
    let folder = Folder::with_scene(FALL);
    let expected = "\
step,time,id,name,group,x,y,vx,vy,angle,spin
0,0,0,ball,a b,0,0,1,0,0,0
0,0,1,,,0.1,0,0,0,0,0
2,1,0,ball,a b,1,-3,1,-4,0,0
2,1,1,,,0.1,0,0,0,0,0
3,1.5,0,ball,a b,1.5,-6,1,-6,0,0
3,1.5,1,,,0.1,0,0,0,0,0
";
    assert_eq!(folder.impel("run scene.toml --steps 3 --every 2"), expected);
    assert_eq!(folder.impel("run scene.toml --seconds 1.5 --every 2 -o out.csv"), "");
    assert_eq!(folder.read("out.csv"), expected);
    assert!(folder.impel("run scene.toml").lines().nth(1).unwrap().starts_with("20,10,0,"));
}

#[test]
fn a_solid_world_has_its_own_columns() {
    let folder = Folder::with_scene(
        "world.dimensions = 3\nbody = [{ position = [1, 2, 3], velocity = [4, 5, 6] }]",
    );
    assert_eq!(
        folder.impel("run scene.toml --steps 0"),
        "step,time,id,name,group,x,y,z,vx,vy,vz\n0,0,0,,,1,2,3,4,5,6\n"
    );
}

#[test]
fn json_lines_and_npy_hold_the_same_numbers() {
    let folder = Folder::with_scene(FALL);
    let lines = folder.impel("run scene.toml --steps 2 --format jsonl");
    let first = json!({ "step": 2, "time": 1, "id": 0, "name": "ball", "group": "a b", "x": 1, "y": -3, "vx": 1, "vy": -4, "angle": 0, "spin": 0 });
    assert_eq!(json(lines.lines().next().unwrap()), first);

    folder.impel("run scene.toml --steps 2 --every 1 -o out.npy");
    let bytes = std::fs::read(folder.path("out.npy")).unwrap();
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    let header = String::from_utf8_lossy(&bytes[10..start]).replace(' ', "");
    assert!(bytes.starts_with(b"\x93NUMPY\x01\x00") && start % 64 == 0);
    assert!(
        header.contains("'shape':(6,)") && header.contains("('id','<i8'),('x','<f4')"),
        "{header}"
    );
    let motion = [1.0_f32, -3.0, 1.0, -4.0, 0.0, 0.0].map(f32::to_le_bytes).concat();
    let row = [&2_i64.to_le_bytes()[..], &1.0_f64.to_le_bytes(), &[0; 8], &motion].concat();
    assert_eq!(bytes[start..].chunks(48).nth(4).unwrap(), row);
    assert_eq!(bytes.len(), start + 6 * 48);
}

#[test]
fn a_name_stays_text_and_reads_back_as_a_point() {
    let folder = Folder::with_scene(r#"body = [{ name = '=SUM(1,2) "q"' }, { name = "-b" }]"#);
    folder.impel("run scene.toml --steps 0 -o out.csv");
    assert!(
        folder
            .read("out.csv")
            .contains("\n0,0,0,\"'=SUM(1,2) \"\"q\"\"\",,0,0,0,0,0,0\n0,0,1,'-b,")
    );
    folder.write("again.toml", "spawn = [{ kind = 'points', file = 'out.csv' }]");
    assert_eq!(folder.impel("run again.toml --steps 0"), folder.read("out.csv"));
}

#[test]
fn events_totals_and_summary() {
    let folder = Folder::with_scene(
        "world.rate = 2\nbody = [{ mass = 3, velocity = [4, 0] }]\nbounds = { kind = 'bounce', min = [-9, -9], max = [3, 9] }",
    );
    folder.impel(
        "run scene.toml --steps 2 --every 2 --events e.jsonl --totals t.csv --summary s.json",
    );
    let hit = json(&folder.read("e.jsonl"));
    assert_eq!(
        (&hit["kind"], &hit["body"], &hit["speed"], &hit["normal"][0]),
        (&json!("hit"), &json!(0), &json!(4), &json!(-1))
    );
    assert!((hit["time"].as_f64().unwrap() - 0.75).abs() < 1e-4);

    let totals = folder.read("t.csv");
    let rows: Vec<Vec<&str>> = totals.lines().map(|line| line.split(',').collect()).collect();
    let column = |name| {
        rows[0].iter().position(|&heading| heading == name).map(|at| [rows[1][at], rows[2][at]])
    };
    assert_eq!(
        (column("kinetic"), column("momentum_x")),
        (Some(["24", "24"]), Some(["12", "-12"]))
    );

    let summary = json(&folder.read("s.json"));
    assert_eq!(
        (&summary["steps"], &summary["bodies"], &summary["springs"]),
        (&json!(2), &json!(1), &json!(0))
    );
    assert!(summary["hash"].is_string() && summary["step_seconds"].is_number());
}

#[test]
fn threads_and_vector_width_change_nothing_but_a_seed_does() {
    let folder = Folder::with_scene(
        "spawn = [{ kind = 'scatter', count = 9000, region = { center = [0, 0], radius = 200 }, speed = 9 }]
        force = [{ kind = 'flock', radius = 9 }]",
    );
    let hash = |flags| folder.hash(&format!("scene.toml --steps 3 {flags}"));
    let one = hash("--threads 1");
    assert_eq!([hash("--threads 3"), hash("--simd baseline")], [&*one; 2]);
    assert_ne!(hash("--set world.seed=7"), one);
}

#[test]
fn a_resumed_run_writes_the_steps_that_an_unbroken_one_would() {
    let folder = Folder::with_scene(FALL);
    folder.impel("run scene.toml --steps 3 --save scene.toml");
    let rows = folder.impel("run scene.toml --steps 4 --every 2");
    let steps = rows.lines().skip(1).step_by(2).filter_map(|row| row.split(',').next());
    assert_eq!(steps.collect::<Vec<_>>(), ["3", "4", "6", "7"]);
}

#[test]
fn a_scene_may_come_on_standard_input() {
    let folder = Folder::with_scene(FALL);
    let scene = std::fs::File::open(folder.path("scene.toml")).unwrap();
    let piped = folder.command("run -").stdin(scene).output().unwrap();
    assert_eq!(piped.stdout, folder.impel("run scene.toml").as_bytes());
}

#[test]
fn a_name_stays_text_where_a_spreadsheet_divides_at_semicolons_or_tabs() {
    let folder = Folder::with_scene(r#"body = [{ name = "a;=1" }, { name = "b\t=1" }]"#);
    let rows = folder.impel("run scene.toml --steps 0");
    assert!(rows.contains(",0,\"a;=1\",") && rows.contains(",1,b\t'=1,"), "{rows}");
}

#[test]
fn outputs_that_share_standard_output_keep_their_lines_whole() {
    let folder = Folder::with_scene(FALL);
    let run = "run scene.toml --steps 5000 --every 1";
    let apart = folder.impel(&format!("{run} --totals t.csv")) + &folder.read("t.csv");
    let together = folder.impel(&format!("{run} --totals -"));
    let lines =
        |text: &str| text.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
    assert!(lines(&apart) == lines(&together));
}

#[test]
fn a_snapshot_is_a_scene_to_every_command_and_may_replace_itself() {
    let folder = Folder::with_scene("");
    folder.hash("pong --steps 40 --save game.snapshot");
    folder.hash("game.snapshot --steps 40 --save game.snapshot");
    assert_eq!(folder.hash("game.snapshot --steps 40"), folder.hash("pong --steps 120"));
    for command in ["check game.snapshot", "explain game.snapshot", "render game.snapshot -o a.svg"]
    {
        folder.impel(command);
    }
    assert!(
        folder.exits(2, "run game.snapshot --events game.snapshot").errors.contains("is an input")
    );

    let whole = std::fs::read(folder.path("game.snapshot")).unwrap();
    folder.write("cut.snapshot", &whole[..whole.len() - 1]);
    assert!(
        folder
            .exits(2, "run cut.snapshot")
            .errors
            .contains("cut.snapshot: this snapshot is damaged")
    );
}
