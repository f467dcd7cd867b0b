//! What the names in a formula stand for: a world's values and grids, and the facts of a body.

mod diffusion;
mod evaluator;
mod grid;
mod lattice;
mod values;

pub use evaluator::Evaluator;
pub(crate) use evaluator::{Scope, is_body_fact};
pub(crate) use grid::{Deposits, StoredGrid};
pub use grid::{FieldGrid, GridView};
pub(crate) use values::{Named, Values};

use crate::formula::is_name;
use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct Variables<const D: usize> {
    pub values: Values,
    /// In the order that they were added.
    pub grids: Vec<StoredGrid<D>>,
}

impl<const D: usize> Variables<D> {
    pub fn grid_place(&self, name: &str) -> Option<usize> {
        self.grids.iter().position(|grid| grid.description.name == name)
    }

    /// Refuses a name that a new value or grid cannot have.
    pub fn check_free(&self, name: &str) -> Result<()> {
        if !is_name(name) {
            let help = "start with a letter, and go on with letters, digits and `_`";
            return Err(
                Error::invalid(format!("a formula could not name `{name}`")).with_help(help)
            );
        }
        let owner = match name {
            "t" | "time" | "step" => "the clock",
            _ if self.grid_place(name).is_some() => "a grid",
            _ => match self.values.get(name) {
                Some(named) if named.is_measure => "a measure",
                Some(_) => "a value",
                None => return Ok(()),
            },
        };
        Err(Error::invalid(format!("the name `{name}` is taken by {owner}")))
    }
}
