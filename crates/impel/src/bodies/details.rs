//! The properties of bodies that no hot loop reads.

use std::ops::Index;
use std::sync::Arc;

use super::{Closing, Color, NEVER, Outline};
use crate::Vector;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Details<const D: usize> {
    /// The number of its list in the group table.
    pub groups: u32,
    pub color: Option<Color>,
    /// The step count at which it is removed.
    pub last_step: u64,
    /// Negative when it follows the mass and radius.
    pub inertia: f32,
    pub turn_rate: f32,
    pub restitution: f32,
    pub friction: f32,
    pub rolling: f32,
    pub outline: Option<Arc<Outline>>,
    /// The number of its `collide` list, if it has one.
    pub accepts: Option<u32>,
    pub rail: Option<Arc<Vec<Vector<D>>>>,
}

/// The last item stands for every later row too, so a closing run of like bodies takes no memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct DetailColumn<const D: usize>(Vec<Details<D>>);

impl<const D: usize> DetailColumn<D> {
    /// Writes a row of a table that has `rows`, this one included.
    pub fn set(&mut self, row: usize, rows: usize, details: Details<D>) {
        match self.0.last() {
            None => self.0.push(details),
            Some(_) if self[row] == details => {}
            Some(last) => {
                self.0.resize(self.0.len().max(rows.min(row + 2)), last.clone());
                self.0[row] = details;
            }
        }
    }

    pub fn close_up(&mut self, closing: &Closing) {
        let Some(last) = self.0.pop() else { return };
        let is_last_used = closing.keeps_from(self.0.len());
        closing.apply(&mut self.0);
        self.0.extend(is_last_used.then_some(last));
    }

    /// Every row's details at least once.
    pub fn distinct(&self) -> &[Details<D>] {
        &self.0
    }

    /// Those that have a lifetime, for a change that is the same for like rows.
    pub fn mortal_mut(&mut self) -> impl Iterator<Item = &mut Details<D>> {
        self.0.iter_mut().filter(|details| details.last_step != NEVER)
    }
}

impl<const D: usize> Index<usize> for DetailColumn<D> {
    type Output = Details<D>;

    #[inline]
    fn index(&self, row: usize) -> &Details<D> {
        &self.0[row.min(self.0.len().wrapping_sub(1))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use crate::bodies::Runs;

    fn in_group(groups: u32) -> Details<2> {
        Details {
            groups,
            color: None,
            last_step: 0,
            inertia: 0.0,
            turn_rate: 0.0,
            restitution: 0.0,
            friction: 0.0,
            rolling: 0.0,
            outline: None,
            accepts: None,
            rail: None,
        }
    }

    #[test]
    fn it_reads_like_a_plain_list() {
        let (mut column, mut plain) = (DetailColumn::default(), Vec::new());
        let mut random = Random::new(1);
        for _ in 0..5000 {
            let group = u32::from(random.unit() < 0.2);
            match random.bits() % 8 {
                0 => {
                    let (mut live, mut closing) = (Runs::default(), Closing::default());
                    let kept = (0..plain.len()).filter(|_| random.unit() < 0.6);
                    kept.for_each(|row| live.push(row..row + 1));
                    closing.keeping(&live);
                    column.close_up(&closing);
                    plain = live.iter().flatten().map(|row| plain[row]).collect();
                }
                1 | 2 if !plain.is_empty() => {
                    let row = random.bits() as usize % plain.len();
                    plain[row] = group;
                    column.set(row, plain.len(), in_group(group));
                }
                _ => {
                    plain.push(group);
                    column.set(plain.len() - 1, plain.len(), in_group(group));
                }
            }
            assert!((0..plain.len()).all(|row| column[row].groups == plain[row]));
            assert!(column.distinct().len() <= plain.len());
        }
    }

    #[test]
    fn a_closing_run_is_stored_once() {
        let mut column = DetailColumn::default();
        (0..100).for_each(|row| column.set(row, row + 1, in_group(u32::from(row > 0))));
        assert_eq!(column.distinct().len(), 2);
    }
}
