//! Values and grids, and working out the formulas that name them.

use std::sync::Arc;

use super::World;
use crate::exec::precompiled;
use crate::params::{Interval, ParamType, Params};
use crate::variables::{Deposits, Named, Scope, StoredGrid};
use crate::{Error, ErrorKind, Evaluator, FieldGrid, Formula, GridView, Result, limits};

impl<const D: usize> World<D> {
    /// Sets a number that any [`Formula`] may name, or adds it.
    ///
    /// ```
    /// use impel::{Formula, World2};
    ///
    /// let mut world = World2::new();
    /// world.set_value("gain", 2.0)?;
    /// assert_eq!(world.evaluate(&Formula::from("gain^3 + t"), &[])?, 8.0);
    /// assert_eq!((world.value("gain"), world.values().count()), (Some(2.0), 1));
    /// world.remove_value("gain");
    /// # Ok::<(), impel::Error>(())
    /// ```
    pub fn set_value(&mut self, name: &str, number: f64) -> Result<()> {
        number.check(Interval::ANY)?;
        self.set_named(name, number, false)
    }

    pub(crate) fn add_to_value(&mut self, name: &str, amount: f64) -> Result<()> {
        let Some(named) = self.variables.values.get_mut(name) else {
            return self.set_value(name, amount);
        };
        let sum = named.number + amount;
        sum.check(Interval::ANY).map(|()| named.number = sum)
    }

    pub(crate) fn set_named(&mut self, name: &str, number: f64, is_measure: bool) -> Result<()> {
        match self.variables.values.get_mut(name) {
            Some(named) if named.is_measure == is_measure => named.number = number,
            _ => {
                self.variables.check_free(name)?;
                if self.variables.values.all().len() >= limits::VALUES {
                    let message = format!("a world can have at most {} values", limits::VALUES);
                    return Err(Error::new(ErrorKind::Limit, message));
                }
                self.variables.values.insert(Named { name: name.to_owned(), number, is_measure });
                self.revision += 1;
            }
        }
        Ok(())
    }

    /// The value of this name. A scene's measures are here too.
    pub fn value(&self, name: &str) -> Option<f64> {
        self.variables.values.get(name).map(|named| named.number)
    }

    /// Every value that has been set, in order of name.
    pub fn values(&self) -> impl Iterator<Item = (&str, f64)> {
        let set = self.variables.values.all().iter().filter(|named| !named.is_measure);
        set.map(|named| (named.name.as_str(), named.number))
    }

    /// Removes a value, and gives it back. The next step refuses a formula that still names it.
    pub fn remove_value(&mut self, name: &str) -> Option<f64> {
        self.revision += 1;
        self.variables.values.remove(name).map(|named| named.number)
    }

    /// Works out a formula that is about no body. It may also name the `extras`.
    pub fn evaluate(&self, formula: &Formula, extras: &[(&str, f64)]) -> Result<f64> {
        Ok(Scope { has_body: false, ..self.scope() }.bind(formula, extras)?.alone())
    }

