//! What joins the bodies of a spawn: its tables `spring`, `bend` and `gas`.

use std::ops::Range;

use impel::internal::Joiner;
use impel::params::{Kind, Param, Params, Value};
use impel::{Bend, Blob, BodyId, Error, Result, Spring, World};

use super::layout::Layout;
use super::{Streams, ranges};
use crate::entry::keys;
use crate::entry::lists::{self, List};

/// The numbers choose each one's stream of random numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Joint {
    Spring = 3,
    Bend = 4,
    Gas = 5,
}

/// The three tables, declared for their documentation.
#[derive(Params)]
struct Tables {
    /// The keys of a spring, for each link.
    spring: Option<bool>,
    /// Stiffness against bending, at each body that lies between two others.
    bend: Option<bool>,
    /// The gas inside.
    gas: Option<bool>,
}

/// The keys that the spawn fills in for itself.
const SUPPLIED: [&str; 7] = ["name", "a", "b", "c", "lengths", "bodies", "faces"];

impl Joint {
    pub fn key(self) -> &'static str {
        match self {
            Self::Spring => "spring",
            Self::Bend => "bend",
            Self::Gas => "gas",
        }
    }

    pub fn list<const D: usize>(self) -> List<D> {
        match self {
            Self::Spring => lists::springs(),
            Self::Bend => lists::bends(),
            Self::Gas => lists::blobs(),
        }
    }

    pub fn keys(self) -> Vec<Param> {
        let mut keys = (self.list::<2>().declared)();
        keys.retain(|key| !SUPPLIED.contains(&key.name));
        keys
    }

    pub fn declaration(self, required: bool) -> Param {
        let mut param = Tables::declared().swap_remove(self as usize - Self::Spring as usize);
        (param.kind, param.required) = (Kind::Table(self.keys()), required);
        param
    }

    /// Checks the table with its ranges at either end, even if it will make nothing.
    pub fn check(self, table: &Value) -> Result<()> {
        let declared = self.keys();
        keys::refuse_unknown(table, &keys::names(&declared))?;
        [0.0, 1.0].into_iter().try_for_each(|share| {
            let settled = ranges::settle(table, &declared, &mut || share)?;
            match self {
                Self::Spring => Spring::from_value(&settled).map(drop),
                Self::Bend => bend(settled).map(drop),
                Self::Gas => gas(settled).map(drop),
            }
        })
    }

    /// The table of the one at `index`, with its ranges drawn.
    pub fn settled(self, table: &Value, streams: &Streams, index: u64) -> Result<Value> {
        ranges::settle(table, &self.keys(), &mut ranges::drawn(streams.joint(self, index)))
    }

    /// Joins the bodies that were made from `layout`.
    pub fn add<const D: usize>(
        self,
        world: &mut World<D>,
        table: &Value,
        layout: &Layout<D>,
        bodies: Range<u64>,
        streams: &Streams,
    ) -> Result<Range<u64>> {
        let (declared, varies) = (self.keys(), ranges::has_any(table));
        let settled = |index: usize| {
            ranges::settle(table, &declared, &mut ranges::drawn(streams.joint(self, index as u64)))
        };
        let ids: Vec<_> = bodies.map(BodyId::from_number).collect();
        let mut joiner = Joiner { world, skeleton: &layout.skeleton, ids: &ids };
        match self {
            Self::Spring => {
                let same = Spring::from_value(&settled(0)?)?;
                joiner.springs(|index| match layout.weights.get(index) {
                    None if !varies => Ok(same.clone()),
                    weight => Spring::from_value(&weighted(settled(index)?, weight)?),
                })
            }
            Self::Bend => {
                let same = bend(settled(0)?)?;
                joiner.bends(|index| if varies { bend(settled(index)?) } else { Ok(same.clone()) })
            }
            Self::Gas => joiner.gas(gas(settled(0)?)?),
        }
    }
}

/// A blob whose skin is still to be given.
pub(super) fn gas(table: Value) -> Result<Blob> {
    Blob::from_value(&table.with("bodies", Some(Value::List(Vec::new()))))
}

/// A bend whose bodies are still to be given.
fn bend(table: Value) -> Result<Bend> {
    Bend::from_value(
        &["a", "b", "c"].into_iter().fold(table, |table, key| table.with(key, Some(0.into()))),
    )
}

/// A spring's table, with its stiffness multiplied by `weight`.
pub(crate) fn weighted(mut spring: Value, weight: Option<&f32>) -> Result<Value> {
    let Some(&weight) = weight else { return Ok(spring) };
    if spring.get("rigid") == Some(&Value::Bool(true)) {
        return Err(
            Error::invalid("a rod has no stiffness for `fields.weight` to multiply").at("rigid")
        );
    }
    // Stiffness goes as the square of frequency.
    for (key, factor) in [("stiffness", weight), ("frequency", weight.sqrt())] {
        let scaled =
            spring.get(key).and_then(Value::as_number).map(|plain| plain * f64::from(factor));
        spring = spring.with(key, scaled.map(Value::from));
    }
    Ok(spring)
}
