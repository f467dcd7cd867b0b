//! Scales: which pitches a scene may play.

mod scala;

pub use scala::ScalaError;

/// Pitches above a root, which repeat at the last of them (usually the octave).
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    /// In semitones. The root itself is left out, and there is at least one.
    steps: Vec<f64>,
}

impl Scale {
    /// The equal-tempered scale that has the root and these `semitones` in each octave.
    pub fn tempered(semitones: &[u8]) -> Self {
        let inside = semitones.iter().filter(|step| (1..12).contains(*step));
        Self { steps: inside.chain(&[12]).map(|&step| f64::from(step)).collect() }
    }

    /// Reads the text of a Scala `.scl` file.
    pub fn from_scala(text: &str) -> Result<Self, ScalaError> {
        scala::read(text).map(|steps| Self { steps })
    }

    /// How many notes there are before it repeats.
    pub fn notes(&self) -> usize {
        self.steps.len()
    }

    /// How far `degree` is above the root, in semitones. Degree 0 is the root.
    pub fn semitones(&self, degree: usize) -> f64 {
        let (repeats, within) = (degree / self.notes(), degree % self.notes());
        let step = within.checked_sub(1).map_or(0.0, |index| self.steps[index]);
        repeats as f64 * self.steps[self.notes() - 1] + step
    }
}
