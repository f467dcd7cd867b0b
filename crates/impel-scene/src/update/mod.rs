//! Applies edited text to a running world, by comparing it with the old text.

mod align;
pub(crate) mod spawns;

use std::sync::Arc;

pub(crate) use align::align;
use align::{changes, is_same};
use impel::params::Value;
use impel::{AppliedForce, ForceId, Registry, World};

use crate::entry::lists::{self, List};
use crate::entry::{Context, Fault};
use crate::format::slips;
use crate::host::LazyText;
use crate::load::{self, Made};
use crate::logic::{Logic, names};
use crate::references::{self, as_id};
use crate::text::tree::entries;
use crate::text::{Locator, sections};
use crate::{Loader, Result, Scene, Source, in_world};

/// What became of an edit; see [`Scene::update`].
///
/// ```
/// use impel_scene::{Loader, Source, Update};
///
/// let mut scene = Loader::new().load(&Source::new("dice.toml", "world.seed = 1"))?;
/// let edited = scene.source().with_text("world.seed = 2");
/// assert_eq!(scene.update(&edited)?, Update::NeedsReload);
/// # Ok::<(), impel_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "the edit may not have been applied"]
#[non_exhaustive]
pub enum Update {
    /// The running world has it.
    Applied,
    /// The text is sound, but it changes how the world starts. Nothing has changed; load it afresh.
    NeedsReload,
}

impl Scene {
    /// Brings the running world into line with edited text, changing only what differs.
    ///
    /// Entries may be added, changed and removed. An edit of the seed, the dimensions, a data file
    /// or a spawn's placement [needs a reload](Update::NeedsReload), as does one after which a number
    /// in the text would mean another body. Then, as after an error, nothing has changed.
    ///
    /// # Errors
    ///
    /// Those of [`Loader::load`](crate::Loader::load), or a change that the running world refuses.
    ///
    /// ```
    /// use impel_scene::{Loader, Source, Update};
    ///
    /// let mut source = Source::new("air.toml", "force = [{ kind = 'drag', linear = 1 }]");
    /// let mut scene = Loader::new().load(&source)?;
    /// source.set("force.drag.linear=2")?;
    /// assert_eq!(scene.update(&source)?, Update::Applied);
    /// # Ok::<(), impel_scene::Error>(())
    /// ```
    pub fn update(&mut self, source: &Source) -> Result<Update> {
        let tree = self.loader.parse(source)?;
        let report = |fault: Fault| slips::report(fault, &Locator::new(source, &tree));
        let dimensions = self.loader.check_outline(&tree).map_err(|error| report(error.into()))?;
        // The files in a saved world stay as they were unpacked, since changing them needs a reload.
        let source = &source.clone().with_files(source.files().carrying_as(self.text.files()));
        let edit = Edit { old: &self.tree, new: &tree };
        let seed = |tree: &Value| tree.get("world")?.get("seed").cloned();
        let restarts = dimensions != self.world.dimensions()
            || seed(edit.old) != seed(edit.new)
            || edit.changes("state")
            || edit.changes("saved")
            || !spawns::can_apply(edit)
            || self.text.files().differ_from(source.files())
            || self.numbers_would_mislead(edit);
        if restarts {
            return self.loader.load(source).map(|_| Update::NeedsReload);
        }
        if spawns::adds_or_removes(edit) {
            // A running world would let a force or a spring outlive the spawn that it names.
            self.loader.load(source)?;
        }

        // Logic may name any table, and a host's formula may be the first to name the pointer.
        let has_logic = self.logic.is_some() || !names::supplied(&tree, &self.loader).is_empty();
        if has_logic || sections::OWN.iter().any(|section| edit.changes(section)) {
            let (mut world, mut made) = (self.world.clone(), Made::clone(&self.made));
            let (loader, context) =
                (&*self.loader, &mut Context::new(source.files(), self.loader.limits));
            in_world!(&mut world, world => edit.apply(world, &mut made, loader, context))
                .map_err(report)?;
            made.is_renumbered = is_renumbered(&made, &tree);
            let before = Some((self.logic.as_deref(), &*self.tree));
            let logic =
                in_world!(&mut world, world => Logic::of(world, (&tree, &made), loader, before));
            self.logic = logic.map_err(|error| report(error.into()))?;
            (self.world, self.made) = (world, Arc::new(made));
        }
        self.tree = Arc::new(tree);
        self.text = LazyText::new(source.clone());
        Ok(Update::Applied)
    }

