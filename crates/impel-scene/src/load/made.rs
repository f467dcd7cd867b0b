//! What each entry of a scene made.

use std::collections::BTreeMap;

use impel::{PathStep, Subject};

use crate::spawn::Spawned;
use crate::spawn::joints::Joint;

#[derive(Clone, Debug, Default)]
pub(crate) struct Made {
    /// For each list, the id in the world of each entry, in the order of the text.
    pub lists: BTreeMap<&'static str, Vec<u64>>,
    pub spawns: Vec<Spawned>,
    /// Whether edits have left some body with another id than loading the text would give it.
    pub is_renumbered: bool,
}

impl Made {
    pub fn ids(&self, list: &str) -> &[u64] {
        self.lists.get(list).map_or(&[], Vec::as_slice)
    }

    /// The path of the table that something in the world came from.
    pub fn path_of(&self, subject: Subject) -> Vec<PathStep> {
        let entry = |list: &str, id: u64| {
            Some(vec![list.into(), self.ids(list).iter().position(|&made| made == id)?.into()])
        };
        let spawn = |has: &dyn Fn(&Spawned) -> bool| {
            Some(vec!["spawn".into(), self.spawns.iter().position(has)?.into()])
        };
        let path = match subject {
            Subject::World => Some(vec!["world".into()]),
            Subject::Force(id) => entry("force", id.number()),
            Subject::Wall(id) => entry("wall", id.number()),
            Subject::Body(id) => entry("body", id.number())
                .or_else(|| spawn(&|spawn| spawn.bodies.contains(&id.number()))),
            Subject::Spring(id) => entry("spring", id.number()).or_else(|| {
                let made = |(joint, ids): &(Joint, std::ops::Range<u64>)| {
                    *joint == Joint::Spring && ids.contains(&id.number())
                };
                Some(
                    [spawn(&|spawn| spawn.joints.iter().any(made))?, vec!["spring".into()]]
                        .concat(),
                )
            }),
            _ => None,
        };
        path.unwrap_or_default()
    }
}
