//! Turns what happens in a world into notes, as a scene's `[sound]` table asks.
//!
//! Sound only listens: it never changes how a scene moves.

mod advice;
mod casting;
mod cues;
mod harp;
mod names;
mod score;
mod settings;

use std::sync::Arc;

use impel::params::Value;
use impel::{BodyId, BodyKey, BodyView, Selection, Vector, World};
use impel_scene::{Error, Scene, in_world};
use impel_sound::{Effects, Note};

use crate::blame;
use crate::view::Canvas;
use cues::Cues;
use harp::Harp;
use score::Score;
pub(crate) use settings::Sound;

/// A note, and where in the world its cue is drawn.
#[derive(Clone)]
struct Placed {
    note: Note,
    place: Option<[f32; 3]>,
}

/// Listens to a running world, and plays along.
#[derive(Clone)]
pub(crate) struct Band {
    score: Arc<Score>,
    harp: Harp,
    /// Notes whose time has not come: those that wait for a beat, and the rest of a toy's phrase.
    waiting: Vec<Placed>,
    notes: Vec<Note>,
    drones: Vec<Note>,
    /// How many notes of its list each of the score's parts has played.
    played: Vec<u64>,
    cues: Cues,
}

impl Band {
    /// The band for a scene, if it has a `[sound]` table. After an edit, `before` plays on with
    /// the new settings.
    pub fn of(scene: &Scene, before: Option<&Self>) -> Result<Option<Self>, Error> {
        let Some(sound) = scene.read_table::<Sound>("sound")? else { return Ok(None) };
        let score = Arc::new(Score::new(sound, scene, before.map(|band| &*band.score), None)?);
        let mut band = match before {
            Some(band) => band.with_score(score),
            None => {
                let (harp, waiting, notes, drones, cues) = Default::default();
                let played = score.parts.iter().map(|part| part.voice.tune.played).collect();
                Self { score, harp, waiting, notes, drones, played, cues }
            }
        };
        band.harp = in_world!(scene.world(), world => Harp::new(&band.score.sound, world));
        Ok(Some(band))
    }

    /// Takes up what tracks and rules have changed in `[sound]`.
    pub fn retune(&mut self, scene: &Scene) -> Result<(), Error> {
        let Some(sound) = scene.read_table::<Sound>("sound")? else { return Ok(()) };
        *self = self.with_score(Arc::new(Score::new(
            sound,
            scene,
            Some(&self.score),
            Some(self.score.width),
        )?));
        self.harp.retune(&self.score.sound);
        Ok(())
    }

    /// Goes on under the text that a saved world first came from, whose `played` may be long out of date.
    pub fn adopt(&mut self, scene: &Scene) -> Result<(), Error> {
        let played = self.played.clone();
        self.retune(scene)?;
        self.played.iter_mut().zip(played).for_each(|(count, was)| *count = was);
        Ok(())
    }

    /// Each list of notes goes on from where it was, unless its `played` has been changed.
    fn with_score(&self, score: Arc<Score>) -> Self {
        let played = score.parts.iter().map(|part| {
            let mut old = self.score.parts.iter().zip(&self.played);
            let old = old.find(|(old, _)| {
                old.path == part.path && old.voice.tune.played == part.voice.tune.played
            });
            old.map_or(part.voice.tune.played, |(_, &played)| played)
        });
        Self { played: played.collect(), score, ..self.clone() }
    }

    /// The paths and values that a saved world needs, for each list of notes to go on from where it is.
    pub fn state(&self) -> impl Iterator<Item = (String, Value)> {
        let moved = self
            .score
            .parts
            .iter()
            .zip(&self.played)
            .filter(|(part, played)| part.voice.tune.played != **played);
        moved
            .map(|(part, &played)| (format!("{}.played", part.path), Value::Integer(played as i64)))
    }

    /// Adds a toy's own note. It comes out of the step that its time falls in.
    pub fn play(&mut self, note: Note, place: Option<[f32; 2]>) {
        self.waiting.push(Placed { note, place: place.map(|[x, y]| [x, y, 0.0]) });
    }

    /// Plucks the string that `body` belongs to, if it was pulled aside and has been let go.
    pub fn let_go<const D: usize>(&mut self, body: BodyId, world: &World<D>) {
        let pluck = self.harp.let_go(body, world);
        self.waiting
            .extend(pluck.and_then(|pluck| self.score.pluck(&pluck, world, &mut self.played)));
    }

    /// Finds the notes of the step that `world` has just taken.
    pub fn listen<const D: usize>(&mut self, world: &World<D>) {
        let (score, played) = (&self.score, &mut self.played);
        self.waiting
            .extend(world.events().iter().filter_map(|event| score.strike(event, world, played)));
        self.waiting.extend(
            self.harp.listen(world).iter().filter_map(|pluck| score.pluck(pluck, world, played)),
        );
        self.drones.clear();
        self.drones.extend(score.drones(world));

        // Holding a note until its own step keeps events in order, and lets a pause hold it too.
        self.waiting.sort_by(|a, b| a.note.time.total_cmp(&b.note.time));
        let due = self.waiting.partition_point(|placed| placed.note.time <= world.time());
        self.cues.add(&self.waiting[..due], world.time());
        self.notes.clear();
        self.notes.extend(self.waiting.drain(..due).map(|placed| placed.note));
    }

    /// The notes of the last step, in order of time.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// What each drone holds through the last step.
    pub fn drones(&self) -> &[Note] {
        &self.drones
    }

    pub fn effects(&self) -> Effects {
        self.score.sound.effects()
    }

    /// Draws a ripple for each note that is sounding at the time `now`.
    pub fn draw(&self, canvas: &mut Canvas<'_>, now: f64) {
        self.cues.draw(canvas, now, self.score.compass());
    }
}

fn selects<const D: usize>(selection: &Selection, body: BodyView<'_, D>) -> bool {
    selection.keys().iter().any(|key| match key {
        BodyKey::Id(id) => *id == body.id(),
        BodyKey::Name(name) => body.is_in(name) || body.name().is_some_and(|own| own == *name),
        _ => false,
    })
}

fn spatial<const D: usize>(point: Vector<D>) -> [f32; 3] {
    point.resize().to_array()
}
