//! Walls of tiles, and routes among them.

use impel::params::Value;
use impel_scene::{Error, Scene, Update};

use crate::{flat, load, refused, run, try_load, utf16};

fn map(keys: &str, file: &[u8]) -> Result<Scene, Error> {
    try_load(&format!("[[wall]]\nmap = 'm.map'\n{keys}"), &[("m.map", file)])
}

fn corners(scene: &Scene) -> Vec<Vec<[f32; 2]>> {
    let wall = flat(scene).walls().next().unwrap();
    wall.paths().map(|path| path.map(Into::into).collect()).collect()
}

#[test]
fn tiles_are_the_same_wall_however_they_are_written() {
    const PLACED: &str = "offset = [10, 20]\nscale = 2";
    // Columns 1 and 2 of row 1.
    let block = [[[16.0, 16.0], [16.0, 18.0], [12.0, 18.0], [12.0, 16.0], [16.0, 16.0]]];
    for tiles in ["'''\n...\n.##\n'''", "['...', '.@T']"] {
        assert_eq!(corners(&load(&format!("[[wall]]\ntiles = {tiles}\n{PLACED}"))), block);
    }
    for file in [
        b"...\n.##".to_vec(),
        "\u{feff}...\r\n.OW\r\n\r\n".into(),
        b"type octile\nheight 2\nwidth 3\nmap\n.GS\n.@@\n".to_vec(),
        utf16("\u{feff}...\n.##\n", u16::to_le_bytes),
    ] {
        assert_eq!(corners(&map(PLACED, &file).unwrap()), block);
    }
}

/// A ring of rock round a room, with a pillar in the middle. A tile is 1 wide.
const CAVE: &str = "[[wall]]\ntiles = ['#####', '#...#', '#.#.#', '#...#', '#####']\n";

#[test]
fn a_scatter_that_is_apart_starts_no_body_in_solid_tiles() {
    let spawn = "[[spawn]]\nkind = 'scatter'\ncount = 100\nradius = 0.05\napart = true\n\
                 region = { min = [0, -5], max = [5, 0] }";
    let scene = load(&format!("{CAVE}{spawn}"));
    assert_eq!(scene.warnings(), []);
    for body in scene.world().get::<2>().unwrap().bodies() {
        let [x, y] = body.position().to_array();
        let from_middle = (x - 2.5).abs().max((y + 2.5).abs());
        assert!((0.5..1.5).contains(&from_middle), "{x}, {y}");
    }
}

#[test]
fn a_body_in_a_solid_tile_is_warned_of() {
    // The rays from the last two pass through corners.
    for (position, is_buried) in [
        ("[0.5, -2.5]", true),
        ("[1.5, -2.5]", false),
        ("[2.5, -2.5]", true),
        ("[-1, -2.5]", false),
        ("[0.5, -2]", true),
        ("[1.5, -3]", false),
    ] {
        let warnings = load(&format!("{CAVE}[[body]]\nposition = {position}")).warnings();
        let is_warned = warnings.iter().any(|it| it.to_string().contains("trapped there"));
        assert_eq!(is_warned, is_buried, "{position}");
    }
}

#[test]
fn a_bad_map_is_refused_by_its_file_and_line() {
    refused(map("", b"###\n#.#\n##\n"), &["m.map", "line 3", "2 tiles"]);
    refused(map("", "#".repeat(5000).as_bytes()), &["line 1", "4096"]);
    refused(map("", b"type octile\nheight 99999\nwidth 3\nmap\n"), &["line 2", "4096"]);
    refused(map("", b"111\n101\n"), &["no solid tile", "#@OTW"]);
    refused(map("tiles = '#'", b"#"), &["cannot be given with"]);
    refused(try_load("world.dimensions = 3\n[[wall]]\ntiles = '#'", &[]), &["only in 2D"]);
}

const ROOMS: &str = r#"
    wall = [
      { name = "rooms", scale = 2, tiles = ['#########', '#...#...#', '#.......#', '#...#...#', '#.......#', '#########'] },
      { name = "door", points = [[9, -4], [9, -6]], enabled = false },
    ]
    force = [{ kind = "navigate", target = [15, -5] }, { kind = "pedestrian" }]

    [[spawn]]
    kind = "grid"
    origin = [3, -3]
    columns = 8
    rows = 10
    spacing = 0.6
    radius = 0.25
    max_speed = 1.4
    max_force = 5
"#;

#[test]
fn a_crowd_that_is_saved_on_its_way_goes_on_bit_for_bit() {
    let mut scene = load(ROOMS);
    for stage in 0..4 {
        run(&mut scene, 301);
        let mut saved = load(&scene.save().unwrap());
        for scene in [&mut scene, &mut saved] {
            assert_eq!(scene.set("wall.door.enabled", stage % 2 == 0).unwrap(), Update::Applied);
        }
        assert_eq!(run(&mut saved, 60), run(&mut scene, 60));
    }
}

#[test]
fn a_host_sees_a_route_change_when_a_door_shuts() {
    let mut scene = load(ROOMS);
    let length = |scene: &Scene| {
        let [from, to] = [3.0, 15.0].map(|x| Value::List(vec![x.into(), (-5.0).into()]));
        let route = scene.world().route([&from, &to], &0.0.into()).unwrap();
        route.get("length").and_then(Value::as_number).unwrap()
    };
    assert_eq!(length(&scene), 12.0);
    assert_eq!(scene.set("wall.door.enabled", true).unwrap(), Update::Applied);
    // By the corners (8, -8) and (10, -8).
    assert!((length(&scene) - (2.0 + 2.0 * 34.0_f64.sqrt())).abs() < 1e-3);
}
