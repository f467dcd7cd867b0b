//! Grids: as an image in 2D, and in 3D as a cloud of soft spots.

use impel::params::Params;
use impel::{Error, GridView, World};
use impel_picture::{Color, Image, Mark};

use super::shading::{Ramp, Span};
use super::{Canvas, View, lift};

/// A finer grid is drawn from every second cell, or third, and so on.
const MOST_PIXELS: usize = 1 << 21;
const MOST_SPOTS: usize = 1 << 16;

/// How a grid is drawn.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(constructor = unchecked)]
pub(super) struct GridLook {
    /// The grid's name.
    #[param(no_builder)]
    name: String,
    /// Its colours, from the low end to the high; by default, from clear to a colour of the palette.
    #[param(no_builder)]
    ramp: Option<Ramp>,
    /// The values at the ends of the ramp. Without it, they follow the cells.
    #[param(no_builder)]
    range: Option<Span>,
}

impl GridLook {
    pub fn check_names<const D: usize>(
        &self,
        world: &World<D>,
    ) -> Result<(), (&'static str, Error)> {
        let unknown = || {
            Error::invalid(format!("no grid is called `{}`", self.name))
                .suggesting(&self.name, world.grids().map(GridView::name))
        };
        world.grid(&self.name).map(drop).ok_or_else(|| ("name", unknown()))
    }
}

pub(super) fn draw<const D: usize>(view: &View, world: &World<D>, canvas: &mut Canvas<'_>) {
    let all = Vec::from_iter(world.grids().map(|grid| GridLook::unchecked(grid.name())));
    for (number, look) in view.grid.as_ref().unwrap_or(&all).iter().enumerate() {
        let Some(grid) = world.grid(&look.name) else { continue };
        // From the far end of the series, and faint, so that bodies stand out on it.
        let own = canvas.palette.nth(6 + number);
        let plain = [own.faded(0.0), own.faded(0.35), own.faded(0.5), own.faded(0.6)];
        let ramp = look.ramp.as_ref().map_or(&plain[..], |ramp| &ramp.0);
        let span = look.range.unwrap_or_else(|| usual_span(grid.cells()));
        let color = |cell: usize| Color::along(ramp, span.share(grid.cells()[cell].into()));
        if D == 2 { draw_flat(grid, &color, canvas) } else { draw_solid(grid, &color, canvas) }
    }
}

/// A source is a spike, which would leave all else dark. So the top is at most a few times the r.m.s.
fn usual_span(cells: &[f32]) -> Span {
    let Span([least, most]) = Span::of(cells.iter().map(|&cell| cell.into()));
    let low = least.min(0.0);
    let squares: f64 =
        cells.iter().map(|&cell| (f64::from(cell) - low) * (f64::from(cell) - low)).sum();
    let high = most.min(low + 4.0 * (squares / cells.len() as f64).sqrt());
    Span([low, if high > low { high } else { low + 1.0 }])
}

fn draw_flat<const D: usize>(
    grid: GridView<'_, D>,
    color: &dyn Fn(usize) -> Color,
    canvas: &mut Canvas<'_>,
) {
    let ([columns, rows], (min, max)) = ([0, 1].map(|axis| grid.counts()[axis]), grid.corners());
    let corners = [[min.x(), max.y()], [max.x(), min.y()]].map(|corner| canvas.pixel(corner));
    // A picture that is turned on end has x pointing up, and y to the left.
    let is_on_end = canvas.lens.is_on_end();
    let (corners, [across, down]) = match is_on_end {
        true => ([[corners[0][0], corners[1][1]], [corners[1][0], corners[0][1]]], [rows, columns]),
        false => (corners, [columns, rows]),
    };
    let cell = |right: usize, below: usize| match is_on_end {
        true => (rows - 1 - right) * columns + columns - 1 - below,
        false => (rows - 1 - below) * columns + right,
    };
    // The least that every GPU takes along a side.
    let stride =
        (grid.cells().len().div_ceil(MOST_PIXELS).isqrt()).max(across.max(down).div_ceil(2048));
    let places = (0..down)
        .step_by(stride)
        .flat_map(|below| (0..across).step_by(stride).map(move |right| cell(right, below)));
    canvas.frame.image(Image {
        corners,
        columns: across.div_ceil(stride),
        pixels: places.map(color).collect(),
    });
}

fn draw_solid<const D: usize>(
    grid: GridView<'_, D>,
    color: &dyn Fn(usize) -> Color,
    canvas: &mut Canvas<'_>,
) {
    let (counts, (min, max)) = (grid.counts(), grid.corners());
    let stride = (1..)
        .find(|stride| {
            counts.iter().map(|count| count.div_ceil(*stride)).product::<usize>() <= MOST_SPOTS
        })
        .unwrap_or(1);
    let side = (max.x() - min.x()) / counts[0] as f32 * stride as f32;
    // A line of sight passes many spots, and together they should be about as opaque as one cell.
    let thinning = (4.0 * stride as f32 / counts[0] as f32).min(1.0);
    for cell in 0..grid.cells().len() {
        let place: [usize; D] = std::array::from_fn(|axis| {
            cell / counts[..axis].iter().product::<usize>() % counts[axis]
        });
        if place.iter().any(|along| along % stride > 0) {
            continue;
        }
        let at = impel::Vector::<D>::from_fn(|axis| {
            min[axis] + (max[axis] - min[axis]) * (place[axis] as f32 + 0.5) / counts[axis] as f32
        });
        let color = color(cell).faded(thinning);
        if let Some(seen) = canvas.lens.see(lift(at)).filter(|_| color.a > 0) {
            canvas.frame.mark(Mark::glow(seen.pixel, 1.8 * side * seen.scale, color));
        }
    }
}
