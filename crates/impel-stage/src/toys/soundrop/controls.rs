//! The settings that change live.

use impel::params::{Kind, Params, Value};
use impel_scene::Error;

use super::board::Handle;
use super::script::{Script, instrument_of};
use crate::sound::Sound;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Knob {
    Gravity,
    Drops,
    Bounce,
    Scale,
    Instrument,
    Source,
    Clear,
}

impl Knob {
    pub const ALL: [Self; 7] = {
        use Knob::*;
        [Gravity, Drops, Bounce, Scale, Instrument, Source, Clear]
    };

    /// Its name, and its key.
    pub fn label(self) -> (&'static str, char) {
        match self {
            Self::Gravity => ("Gravity", 'g'),
            Self::Drops => ("Drops", 'd'),
            Self::Bounce => ("Bounce", 'b'),
            Self::Scale => ("Scale", 'k'),
            Self::Instrument => ("Instrument", 'i'),
            Self::Source => ("+ Source", 's'),
            Self::Clear => ("Clear", 'c'),
        }
    }

    pub fn is_button(self) -> bool {
        matches!(self, Self::Source | Self::Clear)
    }

    /// Its value as shown, which for a button is empty. `None` if the scene has no such setting.
    pub fn value(self, script: &Script, selected: Option<Handle>) -> Option<String> {
        let get = |path: &str| script.document.get(path).cloned();
        Some(match self {
            Self::Gravity => format!("{}", gravity(script)?.1 as f32),
            Self::Drops => format!("{} a minute", (60.0 / every(script)? * 10.0).round() / 10.0),
            Self::Bounce => format!("{:.0}%", 100.0 * bounce(script)?),
            Self::Scale => match get("sound.scala") {
                Some(file) => file.as_text()?.to_owned(),
                None => choice(&get("sound")?, "scale")?.replace('_', " "),
            },
            Self::Instrument => {
                let own = selected.and_then(Handle::line).and_then(|line| script.sound_of(line));
                let own = own.and_then(|path| instrument_of(&get(&path)?));
                let sound = get("sound")?;
                own.or_else(|| instrument_of(&sound)).or_else(|| choice(&sound, "instrument"))?
            }
            _ => String::new(),
        })
    }

    /// Moves a setting one notch. The instrument is the selected line's, if there is one.
    pub fn turn(
        self,
        script: &mut Script,
        selected: Option<Handle>,
        is_up: bool,
    ) -> Result<(), Error> {
        let Some(shown) = self.value(script, selected) else { return Ok(()) };
        match self {
            Self::Gravity => gravity(script).map_or(Ok(()), |(path, strength)| {
                script.document.set(&path, -notch(strength, is_up).clamp(0.01, 1e6))
            }),
            Self::Drops => {
                let every = notch(every(script).unwrap_or(1.0), !is_up).clamp(0.05, 16.0);
                set_on_sources(script, "every", every)
            }
            Self::Bounce => {
                let twentieths = (bounce(script).unwrap_or(1.0) * 20.0).round();
                let twentieths = twentieths + if is_up { 1.0 } else { -1.0 };
                set_on_sources(script, "restitution", twentieths.clamp(0.0, 20.0) / 20.0)
            }
            Self::Scale => {
                script.document.remove("sound.scala")?;
                script.document.set("sound.scale", neighbour("scale", &shown, is_up))
            }
            Self::Instrument => {
                let table = match selected.and_then(Handle::line) {
                    Some(line) => script.own_sound(line)?,
                    None => "sound".into(),
                };
                script.document.remove(&format!("{table}.sample"))?;
                let next = neighbour("instrument", &shown, is_up);
                script.document.set(&format!("{table}.instrument"), next)
            }
            _ => Ok(()),
        }
    }
}

/// The path of the first gravity's y, and how hard it pulls down.
fn gravity(script: &Script) -> Option<(String, f64)> {
    let is_gravity = |force: &Value| force.get("kind") == Some(&"gravity".into());
    let path =
        format!("force[{}].acceleration[1]", script.list("force").iter().position(is_gravity)?);
    let down = 0.0 - script.document.get(&path)?.as_number()?;
    Some((path, down))
}

fn every(script: &Script) -> Option<f64> {
    script.list("emitter").first()?.get("every")?.as_number()
}

fn bounce(script: &Script) -> Option<f64> {
    Some(
        script
            .list("emitter")
            .first()?
            .get("restitution")
            .and_then(Value::as_number)
            .unwrap_or(1.0),
    )
}

fn set_on_sources(script: &mut Script, key: &str, number: f64) -> Result<(), Error> {
    (0..script.list("emitter").len())
        .try_for_each(|index| script.document.set(&format!("emitter[{index}].{key}"), number))
}

/// The next round number above or below. Each is about a quarter more than the last, and turning
/// back finds the same ones.
fn notch(value: f64, is_up: bool) -> f64 {
    const DECADE: [f64; 10] = [1.0, 1.25, 1.6, 2.0, 2.5, 3.2, 4.0, 5.0, 6.4, 8.0];
    let notches = (-3..=6).flat_map(|power| DECADE.map(|digits| format!("{digits}e{power}")));
    let mut notches = notches.filter_map(|text| text.parse::<f64>().ok());
    let next = if is_up { notches.find(|&it| it > value) } else { notches.rfind(|&it| it < value) };
    next.unwrap_or(value)
}

/// The word that a `[sound]` table has for `key`, or its default.
fn choice(sound: &Value, key: &str) -> Option<String> {
    Some(Sound::from_value(sound).ok()?.get(key)?.as_text()?.to_owned())
}

/// The word after or before `shown` among those that `key` of `[sound]` may be.
fn neighbour(key: &str, shown: &str, is_up: bool) -> Value {
    let declared = Sound::declared().into_iter().find(|param| param.name == key);
    let Some(Kind::Choice(words)) = declared.map(|param| param.kind) else { return shown.into() };
    let place = words.iter().position(|word| word.replace('_', " ") == shown);
    let step = if is_up { 1 } else { words.len() - 1 };
    words[place.map_or(0, |place| (place + step) % words.len())].into()
}
