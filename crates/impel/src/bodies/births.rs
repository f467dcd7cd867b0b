//! When each body was added. Ids only rise, so all that came at one time share one entry.

use super::{Bodies, BodyId};

/// The first id of each run of bodies, in order, with their time. Any before the first came at time 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Births(Vec<(BodyId, f64)>);

impl Births {
    pub fn of(&self, id: BodyId) -> f64 {
        self.0[..self.0.partition_point(|run| run.0 <= id)].last().map_or(0.0, |run| run.1)
    }

    /// Notes the time of the bodies from `first` on. One that is out of order is passed over.
    pub fn add(&mut self, first: BodyId, time: f64) {
        if self.0.last().map_or(time != 0.0, |last| last.0 < first && last.1 != time) {
            self.0.push((first, time));
        }
    }

    /// Forgets the runs that have none of these `ids`, which are in order.
    pub fn keep_for(&mut self, ids: &[BodyId]) {
        let mut kept = 0;
        for at in 0..self.0.len() {
            let next = self.0.get(at + 1).map(|run| run.0);
            let first = ids.get(ids.partition_point(|&id| id < self.0[at].0));
            if first.is_some_and(|&first| next.is_none_or(|next| first < next)) {
                self.0[kept] = self.0[at];
                kept += 1;
            }
        }
        self.0.truncate(kept);
    }
}

impl<const D: usize> Bodies<D> {
    /// The runs of the bodies that there are, in a form that does not depend on which have gone.
    pub fn birth_runs(&self) -> Vec<(BodyId, f64)> {
        let mut runs = Births::default();
        if !self.births.0.is_empty() {
            self.views().for_each(|body| runs.add(body.id(), body.born()));
        }
        runs.0
    }
}
