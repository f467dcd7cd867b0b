use super::Block;
use super::voice::{Voice, amplitude};
use crate::Note;

/// Notes that ring at once.
const POLYPHONY: usize = 64;
/// With room for those that are fading out to make way.
const CAPACITY: usize = POLYPHONY + 32;

/// Every sounding note, in memory that never grows.
pub(super) struct Voices {
    voices: Vec<Voice>,
}

impl Voices {
    pub fn new() -> Self {
        Self { voices: Vec::with_capacity(CAPACITY) }
    }

    /// Starts a note `delay` frames into the next block, if there is room or it is louder than
    /// the quietest voice. A note that is not would be masked by the rest anyway.
    pub fn start(&mut self, note: &Note, delay: usize, rate: f64) {
        let has_room = self.voices.len() < CAPACITY;
        let ringing = self.voices.iter().filter(|voice| !voice.is_fading()).count();
        if ringing >= POLYPHONY || !has_room {
            // A voice that has been heard must fade, which takes room; another can be replaced.
            let quietest = (self.voices.iter_mut())
                .filter(|voice| !voice.is_fading() && (has_room || !voice.has_sounded()))
                .min_by(|a, b| a.level().total_cmp(&b.level()))
                .filter(|voice| voice.level() < amplitude(note));
            match quietest {
                Some(voice) if voice.has_sounded() => voice.fade(rate),
                Some(voice) => return *voice = Voice::new(note, delay, rate),
                None => return,
            }
        }
        self.voices.push(Voice::new(note, delay, rate));
    }

    pub fn fade_all(&mut self, rate: f64) {
        self.voices.iter_mut().for_each(|voice| voice.fade(rate));
    }

    pub fn add_to(&mut self, block: &mut Block) {
        self.voices.retain_mut(|voice| {
            voice.add_to(block);
            !voice.is_over()
        });
    }
}
