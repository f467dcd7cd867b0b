//! A running world as a scene.

use std::fmt::Write;

use impel::World;
use impel::params::{Param, ParamType, Params, Value};

use crate::format::{self, FORMAT, lists};
use crate::load::{DEPARTED, ENGINE};
use crate::text::tree::tidy;
use crate::{AnyWorld, Error, Files, Scene};

impl Scene {
    /// The world as it is now, as a scene that resumes bit for bit.
    ///
    /// Every body, spring and wall is spelled out, so the data files are no longer needed. The
    /// title and the tables that are not the world's are kept. It is an error if the world has a
    /// force that the loader does not know, such as a closure.
    pub fn save(&self) -> Result<String, Error> {
        let mut page = Page(format!("format = {FORMAT}\n"));
        let kept = |name: &str| name == "meta" || name != "format" && !format::OWN.contains(&name);
        let others = self.tree.as_table().unwrap_or_default().iter().filter(|(name, _)| kept(name));
        let (tables, keys): (Vec<_>, Vec<_>) =
            others.partition(|(_, value)| value.as_table().is_some());
        keys.iter().for_each(|(key, value)| page.key(key, value));
        for (name, table) in tables {
            page.table(&format!("[{name}]"), &anchored(table, self.source.files()), &[]);
        }
        match &self.world {
            AnyWorld::Two(world) => self.save_world(world, &mut page)?,
            AnyWorld::Three(world) => self.save_world(world, &mut page)?,
        }
        Ok(page.0)
    }

    fn save_world<const D: usize>(&self, world: &World<D>, page: &mut Page) -> Result<(), Error> {
        // The engine's own cap may be a host's lower limit, which is not the scene's.
        let own_cap = self.get("world.max_bodies").cloned();
        let settings = world.settings().to_value().with("max_bodies", own_cap);
        page.table("[world]", &settings.with("dimensions", D.write()), &format::world_keys());
        if let Some(bounds) = world.bounds() {
            page.table("[bounds]", &bounds.to_value(), &impel::Bounds::<D>::declared());
        }
        for (_, force) in world.forces() {
            let table = force.to_value();
            if self.loader.registry::<D>().build(&table).is_err() {
                let message =
                    format!("cannot save the force `{}`: no scene can name it", force.name());
                return Err(Error::new(message).with_help("register its kind with the loader"));
            }
            page.table("[[force]]", &table, &force.declared());
        }
        for list in [lists::bodies()].into_iter().chain(lists::after_bodies()) {
            let (heading, declared) = (format!("[[{}]]", list.name), (list.declared)());
            (list.each)(world, &mut |table| page.table(&heading, &table, &declared));
        }
        let departed = impel::internal::declared(world).filter_map(ParamType::write).collect();
        page.table("[state]", &Value::table([(DEPARTED, departed)]), &[]);
        page.nested(&format!("state.{ENGINE}"), false, &impel::internal::hidden_state(world));
        Ok(())
    }
}

struct Page(String);

impl Page {
    /// Writes the keys that are not at their defaults.
    fn table(&mut self, heading: &str, table: &Value, declared: &[Param]) {
        self.0.extend(["\n", heading, "\n"]);
        for (key, value) in table.as_table().unwrap_or_default() {
            let default = declared
                .iter()
                .find(|param| param.name == key)
                .and_then(|param| param.default.as_ref());
            if default != Some(value) {
                self.key(key, value);
            }
        }
    }

    /// Writes a table whose long lists of tables get a header for each entry, since a text can be
    /// read in parts only between headers.
    fn nested(&mut self, path: &str, is_entry: bool, table: &Value) {
        let (open, close) = if is_entry { ("\n[[", "]]\n") } else { ("\n[", "]\n") };
        self.0.extend([open, path, close]);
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

    fn key(&mut self, key: &str, value: &Value) {
        let is_bare =
            !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        // Writing to a string cannot fail.
        let _ = match is_bare {
            true => writeln!(self.0, "{key} = {}", tidy(value)),
            false => writeln!(self.0, "{} = {}", Value::from(key), tidy(value)),
        };
    }
}

fn has_many_tables(value: &Value) -> bool {
    const MANY: usize = 64;
    match value {
        Value::Table(keys) => keys.iter().any(|(_, value)| has_many_tables(value)),
        Value::List(items) if items.iter().all(|item| item.as_table().is_some()) => {
            items.len() > MANY || items.iter().any(has_many_tables)
        }
        _ => false,
    }
}

/// `value` with the names of files that were read made absolute, since the saved scene may be
/// put in any folder.
fn anchored(value: &Value, files: &Files) -> Value {
    match value {
        Value::Text(name) if files.contents().iter().any(|(read, _)| read == name) => {
            let path = files.path(name).filter(|path| path.is_file());
            let absolute =
                path.and_then(|path| std::path::absolute(path).ok()?.to_str().map(Value::from));
            absolute.unwrap_or_else(|| value.clone())
        }
        Value::List(items) => items.iter().map(|item| anchored(item, files)).collect(),
        Value::Table(keys) => Value::Table(
            keys.iter().map(|(key, item)| (key.clone(), anchored(item, files))).collect(),
        ),
        _ => value.clone(),
    }
}
