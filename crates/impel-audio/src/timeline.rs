use impel_sound::Note;

/// Seconds from the call that brings a frame's notes to the start of that frame's sound. It
/// covers a frame that comes late, and the device's own buffer comes on top.
pub const LATENCY: f64 = 0.025;
/// How much more the delay may grow before it is cut back, in seconds.
const SLACK: f64 = 0.04;

/// Maps a scene's time to an output's clock.
///
/// The map stays as it is for as long as it can, since that keeps the rhythm exact. It moves when
/// a note would be late (after a pause or a stall), when the clocks have drifted apart, and when
/// the speed changes.
pub(crate) struct Timeline {
    /// The offset is a whole number of these, so that notes are as many samples apart as in a file.
    tick: f64,
    map: Option<Map>,
    previous: Option<f64>,
}

#[derive(Clone, Copy)]
struct Map {
    offset: f64,
    speed: f64,
}

impl Map {
    fn apply(self, time: f64) -> f64 {
        self.offset + time / self.speed
    }
}

impl Timeline {
    pub fn new(tick: f64) -> Self {
        Self { tick, map: None, previous: None }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.tick);
    }

    /// The clock time of each of `notes`, which brought the scene to `time` when the clock read
    /// `now`.
    pub fn place<'a>(
        &mut self,
        notes: &'a [Note],
        time: f64,
        speed: f64,
        now: f64,
    ) -> impl Iterator<Item = (f64, &'a Note)> + use<'a> {
        // A single step while paused has no speed.
        let speed = if speed > 0.0 && speed.is_finite() { speed } else { 1.0 };
        let earliest = notes.iter().map(|note| note.time).fold(f64::INFINITY, f64::min);
        let start = self.previous.replace(time).unwrap_or(time).min(time).min(earliest);
        let fits = |map: &Map| {
            map.speed == speed
                && map.apply(earliest) >= now
                && map.apply(start) <= now + LATENCY + SLACK
        };
        let map = self.map.filter(fits).unwrap_or_else(|| {
            let ticks = ((now + LATENCY - start / speed) / self.tick).round();
            Map { offset: ticks * self.tick, speed }
        });
        if !notes.is_empty() {
            self.map = Some(map);
        }
        notes.iter().map(move |note| (map.apply(note.time), note))
    }
}
