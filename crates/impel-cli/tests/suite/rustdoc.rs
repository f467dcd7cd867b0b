//! The Rust API's own documentation, read from rustdoc's JSON.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{json, repository};

/// The JSON that describes a crate.
fn documented(package: &str) -> PathBuf {
    // A folder of its own, since the flag below would make Cargo build everything again.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("api");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["rustdoc", "--quiet", "--locked", "--all-features", "--package", package]);
    cargo.arg("--target-dir").arg(&target).args([
        "--",
        "-Zunstable-options",
        "--output-format=json",
    ]);
    // Otherwise only a nightly rustdoc writes JSON.
    cargo.env("RUSTC_BOOTSTRAP", "1");
    assert!(cargo.current_dir(repository()).status().unwrap().success());
    target.join("doc").join(package.replace('-', "_")).with_extension("json")
}

/// The public items whose documentation neither has an example nor points to one.
fn lacking_examples(description: &Path) -> Vec<String> {
    let description = json(&fs::read_to_string(description).unwrap());
    let (mut lacking, mut waiting) = (Vec::new(), vec![&description["root"]]);
    // Only what a public module holds or exports counts. The index has hidden modules' exports too.
    while let Some(id) = waiting.pop() {
        let item = &description["index"][id.to_string()];
        let inner = &item["inner"];
        waiting.extend(inner["module"]["items"].as_array().into_iter().flatten());
        waiting.extend(inner["use"].get("id"));
        let docs = item["docs"].as_str().unwrap_or_default().replace('\n', " ");
        let kinds = ["struct", "enum", "trait", "function", "type_alias"];
        let needs_one = kinds.iter().any(|kind| inner.get(kind).is_some());
        if needs_one && !docs.contains("```") && !docs.contains("an example") {
            lacking.push(item["name"].to_string());
        }
    }
    lacking
}

#[test]
#[ignore = "runs rustdoc, whose JSON differs between versions of Rust"]
fn every_public_item_has_an_example() {
    let lacking = ["impel", "impel-scene"].map(|package| lacking_examples(&documented(package)));
    assert_eq!(lacking.concat(), [""; 0]);
}
