//! The text of a saved world, written a table at a time, since all of them would not fit in memory.

use impel::params::{Param, Value};
use toml_writer::ToTomlKey;

use crate::text::tree::tidy;

/// A list of more tables than this gets a header for each.
const MANY: usize = 64;

pub(super) struct Page(pub String);

impl Page {
    /// Writes the keys that are not at their defaults.
    pub fn table(&mut self, heading: &str, table: &Value, declared: &[Param]) {
        self.heading(heading);
        for (key, value) in table.as_table().unwrap_or_default() {
            let param = declared.iter().find(|param| param.name == key);
            if param.and_then(|param| param.default.as_ref()) != Some(value) {
                self.key(key, value);
            }
        }
    }

    /// Writes a table whose long lists of tables get a header for each entry, since a text can be
    /// read in parts only between headers.
    pub fn nested(&mut self, path: &str, is_entry: bool, table: &Value) {
        self.heading(&if is_entry { format!("[[{path}]]") } else { format!("[{path}]") });
        let keys = table.as_table().unwrap_or_default().iter();
        let (long, short): (Vec<_>, Vec<_>) = keys.partition(|(_, value)| has_many_tables(value));
        short.iter().for_each(|(key, value)| self.key(key, value));
        for (key, value) in long {
            let path = format!("{path}.{key}");
            match value.as_list() {
                Some(entries) => entries.iter().for_each(|entry| self.nested(&path, true, entry)),
                None => self.nested(&path, false, value),
            }
        }
    }

    pub fn heading(&mut self, heading: &str) {
        self.0.extend(["\n", heading, "\n"]);
    }

    pub fn key(&mut self, key: &str, value: &Value) {
        self.0.extend([&key.to_toml_key(), " = ", &tidy(value).to_string(), "\n"]);
    }
}

fn has_many_tables(value: &Value) -> bool {
    match value {
        Value::Table(keys) => keys.iter().any(|(_, value)| has_many_tables(value)),
        Value::List(items) if items.iter().all(|item| item.as_table().is_some()) => {
            items.len() > MANY || items.iter().any(has_many_tables)
        }
        _ => false,
    }
}
