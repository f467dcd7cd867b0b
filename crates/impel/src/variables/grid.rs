//! A field in cells: its description, and what a step does to it.

use std::sync::Arc;

use super::diffusion::{flush, spread};
use super::evaluator::widen;
use super::lattice::Lattice;
use super::{Evaluator, is_body_fact};
use crate::bodies::{Bodies, Members};
use crate::math::{Space, clamp};
use crate::params::Params;
use crate::{Error, Formula, Result, Selection, Vector, limits};

/// A named field in cells, such as a scent. Bodies lay it, it spreads and fades, and formulas read it:
/// as `name` at a body's own place, and as `name(x, y)` at any other.
///
/// It is read by straight lines between the cells' centres, and beyond its edge it holds the value
/// there. Nothing flows out of it, and walls do not stop it. It wraps if it spans bounds that do.
///
/// ```
/// use impel::{Body, FieldGrid, World2};
///
/// let mut world = World2::new();
/// world.add_body(Body::at([0.5, 0.5]).name("flower"))?;
/// let scent = FieldGrid::new("scent", 1.0).min([-8.0, -8.0]).max([8.0, 8.0]);
/// world.add_grid(scent.laid_by("flower").rate("3").diffusion(2.0))?;
/// (0..60).try_for_each(|_| world.step())?;
/// let scent = world.grid("scent").unwrap();
/// assert!((scent.cells().iter().sum::<f32>() - 3.0).abs() < 1e-4);
/// assert!(scent.at([1.0, 1.0]) > scent.at([3.0, 1.0]));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
#[param(kind = "grid", check = Self::check_name)]
pub struct FieldGrid<const D: usize> {
    /// What formulas call it.
    pub(crate) name: String,
    /// Its lowest corner; by default, that of the bounds.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) min: Option<Vector<D>>,
    /// Its highest corner; by default, that of the bounds.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) max: Option<Vector<D>>,
    /// The side of a cell. It is stretched a little if a whole number would not fit.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    pub(crate) cell: f32,
    /// The group, body or list of them that lay it; by default, none.
    pub(crate) laid_by: Option<Selection>,
    /// How much each of those lays in a second. A cell holds that amount over its area, or in 3D its volume.
    #[param(default = Formula::from("1"), unit = "1/s")]
    pub(crate) rate: Formula,
    /// How fast it spreads.
    #[param(default = 0.0, unit = "length²/s", range = NON_NEGATIVE)]
    pub(crate) diffusion: f32,
    /// How fast it fades: by the factor `exp(-decay)` each second.
    #[param(default = 0.0, unit = "1/s", range = NON_NEGATIVE)]
    pub(crate) decay: f32,
}

impl<const D: usize> FieldGrid<D> {
    fn check_name(&self) -> Result<()> {
        if is_body_fact(&self.name) {
            let message = format!("in formulas, `{}` is a body's own", self.name);
            return Err(Error::invalid(message).at("name"));
        }
        Ok(())
    }
}

/// A grid as it is now, borrowed from a world.
///
/// [`FieldGrid`] has an example.
#[derive(Clone, Copy, Debug)]
pub struct GridView<'a, const D: usize>(pub(crate) &'a StoredGrid<D>);

