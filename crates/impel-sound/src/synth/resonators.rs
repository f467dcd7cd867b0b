//! Decaying sine waves, each a complex number that is turned and shrunk once a sample.

use std::f64::consts::{LN_10, TAU};

use super::flush;
use crate::instrument::{PARTIALS, Partial};

/// Partials that advance together, so that the compiler can use vector instructions.
const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
struct Bank {
    real: [f32; LANES],
    imaginary: [f32; LANES],
    cosine: [f32; LANES],
    sine: [f32; LANES],
}

pub(super) struct Resonators {
    banks: [Bank; PARTIALS / LANES],
}

impl Resonators {
    pub fn new(partials: &[Partial; PARTIALS], hertz: f64, rate: f64) -> Self {
        let mut banks = [Bank::default(); PARTIALS / LANES];
        for (index, partial) in partials.iter().enumerate() {
            let cycles = f64::from(partial.ratio) * hertz / rate;
            if partial.amplitude == 0.0 || cycles > 0.45 {
                continue;
            }
            let shrink = libm::exp(-3.0 * LN_10 / (f64::from(partial.ring) * rate));
            let (sine, cosine) = libm::sincos(TAU * cycles);
            let (bank, lane) = (&mut banks[index / LANES], index % LANES);
            bank.real[lane] = partial.amplitude;
            bank.cosine[lane] = (shrink * cosine) as f32;
            bank.sine[lane] = (shrink * sine) as f32;
        }
        Self { banks }
    }

    /// Adds the next samples to `out`, and returns the strength that is left.
    pub fn add_to(&mut self, out: &mut [f32]) -> f32 {
        self.banks.iter_mut().map(|bank| bank.add_to(out)).sum::<f32>().sqrt()
    }
}

impl Bank {
    /// Returns the sum of the squared amplitudes that are left.
    fn add_to(&mut self, out: &mut [f32]) -> f32 {
        let Self { mut real, mut imaginary, cosine, sine } = *self;
        if real == [0.0; LANES] && imaginary == [0.0; LANES] {
            return 0.0;
        }
        for sample in out {
            for lane in 0..LANES {
                let turned = real[lane] * cosine[lane] - imaginary[lane] * sine[lane];
                imaginary[lane] = real[lane] * sine[lane] + imaginary[lane] * cosine[lane];
                real[lane] = turned;
            }
            let half: [f32; 4] = std::array::from_fn(|lane| imaginary[lane] + imaginary[lane + 4]);
            *sample += (half[0] + half[2]) + (half[1] + half[3]);
        }
        (self.real, self.imaginary) = (real.map(flush), imaginary.map(flush));
        self.real.iter().chain(&self.imaginary).map(|part| part * part).sum()
    }
}
