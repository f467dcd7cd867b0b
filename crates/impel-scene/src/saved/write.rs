//! A running world as a scene.

use impel::params::{ParamType, Params, Value};
use impel::{AppliedForce, World, internal};

use super::carried::{self, Packer};
use super::page::Page;
use super::{END, OPENING};
use crate::entry::lists;
use crate::format::{self, FORMAT};
use crate::load::ids;
use crate::logic::{self, names};
use crate::text::sections::{self, DEPARTED, ENGINE, LOGIC};
use crate::text::tree::entries;
use crate::{Error, Scene, in_world};

impl Scene {
    /// The world as it is now, as a scene that resumes bit for bit, with every id.
    ///
    /// Every body, spring and wall is spelled out, and no other file is needed. The title and the
    /// tables that are not the world's are kept, with copies of the files that they name.
    ///
    /// # Errors
    ///
    /// If the world has a force that the loader does not know, such as a closure, or one with data
    /// in a `#[param(skip)]` field.
    pub fn save(&self) -> Result<String, Error> {
        let release = env!("CARGO_PKG_VERSION");
        let mut page = Page(format!("{OPENING}\"impel {release}\"\n"));
        self.write_tables(&mut page, &|_| true)?;
        let (departed, engine) = in_world!(&self.world, world => state(world));
        page.heading(&format!("[saved.{END}]"));
        page.table("[state]", &Value::table([(DEPARTED, departed)]), &[]);
        page.nested(&format!("state.{ENGINE}"), false, &engine);
        self.write_logic_state(&mut page);
        page.heading(&format!("[state.{END}]"));
        Ok(page.0)
    }

    pub(super) fn write_logic_state(&self, page: &mut Page) {
        self.logic
            .iter()
            .for_each(|logic| page.nested(&format!("state.{LOGIC}"), false, &logic.state()));
    }

    /// Writes the scene's own tables and their files, and of the world's lists those that `has` picks.
    pub(super) fn write_tables(
        &self,
        page: &mut Page,
        has: &dyn Fn(&str) -> bool,
    ) -> Result<(), Error> {
        page.key("format", &Value::Integer(FORMAT as i64));
        let mut packer = Packer::new(self.text.files());
        let kept = |name: &str| {
            name == "meta"
                || self.loader.has_table(name)
                || name != "format" && !sections::OWN.contains(&name)
        };
        let others = self.tree.as_table().unwrap_or_default().iter().filter(|(name, _)| kept(name));
        let (tables, keys): (Vec<_>, Vec<_>) =
            others.partition(|(_, value)| value.as_table().is_some());
        keys.iter().for_each(|(key, value)| page.key(key, value));
        for (name, table) in tables {
            let table = if name == "meta" {
                table.clone()
            } else {
                packer.pack(&self.table_now(name, table))
            };
            page.table(&format!("[{name}]"), &table, &[]);
        }
        in_world!(&self.world, world => self.save_contents(world, page, has))?;
        for (logic, list) in
            self.logic.iter().flat_map(|logic| logic::LISTS.map(|list| (logic, list)))
        {
            for (index, entry) in entries(&self.tree, list).iter().enumerate() {
                page.table(&format!("[[{list}]]"), &logic.entry_now(list, index, entry), &[]);
            }
        }
        for file in packer.entries() {
            page.table(&format!("[[saved.{}]]", carried::KEY), &file, &[]);
        }
        Ok(())
    }

    fn save_contents<const D: usize>(
        &self,
        world: &World<D>,
        page: &mut Page,
        has: &dyn Fn(&str) -> bool,
    ) -> Result<(), Error> {
        // The engine's own cap may be a host's lower limit, which is not the scene's.
        let own_cap = self.get("world.max_bodies").cloned();
        let settings = world.settings().to_value().with("max_bodies", own_cap);
        page.table("[world]", &settings.with("dimensions", D.write()), &format::world_keys());
        if let Some(bounds) = world.bounds() {
            page.table("[bounds]", &bounds.to_value(), &impel::Bounds::<D>::declared());
        }
        self.save_values(world, page);
        for grid in world.grids() {
            let cells = has("grid").then(|| grid.cells().iter().copied().collect());
            page.table(
                "[[grid]]",
                &grid.describe().to_value().with("cells", cells),
                &impel::FieldGrid::<D>::declared(),
            );
        }
        for (_, force) in world.forces() {
            page.table("[[force]]", &self.describe(force)?, &force.declared());
        }
        for list in lists::all().filter(|list| has(list.name)) {
            let (heading, declared) = (format!("[[{}]]", list.name), (list.declared)());
            (list.each)(world, &mut |table| page.table(&heading, &table, &declared));
        }
        Ok(())
    }

    /// Those of the text come first, in its order, which is that of the columns of `--measures`.
    fn save_values<const D: usize>(&self, world: &World<D>, page: &mut Page) {
        let written = names::values(&self.tree, &self.loader);
        let added = world
            .values()
            .map(|value| value.0)
            .filter(|name| written.iter().all(|value| value.0 != *name));
        let names = written.iter().map(|value| value.0.as_str()).chain(added);
        let values = Value::table(names.filter_map(|name| Some((name, world.value(name)?.into()))));
        if values != Value::table([]) && !self.loader.has_table("values") {
            page.table("[values]", &values, &[]);
        }
    }

    /// A table from which this scene's loader would make the same force.
    fn describe<const D: usize>(&self, force: &AppliedForce<D>) -> Result<Value, Error> {
        let refuse =
            |why: &str| Error::new(format!("cannot save the force `{}`: {why}", force.name()));
        if let Some(field) = internal::undescribed(force) {
            let help =
                "make it a parameter. A skipped field is saved only if it is `==` to its default";
            return Err(
                refuse(&format!("its skipped field `{field}` would be lost")).with_help(help)
            );
        }
        let table = force.to_value();
        match self.loader.registry::<D>().build(&table) {
            Ok(_) => Ok(table),
            Err(_) => {
                Err(refuse("no scene can name it").with_help("register its kind with the loader"))
            }
        }
    }
}

/// The names whose bodies are gone, and the engine's own state.
fn state<const D: usize>(world: &World<D>) -> (Value, Value) {
    let departed = internal::declared(world).filter_map(ParamType::write).collect();
    (departed, ids::add_to(internal::hidden_state(world), world))
}
