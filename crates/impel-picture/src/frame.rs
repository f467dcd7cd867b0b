//! One picture, as a list of shapes.

use crate::{Blend, Color, Image, Mark};

/// The longest side that a picture may have, in pixels.
pub const MAX_SIDE: u32 = 16_384;

/// Shapes in the order that they are painted, in pixels from the top left with y down.
///
/// Marks lie in one array, so that a window uploads them in one go. The few polygons, images and texts
/// remember where they fall among them; [`Frame::layers`] gives everything in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// Width and height.
    pub size: [u32; 2],
    /// What lies behind the shapes. It is opaque.
    pub background: Color,
    /// What lies there in place of it in a file that can be seen through, if the picture is to be.
    pub tint: Option<Color>,
    /// The picture's name, stored in the file and not drawn.
    pub title: String,
    /// The picture's alt text, stored in the file and not drawn.
    pub description: String,
    /// That of the marks that are painted from now on.
    pub blend: Blend,
    marks: Vec<Mark>,
    /// Each with the number of marks painted before it.
    others: Vec<(usize, Other)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Other {
    Polygon(Polygon),
    Image(Image),
    Text(Text),
}

/// A stretch of a [`Frame`] that is painted in one way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer<'a> {
    /// Marks that follow one another in [`Frame::marks`].
    Marks(&'a [Mark]),
    /// A filled polygon.
    Polygon(&'a Polygon),
    /// Pixels that are stretched over a rectangle.
    Image(&'a Image),
    /// A line of text.
    Text(&'a Text),
}

/// Filled outlines, which may be concave and have holes.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    /// The corners of each outline in order. The last joins the first. A hole runs the other way
    /// from the ring round it.
    pub rings: Vec<Vec<[f32; 2]>>,
    /// Its fill.
    pub color: Color,
    /// A line along every ring.
    pub edge: Option<Edge>,
}

/// The line round a [`Polygon`]. Half of it lies outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// How wide it is.
    pub width: f32,
    /// Its colour.
    pub color: Color,
}

/// Which part of a [`Text`] lies at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its left end.
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

/// One line of text, in the window's proportional font.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// What it says.
    pub content: String,
    /// Where it is anchored. Capital letters are centred on this height.
    pub position: [f32; 2],
    /// The font's size (one em).
    pub size: f32,
    /// Which part of it lies at `position`.
    pub align: Align,
    /// Its colour.
    pub color: Color,
}

impl Text {
    /// Text that starts at `position`.
    pub fn new(content: impl Into<String>, position: [f32; 2], size: f32, color: Color) -> Self {
        Self { content: content.into(), position, size, align: Align::Left, color }
    }

    /// The same text with another part of it at its position.
    #[must_use]
    pub fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// How wide it is drawn.
    pub fn width(&self) -> f32 {
        crate::lettering::width(self)
    }

    /// The same text, made smaller if that is what it takes to be at most `width` wide.
    #[must_use]
    pub fn fitted(self, width: f32) -> Self {
        let shrink = (width / self.width()).clamp(0.0, 1.0);
        Self { size: if shrink.is_nan() { self.size } else { self.size * shrink }, ..self }
    }
}

impl Frame {
    /// An empty frame.
    pub fn new(size: [u32; 2], background: Color) -> Self {
        Self { size, background, ..Self::default() }
    }

    /// Empties the frame and keeps its memory.
    pub fn reset(&mut self, size: [u32; 2], background: Color) {
        self.size = size;
        self.background = background;
        self.tint = None;
        self.blend = Blend::Normal;
        self.title.clear();
        self.description.clear();
        self.marks.clear();
        self.others.clear();
    }

    /// Paints a mark, unless it is out of sight or not finite.
    #[inline]
    pub fn mark(&mut self, mark: Mark) {
        let extent = mark.extent();
        let shows = |axis: usize| {
            let half = self.size[axis] as f32 / 2.0;
            (mark.center[axis] - half).abs() < half + extent[axis] + 1.0
        };
        if shows(0) && shows(1) && (extent[0] + extent[1]).is_finite() {
            self.marks.push(Mark { blend: self.blend, ..mark });
        }
    }

    /// Paints lines through `points`.
    pub fn polyline(&mut self, points: &[[f32; 2]], width: f32, color: Color) {
        for ends in points.windows(2) {
            self.mark(Mark::line(ends[0], ends[1], width, color));
        }
    }

    /// Paints an arrow whose tip is at `to`. A short one gets a smaller head.
    pub fn arrow(&mut self, from: [f32; 2], to: [f32; 2], width: f32, color: Color) {
        let Mark { axis, reach, .. } = Mark::line(from, to, width, color);
        let head = (2.0 + 2.0 * width).min(reach);
        let neck = [to[0] - axis[0] * head, to[1] - axis[1] * head];
        self.mark(Mark::line(from, neck, width, color));
        self.mark(Mark::dart(neck, axis, head, color));
    }

    /// Paints a filled polygon, cut to the frame, unless it is not finite.
    pub fn polygon(&mut self, points: Vec<[f32; 2]>, color: Color) {
        self.fill(Polygon { rings: vec![points], color, edge: None });
    }

    /// The same, for one that may have several rings and an edge.
    pub fn fill(&mut self, mut polygon: Polygon) {
        // The cut is far enough out that the edge along it is not seen.
        let margin = polygon.edge.map_or(0.0, |edge| edge.width.abs() + 1.0);
        let mut parts = polygon.rings.iter().flatten().flatten();
        if !margin.is_finite() || !parts.all(|part| part.is_finite()) {
            return;
        }
        for ring in &mut polygon.rings {
            *ring = crate::polygon::clip(std::mem::take(ring), self.size, margin);
        }
        polygon.rings.retain(|ring| ring.len() > 2);
        if !polygon.rings.is_empty() {
            self.others.push((self.marks.len(), Other::Polygon(polygon)));
        }
    }

    /// Paints an image, unless it has no area or is not finite.
    pub fn image(&mut self, image: Image) {
        if image.is_sound() {
            self.others.push((self.marks.len(), Other::Image(image)));
        }
    }

    /// Paints text, unless it has no size or is not finite.
    pub fn text(&mut self, text: Text) {
        if text.size > 0.0 && (text.position[0] + text.position[1] + text.size).is_finite() {
            self.others.push((self.marks.len(), Other::Text(text)));
        }
    }

    /// Every mark, in order.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Every text, in order.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.others.iter().filter_map(|(_, other)| match other {
            Other::Text(text) => Some(text),
            Other::Polygon(_) | Other::Image(_) => None,
        })
    }

    /// Everything, from the back to the front.
    pub fn layers(&self) -> impl Iterator<Item = Layer<'_>> {
        let stops = self.others.iter().map(|(before, other)| (*before, Some(other)));
        let mut start = 0;
        stops.chain([(self.marks.len(), None)]).flat_map(move |(end, other)| {
            let marks = &self.marks[std::mem::replace(&mut start, end)..end];
            let other = other.map(|other| match other {
                Other::Polygon(polygon) => Layer::Polygon(polygon),
                Other::Image(image) => Layer::Image(image),
                Other::Text(text) => Layer::Text(text),
            });
            (!marks.is_empty()).then_some(Layer::Marks(marks)).into_iter().chain(other)
        })
    }
}
