//! Depth in 3D, shown by fading. The back of a scene still meets WCAG level AA.

use std::cell::Cell;

use impel_picture::{Color, SHAPE_CONTRAST};

pub(super) struct Haze {
    background: Color,
    /// The last colour asked for, and the faintest that it may be. Colours come in long runs.
    last: Cell<(Color, Color)>,
}

impl Haze {
    pub fn new(background: Color) -> Self {
        Self { background, last: Cell::new((background, background)) }
    }

    /// `color` as it looks at `depth`, from -1 at the front of the scene to 1 at its back.
    #[inline(always)]
    pub fn over(&self, color: Color, depth: f32) -> Color {
        if self.last.get().0 != color {
            self.last.set((color, color.faintest(self.background, SHAPE_CONTRAST)));
        }
        color.mix(self.last.get().1, 0.1 + 1.3 * depth)
    }
}
