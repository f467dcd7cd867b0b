//! The Rust API, read from rustdoc's pages, which also show what the derive macros add.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::matches_listing;
use crate::repository;

/// Each item's path and its page.
fn pages(folder: &Path, module: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            found.extend(pages(&path, &format!("{module}::{name}")));
        } else if let [_, item, "html"] = name.split('.').collect::<Vec<_>>()[..] {
            found.push((format!("{module}::{item}"), fs::read_to_string(&path).unwrap()));
        }
    }
    found.retain(|(_, page)| !page.contains("<title>Redirection"));
    found
}

fn before<'a>(page: &'a str, markers: &[&str]) -> &'a str {
    markers.iter().fold(page, |page, marker| page.split(marker).next().unwrap())
}

fn between<'a>(page: &'a str, open: &'a str, close: &'a str) -> impl Iterator<Item = &'a str> {
    page.split(open).skip(1).map(move |rest| before(rest, &[close]))
}

fn plain(html: &str) -> String {
    let text: String = html.split('<').map(|part| part.rsplit('>').next().unwrap()).collect();
    let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    let words: Vec<_> = text.split_whitespace().collect();
    words.join(" ").replace("( ", "(").replace(", )", ")").replace("&#39;", "'")
}

fn promises(path: &str, page: &str) -> Vec<String> {
    let page = before(page, &["id=\"blanket-impl", "id=\"implementors\"", "id=\"foreign-impls\""]);
    let page = before(page, &["id=\"aliased-type\"", "id=\"synthetic-implementations\""]);
    let (own, traits) = page.split_once("id=\"trait-implementations\"").unwrap_or((page, ""));
    let declaration = between(own, "<pre class=\"rust item-decl\">", "</pre>").map(plain);
    let heading = declaration.map(|text| before(&text, &[" {"]).to_owned());
    let members = between(own, "<h4 class=\"code-header\">", "</h4>");
    let fields = between(own, "class=\"structfield section-header\">", "</code>");
    let fields = fields.map(|field| field.rsplit("<code>").next().unwrap());
    let variants = before(own, &["id=\"implementations\""]);
    let headers =
        [variants, traits].map(|part| between(part, "<h3 class=\"code-header\">", "</h3>"));
    let rest = members.chain(fields).chain(headers.into_iter().flatten()).map(plain);
    let lines = heading.chain(rest).filter(|line| !line.contains("StructuralPartialEq"));
    lines.map(|line| format!("{path}: {}", line.replace("pub ", ""))).collect()
}

fn documented() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args("doc --quiet --no-deps --all-features -p impel -p impel-scene".split(' '));
    assert!(cargo.current_dir(repository()).status().unwrap().success());
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("doc")
}

#[test]
#[ignore = "runs cargo doc, whose pages differ between versions of Rust"]
fn the_rust_api_is_kept_and_every_item_has_an_example() {
    let docs = documented();
    let pages = ["impel", "impel_scene"].map(|name| pages(&docs.join(name), name)).concat();
    matches_listing("rust.txt", pages.iter().flat_map(|(path, page)| promises(path, page)));

    let lacks_example = |(path, page): &&(String, String)| {
        let summary = before(page, &["id=\"implementations\"", "id=\"trait-implementations\""]);
        let has_one = summary.contains("rust-example-rendered") || summary.contains("an example");
        !has_one && !path.starts_with("impel::limits::")
    };
    let lacking: Vec<_> = pages.iter().filter(lacks_example).map(|(path, _)| path).collect();
    assert!(lacking.is_empty(), "{lacking:#?}");
}
