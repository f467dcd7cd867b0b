//! An edit changes what it was asked to, and no other byte.

use impel::params::Value;
use impel_scene::{Document, Loader, Source};

use crate::refused;

const TEXT: &str = r#"# My scene

[[force]] # the first
kind = "drag"
linear = 1   # per second

# About the second.
[[force]]
kind = "drag"
region = { center = [0, 0], radius = 2 }

[[body]]
name = "Dr. No"
position = [1, 2]
"#;

fn edited(text: &str, edit: impl FnOnce(&mut Document)) -> String {
    let mut document = Document::parse(text).unwrap();
    edit(&mut document);
    document.to_string()
}

#[test]
fn setting_a_value_keeps_the_rest() {
    for (path, old, new) in [
        ("force.drag.linear", "linear = 1   #", "linear = 7   #"),
        ("force[0].linear", "linear = 1   #", "linear = 7   #"),
        ("force.1.region.radius", "radius = 2 }", "radius = 7 }"),
        ("force.drag-2.region.fade", "radius = 2 }", "radius = 2, fade = 7 }"),
        ("force.drag.weight", "second\n\n", "second\nweight = 7\n\n"),
        ("body.\"Dr. No\".position.y", "[1, 2]", "[1, 7]"),
        ("world.seed", "[1, 2]\n", "[1, 2]\n\n[world]\nseed = 7\n"),
    ] {
        for ending in ["\n", "\r\n"] {
            let got = edited(&TEXT.replace('\n', ending), |document| {
                document.set(path, 7.0).unwrap();
                assert_eq!(document.get(path), Some(&Value::Integer(7)));
            });
            assert_eq!(got, TEXT.replace(old, new).replace('\n', ending), "{path}");
        }
    }
}

#[test]
fn entries_come_and_go_with_their_own_comments() {
    let without_first = edited(TEXT, |document| document.remove("force.drag").unwrap());
    assert_eq!(without_first, format!("# My scene\n\n{}", &TEXT[TEXT.find("# About").unwrap()..]));

    let pushed = edited(TEXT, |document| {
        assert_eq!(
            document.add("force", Value::table([("kind", "drag".into())])).unwrap(),
            "force.drag-3"
        );
        assert_eq!(document.entries("body"), ["body.\"Dr. No\""]);
    });
    assert_eq!(pushed, TEXT.replace("[[body]]", "[[force]]\nkind = \"drag\"\n\n[[body]]"));
}

#[test]
fn an_inline_list_keeps_an_entry_a_line() {
    let text = "wall = [\n  { radius = 1 }, # one\n  { radius = 2 }, # two\n]\n";
    let third = Value::table([("radius", 3.0.into())]);
    let pushed = edited(text, |document| {
        assert_eq!(document.add("wall", third.clone()).unwrap(), "wall[2]")
    });
    assert_eq!(pushed, text.replace("two\n", "two\n  { radius = 3 },\n"));
    for (path, line) in
        [("wall[0]", "  { radius = 1 }, # one\n"), ("wall[1]", "  { radius = 2 }, # two\n")]
    {
        assert_eq!(edited(text, |document| document.remove(path).unwrap()), text.replace(line, ""));
    }
}

#[test]
fn overrides_are_read_as_people_type_them() {
    let mut source = Source::new("s.toml", TEXT);
    for assignment in
        ["body.0.position=3,-0.5", "body.0.mass=.5", "body.0.name=Zoë", "force.drag-2="]
    {
        source.set(assignment).unwrap();
    }
    let document = Document::parse(source.text()).unwrap();
    assert_eq!(
        document.get("body.Zoë").unwrap().to_string(),
        r#"{ name = "Zoë", position = [3, -0.5], mass = 0.5 }"#
    );
    assert_eq!(document.entries("force").len(), 1);
}

#[test]
fn a_fault_is_blamed_on_the_override_or_on_the_line_as_written() {
    let load = |text: &str, assignment: &str| {
        let mut source = Source::new("s.toml", text);
        source.set(assignment).and_then(|()| Loader::new().load(&source))
    };
    refused(load(TEXT, "force.darg.linear=2"), &["--set", "did you mean `drag`"]);
    refused(load(TEXT, "force.drag.lineer=2"), &["--set", "did you mean `linear`"]);
    refused(load(TEXT, "force.drag.linear=-2"), &["--set", "force.drag.linear"]);
    refused(load(TEXT, "wrld.seed=2"), &["--set", "did you mean `world`"]);
    refused(load(TEXT, "wall.floor.friction=2"), &["no wall `floor`"]);
    refused(load(TEXT, "force[9].linear=2"), &["no entry 9"]);
    refused(load(TEXT, "world.seed"), &["PATH=VALUE"]);
    refused(load(&format!("{TEXT}mass = -1"), "force.drag.weight=2"), &["s.toml:15:8"]);
}
