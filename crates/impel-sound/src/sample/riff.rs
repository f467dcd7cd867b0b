//! Reads WAV files as recorders and editors leave them.
//!
//! Scenes and links that users have stored hold such files, and no crate reads them all. Neither
//! `hound` 3.5, which writes ours, nor `symphonia` 0.6 reads RF64, or the samples of a recording whose
//! length was never filled in. `hound` also refuses 64-bit samples, and `symphonia` an unpadded tag.

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xfffe;

struct Format {
    channels: usize,
    rate: u32,
    width: usize,
    read: fn(&[u8]) -> f32,
}

/// The mean of the channels, and the sample rate.
pub(super) fn decode(bytes: &[u8], most_seconds: u32) -> Result<(Vec<f32>, u32), String> {
    if !matches!(bytes.get(..4), Some(b"RIFF" | b"RF64")) || bytes.get(8..12) != Some(b"WAVE") {
        return Err("this is not a WAV file; export the sound as WAV".into());
    }
    let find = |name| chunks(&bytes[12..]).find(|(id, _)| *id == name).map(|(_, body)| body);
    let format = Format::read(find(b"fmt ").ok_or("the WAV file has no format chunk")?)?;
    let data = find(b"data").ok_or("the WAV file has no data chunk")?;
    let frames = data.chunks_exact(format.channels * format.width);
    let seconds = frames.len() as f64 / f64::from(format.rate);
    if seconds > f64::from(most_seconds) {
        return Err(format!("the recording lasts {seconds:.1} s; the limit is {most_seconds} s"));
    }
    let share = 1.0 / format.channels as f32;
    let mean = |frame: &[u8]| frame.chunks(format.width).map(|s| (format.read)(s) * share).sum();
    let samples: Vec<f32> = frames.map(mean).collect();
    match samples.iter().position(|sample| !sample.is_finite()) {
        Some(index) => Err(format!("sample {index} of the recording is not a finite number")),
        None => Ok((samples, format.rate)),
    }
}

fn chunks(mut rest: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    std::iter::from_fn(move || {
        let (id, after) = rest.split_first_chunk::<4>()?;
        let (length, after) = after.split_first_chunk::<4>()?;
        let length = match u32::from_le_bytes(*length) as usize {
            0 if id == b"data" => after.len(),
            length => length.min(after.len()),
        };
        let (body, after) = after.split_at(length);
        // Chunks are padded to an even length, by the writers that follow the rule.
        rest = after.strip_prefix(&[0]).filter(|_| length % 2 == 1).unwrap_or(after);
        Some((id, body))
    })
}

impl Format {
    fn read(chunk: &[u8]) -> Result<Self, String> {
        let word = |at: usize| match chunk.get(at..at + 2) {
            Some(bytes) => Ok(u16::from_le_bytes([bytes[0], bytes[1]])),
            None => Err("the WAV file's format chunk is cut short"),
        };
        let encoding = if word(0)? == EXTENSIBLE { word(24)? } else { word(0)? };
        let channels = usize::from(word(2)?);
        let rate = u32::from(word(4)?) | u32::from(word(6)?) << 16;
        if channels == 0 || !(1000..=768_000).contains(&rate) {
            return Err(format!("the WAV file claims {channels} channels at {rate} Hz"));
        }
        let width = usize::from(word(12)?) / channels;
        let read: fn(&[u8]) -> f32 = match (encoding, width) {
            (PCM, 1) => |bytes| f32::from(bytes[0]) - 128.0,
            (PCM, 2..=4) => |bytes| i32::from_le_bytes(top_aligned(bytes)) as f32,
            (FLOAT, 4) => |bytes| f32::from_le_bytes(top_aligned(bytes)),
            (FLOAT, 8) => |bytes| f64::from_le_bytes(top_aligned(bytes)) as f32,
            _ => {
                return Err(format!(
                    "the WAV file is compressed or unusual (encoding {encoding}); \
                     export it as PCM or floating point"
                ));
            }
        };
        Ok(Self { channels, rate, width, read })
    }
}

fn top_aligned<const N: usize>(bytes: &[u8]) -> [u8; N] {
    let mut padded = [0; N];
    padded[N - bytes.len()..].copy_from_slice(bytes);
    padded
}
