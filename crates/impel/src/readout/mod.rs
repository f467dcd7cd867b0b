//! Ways to see what a world is doing. Each runs the step's own code in a workspace of its own, so
//! that the step carries no flag for them.

mod events;
mod explanation;
mod probe;
mod profile;
mod refusal;
mod totals;
mod track;
mod warnings;

pub use explanation::{Explanation, Part};
pub use probe::Probe;
pub use profile::{Jump, Profile};
pub(crate) use refusal::refusal;
pub use totals::Totals;
