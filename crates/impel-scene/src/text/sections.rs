//! The names of the tables that a scene may have.

use impel::params::Value;

/// The sections that every loader knows.
pub(crate) const OWN: [&str; 18] = [
    "world", "bounds", "body", "spawn", "spring", "bend", "blob", "force", "wall", "emitter",
    "grid", "values", "track", "measure", "rule", "saved", "state", "meta",
];

/// The key of `[state]` that holds the names whose bodies are gone.
pub(crate) const DEPARTED: &str = "departed";
/// The key of `[state]` that holds the engine's own state.
pub(crate) const ENGINE: &str = "engine";

/// The key of `[state]` that holds what tracks, measures and rules remember.
pub(crate) const LOGIC: &str = "logic";

pub(crate) fn is_list(name: &str) -> bool {
    OWN.contains(&name) && !["world", "bounds", "values", "saved", "state", "meta"].contains(&name)
}

/// The key of `saved` that names a snapshot.
pub(crate) const SNAPSHOT: &str = "snapshot";

/// What a scene gives as `saved.snapshot`.
pub(crate) fn named_snapshot(tree: &Value) -> Option<&Value> {
    tree.get("saved")?.get(SNAPSHOT)
}
