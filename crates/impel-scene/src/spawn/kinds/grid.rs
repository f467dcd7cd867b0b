use impel::Error;
use impel::internal::{Sheet, Skeleton};
use impel::params::Params;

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

impl<const D: usize> SpawnKind<D> for Grid<D> {
    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        if D == 2 && self.layers > 1 {
            return Err(Error::invalid("needs `dimensions = 3` in [world]").at("layers").into());
        }
        site.admit("columns", &[self.sheet.columns, self.sheet.rows, self.layers])?;
        Ok(Skeleton::of(self.sheet.positions(self.layers, self.stagger)).into())
    }
}
