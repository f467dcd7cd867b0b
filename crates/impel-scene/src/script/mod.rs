//! The tables that make a scene change: `[[track]]`, `[[measure]]` and `[[rule]]`. This module declares
//! their keys, and checks what one table alone can tell. `logic` runs them.

mod measure;
mod moment;
mod rule;
mod track;

pub(crate) use measure::{MeasureKind, MeasureTable, NameOrId};
pub(crate) use moment::{Moment, Tempo};
pub use rule::key_name;
pub(crate) use rule::{Burst, Removed, RuleTable, When};
pub(crate) use track::{Ease, Key, Repeat, TrackTable};

use impel::{Error, Result};

/// What formulas call the pointer's place, and whether its button is down.
pub(crate) const POINTER: [&str; 3] = ["pointer_x", "pointer_y", "pointer_down"];

/// Refuses the first key that is given where it does not apply. Each has whether it is given, and whether
/// it applies.
fn refuse_idle(keys: &[(&str, bool, bool)], to_what: &str) -> Result<()> {
    match keys.iter().find(|(_, is_given, applies)| *is_given && !applies) {
        Some(&(key, ..)) => Err(Error::invalid(format!("does not apply to {to_what}")).at(key)),
        None => Ok(()),
    }
}

fn require(key: &str, is_given: bool) -> Result<()> {
    if is_given { Ok(()) } else { Err(impel::internal::missing(key)) }
}
