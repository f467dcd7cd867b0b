//! impel's synthesiser: [`Note`]s in; samples, WAV, MIDI and OSC bytes out.
//!
//! There is no device, clock or file access here, and the same notes give the same bits on
//! every platform. Speakers and files share one [`Synth`].
//!
//! ```
//! use impel_sound::{Instrument, Note, SAMPLE_RATE, Synth};
//!
//! let mut synth = Synth::new(SAMPLE_RATE);
//! synth.play(Note::new(0.25, 69.0, Instrument::Marimba));
//! let mut second = vec![[0.0; 2]; 48_000];
//! synth.render(&mut second);
//! assert_eq!(second.iter().position(|frame| frame[0] != 0.0), Some(12_000));
//! ```

pub mod arcade;
mod export;
mod instrument;
mod note;
mod sample;
mod synth;
mod tuning;

pub use export::{Midi, Mixdown, Wav, osc_measure, osc_packet, pcm16};
pub use instrument::Instrument;
pub use note::{MOST_DRONES, Note, frequency, quantise};
pub use sample::{Sample, SampleError};
pub use synth::{Effects, Synth};
pub use tuning::{ScalaError, Scale};

/// Frames per second in every file that is written.
pub const SAMPLE_RATE: u32 = 48_000;

/// The left and right samples of one instant, from -1 to 1.
pub type Frame = [f32; 2];
