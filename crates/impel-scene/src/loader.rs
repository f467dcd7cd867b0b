//! What a scene may contain, and how large it may be.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use impel::params::{Params, Value};
use impel::{Force, Registry};

use crate::entry::{Context, Fault, keys};
use crate::files::check_size;
use crate::format::{self, FORMAT, Heading, Section, Shape, Variant, slips};
use crate::host::{HAS_3D, LazyText};
use crate::logic::{Logic, names};
use crate::saved::snapshot;
use crate::text::{Locator, sections, tree};
use crate::{AnyWorld, Limits, Result, Scene, Source, in_world, load, saved};

/// The tables of impel's own programs, which a loader that was not told of them lets pass.
pub const HOST_TABLES: [&str; 3] = ["view", "sound", "toy"];

/// Makes a [`Scene`] from a [`Source`]. It knows the built-in forces, and any that you add.
///
/// The tables `[view]`, `[sound]` and `[toy]` belong to the `impel` command. A loader lets them pass
/// unchecked, unless you declare your own by those names.
///
/// ```
/// use impel_scene::{Limits, Loader, Source};
///
/// let loader = Loader::new().limits(Limits::default().bodies(1));
/// assert!(loader.load(&Source::new("one.toml", "body = [{}]")).is_ok());
/// assert!(loader.load(&Source::new("two.toml", "body = [{}, {}]")).is_err());
/// assert!(loader.schema().contains("max_speed"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader {
    /// Each is made when it is first needed.
    forces: (OnceLock<Registry<2>>, OnceLock<Registry<3>>),
    /// Each call of `force`, to be made again when `force_kinds` replaces a registry.
    added_forces: Vec<fn(Self) -> Self>,
    tables: Vec<HostTable>,
    pub(crate) limits: Limits,
}

/// A table that the host declared: one of the variants of a section, or the whole of one.
#[derive(Clone, Debug)]
struct HostTable {
    section: &'static str,
    has_kind: bool,
    variant: Variant,
    check: fn(&Value) -> impel::Result<()>,
}

impl Loader {
    /// A loader for the built-in forces, with the format's own limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how large a scene may be.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Lets scenes of `D` dimensions name the force `F` by its kind. It replaces any kind of that
    /// name, so one that a later release adds cannot take over from yours.
    ///
    /// ```
    /// use impel::{Batch, Force, Params};
    /// use impel_scene::{Loader, Source};
    ///
    /// /// Pulls toward the origin.
    /// #[derive(Clone, Params)]
    /// struct Tether {
    ///     /// Force for each unit of distance.
    ///     strength: f32,
    /// }
    ///
    /// impl Force<2> for Tether {
    ///     fn apply(&self, batch: &mut Batch<'_, 2>) {
    ///         batch.push(|body| body.position() * -self.strength);
    ///     }
    /// }
    ///
    /// let source = Source::new("s.toml", "force = [{ kind = 'tether', strength = 2 }]");
    /// assert!(Loader::new().force::<2, Tether>().load(&source).is_ok());
    /// assert!(Loader::new().load(&source).is_err());
    /// ```
    #[must_use]
    pub fn force<const D: usize, F: Force<D>>(mut self) -> Self {
        self.added_forces.push(Self::with_force::<D, F>);
        self.with_force::<D, F>()
    }

    fn with_force<const D: usize, F: Force<D>>(self) -> Self {
        let mut registry = self.registry::<D>().clone();
        registry.register::<F>();
        self.with_registry(registry)
    }

    /// Replaces the kinds of force that scenes of `D` dimensions may name, so that a closure can
    /// be one. Those given to [`force`](Self::force), before or after, are added to them.
    ///
    /// ```
    /// use impel::{Registry, forces};
    /// use impel_scene::{Loader, Source};
    ///
    /// let mut kinds = Registry::<2>::new();
    /// kinds.register_fn("home", forces::from_fn(|body, _| -body.position()));
    /// let source = Source::new("home.toml", "force = [{ kind = 'home', weight = 2 }]");
    /// assert!(Loader::new().force_kinds(kinds).load(&source).is_ok());
    /// ```
    #[must_use]
    pub fn force_kinds<const D: usize>(self, registry: Registry<D>) -> Self {
        let added = self.added_forces.clone();
        added.into_iter().fold(self.with_registry(registry), |loader, add| add(loader))
    }

    fn with_registry<const D: usize>(mut self, registry: Registry<D>) -> Self {
        const { assert!(D == 2 || D == 3, "a world has 2 or 3 dimensions") };
        let own: &mut dyn Any = if D == 2 { &mut self.forces.0 } else { &mut self.forces.1 };
        *own.downcast_mut().expect("it was chosen by its dimension") = OnceLock::from(registry);
        self
    }

