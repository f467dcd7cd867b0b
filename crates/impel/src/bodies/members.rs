//! The rows of a selection.

use super::{Bodies, BodyKey, Rows, Runs, Selection};

/// The rows of a selection, in rising order. They are found again when it or the bodies change, from
/// the runs that each group keeps, and so at a cost that follows the selection and not the world.
#[derive(Debug, Default)]
pub(crate) struct Members {
    found_for: Option<(u64, Option<Selection>)>,
    runs: Runs,
    rows: Rows,
}

impl Members {
    /// The rows of `selection`; with none, of every body. The table must be tidy.
    pub fn refresh<const D: usize>(
        &mut self,
        bodies: &Bodies<D>,
        selection: Option<&Selection>,
    ) -> &Rows {
        match &mut self.found_for {
            Some((revision, known)) if known.as_ref() == selection => {
                if std::mem::replace(revision, bodies.revision) == bodies.revision {
                    return &self.rows;
                }
            }
            other => *other = Some((bodies.revision, selection.cloned())),
        }
        match selection {
            Some(selection) => self.find(bodies, selection),
            None => self.runs.set_union(bodies.live.iter()),
        }
        self.rows.clear();
        self.runs.iter().for_each(|run| self.rows.push_run(run));
        &self.rows
    }

    /// As [`refresh`](Self::refresh), for the bodies that can be in an agent's way. With no selection,
    /// that is all but the sensors. One list must not be refreshed in both ways.
    pub fn refresh_obstacles<const D: usize>(
        &mut self,
        bodies: &Bodies<D>,
        selection: Option<&Selection>,
    ) -> &Rows {
        self.refresh(bodies, selection);
        if selection.is_none()
            && self.rows.len() + bodies.counts.sensors > bodies.len() - bodies.dead
        {
            self.rows
                .set(self.runs.iter().flatten().filter(|&row| !bodies.traits[row].is_sensor()));
        }
        &self.rows
    }

    /// The rows as last refreshed.
    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    fn find<const D: usize>(&mut self, bodies: &Bodies<D>, selection: &Selection) {
        let runs_of = |key: &BodyKey| {
            let lists = match key {
                BodyKey::Name(name) => bodies.groups.lists_with(name).unwrap_or_default(),
                BodyKey::Id(_) => &[],
            };
            let single = bodies.find(key).map(|row| row..row + 1);
            lists.iter().flat_map(|&list| bodies.groups.rows(list).iter()).chain(single)
        };
        self.runs.set_union(selection.keys().iter().flat_map(runs_of));
    }
}
