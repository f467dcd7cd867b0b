//! The description of a cloth.

use std::collections::BTreeMap;

use super::plan::{Material, Plan, Room, material_setters};
use super::sheet::{Border, Sheet, cloth_links};
use crate::bodies::Bodies;
use crate::{BendId, BodyId, BodyKey, Error, Params, Result, Spring, SpringId, Vector};

/// Rows and columns of bodies, each joined to its neighbours. Column 0 of row 0 is the top left.
///
/// ```
/// use impel::structures::{Border, Cloth};
/// use impel::{Spring, World3};
///
/// let mut world = World3::new();
/// let flag = Cloth::new(12, 8, Spring::new().stiffness(800.0)).spacing(0.25);
/// let flag = world.add_cloth(flag.pin([Border::Left]).braced(true))?;
/// let tip = flag.body(11, 0).unwrap();
/// assert_eq!(world.body(tip).unwrap().position(), [2.75, 0.0, 0.0].into());
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Cloth<const D: usize> {
    sheet: Sheet<D>,
    braced: bool,
    pin: Vec<Border>,
    pin_at: Vec<[usize; 2]>,
    ties: BTreeMap<[usize; 2], BodyKey>,
    material: Material<D>,
}

/// What [`World::add_cloth`](crate::World::add_cloth) made. [`Cloth`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClothIds {
    /// The new bodies, row by row.
    pub bodies: Vec<BodyId>,
    /// The springs: those along the rows, those down the columns, and then any diagonals.
    pub springs: Vec<SpringId>,
    /// The bends, if it has any.
    pub bends: Vec<BendId>,
    /// Row by row, with the bodies that it is tied to in their places.
    pub(crate) grid: Vec<BodyId>,
    pub(crate) columns: usize,
}

impl ClothIds {
    /// The body in a column and a row, new or not.
    pub fn body(&self, column: usize, row: usize) -> Option<BodyId> {
        self.row(row).get(column).copied()
    }

    /// The bodies of a row, from the left. A row that it lacks has none.
    pub fn row(&self, row: usize) -> &[BodyId] {
        self.grid.chunks(self.columns).nth(row).unwrap_or_default()
    }

    /// The bodies of a column, from the top. A column that it lacks has none.
    pub fn column(&self, column: usize) -> impl Iterator<Item = BodyId> + Clone {
        self.grid.chunks(self.columns).filter_map(move |row| row.get(column).copied())
    }
}

impl<const D: usize> Cloth<D> {
    /// A cloth of so many columns and rows, that are joined by copies of `spring`.
    pub fn new(columns: usize, rows: usize, spring: Spring) -> Self {
        Self {
            sheet: Sheet::new(columns as u64, rows as u64),
            braced: false,
            pin: Vec::new(),
            pin_at: Vec::new(),
            ties: BTreeMap::new(),
            material: Material::new(spring),
        }
    }

    /// Where the top left body is; by default, zero.
    pub fn origin(self, origin: impl Into<Vector<D>>) -> Self {
        Self { sheet: self.sheet.origin(origin), ..self }
    }

    /// The distance between neighbours; by default, 1.
    pub fn spacing(self, spacing: f32) -> Self {
        Self { sheet: self.sheet.spacing(spacing), ..self }
    }

    /// The step from one column to the next, in spacings; by default, +x.
    pub fn across(self, across: impl Into<Vector<D>>) -> Self {
        Self { sheet: self.sheet.across(across), ..self }
    }

    /// The step from one row to the next, in spacings; by default, -y. In 3D, +z lays it flat.
    pub fn down(self, down: impl Into<Vector<D>>) -> Self {
        Self { sheet: self.sheet.down(down), ..self }
    }

    /// Whether both diagonals of each square are joined too.
    pub fn braced(self, braced: bool) -> Self {
        Self { braced, ..self }
    }

    /// Fixes the new bodies on these borders.
    pub fn pin(self, borders: impl IntoIterator<Item = Border>) -> Self {
        Self { pin: borders.into_iter().collect(), ..self }
    }

    /// Fixes the new body at each `[column, row]`, as well as any that [`pin`](Self::pin) does.
    pub fn pin_at(self, places: impl IntoIterator<Item = [usize; 2]>) -> Self {
        Self { pin_at: places.into_iter().collect(), ..self }
    }

    /// Ties it to a body that the world has already, which takes the place of the one at
    /// `[column, row]` and is left as it is. Call this once for each place.
    pub fn tie(mut self, place: [usize; 2], body: impl Into<BodyKey>) -> Self {
        self.ties.insert(place, body.into());
        self
    }

    material_setters!();

    pub(crate) fn columns(&self) -> usize {
        self.sheet.columns as usize
    }

    pub(crate) fn plan(self, bodies: &Bodies<D>, room: Room) -> Result<Plan<D>> {
        self.material.validate()?;
        let (columns, rows) = (self.columns(), self.sheet.rows as usize);
        let has_bends = self.material.bend.is_some();
        let count = self.sheet.columns.saturating_mul(self.sheet.rows);
        room.admit_bodies(count.saturating_sub(self.ties.len() as u64), "columns")?;
        room.admit_links(cloth_links(columns, rows, self.braced, has_bends))?;
        self.sheet.validate()?;

        let index_of = |[column, row]: [usize; 2]| {
            if column >= columns || row >= rows {
                return Err(Error::invalid(format!(
                    "there is no place [{column}, {row}] in {columns} columns and {rows} rows"
                )));
            }
            Ok(row * columns + column)
        };
        let tie = |(&place, key)| Ok((index_of(place)?, bodies.id[bodies.require_end(key)?]));
        let existing: Result<_> = self.ties.iter().map(tie).collect();
        let existing = existing.map_err(|error| error.at("tie"))?;
        let pins: Result<Vec<_>> = self.pin_at.iter().copied().map(index_of).collect();
        let pins = pins.map_err(|error| error.at("pin_at"))?;

        let mut skeleton = self.sheet.cloth(self.braced, has_bends, &self.pin);
        skeleton.pins.extend(pins);
        Ok(Plan { skeleton, existing, material: self.material })
    }
}
