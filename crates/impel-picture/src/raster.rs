//! A frame to anti-aliased pixels, and those to PNG.
//!
//! Marks are painted from their distance functions, as the window's shader paints them. For shapes
//! a few pixels wide that is far quicker than filling a path.

use std::io::{self, Write};

use crate::{Blend, Color, Frame, Layer, MAX_SIDE, Mark, Polygon, Shape, lettering, polygon};

/// Pixels, row by row from the top left. Their colours are multiplied by their opacity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Raster {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
    is_see_through: bool,
}

impl Raster {
    /// The pixels of `frame`.
    pub fn of(frame: &Frame) -> Self {
        let mut raster = Self::default();
        raster.paint(frame);
        raster
    }

    /// Replaces the pixels with those of `frame`. Each side is kept from 1 to [`MAX_SIDE`].
    pub fn paint(&mut self, frame: &Frame) {
        self.paint_on(frame.tint.unwrap_or(Color { a: 255, ..frame.background }), frame);
    }

    /// The same, on the frame's opaque background, for a film that cannot be seen through.
    pub fn paint_opaque(&mut self, frame: &Frame) {
        self.paint_on(Color { a: 255, ..frame.background }, frame);
    }

    fn paint_on(&mut self, background: Color, frame: &Frame) {
        let mut blank = [0; 4];
        blend(&mut blank, background, 1.0);
        self.is_see_through = background.a < 255;
        self.size = frame.size.map(|side| side.clamp(1, MAX_SIDE));
        let [columns, rows] = self.size.map(|side| side as usize);
        self.pixels.clear();
        self.pixels.resize(columns * rows, blank);
        for layer in frame.layers() {
            match layer {
                Layer::Marks(marks) => marks.iter().for_each(|mark| self.paint_mark(mark)),
                Layer::Polygon(shape) => self.paint_polygon(shape),
                Layer::Image(image) => image.paint([columns, rows], |x, y, color| {
                    blend(&mut self.pixels[y * columns + x], color, 1.0);
                }),
                Layer::Text(text) => lettering::paint(text, self.size, |x, y, coverage| {
                    blend(&mut self.pixels[y * columns + x], text.color, coverage);
                }),
            }
        }
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green, blue and alpha of every pixel.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    pub(crate) fn is_see_through(&self) -> bool {
        self.is_see_through
    }

    pub(crate) fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// The colour of one pixel.
    ///
    /// # Panics
    /// If it lies outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        assert!(x < self.size[0] && y < self.size[1], "({x}, {y}) is outside the picture");
        straight(self.pixels[y as usize * self.size[0] as usize + x as usize]).into()
    }

    /// Writes a PNG file that carries `title` and `description` as text.
    pub fn write_png(&self, title: &str, description: &str, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(if self.is_see_through {
            png::ColorType::Rgba
        } else {
            png::ColorType::Rgb
        });
        for (keyword, text) in [("Title", title), ("Description", description)] {
            if !text.is_empty() {
                encoder.add_itxt_chunk(keyword.to_owned(), text.replace('\0', " "))?;
            }
        }
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        let mut line = Vec::new();
        for row in self.pixels.chunks(self.size[0] as usize) {
            line.clear();
            match self.is_see_through {
                true => line.extend(row.iter().copied().flat_map(straight)),
                false => line.extend(row.iter().flat_map(|&[r, g, b, _]| [r, g, b])),
            }
            stream.write_all(&line)?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }

    fn paint_polygon(&mut self, shape: &Polygon) {
        let [columns, rows] = self.size.map(|side| side as usize);
        polygon::paint(&shape.rings, self.size, |x, y, coverage| {
            if x < columns && y < rows {
                blend(&mut self.pixels[y * columns + x], shape.color, coverage);
            }
        });
        let Some(edge) = shape.edge else { return };
        for (&from, &to) in polygon::edges(&shape.rings) {
            self.paint_mark(&Mark::line(from, to, edge.width, edge.color));
        }
    }

    fn paint_mark(&mut self, mark: &Mark) {
        // One copy of the loop for each shape, so that no pixel asks which shape it is in.
        match mark.shape {
            Shape::Disc => self.scan(&Mark { shape: Shape::Disc, ..*mark }),
            Shape::Dart => self.scan(&Mark { shape: Shape::Dart, ..*mark }),
            Shape::Box => self.scan(&Mark { shape: Shape::Box, ..*mark }),
            Shape::Line => self.scan(&Mark { shape: Shape::Line, ..*mark }),
            Shape::Glow => self.scan(&Mark { shape: Shape::Glow, ..*mark }),
        }
    }

    #[inline(always)]
    fn scan(&mut self, mark: &Mark) {
        let [columns, rows] = self.size.map(|side| side as usize);
        let ([cx, cy], [ax, ay], extent) = (mark.center, mark.axis, mark.extent());
        // Casts saturate, which clips at the top and left.
        let span = |low: f32, high: f32, end: usize| {
            (low as usize).min(end)..((high + 1.0) as usize).min(end)
        };
        let slanted = matches!(mark.shape, Shape::Line | Shape::Box) && ay.abs() > 0.01;
        let (slope, half_run) = (ax / ay, (mark.breadth + 0.5) / ay.abs());
        for y in span(cy - extent[1], cy + extent[1], rows) {
            let dy = y as f32 + 0.5 - cy;
            let (mut left, mut right) = (-extent[0], extent[0]);
            if slanted {
                // A long line crosses only a few pixels of each row of its box.
                left = left.max(dy * slope - half_run);
                right = right.min(dy * slope + half_run);
            }
            let row = &mut self.pixels[y * columns..][..columns];
            for x in span(cx + left, cx + right, columns) {
                let dx = x as f32 + 0.5 - cx;
                let coverage = mark.coverage(dx * ax + dy * ay, dy * ax - dx * ay);
                match mark.blend {
                    Blend::Normal => blend(&mut row[x], mark.color, coverage),
                    Blend::Add => add(&mut row[x], mark.color, coverage),
                }
            }
        }
    }
}

#[inline(always)]
fn blend(pixel: &mut [u8; 4], color: Color, coverage: f32) {
    let share = (coverage * f32::from(color.a) * (256.0 / 255.0) + 0.5) as u32;
    let under = u32::from_le_bytes(*pixel);
    let over = u32::from_le_bytes(Color { a: 255, ..color }.to_array());
    // Red and blue share one multiplication, and green and alpha another.
    const PAIR: u32 = 0x00ff_00ff;
    const HALVES: u32 = 0x0080_0080;
    let mix = |shift: u32| {
        let sums =
            (under >> shift & PAIR) * (256 - share) + (over >> shift & PAIR) * share + HALVES;
        (sums >> 8 & PAIR) << shift
    };
    *pixel = (mix(0) | mix(8)).to_le_bytes();
}

#[inline(always)]
fn add(pixel: &mut [u8; 4], color: Color, coverage: f32) {
    let share = coverage * f32::from(color.a) / 255.0;
    for (part, light) in pixel.iter_mut().zip(Color { a: 255, ..color }.to_array()) {
        *part = part.saturating_add((f32::from(light) * share + 0.5) as u8);
    }
}

/// A pixel whose colour is no longer multiplied by its opacity, as files hold it.
pub(crate) fn straight([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let opacity = u32::from(a.max(1));
    let [r, g, b] =
        [r, g, b].map(|part| ((u32::from(part) * 255 + opacity / 2) / opacity).min(255) as u8);
    [r, g, b, a]
}
