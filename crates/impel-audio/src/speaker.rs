use impel_sound::{Effects, Note};

use crate::Conductor;
use crate::device::{Connection, Report};

/// The sound device. No method blocks or fails: without a device the notes go nowhere,
/// [`Speaker::problem`] says why, and it is looked for again every two seconds.
pub struct Speaker {
    connection: Option<Connection>,
    conductor: Option<Conductor>,
    problem: Option<String>,
    effects: Effects,
    volume: f32,
    is_muted: bool,
}

impl Speaker {
    /// Starts looking for the system's default device.
    pub fn open() -> Self {
        Self::connect(None)
    }

    /// Starts looking for the device called `name`: on Linux, an ALSA name such as `plughw:1`.
    pub fn open_device(name: &str) -> Self {
        Self::connect(Some(name.into()))
    }

    /// A speaker that never looks for a device.
    pub fn silent() -> Self {
        Self {
            connection: None,
            conductor: None,
            problem: None,
            effects: Effects::default(),
            volume: 1.0,
            is_muted: false,
        }
    }

    fn connect(name: Option<String>) -> Self {
        match Connection::start(name) {
            Ok(connection) => Self { connection: Some(connection), ..Self::silent() },
            Err(error) => Self { problem: Some(format!("No sound: {error}")), ..Self::silent() },
        }
    }

    /// Plays the notes of the steps since the last call. Call it once a frame, with or without
    /// notes, paused or not.
    ///
    /// `time` is the scene's time after those steps, in seconds, and `speed` is how many of its
    /// seconds pass in a real one. Slow motion spreads notes out and keeps their pitch.
    pub fn play(&mut self, notes: &[Note], time: f64, speed: f64) {
        self.update();
        if let Some(conductor) = &mut self.conductor {
            conductor.play(notes, time, speed);
        }
    }

    /// Silences the notes that sound or wait. Call it whenever the scene's time jumps: on a reset,
    /// a rewind or a new scene.
    pub fn hush(&mut self) {
        if let Some(conductor) = &mut self.conductor {
            conductor.hush();
        }
    }

    /// Sets the scene's own volume, echo and reverb.
    pub fn set_effects(&mut self, effects: Effects) {
        self.effects = effects;
        self.update();
    }

    /// Sets the listener's volume, from 0 to 1. Half is 12 dB down.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = if volume > 0.0 { volume.min(1.0) } else { 0.0 };
        self.update();
    }

    /// The listener's volume, from 0 to 1.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// Mutes or unmutes, and keeps the volume.
    pub fn set_muted(&mut self, is_muted: bool) {
        self.is_muted = is_muted;
        self.update();
    }

    /// Whether it is muted.
    pub fn is_muted(&self) -> bool {
        self.is_muted
    }

    /// Whether it had a device at the last call of [`Speaker::play`].
    pub fn is_connected(&self) -> bool {
        self.conductor.is_some()
    }

    /// Why there was no device at the last call of [`Speaker::play`], as a line to show.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    fn update(&mut self) {
        for report in self.connection.iter().flat_map(Connection::reports) {
            (self.conductor, self.problem) = match report {
                Report::Connected(conductor) => (Some(conductor), None),
                Report::Problem(problem) => (None, Some(problem)),
            };
        }
        if let Some(conductor) = &mut self.conductor {
            conductor.set_effects(self.effects);
            conductor.set_gain(if self.is_muted { 0.0 } else { self.volume * self.volume });
        }
    }
}