    /// Lets scenes have a table `[name]` with the keys of `T`, which loading checks. It replaces any
    /// that you declared by that name. It also replaces the format's own `values`, `grid`, `track`, `measure`
    /// or `rule`, but should not be called as any other of those.
    ///
    /// ```
    /// use impel::Params;
    /// use impel_scene::{Loader, Source};
    ///
    /// /// How a level is won.
    /// #[derive(Params)]
    /// struct Rules {
    ///     /// The points needed.
    ///     goal: u32,
    /// }
    ///
    /// let loader = Loader::new().table::<Rules>("rules");
    /// let scene = loader.load(&Source::new("level.toml", "[rules]\ngoal = 3"))?;
    /// assert_eq!(scene.read_table::<Rules>("rules")?.map(|rules| rules.goal), Some(3));
    /// # Ok::<(), impel_scene::Error>(())
    /// ```
    #[must_use]
    pub fn table<T: Params>(self, name: &'static str) -> Self {
        self.with_table::<T>(name, false)
    }

    /// Like [`table`](Self::table), for a table whose keys depend on its `kind`. Call it once for
    /// each kind.
    ///
    /// ```
    /// use impel::Params;
    /// use impel_scene::{Loader, Source};
    ///
    /// /// First home wins.
    /// #[derive(Params)]
    /// struct Race {
    ///     /// How many times round.
    ///     laps: u32,
    /// }
    ///
    /// /// Last one caught wins.
    /// #[derive(Params)]
    /// struct Tag {}
    ///
    /// let loader = Loader::new().table_kind::<Race>("game").table_kind::<Tag>("game");
    /// let scene = loader.load(&Source::new("level.toml", "game = { kind = 'race', laps = 3 }"))?;
    /// assert_eq!(scene.read_table::<Race>("game")?.map(|race| race.laps), Some(3));
    /// assert!(scene.read_table::<Tag>("game")?.is_none());
    /// # Ok::<(), impel_scene::Error>(())
    /// ```
    #[must_use]
    pub fn table_kind<T: Params>(self, name: &'static str) -> Self {
        self.with_table::<T>(name, true)
    }

    /// Loads and checks a scene.
    ///
    /// # Errors
    ///
    /// The first fault in the scene or in a file that it names: bad syntax, an unknown key, a value
    /// out of range, a name that refers to nothing, a file that cannot be read, a newer `format`, or
    /// a size past the [`Limits`].
    pub fn load(&self, source: &Source) -> Result<Scene> {
        let tree = self.parse(source)?;
        let report = |fault: Fault| slips::report(fault, &Locator::new(source, &tree));
        let dimensions = self.check_outline(&tree).map_err(|error| report(error.into()))?;
        let source =
            &saved::carried::unpack(source, &tree).map_err(|error| report(error.into()))?;
        let mut context = Context::new(source.files(), self.limits);
        let mut world = AnyWorld::new(dimensions).map_err(|error| report(error.into()))?;
        let made = in_world!(&mut world, world => match sections::named_snapshot(&tree) {
            Some(named) => snapshot::fill(world, (&tree, named), self, &mut context),
            None => names::declare(world, &Value::table([]), &tree, self)
                .map_err(Fault::from)
                .and_then(|()| load::fill(world, &tree, self.registry(), &mut context)),
        })
        .map_err(report)?;
        let logic = in_world!(&mut world, world => Logic::of(world, (&tree, &made), self, None));
        Ok(Scene {
            world,
            logic: logic.map_err(|error| report(error.into()))?,
            made: Arc::new(made),
            tree: Arc::new(tree),
            text: LazyText::new(source.clone()),
            file_warnings: context.warnings,
            loader: Arc::new(self.clone()),
        })
    }

    /// The JSON Schema (draft 7) of the scenes that this loader reads, for an editor to complete
    /// and check them with. It has your own forces and tables too.
    pub fn schema(&self) -> String {
        format::schema::write(&format::top_keys(), &self.sections_of_any_scene())
    }

    pub(crate) fn sections(&self, dimensions: usize) -> Vec<Section> {
        let mut sections = match dimensions {
            3 if HAS_3D => format::of_world(self.registry::<3>()),
            _ => format::of_world(self.registry::<2>()),
        };
        sections.retain(|section| !self.has_table(section.name));
        for HostTable { section: name, has_kind, variant, .. } in self.tables.iter().cloned() {
            match sections.iter_mut().find(|section| section.name == name) {
                Some(section) => section.kinds.push(variant),
                None if has_kind => sections.push(Section {
                    kinds: vec![variant],
                    is_list: false,
                    ..Section::new(name, "Its keys depend on its `kind`.", Vec::new())
                }),
                None => sections.push(Section {
                    is_list: false,
                    ..Section::new(name, variant.doc, variant.keys)
                }),
            }
        }
        sections.extend(format::open_sections());
        sections
    }

