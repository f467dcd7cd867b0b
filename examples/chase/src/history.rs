//! Rewinding. Each snapshot holds the world, with the game's own tally attached.

use std::collections::VecDeque;

use impel::{Registry, Result, Snapshot};

use crate::game::Game;
use crate::tally::Tally;

/// Time runs back this many times as fast as it ran forward.
const STEPS_APART: u64 = 4;
/// Ten seconds' worth, which is enough to undo being cornered.
const MOST_KEPT: usize = 600 / STEPS_APART as usize;

#[derive(Default)]
pub struct History {
    snapshots: VecDeque<Vec<u8>>,
}

impl History {
    /// Call this before each step.
    pub fn record(&mut self, game: &Game) -> Result<()> {
        if game.world.steps().is_multiple_of(STEPS_APART) {
            if self.snapshots.len() == MOST_KEPT {
                self.snapshots.pop_front();
            }
            self.snapshots.push_back(game.world.snapshot_with(&game.tally.to_bytes())?);
        }
        Ok(())
    }

    /// Goes back to the last snapshot, if one is left.
    /// A snapshot keeps every id, so those of the player and the flail still hold.
    pub fn rewind(&mut self, game: &mut Game) -> Result<()> {
        if let Some(bytes) = self.snapshots.pop_back() {
            let snapshot = Snapshot::open(&bytes)?;
            game.world = snapshot.restore(&Registry::new())?;
            game.tally = Tally::from_bytes(snapshot.attachment()).expect("`record` attached one");
            game.blasts.clear();
        }
        Ok(())
    }
}
