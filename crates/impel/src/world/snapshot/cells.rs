//! The numbers of a table, a block of rows at a time.
//!
//! Each cell is a word of 64 bits. A block is stored by column, and a column by byte: first the lowest
//! byte of every row, then the next. A byte that is the same in every row is stored once, or not at all
//! if it is zero. So an `f32` takes four bytes at most, a small count takes one, and a key that all
//! the bodies share takes almost none.

use super::bytes::Input;
use crate::{BodyId, BodyKey, Color, Result, Vector};

/// The rows in a block: few enough that it stays in the processor's cache. It is no power of two,
/// or the cells of one row would all compete for the same part of that cache.
pub(super) const BLOCK: usize = 200;

/// What follows a vector's name in the names of its columns.
const AXES: [&str; 4] = [".x", ".y", ".z", ".w"];

/// The start of a column that the snapshot lacks. It is past the end of any block.
const ABSENT: usize = usize::MAX / 2;

/// Something that fits in a word.
pub(super) trait Cell {
    fn to_word(&self) -> u64;
    fn from_word(word: u64) -> Self;
}

macro_rules! cells {
    ($($Type:ty: |$cell:ident| $to_word:expr, |$word:ident| $from_word:expr;)*) => {$(
        impl Cell for $Type {
            #[inline(always)]
            fn to_word(&self) -> u64 {
                let $cell = self;
                $to_word
            }

            #[inline(always)]
            fn from_word($word: u64) -> Self {
                $from_word
            }
        }
    )*};
}

cells! {
    bool: |flag| (*flag).into(), |word| word != 0;
    u32: |whole| (*whole).into(), |word| word as u32;
    u64: |whole| *whole, |word| word;
    f32: |number| number.to_bits().into(), |word| f32::from_bits(word as u32);
    f64: |number| number.to_bits(), |word| f64::from_bits(word);
    Color: |color| u32::from_le_bytes(color.to_array()).into(), |word| (word as u32).to_le_bytes().into();
    BodyId: |id| id.0, |word| BodyId(word);
    // A link in a world has ids, and never names.
    BodyKey: |key| if let BodyKey::Id(id) = key { id.0 } else { 0 }, |word| BodyId(word).into();
}

/// Zero for none, and otherwise one more than its word.
impl<T: Cell> Cell for Option<T> {
    #[inline(always)]
    fn to_word(&self) -> u64 {
        self.as_ref().map_or(0, |cell| cell.to_word().wrapping_add(1))
    }

    #[inline(always)]
    fn from_word(word: u64) -> Self {
        word.checked_sub(1).map(T::from_word)
    }
}

/// One row of a block. Each method *exchanges* a cell: it stores it if the table is being written,
/// and otherwise sets it to what was stored, if anything was. So one list of calls saves and loads.
///
/// Every row of a table must exchange the same columns in the same order, since only the first row
/// looks at their names.
#[derive(Default)]
pub(super) struct Cells {
    is_reading: bool,
    /// The names of the stored columns.
    pub names: Vec<String>,
    /// A block of words for each of those.
    words: Vec<u64>,
    /// Where in `words` each column starts, in the order that a row exchanges them.
    starts: Vec<usize>,
    /// How many this row has exchanged.
    exchanged: usize,
    /// This row's place in the table, and in its block.
    row: u64,
    place: usize,
}

impl Cells {
    /// For reading a table that has these columns.
    pub fn reading(names: Vec<String>) -> Self {
        Self { is_reading: true, words: vec![0; BLOCK * names.len()], names, ..Self::default() }
    }

    #[inline]
    pub fn go_to(&mut self, row: usize) {
        self.row = row as u64;
        self.place = row % BLOCK;
        self.exchanged = 0;
    }

    #[inline(always)]
    pub fn cell<T: Cell>(&mut self, name: &str, cell: &mut T) {
        *cell = T::from_word(self.word(name, "", cell.to_word()));
    }

