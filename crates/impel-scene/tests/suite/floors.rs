//! The crate's modules stand on floors, and each imports only from the floors below its own.

#[path = "../../../impel/tests/suite/imports.rs"]
mod imports;

/// From the bottom up. `docs/architecture.md` says what each is for.
const FLOORS: &[&[&str]] = &[
    &["error", "limits", "files"],
    &["text", "readers"],
    &["entry"],
    &["spawn", "script"],
    &["format"],
    &["load"],
    &["loader", "scene", "saved", "update", "references", "host", "logic", "internal"],
];

#[test]
fn imports_go_only_down() {
    assert_eq!(imports::wrong_imports(FLOORS), [""; 0]);
}