    /// Whether a number in the new text would mean one body in the running world, and another
    /// when the text is loaded.
    fn numbers_would_mislead(&self, edit: Edit<'_>) -> bool {
        let (old, new) = edit.entries("body");
        let running = self.made.ids("body");
        let mut unused = in_world!(&self.world, world => world.next_body_id().number())..;
        let ids: Vec<Option<u64>> = (align("body", old, new).into_iter().zip(new))
            .map(|(origin, body)| match origin {
                Some(at) => Some(running[at]),
                None => body.get("id").map_or_else(|| unused.next(), as_id),
            })
            .collect();
        let (numbers, first_spawned) = references::numbers(edit.new);
        let spawns_moved =
            spawns::adds_or_removes(edit) || !spawns::follow_on(&self.made.spawns, first_spawned);
        if !spawns_moved && ids.iter().copied().eq(numbers.iter().copied().map(Some)) {
            return false;
        }
        let misleads = |number: u64| match numbers.binary_search(&number) {
            Ok(entry) => ids[entry] != Some(number),
            Err(_) => spawns_moved || ids.contains(&Some(number)),
        };
        let sections = self.loader.sections(self.world.dimensions());
        !references::find(edit.new, &sections, &|value| as_id(value).is_some_and(misleads))
            .is_empty()
    }
}

fn is_renumbered(made: &Made, tree: &Value) -> bool {
    let (numbers, first_spawned) = references::numbers(tree);
    made.ids("body") != numbers || !spawns::follow_on(&made.spawns, first_spawned)
}

#[derive(Clone, Copy)]
pub(crate) struct Edit<'a> {
    pub old: &'a Value,
    pub new: &'a Value,
}

impl<'a> Edit<'a> {
    fn changes(self, section: &str) -> bool {
        self.old.get(section) != self.new.get(section)
    }

    fn entries(self, list: &str) -> (&'a [Value], &'a [Value]) {
        (entries(self.old, list), entries(self.new, list))
    }

    pub fn apply<const D: usize>(
        self,
        world: &mut World<D>,
        made: &mut Made,
        loader: &Loader,
        context: &mut Context<'_>,
    ) -> Result<(), Fault> {
        load::check_lengths(self.new, context.limits)?;
        names::declare(world, self.old, self.new, loader)?;
        load::declare_groups(world, self.new);
        if self.changes("world") {
            load::set_settings(world, self.new, context.limits)?;
        }
        if self.changes("bounds") {
            load::set_bounds(world, self.new)?;
        }
        // Forces that are leaving go first: they might refuse a body that is coming.
        let forces = self.remove_forces(world, made.ids("force"));
        spawns::remove(self, world, &made.spawns);
        self.list(world, made, &lists::bodies(), context)?;
        made.spawns = spawns::apply(self, world, &made.spawns, context)?;
        for list in lists::after_bodies() {
            self.list(world, made, &list, context)?;
        }
        load::check_body_references(world, self.new)?;
        let (old_grids, new_grids) = self.entries("grid");
        load::set_grids(world, old_grids, new_grids, context)?;
        made.lists.insert("force", self.set_forces(world, &forces, loader.registry(), context)?);
        Ok(world.validate()?)
    }

