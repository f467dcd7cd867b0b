//! The impulses that chosen walls take, from blows and from resting weight alike.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::exec::Scratch;
use crate::math::sort_by;
use crate::{BodyId, Party};

/// An impulse along the normal, between a wall or the bounds and a body.
pub type WallImpulse = (Party, BodyId, f64);

#[derive(Clone, Debug, Default)]
pub(crate) struct WallGauge {
    /// With none, a step pays nothing for it.
    pub watched: Vec<Party>,
    /// Those of this step, in whatever order the threads found them.
    found: Scratch<Mutex<Vec<WallImpulse>>>,
}

impl WallGauge {
    #[inline(always)]
    pub fn is_on(&self) -> bool {
        !self.watched.is_empty()
    }

    #[cold]
    pub fn add(&self, party: Party, body: BodyId, impulse: f64) {
        if impulse > 0.0 && self.watched.contains(&party) {
            self.found().push((party, body, impulse));
        }
    }

    /// To be called as each attempt at a step begins.
    pub fn clear(&self) {
        self.found().clear();
    }

    /// Those of the last step, in an order that does not depend on the threads.
    pub fn take(&self) -> Vec<WallImpulse> {
        let mut found = std::mem::take(&mut *self.found());
        sort_by(&mut found, |a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(a.2.total_cmp(&b.2)));
        found
    }

    fn found(&self) -> MutexGuard<'_, Vec<WallImpulse>> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
