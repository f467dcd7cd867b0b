//! The one small record that every body, link and wall is drawn with.

use bytemuck::NoUninit;

use crate::Color;

/// The outline of a [`Mark`]. [`Mark::coverage`] defines each one exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u16)]
pub enum Shape {
    /// A circle.
    Disc = 0,
    /// An arrowhead that points along the axis, inside the circle of radius `reach`.
    Dart = 1,
    /// A rectangle, `2 * reach` along the axis and `2 * breadth` across it.
    Box = 2,
    /// A segment of `2 * reach` along the axis, thickened by `breadth`, so its ends are round.
    Line = 3,
    /// A circle that fades from its centre to nothing at its rim.
    Glow = 4,
}

/// How a [`Mark`] meets what is under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit)]
#[repr(u16)]
pub enum Blend {
    /// It covers it, as paint does.
    #[default]
    Normal = 0,
    /// It adds to it, as light does.
    Add = 1,
}

/// One shape of one colour, in pixels with y down. It is also one GPU instance.
#[derive(Clone, Copy, Debug, PartialEq, NoUninit)]
#[repr(C)]
pub struct Mark {
    /// Its middle.
    pub center: [f32; 2],
    /// The unit vector that it points along.
    pub axis: [f32; 2],
    /// Half its length along the axis.
    pub reach: f32,
    /// Half its width across the axis.
    pub breadth: f32,
    /// 0 is solid. Otherwise the width of an outline that lies inside the shape's edge, or for a
    /// [`Shape::Line`] the length of each dash and of each gap.
    pub stroke: f32,
    /// Its colour.
    pub color: Color,
    /// Its outline.
    pub shape: Shape,
    /// The frame that it is painted on sets this.
    pub blend: Blend,
}

/// Half a dart at radius 1: its tip, a wing, and the notch in its tail.
pub(crate) const DART: [[f32; 2]; 3] = [[1.0, 0.0], [-0.8, 0.6], [-0.4, 0.0]];
/// The outward normals of the edges from tip to wing and from wing to notch.
const DART_SIDE: [f32; 2] = [0.316_227_76, 0.948_683_3];
const DART_TAIL: [f32; 2] = [-0.832_050_3, -0.554_700_2];

const RIGHT: [f32; 2] = [1.0, 0.0];

impl Mark {
    #[inline]
    fn new(shape: Shape, center: [f32; 2], axis: [f32; 2], size: f32, color: Color) -> Self {
        Self {
            center,
            axis,
            reach: size,
            breadth: size,
            stroke: 0.0,
            color,
            shape,
            blend: Blend::Normal,
        }
    }

    /// A filled circle.
    #[inline]
    pub fn disc(center: [f32; 2], radius: f32, color: Color) -> Self {
        Self::new(Shape::Disc, center, RIGHT, radius, color)
    }

    /// A circle's outline, `width` wide and inside `radius`.
    #[inline]
    pub fn ring(center: [f32; 2], radius: f32, width: f32, color: Color) -> Self {
        Self::disc(center, radius, color).outlined(width)
    }

    /// A soft spot of light.
    #[inline]
    pub fn glow(center: [f32; 2], radius: f32, color: Color) -> Self {
        Self::new(Shape::Glow, center, RIGHT, radius, color)
    }

    /// An arrowhead inside `radius` that points along `heading`, which may have any length.
    #[inline]
    pub fn dart(center: [f32; 2], heading: [f32; 2], radius: f32, color: Color) -> Self {
        Self::new(Shape::Dart, center, split(heading).0, radius, color)
    }

    /// A square whose corners lie on the circle of `radius`, with a side facing `heading`.
    #[inline]
    pub fn square(center: [f32; 2], heading: [f32; 2], radius: f32, color: Color) -> Self {
        let half = radius * std::f32::consts::FRAC_1_SQRT_2;
        Self::new(Shape::Box, center, split(heading).0, half, color)
    }

    /// A square that stands on a corner, inside `radius`.
    #[inline]
    pub fn diamond(center: [f32; 2], radius: f32, color: Color) -> Self {
        Self::square(center, [1.0, 1.0], radius, color)
    }

