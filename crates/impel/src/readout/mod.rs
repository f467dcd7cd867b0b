//! Ways to see what a world is doing. Each works on a copy, with the step's own code, so that the
//! step carries no flag for them.

mod events;
mod explanation;
mod probe;
mod profile;
mod totals;
mod track;
mod warnings;

pub(crate) use explanation::explain_by_formula;
pub use explanation::{Explanation, Part};
pub use probe::Probe;
pub use profile::{Jump, Profile};
pub use totals::Totals;
