//! What is under the pointer, and which entry of the scene it came from.

use eframe::egui::Vec2;
use impel::params::Value;
use impel::{BodyId, Subject};
use impel_scene::in_world;
use impel_scene::internal::entry_of;
use impel_stage::{Shot, Stage};

use super::outline::{self, Outline};
use crate::draft::entry_at;
use crate::draft::places::{self, Place};

/// Something that can be selected.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Thing {
    /// The list of the scene that it is in, such as `"wall"`, and its place there.
    pub list: String,
    pub index: usize,
    /// Which of the entry's bodies it is, if it is a body.
    pub body: Option<BodyId>,
    /// The length of that list. Once it changes, the place may be another entry's.
    count: usize,
}

fn entries<'a>(stage: &'a Stage, list: &str) -> &'a [Value] {
    stage.scene().get(list).and_then(Value::as_list).unwrap_or_default()
}

impl Thing {
    pub fn new(stage: &Stage, list: &str, index: usize) -> Self {
        Self { list: list.to_owned(), index, body: None, count: entries(stage, list).len() }
    }

    /// The entry at a path such as `wall[2]`.
    pub fn at_path(stage: &Stage, path: &str) -> Option<Self> {
        entry_at(path).map(|(list, index)| Self::new(stage, list, index))
    }

    /// A body belongs to its `[[body]]`, its spawn or its emitter.
    pub fn of_body(stage: &Stage, id: BodyId) -> Option<Self> {
        let (list, index) = entry_of(stage.scene(), Subject::Body(id))
            .or_else(|| Some(("emitter".into(), likely_emitter(stage, id)?)))?;
        Some(Self { body: Some(id), ..Self::new(stage, &list, index) })
    }

    pub fn path(&self) -> String {
        format!("{}[{}]", self.list, self.index)
    }

    pub fn exists(&self, stage: &Stage) -> bool {
        entries(stage, &self.list).len() == self.count && self.index < self.count
    }

    /// Whether it is a body that an emitter made, which the scene's text cannot name.
    pub fn is_emitted(&self) -> bool {
        self.body.is_some() && self.list == "emitter"
    }

    pub fn places(&self, stage: &Stage) -> Vec<Place> {
        let entry = entries(stage, &self.list).get(self.index);
        entry.map(|entry| places::of(&self.list, entry)).unwrap_or_default()
    }

    /// What is within `reach` of a pixel. Small things come before those that could hide them.
    pub fn at(stage: &Stage, shot: &Shot, pixel: Vec2, reach: f32) -> Option<Self> {
        let lens = stage.lens(shot);
        let body = stage.pick(shot, pixel.into(), reach).and_then(|id| Self::of_body(stage, id));
        let nearest = |list: &'static str, is_wanted: fn(&Outline) -> bool| {
            let things = (0..entries(stage, list).len()).map(|index| Self::new(stage, list, index));
            let gaps = things.filter_map(|thing| {
                let outlines = outline::of(&thing, stage, &lens).into_iter().filter(is_wanted);
                Some((outlines.map(|outline| outline.gap(pixel)).reduce(f32::min)?, thing))
            });
            gaps.filter(|(gap, _)| *gap <= reach).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let spring = || {
            let (gap, id) = outline::nearest_spring(stage, &lens, pixel)?;
            let (list, index) = entry_of(stage.scene(), Subject::Spring(id))?;
            (gap <= reach).then(|| (gap, Self::new(stage, &list, index)))
        };
        let first = |found: [Option<(f32, Self)>; 2]| {
            found.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, thing)| thing)
        };
        let is_point = |outline: &Outline| matches!(outline, Outline::Point(_));
        (body.clone().filter(|body| body.list == "body"))
            .or_else(|| first([nearest("emitter", is_point), nearest("force", is_point)]))
            .or(body)
            .or_else(|| first([spring(), nearest("wall", |_| true)]))
            .or_else(|| nearest("force", |_| true).map(|(_, thing)| thing))
    }
}

/// A world does not remember which emitter made a body, so this is the first that makes its like.
fn likely_emitter(stage: &Stage, id: BodyId) -> Option<usize> {
    let emitters = entries(stage, "emitter");
    let (radius, group) = in_world!(stage.scene().world(), world => {
        let body = world.body(id)?;
        (Value::from(body.radius()).as_number(), body.groups().first().cloned())
    });
    let likeness = |emitter: &Value| {
        let has_radius = emitter.get("radius").and_then(Value::as_number) == radius;
        let has_group = emitter.get("group").and_then(Value::as_text) == group.as_deref();
        2 * usize::from(has_group) + usize::from(has_radius)
    };
    (0..emitters.len()).rev().max_by_key(|&index| likeness(&emitters[index]))
}