    /// An upright rectangle between two opposite corners.
    pub fn rectangle(a: [f32; 2], b: [f32; 2], color: Color) -> Self {
        let center = [(a[0] + b[0]) / 2.0, (a[1] + b[1]) / 2.0];
        let (reach, breadth) = ((b[0] - a[0]).abs() / 2.0, (b[1] - a[1]).abs() / 2.0);
        Self { breadth, ..Self::new(Shape::Box, center, RIGHT, reach, color) }
    }

    /// A line with round ends. One thinner than a pixel is drawn a pixel wide, and fainter.
    #[inline]
    pub fn line(from: [f32; 2], to: [f32; 2], width: f32, color: Color) -> Self {
        let center = [(from[0] + to[0]) / 2.0, (from[1] + to[1]) / 2.0];
        let (axis, length) = split([to[0] - from[0], to[1] - from[1]]);
        let (width, color) = if width < 1.0 { (1.0, color.faded(width)) } else { (width, color) };
        Self { breadth: width / 2.0, ..Self::new(Shape::Line, center, axis, length / 2.0, color) }
    }

    /// A line with flat ends, so that a translucent chain of them shows no joints.
    #[inline]
    pub fn band(from: [f32; 2], to: [f32; 2], width: f32, color: Color) -> Self {
        Self { shape: Shape::Box, ..Self::line(from, to, width, color) }
    }

    /// A line of dashes and gaps, each `dash` long, that starts with a dash.
    pub fn dashed(from: [f32; 2], to: [f32; 2], width: f32, dash: f32, color: Color) -> Self {
        Self { stroke: dash, ..Self::line(from, to, width, color) }
    }

    /// The same disc, dart or box, hollow: only `width` inside its edge is drawn.
    #[inline]
    #[must_use]
    pub fn outlined(self, width: f32) -> Self {
        Self { stroke: width, ..self }
    }

    /// Half the width and height of the upright box that holds it.
    #[inline]
    pub fn extent(&self) -> [f32; 2] {
        let [x, y] = self.axis.map(f32::abs);
        let (reach, breadth) = (self.reach, self.breadth);
        match self.shape {
            Shape::Disc | Shape::Dart | Shape::Glow => [reach, reach],
            Shape::Box => [x * reach + y * breadth, y * reach + x * breadth],
            Shape::Line => [x * reach + breadth, y * reach + breadth],
        }
    }

    /// How much of a pixel it covers, from 0 to 1. The pixel's centre lies `along` the axis and
    /// `across` it from the mark's centre. A shader that repeats this draws the same picture.
    #[inline(always)]
    pub fn coverage(&self, along: f32, across: f32) -> f32 {
        let across = across.abs();
        let length = |x: f32, y: f32| (x * x + y * y).sqrt();
        let within = |distance: f32| (0.5 - distance).clamp(0.0, 1.0);
        // Signed distance to the edge: negative inside.
        let distance = match self.shape {
            Shape::Disc => length(along, across) - self.reach,
            Shape::Dart => {
                let side = (along - self.reach) * DART_SIDE[0] + across * DART_SIDE[1];
                let tail = (along - DART[2][0] * self.reach) * DART_TAIL[0] + across * DART_TAIL[1];
                side.max(tail).max(length(along, across) - self.reach)
            }
            Shape::Box if self.stroke == 0.0 => {
                // Exact along the axis, so that bands shorter than a pixel add up to a line.
                let ends = within(along.abs() - self.reach) - within(along.abs() + self.reach);
                return ends * within(across - self.breadth);
            }
            Shape::Box => (along.abs() - self.reach).max(across - self.breadth),
            Shape::Line => {
                let line = length((along.abs() - self.reach).max(0.0), across) - self.breadth;
                if self.stroke == 0.0 {
                    return within(line);
                }
                let periods = (along + self.reach) / (2.0 * self.stroke) - 0.25;
                let dash = ((periods - periods.round()).abs() * 2.0 - 0.5) * self.stroke;
                return within(line) * within(dash);
            }
            Shape::Glow => {
                let left = (1.0 - length(along, across) / self.reach).max(0.0);
                return left * left;
            }
        };
        if self.stroke > 0.0 {
            within(distance) - within(distance + self.stroke)
        } else {
            within(distance)
        }
    }
}

/// A vector's direction and length. Zero points right.
#[inline]
fn split([x, y]: [f32; 2]) -> ([f32; 2], f32) {
    let length = (x * x + y * y).sqrt();
    if length > 1e-18 { ([x / length, y / length], length) } else { (RIGHT, 0.0) }
}
