use impel::params::Params;
use impel::{Error, Result, Vector};

use crate::entry::Fault;
use crate::spawn::layout::{Layout, Site, SpawnKind};

/// Bodies in rows and columns, numbered row by row, downwards.
#[derive(Params)]
pub(crate) struct Grid<const D: usize> {
    #[param(flatten)]
    sheet: Sheet<D>,
    /// In 3D: how many sheets lie one behind another, along `across` × `down`.
    #[param(default = 1, range = at_least(1.0))]
    layers: u64,
    /// Whether every second row is moved across by half the spacing, as pegs are.
    #[param(default = false)]
    stagger: bool,
}

/// Rows and columns in a plane.
#[derive(Params)]
pub(super) struct Sheet<const D: usize> {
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

impl<const D: usize> Sheet<D> {
    pub fn positions(&self, site: &Site<'_, '_>, layers: u64, stagger: bool) -> Result<Layout<D>> {
        let count = site.admit("columns", &[self.columns, self.rows, layers])? as u64;
        let behind: Vector<D> = self.across.cross(self.down).direction().resize();
        Ok(Layout::of((0..count).map(|index| {
            let (row, layer) =
                (index / self.columns % self.rows, index / (self.columns * self.rows));
            let shift = if stagger && row % 2 == 1 { 0.5 } else { 0.0 };
            let column = (index % self.columns) as f64 + shift;
            Vector::from_fn(|axis| {
                let steps = column * f64::from(self.across[axis])
                    + row as f64 * f64::from(self.down[axis])
                    + layer as f64 * f64::from(behind[axis]);
                (f64::from(self.origin[axis]) + steps * f64::from(self.spacing)) as f32
            })
        })))
    }
}

impl<const D: usize> SpawnKind<D> for Grid<D> {
    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        if D == 2 && self.layers > 1 {
            return Err(Error::invalid("needs `dimensions = 3` in [world]").at("layers").into());
        }
        Ok(self.sheet.positions(site, self.layers, self.stagger)?)
    }
}
