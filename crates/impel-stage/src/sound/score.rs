//! A `[sound]` table with its files read: which note each hit or pluck plays.

use std::collections::BTreeMap;
use std::sync::Arc;

use impel::{BodyId, Event, Party, World};
use impel_scene::{Error, Scene};
use impel_scene::{in_world, internal::error_at_line};
use impel_sound::{Instrument, Note, Sample, Scale, quantise};

use super::harp::Pluck;
use super::settings::{Sound, Voice};
use super::{Placed, advice, blame, spatial};

/// The loudness of the faintest touch, 24 dB under the loudest blow.
const SOFTEST: f32 = 0.25;
/// A note in one ear alone is unpleasant on headphones.
const WIDEST_PAN: f32 = 0.8;

pub(super) struct Score {
    pub sound: Sound,
    scale: Scale,
    /// The x of the far left and of the far right.
    sides: [f32; 2],
    everything: Part,
    walls: BTreeMap<String, Part>,
    strings: Option<Part>,
    recordings: Vec<Recording>,
}

/// Who plays, and how.
struct Part {
    instrument: Instrument,
    pitch: Option<f64>,
    transpose: f64,
    volume: f32,
}

/// A sample and what it was made from, so that a live edit need not decode it again.
#[derive(Clone)]
struct Recording {
    file: Arc<[u8]>,
    pitch: f32,
    sample: Arc<Sample>,
}

impl Score {
    pub fn new(sound: Sound, scene: &Scene, before: Option<&Self>) -> Result<Self, Error> {
        let sides = in_world!(scene.world(), world => advice::review(&sound, world, scene))?;
        let known = before.map_or(&[][..], |score| &score.recordings);
        let mut casting = Casting { scene, known, recordings: Vec::new() };
        let (sample, sample_pitch) = (sound.sample.clone(), sound.sample_pitch);
        let plain = Voice { sample, sample_pitch, ..Voice::new() };
        let everything = casting.part("sound", &plain, sound.instrument.instrument())?;
        let mut walls = BTreeMap::new();
        for (index, wall) in sound.wall.iter().enumerate() {
            let path = format!("sound.wall[{index}]");
            let part = casting.part(&path, &wall.voice, everything.instrument.clone())?;
            if walls.insert(wall.name.clone(), Part { pitch: wall.pitch, ..part }).is_some() {
                let message = format!("the wall `{}` already has a sound", wall.name);
                return Err(scene.error_at(&format!("{path}.name"), message));
            }
        }
        let strings = (sound.springs.as_ref())
            .map(|strings| casting.part("sound.springs", &strings.voice, Instrument::Pluck))
            .transpose()?;
        let scale = match &sound.scala {
            Some(name) => read_scala(name, scene)?,
            None => sound.scale.scale(),
        };
        let recordings = casting.recordings;
        Ok(Self { sound, scale, sides, everything, walls, strings, recordings })
    }

    /// The note that `event` plays, if any.
    pub fn strike<const D: usize>(&self, event: &Event<D>, world: &World<D>) -> Option<Placed> {
        let own_part = |other| match other {
            Party::Wall(id) => self.walls.get(world.wall(id)?.name()?),
            _ => None,
        };
        let (part, body, point, speed, impact) = match event {
            Event::Hit(hit) if self.sound.hits => {
                let part = own_part(hit.other).unwrap_or(&self.everything);
                let (speed, others) = (hit.velocity.length(), hit.other_velocity.length());
                // Of two bodies, the faster one did the hitting.
                let (body, speed) = match hit.other {
                    Party::Body(other) if others > speed => (other, others),
                    _ => (hit.body, speed),
                };
                (part, body, hit.point, speed, hit.speed)
            }
            Event::Cross(crossing) if self.sound.hits => {
                let speed = crossing.velocity.length();
                (own_part(crossing.other)?, crossing.body, crossing.point, speed, speed)
            }
            _ => return None,
        };
        let &[low, high] = self.sound.speeds.as_deref()? else { return None };
        let share = ((f64::from(speed) - low) / (high - low)).clamp(0.0, 1.0);
        let semitones = self.scale.semitones(self.degree(share));
        self.note(part, event.time(), semitones, impact / high as f32, body, spatial(point))
    }

