//! Saved worlds: a running world as a scene, and what loading one must do besides.
//!
//! ```toml
//! saved.by = "impel 0.1.0"    # promises the two ends below
//! …                           # the world, as in any scene
//! [[saved.file]]              # each file that a table such as [sound] names
//! [saved.end]
//! [state]                     # may be deleted, with the tables under it
//! [state.end]
//! ```

pub(crate) mod carried;
pub(crate) mod origin;
mod page;
pub(crate) mod snapshot;
mod write;

use impel::params::Value;
use impel::{Error, Result};

use crate::entry::keys;
use crate::text::sections::{DEPARTED, ENGINE, LOGIC, SNAPSHOT};

/// The empty table that closes `saved` and `state`.
const END: &str = "end";
/// How a saved world starts.
const OPENING: &str = "saved.by = ";

/// Refuses a saved world that lacks an end, or has keys in `saved` or `state` that no save writes.
pub(crate) fn check_whole(tree: &Value) -> Result<()> {
    let is_sealed = tree.get("saved").is_some_and(|saved| saved.get("by").is_some());
    for (name, known) in [
        ("saved", &["by", carried::KEY, SNAPSHOT, END][..]),
        ("state", &[DEPARTED, ENGINE, LOGIC, END]),
    ] {
        let Some(table) = tree.get(name) else { continue };
        if is_sealed && table.get(END).is_none() {
            let message = format!("this saved world is cut short: `[{name}.{END}]` is missing");
            let help = "get the whole file again. To open what is left, delete its first line";
            return Err(Error::invalid(message).with_help(help).at("saved"));
        }
        keys::refuse_unknown(table, known).map_err(|error| error.at(name))?;
    }
    Ok(())
}

/// Explains an error of syntax in the last line of a saved world.
pub(crate) fn explain_cut(error: crate::Error, text: &str) -> crate::Error {
    let is_last = error.place().is_some_and(|place| place.line() >= text.lines().count());
    let is_cut = is_last && text.starts_with(OPENING);
    error.with_help_if(is_cut.then_some("this saved world seems to be cut short"))
}
