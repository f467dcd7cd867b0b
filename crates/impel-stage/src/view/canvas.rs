//! A frame that is drawn on in the world's units.

use impel::Vector;
use impel_picture::{Align, Color, Frame, Mark, Palette, Text};

use super::haze::Haze;
use super::{LEGIBLE, Lens, Painter, Shot};

/// What a toy or a sound's cue draws on. Places are in the world; widths and sizes are in points
/// of a picture 540 high, and grow with the picture.
pub(crate) struct Canvas<'a> {
    pub frame: &'a mut Frame,
    pub lens: Lens,
    pub palette: Palette,
    pub shot: Shot,
    /// Pixels for each point.
    pub unit: f32,
    pub(super) haze: Haze,
    pub(super) painter: &'a dyn Painter,
}

impl Canvas<'_> {
    /// Draws the walls, springs, bodies and guides, as in any scene.
    pub fn world(&mut self) {
        self.painter.paint(self);
    }

    /// Where a point of a 2D world is in the frame.
    pub fn pixel(&self, at: impl Into<[f32; 2]>) -> [f32; 2] {
        let [x, y] = at.into();
        self.lens.project([x, y, 0.0]).unwrap_or([f32::NAN; 2])
    }

    pub fn line(&mut self, ends: [[f32; 2]; 2], width: f32, color: Color) {
        let [from, to] = ends.map(|end| self.pixel(end));
        self.frame.mark(Mark::line(from, to, width * self.unit, color));
    }

    pub fn dashed(&mut self, ends: [[f32; 2]; 2], width: f32, dash: f32, color: Color) {
        let [from, to] = ends.map(|end| self.pixel(end));
        self.frame.mark(Mark::dashed(from, to, width * self.unit, dash * self.unit, color));
    }

    pub fn disc(&mut self, at: [f32; 2], radius: f32, color: Color) {
        self.frame.mark(Mark::disc(self.pixel(at), radius * self.unit, color));
    }

    pub fn ring(&mut self, at: [f32; 2], radius: f32, width: f32, color: Color) {
        self.frame.mark(Mark::ring(self.pixel(at), radius * self.unit, width * self.unit, color));
    }

    /// A line between two points of either dimension, which fades with depth in 3D.
    pub(super) fn stroke(&mut self, ends: [[f32; 3]; 2], width: f32, dash: f32, color: Color) {
        let Some([from, to]) = self.lens.segment(ends[0], ends[1]) else { return };
        let color = self.hazed(color, (from.depth + to.depth) / 2.0);
        self.frame.mark(Mark::dashed(
            from.pixel,
            to.pixel,
            width * self.unit,
            dash * self.unit,
            color,
        ));
    }

    /// `color` as it looks at `depth`.
    #[inline]
    pub(super) fn hazed(&self, color: Color, depth: f32) -> Color {
        if self.lens.is_flat() { color } else { self.haze.over(color, depth) }
    }

    /// For reduced motion: an arrow of `length` along `direction`, from the rim of a mark of
    /// `radius`. All are in pixels.
    pub fn heading_arrow(&mut self, mark: [f32; 2], direction: [f32; 2], radius: f32, length: f32) {
        let along = Vector::from(direction).direction();
        let [from, to] =
            [radius + 1.5, radius + 1.5 + length].map(|out| Vector::from(mark) + along * out);
        self.frame.arrow(from.into(), to.into(), 1.1 * self.unit, self.palette.ink);
    }

    /// A line of text at a place given in shares of the frame's width and height, from the top
    /// left. It shrinks to fit a narrow frame.
    pub fn text(&mut self, text: &str, share: [f32; 2], size: f32, align: Align, color: Color) {
        let [width, height] = self.frame.size.map(|side| side as f32);
        let size = (size * self.unit).max(LEGIBLE);
        let text = Text::new(text, [share[0] * width, share[1] * height], size, color);
        self.frame.text(text.aligned(align).fitted(0.94 * width));
    }
}
