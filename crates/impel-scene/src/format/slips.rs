//! Better help for the slips that the nearest valid name would not mend.

use impel::params::{Kind, Value};
use impel::{Error, ErrorKind, PathStep, Registry};

use super::walk::walk;
use crate::entry::Fault;
use crate::spawn::joints::Joint;
use crate::text::Locator;
use crate::text::tree::child;

/// A fault as its reader should see it: with its line, and the best help.
pub(crate) fn report(fault: impl Into<Fault>, locator: &Locator<'_>) -> crate::Error {
    match fault.into() {
        Fault::Scene(error) => locator.reword(&error, help(&error, locator.tree())),
        Fault::File(placed) => placed,
    }
}

/// The fix for an error whose path starts at the top of `tree`, if it is a usual slip.
fn help(error: &Error, tree: &Value) -> Option<String> {
    let keys = error.path().iter().filter_map(|step| match step {
        PathStep::Key(key) => Some(key.as_str()),
        PathStep::Index(_) => None,
    });
    let keys: Vec<&str> = keys.collect();
    let value = error.path().iter().try_fold(tree, child)?;
    if error.kind() == ErrorKind::UnknownKey {
        return misplaced(&keys, value);
    }
    if error.kind() == ErrorKind::MissingKey
        && value.get("kind").is_none()
        && value.get("type").is_some()
    {
        return Some("write `kind` in place of `type`".into());
    }
    let mut sections = super::of_world(&Registry::<2>::new());
    sections.retain(|section| section.takes_ranges);
    let mut may_be_range = false;
    walk(tree, &sections, &mut |path, kind, _| {
        may_be_range |= path == error.path() && matches!(kind, Kind::Number | Kind::Integer);
    });

    match (&keys[..], value) {
        (_, Value::List(ends)) if may_be_range && ends.len() == 2 => {
            Some(format!("for a random number, write `{{ between = {value} }}`"))
        }
        (["spawn", key @ ("spring" | "bend" | "gas")], Value::Integer(_) | Value::Number(_)) => {
            Some(format!("write `{key} = {{ stiffness = {value} }}`"))
        }
        (["sound", "root"], Value::Text(_)) => {
            Some("give a MIDI note number: C4 is 60, and A4 is 69".into())
        }
        (["spawn", "pin"], Value::Integer(_)) if error.path().last() == Some(&"pin".into()) => {
            Some(format!("write `pin = [{value}]`"))
        }
        (_, Value::Table(_)) if value.get("between").is_some() && !may_be_range => {
            Some("only a number in a spawn or an emitter may be a range".into())
        }
        _ => None,
    }
}

fn misplaced(keys: &[&str], value: &Value) -> Option<String> {
    let is_setting = |key| super::world_keys().iter().any(|param| param.name == key);
    Some(match *keys {
        ["bodies"] => "did you mean `body`?".into(),
        [_, key @ ("title" | "description")] => {
            format!("`{key}` belongs at the top, before the first table")
        }
        [.., "spring", "k"] => "did you mean `stiffness`?".into(),
        [.., "spring", "length"] => "did you mean `rest`?".into(),
        ["body" | "emitter", "pos"] => "did you mean `position`?".into(),
        ["body" | "emitter" | "spawn", "vel"] => "did you mean `velocity`?".into(),
        ["emitter", "rate"] => "write `every`, the seconds from one body to the next".into(),
        [key] if is_setting(key) => "it belongs under `[world]`".into(),
        ["gravity"] | ["world", "gravity"] => {
            "gravity is a `[[force]]` with `kind = \"gravity\"` and an `acceleration`".into()
        }
        ["body" | "emitter", "x" | "y" | "z"] => "write `position = [x, y]`".into(),
        ["spawn", key] if Joint::Spring.keys().iter().any(|param| param.name == key) => {
            format!("a spring's keys go in a table: `spring = {{ {key} = {value} }}`")
        }
        _ => return None,
    })
}
