//! The points in an entry, which say where it is.

use impel::params::Value;

/// The keys that hold a point or a list of them. Other vectors are directions or offsets.
const POINTS: [&str; 13] = [
    "position", "center", "origin", "from", "to", "min", "max", "points", "paths", "rail", "pivot",
    "target", "source",
];
/// The tables that have points of their own.
pub(crate) const REGIONS: [&str; 2] = ["region", "inside"];

/// One point of an entry.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    /// Its path within the entry.
    pub key: String,
    pub at: [f32; 3],
}

/// The points that move an entry of `list` when they all move together.
pub(crate) fn of(list: &str, entry: &Value) -> Vec<Place> {
    let at_origin = |key: &str| vec![Place { key: key.into(), at: [0.0; 3] }];
    let mut places = Vec::new();
    gather_table(entry, "", &mut places);
    // A wall's `position` moves its shape, so the two must not both change.
    let is_posed =
        ["position", "angle", "svg", "tiles", "map"].iter().any(|key| entry.get(key).is_some());
    if list == "wall" && is_posed {
        places.retain(|place| place.key == "position");
    }
    // A spawn's holes are placed as its points are, but a body's are in its own frame.
    if let Some(holes) =
        entry.get("holes").filter(|_| list == "spawn" && entry.get("points").is_some())
    {
        gather(holes, "holes".into(), &mut places);
    }
    let kind = entry.get("kind").and_then(Value::as_text);
    match (list, kind) {
        _ if !places.is_empty() => places,
        ("body" | "emitter" | "wall", _) => at_origin("position"),
        ("spawn", Some("grid" | "cloth")) => at_origin("origin"),
        ("spawn", Some("ring" | "blob" | "graph")) => at_origin("center"),
        _ => places,
    }
}

fn gather_table(table: &Value, prefix: &str, places: &mut Vec<Place>) {
    for (key, value) in table.as_table().unwrap_or_default() {
        if POINTS.contains(&key.as_str()) {
            gather(value, format!("{prefix}{key}"), places);
        } else if REGIONS.contains(&key.as_str()) {
            gather_table(value, &format!("{key}."), places);
        }
    }
}

fn gather(value: &Value, key: String, places: &mut Vec<Place>) {
    let items = value.as_list().unwrap_or_default();
    let parts: Option<Vec<f64>> = items.iter().map(Value::as_number).collect();
    match parts.as_deref() {
        Some(&[x, y]) => places.push(Place { key, at: [x as f32, y as f32, 0.0] }),
        Some(&[x, y, z]) => places.push(Place { key, at: [x, y, z].map(|part| part as f32) }),
        _ => (0..).zip(items).for_each(|(nth, item)| gather(item, format!("{key}[{nth}]"), places)),
    }
}
