//! Chooses a frame's colours.
//!
//! Flat art is a few exact colours and the blends along their edges. So colours are taken in order
//! of use, and one is skipped when a colour already taken is close enough. Unlike averaging, that
//! keeps the background and the fills exact, so they never flicker from one frame to the next.

/// One index is kept for pixels that did not change.
const MAX_COLORS: usize = 255;
/// Bits of each channel that tell colours apart.
const BITS: u32 = 6;
/// The squared distance at which two colours start to count as one. Larger makes smaller files.
const CLOSE: u32 = 3 * 14 * 14;

#[derive(Clone, Copy, Default)]
struct Bin {
    count: u32,
    /// The bin's majority colour and its lead, by the Boyer-Moore vote.
    color: [u8; 4],
    lead: u32,
}

pub(super) struct Quantizer {
    bins: Vec<Bin>,
    indices: Vec<u8>,
    used: Vec<usize>,
}

#[inline]
fn bin_of([r, g, b, _]: [u8; 4]) -> usize {
    let top = |part: u8| usize::from(part >> (8 - BITS));
    (top(r) << (2 * BITS)) | (top(g) << BITS) | top(b)
}

/// Squared distance, weighted by how well the eye sees each channel.
fn distance(a: [u8; 4], b: [u8; 4]) -> u32 {
    let part = |i: usize| u32::from(a[i].abs_diff(b[i])).pow(2);
    (3 * part(0) + 4 * part(1) + 2 * part(2)) / 3
}

impl Quantizer {
    pub fn new() -> Self {
        let bins = 1 << (3 * BITS);
        Self { bins: vec![Bin::default(); bins], indices: vec![0; bins], used: Vec::new() }
    }

    /// Chooses colours for `rows`, and returns them as RGB bytes, the most used first.
    pub fn choose<'a>(&mut self, rows: impl Iterator<Item = &'a [[u8; 4]]>) -> Vec<u8> {
        self.count(rows);
        let mut close = CLOSE;
        let colors = loop {
            match self.take_apart(close) {
                Some(colors) => break colors,
                None => close += close / 2,
            }
        };
        for &bin in &self.used {
            let color = self.bins[bin].color;
            let nearest = (0..colors.len()).min_by_key(|&index| distance(colors[index], color));
            self.indices[bin] = nearest.unwrap_or(0) as u8;
        }
        colors.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect()
    }

    /// The index of a pixel that was in the rows last chosen for.
    #[inline]
    pub fn index(&self, pixel: [u8; 4]) -> u8 {
        self.indices[bin_of(pixel)]
    }

    fn count<'a>(&mut self, rows: impl Iterator<Item = &'a [[u8; 4]]>) {
        for bin in self.used.drain(..) {
            self.bins[bin] = Bin::default();
        }
        for run in rows.flat_map(|row| row.chunk_by(|a, b| a == b)) {
            let (color, length) = (run[0], run.len() as u32);
            let bin = &mut self.bins[bin_of(color)];
            if bin.count == 0 {
                self.used.push(bin_of(color));
            }
            bin.count += length;
            if bin.color == color {
                bin.lead += length;
            } else if bin.lead >= length {
                bin.lead -= length;
            } else {
                (bin.color, bin.lead) = (color, length - bin.lead);
            }
        }
        self.used.sort_by_key(|&bin| std::cmp::Reverse(self.bins[bin].count));
    }

    /// The most used colours that are further than `close` apart, unless there are too many.
    fn take_apart(&self, close: u32) -> Option<Vec<[u8; 4]>> {
        let total: u32 = self.used.iter().map(|&bin| self.bins[bin].count).sum();
        let mut colors = Vec::new();
        for &Bin { color, count, .. } in self.used.iter().map(|&bin| &self.bins[bin]) {
            // A colour that fills an area shows bands and shifts that an edge hides.
            let close = if count > total / 250 { close / 32 } else { close };
            if colors.iter().all(|&taken| distance(taken, color) > close) {
                if colors.len() == MAX_COLORS {
                    return None;
                }
                colors.push(color);
            }
        }
        Some(colors)
    }
}
