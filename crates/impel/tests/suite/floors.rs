//! The engine's modules stand on floors, and each imports only from the floors below its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. `docs/architecture.md` says what each is for.
const FLOORS: &[&[&str]] = &[
    &[
        "error", "ids", "limits", "math", "params", "exec", "warning", "clock", "formula",
        "settings", "event",
    ],
    &["bodies"],
    &["spatial"],
    &["solver"],
    &["links", "collision"],
    &["forces", "emitters"],
    &["step"],
    &["world", "readout", "internal"],
];

/// The modules of the ground floor may use each other, and so may those of the top one.
fn may_import(from: &str, to: &str) -> bool {
    let floor = |module| {
        let floor = FLOORS.iter().position(|floor| floor.contains(&module));
        floor.unwrap_or_else(|| panic!("`{module}` is on no floor"))
    };
    let (own, other) = (floor(from), floor(to));
    from == to || other < own || (other == own && [0, FLOORS.len() - 1].contains(&own))
}

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// A file without its comments, whose examples and links may name anything.
fn code(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path from the crate's root, as in `crate::a::b` or `crate::{a::{b, c}, d}`.
fn root_names(code: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for rest in code.split("crate::").skip(1) {
        names.extend(words(rest).next());
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            if depth == 0 {
                break;
            }
            let next = rest[at + 1..].trim_start();
            if c == ',' && depth == 1 && !next.starts_with('}') {
                names.extend(words(next).next());
            }
        }
    }
    names
}

/// Each import that goes up, or across a floor.
fn wrong_imports() -> Vec<String> {
    let root = code(&source().join("lib.rs"));
    let mut homes = BTreeMap::new();
    for export in root.split("pub use ").skip(1) {
        let mut names = words(export.split(';').next().unwrap());
        let module = names.next().unwrap();
        homes.extend(names.map(|name| (name, module)));
    }
    homes.extend(FLOORS.concat().into_iter().map(|module| (module, module)));

    let mut wrong = Vec::new();
    for path in files_under(&source()).into_iter().filter(|path| !path.ends_with("lib.rs")) {
        let inner = path.strip_prefix(source()).unwrap();
        let module = words(inner.to_str().unwrap()).next().unwrap();
        for name in root_names(&code(&path)) {
            let home = homes.get(name).unwrap_or_else(|| panic!("{inner:?}: what is `{name}`?"));
            if !may_import(module, home) {
                wrong.push(format!("{} uses {name} from {home}", inner.display()));
            }
        }
    }
    wrong
}

#[test]
fn imports_go_only_down() {
    assert_eq!(wrong_imports(), [""; 0]);
}

#[test]
fn the_check_sees_every_form_of_import() {
    let code = "use crate::{a::{b, c}, D,\n};\nuse crate::e::F; crate::G::new(h, i)";
    assert_eq!(Vec::from_iter(root_names(code)), ["D", "G", "a", "e"]);
    assert!(may_import("step", "links"));
    assert!(!may_import("step", "world") && !may_import("links", "collision"));
}