impl<'a, const D: usize> GridView<'a, D> {
    /// Its name.
    pub fn name(self) -> &'a str {
        &self.0.description.name
    }

    /// Its lowest and highest corners.
    pub fn corners(self) -> (Vector<D>, Vector<D>) {
        (self.0.lattice.min, self.0.lattice.max)
    }

    /// How many cells it has along each axis.
    pub fn counts(self) -> [usize; D] {
        self.0.lattice.counts
    }

    /// Its value in each cell: along x first, from the lowest corner.
    pub fn cells(self) -> &'a [f32] {
        &self.0.cells
    }

    /// Its value at a point, as a formula reads it.
    pub fn at(self, point: impl Into<Vector<D>>) -> f32 {
        self.0.at(widen(point.into())) as f32
    }

    /// The description from which it could be added again, with empty cells.
    pub fn describe(self) -> FieldGrid<D> {
        self.0.description.clone()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct StoredGrid<const D: usize> {
    /// It has both corners.
    pub description: FieldGrid<D>,
    pub lattice: Lattice<D>,
    /// Clones of a world share a grid that never changes.
    pub cells: Arc<Vec<f32>>,
}

impl<const D: usize> StoredGrid<D> {
    /// It may have `room` cells. They take the values that `old` has in their places, or else zero.
    pub fn new(
        description: FieldGrid<D>,
        old: Option<&Self>,
        space: &Space<D>,
        room: usize,
    ) -> Result<Self> {
        let help = "give `min` and `max`, or give the world bounds";
        let corner =
            |given: Option<_>, key| given.ok_or_else(|| Error::missing(key).with_help(help));
        let (min, max) = (corner(description.min, "min")?, corner(description.max, "max")?);
        let mut lattice = Lattice::new(min, max, description.cell, room)?;
        lattice.fit_to(space);
        let cells = match old {
            Some(old) if old.lattice == lattice => old.cells.clone(),
            Some(old) => Arc::new(
                (0..lattice.len()).map(|cell| old.at(lattice.center(cell)) as f32).collect(),
            ),
            None => Arc::new(vec![0.0; lattice.len()]),
        };
        Ok(Self { description, lattice, cells })
    }

    #[inline]
    pub fn at(&self, point: [f64; D]) -> f64 {
        let mut sum = 0.0;
        self.lattice.around(point, |cell, weight| sum += weight * f64::from(self.cells[cell]));
        sum
    }

    /// Adds what each body laid in a step, evenly along its way, so that a fast one leaves no gaps.
    pub fn lay(&mut self, deposits: &Deposits, bodies: &Bodies<D>, space: &Space<D>) {
        /// With one spot to a cell, a trail would ripple by a tenth.
        const SPOTS_A_CELL: f32 = 2.0;
        /// A body that crosses more cells than this in a step leaves a dotted line.
        const MOST_SPOTS: f32 = 64.0;
        let lattice = &self.lattice;
        let per_volume: f64 = lattice.density.iter().product();
        let cells = Arc::make_mut(&mut self.cells);
        for (row, amount) in deposits.members.rows().iter().zip(&deposits.amounts) {
            let end = bodies.state.position.get(row);
            let way = space.offset(bodies.previous.position.get(row), end);
            let spots = clamp(
                (SPOTS_A_CELL * way.length() / self.description.cell).ceil(),
                1.0,
                MOST_SPOTS,
            );
            let each = amount * per_volume / f64::from(spots);
            let places = (0..spots as usize).map(|spot| end - way * ((spot as f32 + 0.5) / spots));
            for place in places.filter(|&place| lattice.contains(place)) {
                lattice.around(widen(place), |cell, weight| {
                    let sum = cells[cell] + (each * weight) as f32;
                    cells[cell] = clamp(sum, -limits::MAGNITUDE, limits::MAGNITUDE);
                });
            }
        }
    }

    pub fn spread_and_fade(&mut self, dt: f64) {
        let FieldGrid { diffusion, decay, .. } = self.description;
        let Lattice { counts, density, wraps, .. } = self.lattice;
        let mut stride = 1;
        for axis in (0..D).filter(|&axis| diffusion > 0.0 && counts[axis] > 1) {
            let rate = f64::from(diffusion) * dt * density[axis] * density[axis];
            spread(
                &mut Arc::make_mut(&mut self.cells)[..],
                counts[axis],
                stride,
                wraps[axis],
                rate,
            );
            stride *= counts[axis];
        }
        if decay > 0.0 {
            // The share that is lost keeps its precision, where the share that is left would round to 1.
            let lost = -libm::expm1(-f64::from(decay) * dt) as f32;
            Arc::make_mut(&mut self.cells)
                .iter_mut()
                .for_each(|cell| *cell = flush(*cell - *cell * lost));
        }
    }
}

/// What the bodies of one grid lay in a step.
#[derive(Default)]
pub(crate) struct Deposits {
    members: Members,
    amounts: Vec<f64>,
}

impl Deposits {
    /// A body whose rate is not a finite number lays nothing. The table must be tidy.
    pub fn find<const D: usize>(
        &mut self,
        bodies: &Bodies<D>,
        laid_by: &Selection,
        rate: &Evaluator<'_, D>,
        dt: f64,
    ) {
        let rates =
            self.members.refresh(bodies, Some(laid_by)).iter().map(|row| rate.of(bodies.view(row)));
        self.amounts.clear();
        self.amounts
            .extend(rates.map(|rate| if (rate as f32).is_finite() { rate * dt } else { 0.0 }));
    }
}
