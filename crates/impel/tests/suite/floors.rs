//! The engine's modules stand on floors, and each imports only from the floors below its own.

use crate::imports::{may_import, root_names, wrong_imports};

/// From the bottom up. `docs/architecture.md` says what each is for.
const FLOORS: &[&[&str]] = &[
    &[
        "error", "ids", "limits", "math", "params", "exec", "warning", "clock", "formula",
        "settings", "event",
    ],
    &["bodies"],
    &["spatial", "variables"],
    &["solver"],
    &["links", "collision"],
    &["routes", "matter"],
    &["forces", "emitters", "structures"],
    &["step"],
    &["world", "readout", "internal"],
];

#[test]
fn imports_go_only_down() {
    assert_eq!(wrong_imports(FLOORS), [""; 0]);
}

#[test]
fn the_check_sees_every_form_of_import() {
    let code = "use crate::{a::{b, c}, D,\n};\nuse crate::e::F; crate::G::new(h, i)";
    assert_eq!(Vec::from_iter(root_names(code)), ["D", "G", "a", "e"]);
    assert!(may_import(FLOORS, "step", "links"));
    assert!(!may_import(FLOORS, "step", "world") && !may_import(FLOORS, "links", "collision"));
}
