//! How large a scene may be.

use impel::limits;

/// The largest scene that a [`Loader`](crate::Loader) accepts.
///
/// The defaults are the format's own limits. A host may lower them, and cannot raise them.
///
/// [`Loader`](crate::Loader) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) bodies: usize,
    pub(crate) springs: usize,
    pub(crate) wall_segments: usize,
    pub(crate) forces: usize,
    pub(crate) file_bytes: usize,
}

impl Limits {
    pub(crate) const FORMAT: Self = Self {
        bodies: limits::BODIES,
        springs: limits::SPRINGS,
        wall_segments: limits::WALL_SEGMENTS,
        forces: limits::FORCES,
        file_bytes: 1 << 30,
    };

    /// Lowers the most bodies, from 10 million.
    #[must_use]
    pub fn bodies(self, most: usize) -> Self {
        Self { bodies: most.min(Self::FORMAT.bodies), ..self }
    }

    /// Lowers the most springs and bends together, from 50 million.
    #[must_use]
    pub fn springs(self, most: usize) -> Self {
        Self { springs: most.min(Self::FORMAT.springs), ..self }
    }

    /// Lowers the most wall segments, from 1 million.
    #[must_use]
    pub fn wall_segments(self, most: usize) -> Self {
        Self { wall_segments: most.min(Self::FORMAT.wall_segments), ..self }
    }

    /// Lowers the most forces, from 10,000.
    #[must_use]
    pub fn forces(self, most: usize) -> Self {
        Self { forces: most.min(Self::FORMAT.forces), ..self }
    }

    /// Lowers the size of the largest input file, from 1 GiB.
    #[must_use]
    pub fn file_bytes(self, most: usize) -> Self {
        Self { file_bytes: most.min(Self::FORMAT.file_bytes), ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::FORMAT
    }
}
