//! Which keys of an entry always have a row, and which of them exclude each other.

use impel::params::Value;

use crate::draft::soft_spring;

/// The keys that people look for first, whether or not the text has them.
pub(super) fn is_main(section: &str, key: &str) -> bool {
    let main: &[&str] = match section {
        "body" => &["position", "velocity", "mass", "radius", "fixed"],
        "spawn" => &["mass", "radius"],
        "spring" => &["rest", "rigid"],
        "bend" | "blob" => &["damping"],
        "wall" => &["restitution", "friction"],
        "emitter" => &["position", "velocity", "mass", "radius"],
        _ => &[],
    };
    main.contains(&key)
}

/// A spring is given its stiffness in just one of these ways, and its damping in at most one.
const STIFFNESS: [&str; 3] = ["stiffness", "frequency", "rigid"];
const DAMPING: [&str; 2] = ["damping", "damping_ratio"];

/// A spring whose `key` has just changed, with whatever else must change for it to stay sound.
pub(super) fn sound_spring(spring: Value, key: &str) -> Value {
    let is_set = |key: &str| spring.get(key).is_some_and(|value| *value != Value::Bool(false));
    if !STIFFNESS.into_iter().any(is_set) {
        return spring.with("frequency", soft_spring().get("frequency").cloned());
    }
    let rivals: &[&str] = match key {
        _ if !is_set(key) => &[],
        "rigid" => &["stiffness", "frequency", "damping_ratio"],
        "stiffness" | "frequency" => &STIFFNESS,
        "damping" | "damping_ratio" => &DAMPING,
        _ => &[],
    };
    rivals
        .iter()
        .filter(|rival| **rival != key)
        .fold(spring, |spring, rival| spring.with(rival, None))
}
