//! Sets of colours that go together, and that can be read on their background.

use crate::Color;

/// The colours of a scene. On `background`, `ink` and `muted` have a contrast of at least 4.5 and
/// the rest at least 3, which is WCAG level AA for text and for shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    /// What lies behind everything.
    pub background: Color,
    /// Text, walls and fixed bodies.
    pub ink: Color,
    /// Lesser text, bounds, guides and springs at rest.
    pub muted: Color,
    /// Targets, and what is selected.
    pub accent: Color,
    /// A spring that is longer than its rest length.
    pub stretched: Color,
    /// A spring that is shorter than its rest length.
    pub compressed: Color,
    /// One colour for each group, in order.
    pub series: [Color; 8],
    /// From slow to fast.
    pub ramp: [Color; 5],
}

const fn all<const N: usize>(hex: [u32; N]) -> [Color; N] {
    let mut colors = [Color::BLACK; N];
    let mut i = 0;
    while i < N {
        colors[i] = Color::hex(hex[i]);
        i += 1;
    }
    colors
}

impl Palette {
    /// Bright colours on a blue-black ground.
    pub const NIGHT: Self = Self {
        background: Color::hex(0x0d1220),
        ink: Color::hex(0xe9edf6),
        muted: Color::hex(0x808ba3),
        accent: Color::hex(0xffd166),
        stretched: Color::hex(0xff8f4d),
        compressed: Color::hex(0x4db8ff),
        series: all([
            0x56d6e0, 0xff9d5c, 0xb79bff, 0x8ce07a, 0xff7eb3, 0xffd95e, 0x6ea8ff, 0xff6b6b,
        ]),
        ramp: all([0x6a5cf0, 0x3f9cf5, 0x45dcd0, 0xb8f07a, 0xffe98a]),
    };

    /// Dark inks on off-white, for print and for slides.
    pub const PAPER: Self = Self {
        background: Color::hex(0xfaf7f0),
        ink: Color::hex(0x1f2430),
        muted: Color::hex(0x686e7a),
        accent: Color::hex(0xb3256b),
        stretched: Color::hex(0xc9500a),
        compressed: Color::hex(0x1565c0),
        series: all([
            0x0b7f8c, 0xc9500a, 0x6f47c9, 0x3a8226, 0xc22e7a, 0x946c00, 0x1f63c7, 0xc62f2f,
        ]),
        ramp: all([0x283593, 0x0b7f9c, 0x3d8c40, 0xc06c00, 0xc2203c]),
    };

    /// Warm colours on a plum-black ground.
    pub const EMBER: Self = Self {
        background: Color::hex(0x170d16),
        ink: Color::hex(0xfbeee4),
        muted: Color::hex(0x9c8490),
        accent: Color::hex(0x6fe3d6),
        stretched: Color::hex(0xffb347),
        compressed: Color::hex(0x8fa8ff),
        series: all([
            0xffa94d, 0xff6b9a, 0xffe08a, 0xc79bff, 0xff6a55, 0x6fe3d6, 0xb5e07a, 0x8fb4ff,
        ]),
        ramp: all([0x9048d0, 0xdb4a9a, 0xff7a59, 0xffbb4d, 0xfff3c4]),
    };

    /// Silhouettes on an evening sky.
    pub const DUSK: Self = Self {
        background: Color::hex(0xf6cfae),
        ink: Color::hex(0x241a30),
        muted: Color::hex(0x694f5c),
        accent: Color::hex(0xad1f4f),
        stretched: Color::hex(0xab3a08),
        compressed: Color::hex(0x1c56a8),
        series: all([
            0x241a30, 0xad1f4f, 0x0c6470, 0x5e35a8, 0x35661f, 0xab3a08, 0x1c56a8, 0x70500a,
        ]),
        ramp: all([0x1c1838, 0x42246b, 0x762a78, 0xa52555, 0xb53510]),
    };

    /// Every palette.
    pub const ALL: [Self; 4] = [Self::NIGHT, Self::PAPER, Self::EMBER, Self::DUSK];

    /// The colour of the group numbered `index`. The series repeats.
    #[inline]
    pub fn nth(&self, index: usize) -> Color {
        self.series[index % self.series.len()]
    }

    /// The colour `share` of the way along the ramp, from 0 to 1.
    #[inline]
    pub fn along_ramp(&self, share: f32) -> Color {
        Color::along(&self.ramp, share)
    }
}
