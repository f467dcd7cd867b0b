//! The Rust API, read from rustdoc's JSON, which also shows what the derive macros add.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::matches_listing;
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

fn promises(description: &Path) -> Vec<String> {
    let builder = public_api::Builder::from_rustdoc_json(description);
    let api = builder.omit_blanket_impls(true).omit_auto_trait_impls(true).build().unwrap();
    let lines = api.items().map(ToString::to_string);
    lines.filter(|line| !line.contains("StructuralPartialEq")).collect()
}

/// The public items whose documentation neither has an example nor points to one.
fn lacking_examples(description: &Path) -> Vec<String> {
    let api = public_api::Builder::from_rustdoc_json(description).build().unwrap();
    let description = json(&fs::read_to_string(description).unwrap());
    let lacks = |item: &&public_api::PublicItem| {
        let id = item.id().0.to_string();
        let kind = description["paths"][&id]["kind"].as_str().unwrap_or_default();
        let docs = description["index"][&id]["docs"].as_str().unwrap_or_default();

        ["struct", "enum", "trait", "function", "type_alias"].contains(&kind)
            && !docs.contains("```")
            && !docs.replace('\n', " ").contains("an example")
    };
    api.items().filter(lacks).map(ToString::to_string).collect()
}

#[test]
#[ignore = "runs rustdoc, whose JSON differs between versions of Rust"]
fn the_rust_api_is_kept_and_every_item_has_an_example() {
    let crates = ["impel", "impel-scene"].map(documented);
    matches_listing("rust.txt", crates.iter().flat_map(|path| promises(path)));
    assert_eq!(crates.map(|path| lacking_examples(&path)).concat(), [""; 0]);
}
