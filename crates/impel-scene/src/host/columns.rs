//! Something of every body at once, through the caller's slice.

use impel::internal::{
    context, count_selected, each_selected, groups_in, read_positions, read_velocities,
};
use impel::params::Choice;
use impel::{BodyView, Error, Result, Selection, Vector, Which, World};

use crate::{AnyWorld, Push, in_world};

/// Something that every body has; see [`AnyWorld::read`].
///
/// ```
/// use impel_scene::{Column, Loader, Source};
///
/// let text = "body = [{ position = [1, 2] }, { position = [3, 4], group = 'far' }]";
/// let scene = Loader::new().load(&Source::new("two.toml", text))?;
/// let world = scene.world();
/// let mut numbers = vec![0.0; world.count(Some("far"))? * world.width(Column::Positions)];
/// world.read(Column::Positions, Some("far"), 1.0, &mut numbers)?;
/// assert_eq!(numbers, [3.0, 4.0]);
/// # Ok::<(), impel_scene::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Column {
    /// A vector each.
    Positions,
    /// A vector each.
    Velocities,
    /// A unit vector each.
    Headings,
    /// A number each.
    Radii,
    /// A number each.
    Masses,
    /// A number each, in radians; 0 in 3D.
    Angles,
    /// A number each, in radians a second; 0 in 3D.
    Spins,
}

/// These take the bodies of a `group`, or else all of them, in order of id. A slice has the numbers
/// of one body after another, and must be of just the right length.
impl AnyWorld {
    /// How many bodies a group has.
    pub fn count(&self, group: Option<&str>) -> Result<usize> {
        Ok(self.count_of(self.selection(group)?.as_ref()))
    }

    /// How many numbers a column has for each body.
    pub fn width(&self, column: Column) -> usize {
        match column {
            Column::Positions | Column::Velocities | Column::Headings => self.dimensions(),
            Column::Radii | Column::Masses | Column::Angles | Column::Spins => 1,
        }
    }

    /// Reads the bodies' ids.
    pub fn read_ids(&self, group: Option<&str>, out: &mut [u64]) -> Result<()> {
        let selection = self.selection(group)?;
        fits(out.len(), self.count_of(selection.as_ref()), 1)?;
        in_world!(self, world => read_each(world, selection.as_ref(), out, |body| body.id().number()));
        Ok(())
    }

    /// Reads a column. Positions are taken a `fraction` of the way through the last step, so 1 is
    /// the present.
    pub fn read(
        &self,
        column: Column,
        group: Option<&str>,
        fraction: f32,
        out: &mut [f32],
    ) -> Result<()> {
        if !(0.0..=1.0).contains(&fraction) {
            return Err(
                Error::invalid(format!("must be from 0 to 1, not {fraction}")).at("fraction")
            );
        }
        let selection = self.selection(group)?;
        fits(out.len(), self.count_of(selection.as_ref()), self.width(column))?;
        in_world!(self, world => read(world, column, selection.as_ref(), fraction, out));
        Ok(())
    }

    /// Reads the positions of both ends, for one spring after another.
    pub fn read_spring_ends(&self, out: &mut [f32]) -> Result<()> {
        fits(out.len(), self.spring_count(), 2 * self.dimensions())?;
        in_world!(self, world => fill(out, world.springs().flat_map(|spring| spring.ends())));
        Ok(())
    }

    /// Reads the [tension](Self::tension) of one spring after another.
    pub fn read_tensions(&self, out: &mut [f32]) -> Result<()> {
        fits(out.len(), self.spring_count(), 1)?;
        in_world!(self, world => {
            out.iter_mut().zip(world.springs()).for_each(|(force, spring)| *force = spring.tension());
        });
        Ok(())
    }

    /// As [`push`](Self::push), with a vector for each of many bodies, and not for impulses. If the
    /// slice is too long or short, or any of it is refused, nothing changes.
    pub fn write(&mut self, how: Push, which: Which<'_>, numbers: &[f32]) -> Result<()> {
        in_world!(self, world => write(world, how, which, numbers))
    }

    /// Reads the bodies' names.
    pub fn names(&self, group: Option<&str>) -> Result<Vec<Option<String>>> {
        let selection = self.selection(group)?;
        let mut names = vec![None; self.count_of(selection.as_ref())];
        in_world!(self, world => {
            read_each(world, selection.as_ref(), &mut names, |body| body.name().map(String::from));
        });
        Ok(names)
    }

    /// The members of a group that the world knows.
    pub(super) fn selection(&self, group: Option<&str>) -> Result<Option<Selection>> {
        let Some(name) = group else { return Ok(None) };
        in_world!(self, world => {
            if !groups_in(context(world)).any(|known| known == name) {
                let error = Error::invalid(format!("no group is called `{name}`"));
                return Err(error.suggesting(name, world.groups()));
            }
        });
        Ok(Some(name.into()))
    }

    fn count_of(&self, selection: Option<&Selection>) -> usize {
        match selection {
            Some(_) => in_world!(self, world => count_selected(world, selection)),
            None => self.body_count(),
        }
    }
}

fn fits(length: usize, rows: usize, width: usize) -> Result<()> {
    if length == rows * width {
        return Ok(());
    }
    let wanted = rows * width;
    Err(Error::invalid(format!(
        "expected {wanted} numbers, {width} for each of {rows}, not {length}"
    )))
}

fn read<const D: usize>(
    world: &World<D>,
    column: Column,
    selection: Option<&Selection>,
    fraction: f32,
    out: &mut [f32],
) {
    match column {
        Column::Positions if fraction == 1.0 => {
            read_positions(world, selection, out.as_chunks_mut().0);
        }
        Column::Positions => read_each(world, selection, out.as_chunks_mut().0, |body| {
            world.interpolated_position(body.id(), fraction).unwrap_or_default().to_array()
        }),
        Column::Velocities => read_velocities(world, selection, out.as_chunks_mut().0),
        Column::Headings => {
            read_each(world, selection, out.as_chunks_mut().0, |body| body.heading().to_array());
        }
        Column::Radii => read_each(world, selection, out, BodyView::radius),
        Column::Masses => read_each(world, selection, out, BodyView::mass),
        Column::Angles => read_each(world, selection, out, BodyView::angle),
        Column::Spins => read_each(world, selection, out, BodyView::spin),
    }
}

/// `out` has one item for each body of the selection.
fn read_each<'a, T, const D: usize>(
    world: &'a World<D>,
    selection: Option<&Selection>,
    out: &mut [T],
    item: impl Fn(BodyView<'a, D>) -> T,
) {
    let mut index = 0;
    each_selected(world, selection, &mut |body| {
        out[index] = item(body);
        index += 1;
    });
}

fn write<const D: usize>(
    world: &mut World<D>,
    how: Push,
    which: Which<'_>,
    numbers: &[f32],
) -> Result<()> {
    let (vectors, []) = numbers.as_chunks::<D>() else {
        let message = format!("expected {D} numbers for each body, not {} in all", numbers.len());
        return Err(Error::invalid(message));
    };
    match how {
        Push::Position => world.set_positions(which, vectors),
        Push::Velocity => world.set_velocities(which, vectors),
        Push::Force => world.apply_forces(which, vectors),
        Push::Goal => world.set_goals(which, vectors),
        Push::Impulse => Err(Error::invalid("impulses are given to one body at a time")),
    }
}

fn fill<const D: usize>(out: &mut [f32], vectors: impl Iterator<Item = Vector<D>>) {
    let (rows, _) = out.as_chunks_mut::<D>();
    rows.iter_mut().zip(vectors).for_each(|(row, vector)| *row = vector.to_array());
}