    /// The note of a plucked string: the one in the scale that is nearest to its own.
    pub fn pluck(&self, pluck: &Pluck) -> Option<Placed> {
        let natural = 12.0 * libm::log2(pluck.overtone);
        let semitones = (0..=self.degree(1.0)).map(|degree| self.scale.semitones(degree));
        let nearest =
            semitones.min_by(|a, b| (a - natural).abs().total_cmp(&(b - natural).abs()))?;
        let force = match (pluck.speed, self.sound.speeds.as_deref()) {
            (Some(speed), Some(&[_, high])) => speed / high as f32,
            _ => pluck.effort,
        };
        self.note(self.strings.as_ref()?, pluck.time, nearest, force, pluck.body, pluck.point)
    }

    /// The lowest and highest pitch, before any transposing.
    pub fn compass(&self) -> [f32; 2] {
        [0.0, self.scale.semitones(self.degree(1.0))].map(|step| (self.sound.root + step) as f32)
    }

    fn degree(&self, share: f64) -> usize {
        (self.sound.octaves * self.scale.notes() as f64 * share).round() as usize
    }

    fn note(
        &self,
        part: &Part,
        time: f64,
        semitones: f64,
        force: f32,
        body: BodyId,
        point: [f32; 3],
    ) -> Option<Placed> {
        let grid = self.sound.tempo.map(|tempo| 60.0 / tempo / f64::from(self.sound.subdivision));
        let time = grid.map_or(time, |grid| quantise(time, grid));
        let pitch = part.pitch.unwrap_or(self.sound.root + semitones) + part.transpose;
        // Amplitude goes with the square of loudness, so it rises in step with force and volume.
        let loudness = (SOFTEST + (1.0 - SOFTEST) * fraction(force).sqrt()) * part.volume.sqrt();
        let [left, right] = self.sides;
        let note = Note {
            loudness: fraction(loudness),
            pan: WIDEST_PAN * (2.0 * fraction((point[0] - left) / (right - left)) - 1.0),
            body: Some(body.number()),
            ..Note::new(time, pitch as f32, part.instrument.clone())
        };
        (part.volume > 0.0).then_some(Placed { note, place: Some(point) })
    }
}

/// The nearest number from 0 to 1, and 0 for no number at all.
fn fraction(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

fn read_scala(name: &str, scene: &Scene) -> Result<Scale, Error> {
    let text = scene.source().files().read_text(name);
    let text = text.map_err(|error| blame(scene, "sound.scala", &error))?;
    Scale::from_scala(&text).map_err(|error| error_at_line(&error.cause, name, &text, error.line))
}

/// Finds the instrument for each part.
struct Casting<'a> {
    scene: &'a Scene,
    known: &'a [Recording],
    recordings: Vec<Recording>,
}

impl Casting<'_> {
    fn part(&mut self, path: &str, voice: &Voice, otherwise: Instrument) -> Result<Part, Error> {
        let instrument = match &voice.sample {
            Some(name) => self.recording(&format!("{path}.sample"), name, voice.sample_pitch)?,
            None => voice.instrument.map_or(otherwise, |name| name.instrument()),
        };
        Ok(Part { instrument, pitch: None, transpose: voice.transpose, volume: voice.volume })
    }

    fn recording(&mut self, path: &str, name: &str, pitch: f32) -> Result<Instrument, Error> {
        let scene = self.scene;
        let file = scene.source().files().read(name).map_err(|error| blame(scene, path, &error))?;
        let mut known = self.recordings.iter().chain(self.known);
        let sample = match known.find(|old| old.pitch == pitch && Arc::ptr_eq(&old.file, &file)) {
            Some(old) => Arc::clone(&old.sample),
            None => Sample::from_wav(&file, pitch)
                .map_err(|error| scene.error_at(path, format!("cannot play `{name}`: {error}")))?
                .into(),
        };
        self.recordings.push(Recording { file, pitch, sample: Arc::clone(&sample) });
        Ok(Instrument::Sample(sample))
    }
}