    /// An id is stored less its row, so that consecutive ones take no room.
    #[inline]
    pub fn id(&mut self, name: &str, id: &mut u64) {
        *id = self.word(name, "", id.wrapping_sub(self.row)).wrapping_add(self.row);
    }

    #[inline]
    pub fn vector<const N: usize>(&mut self, name: &str, vector: &mut Vector<N>) {
        for axis in 0..N {
            vector[axis] = f32::from_word(self.word(name, AXES[axis], vector[axis].to_word()));
        }
    }

    #[inline]
    pub fn optional_vector<const N: usize>(&mut self, name: &str, vector: &mut Option<Vector<N>>) {
        let old = vector.take();
        for axis in 0..N {
            let word = self.word(name, AXES[axis], old.map(|old| old[axis]).to_word());
            if let Some(part) = Option::from_word(word) {
                vector.get_or_insert_default()[axis] = part;
            }
        }
    }

    #[inline(always)]
    fn word(&mut self, name: &str, axis: &str, word: u64) -> u64 {
        let known = self.starts.get(self.exchanged).copied();
        let start = known.unwrap_or_else(|| self.find_column(name, axis));
        self.exchanged += 1;
        match self.words.get_mut(start + self.place) {
            Some(stored) if self.is_reading => return *stored,
            Some(stored) => *stored = word,
            None => {}
        }
        word
    }

    #[cold]
    #[inline(never)]
    fn find_column(&mut self, name: &str, axis: &str) -> usize {
        let name = name.to_owned() + axis;
        let start = if self.is_reading {
            self.names.iter().position(|own| *own == name).map_or(ABSENT, |column| column * BLOCK)
        } else {
            self.names.push(name);
            self.words.resize(self.names.len() * BLOCK, 0);
            self.words.len() - BLOCK
        };
        self.starts.push(start);
        start
    }

    /// A stored column that no row has asked for.
    pub fn unread(&self) -> Option<&str> {
        let is_unread = |column: &usize| !self.starts.contains(&(column * BLOCK));
        (0..self.names.len()).find(is_unread).map(|column| self.names[column].as_str())
    }

    /// Writes the block as far as this row.
    pub fn pack(&self, out: &mut Vec<u8>) {
        self.words.chunks(BLOCK).for_each(|column| pack_column(&column[..=self.place], out));
    }

    /// Reads a block of this many rows.
    pub fn unpack(&mut self, input: &mut Input<'_>, rows: usize) -> Result<()> {
        self.words
            .chunks_mut(BLOCK)
            .try_for_each(|column| unpack_column(&mut column[..rows], input))
    }
}

/// Two masks open a column. They have a bit for each byte that varies, and for each other that is not zero.
fn pack_column(words: &[u64], out: &mut Vec<u8>) {
    let first = words[0];
    let differences = words.iter().fold(0, |bits, word| bits | (word ^ first));
    let masks = out.len();
    out.extend([0, 0]);
    for byte in 0..8 {
        let byte_of = |word: u64| (word >> (8 * byte)) as u8;
        if byte_of(differences) != 0 {
            out[masks] |= 1 << byte;
            out.extend(words.iter().map(|&word| byte_of(word)));
        } else if byte_of(first) != 0 {
            out[masks + 1] |= 1 << byte;
            out.push(byte_of(first));
        }
    }
}

fn unpack_column(words: &mut [u64], input: &mut Input<'_>) -> Result<()> {
    let varying = input.byte()?;
    let steady = input.byte()?;
    let mut shared = 0;
    words.fill(0);
    for byte in 0..8 {
        let placed = |part: u8| u64::from(part) << (8 * byte);
        if varying & 1 << byte != 0 {
            let parts = input.take(words.len())?;
            words.iter_mut().zip(parts).for_each(|(word, &part)| *word |= placed(part));
        } else if steady & 1 << byte != 0 {
            shared |= placed(input.byte()?);
        }
    }
    words.iter_mut().for_each(|word| *word |= shared);
    Ok(())
}
