//! A ripple for each note, so that nothing is told by sound alone.

use std::collections::VecDeque;

use impel_picture::Mark;

use super::Placed;
use crate::view::Canvas;

/// How long a ripple lasts, in seconds. It fades all the while, so nothing flashes.
const LIFE: f64 = 0.7;
/// More would hide the scene.
const MOST: usize = 300;

#[derive(Clone, Default)]
pub(super) struct Cues {
    ripples: VecDeque<Ripple>,
}

#[derive(Clone, Copy)]
struct Ripple {
    time: f64,
    place: [f32; 3],
    pitch: f32,
    loudness: f32,
}

impl Cues {
    pub fn add(&mut self, notes: &[Placed], now: f64) {
        for Placed { note, place } in notes {
            let (time, pitch, loudness) = (note.time, note.pitch, note.loudness);
            self.ripples.extend(place.map(|place| Ripple { time, place, pitch, loudness }));
        }
        let over = self.ripples.partition_point(|ripple| ripple.time + 2.0 * LIFE < now);
        self.ripples.drain(..over.max(self.ripples.len().saturating_sub(MOST)));
    }

    /// A louder note spreads further. A higher one is further along the colour ramp, and thinner.
    pub fn draw(&self, canvas: &mut Canvas<'_>, now: f64, [low, high]: [f32; 2]) {
        for ripple in &self.ripples {
            let age = ((now - ripple.time) / LIFE) as f32;
            let center = canvas.lens.project(ripple.place).filter(|_| (0.0..1.0).contains(&age));
            let Some(center) = center else { continue };
            let height = if high > low { (ripple.pitch - low) / (high - low) } else { 0.5 };
            let (color, left) = (canvas.palette.along_ramp(height), 1.0 - age);
            let reach = (6.0 + 34.0 * ripple.loudness) * canvas.unit;
            let radius = reach * (1.0 - 0.85 * left * left * left);
            let width = (3.0 - 1.5 * height.clamp(0.0, 1.0)) * canvas.unit;
            canvas.frame.mark(Mark::glow(center, reach, color.faded(0.5 * left * left)));
            canvas.frame.mark(Mark::ring(center, radius, width, color.faded(left)));
        }
    }
}
