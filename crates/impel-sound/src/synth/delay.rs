use super::flush;

/// The last so many samples of a signal.
pub(super) struct Delay {
    samples: Box<[f32]>,
    next: usize,
}

impl Delay {
    pub fn new(seconds: f32, rate: f32) -> Self {
        Self { samples: vec![0.0; (seconds * rate) as usize + 1].into(), next: 0 }
    }

    /// The sample written `age` writes ago, from 1 up to the whole length.
    pub fn read(&self, age: usize) -> f32 {
        let wrapped = if age > self.next { self.samples.len() } else { 0 };
        self.samples[self.next + wrapped - age]
    }

    pub fn oldest(&self) -> f32 {
        self.samples[self.next]
    }

    pub fn write(&mut self, sample: f32) {
        self.samples[self.next] = flush(sample);
        self.next = if self.next + 1 == self.samples.len() { 0 } else { self.next + 1 };
    }

    pub fn clear(&mut self) {
        self.samples.fill(0.0);
    }
}

/// A gentle one-pole filter that dulls each pass round a loop, as air and walls do.
#[derive(Clone, Copy)]
pub(super) struct LowPass {
    share: f32,
    value: f32,
}

impl LowPass {
    pub fn new(hertz: f32, rate: f32) -> Self {
        Self { share: 1.0 - libm::expf(-std::f32::consts::TAU * hertz / rate), value: 0.0 }
    }

    pub fn filter(&mut self, sample: f32) -> f32 {
        self.value = flush(self.value + self.share * (sample - self.value));
        self.value
    }

    pub fn clear(&mut self) {
        self.value = 0.0;
    }
}
