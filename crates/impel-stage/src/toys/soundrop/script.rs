//! The scene's text, read and changed in the toy's terms. Comments and layout are kept.

use impel::Bounds;
use impel::params::{ParamType, Params, Value};
use impel_scene::{Document, Error, Scene};

use super::Point;
use super::board::{Handle, Line};

/// A wall with one of these is not where its `points` say, so it is left alone.
const POSE: [&str; 4] = ["position", "angle", "velocity", "spin"];

pub(super) struct Script {
    pub document: Document,
}

impl Script {
    pub fn of(scene: &Scene) -> Result<Self, Error> {
        Ok(Self { document: Document::parse(scene.source().text())? })
    }

    pub fn text(&self) -> String {
        self.document.to_string()
    }

    /// The entries of a list such as `"wall"`.
    pub fn list(&self, path: &str) -> Vec<Value> {
        match self.document.get(path) {
            Some(Value::List(entries)) => entries.clone(),
            _ => Vec::new(),
        }
    }

    pub fn bounds(&self) -> Option<Bounds<2>> {
        Bounds::from_value(self.document.get("bounds")?).ok()
    }

    pub fn lines(&self) -> Vec<Line> {
        let sounds = self.list("sound.wall");
        let line = |(index, wall): (usize, &Value)| {
            let points = Vec::read(wall.get("points")?).ok()?;
            let sound = sounds.iter().find(|sound| sound.get("name") == wall.get("name"));
            let instrument = sound.and_then(instrument_of);
            POSE.iter().all(|key| wall.get(key).is_none()).then_some(Line {
                index,
                points,
                instrument,
            })
        };
        self.list("wall").iter().enumerate().filter_map(line).collect()
    }

    pub fn sources(&self) -> Vec<Point> {
        let place = |emitter: &Value| Point::read(emitter.get("position")?).ok();
        self.list("emitter").iter().map(|emitter| place(emitter).unwrap_or_default()).collect()
    }

    pub fn place(&mut self, handle: Handle, points: &[Point]) -> Result<(), Error> {
        match handle {
            Handle::Source(index) => {
                self.document.set(&format!("emitter[{index}].position"), points[0])
            }
            Handle::Line(index) | Handle::End(index, _) => {
                let points: Value = points.iter().copied().collect();
                self.document.set(&format!("wall[{index}].points"), points)
            }
        }
    }

    /// Returns its place among the walls.
    pub fn add_line(&mut self, ends: [Point; 2]) -> Result<usize, Error> {
        self.document.add("wall", Value::table([("points", ends.into_iter().collect())]))?;
        Ok(self.list("wall").len() - 1)
    }

    /// Adds a source like the first, and returns its place among the emitters.
    pub fn add_source(&mut self, at: Point, radius: f32) -> Result<usize, Error> {
        let sources = self.list("emitter");
        let model = sources.first().cloned().unwrap_or_else(|| {
            let keys =
                [("every", 1.0), ("radius", radius), ("restitution", 0.8), ("lifetime", 30.0)];
            Value::table(keys.map(|(key, number)| (key, number.into())))
        });
        let source = model.with("name", None).with("position", Some(at.into()));
        self.document.add("emitter", source)?;
        Ok(sources.len())
    }

    pub fn remove(&mut self, handle: Handle) -> Result<(), Error> {
        match handle {
            Handle::Source(index) => self.document.remove(&format!("emitter[{index}]")),
            Handle::Line(index) | Handle::End(index, _) => {
                if let Some(sound) = self.sound_of(index) {
                    self.document.remove(&sound)?;
                }
                self.document.remove(&format!("wall[{index}]"))
            }
        }
    }

    pub fn remove_lines(&mut self) -> Result<(), Error> {
        self.lines().iter().rev().try_for_each(|line| self.remove(Handle::Line(line.index)))
    }

    /// The path of a wall's own sound, if it has one.
    pub fn sound_of(&self, wall: usize) -> Option<String> {
        let name = self.document.get(&format!("wall[{wall}].name"))?;
        let sounds = self.list("sound.wall");
        let index = sounds.iter().position(|sound| sound.get("name") == Some(name))?;
        Some(format!("sound.wall[{index}]"))
    }

    /// The path of a wall's own sound, which is added if need be, along with a name to go by.
    pub fn own_sound(&mut self, wall: usize) -> Result<String, Error> {
        if let Some(path) = self.sound_of(wall) {
            return Ok(path);
        }
        let (walls, mut sounds) = (self.list("wall"), self.list("sound.wall"));
        let is_free = |name: &Value| walls.iter().all(|wall| wall.get("name") != Some(name));
        let numbered = (wall + 1..).map(|number| Value::from(format!("line-{number}")));
        let name =
            walls[wall].get("name").cloned().into_iter().chain(numbered.filter(is_free)).next();
        let name = name.expect("there is no end to the numbers");
        self.document.set(&format!("wall[{wall}].name"), name.clone())?;
        sounds.push(Value::table([("name", name)]));
        let path = format!("sound.wall[{}]", sounds.len() - 1);
        self.document.set("sound.wall", Value::List(sounds))?;
        Ok(path)
    }
}

/// The name of the sample or instrument that a table gives.
pub(super) fn instrument_of(sound: &Value) -> Option<String> {
    Some(sound.get("sample").or(sound.get("instrument"))?.as_text()?.to_owned())
}
