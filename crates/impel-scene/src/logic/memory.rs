//! What logic carries from step to step. A saved world holds it as `[state.logic]`.

use impel::internal::COUNT_LIMIT;
use impel::params::{Params, Value};
use impel::{BodyId, Party, Vector, WallId};

use super::paths::Found;

/// Each list has an item for each entry of the text.
#[derive(Clone, Debug, Params)]
pub(super) struct Memory {
    #[param(default)]
    pub tracks: Vec<TrackMemory>,
    #[param(default)]
    pub measures: Vec<MeasureMemory>,
    #[param(default)]
    pub rules: Vec<RuleMemory>,
    /// The firings of rules that have an `after`, in the order that they were set off.
    #[param(default)]
    pub waiting: Vec<Firing>,
    /// The pointer's x and y, and 1 if its button is down.
    #[param(default, range = COORDINATE)]
    pub pointer: Vector<3>,
    /// Only a saved one has any.
    #[param(default)]
    pub paths: Vec<Found>,
}

#[derive(Clone, Debug, Params)]
pub(super) struct TrackMemory {
    pub name: Option<String>,
    /// Whether it has given something a velocity.
    #[param(default)]
    pub is_moving: bool,
    /// What logic has set its `enabled` to. A saved world has that in the entry itself.
    #[param(skip)]
    pub switched: Option<bool>,
    /// What it last wrote, and at what speed, if nothing else can have changed that since.
    #[param(skip)]
    pub written: Option<(Value, Option<Value>)>,
}

#[derive(Clone, Debug, Params)]
pub(super) struct MeasureMemory {
    pub name: Option<String>,
    #[param(default)]
    pub total: f64,
}

#[derive(Clone, Debug, Params)]
pub(super) struct RuleMemory {
    pub name: Option<String>,
    /// How often its conditions have held.
    #[param(default, range = between(0.0, COUNT_LIMIT))]
    pub seen: u64,
    /// For a rule on a test: the bodies for which that was true after the last step, in order. One with no
    /// `body` has just 0.
    #[param(default)]
    pub true_for: Vec<u64>,
    /// As a track's.
    #[param(skip)]
    pub switched: Option<bool>,
}

/// A rule that has been set off.
#[derive(Clone, Debug, Params)]
pub(super) struct Firing {
    pub rule: usize,
    pub due: f64,
    #[param(no_builder)]
    body: Option<u64>,
    other_body: Option<u64>,
    other_wall: Option<u64>,
    #[param(range = COORDINATE)]
    pub place: Option<Vector<3>>,
    #[param(default)]
    pub impact: f64,
}

impl Firing {
    pub fn of(
        rule: usize,
        due: f64,
        body: Option<BodyId>,
        other: Option<Party>,
        place: Option<Vector<3>>,
        impact: f64,
    ) -> Self {
        let other_body = if let Some(Party::Body(id)) = other { Some(id.number()) } else { None };
        let other_wall = if let Some(Party::Wall(id)) = other { Some(id.number()) } else { None };
        Self { rule, due, body: body.map(BodyId::number), other_body, other_wall, place, impact }
    }

    pub fn body(&self) -> Option<BodyId> {
        self.body.map(BodyId::from_number)
    }

    pub fn other(&self) -> Option<Party> {
        let wall = self.other_wall.map(WallId::from_number).map(Party::Wall);
        self.other_body.map(BodyId::from_number).map(Party::Body).or(wall)
    }
}

/// For each entry of a list in the text, the item of an older memory that it goes on from.
pub(super) type Origins = Vec<Option<usize>>;

impl Memory {
    /// Fits it to the entries of a text. `origins` gives those of a list, from the names that were remembered.
    pub fn refit(&mut self, tree: &Value, origins: &dyn Fn(&str, &[Option<String>]) -> Origins) {
        refit(&mut self.tracks, "track", tree, origins, |track| &mut track.name);
        refit(&mut self.measures, "measure", tree, origins, |measure| &mut measure.name);
        let rules = refit(&mut self.rules, "rule", tree, origins, |rule| &mut rule.name);
        self.waiting.retain_mut(|firing| {
            rules
                .iter()
                .position(|&old| old == Some(firing.rule))
                .map(|new| firing.rule = new)
                .is_some()
        });
    }
}

fn refit<T: Clone + Default>(
    items: &mut Vec<T>,
    list: &str,
    tree: &Value,
    origins: &dyn Fn(&str, &[Option<String>]) -> Origins,
    name: fn(&mut T) -> &mut Option<String>,
) -> Origins {
    let origins = origins(list, &Vec::from_iter(items.iter_mut().map(|item| name(item).clone())));
    let carried = |(origin, entry): (&Option<usize>, &Value)| {
        let mut item = origin.and_then(|origin| items.get(origin)).cloned().unwrap_or_default();
        *name(&mut item) = entry.get("name").and_then(Value::as_text).map(str::to_owned);
        item
    };
    *items = origins.iter().zip(crate::text::tree::entries(tree, list)).map(carried).collect();
    origins
}
