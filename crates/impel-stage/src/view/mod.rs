//! A world as shapes and as words.

mod canvas;
mod density;
mod describe;
mod forms;
mod framing;
mod grids;
mod guides;
mod haze;
mod jellies;
mod legend;
mod lens;
mod lettering;
mod links;
mod liquid;
mod looks;
mod notices;
mod occupancy;
mod plots;
mod rings;
mod scenery;
mod seams;
mod settings;
mod shading;
mod shapes;
mod sight;
mod sprites;
mod trails;
mod walls;

use impel::{Vector, World};
use impel_picture::{Blend, Color};

pub(crate) use canvas::Canvas;
pub(crate) use describe::{count, whereabouts};
pub use lens::{Camera, Lens};
pub use plots::Histogram;
pub use settings::View;
pub(crate) use sight::Sight;

/// The least size of text that can be read on a phone, in pixels or a window's points.
pub const LEGIBLE: f32 = 12.0;

/// How one frame is to be drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// Its width and height, in pixels or a window's points.
    pub size: [u32; 2],
    /// How the viewer has panned, zoomed and turned it.
    pub camera: Camera,
    /// The moment to show: 0 is before the last step, and 1 is after it.
    pub between: f32,
    /// For reduced motion: arrows show where things are heading, and there are no trails.
    pub still: bool,
    /// Whether to write the title and a key to the colours, as a picture with no window needs.
    pub caption: bool,
}

impl Shot {
    /// The present moment, framed as the scene asks, with its caption.
    pub fn new(size: [u32; 2]) -> Self {
        Self { size, camera: Camera::default(), between: 1.0, still: false, caption: true }
    }

    /// Pixels for each point of a picture 540 high. Small pictures keep their marks readable.
    fn unit(&self) -> f32 {
        (self.size[0].min(self.size[1]) as f32 / 540.0).max(0.6)
    }
}

/// Paints a world in the usual way, whatever its dimension.
trait Painter {
    fn paint(&self, canvas: &mut Canvas<'_>);
}

impl<const D: usize> Painter for (&Sight, &World<D>) {
    fn paint(&self, canvas: &mut Canvas<'_>) {
        let (sight, world) = *self;
        grids::draw(&sight.view, world, canvas);
        let looks = looks::Looks::new(sight, world);
        // A flat liquid reaches a little under the walls that hold it. In 3D, walls are behind all bodies.
        if D == 2 {
            liquid::draw(&looks, canvas);
        }
        scenery::draw_bounds(world, canvas);
        if sight.view.guides {
            guides::draw(world, canvas);
        }
        walls::draw(world, canvas);
        if D > 2 {
            liquid::draw(&looks, canvas);
        }
        if !canvas.shot.still {
            sprites::draw_trails(&looks, canvas);
        }
        canvas.frame.blend = Blend::Normal;
        links::draw_blobs(&looks, canvas);
        links::draw(&looks, canvas);
        sprites::draw(&looks, canvas);
        canvas.frame.blend = Blend::Normal;
        links::draw_ties(world, canvas);
        if canvas.shot.still {
            sprites::draw_headings(&looks, canvas);
        }
        if sight.view.labels {
            lettering::draw_labels(&looks, canvas);
        }
        legend::draw(&looks, canvas);
    }
}

/// A point of either dimension as a point in 3D.
#[inline(always)]
pub(crate) fn lift<const D: usize>(point: Vector<D>) -> [f32; 3] {
    [point[0], point[1], if D > 2 { point[D - 1] } else { 0.0 }]
}

#[inline]
pub(crate) fn paint(color: impel::Color) -> Color {
    color.to_array().into()
}

/// A number to about three figures, as a label.
fn figure(number: f64) -> String {
    let rounded: f64 = format!("{number:.2e}").parse().unwrap_or(number);
    match number.abs() {
        0.0 | 1e-4..1e2 => format!("{}", rounded + 0.0),
        1e2..1e7 => format!("{number:.0}"),
        _ => format!("{rounded:e}"),
    }
}
