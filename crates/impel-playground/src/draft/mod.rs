//! Changes to a scene's text, and new entries that work as soon as they are added.

mod entries;
mod logic;
pub(crate) mod places;
mod sheet;
mod starter;
mod water;

use std::sync::Arc;

pub(crate) use entries::{merged, soft_spring, taut_spring};
use impel::params::Value;
use impel_scene::{Document, Error};
use impel_stage::Stage;
pub(crate) use sheet::{Change, Entry, Sheet, compare, entry_at, variant};
pub(crate) use starter::{Hints, rounded};
pub(crate) use water::Water;

use crate::player::Player;

/// Changes that are made together, as one step of undo.
pub(crate) struct Draft<'a> {
    pub sheet: &'a Sheet,
    pub changes: Vec<Change>,
    /// The path of the entry that is the point of them, if they add one.
    pub added: Option<String>,
    /// The names that they give out.
    names: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        Self { sheet, changes: Vec::new(), added: None, names: Vec::new() }
    }

    pub fn set(&mut self, path: String, value: impl Into<Value>) {
        self.changes.push(Change::Set(path, value.into()));
    }

    /// Adds an entry to a list such as `"wall"`. The first that is added is the point of the draft.
    pub fn push(&mut self, list: &'static str, entry: Value) {
        self.added.get_or_insert_with(|| format!("{list}[{}]", self.sheet.entries(list).len()));
        self.changes.push(Change::Push(list, entry));
    }

    /// A name such as `ball-2` that nothing has yet.
    pub fn free_name(&mut self, stem: &str) -> String {
        let is_free = |name: &String| !self.sheet.text.contains(name) && !self.names.contains(name);
        let name = (1..).map(|number| format!("{stem}-{number}")).find(is_free);
        let name = name.expect("there is no end to the numbers");
        self.names.push(name.clone());
        name
    }

    /// A ball, or a pin that holds still, with a name to tie things to.
    pub fn body(&mut self, at: [f32; 3], is_pin: bool) -> Value {
        let hints = &self.sheet.hints;
        let name = self.free_name(if is_pin { "pin" } else { "ball" });
        let body = Value::table([("name", name.into()), ("position", hints.place(at))]);
        if is_pin { body.with("fixed", Some(true.into())) } else { hints.ball(body) }
    }

    /// The name of the `[[body]]` at `index`, which is given one if it has none.
    pub fn name_body(&mut self, index: usize) -> Value {
        let entry = &self.sheet.entries("body")[index];
        entry.table.get("name").cloned().unwrap_or_else(|| {
            let name = self.free_name("body");
            self.set(format!("{}.name", entry.path), name.as_str());
            name.into()
        })
    }

    /// Widens a view that the scene has set, if one of `places` is outside it. What has been built
    /// is then all there on another screen, and in an exported picture.
    pub fn widen_view(&mut self, places: &[[f32; 3]]) {
        let hints = &self.sheet.hints;
        for (corner, outwards) in [("view.min", -1.0), ("view.max", 1.0)] {
            for axis in 0..hints.dimensions {
                let path = format!("{corner}[{axis}]");
                let edge =
                    self.sheet.document.as_ref().and_then(|text| text.get(&path)?.as_number());
                let Some(edge) = edge else { continue };
                let beyond = places
                    .iter()
                    .map(|at| outwards * (f64::from(at[axis]) - edge))
                    .fold(0.0, f64::max);
                if beyond > 0.0 {
                    self.set(path, hints.coordinate(edge + outwards * (beyond + hints.length)));
                }
            }
        }
    }

    /// Makes the changes. If they add or remove an entry and so break a sound scene, they are
    /// refused. A value with an error is kept, since the user may be on the way to another.
    pub fn apply(&self, player: &mut Player) -> Result<(), Error> {
        // A slider or a drag only sets values, and the running world can mostly take those in place.
        let only_sets = self.changes.iter().all(|change| matches!(change, Change::Set(..)))
            && Arc::ptr_eq(&self.sheet.text, player.text());
        let set =
            |change: &Change| matches!(change, Change::Set(path, value) if player.set(path, value));
        if self.changes.is_empty() || only_sets && self.changes.iter().all(set) {
            return Ok(());
        }
        let mut text = self.sheet.changed(&self.changes)?;
        let is_removal =
            |change: &Change| matches!(change, Change::Remove(path) if !path.contains('.'));
        if player.problem().is_none()
            && (self.added.is_some() || self.changes.iter().any(is_removal))
        {
            let load = |text: &str| Stage::new(&player.source().with_text(text)).map(drop);
            if let Err(error) = load(&text) {
                text = self.with_speed_limits(&text)?;
                load(&text).map_err(|_| error)?;
            }
        }
        player.edit(&text);
        Ok(())
    }

    /// A body cannot steer without a `max_speed`, so this gives one to each that lacks it.
    fn with_speed_limits(&self, text: &str) -> Result<String, Error> {
        let mut document = Document::parse(text)?;
        for list in ["body", "spawn", "emitter"] {
            for index in 0..document.entries(list).len() {
                let has = |key| document.get(&format!("{list}[{index}].{key}")).is_some();
                if !has("max_speed") && !has("cruise") && !has("fixed") {
                    let speed = self.sheet.hints.amount("length/s");
                    document.set(&format!("{list}[{index}].max_speed"), speed)?;
                }
            }
        }
        Ok(document.to_string())
    }
}
