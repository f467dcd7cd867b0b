use impel::Result;
use impel::internal::Sheet;
use impel::params::{Kind, ParamType, Params, Value};
use impel::structures::Border;

use crate::entry::Fault;
use crate::spawn::joints::Joint;
use crate::spawn::layout::{Layout, Site, SpawnKind};

/// A grid whose bodies are joined to their neighbours.
#[derive(Params)]
pub(crate) struct Cloth<const D: usize> {
    #[param(flatten)]
    sheet: Sheet<D>,
    /// Whether both diagonals of each square are joined too.
    #[param(default = false)]
    braced: bool,
    /// The bodies to fix: a list of their indices, where -1 is the last; a side; or a list of sides.
    #[param(default = Pins::Indices(Vec::new()))]
    pin: Pins,
}

pub(crate) enum Pins {
    Indices(Vec<i64>),
    Sides(Vec<Border>),
}

impl<const D: usize> SpawnKind<D> for Cloth<D> {
    const JOINTS: &'static [(Joint, bool)] = &[(Joint::Spring, true), (Joint::Bend, false)];

    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        site.admit("columns", &[self.sheet.columns, self.sheet.rows])?;
        let cloth = |borders: &[Border]| self.sheet.cloth(self.braced, site.bends, borders);
        Ok(match &self.pin {
            Pins::Indices(indices) => cloth(&[]).pinned(indices)?.into(),
            Pins::Sides(sides) => cloth(sides).into(),
        })
    }
}

impl ParamType for Pins {
    fn kind() -> Kind {
        Kind::OneOf(vec![Vec::<i64>::kind(), Border::kind(), Vec::<Border>::kind()])
    }

    fn read(value: &Value) -> Result<Self> {
        match value {
            Value::Text(_) => Border::read(value).map(|side| Self::Sides(vec![side])),
            Value::List(items) if matches!(items.first(), Some(Value::Text(_))) => {
                Vec::read(value).map(Self::Sides)
            }
            _ => Vec::read(value).map(Self::Indices),
        }
    }

    fn write(&self) -> Option<Value> {
        match self {
            Self::Indices(indices) => indices.write(),
            Self::Sides(sides) => sides.write(),
        }
    }
}
