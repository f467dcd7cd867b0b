//! A `[sound]` table with its files read: which note each hit or pluck plays, and what the drones hold.

use impel::internal::last_seen;
use impel::{BodyId, BodyView, Event, Formula, Party, World};
use impel_scene::{Error, Scene, in_world};
use impel_sound::{Instrument, Note, Scale, quantise};

use super::casting::{Casting, Recording, read_scala};
use super::harp::Pluck;
use super::settings::{Sound, Tune, Voice};
use super::{Placed, advice, selects, spatial};

/// What formulas call the speed at which two things met.
pub(super) const IMPACT: &str = "impact";
/// The loudness of the faintest touch, 24 dB under the loudest blow.
const SOFTEST: f32 = 0.25;
/// How hard a hit counts as, from 0 to 1, if there are no `speeds` to judge it by.
const USUAL_FORCE: f32 = 0.5;
/// A note in one ear alone is unpleasant on headphones.
const WIDEST_PAN: f32 = 0.8;
/// Seconds for which a drone outlasts its last step: more than a slow frame, and short enough for a pause.
const DRONE_PATIENCE: f64 = 0.3;

pub(super) struct Score {
    pub sound: Sound,
    scale: Scale,
    /// The x of the far left and of the far right, if the scene does not give them.
    pub width: [f32; 2],
    /// Those of [`Sound::voices`], and last the scene's own.
    pub parts: Vec<Part>,
    recordings: Vec<Recording>,
}

/// Who plays, and how.
pub(super) struct Part {
    pub path: String,
    instrument: Option<Instrument>,
    pub voice: Voice,
}

/// What makes a note.
struct Blow<'a, const D: usize> {
    time: f64,
    id: BodyId,
    body: Option<BodyView<'a, D>>,
    point: [f32; 3],
    impact: f32,
    /// From 0 to 1.
    force: f32,
    /// The pitch, if no part has one of its own.
    plain: Option<f64>,
    /// The parts that have a say, the first of which has the most.
    parts: &'a [usize],
}

impl Score {
    /// Without a `width`, it is found from the world as it is now.
    pub fn new(
        sound: Sound,
        scene: &Scene,
        before: Option<&Self>,
        width: Option<[f32; 2]>,
    ) -> Result<Self, Error> {
        in_world!(scene.world(), world => advice::review(&sound, world, scene))?;
        let width =
            width.unwrap_or_else(|| in_world!(scene.world(), world => advice::width(world, scene)));
        let known = before.map_or(&[][..], |score| &score.recordings);
        let mut casting = Casting { scene, known, recordings: Vec::new() };
        let own = Voice {
            instrument: Some(sound.instrument),
            sample: sound.sample.clone(),
            sample_pitch: sound.sample_pitch,
            ..Voice::new(sound.tune.clone())
        };
        let mut parts = Vec::new();
        for (path, voice) in sound.voices().chain([("sound".into(), &own)]) {
            parts.push(Part {
                instrument: casting.instrument(&path, voice)?,
                voice: voice.clone(),
                path,
            });
        }
        let scale = match &sound.scala {
            Some(name) => read_scala(name, scene)?,
            None => sound.scale.scale(),
        };
        let recordings = casting.recordings;
        Ok(Self { sound, scale, width, parts, recordings })
    }

