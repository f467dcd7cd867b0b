//! The grid that a game's author would write: one group's bodies, counted into square cells.
//!
//! It has every advantage that such a grid can have. It is told the size of the arena and of the
//! bodies, it keeps its memory, it knows nothing of wraps or filters, and it leaves results unsorted.

use impel::{BodyId, Vector};

pub(super) struct PlainGrid {
    cell: f32,
    per_cell: f32,
    side: i32,
    /// The radius that all of the bodies have.
    radius: f32,
    unsorted: Vec<(u32, Vector<2>, BodyId)>,
    sorted: Vec<(Vector<2>, BodyId)>,
    /// Where each cell begins in `sorted`, and then where the last one ends.
    starts: Vec<u32>,
}

impl PlainGrid {
    /// For a square arena with a corner at the origin.
    pub fn new(arena: f32, cell: f32, radius: f32) -> Self {
        let side = (arena / cell).ceil() as i32;
        let per_cell = 1.0 / cell;
        Self { cell, per_cell, side, radius, unsorted: vec![], sorted: vec![], starts: vec![] }
    }

    fn column(&self, coordinate: f32) -> i32 {
        ((coordinate * self.per_cell) as i32).max(0).min(self.side - 1)
    }

    pub fn build(&mut self, bodies: impl Iterator<Item = (Vector<2>, BodyId)>) {
        self.unsorted.clear();
        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 1, 0);
        for (at, id) in bodies {
            let cell = self.column(at.y()) * self.side + self.column(at.x());
            self.starts[cell as usize] += 1;
            self.unsorted.push((cell as u32, at, id));
        }
        let mut total = 0;
        for end in &mut self.starts {
            total += *end;
            *end = total;
        }
        self.sorted.resize(self.unsorted.len(), (Vector::ZERO, BodyId::from_number(0)));
        for &(cell, at, id) in &self.unsorted {
            self.starts[cell as usize] -= 1;
            self.sorted[self.starts[cell as usize] as usize] = (at, id);
        }
    }

    /// The bodies in some cells of one row. Cells that are outside the arena have none.
    fn cells(&self, row: i32, first: i32, last: i32) -> &[(Vector<2>, BodyId)] {
        let (first, last) = (first.max(0), last.min(self.side - 1));
        if !(0..self.side).contains(&row) || first > last {
            return &[];
        }
        let start = |column: i32| self.starts[(row * self.side + column) as usize] as usize;
        &self.sorted[start(first)..start(last + 1)]
    }

    pub fn within(&self, center: Vector<2>, radius: f32, mut visit: impl FnMut(BodyId)) {
        let reach = radius + self.radius;
        let (first, last) = (self.column(center.x() - reach), self.column(center.x() + reach));
        for row in self.column(center.y() - reach)..=self.column(center.y() + reach) {
            for &(at, id) in self.cells(row, first, last) {
                if (at - center).length_squared() <= reach * reach {
                    visit(id);
                }
            }
        }
    }

    /// Looks in ever larger rings of cells, until the next cannot hold anything nearer.
    pub fn nearest(&self, point: Vector<2>) -> Option<BodyId> {
        let (x, y) = (self.column(point.x()), self.column(point.y()));
        let (mut least, mut nearest) = (f32::INFINITY, None);
        let inside = |at: f32, column: i32| at - column as f32 * self.cell;
        let [across, up] = [inside(point.x(), x), inside(point.y(), y)];
        let to_edge = across.min(self.cell - across).min(up).min(self.cell - up).max(0.0);
        for ring in 0..self.side {
            let mut scan = |row, first, last| {
                for &(at, id) in self.cells(row, first, last) {
                    let squared = (at - point).length_squared();
                    if squared < least {
                        (least, nearest) = (squared, Some(id));
                    }
                }
            };
            for row in y - ring..=y + ring {
                if (row - y).abs() == ring {
                    scan(row, x - ring, x + ring);
                } else {
                    scan(row, x - ring, x - ring);
                    scan(row, x + ring, x + ring);
                }
            }
            let searched = to_edge + ring as f32 * self.cell;
            if least <= searched * searched {
                break;
            }
        }
        nearest
    }
}
