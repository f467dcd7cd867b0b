//! The rows of a selection.

use super::groups::GroupTable;
use super::{Bodies, BodyKey, Rows, Runs, Selection};

/// The rows of a selection, in rising order. They are found again when it or the bodies change, from
/// the runs that each group keeps, and so at a cost that follows the selection and not the world.
#[derive(Debug, Default)]
pub(crate) struct Members {
    found_for: Option<(u64, Option<Selection>)>,
    /// The lists of groups that it takes in, and the places of its keys that name no group.
    lists: Vec<u32>,
    singles: Vec<usize>,
    /// How many lists the world had when those were looked up. It never loses one.
    lists_known: Option<usize>,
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
            other => {
                *other = Some((bodies.revision, selection.cloned()));
                self.lists_known = None;
            }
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
        let (groups, keys) = (&bodies.groups, selection.keys());
        if self.lists_known.replace(groups.list_count()) != Some(groups.list_count()) {
            self.look_up(groups, keys);
        }
        let grouped = self.lists.iter().flat_map(|&list| groups.rows(list).iter());
        let singles = self.singles.iter().filter_map(|&place| bodies.find(&keys[place]));
        self.runs.set_union(grouped.chain(singles.map(|row| row..row + 1)));
    }

    /// A group and a body never share a name.
    fn look_up(&mut self, groups: &GroupTable, keys: &[BodyKey]) {
        self.lists.clear();
        self.singles.clear();
        for (place, key) in keys.iter().enumerate() {
            if let BodyKey::Name(name) = key
                && let Some(lists) = groups.lists_with(name)
            {
                self.lists.extend(lists);
            } else {
                self.singles.push(place);
            }
        }
    }
}
