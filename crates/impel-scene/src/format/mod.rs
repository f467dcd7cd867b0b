//! Which tables and keys a scene has, for loading, the schema, the reference and inspectors.

pub(crate) mod reference;
pub(crate) mod schema;
pub(crate) mod slips;
pub(crate) mod walk;

use impel::internal::force_options;
use impel::params::{Param, Params};
use impel::{Bounds, FieldGrid, Registry, Settings};

use crate::entry::{form, grid, lists};
use crate::script::{MeasureTable, RuleTable, TrackTable};
use crate::spawn;
use crate::text::sections::is_list;

/// The newest format that this release reads.
pub(crate) const FORMAT: u64 = 1;

/// The keys at the top of a scene.
#[derive(Clone, Debug, Params)]
pub(crate) struct Heading {
    /// The version of the format that the scene is written in.
    #[param(default = 1, range = at_least(1.0))]
    pub format: u64,
    /// What the scene is called.
    pub title: Option<String>,
    /// What a viewer sees, for those who cannot see it.
    pub description: Option<String>,
}

/// The one key of `[world]` that the engine has as a type, not a setting.
#[derive(Params)]
pub(crate) struct Shape {
    /// How many parts every vector has.
    #[param(default = 2, range = between(2.0, 3.0))]
    pub dimensions: usize,
}

/// A table, or a list of tables, that a scene may have.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section {
    /// Its key at the top of a scene.
    pub name: &'static str,
    /// What it is for.
    pub doc: &'static str,
    /// Whether it is a list, as `[[body]]` is.
    pub is_list: bool,
    /// Whether its numbers may be `{ between = [low, high] }`.
    pub takes_ranges: bool,
    /// The keys that it has whatever its kind.
    pub keys: Vec<Param>,
    /// What its key `kind` may choose; empty if the choice brings no keys of its own.
    pub kinds: Vec<Variant>,
}

/// One `kind` of a [`Section`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variant {
    /// The value of `kind`.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// Its own keys.
    pub keys: Vec<Param>,
}

impl Section {
    pub(crate) fn new(name: &'static str, doc: &'static str, keys: Vec<Param>) -> Self {
        let takes_ranges = matches!(name, "spawn" | "emitter");
        Self { name, doc, is_list: is_list(name), takes_ranges, keys, kinds: Vec::new() }
    }

    /// Whether it may hold anything.
    fn is_open(&self) -> bool {
        self.keys.is_empty() && self.kinds.is_empty()
    }

    fn heading(&self) -> String {
        if self.is_list { format!("[[{}]]", self.name) } else { format!("[{}]", self.name) }
    }
}

/// The sections that describe a world.
pub(crate) fn of_world<const D: usize>(registry: &Registry<D>) -> Vec<Section> {
    let spawns = spawn::kinds::all::<D>().into_iter().map(|kind| Variant {
        name: kind.name,
        doc: kind.doc,
        keys: spawn::own_keys(&kind),
    });
    let forces = registry.kinds().map(|kind| Variant {
        name: kind.name,
        doc: kind.doc,
        keys: [kind.params.clone(), form::extra_keys(kind)].concat(),
    });
    let spawn = "Many bodies at once, whose `position` its `kind` decides.";
    let force = "A force. Every kind has these keys.";
    let of_list = |list: lists::List<D>| Section::new(list.name, list.doc, (list.declared)());
    let mut sections = vec![
        Section::new("world", Settings::DOC, world_keys()),
        Section::new("bounds", Bounds::<D>::DOC, Bounds::<D>::declared()),
        of_list(lists::bodies()),
        Section {
            kinds: spawns.collect(),
            ..Section::new("spawn", spawn, spawn::body_keys::<D>())
        },
        Section { kinds: forces.collect(), ..Section::new("force", force, force_options::<D>()) },
    ];
    sections.extend(lists::after_bodies().into_iter().map(of_list));
    let values = "Numbers by name, such as `gain = 2`. Any formula may name them, and a track, a rule or `--set` may change them.";
    sections.extend([
        Section::new("grid", FieldGrid::<D>::DOC, grid::declared::<D>()),
        Section::new("values", values, Vec::new()),
        Section::new("track", TrackTable::DOC, TrackTable::declared()),
        Section::new("measure", MeasureTable::<D>::DOC, MeasureTable::<D>::declared()),
        Section::new("rule", RuleTable::<D>::DOC, RuleTable::<D>::declared()),
    ]);
    sections
}

pub(crate) fn top_keys() -> Vec<Param> {
    Heading::declared()
}

pub(crate) fn world_keys() -> Vec<Param> {
    [Shape::declared(), Settings::declared()].concat()
}

/// The sections that may hold anything.
pub(crate) fn open_sections() -> [Section; 3] {
    [
        Section::new(
            "saved",
            "What shows that a saved world is whole, and the files that it holds.",
            Vec::new(),
        ),
        Section::new("state", "What a saved world needs to resume. Do not edit it.", Vec::new()),
        Section::new("meta", "Your own data. impel ignores it.", Vec::new()),
    ]
}
