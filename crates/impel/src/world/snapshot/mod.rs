//! A whole world as bytes. `docs/snapshots.md` gives the format.
//!
//! Everything is stored in tables, which have named columns of numbers. What is not a number is a
//! `Value` that rows refer to. A table or column that a snapshot lacks keeps its default, so one that
//! was stored before a key was added still opens.
//!
//! | module | holds |
//! |---|---|
//! | `bytes`, `cells`, `table` | the format, which knows nothing of worlds |
//! | `contents` | the order of the tables; and settings, walls, emitters and forces |
//! | `bodies`, `links`, `variables`, `carried` | the tables that may have millions of rows |

mod bodies;
mod bytes;
mod carried;
mod cells;
mod contents;
mod links;
mod table;
mod variables;

use std::fmt;

use xxhash_rust::xxh64::xxh64;

use super::World;
use crate::{Error, Registry, Result};
use bytes::{Input, damaged, put_chunk};
use table::Tables;

/// The first byte is in no text, and the last two show whether line ends have been converted.
const SIGNATURE: &[u8; 8] = b"\x89IMPEL\r\n";
/// It rises only if the layout changes. A new table, column or key does not need it to.
const VERSION: u8 = 1;

impl<const D: usize> World<D> {
    /// The whole world as bytes, from which it resumes bit for bit and with every id.
    ///
    /// It is refused if a force is a closure that no [`Registry`] named, or has data in a
    /// `#[param(skip)]` field.
    ///
    /// ```
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let ball = world.add_body(Body::new().velocity([1.0, 0.0]))?;
    /// let bytes = world.snapshot()?;
    ///
    /// let mut copy = World2::from_snapshot(&bytes)?;
    /// world.step()?;
    /// copy.step()?;
    /// assert_eq!(copy.hash(), world.hash());
    /// assert!(copy.body(ball).is_some());
    /// # Ok::<(), impel::Error>(())
    /// ```
    pub fn snapshot(&self) -> Result<Vec<u8>> {
        self.snapshot_with(&[])
    }

    /// As [`snapshot`](Self::snapshot), with bytes of your own under the same checksum.
    /// [`Snapshot::attachment`] gives them back.
    pub fn snapshot_with(&self, attachment: &[u8]) -> Result<Vec<u8>> {
        let mut out = SIGNATURE.to_vec();
        out.extend([VERSION, D as u8]);
        put_chunk(&mut out, attachment);
        contents::save(self, &mut out)?;
        out.extend(checksum(&out));
        Ok(out)
    }

    /// The world of a [`snapshot`](Self::snapshot). For one that has forces of your own, use
    /// [`Snapshot::restore`].
    pub fn from_snapshot(bytes: &[u8]) -> Result<Self> {
        Snapshot::open(bytes)?.restore(&Registry::new())
    }
}

/// The bytes of a [`World::snapshot`], whose checksum is right. It tells what they hold before a
/// world is built from them.
///
/// ```
/// use impel::{Body, Registry, Snapshot, World3};
///
/// let mut world = World3::new();
/// world.add_body(Body::new())?;
/// let bytes = world.snapshot_with(b"level 2")?;
///
/// assert!(Snapshot::has_signature(&bytes));
/// let snapshot = Snapshot::open(&bytes)?;
/// assert_eq!((snapshot.dimensions(), snapshot.body_count()), (3, 1));
/// assert_eq!(snapshot.attachment(), b"level 2");
/// let copy: World3 = snapshot.restore(&Registry::new())?;
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot<'a> {
    dimensions: usize,
    attachment: &'a [u8],
    tables: Tables<'a>,
}

impl<'a> Snapshot<'a> {
    /// Whether some bytes start as a snapshot does. No text does, and the first eight are enough.
    pub fn has_signature(bytes: &[u8]) -> bool {
        bytes.starts_with(SIGNATURE)
    }

    /// Refuses bytes that are not a snapshot, are damaged or cut short, or are in a newer format.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        if !Self::has_signature(bytes) && bytes.starts_with(SIGNATURE.trim_ascii_end()) {
            let message = "this snapshot is damaged: it was cut short, or copied as text";
            return Err(Error::invalid(message).with_help("copy it again, as a binary file"));
        }
        if !Self::has_signature(bytes) {
            return Err(Error::invalid("this is not a snapshot of a world"));
        }
        let sealed = bytes.split_last_chunk().filter(|(sealed, sum)| checksum(sealed) == **sum);
        let Some((sealed, _)) = sealed else {
            let message = "this snapshot is damaged or cut short: its checksum is wrong";
            return Err(Error::invalid(message).with_help("get the whole of it again"));
        };
        let mut input = Input(sealed);
        input.take(SIGNATURE.len())?;
        let version = input.byte()?;
        if version > VERSION {
            let message = format!(
                "this snapshot is in format {version}, and this impel reads up to {VERSION}"
            );
            return Err(Error::invalid(message).with_help("update impel"));
        }
        let dimensions = usize::from(input.byte()?);
        if version == 0 || !(2..=3).contains(&dimensions) {
            return Err(damaged("its header is wrong"));
        }
        let attachment = input.chunk()?;
        Ok(Self { dimensions, attachment, tables: Tables::read(input)? })
    }

    /// Those of its world: 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// What was given to [`World::snapshot_with`]; otherwise empty.
    pub fn attachment(&self) -> &'a [u8] {
        self.attachment
    }

    /// How many bodies it has.
    pub fn body_count(&self) -> usize {
        self.tables.rows(bodies::BODIES)
    }

    /// How many springs, bends and blobs it has in all.
    pub fn link_count(&self) -> usize {
        links::TABLES.into_iter().map(|name| self.tables.rows(name)).sum()
    }

    /// Builds its world, with forces of the kinds in `registry`. Every value is checked, so bytes
    /// from anywhere give a sound world or an error.
    pub fn restore<const D: usize>(&self, registry: &Registry<D>) -> Result<World<D>> {
        if self.dimensions != D {
            let message = format!("this is a snapshot of a {}D world, not {D}D", self.dimensions);
            return Err(Error::invalid(message));
        }
        contents::load(&mut self.tables.clone(), registry)
    }
}

impl fmt::Debug for Snapshot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Snapshot").field("dimensions", &self.dimensions))
            .field("bodies", &self.body_count())
            .finish_non_exhaustive()
    }
}

/// XXH64 is about as fast as memory, and unlike a fast CRC it needs no table for a web page to download.
fn checksum(bytes: &[u8]) -> [u8; 8] {
    xxh64(bytes, 0).to_le_bytes()
}
