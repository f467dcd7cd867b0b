//! The names of the tables that a scene may have.

use impel::params::Value;

/// The sections that every loader knows.
pub(crate) const OWN: [&str; 13] = [
    "world", "bounds", "body", "spawn", "spring", "bend", "blob", "force", "wall", "emitter",
    "saved", "state", "meta",
];

/// The key of `[state]` that holds the names whose bodies are gone.
pub(crate) const DEPARTED: &str = "departed";
/// The key of `[state]` that holds the engine's own state.
pub(crate) const ENGINE: &str = "engine";

pub(crate) fn is_list(name: &str) -> bool {
    OWN.contains(&name) && !["world", "bounds", "saved", "state", "meta"].contains(&name)
}

/// The key of `saved` that names a snapshot.
pub(crate) const SNAPSHOT: &str = "snapshot";

/// What a scene gives as `saved.snapshot`.
pub(crate) fn named_snapshot(tree: &Value) -> Option<&Value> {
    tree.get("saved")?.get(SNAPSHOT)
}
