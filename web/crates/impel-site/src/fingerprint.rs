//! Lets a test run the site's own module in Node, and compare it with the command line.

use impel_stage::{Stage, builtin};
use wasm_bindgen::prelude::*;

/// The names of the built-in scenes.
#[wasm_bindgen]
pub fn gallery() -> Vec<String> {
    impel_stage::gallery().map(String::from).collect()
}

/// The hash of a built-in scene after some steps, as `impel run --summary` writes it.
#[wasm_bindgen]
pub fn fingerprint(name: &str, steps: u32) -> Result<String, JsError> {
    let mut stage = Stage::new(&builtin(name).ok_or_else(|| JsError::new("no such scene"))?)?;
    (0..steps).try_for_each(|_| stage.step())?;
    Ok(format!("{:016x}", stage.hash()))
}
