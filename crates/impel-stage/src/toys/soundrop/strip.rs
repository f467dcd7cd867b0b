//! Lays out the controls under the board: in one row, or in three on an upright phone.

use super::controls::Control;
use super::{Point, Soundrop};

/// The least height of a row, in points, that a finger can hit.
const FINGER: f32 = 44.0;
/// One row is too cramped to read in a canvas narrower than this, in points.
const NARROW: f32 = 640.0;

/// One control's share of the strip.
pub(super) struct Cell<'a> {
    pub control: Control,
    pub value: &'a str,
    pub corners: [Point; 2],
}

impl Soundrop {
    /// How many rows there are, and the height of each in the world.
    fn rows(&self) -> (usize, f32) {
        let board = self.board.size();
        let wrapped = self.canvas.filter(|canvas| {
            let spare = canvas.y() - canvas.x() * board.y() / board.x();
            canvas.x() < NARROW && spare >= 3.0 * FINGER
        });
        match wrapped {
            _ if !self.settings.controls => (0, 0.0),
            Some(canvas) => (3, FINGER * board.x() / canvas.x()),
            None => (1, board.x() / 20.0),
        }
    }

    /// The lowest corner of the strip, which is the board's when it is hidden.
    pub(super) fn foot(&self) -> Point {
        let (rows, height) = self.rows();
        self.board.min - Point::new([0.0, rows as f32 * height])
    }

    pub(super) fn cells(&self) -> Vec<Cell<'_>> {
        let (rows, height) = self.rows();
        let row_of = |control| match control {
            _ if rows == 1 => 0,
            Control::Gravity | Control::Drops | Control::Bounce => 0,
            Control::Scale | Control::Instrument => 1,
            _ => 2,
        };
        let weight = |control: Control| if control.is_button() { 1.0 } else { 2.0 };
        let mut cells = Vec::new();
        for row in 0..rows {
            let shown = self.controls.iter().filter(|(control, _)| row_of(*control) == row);
            let unit = self.board.size().x() / shown.clone().map(|it| weight(it.0)).sum::<f32>();
            let mut corner = self.board.min - Point::new([0.0, (row + 1) as f32 * height]);
            for &(control, ref value) in shown {
                let width = unit * weight(control);
                let corners = [corner, corner + Point::new([width, height])];
                cells.push(Cell { control, value, corners });
                corner += Point::new([width, 0.0]);
            }
        }
        cells
    }

    /// The control at a point, and whether the point is on the side that turns it up.
    pub(super) fn control_at(&self, at: Point) -> Option<(Control, bool)> {
        self.cells().into_iter().find_map(|Cell { control, corners: [min, max], .. }| {
            let is_inside = (0..2).all(|axis| (min[axis]..max[axis]).contains(&at[axis]));
            is_inside.then_some((control, at.x() - min.x() > (max - min).x() / 3.0))
        })
    }
}
