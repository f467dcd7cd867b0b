//! Which keys of an entry always have a row, and which of them exclude each other.

use impel::params::Value;

use crate::draft::{Change, Entry, soft_spring};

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

/// What else must change in a `[[spring]]` when `key` becomes `new`, for it to stay sound.
pub(super) fn spring_changes(entry: &Entry, key: &str, new: Option<&Value>) -> Vec<Change> {
    let path = |key: &str| format!("{}.{key}", entry.path);
    let is_set = new.is_some_and(|value| *value != Value::Bool(false));
    let Some(rivals) = [&STIFFNESS[..], &DAMPING].into_iter().find(|keys| keys.contains(&key))
    else {
        return Vec::new();
    };
    let mut others: Vec<&str> = rivals.iter().copied().filter(|other| *other != key).collect();
    if is_set {
        others.extend(DAMPING.into_iter().filter(|_| key == "rigid"));
        return others.into_iter().map(|other| Change::Remove(path(other))).collect();
    }
    let is_set =
        |other: &&str| entry.table.get(other).is_some_and(|value| *value != Value::Bool(false));
    if rivals == DAMPING || others.iter().any(is_set) {
        return Vec::new();
    }
    let frequency = soft_spring().get("frequency").cloned();
    frequency.map(|frequency| Change::Set(path("frequency"), frequency)).into_iter().collect()
}