    /// Gets a formula ready to be worked out for bodies. It may also name the `extras`.
    pub fn evaluator<'a>(
        &'a self,
        formula: &'a Formula,
        extras: &[(&str, f64)],
    ) -> Result<Evaluator<'a, D>> {
        self.scope().bind(formula, extras)
    }

    fn scope(&self) -> Scope<'_, D> {
        Scope { variables: &self.variables, time: self.time(), seed: self.seed(), has_body: true }
    }

    /// Adds a grid whose cells are all zero. Its `rate` may name grids that are added later.
    pub fn add_grid(&mut self, grid: FieldGrid<D>) -> Result<()> {
        self.write_grid(None, grid)
    }

    /// Changes anything about a grid. New cells take the values that the old ones had in their places.
    pub fn edit_grid(
        &mut self,
        name: &str,
        edit: impl FnOnce(FieldGrid<D>) -> FieldGrid<D>,
    ) -> Result<()> {
        let place = self.grid_place(name)?;
        self.write_grid(Some(place), edit(self.variables.grids[place].description.clone()))
    }

    /// Sets every cell of a grid, in the order of [`GridView::cells`].
    pub fn set_grid_cells(&mut self, name: &str, cells: Vec<f32>) -> Result<()> {
        let place = self.grid_place(name)?;
        let grid = &mut self.variables.grids[place];
        if cells.len() != grid.cells.len() {
            let message = format!("the grid has {} cells, not {}", grid.cells.len(), cells.len());
            return Err(Error::invalid(message));
        }
        cells.check(Interval::COORDINATE)?;
        grid.cells = Arc::new(cells);
        Ok(())
    }

    /// Removes a grid. The next step refuses a formula that still names it.
    pub fn remove_grid(&mut self, name: &str) -> Result<()> {
        self.variables.grids.remove(self.grid_place(name)?);
        self.revision += 1;
        Ok(())
    }

    /// The grid with this name.
    pub fn grid(&self, name: &str) -> Option<GridView<'_, D>> {
        self.grids().find(|grid| grid.name() == name)
    }

    /// Every grid, in the order that they were added.
    pub fn grids(&self) -> impl ExactSizeIterator<Item = GridView<'_, D>> + Clone {
        self.variables.grids.iter().map(GridView)
    }

    fn grid_place(&self, name: &str) -> Result<usize> {
        self.variables.grid_place(name).ok_or_else(|| {
            let error = Error::new(ErrorKind::NotFound, format!("no grid is called `{name}`"));
            error.suggesting(name, self.grids().map(GridView::name))
        })
    }

    /// Writes a grid over the one at `place`, or after the last.
    fn write_grid(&mut self, place: Option<usize>, mut grid: FieldGrid<D>) -> Result<()> {
        grid.validate()?;
        let grids = &self.variables.grids;
        let old = place.map(|place| &grids[place]);
        let is_new_name = old.is_none_or(|old| old.description.name != grid.name);
        if is_new_name {
            self.variables.check_free(&grid.name).map_err(|error| error.at("name"))?;
        }
        if old.is_none() && grids.len() >= limits::GRIDS {
            let message = format!("a world can have at most {} grids", limits::GRIDS);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        if let Some((min, max)) = self.bounds().map(|bounds| bounds.region().corners()) {
            grid.min.get_or_insert(min);
            grid.max.get_or_insert(max);
        }
        let used: usize = grids.iter().map(|grid| grid.cells.len()).sum();
        let room = limits::GRID_CELLS - used + old.map_or(0, |old| old.cells.len());
        let stored = StoredGrid::new(grid, old, &self.scenery.space(), room)?;
        if let Some(laid_by) = &stored.description.laid_by {
            self.require_selection(laid_by).map_err(|error| error.at("laid_by"))?;
            self.bodies.declared.extend(laid_by.keys().iter().cloned());
        }
        match place {
            Some(place) => self.variables.grids[place] = stored,
            None => self.variables.grids.push(stored),
        }
        self.revision += u64::from(is_new_name);
        Ok(())
    }

    /// To be called when the bounds change.
    pub(super) fn fit_grids(&mut self) {
        let space = self.scenery.space();
        self.variables.grids.iter_mut().for_each(|grid| grid.lattice.fit_to(&space));
    }

    /// Refuses a grid whose `rate` names something unknown.
    pub(super) fn check_grids(&self) -> Result<()> {
        self.grids().try_for_each(|grid| {
            let checked = self.evaluator(&grid.0.description.rate, &[]).map(drop);
            checked.map_err(|error| error.at("rate").at(grid.name()).at("grid"))
        })
    }
}

precompiled! {
    /// Takes the grids through the step that the bodies have just taken. Every rate is found before any
    /// grid changes, so their order does not matter.
    pub(super) fn advance_grids<const D: usize>(world: &mut World<D>, deposits: &mut Vec<Deposits>) {
        let (dt, space) = (world.dt(), world.scenery.space());
        deposits.resize_with(world.variables.grids.len(), Deposits::default);
        for (grid, deposits) in world.variables.grids.iter().zip(&mut *deposits) {
            let FieldGrid { laid_by, rate, .. } = &grid.description;
            if let (Some(laid_by), Ok(rate)) = (laid_by, world.evaluator(rate, &[])) {
                deposits.find(&world.bodies, laid_by, &rate, dt);
            }
        }
        for (grid, deposits) in world.variables.grids.iter_mut().zip(&*deposits) {
            if grid.description.laid_by.is_some() {
                grid.lay(deposits, &world.bodies, &space);
            }
            grid.spread_and_fade(dt);
        }
    }
}
