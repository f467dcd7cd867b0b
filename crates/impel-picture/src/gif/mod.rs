//! An animated GIF, written a frame at a time.
//!
//! Each frame holds only the box of pixels that changed, with its own colours. A frame that
//! changes nothing lengthens the one before it.

mod quantize;

use std::io::{self, Write};

use crate::Raster;
use crate::raster::straight;
use quantize::Quantizer;

/// The most frames a second that a GIF can show: browsers slow a faster one to 10.
pub const MAX_GIF_RATE: f64 = 50.0;

/// Writes a looping GIF in constant memory.
pub struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    size: [u32; 2],
    quantizer: Quantizer,
    /// The last raster added.
    previous: Vec<[u8; 4]>,
    /// A frame's delay comes before its pixels in the file, so it waits until that is known.
    waiting: Option<gif::Frame<'static>>,
    seconds: f64,
    hundredths_written: u64,
}

impl<W: Write> GifWriter<W> {
    /// Starts a GIF whose frames are all of `size`.
    pub fn new(out: W, size: [u32; 2]) -> io::Result<Self> {
        let side = |side| u16::try_from(side).map_err(|_| invalid("the picture is too large"));
        let mut encoder =
            gif::Encoder::new(out, side(size[0])?, side(size[1])?, &[]).map_err(to_io)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(to_io)?;
        Ok(Self {
            encoder,
            size,
            quantizer: Quantizer::new(),
            previous: Vec::new(),
            waiting: None,
            seconds: 0.0,
            hundredths_written: 0,
        })
    }

    /// Adds a frame that shows for `seconds`. GIF counts in hundredths; the rounding is carried
    /// forward, so the whole run lasts as long as its frames add up to.
    pub fn add(&mut self, raster: &Raster, seconds: f64) -> io::Result<()> {
        if raster.size() != self.size {
            return Err(invalid("the frames of a GIF must all be one size"));
        }
        if let Some(area) = self.changed_area(raster.pixels()) {
            self.write_waiting()?;
            self.waiting = Some(match raster.is_see_through() {
                true => self.encode_see_through(raster.pixels()),
                false => self.encode(raster.pixels(), area),
            });
            self.previous.clear();
            self.previous.extend_from_slice(raster.pixels());
        }
        self.seconds += seconds;
        Ok(())
    }

    /// Ends the file and hands back the writer.
    pub fn finish(mut self) -> io::Result<W> {
        self.write_waiting()?;
        self.encoder.into_inner().map_err(to_io)
    }

    fn write_waiting(&mut self) -> io::Result<()> {
        let Some(mut frame) = self.waiting.take() else { return Ok(()) };
        let due = ((self.seconds * 100.0).round() as u64).saturating_sub(self.hundredths_written);
        frame.delay = due.clamp(2, u16::MAX.into()) as u16;
        self.hundredths_written += u64::from(frame.delay);
        self.encoder.write_frame(&frame).map_err(to_io)
    }

    /// The left, top, right and bottom of the pixels that differ from the last frame's.
    fn changed_area(&self, pixels: &[[u8; 4]]) -> Option<[usize; 4]> {
        let [columns, rows] = self.size.map(|side| side as usize);
        if self.previous.is_empty() {
            return Some([0, 0, columns, rows]);
        }
        let mut area = None;
        for (y, (new, old)) in pixels.chunks(columns).zip(self.previous.chunks(columns)).enumerate()
        {
            let differs = |&x: &usize| new[x] != old[x];
            let Some(first) = (0..columns).find(differs) else { continue };
            let last = (first..columns).rfind(differs).unwrap_or(first);
            let [left, top, right, _] = area.unwrap_or([first, y, last + 1, 0]);
            area = Some([left.min(first), top, right.max(last + 1), y + 1]);
        }
        area
    }

    /// A GIF's pixel is solid or clear. Here clear cannot mean unchanged, so every frame is whole.
    fn encode_see_through(&mut self, pixels: &[[u8; 4]]) -> gif::Frame<'static> {
        let is_solid = |pixel: &[u8; 4]| pixel[3] > u8::MAX / 2;
        let solid: Vec<[u8; 4]> = pixels.iter().copied().filter(is_solid).map(straight).collect();
        let mut palette = self.quantizer.choose([&solid[..]].into_iter());
        let clear = (palette.len() / 3) as u8;
        palette.extend([0; 3]);
        let index =
            |pixel| if is_solid(pixel) { self.quantizer.index(straight(*pixel)) } else { clear };
        gif::Frame {
            dispose: gif::DisposalMethod::Background,
            transparent: Some(clear),
            width: self.size[0] as u16,
            height: self.size[1] as u16,
            palette: Some(palette),
            buffer: pixels.iter().map(index).collect(),
            ..gif::Frame::default()
        }
    }

    fn encode(&mut self, pixels: &[[u8; 4]], area: [usize; 4]) -> gif::Frame<'static> {
        let [left, top, right, bottom] = area;
        let columns = self.size[0] as usize;
        let spans = || (top..bottom).map(|y| y * columns + left..y * columns + right);
        let mut palette = self.quantizer.choose(spans().map(|span| &pixels[span]));
        let clear = (palette.len() / 3) as u8;
        palette.extend([0; 3]);

        // An unchanged pixel may be repeated or left clear: whichever continues a run packs better.
        // Index 0 is the background, which starts the longest runs.
        let mut indices = Vec::with_capacity((right - left) * (bottom - top));
        let mut last = clear;
        for at in spans().flatten() {
            let index = self.quantizer.index(pixels[at]);
            let unchanged = self.previous.get(at) == Some(&pixels[at]);
            let repeat = index == last || (index == 0 && last != clear);
            last = if unchanged && !repeat { clear } else { index };
            indices.push(last);
        }
        gif::Frame {
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(clear),
            left: left as u16,
            top: top as u16,
            width: (right - left) as u16,
            height: (bottom - top) as u16,
            palette: Some(palette),
            buffer: indices.into(),
            ..gif::Frame::default()
        }
    }
}

fn invalid(message: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

fn to_io(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
