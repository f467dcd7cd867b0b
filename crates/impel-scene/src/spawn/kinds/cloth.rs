use impel::Result;
use impel::params::{Choice, Kind, ParamType, Params, Value};

use super::grid::Sheet;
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
    Sides(Vec<Side>),
}

#[derive(Choice, Clone, Copy)]
pub(crate) enum Side {
    Top,
    Bottom,
    Left,
    Right,
    Corners,
    Edges,
}

impl<const D: usize> SpawnKind<D> for Cloth<D> {
    const JOINTS: &'static [(Joint, bool)] = &[(Joint::Spring, true), (Joint::Bend, false)];

    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        let mut layout = self.sheet.positions(site, 1, false)?;
        let (columns, rows) = (self.sheet.columns as u32, self.sheet.rows as u32);
        // Every link of one direction comes before the next direction's. The ends then run
        // through consecutive bodies, which the engine's springs are fastest on.
        let corners = |right: u32, down: u32| {
            let (across, rows) = (columns.saturating_sub(right), rows.saturating_sub(down));
            (0..rows).flat_map(move |row| row * columns..row * columns + across)
        };
        layout.links.extend(corners(1, 0).map(|at| [at, at + 1]));
        layout.links.extend(corners(0, 1).map(|at| [at, at + columns]));
        if self.braced {
            layout.links.extend(corners(1, 1).map(|at| [at, at + columns + 1]));
            layout.links.extend(corners(1, 1).map(|at| [at + 1, at + columns]));
        }
        if site.bends {
            layout.bends.extend(corners(2, 0).map(|at| [at, at + 1, at + 2]));
            layout.bends.extend(corners(0, 2).map(|at| [at, at + columns, at + 2 * columns]));
        }
        match &self.pin {
            Pins::Indices(indices) => return Ok(layout.pinned(indices)?),
            Pins::Sides(sides) => {
                let held = corners(0, 0)
                    .filter(|&at| sides.iter().any(|side| side.holds(at, columns, rows)));
                layout.pins.extend(held.map(|at| at as usize));
            }
        }
        Ok(layout)
    }
}

impl Side {
    fn holds(self, index: u32, columns: u32, rows: u32) -> bool {
        let (column, row) = (index % columns, index / columns);
        let (left, right, top, bottom) =
            (column == 0, column == columns - 1, row == 0, row == rows - 1);
        match self {
            Self::Top => top,
            Self::Bottom => bottom,
            Self::Left => left,
            Self::Right => right,
            Self::Corners => (left || right) && (top || bottom),
            Self::Edges => left || right || top || bottom,
        }
    }
}

impl ParamType for Pins {
    fn kind() -> Kind {
        Kind::OneOf(vec![Vec::<i64>::kind(), Side::kind(), Vec::<Side>::kind()])
    }

    fn read(value: &Value) -> Result<Self> {
        match value {
            Value::Text(_) => Side::read(value).map(|side| Self::Sides(vec![side])),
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
