use std::io::{self, Seek, Write};

use crate::{Frame, SAMPLE_RATE};

/// Streams a 16-bit stereo WAV file at [`SAMPLE_RATE`].
pub struct Wav<W: Write + Seek> {
    writer: hound::WavWriter<W>,
}

impl<W: Write + Seek> Wav<W> {
    /// The longest file, in seconds. The format's sizes are 32 bits wide.
    pub const LONGEST: f64 = 6.0 * 3600.0;

    /// Writes the header. `out` should be buffered.
    pub fn new(out: W) -> io::Result<Self> {
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        Ok(Self { writer: hound::WavWriter::new(out, spec).map_err(to_io)? })
    }

    /// Appends frames.
    pub fn write(&mut self, frames: &[Frame]) -> io::Result<()> {
        let total = f64::from(self.writer.duration()) + frames.len() as f64;
        if total > Self::LONGEST * f64::from(SAMPLE_RATE) {
            return Err(io::Error::other("a WAV file holds at most 6 hours"));
        }
        let mut batch = self.writer.get_i16_writer(2 * frames.len() as u32);
        frames.as_flattened().iter().for_each(|&sample| batch.write_sample(pcm16(sample)));
        batch.flush().map_err(to_io)
    }

    /// Puts the length in the header, and flushes.
    pub fn finish(self) -> io::Result<()> {
        self.writer.finalize().map_err(to_io)
    }
}

/// The nearest 16-bit value to a sample from -1 to 1. There is no dither, so silence is silent.
pub fn pcm16(sample: f32) -> i16 {
    (sample * 32767.0).round() as i16
}

fn to_io(error: hound::Error) -> io::Error {
    match error {
        hound::Error::IoError(error) => error,
        other => io::Error::other(other),
    }
}
