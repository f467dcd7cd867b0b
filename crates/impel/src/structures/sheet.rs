//! Rows and columns of bodies, and the skeleton of a cloth.

use super::skeleton::Skeleton;
use crate::Vector;
use crate::params::{Choice, Params};

/// Rows and columns in a plane.
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Sheet<const D: usize> {
    /// How many bodies in a row.
    #[param(range = at_least(1.0))]
    pub columns: u64,
    /// How many rows.
    #[param(range = at_least(1.0))]
    pub rows: u64,
    /// The top left body.
    #[param(default, unit = "length", range = COORDINATE)]
    origin: Vector<D>,
    /// The distance between neighbours.
    #[param(default = 1.0, unit = "length", range = POSITIVE_LENGTH)]
    spacing: f32,
    /// The step from one column to the next, in spacings.
    #[param(default = Vector::new([1.0, 0.0]).resize(), range = COORDINATE)]
    across: Vector<D>,
    /// The step from one row to the next, in spacings. `[0, 0, 1]` lays a 3D sheet flat.
    #[param(default = Vector::new([0.0, -1.0]).resize(), range = COORDINATE)]
    down: Vector<D>,
}

/// Some of the bodies at the rim of a cloth. [`Cloth`](super::Cloth) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Border {
    /// The first row.
    Top,
    /// The last row.
    Bottom,
    /// The first column.
    Left,
    /// The last column.
    Right,
    /// The four corners.
    Corners,
    /// The whole rim.
    Edges,
}

impl<const D: usize> Sheet<D> {
    /// Row by row, and then layer by layer. `stagger` moves every second row across by half a step.
    pub fn positions(&self, layers: u64, stagger: bool) -> impl Iterator<Item = Vector<D>> {
        let behind: Vector<D> = self.across.cross(self.down).direction().resize();
        let in_a_layer = self.columns * self.rows;
        (0..in_a_layer * layers).map(move |index| {
            let row = index / self.columns % self.rows;
            let layer = index / in_a_layer;
            let shift = if stagger && row % 2 == 1 { 0.5 } else { 0.0 };
            let column = (index % self.columns) as f64 + shift;
            Vector::from_fn(|axis| {
                let steps = column * f64::from(self.across[axis])
                    + row as f64 * f64::from(self.down[axis])
                    + layer as f64 * f64::from(behind[axis]);
                (f64::from(self.origin[axis]) + steps * f64::from(self.spacing)) as f32
            })
        })
    }

    /// Its bodies, each joined to its neighbours, with those on `pinned` borders fixed.
    pub fn cloth(&self, braced: bool, has_bends: bool, pinned: &[Border]) -> Skeleton<D> {
        let mut cloth = Skeleton::of(self.positions(1, false));
        let (columns, rows) = (self.columns as u32, self.rows as u32);
        // Every link of one direction comes before the next direction's. The ends then run
        // through consecutive bodies, which the engine's springs are fastest on.
        let corners = |right: u32, down: u32| {
            let (across, rows) = (columns.saturating_sub(right), rows.saturating_sub(down));
            (0..rows).flat_map(move |row| row * columns..row * columns + across)
        };
        cloth.links.extend(corners(1, 0).map(|at| [at, at + 1]));
        cloth.links.extend(corners(0, 1).map(|at| [at, at + columns]));
        if braced {
            cloth.links.extend(corners(1, 1).map(|at| [at, at + columns + 1]));
            cloth.links.extend(corners(1, 1).map(|at| [at + 1, at + columns]));
        }
        if has_bends {
            cloth.bends.extend(corners(2, 0).map(|at| [at, at + 1, at + 2]));
            cloth.bends.extend(corners(0, 2).map(|at| [at, at + columns, at + 2 * columns]));
        }
        let is_pinned = |&at: &u32| pinned.iter().any(|border| border.holds(at, columns, rows));
        cloth.pins.extend(corners(0, 0).filter(is_pinned).map(|at| at as usize));
        cloth
    }
}

/// How many springs and bends a cloth has, so that too many can be refused before any is made.
pub fn cloth_links(columns: usize, rows: usize, braced: bool, has_bends: bool) -> usize {
    let spans =
        |right, down| columns.saturating_sub(right).saturating_mul(rows.saturating_sub(down));
    let mut counts = vec![spans(1, 0), spans(0, 1)];
    if braced {
        counts.extend([spans(1, 1); 2]);
    }
    if has_bends {
        counts.extend([spans(2, 0), spans(0, 2)]);
    }
    counts.into_iter().fold(0, usize::saturating_add)
}

impl Border {
    fn holds(self, index: u32, columns: u32, rows: u32) -> bool {
        let (column, row) = (index % columns, index / columns);
        let (left, right) = (column == 0, column == columns - 1);
        let (top, bottom) = (row == 0, row == rows - 1);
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
