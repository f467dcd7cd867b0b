//! A feedback delay network: eight delays, mixed into each other by a matrix that keeps energy,
//! so that each one's own loss sets the decay time exactly.

use super::delay::{Delay, LowPass};
use super::effects::send;
use super::{Block, Effects, ramp};

const LINES: usize = 8;
/// Lengths with no simple ratio between them, so that their resonances do not line up.
const LINE_SECONDS: [f32; LINES] = [0.0313, 0.0379, 0.0431, 0.0527, 0.0599, 0.0677, 0.0793, 0.0887];
/// All-pass stages that smear an attack before it enters, so that the tail does not flutter.
const DIFFUSER_SECONDS: [[f32; 3]; 2] = [[0.0047, 0.0083, 0.0131], [0.0053, 0.0077, 0.0139]];
const DIFFUSION: f32 = 0.62;

pub(super) struct Reverb {
    diffusers: [[Delay; 3]; 2],
    lines: [(Delay, LowPass); LINES],
}

impl Reverb {
    pub fn new(rate: f32) -> Self {
        Self {
            diffusers: DIFFUSER_SECONDS.map(|side| side.map(|seconds| Delay::new(seconds, rate))),
            lines: LINE_SECONDS.map(|time| (Delay::new(time, rate), LowPass::new(6000.0, rate))),
        }
    }

    pub fn process(&mut self, block: &mut Block, from: &Effects, to: &Effects) {
        if from.reverb == 0.0 && to.reverb == 0.0 {
            return;
        }
        let keep = LINE_SECONDS.map(|seconds| libm::exp10f(-3.0 * seconds / to.reverb_time));
        // A longer tail holds more energy; this keeps it about as loud.
        let [old_wet, wet] = [from, to].map(|at| 0.6 * at.reverb / at.reverb_time.sqrt());
        for (index, frame) in block.iter_mut().enumerate() {
            let send = send(from.reverb, index);
            let input = [0, 1].map(|side| diffuse(&mut self.diffusers[side], send * frame[side]));
            let mut taps = [0.0; LINES];
            for (line, (delay, tone)) in self.lines.iter_mut().enumerate() {
                taps[line] = tone.filter(delay.oldest()) * keep[line];
            }
            let wet = ramp(old_wet, wet, index);
            frame[0] += wet * (taps[0] - taps[2] + taps[5] - taps[7]);
            frame[1] += wet * (taps[1] - taps[3] + taps[4] - taps[6]);
            hadamard(&mut taps);
            for (line, (delay, _)) in self.lines.iter_mut().enumerate() {
                delay.write(taps[line] + input[line % 2]);
            }
        }
        if to.reverb == 0.0 {
            self.diffusers.as_flattened_mut().iter_mut().for_each(Delay::clear);
            for (delay, tone) in &mut self.lines {
                delay.clear();
                tone.clear();
            }
        }
    }
}

fn diffuse(stages: &mut [Delay], input: f32) -> f32 {
    stages.iter_mut().fold(input, |sample, delay| {
        let delayed = delay.oldest();
        let inner = sample + DIFFUSION * delayed;
        delay.write(inner);
        delayed - DIFFUSION * inner
    })
}

fn hadamard(values: &mut [f32; LINES]) {
    for span in [1, 2, 4] {
        for low in (0..LINES).filter(|line| line & span == 0) {
            let (a, b) = (values[low], values[low + span]);
            (values[low], values[low + span]) = (a + b, a - b);
        }
    }
    *values = values.map(|value| value * (1.0 / LINES as f32).sqrt());
}
