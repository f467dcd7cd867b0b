//! Pixels as part of a frame.

use crate::Color;

/// Pixels that are stretched smoothly over an upright rectangle.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// The top left and the bottom right of the rectangle.
    pub corners: [[f32; 2]; 2],
    /// How many pixels make a row.
    pub columns: usize,
    /// Row by row, from the top left.
    pub pixels: Vec<Color>,
}

impl Image {
    /// Its columns and rows.
    pub fn size(&self) -> [usize; 2] {
        [self.columns, self.pixels.len().checked_div(self.columns).unwrap_or(0)]
    }

    pub(crate) fn is_sound(&self) -> bool {
        let [low, high] = self.corners;
        let [columns, rows] = self.size();
        let has_area =
            (0..2).all(|axis| low[axis] < high[axis] && (high[axis] - low[axis]).is_finite());
        has_area && rows > 0 && columns * rows == self.pixels.len()
    }

    /// Calls `cover` with each pixel of a picture of `size` whose centre it covers, and its colour there.
    pub(crate) fn paint(&self, size: [usize; 2], mut cover: impl FnMut(usize, usize, Color)) {
        let [low, high] = self.corners;
        // For each pixel along an axis: the two of its own that it lies between, and how far.
        let between = |axis: usize| {
            let count = self.size()[axis];
            let covered = (low[axis].round() as usize).min(size[axis])
                ..(high[axis].round() as usize).min(size[axis]);
            covered.map(move |pixel| {
                let along = (pixel as f32 + 0.5 - low[axis]) / (high[axis] - low[axis])
                    * count as f32
                    - 0.5;
                let along = along.clamp(0.0, (count - 1) as f32);
                (pixel, along as usize, along.ceil() as usize, along.fract())
            })
        };
        let across = Vec::from_iter(between(0));
        for (y, above, below, down) in between(1) {
            let rows = [above, below].map(|row| &self.pixels[row * self.columns..][..self.columns]);
            for &(x, left, right, share) in &across {
                let [upper, lower] = rows.map(|row| row[left].mix(row[right], share));
                cover(x, y, upper.mix(lower, down));
            }
        }
    }

    /// Its pixels as a PNG file.
    pub(crate) fn to_png(&self) -> std::io::Result<Vec<u8>> {
        let (mut bytes, [columns, rows]) = (Vec::new(), self.size());
        let mut encoder = png::Encoder::new(&mut bytes, columns as u32, rows as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer()?;
        std::io::Write::write_all(&mut stream, bytemuck::cast_slice(&self.pixels))?;
        stream.finish()?;
        writer.finish()?;
        Ok(bytes)
    }
}
