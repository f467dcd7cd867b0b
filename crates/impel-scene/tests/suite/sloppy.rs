//! Damaged files give a scene or an error, and never a panic.

use impel_scene::{Document, Files, Limits, Loader, Source};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SCENE: &str = r#"world = { seed = 1, rate = 60 }
wall = [{ svg = "d.svg", scale = 2 }]
spawn = [
  { kind = "points", name = "p", file = "p.csv" },
  { kind = "graph", file = "g.json", spring = { stiffness = 2, rest.between = [1, 2] } },
  { kind = "graph", file = "e.csv", spring.stiffness = 2 },
  { kind = "cloth", columns = 2, rows = 2, pin = [-1], spring.stiffness = 2 },
]
[[force]]
kind = "drag"
on = ["p", 0]
"#;

const FILES: [(&str, &str); 4] = [
    ("p.csv", "Títle\n\nname;x;y\n\"é;\";1,5;2\nb;-3;4\n"),
    ("e.csv", "source,target\nq,\"r é\"\nr,s\n"),
    (
        "g.json",
        r#"{"nodes":[{"id":"é\"u"},{"id":2}],/* c */"links":[{"source":0,"target":1,"w":NaN},]}"#,
    ),
    (
        "d.svg",
        r##"<!DOCTYPE svg [<!ENTITY e "9">]><svg viewBox="0 0 9 9"><g id="é" transform="scale(2)"><path d="M0 0a1 2 0 0 1 3 &e;q1 1 2 0z"/><rect width="2" height="3" rx="1"/></g><use href="#é" x="1"/></svg>"##,
    ),
];

const SPLINTERS: [&str; 20] = [
    "",
    "\"",
    "'",
    "\n",
    "\r",
    ",",
    ";",
    "[",
    "]",
    "{",
    "<",
    "&",
    "\\",
    "-",
    "0",
    "e38",
    "99999999999",
    "é",
    ".",
    "/*",
];

/// Replaces a few bytes at each of some places.
fn damage(text: &str, cuts: &[(prop::sample::Index, usize, usize)]) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for (place, length, splinter) in cuts {
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + length), SPLINTERS[*splinter].bytes());
    }
    bytes
}

fn load(
    victim: usize,
    cuts: &[(prop::sample::Index, usize, usize)],
) -> Result<(), impel_scene::Error> {
    let content = |index, text| damage(text, if index == victim { cuts } else { &[] });
    let files = FILES.iter().enumerate().map(|(index, (name, text))| (name, content(index, text)));
    let files = files.fold(Files::new(), |files, (name, bytes)| files.with(*name, bytes));
    let source = Source::new("s", String::from_utf8_lossy(&content(4, SCENE))).with_files(files);
    let limits = Limits::default().bodies(1000).wall_segments(1000);
    Loader::new().limits(limits).load(&source).map(|scene| drop(scene.warnings()))
}

#[test]
fn the_undamaged_files_load() {
    load(0, &[]).unwrap();
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_error_names_its_file(
        victim in 0..5_usize,
        cuts in prop::collection::vec((any::<prop::sample::Index>(), 0..4_usize, 0..SPLINTERS.len()), 1..4),
    ) {
        if let Err(error) = load(victim, &cuts) {
            prop_assert!(error.place().is_some(), "{error}");
        }
    }

    #[test]
    fn any_path_edits_or_is_refused(path in r#"(spawn|force|wall|world|body)([.\[\]"01é]|\.drag|\.p|\.on|\.spring|\[0\]){0,4}"#) {
        let mut document = Document::parse(SCENE).unwrap();
        if document.set(&path, 7).is_ok() {
            prop_assert_eq!(document.get(&path), Some(&impel::params::Value::Integer(7)));
        }
        let _ = document.remove(&path);
        prop_assert!(Document::parse(&document.to_string()).is_ok());
    }
}
