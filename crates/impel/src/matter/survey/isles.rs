//! Sorts the islands that have matter from those that have none.

use std::ops::Range;

use super::outlook::Role;
use super::{Survey, pace};
use crate::matter::{Liquids, Outset};

const NONE: u32 = u32::MAX;

/// An island that has matter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Isle {
    /// Its part of the survey's members.
    pub(super) members: Range<usize>,
    /// How many of the survey's `other_pairs` are in it.
    pub(super) pairs: usize,
    pub substeps: u32,
    /// Whether it may fall asleep. Links and liquids are never quite still.
    pub(super) may_sleep: bool,
    /// For how many steps it has been still.
    pub(super) stillness: u32,
    /// If it is about to fall asleep, the fingerprint that it will have.
    pub(super) fingerprint: Option<u64>,
    /// How far a body may move in a step, and count as still.
    pub(super) twitch: f32,
}

impl<const D: usize> Survey<D> {
    /// In order. Other bodies may be in the isle too, by their links to these.
    pub fn members(&self, isle: &Isle) -> &[u32] {
        &self.members[isle.members.clone()]
    }

    pub(super) fn find_isles(
        &mut self,
        outset: &Outset<'_, D>,
        liquids: &mut Liquids<D>,
        unit: &mut dyn FnMut(usize) -> Option<usize>,
    ) {
        let bodies = outset.bodies;
        for pool in liquids.pools() {
            pool.rows().zip(pool.rows().skip(1)).for_each(|(row, next)| self.sets.join(row, next));
        }
        // For now, the numbers are the first row of each unit.
        self.numbers.clear();
        for row in self.listed.iter().map(|&row| row as usize).filter(|&row| !bodies.fixed[row]) {
            if let Some(unit) = unit(row) {
                self.numbers.resize(self.numbers.len().max(unit + 1), NONE);
                self.numbers[unit] = self.numbers[unit].min(row as u32);
                self.sets.join(row, self.numbers[unit] as usize);
            }
            let is_matter = matches!(self.roles[row], Role::Joint | Role::Liquid);
            self.seeds.extend((is_matter || bodies.traits[row].is_matter()).then_some(row as u32));
        }
        self.sort_members(outset);
        if self.has_lines() {
            self.count_pairs(outset);
        }

        let mut isles = std::mem::take(&mut self.isles);
        for isle in &mut isles {
            let is_plain =
                |&row: &u32| !self.is_liquid(row as usize) && unit(row as usize).is_none();
            isle.may_sleep = self.members(isle).iter().all(is_plain);
            pace::choose(self, outset, isle, liquids);
            self.recall_stillness(outset, isle);
        }
        self.isles = isles;
    }

    fn count_pairs(&mut self, outset: &Outset<'_, D>) {
        for things in &self.other_pairs {
            let mut rows = things.map(|thing| self.rows(thing)).into_iter().flatten();
            let Some(free) = rows.find(|&row| !outset.bodies.fixed[row as usize]) else { continue };
            let isle = self.isles.get_mut(self.numbers[self.sets.root(free as usize)] as usize);
            isle.into_iter().for_each(|isle| isle.pairs += 1);
        }
    }

    /// A counting sort of the free bodies by isle.
    fn sort_members(&mut self, outset: &Outset<'_, D>) {
        // Now they are the isle of each root.
        self.numbers.clear();
        self.numbers.resize(outset.bodies.len(), NONE);
        self.isles.clear();
        for &seed in &self.seeds {
            let number = &mut self.numbers[self.sets.root(seed as usize)];
            if *number == NONE {
                *number = self.isles.len() as u32;
                self.isles.push(Isle::default());
            }
        }
        for &row in &self.listed {
            let isle = self.isles.get_mut(self.numbers[self.sets.root(row as usize)] as usize);
            isle.into_iter().for_each(|isle| isle.members.end += 1);
        }
        let mut total = 0;
        for isle in &mut self.isles {
            let count = std::mem::replace(&mut isle.members, total..total).len();
            total += count;
        }
        self.members.resize(total, 0);
        for &row in &self.listed {
            if let Some(isle) =
                self.isles.get_mut(self.numbers[self.sets.root(row as usize)] as usize)
            {
                self.members[isle.members.end] = row;
                isle.members.end += 1;
            }
        }
    }
}
