//! The forces that set limits in this step, and the bodies that each is for.

use crate::bodies::{Members, Rows};
use crate::forces::{Caution, Foresight};
use crate::math::clamp;
use crate::step::Runner;
use crate::{Context, SpeedLimit};

/// A force that has a [`Caution`].
#[derive(Default)]
pub(super) struct Source {
    /// Its place among the world's forces.
    pub place: usize,
    /// The bodies that it minds, if it minds any.
    pub crowd: Members,
}

#[derive(Default)]
pub(super) struct Sources<const D: usize> {
    pub list: Vec<Source>,
    /// The bits of those whose bodies do their share of avoiding.
    pub avoiding: u32,
    /// For each row of the table, the bits of the sources that have it mind other bodies, have others
    /// mind it, and have it mind walls. A fixed body minds nothing. Past 32, sources share their bits.
    pub heeds: Vec<u32>,
    pub seen: Vec<u32>,
    pub walls: Vec<u32>,
    /// Whether any body in a crowd means to stop somewhere.
    pub has_ends: bool,
    /// The limits that forces listed, in order of row, each with its force's place.
    listed: Vec<(u32, SpeedLimit<D>)>,
    /// Where each row's begin, and then where the last ends. Empty if there are none.
    starts: Vec<u32>,
}

/// One source, with what is known of it in this step.
#[derive(Clone, Copy)]
pub(super) struct Rule<'a, const D: usize> {
    pub place: usize,
    pub bit: u32,
    pub caution: Caution<'a>,
    pub foresight: Foresight<'a>,
    pub runner: &'a Runner<D>,
    pub crowd: &'a Rows,
    weight: f32,
}

impl<const D: usize> Rule<'_, D> {
    /// How much it counts for a body, from 0 to 1.
    #[inline]
    pub fn strength(&self, row: usize) -> f32 {
        clamp(self.runner.fade_at(row) * self.weight, 0.0, 1.0)
    }

    /// That, if it is the same for all of its bodies.
    #[inline]
    pub fn even_strength(&self) -> Option<f32> {
        (!self.runner.has_region()).then_some(clamp(self.weight, 0.0, 1.0))
    }
}

fn bit(index: usize) -> u32 {
    1 << (index % u32::BITS as usize)
}

/// Sets a bit in each of some rows that is not fixed.
fn mark(column: &mut [u32], rows: &Rows, bit: u32, fixed: &[bool]) {
    for (_, run) in rows.runs() {
        for (bits, &is_fixed) in column[run.clone()].iter_mut().zip(&fixed[run]) {
            *bits |= if is_fixed { 0 } else { bit };
        }
    }
}

impl<const D: usize> Sources<D> {
    pub fn list(&mut self, context: Context<'_, D>) {
        let mut count = 0;
        self.avoiding = 0;
        for (place, slot) in context.forces.iter().enumerate() {
            let is_on = slot.applied.is_enabled() && slot.applied.options.weight > 0.0;
            if let Some(caution) = slot.applied.force.erased_caution().filter(|_| is_on) {
                if count == self.list.len() {
                    self.list.push(Source::default());
                }
                self.list[count].place = place;
                self.avoiding |= if caution.avoids() { bit(count) } else { 0 };
                count += 1;
            }
        }
        self.list.truncate(count);
    }

    /// Whether a bit tells just one source.
    #[inline]
    pub fn has_own_bits(&self) -> bool {
        self.list.len() <= u32::BITS as usize
    }

    /// Finds each body's roles and listed limits. It gives whether there are any.
    pub fn gather(&mut self, context: Context<'_, D>, runners: &[Runner<D>]) -> bool {
        self.sort_listed(context, runners);
        if self.list.is_empty() && self.listed.is_empty() {
            return false;
        }
        for column in [&mut self.heeds, &mut self.seen, &mut self.walls] {
            column.clear();
            column.resize(context.bodies.len(), 0);
        }
        for (index, source) in self.list.iter_mut().enumerate() {
            let Some(caution) = context.forces[source.place].applied.force.erased_caution() else {
                continue;
            };
            let (rows, fixed) = (runners[source.place].rows(), &context.bodies.fixed[..]);
            if caution.walls.is_some() {
                mark(&mut self.walls, rows, bit(index), fixed);
            }
            if caution.crowd.is_some() {
                mark(&mut self.heeds, rows, bit(index), fixed);
                for (_, run) in source.crowd.refresh_obstacles(context.bodies, caution.of).runs() {
                    self.seen[run].iter_mut().for_each(|bits| *bits |= bit(index));
                }
            }
        }
        let mut enabled = context.forces.iter().zip(runners).filter(|it| it.0.applied.is_enabled());
        self.has_ends = enabled.any(|(_, runner)| !runner.output.ends.is_empty());
        true
    }

    /// A counting sort, whose cursors end as the starts.
    fn sort_listed(&mut self, context: Context<'_, D>, runners: &[Runner<D>]) {
        let enabled = context
            .forces
            .iter()
            .zip(runners)
            .enumerate()
            .filter(|(_, it)| it.0.applied.is_enabled());
        let all = enabled.flat_map(|(place, (_, runner))| {
            runner
                .output
                .limits
                .iter()
                .map(move |&(row, limit)| (row as usize, (place as u32, limit)))
        });
        self.listed.clear();
        self.starts.clear();
        let Some((_, any)) = all.clone().next() else { return };
        self.starts.resize(context.bodies.len() + 1, 0);
        all.clone().for_each(|(row, _)| self.starts[row] += 1);
        (1..self.starts.len()).for_each(|row| self.starts[row] += self.starts[row - 1]);
        // With room to spare, so that a step seldom has to allocate.
        self.listed.reserve(2 * context.bodies.len());
        self.listed.resize(self.starts[context.bodies.len()] as usize, any);
        for (row, limit) in all.rev() {
            self.starts[row] -= 1;
            self.listed[self.starts[row] as usize] = limit;
        }
    }

    pub fn has_listed(&self) -> bool {
        !self.listed.is_empty()
    }

    /// Whether a body has any part in the stage.
    #[inline]
    pub fn involves(&self, row: usize) -> bool {
        self.heeds[row] | self.seen[row] | self.walls[row] != 0 || !self.listed(row).is_empty()
    }

    /// The limits that forces listed for a body.
    #[inline]
    pub fn listed(&self, row: usize) -> &[(u32, SpeedLimit<D>)] {
        match self.starts.get(row..row + 2) {
            Some(&[start, end]) => &self.listed[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The sources that have any of some bits.
    #[inline]
    pub fn rules<'a>(
        &'a self,
        context: Context<'a, D>,
        runners: &'a [Runner<D>],
        bits: u32,
    ) -> impl Iterator<Item = Rule<'a, D>> + Clone {
        let wanted = self.list.iter().enumerate().filter(move |(index, _)| bits & bit(*index) != 0);
        wanted.filter_map(move |(index, source)| {
            let applied = &context.forces[source.place].applied;
            let caution = applied.force.erased_caution()?;
            let weight = applied.options.weight;
            Some(Rule {
                place: source.place,
                bit: bit(index),
                caution,
                foresight: Foresight::new(&caution, weight),
                runner: &runners[source.place],
                crowd: source.crowd.rows(),
                weight,
            })
        })
    }
}
