//! What a release promised is still there. The listings are in `compatibility/`.

mod stored;

use std::collections::BTreeSet;
use std::fs;

use impel::params::{Kind, Param};
use impel_scene::internal::{sections, top_keys};

use crate::{Folder, repository};

/// Compares with a listing. `ADD_TO_LISTINGS=1` adds new lines to it; nothing takes one away.
#[track_caller]
fn matches_listing(name: &str, lines: impl IntoIterator<Item = String>) {
    let path = repository().join("compatibility").join(name);
    let listed = fs::read_to_string(&path).unwrap();
    let listed: BTreeSet<String> = listed.lines().map(str::to_owned).collect();
    let present: BTreeSet<String> = lines.into_iter().collect();
    let lost: Vec<_> = listed.difference(&present).collect();
    assert!(lost.is_empty(), "{name} promises what is no longer there: {lost:#?}");
    if std::env::var_os("ADD_TO_LISTINGS").is_some() {
        return fs::write(path, present.into_iter().map(|line| line + "\n").collect::<String>())
            .unwrap();
    }
    let new: Vec<_> = present.difference(&listed).collect();
    assert!(new.is_empty(), "to keep these for ever, test with ADD_TO_LISTINGS=1: {new:#?}");
}

fn list_keys(prefix: &str, keys: &[Param], lines: &mut Vec<String>) {
    for key in keys {
        let path = format!("{prefix}{}", key.name);
        lines.push(match &key.default {
            Some(default) => format!("{path} = {default}"),
            None if key.required => format!("{path}, required"),
            None => path.clone(),
        });
        list_kind(&path, &key.kind, lines);
    }
}

fn list_kind(path: &str, kind: &Kind, lines: &mut Vec<String>) {
    match kind {
        Kind::Table(keys) => list_keys(&format!("{path}."), keys, lines),
        Kind::List(item) => list_kind(path, item, lines),
        Kind::OneOf(kinds) => kinds.iter().for_each(|kind| list_kind(path, kind, lines)),
        Kind::Choice(words) => lines.extend(words.iter().map(|word| format!("{path}: {word}"))),
        _ => {}
    }
}

#[test]
fn every_scene_key_keeps_its_default() {
    let in_dimensions = |dimensions| {
        let mut lines = Vec::new();
        list_keys("", &top_keys(), &mut lines);
        for section in sections(&impel_stage::loader(), dimensions) {
            list_keys(&format!("{}.", section.name), &section.keys, &mut lines);
            for kind in &section.kinds {
                list_keys(&format!("{}({}).", section.name, kind.name), &kind.keys, &mut lines);
            }
        }
        lines
    };
    matches_listing("scene.txt", [2, 3].into_iter().flat_map(in_dimensions));
}

#[test]
fn every_command_keeps_its_flags_and_every_built_in_scene_its_name() {
    let folder = Folder::with_scene("");
    let first_word = |line: &str| line.split_whitespace().next().unwrap().to_owned();
    let help = folder.impel("--help");
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut lines = Vec::new();
    for command in commands.take_while(|line| !line.is_empty()).map(first_word) {
        lines.push(format!("impel {command}"));
        let help = folder.impel(&format!("help {command}"));
        let options =
            help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
        let words = options.flat_map(|line| line.trim().split("  ").next().unwrap().split(", "));
        lines.extend(words.map(|flag| format!("impel {command} {flag}")));
    }
    lines.extend(impel_stage::gallery().map(|name| format!("scene {name}")));
    matches_listing("cli.txt", lines);
}
