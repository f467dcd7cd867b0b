//! A loaded scene.

use std::sync::Arc;

use impel::params::{Params, Value};
use impel::{PathStep, World};

use crate::format::slips;
use crate::host::LazyText;
use crate::load::Made;
use crate::logic::Logic;
use crate::text::{Locator, path};
use crate::{AnyWorld, Error, Loader, Result, Source, Warning, in_world};

/// Finding the line of each warning takes a pass over the text.
const MOST_WARNINGS: usize = 100;

/// A world, with the text that it came from. A clone continues bit for bit.
///
/// Keep the scene to [save](Self::save) it or [set](Self::set) its values later. Otherwise take the world
/// out with [`into_world`](Self::into_world).
///
/// ```
/// use impel_scene::{Loader, Source};
///
/// let text = r#"
///     title = "Drift"
///     description = "A dot drifts to the right."
///     meta.par = 3
///     body = [{ name = "dot", velocity = [60, 0] }]
/// "#;
/// let mut scene = Loader::new().load(&Source::new("drift.toml", text))?;
/// assert_eq!(scene.title(), Some("Drift"));
/// assert_eq!(scene.description(), Some("A dot drifts to the right."));
/// assert_eq!(scene.source().name(), "drift.toml");
/// assert_eq!(scene.get("meta.par").and_then(|par| par.as_number()), Some(3.0));
/// assert_eq!(scene.error_at("meta.par", "is too easy").place().unwrap().line(), 4);
/// assert_eq!(scene.warnings(), []);
///
/// assert_eq!(scene.world().dimensions(), 2);
/// scene.world_mut().get_mut::<2>().unwrap().step()?;
/// let world = scene.into_world::<2>()?;
/// assert_eq!(world.body("dot").unwrap().position(), [1.0, 0.0].into());
/// # Ok::<(), impel_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) world: AnyWorld,
    pub(crate) made: Arc<Made>,
    pub(crate) tree: Arc<Value>,
    pub(crate) text: LazyText,
    pub(crate) file_warnings: Vec<Warning>,
    pub(crate) loader: Arc<Loader>,
    pub(crate) logic: Option<Box<Logic>>,
}

impl Scene {
    /// Its `title`.
    pub fn title(&self) -> Option<&str> {
        self.tree.get("title")?.as_text()
    }

    /// Its `description`: what a viewer sees.
    pub fn description(&self) -> Option<&str> {
        self.tree.get("description")?.as_text()
    }

    /// What it was loaded from, with every edit since. The first call after a [`set`](Self::set)
    /// writes the text, which takes about as long as parsing it.
    pub fn source(&self) -> &Source {
        self.text.source(&self.tree, &self.made)
    }

    /// The world.
    pub fn world(&self) -> &AnyWorld {
        &self.world
    }

    /// The world, to change. Stepping it leaves out any tracks, measures and rules; see [`step`](Self::step).
    pub fn world_mut(&mut self) -> &mut AnyWorld {
        self.logic.iter_mut().for_each(|logic| logic.touch());
        &mut self.world
    }

    /// The world alone.
    ///
    /// # Errors
    ///
    /// If the scene does not have `D` dimensions, or has tracks, measures or rules, which a world alone
    /// would not run.
    pub fn into_world<const D: usize>(mut self) -> Result<World<D>> {
        if let Some(list) =
            crate::logic::LISTS.into_iter().find(|list| !self.entries(list).is_empty())
        {
            let error = self.error_at(&format!("{list}[0]"), "a world alone would not run this");
            return Err(error.with_help("keep the `Scene`, and call its `step`"));
        }
        match self.world.get_mut() {
            Some(world) => Ok(std::mem::take(world)),
            None => Err(self.error_at("world.dimensions", format!("must be {D} for this program"))),
        }
    }