    /// The note that `event` plays, if any. `played` counts the notes of each part's list.
    pub fn strike<const D: usize>(
        &self,
        event: &Event<D>,
        world: &World<D>,
        played: &mut [u64],
    ) -> Option<Placed> {
        let wall_part = |other| match other {
            Party::Wall(id) => {
                let name = world.wall(id)?.name()?;
                self.sound.wall.iter().position(|wall| wall.name == name)
            }
            _ => None,
        };
        let (wall, id, point, speed, impact) = match event {
            Event::Hit(hit) if self.sound.hits => {
                let (speed, others) = (hit.velocity.length(), hit.other_velocity.length());
                let id = match hit.other {
                    Party::Body(other) => self.louder([(hit.body, speed), (other, others)], world),
                    _ => hit.body,
                };
                let speed =
                    if matches!(hit.other, Party::Body(_)) { speed.max(others) } else { speed };
                (wall_part(hit.other), id, hit.point, speed, hit.speed)
            }
            Event::Cross(crossing) if self.sound.hits => {
                let speed = crossing.velocity.length();
                (Some(wall_part(crossing.other)?), crossing.body, crossing.point, speed, speed)
            }
            _ => return None,
        };
        let body = last_seen(world, id);
        let parts = Vec::from_iter(
            [wall, body.and_then(|body| self.group_part(body)), Some(self.parts.len() - 1)]
                .into_iter()
                .flatten(),
        );
        let plain = self.sound.speeds.as_deref().map(|ends| {
            let share = ((f64::from(speed) - ends[0]) / (ends[1] - ends[0])).clamp(0.0, 1.0);
            self.sound.root + self.scale.semitones(self.degree(share))
        });
        let force = self.force(impact).unwrap_or(USUAL_FORCE);
        let blow = Blow {
            time: event.time(),
            id,
            body,
            point: spatial(point),
            impact,
            force,
            plain,
            parts: &parts,
        };
        self.note(&blow, world, played)
    }

    /// Of two bodies that hit, with their speeds, the one that is heard: one with a sound of its own, and of
    /// two such a fixed one, as a wall would be. Otherwise the faster did the hitting.
    fn louder<const D: usize>(&self, pair: [(BodyId, f32); 2], world: &World<D>) -> BodyId {
        let rank = |(id, speed): (BodyId, f32)| {
            let voiced = last_seen(world, id).filter(|&body| self.group_part(body).is_some());
            (voiced.map(BodyView::is_fixed), speed)
        };
        if rank(pair[1]) > rank(pair[0]) { pair[1].0 } else { pair[0].0 }
    }

    fn group_part<const D: usize>(&self, body: BodyView<'_, D>) -> Option<usize> {
        Some(
            self.sound.wall.len()
                + self.sound.group.iter().rposition(|group| selects(&group.on, body))?,
        )
    }

    fn force(&self, speed: f32) -> Option<f32> {
        Some(speed / self.sound.speeds.as_ref()?[1] as f32)
    }

    /// The note of a plucked string: the one in the scale that is nearest to its own, or that of its tension.
    pub fn pluck<const D: usize>(
        &self,
        pluck: &Pluck,
        world: &World<D>,
        played: &mut [u64],
    ) -> Option<Placed> {
        let strings = self.sound.springs.as_ref()?;
        let natural = 12.0 * libm::log2(pluck.overtone);
        let semitones = (0..=self.degree(1.0)).map(|degree| self.scale.semitones(degree));
        let mut plain = self.sound.root + nearest(semitones, natural)?;
        if let Some(tension) = strings.tension {
            // A string's frequency goes with the root of its tension.
            plain += 6.0 * libm::log2(Some(pluck.tension / tension).filter(|share| *share > 0.0)?);
            plain = if strings.voice.tune.snap == Some(true) { self.snapped(plain) } else { plain };
        }
        let Pluck { time, body: id, point, speed, effort, .. } = *pluck;
        let force = speed.and_then(|speed| self.force(speed)).unwrap_or(effort);
        let (impact, parts) = (speed.unwrap_or(0.0), &[self.parts.len() - 2]);
        self.note(
            &Blow {
                time,
                id,
                body: world.body(id),
                point,
                impact,
                force,
                plain: Some(plain),
                parts,
            },
            world,
            played,
        )
    }

    /// What each drone is to hold after the step that `world` has just taken.
    pub fn drones<const D: usize>(&self, world: &World<D>) -> impl Iterator<Item = Note> {
        self.sound.drone.iter().zip(0..).map(move |(drone, number)| {
            let evaluate = |formula: &Formula| world.evaluate(formula, &[]).unwrap_or(f64::NAN);
            let pitch = drone.pitch.as_ref().map_or(self.sound.root, evaluate);
            let pitch = if drone.snap { self.snapped(pitch) } else { pitch };
            let [volume, pan] = [&drone.volume, &drone.pan].map(|formula| evaluate(formula) as f32);
            // A pitch that is not a number is skipped wherever it turns up, and the drone then fades.
            Note {
                loudness: 2.0 * fraction(volume / 4.0).sqrt(),
                pan: if pan.is_nan() { 0.0 } else { pan.clamp(-1.0, 1.0) },
                length: (DRONE_PATIENCE + 2.0 * world.dt()) as f32,
                drone: Some(number),
                ..Note::new(world.time() - world.dt(), pitch as f32, drone.instrument.instrument())
            }
        })
    }

