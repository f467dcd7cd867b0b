//! The tables of values and grids.

use super::bytes::damaged;
use super::table::{Tables, write_table};
use crate::params::{Interval, ParamType, Params};
use crate::{FieldGrid, Result, World};

const VALUES: &str = "values";
const GRIDS: &str = "grids";
/// The cells of every grid, one grid after another.
const CELLS: &str = "cells";

pub(super) fn save<const D: usize>(world: &World<D>, out: &mut Vec<u8>) {
    write_table(out, VALUES, &mut |table| {
        for named in world.variables.values.all() {
            let cells = table.row_with(&named.name.as_str().into());
            // Platforms differ in the bits of a NaN.
            cells.cell("number", &mut if named.number.is_nan() { f64::NAN } else { named.number });
            cells.cell("is_measure", &mut { named.is_measure });
        }
    });
    write_table(out, GRIDS, &mut |table| {
        world.grids().for_each(|grid| _ = table.row_with(&grid.describe().to_value()));
    });
    write_table(out, CELLS, &mut |table| {
        for &(mut amount) in world.grids().flat_map(|grid| grid.cells()) {
            table.row().cell("amount", &mut amount);
        }
    });
}

pub(super) fn load<const D: usize>(world: &mut World<D>, tables: &mut Tables<'_>) -> Result<()> {
    tables.each_row_with_value(VALUES, &mut |cells, name| {
        let (mut number, mut is_measure) = (0.0_f64, false);
        cells.cell("number", &mut number);
        cells.cell("is_measure", &mut is_measure);
        if !is_measure {
            number.check(Interval::ANY)?;
        }
        world.set_named(&String::read(name)?, number, is_measure)
    })?;
    let mut amounts = Vec::new();
    tables.each_row(CELLS, &mut |cells| {
        let mut amount = 0.0_f32;
        cells.cell("amount", &mut amount);
        amounts.push(amount);
        Ok(())
    })?;
    let mut left = &amounts[..];
    let misfit = || damaged("its cells do not fit its grids");
    tables.each_row_with_value(GRIDS, &mut |_, description| {
        let grid = FieldGrid::from_value(description)?;
        let name = grid.name.clone();
        world.add_grid(grid)?;
        let count = world.grid(&name).map_or(0, |grid| grid.cells().len());
        world.set_grid_cells(&name, left.split_off(..count).ok_or_else(misfit)?.to_vec())
    })?;
    left.is_empty().then_some(()).ok_or_else(misfit)
}
