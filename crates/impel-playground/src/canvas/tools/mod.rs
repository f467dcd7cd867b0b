//! The tools of the strip.
//!
//! To add one, write a file with a [`Tool`] in it, and list that in [`TOOLS`]. It gets a finished
//! [`Stroke`] and says what changes in the scene's text. The mouse, fingers, the keyboard, the
//! preview, undo and the strip then work for it as they do for the others.

mod body;
mod chain;
mod emitter;
mod erase;
mod force;
mod link;
mod order;
pub(super) mod pour;
pub(super) mod select;
mod shape;
mod tidy;
mod wall;

use eframe::egui::Key;
use impel::params::Value;
use impel::{BodyId, Vector};
use impel_scene::internal::{entry_id, first_spawned};
use impel_scene::{Error, Scene, in_world};
use impel_stage::Stage;

use super::thing::Thing;
use crate::draft::Draft;
use crate::world;

pub(crate) const TOOLS: &[Tool] = &[
    select::TOOL,
    body::TOOL,
    link::SPRING,
    link::ROD,
    chain::TOOL,
    wall::TOOL,
    emitter::TOOL,
    force::TOOL,
    erase::TOOL,
    shape::TOOL,
    pour::TOOL,
    order::TOOL,
];
pub(crate) use erase::erase;

/// How many of the tools a scene has a use for. The last gives orders, which few scenes take.
pub(crate) fn offered(stage: &Stage) -> usize {
    TOOLS.len() - usize::from(!order::is_heeded(stage))
}

pub(crate) struct Tool {
    pub name: &'static str,
    pub key: Key,
    pub icon: &'static [Glyph],
    /// What a tap or a click does.
    pub tap: Option<&'static str>,
    /// What a drag does.
    pub drag: Option<&'static str>,
    /// The kinds of thing that it can make, if the user has a choice.
    pub kinds: &'static [&'static str],
    pub(super) trace: Trace,
    /// Selecting builds nothing.
    pub(super) build: Option<Build>,
}

impl Tool {
    pub fn is_select(&self) -> bool {
        self.build.is_none()
    }
}

type Build = fn(&Stroke<'_>, &mut Draft<'_>) -> Result<(), Error>;

/// A part of an icon, in a square of 20 points with its origin at the top left.
pub(crate) enum Glyph {
    Path(&'static [[f32; 2]]),
    Disc([f32; 2], f32),
    Ring([f32; 2], f32),
}

/// What is shown of a stroke while it is made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trace {
    /// Only its end counts, so one press of Enter makes it.
    Point,
    Line,
    /// A circle round its start.
    Circle,
    /// Every place that it passes, or corners that are clicked one by one.
    Outline,
    /// Nothing, since it acts all the while.
    Stream,
}

/// One use of a tool.
pub(super) struct Stroke<'a> {
    pub stage: &'a Stage,
    pub from: End,
    pub to: End,
    /// The places along an outline.
    pub path: &'a [[f32; 3]],
    /// Whether the ends are too near each other to mean two places.
    pub is_tap: bool,
    /// Which of the tool's kinds is chosen.
    pub kind: usize,
}

pub(super) struct End {
    pub at: [f32; 3],
    /// What is there. An emitter's bodies do not count, since no text can name them.
    pub thing: Option<Thing>,
}

impl End {
    fn body(&self) -> Option<BodyId> {
        self.thing.as_ref()?.body
    }
}

/// A body as the scene's text knows it.
pub(super) struct Anchor {
    /// Its name or its number.
    pub reference: Value,
    /// Where it is when the scene starts.
    pub start: [f32; 3],
    pub radius: f32,
}

impl<'a> Stroke<'a> {
    /// A tap on a place, whatever is there.
    fn at(stage: &'a Stage, at: [f32; 3], kind: usize) -> Self {
        let [from, to] = [at; 2].map(|at| End { at, thing: None });
        Self { stage, from, to, path: &[], is_tap: true, kind }
    }

    /// The body at each end, if there is one.
    pub fn anchors(&self, draft: &mut Draft<'_>) -> Result<[Option<Anchor>; 2], Error> {
        let ends = [&self.from, &self.to];
        if ends.iter().all(|end| end.body().is_none()) {
            return Ok([None, None]);
        }
        // A running world never renumbers its bodies, so the numbers are those of a new one.
        let loaded = draft.sheet.load()?;
        Ok(ends.map(|end| self.anchor(end, &loaded, draft)))
    }

    fn anchor(&self, end: &End, loaded: &Scene, draft: &mut Draft<'_>) -> Option<Anchor> {
        let Some(Thing { list, index, body: Some(body), .. }) = &end.thing else { return None };
        let number = match &**list {
            "body" => entry_id(loaded, list, *index)?,
            _ => {
                let first_now = first_spawned(self.stage.scene(), *index)?;
                first_spawned(loaded, *index)? + body.number() - first_now
            }
        };
        let (name, start, radius) = in_world!(loaded.world(), world => {
            let body = world.body(BodyId::from_number(number))?;
            (body.name().map(String::from), body.position().resize().into(), body.radius())
        });
        let reference = match name {
            Some(name) => name.into(),
            None if list == "body" => draft.name_body(*index),
            None => Value::Integer(number as i64),
        };
        Some(Anchor { reference, start, radius })
    }

    /// Refuses a tap, with `advice`.
    pub fn need_drag(&self, advice: &str) -> Result<(), Error> {
        let is_one_body = self.from.body().is_some() && self.from.body() == self.to.body();
        if self.is_tap || is_one_body { Err(Error::new(advice)) } else { Ok(()) }
    }

    /// The distance between its ends, or between the centres of the bodies that are there.
    pub fn span(&self) -> f32 {
        let [from, to] = [&self.from, &self.to].map(|end| {
            let body = end.body().and_then(|body| world::position(self.stage, body));
            Vector::new(body.unwrap_or(end.at))
        });
        (to - from).length()
    }

    /// From its start to its end.
    pub fn way(&self) -> Vector<3> {
        Vector::new(self.to.at) - Vector::new(self.from.at)
    }
}
