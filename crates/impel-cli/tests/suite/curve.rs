//! `impel curve`

use crate::Folder;

const SCENE: &str = r#"
body = [{ name = "light", max_speed = 5 }, { name = "heavy", max_speed = 5, mass = 3 }]
force = [
  { kind = "flee", name = "=run<&>", target = [9, 0], radius = 4 },
  { kind = "radial", source = [0, 0], strength = 12, curve = { cutoff = 6, ends = "raw" } },
  { kind = "avoid_walls" },
]
"#;

#[test]
fn the_table_holds_what_the_formula_gives() {
    let folder = Folder::with_scene(SCENE);
    let table = folder.impel("curve scene.toml --force =run<&> --body heavy --reach 4 --samples 2");
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows[0], ["force", "distance", "pull", "sideways", "speed"]);
    assert_eq!(rows[1][..2], ["'=run<&>", "2"]);
    // mass * max_speed / response * (1 - d² / radius²)
    assert!((rows[1][2].parse::<f32>().unwrap() + 3.0 * 5.0 * 60.0 * 0.75).abs() < 1e-3);
    assert_eq!(rows[2][1..], ["4", "0", "0", "0"]);
}

#[test]
fn a_picture_has_a_panel_for_each_force_that_can_be_plotted_and_flags_a_jump() {
    let folder = Folder::with_scene(SCENE);
    let errors = folder.exits(0, "curve scene.toml -o curves.svg").errors;
    assert!(errors.contains("`radial` jumps by 2 at distance 6"), "{errors}");
    assert!(errors.contains("cannot plot `avoid_walls`: the world has no wall"), "{errors}");
    let svg = folder.read("curves.svg");
    for text in [">=run&lt;&amp;&gt;<", ">radial<", ">jumps by 2<", ">distance from its source<"] {
        assert!(svg.contains(text), "{text}");
    }

    folder.impel("curve scene.toml --force radial --size 300x200 -o curve.png");
    let file = std::io::BufReader::new(std::fs::File::open(folder.path("curve.png")).unwrap());
    assert_eq!(png::Decoder::new(file).read_info().unwrap().info().size(), (300, 200));
}

#[test]
fn bad_requests_are_named_and_leave_the_output_alone() {
    let folder = Folder::with_scene(SCENE);
    folder.write("old.csv", "kept");
    for (arguments, words) in [
        ("--force radail", "did you mean `radial`?"),
        ("--force avoid_walls", "no wall"),
        ("--body hevy", "did you mean `heavy`?"),
        ("--reach -1", "reach: must be above 0"),
        ("--speed nan", "speed: must be"),
        ("--samples 99999999999", "samples: must be"),
    ] {
        let errors = folder.exits(2, &format!("curve scene.toml -o old.csv {arguments}")).errors;
        assert!(errors.contains(words), "{errors}");
    }
    assert!(folder.exits(2, "curve scene.toml -o curve.gif").errors.contains(".svg, .png or .csv"));
    assert_eq!(folder.read("old.csv"), "kept");
}
