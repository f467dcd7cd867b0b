//! Writing to many bodies from one array.

use super::World;
use crate::bodies::{Members, Rows};
use crate::params::{Interval, ParamType};
use crate::step::Push;
use crate::{BodyId, Error, Goal, Result, Selection, Vector, limits};

/// The bodies that an array has a value for. A group's name or a slice of ids converts to it.
///
/// ```
/// use impel::{Body, Which, World2};
///
/// let mut world = World2::new();
/// let a = world.add_body(Body::new())?;
/// let b = world.add_body(Body::new().group("squad"))?;
/// world.set_positions(Which::All, &[[1.0, 0.0], [2.0, 0.0]])?;
/// world.set_goals("squad", &[[9.0, 9.0]])?;
/// world.set_velocities(&[b, a], &[[0.0, 2.0], [0.0, 1.0]])?;
/// assert_eq!(world.body(b).unwrap().velocity().y(), 2.0);
///
/// // A flat array of numbers needs no copy.
/// let flat = [0.0_f32, -1.0, 0.0, -1.0];
/// world.apply_forces(Which::All, flat.as_chunks::<2>().0)?;
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Which<'a> {
    /// Every body, in order of id.
    All,
    /// The members of some groups, in order of id.
    Selected(Selection),
    /// These bodies, in this order.
    Ids(&'a [BodyId]),
}

impl From<&str> for Which<'_> {
    fn from(group: &str) -> Self {
        Self::Selected(group.into())
    }
}

impl From<Selection> for Which<'_> {
    fn from(selection: Selection) -> Self {
        Self::Selected(selection)
    }
}

impl<'a> From<&'a [BodyId]> for Which<'a> {
    fn from(ids: &'a [BodyId]) -> Self {
        Self::Ids(ids)
    }
}

impl<'a> From<&'a Vec<BodyId>> for Which<'a> {
    fn from(ids: &'a Vec<BodyId>) -> Self {
        Self::Ids(ids)
    }
}

impl<'a, const N: usize> From<&'a [BodyId; N]> for Which<'a> {
    fn from(ids: &'a [BodyId; N]) -> Self {
        Self::Ids(ids)
    }
}

/// Each of these takes one value for each body of a [`Which`]. If their numbers differ, or any value is
/// refused, nothing changes.
impl<const D: usize> World<D> {
    /// As [`set_position`](Self::set_position), for many bodies.
    pub fn set_positions<'a>(
        &mut self,
        which: impl Into<Which<'a>>,
        positions: &[impl Copy + Into<Vector<D>>],
    ) -> Result<()> {
        let rows = self.rows_for(&which.into(), positions.len(), "positions")?;
        check_coordinates(positions, "positions")?;
        for (index, run) in rows.runs() {
            self.bodies.place_run(run.start, &positions[index..][..run.len()]);
        }
        Ok(())
    }

    /// As [`set_velocity`](Self::set_velocity), for many bodies.
    pub fn set_velocities<'a>(
        &mut self,
        which: impl Into<Which<'a>>,
        velocities: &[impl Copy + Into<Vector<D>>],
    ) -> Result<()> {
        let rows = self.rows_for(&which.into(), velocities.len(), "velocities")?;
        check_coordinates(velocities, "velocities")?;
        for (index, run) in rows.runs() {
            self.bodies
                .state
                .velocity_mut()
                .write_run(run.start, &velocities[index..][..run.len()]);
        }
        Ok(())
    }

    /// As [`apply_force`](Self::apply_force), for many bodies.
    pub fn apply_forces<'a>(
        &mut self,
        which: impl Into<Which<'a>>,
        forces: &[impl Copy + Into<Vector<D>>],
    ) -> Result<()> {
        let rows = self.rows_for(&which.into(), forces.len(), "forces")?;
        let each = rows.iter().zip(forces.iter().map(|&force| force.into()));
        for (index, (row, force)) in each.clone().enumerate() {
            self.check_force(row, force).map_err(|error| error.at(index).at("forces"))?;
        }
        let ids = &self.bodies.id;
        self.pushes.extend(each.map(|(row, force)| Push { body: ids[row], force, torque: 0.0 }));
        Ok(())
    }

    /// As [`set_goal`](Self::set_goal), with a point for each of many bodies.
    pub fn set_goals<'a>(
        &mut self,
        which: impl Into<Which<'a>>,
        goals: &[impl Copy + Into<Vector<D>>],
    ) -> Result<()> {
        let rows = self.rows_for(&which.into(), goals.len(), "goals")?;
        check_coordinates(goals, "goals")?;
        for (row, &goal) in rows.iter().zip(goals) {
            self.bodies.set_goal(row, Some(Goal::Point(goal.into())));
        }
        Ok(())
    }

    /// The rows of `which`, of which there must be `count`. The array is called `key`.
    fn rows_for(&mut self, which: &Which<'_>, count: usize, key: &str) -> Result<Rows> {
        self.bodies.tidy();
        let rows = match which {
            Which::All => Members::default().refresh(&self.bodies, None).clone(),
            Which::Selected(selection) => {
                self.require_selection(selection)?;
                Members::default().refresh(&self.bodies, Some(selection)).clone()
            }
            Which::Ids(ids) => {
                let mut rows = Rows::default();
                for (index, &id) in ids.iter().enumerate() {
                    rows.push(self.row_of(id).map_err(|error| error.at(index).at("ids"))?);
                }
                rows
            }
        };
        if rows.len() != count {
            let message = format!("expected one for each of {} bodies, not {count}", rows.len());
            return Err(Error::invalid(message).at(key));
        }
        Ok(rows)
    }
}

fn check_coordinates<const D: usize>(
    vectors: &[impl Copy + Into<Vector<D>>],
    key: &str,
) -> Result<()> {
    // With no branch in it, the loop for sound input uses vector instructions.
    let mut is_sound = true;
    for &vector in vectors {
        let vector = vector.into();
        (0..D).for_each(|axis| is_sound &= vector[axis].abs() <= limits::MAGNITUDE);
    }
    if is_sound {
        return Ok(());
    }
    vectors.iter().enumerate().try_for_each(|(index, &vector)| {
        vector.into().check(Interval::COORDINATE).map_err(|error| error.at(index).at(key))
    })
}