    fn list<const D: usize>(
        self,
        world: &mut World<D>,
        made: &mut Made,
        list: &List<D>,
        context: &mut Context<'_>,
    ) -> Result<(), Fault> {
        let (old, new) = self.entries(list.name);
        let (origins, ids) = (align(list.name, old, new), made.ids(list.name));
        dropped(ids, &origins).for_each(|id| _ = (list.remove)(world, id));
        let mut apply = |index, entry: &Value, origin: Option<usize>| -> Result<u64, Fault> {
            if let Some(at) = origin.filter(|&at| is_same(list.name, &old[at], entry)) {
                return Ok(ids[at]);
            }
            let entry = load::engine_keys(world, (list.name, index), entry, context)?;
            let Some(at) = origin else { return Ok((list.add)(world, &entry)?) };
            let aside = &mut Context::new(context.files, context.limits);
            let before = load::engine_keys(world, (list.name, index), &old[at], aside)?;
            (list.edit)(world, ids[at], &changes(list.name, &before, &entry))?;
            Ok(ids[at])
        };
        let ids = new.iter().zip(origins).enumerate().map(|(index, (entry, origin))| {
            apply(index, entry, origin).map_err(|fault| fault.at(index).at(list.name))
        });
        made.lists.insert(list.name, ids.collect::<Result<_, _>>()?);
        Ok(())
    }

    /// Gives, for each new force, the old one that it goes on from. Order matters among forces,
    /// and the engine only appends, so all that follow an inserted or moved one are made anew.
    fn remove_forces<const D: usize>(
        self,
        world: &mut World<D>,
        ids: &[u64],
    ) -> Vec<Option<(usize, ForceId)>> {
        let (old, new) = self.entries("force");
        let mut origins = align("force", old, new);
        let in_order = (0..origins.len())
            .take_while(|&at| origins[at].is_some() && (at == 0 || origins[at - 1] < origins[at]));
        let kept = in_order.count();
        origins[kept..].fill(None);
        dropped(ids, &origins).for_each(|id| drop(world.remove_force(ForceId::from_number(id))));
        origins
            .into_iter()
            .map(|origin| origin.map(|at| (at, ForceId::from_number(ids[at]))))
            .collect()
    }

    fn set_forces<const D: usize>(
        self,
        world: &mut World<D>,
        origins: &[Option<(usize, ForceId)>],
        registry: &Registry<D>,
        context: &mut Context<'_>,
    ) -> Result<Vec<u64>, Fault> {
        let old: Vec<Value> = load::named_forces(self.old).collect();
        let mut set = |entry: Value, origin| -> Result<ForceId, Fault> {
            let mut build = |entry| load::build_force(entry, registry, context);
            let Some((at, id)) = origin else { return Ok(world.add_force(build(&entry)?)?) };
            if old[at] != entry {
                let force = with_live_keys(build(&entry)?, build(&old[at]).ok(), world.force(id));
                world.replace_force(id, force)?;
            }
            Ok(id)
        };
        let forces = load::named_forces(self.new).zip(origins).enumerate();
        forces
            .map(|(index, (entry, &origin))| {
                set(entry, origin).map(ForceId::number).map_err(|error| error.at(index).at("force"))
            })
            .collect()
    }
}

/// A force whose text has gone from `old` to `new`. Where the text is the same, it keeps what it is `now`,
/// since a rule may have set that.
fn with_live_keys<const D: usize>(
    mut new: AppliedForce<D>,
    old: Option<AppliedForce<D>>,
    now: Option<&AppliedForce<D>>,
) -> AppliedForce<D> {
    let Some((old, now)) =
        old.zip(now).filter(|(old, now)| old.kind() == new.kind() && now.kind() == new.kind())
    else {
        return new;
    };
    let [old, now, written] = [&old, now, &new].map(AppliedForce::to_value);
    for (key, live) in
        changes("force", &old, &now).into_iter().filter(|(key, _)| old.get(key) == written.get(key))
    {
        // If it does not go with the new keys, the text wins.
        let _ = new.set(key, live.cloned());
    }
    new
}

/// The ids of the old entries that no new one goes on from.
fn dropped(ids: &[u64], origins: &[Option<usize>]) -> impl Iterator<Item = u64> {
    let mut left: Vec<Option<u64>> = ids.iter().copied().map(Some).collect();
    origins.iter().flatten().for_each(|&at| left[at] = None);
    left.into_iter().flatten()
}
