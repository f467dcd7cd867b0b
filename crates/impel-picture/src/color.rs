//! Colours: mixing, contrast and names.

use std::fmt;
use std::sync::LazyLock;

use bytemuck::NoUninit;

/// The least contrast that WCAG level AA allows for text.
pub const TEXT_CONTRAST: f32 = 4.5;
/// The least contrast that WCAG level AA allows for a shape that carries meaning.
pub const SHAPE_CONTRAST: f32 = 3.0;

/// The light that each value of a channel stands for.
static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|part| match part as f32 / 255.0 {
        low if low <= 0.04045 => low / 12.92,
        high => libm::powf((high + 0.055) / 1.055, 2.4),
    })
});

/// An sRGB colour whose alpha is not premultiplied. Colours are blended as stored, as SVG does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, NoUninit)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity: 0 is clear.
    pub a: u8,
}

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0x000000);
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// The opaque colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self { r, g, b, a: 255 }
    }

    /// Red, green, blue and alpha.
    #[inline]
    pub const fn to_array(self) -> [u8; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// The same colour with its opacity multiplied by `opacity`, from 0 to 1.
    #[inline]
    #[must_use]
    pub fn faded(self, opacity: f32) -> Self {
        Self { a: (f32::from(self.a) * opacity.clamp(0.0, 1.0) + 0.5) as u8, ..self }
    }

    /// The colour `share` of the way to `other`, from 0 to 1.
    #[inline]
    #[must_use]
    pub fn mix(self, other: Self, share: f32) -> Self {
        let share = (share.clamp(0.0, 1.0) * 256.0 + 0.5) as u32;
        let (from, to) = (self.to_array(), other.to_array());
        let part = |i: usize| (u32::from(from[i]) * (256 - share) + u32::from(to[i]) * share) >> 8;
        Self::from([0, 1, 2, 3].map(|i| part(i) as u8))
    }

    /// The colour `share` of the way along a ramp of at least two, from 0 to 1.
    #[inline]
    pub fn along(ramp: &[Self], share: f32) -> Self {
        let place = share.clamp(0.0, 1.0) * (ramp.len() - 1) as f32;
        let below = (place as usize).min(ramp.len() - 2);
        ramp[below].mix(ramp[below + 1], place - below as f32)
    }

    /// What this colour looks like on an opaque `backdrop`.
    #[must_use]
    pub fn over(self, backdrop: Self) -> Self {
        backdrop.mix(Self { a: 255, ..self }, f32::from(self.a) / 255.0)
    }

    /// The WCAG 2 contrast ratio of this colour on an opaque `background`, from 1 to 21.
    pub fn contrast(self, background: Self) -> f32 {
        let shown = self.over(background);
        let (a, b) = (shown.luminance() + 0.05, background.luminance() + 0.05);
        if a > b { a / b } else { b / a }
    }

    /// This colour, mixed as far into `background` as leaves it a contrast of `least`. One that
    /// has less to start with stays as it is.
    #[must_use]
    pub fn faintest(self, background: Self, least: f32) -> Self {
        let mixed = |share| Self { a: self.a, ..self.mix(background, share) };
        let halve = |share: f32, step: f32| {
            if mixed(share + step).contrast(background) >= least { share + step } else { share }
        };
        mixed([0.5, 0.25, 0.125, 0.0625, 0.03125].into_iter().fold(0.0, halve))
    }

    fn luminance(self) -> f32 {
        let [r, g, b] = [self.r, self.g, self.b].map(|part| LINEAR[usize::from(part)]);
        0.2126 * r + 0.7152 * g + 0.0722 * b
    }

    /// A plain word for it, such as "orange", for alt text.
    pub fn word(self) -> &'static str {
        let [r, g, b, _] = self.to_array().map(f32::from);
        let (high, low) = (r.max(g).max(b), r.min(g).min(b));
        let chroma = high - low;
        if chroma < 48.0 {
            return match high as u8 {
                0..=70 => "black",
                71..=220 => "grey",
                _ => "white",
            };
        }
        let sixths = match high {
            _ if high == r => (g - b) / chroma + 6.0,
            _ if high == g => (b - r) / chroma + 2.0,
            _ => (r - g) / chroma + 4.0,
        };
        match (sixths * 60.0) as u32 % 360 {
            15..=65 if high < 165.0 => "brown",
            15..=37 => "orange",
            38..=65 => "yellow",
            66..=159 => "green",
            160..=192 => "teal",
            193..=244 => "blue",
            245..=299 => "purple",
            300..=342 => "pink",
            _ => "red",
        }
    }
}

impl From<[u8; 4]> for Color {
    #[inline]
    fn from([r, g, b, a]: [u8; 4]) -> Self {
        Self { r, g, b, a }
    }
}

/// `#rrggbb`, or `#rrggbbaa` when it is not opaque.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.r, self.g, self.b)?;
        if self.a < 255 { write!(f, "{:02x}", self.a) } else { Ok(()) }
    }
}