    /// The value at a [path](crate#paths), if the text gives one. Defaults, and whatever has
    /// changed as the world ran, are in the [world](Self::world).
    pub fn get(&self, path: &str) -> Option<&Value> {
        path::find_value(&self.tree, path)
    }

    /// The path of each entry of a list such as `"force"`.
    pub fn entries(&self, list: &str) -> Vec<String> {
        path::of_entries(&self.tree, list)
    }

    /// The table `[name]` as a `T`, if the scene has it, with what tracks and rules have set in it; see
    /// [`Loader::table`]. One that was
    /// declared with [`Loader::table_kind`] must also be of `T`'s kind.
    ///
    /// # Errors
    ///
    /// If the table is not a `T`. Loading has ruled that out for one that was declared as a `T`.
    ///
    /// ```
    /// use impel::Params;
    /// use impel_scene::{Loader, Source};
    ///
    /// /// Who made a level.
    /// #[derive(Params)]
    /// struct Credits {
    ///     /// When it was made.
    ///     year: u32,
    /// }
    ///
    /// let scene = Loader::new().load(&Source::new("level.toml", "meta.year = 1987"))?;
    /// assert_eq!(scene.read_table::<Credits>("meta")?.map(|credits| credits.year), Some(1987));
    /// # Ok::<(), impel_scene::Error>(())
    /// ```
    pub fn read_table<T: Params>(&self, name: &str) -> Result<Option<T>> {
        let Some(mut table) = self.tree.get(name).map(|table| self.table_now(name, table)) else {
            return Ok(None);
        };
        if self.loader.has_kinds(name) {
            if table.get("kind").and_then(Value::as_text) != Some(T::KIND) {
                return Ok(None);
            }
            table = table.with("kind", None);
        }
        T::from_value(&table)
            .map(Some)
            .map_err(|error| slips::report(error.at(name), &self.locator()))
    }

    /// An error for a check of your own. It points at the value at a [path](crate#paths), or at as
    /// much of the path as the text has.
    pub fn error_at(&self, path: &str, message: impl std::fmt::Display) -> Error {
        let error = Error::new(format!("{path}: {message}"));
        let steps = path::resolve(&self.tree, path).unwrap_or_default();
        self.locator().place(error, &steps, false)
    }

    /// What was passed over in data files, and the values that will misbehave in the world as it
    /// is now. After the first hundred of those, one more counts the rest.
    pub fn warnings(&self) -> Vec<Warning> {
        let advice = in_world!(&self.world, world => world.warnings());
        let unused = crate::logic::names::unused_values(&self.tree, &self.loader);
        if advice.is_empty() && unused.is_empty() {
            return self.file_warnings.clone();
        }
        let locator = self.locator();
        let more = advice.len().checked_sub(MOST_WARNINGS).filter(|&more| more > 0);
        let more =
            more.map(|more| Error::new(format!("{more} more warnings are not shown")).into());
        let placed = advice.into_iter().take(MOST_WARNINGS).map(|warning| {
            let mut steps = self.made.path_of(warning.subject);
            steps.extend((!warning.key.is_empty()).then(|| PathStep::from(warning.key)));
            let help = Some(&warning.help).filter(|help| !help.is_empty());
            locator.place(Error::new(&warning.message).with_help_if(help), &steps, false).into()
        });
        let unused = unused.into_iter().take(MOST_WARNINGS).map(|name| {
            let error =
                Error::new("nothing in the scene uses this value").with_help("check its spelling");
            locator.place(error, &["values".into(), name.into()], false).into()
        });
        self.file_warnings.iter().cloned().chain(unused).chain(placed).chain(more).collect()
    }

    /// A table of the text, with what tracks and rules have set in it.
    pub(crate) fn table_now(&self, name: &str, table: &Value) -> Value {
        self.logic.iter().fold(table.clone(), |table, logic| logic.tables.apply(name, table))
    }

    pub(crate) fn locator(&self) -> Locator<'_> {
        Locator::new(self.source(), &self.tree)
    }
}
