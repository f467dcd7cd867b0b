//! What users stored in snapshot format 1 opens whole. The fixtures never change.
//!
//! Each has a listing of the world that it was taken from. A later release may add keys to a line.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use impel::{Snapshot, World};

use super::worlds::{everything, listing};
use crate::support::run;

const ATTACHMENT: &[u8] = b"kept for a host";

fn check_opens_whole<const D: usize>(name: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../compatibility/snapshot-1");
    let [snapshot, start] = ["snapshot", "start"].map(|end| folder.join(format!("{name}.{end}")));
    if std::env::var_os("ADD_TO_LISTINGS").is_some() && !snapshot.exists() {
        let world = everything::<D>();
        fs::write(&snapshot, world.snapshot_with(ATTACHMENT).unwrap()).unwrap();
        fs::write(&start, listing(&world).join("\n") + "\n").unwrap();
    }

    let bytes = fs::read(snapshot).unwrap();
    assert_eq!(Snapshot::open(&bytes).unwrap().attachment(), ATTACHMENT);
    let mut world = World::<D>::from_snapshot(&bytes).unwrap();
    let found = listing(&world);
    let stored = fs::read_to_string(start).unwrap();
    assert_eq!(found.len(), stored.lines().count());
    for (found, stored) in found.iter().zip(stored.lines()) {
        let [found, stored] = [found, stored].map(|line| BTreeSet::from_iter(line.split('\t')));
        assert_eq!(Vec::from_iter(&stored - &found), [""; 0], "lost from {found:?}");
    }
    run(&mut world, 60);
}

#[test]
fn compatibility_of_snapshots_in_format_1() {
    check_opens_whole::<2>("flat");
    check_opens_whole::<3>("solid");
}