    /// The sections of a 2D scene, with any kinds that only a 3D one has.
    pub(crate) fn sections_of_any_scene(&self) -> Vec<Section> {
        let mut sections = self.sections(2);
        for (flat, mut solid) in sections.iter_mut().zip(self.sections(3)) {
            solid.kinds.retain(|kind| flat.kinds.iter().all(|known| known.name != kind.name));
            flat.kinds.extend(solid.kinds);
        }
        sections
    }

    pub(crate) fn parse(&self, source: &Source) -> Result<Value> {
        check_size(source.name(), source.text().len() as u64, self.limits.file_bytes)?;
        tree::parse(source.name(), source.text())
            .map_err(|error| saved::explain_cut(error, source.text()))
    }

    /// Checks all but the tables that make the world, and returns the number of dimensions.
    pub(crate) fn check_outline(&self, tree: &Value) -> impel::Result<usize> {
        // A newer format may have keys that this release would otherwise call mistakes.
        let newer = tree.get("format").and_then(Value::as_number).filter(|&n| n > FORMAT as f64);
        if let Some(newer) = newer {
            let message = format!("this scene is in format {newer}, and this impel reads {FORMAT}");
            return Err(impel::Error::invalid(message).with_help("update impel").at("format"));
        }
        saved::check_whole(tree)?;
        let top_keys = format::top_keys();
        let hosts = self.tables.iter().map(|table| table.section).chain(HOST_TABLES);
        let mut names: Vec<_> = top_keys.iter().map(|key| key.name).chain(sections::OWN).collect();
        hosts.for_each(|name| names.extend((!names.contains(&name)).then_some(name)));
        keys::refuse_unknown(tree, &names)?;
        Heading::from_value(&keys::pick(tree, &top_keys))?;

        let is_top_key = |name: &str| top_keys.iter().any(|key| key.name == name);
        for (name, value) in tree.as_table().unwrap_or_default() {
            if !is_top_key(name) && name != "meta" {
                check_brackets(name, sections::is_list(name) && !self.has_table(name), value)
                    .and_then(|()| self.check_host_table(name, value))
                    .map_err(|error| error.at(name.as_str()))?;
            }
        }
        let world = tree.get("world").map(|world| keys::pick(world, &Shape::declared()));
        let shape = world.map_or(Ok(Shape::new()), |world| Shape::from_value(&world));
        Ok(shape.map_err(|error| error.at("world"))?.dimensions)
    }

    pub(crate) fn check_host_table(&self, name: &str, table: &Value) -> impel::Result<()> {
        let declared: Vec<_> = self.tables.iter().filter(|host| host.section == name).collect();
        match declared.first() {
            None => Ok(()),
            Some(host) if !host.has_kind => (host.check)(table),
            Some(_) => {
                let host = keys::choose_kind(name, table, &declared, |host| host.variant.name)?;
                (host.check)(&table.clone().with("kind", None))
            }
        }
    }

    pub(crate) fn has_table(&self, name: &str) -> bool {
        self.tables.iter().any(|table| table.section == name)
    }

    pub(crate) fn has_kinds(&self, name: &str) -> bool {
        self.tables.iter().any(|table| table.section == name && table.has_kind)
    }

    fn with_table<T: Params>(mut self, section: &'static str, has_kind: bool) -> Self {
        let variant = Variant { name: T::KIND, doc: T::DOC, keys: T::declared() };
        let check = |table: &Value| T::from_value(table).map(drop);
        let is_sibling = |old: &HostTable| has_kind && old.has_kind && old.variant.name != T::KIND;
        self.tables.retain(|old| old.section != section || is_sibling(old));
        self.tables.push(HostTable { section, has_kind, variant, check });
        self
    }

    pub(crate) fn registry<const D: usize>(&self) -> &Registry<D> {
        let both: [&dyn Any; 2] = [&self.forces.0, &self.forces.1];
        let own = both[D - 2].downcast_ref::<OnceLock<Registry<D>>>();
        own.expect("the registries are in order of dimension").get_or_init(Registry::new)
    }
}

fn check_brackets(name: &str, is_list: bool, value: &Value) -> impel::Result<()> {
    let hint = |brackets: String| format!("start it with `{brackets}`");
    match (is_list, value) {
        (false, Value::Table(_)) => Ok(()),
        (false, _) => Err(value.mismatch("a table").with_help(hint(format!("[{name}]")))),
        (true, Value::List(items)) => match items.iter().position(|item| item.as_table().is_none())
        {
            Some(at) => Err(items[at].mismatch("a table").at(at)),
            None => Ok(()),
        },
        (true, _) => Err(value.mismatch("a list of tables").with_help(hint(format!("[[{name}]]")))),
    }
}
