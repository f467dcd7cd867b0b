//! How large a scene may be.

use std::hint::black_box;

use impel::{Error, ErrorKind, limits};

/// The peak memory of loading and stepping a million bodies, and a braced cloth of as many, for
/// each body and each spring.
const BODY_BYTES: u64 = 160;
const LINK_BYTES: u64 = 240;
/// A scene that needs less than this is not worth asking the system about.
const SMALL_BYTES: u64 = 64 << 20;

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
    memory: u64,
}

impl Limits {
    pub(crate) const FORMAT: Self = Self {
        bodies: limits::BODIES,
        springs: limits::SPRINGS,
        wall_segments: limits::WALL_SEGMENTS,
        forces: limits::FORCES,
        file_bytes: 1 << 30,
        memory: u64::MAX,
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

    /// Sets how many bytes a scene's bodies and springs may need, by an estimate. Whatever it is,
    /// a scene is refused if the system will not lend that much.
    #[must_use]
    pub fn memory(self, most: u64) -> Self {
        Self { memory: most, ..self }
    }

    /// Refuses bodies and links that will not fit, since running out of memory ends a program.
    pub(crate) fn admit_memory(self, bodies: usize, links: usize) -> impel::Result<()> {
        let bytes = bodies as u64 * BODY_BYTES + links as u64 * LINK_BYTES;
        // Memory that is never touched costs nothing. The compiler must not leave the request out.
        let is_lent = |bytes| black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok();
        if bytes <= self.memory
            && (bytes < SMALL_BYTES || usize::try_from(bytes).is_ok_and(is_lent))
        {
            return Ok(());
        }
        let message = format!(
            "{bodies} bodies and {links} springs need about {} MiB of memory, and that much is not to be had",
            bytes.div_ceil(1 << 20)
        );
        Err(Error::new(ErrorKind::Limit, message).with_help("make fewer"))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::FORMAT
    }
}
