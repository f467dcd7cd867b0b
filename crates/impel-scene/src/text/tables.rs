//! A scene that a program gave as tables, written as text.

use impel::params::Value;

/// A scene's tables as TOML, with a key on each line so that an error can quote it.
pub fn scene_text(keys: &[(String, Value)]) -> String {
    let is_table = |value: &Value| value.as_table().is_some();
    let (mut top, mut tables) = (String::new(), String::new());
    for (key, value) in keys {
        let is_bare = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_lowercase());
        match value {
            Value::Table(keys) if is_bare => tables += &section(&format!("[{key}]"), keys),
            Value::List(items) if is_bare && !items.is_empty() && items.iter().all(is_table) => {
                let entries = items.iter().filter_map(Value::as_table);
                tables.extend(entries.map(|keys| section(&format!("[[{key}]]"), keys)));
            }
            _ => top += &line(key, value),
        }
    }
    top + &tables
}

fn section(heading: &str, keys: &[(String, Value)]) -> String {
    format!("\n{heading}\n") + &keys.iter().map(|(key, value)| line(key, value)).collect::<String>()
}

/// An inline table of one key, without its braces.
fn line(key: &str, value: &Value) -> String {
    let inline = Value::table([(key, value.clone())]).to_string();
    format!("{}\n", &inline[2..inline.len() - 2])
}
