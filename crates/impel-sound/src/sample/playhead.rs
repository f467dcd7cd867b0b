use std::sync::Arc;

use super::Sample;

/// A place in a recording that moves at the speed of one note.
pub(crate) struct Playhead {
    sample: Arc<Sample>,
    octave: usize,
    position: f64,
    step: f64,
}

/// Reading this much faster than the output folds nothing back below 18 kHz at 48 kHz.
const FASTEST_STEP: f64 = 1.25;

impl Playhead {
    pub fn new(sample: &Arc<Sample>, pitch: f32, rate: f64) -> Self {
        let (mut octave, mut step) = (0, sample.frames_per_second_at(pitch) / rate);
        while step > FASTEST_STEP && octave + 1 < sample.octaves.len() {
            (octave, step) = (octave + 1, step / 2.0);
        }
        Self { sample: Arc::clone(sample), octave, position: 0.0, step }
    }

    /// Adds the next samples to `out`. Returns about the share of the recording that is left, which
    /// stands for its strength: a pause within it must not end the note.
    pub fn add_to(&mut self, out: &mut [f32]) -> f32 {
        let samples = &self.sample.octaves[self.octave];
        let length = samples.len() as f64;
        for sum in out {
            if self.position >= length {
                break;
            }
            let index = self.position as usize;
            let near = [index.wrapping_sub(1), index, index + 1, index + 2];
            let points = near.map(|at| samples.get(at).copied().unwrap_or(0.0));
            *sum += catmull_rom(points, self.position.fract() as f32);
            self.position += self.step;
        }
        if self.position < length { (1.1 - self.position / length) as f32 } else { 0.0 }
    }
}

fn catmull_rom([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}