    /// The lowest and highest pitch, before any transposing.
    pub fn compass(&self) -> [f32; 2] {
        [0.0, self.scale.semitones(self.degree(1.0))].map(|step| (self.sound.root + step) as f32)
    }

    fn degree(&self, share: f64) -> usize {
        (self.sound.octaves * self.scale.notes() as f64 * share).round() as usize
    }

    /// The nearest note of the scale, in any octave.
    fn snapped(&self, pitch: f64) -> f64 {
        let (above_root, period) =
            (pitch - self.sound.root, self.scale.semitones(self.scale.notes()));
        let base = if period > 0.0 { (above_root / period).floor() * period } else { 0.0 };
        let steps = (0..=self.scale.notes()).map(|degree| base + self.scale.semitones(degree));
        nearest(steps, above_root)
            .filter(|_| pitch.is_finite())
            .map_or(pitch, |step| self.sound.root + step)
    }

    fn note<const D: usize>(
        &self,
        blow: &Blow<'_, D>,
        world: &World<D>,
        played: &mut [u64],
    ) -> Option<Placed> {
        let parts = || blow.parts.iter().map(|&part| &self.parts[part]);
        let volume: f32 = parts().map(|part| part.voice.volume).product();
        let evaluate = |formula: &Formula| {
            let evaluator = world.evaluator(formula, &[(IMPACT, blow.impact.into())]).ok()?;
            Some(evaluator.of(blow.body?)).filter(|number| number.is_finite())
        };
        let tuned = blow
            .parts
            .iter()
            .map(|&part| (part, &self.parts[part].voice.tune))
            .find(|(_, tune)| tune.has_pitch());
        let pitch = match tuned.filter(|_| volume > 0.0) {
            Some((part, Tune { notes: Some(notes), .. })) => {
                played[part] += 1;
                notes[((played[part] - 1) % notes.len() as u64) as usize]
            }
            Some((_, Tune { pitch: Some(pitch), .. })) => {
                match parts().find_map(|part| part.voice.tune.snap) {
                    Some(true) => self.snapped(evaluate(pitch)?),
                    _ => evaluate(pitch)?,
                }
            }
            _ => blow.plain?,
        };
        let loudness = match parts().find_map(|part| part.voice.tune.loudness.as_ref()) {
            Some(formula) => fraction(evaluate(formula)? as f32),
            // Amplitude goes with the square of loudness, so it rises in step with force and volume.
            None => SOFTEST + (1.0 - SOFTEST) * fraction(blow.force).sqrt(),
        };
        let grid = self.sound.tempo.map(|tempo| 60.0 / tempo / f64::from(self.sound.subdivision));
        let time = grid.map_or(blow.time, |grid| quantise(blow.time, grid));
        let pitch = pitch + parts().map(|part| part.voice.transpose).sum::<f64>();
        let instrument =
            parts().find_map(|part| part.instrument.clone()).unwrap_or(Instrument::Pluck);
        let [left, right] = self.sound.pan.as_ref().map_or(self.width, |ends| [ends[0], ends[1]]);
        let note = Note {
            loudness: fraction(loudness * volume.sqrt()),
            pan: WIDEST_PAN * (2.0 * fraction((blow.point[0] - left) / (right - left)) - 1.0),
            body: Some(blow.id.number()),
            ..Note::new(time, pitch as f32, instrument)
        };
        (note.loudness > 0.0 && note.pitch.is_finite())
            .then_some(Placed { note, place: Some(blow.point) })
    }
}

fn nearest(numbers: impl Iterator<Item = f64>, to: f64) -> Option<f64> {
    numbers.min_by(|a, b| (a - to).abs().total_cmp(&(b - to).abs()))
}

/// The nearest number from 0 to 1, and 0 for no number at all.
fn fraction(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}
