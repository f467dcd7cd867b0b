//! Numbers on a grid over part of a picture, and the lines along which they are zero.

use super::rings::{Point, Ring};

#[derive(Clone)]
pub(super) struct Density {
    /// The pixel of the first node.
    origin: Point,
    /// Pixels from one node to the next.
    cell: f32,
    columns: usize,
    rows: usize,
    /// Row by row. Nothing is ever added to the outermost nodes, so every contour closes.
    pub values: Vec<f32>,
}

impl Density {
    /// Zeros over a box of pixels. Nodes fall on the same pixels whatever the box is, so a surface
    /// holds still while the box changes.
    pub fn new([min, max]: [Point; 2], cell: f32) -> Self {
        let origin = Point::from_fn(|axis| ((min[axis] / cell).floor() - 1.0) * cell);
        let [columns, rows] = [0, 1].map(|axis| ((max[axis] - origin[axis]) / cell) as usize + 3);
        Self { origin, cell, columns, rows, values: vec![0.0; columns * rows] }
    }

    /// Adds a smooth bump that is 1 at a pixel, and 0 from `reach` pixels away.
    #[inline]
    pub fn add(&mut self, pixel: Point, reach: f32) {
        let (at, reach) = ((pixel - self.origin) / self.cell, reach / self.cell);
        let span = |middle: f32, count: usize| {
            let end = ((middle + reach + 1.0) as usize).min(count - 1);
            ((middle - reach + 1.0) as usize).max(1).min(end)..end
        };
        let (columns, steepness) = (span(at.x(), self.columns), 1.0 / (reach * reach));
        let first = columns.start as f32 - at.x();
        for row in span(at.y(), self.rows) {
            let down = row as f32 - at.y();
            let height = 1.0 - down * down * steepness;
            let mut across = first;
            for value in &mut self.values[row * self.columns..][columns.clone()] {
                let left = (height - across * across * steepness).max(0.0);
                *value += left * left;
                across += 1.0;
            }
        }
    }

    /// The rings round where it is above zero, by marching squares. Only a hole's area is negative.
    pub fn contours(&self) -> Vec<Ring> {
        let mut is_traced = vec![false; self.values.len()];
        let mut rings = Vec::new();
        for (before, pair) in self.values.windows(2).enumerate() {
            if pair[1] > 0.0 && pair[0] <= 0.0 && !is_traced[before + 1] {
                rings.push(self.trace(before + 1, &mut is_traced));
            }
        }
        rings
    }

    /// Walks round from a node that is inside, and has one that is outside to its left.
    fn trace(&self, start: usize, is_traced: &mut [bool]) -> Ring {
        const WAYS: [[f32; 2]; 4] = [[-1.0, 0.0], [0.0, -1.0], [1.0, 0.0], [0.0, 1.0]];
        let strides = [-1, -(self.columns as isize), 1, self.columns as isize];
        let beside = |node: usize, way: usize| node.wrapping_add_signed(strides[way]);
        let (mut node, mut out, mut ring) = (start, 0, Ring::new());
        loop {
            is_traced[node] |= out == 0;
            let (inside, outside) = (self.values[node], self.values[beside(node, out)]);
            let place = Point::from([(node % self.columns) as f32, (node / self.columns) as f32]);
            let crossing = place + Point::from(WAYS[out]) * (inside / (inside - outside));
            ring.push(self.origin + crossing * self.cell);

            let onward = (out + 1) % 4;
            let ahead = beside(node, onward);
            (node, out) = if self.values[ahead] <= 0.0 {
                (node, onward)
            } else if self.values[beside(ahead, out)] <= 0.0 {
                (ahead, out)
            } else {
                (beside(ahead, out), (out + 3) % 4)
            };
            if (node, out) == (start, 0) {
                return ring;
            }
        }
    }
}
