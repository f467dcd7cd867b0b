//! Notes as other programs take them.

mod midi;
mod mixdown;
mod osc;
mod wav;

pub use midi::Midi;
pub use mixdown::Mixdown;
pub use osc::{osc_measure, osc_packet};
pub use wav::{Wav, pcm16};
