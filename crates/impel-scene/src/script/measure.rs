//! `[[measure]]`

use impel::params::{Choice, Kind, ParamType, Params, Value};
use impel::{BodyKey, Formula, Region, Result, Selection};

use super::{refuse_idle, require};

/// A number that is worked out after each step. Formulas may name it, and `run --measures` writes it.
#[derive(Params)]
#[param(check = Self::check_together)]
pub(crate) struct MeasureTable<const D: usize> {
    /// What formulas and outputs call it.
    pub name: String,
    /// What it is: a `count` of bodies; the `sum`, `mean`, `min` or `max` of their `value`; their `spread`, the
    /// r.m.s. distance from their mean position; their `order`, the length of their mean direction of motion;
    /// a spring's `tension`; a wall's `events` or `impulse` so far; or a `formula` of other measures.
    pub kind: MeasureKind,
    /// The group, body or list of them that it takes in; by default, all.
    pub on: Option<Selection>,
    /// It takes in only the bodies inside this.
    pub region: Option<Region<D>>,
    /// It takes in only the bodies for which this is true.
    pub test: Option<Formula>,
    /// A formula about each body; or for the kind `formula`, about none.
    pub value: Option<Formula>,
    /// The spring's name or id.
    pub spring: Option<NameOrId>,
    /// The wall's name or id, or `"bounds"`.
    pub wall: Option<NameOrId>,
}

/// Like a body's key, but of something that is not renumbered with the bodies.
#[derive(Clone, Debug)]
pub(crate) struct NameOrId(pub BodyKey);

impl ParamType for NameOrId {
    fn kind() -> Kind {
        Kind::OneOf(vec![String::kind(), u64::kind()])
    }

    fn read(value: &Value) -> Result<Self> {
        BodyKey::read(value).map(Self).map_err(|_| value.mismatch("a name in quotes, or an id"))
    }

    fn write(&self) -> Option<Value> {
        self.0.write()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Choice)]
pub(crate) enum MeasureKind {
    Count,
    Sum,
    Mean,
    Min,
    Max,
    Spread,
    Order,
    Tension,
    Events,
    Impulse,
    Formula,
}

impl<const D: usize> MeasureTable<D> {
    fn check_together(&self) -> Result<()> {
        use MeasureKind::{Events, Formula, Impulse, Max, Mean, Min, Sum, Tension};
        let has_value = matches!(self.kind, Sum | Mean | Min | Max | Formula);
        let has_wall = matches!(self.kind, Events | Impulse);
        let has_bodies = !matches!(self.kind, Tension | Formula);
        let needed = [
            ("value", self.value.is_some(), has_value),
            ("spring", self.spring.is_some(), self.kind == Tension),
            ("wall", self.wall.is_some(), has_wall),
        ];
        let optional = [
            ("on", self.on.is_some(), has_bodies),
            ("region", self.region.is_some(), has_bodies),
            ("test", self.test.is_some(), has_bodies),
        ];
        needed
            .iter()
            .try_for_each(|&(key, is_given, is_needed)| require(key, is_given || !is_needed))?;
        refuse_idle(&[needed, optional].concat(), "a measure of this kind")
    }
}
