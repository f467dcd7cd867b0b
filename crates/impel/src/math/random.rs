//! Seeded randomness and hashing, both on the SplitMix64 mixing function.

use super::Vector;

const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

#[inline]
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// A small random generator (SplitMix64). Its output is part of the scene format: a seed gives the
/// same numbers on every platform and in every release.
///
/// ```
/// let mut random = impel::Random::new(7);
/// assert!((2.0..=3.0).contains(&random.between(2.0, 3.0)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random {
    state: u64,
}

impl Random {
    /// A generator that starts from `seed`.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// An independent generator for `key`, such as a body's id. This one does not advance.
    #[inline]
    #[must_use]
    pub fn fork(&self, key: u64) -> Self {
        Self::new(mix(mix(self.state.wrapping_add(GOLDEN)) ^ key))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(GOLDEN);
        mix(self.state)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from `low` to `high`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        (f64::from(low) + (f64::from(high) - f64::from(low)) * f64::from(self.unit())) as f32
    }

    /// A normally distributed number with mean 0 and standard deviation 1.
    pub fn normal(&mut self) -> f32 {
        let size = (-2.0 * libm::logf(1.0 - self.unit())).sqrt();
        size * libm::cosf(std::f32::consts::TAU * self.unit())
    }

    /// A point spread evenly over the disc or ball of radius 1.
    pub fn in_ball<const D: usize>(&mut self) -> Vector<D> {
        loop {
            let point = Vector::from_fn(|_| self.between(-1.0, 1.0));
            if point.length_squared() < 1.0 {
                return point;
            }
        }
    }

    /// A unit vector, with every direction as likely.
    pub fn direction<const D: usize>(&mut self) -> Vector<D> {
        loop {
            let point = self.in_ball::<D>();
            if point.length_squared() > 1e-6 {
                return point.direction();
            }
        }
    }
}

/// A hash that is the same on every platform, unlike the standard library's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hasher(u64);

impl Hasher {
    #[inline]
    pub fn word(&mut self, word: u64) {
        self.0 = mix(self.0.wrapping_add(GOLDEN) ^ word);
    }

    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = f32>) {
        numbers.into_iter().for_each(|number| self.word(number.to_bits().into()));
    }

    pub fn finish(self) -> u64 {
        self.0
    }
}

pub(crate) fn hash_text(text: &str) -> u64 {
    let mut hasher = Hasher::default();
    text.bytes().for_each(|byte| hasher.word(byte.into()));
    hasher.finish()
}
