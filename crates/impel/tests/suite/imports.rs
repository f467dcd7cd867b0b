//! Finds the imports that break a crate's floors. `impel-scene` is checked with this too.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The modules on each floor, from the bottom up.
type Floors = &'static [&'static [&'static str]];

/// The modules of the ground floor may use each other, and so may those of the top one.
pub fn may_import(floors: Floors, from: &str, to: &str) -> bool {
    let floor = |module| {
        let floor = floors.iter().position(|floor| floor.contains(&module));
        floor.unwrap_or_else(|| panic!("`{module}` is on no floor"))
    };
    let (own, other) = (floor(from), floor(to));
    from == to || other < own || (other == own && [0, floors.len() - 1].contains(&own))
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
pub fn root_names(code: &str) -> BTreeSet<&str> {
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
pub fn wrong_imports(floors: Floors) -> Vec<String> {
    let root = code(&source().join("lib.rs"));
    let mut homes = BTreeMap::new();
    for export in root.split("pub use ").skip(1) {
        let mut names = words(export.split(';').next().unwrap());
        let module = names.next().unwrap();
        homes.extend(names.map(|name| (name, module)));
    }
    // `#[macro_export]` puts a macro at the root with no `pub use`.
    homes.insert("in_world", "host");
    homes.extend(floors.concat().into_iter().map(|module| (module, module)));

    let mut wrong = Vec::new();
    for path in files_under(&source()).into_iter().filter(|path| !path.ends_with("lib.rs")) {
        let inner = path.strip_prefix(source()).unwrap();
        let module = words(inner.to_str().unwrap()).next().unwrap();
        for name in root_names(&code(&path)) {
            let home = homes.get(name).unwrap_or_else(|| panic!("{inner:?}: what is `{name}`?"));
            if !may_import(floors, module, home) {
                wrong.push(format!("{} uses {name} from {home}", inner.display()));
            }
        }
    }
    wrong
}
