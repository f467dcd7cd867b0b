//! Cutting a polygon to the frame, and filling it.

use ab_glyph_rasterizer::{Rasterizer, point};

use crate::MAX_SIDE;

/// The part of a polygon within `margin` of a frame of `size`, found one side at a time
/// (Sutherland-Hodgman).
pub(crate) fn clip(mut points: Vec<[f32; 2]>, size: [u32; 2], margin: f32) -> Vec<[f32; 2]> {
    let [width, height] = size.map(|side| f64::from(side.min(MAX_SIDE)) + f64::from(margin));
    let start = 0.0 - f64::from(margin);
    for (axis, limit, inwards) in
        [(0, start, 1.0), (0, width, -1.0), (1, start, 1.0), (1, height, -1.0)]
    {
        let depth = |corner: [f32; 2]| (f64::from(corner[axis]) - limit) * inwards;
        if points.iter().all(|&corner| depth(corner) >= 0.0) {
            continue;
        }
        let mut kept = Vec::with_capacity(points.len() + 2);
        for (&a, &b) in points.iter().zip(points.iter().cycle().skip(1)) {
            if depth(a) >= 0.0 {
                kept.push(a);
            }
            if (depth(a) >= 0.0) != (depth(b) >= 0.0) {
                let share = depth(a) / (depth(a) - depth(b));
                let (from, to) = (f64::from(a[1 - axis]), f64::from(b[1 - axis]));
                let mut crossing = [limit as f32; 2];
                crossing[1 - axis] = (from * (1.0 - share) + to * share) as f32;
                kept.push(crossing);
            }
        }
        points = kept;
    }
    points
}

/// The ends of each edge of some rings.
pub(crate) fn edges(rings: &[Vec<[f32; 2]>]) -> impl Iterator<Item = (&[f32; 2], &[f32; 2])> {
    rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)))
}

/// Calls `cover` with each pixel of a frame of `size` that a polygon touches, and by how much.
pub(crate) fn paint(
    rings: &[Vec<[f32; 2]>],
    size: [u32; 2],
    mut cover: impl FnMut(usize, usize, f32),
) {
    let rings: Vec<_> = rings.iter().map(|ring| clip(ring.clone(), size, 0.0)).collect();
    let along = |axis: usize| rings.iter().flatten().map(move |corner| corner[axis] as usize);
    let low = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
    // A spare pixel all round keeps rounding inside the buffer.
    let [columns, rows] = [0, 1].map(|axis| along(axis).max().unwrap_or(0) - low[axis] + 3);
    let mut area = Rasterizer::new(columns, rows);
    let place = |[x, y]: [f32; 2]| point(x - low[0] as f32 + 1.0, y - low[1] as f32 + 1.0);
    for (&a, &b) in edges(&rings) {
        area.draw_line(place(a), place(b));
    }
    area.for_each_pixel_2d(|x, y, coverage| {
        if coverage > 0.002 && x > 0 && y > 0 {
            cover(low[0] + x as usize - 1, low[1] + y as usize - 1, coverage.min(1.0));
        }
    });
}
