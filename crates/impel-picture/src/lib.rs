//! Shapes to pictures.
//!
//! A [`Frame`] is an ordered list of shapes in pixels. The same frame is drawn by the window's
//! GPU renderer, by [`Raster`] (and from there to PNG and GIF) and by [`write_svg`], so a picture
//! looks like the window.
//!
//! ```
//! use impel_picture::{Color, Frame, Mark, Raster};
//!
//! let mut frame = Frame::new([64, 64], Color::BLACK);
//! frame.mark(Mark::disc([32.0, 32.0], 10.0, Color::WHITE));
//! assert_eq!(Raster::of(&frame).pixel(32, 32), Color::WHITE);
//! ```

mod color;
mod frame;
mod gif;
mod image;
mod lettering;
mod mark;
mod palette;
mod polygon;
mod raster;
mod svg;

pub use self::gif::{GifWriter, MAX_GIF_RATE};
pub use color::{Color, SHAPE_CONTRAST, TEXT_CONTRAST};
pub use frame::{Align, Edge, Frame, Layer, MAX_SIDE, Polygon, Text};
pub use image::Image;
pub use mark::{Blend, Mark, Shape};
pub use palette::Palette;
pub use raster::Raster;
pub use svg::write_svg;
