//! Counts, text and values as bytes. Numbers are little-endian.

use crate::params::Value;
use crate::{Error, ErrorKind, Result, limits};

// The byte that opens each form of value.
const FALSE: u8 = 0;
const TRUE: u8 = 1;
const INTEGER: u8 = 2;
const NUMBER: u8 = 3;
const TEXT: u8 = 4;
const LIST: u8 = 5;
const TABLE: u8 = 6;

/// The error for bytes that no release writes.
#[cold]
pub(super) fn damaged(why: &str) -> Error {
    Error::invalid(format!("this snapshot is damaged: {why}"))
}

/// The error for a table or column that a later release may write.
#[cold]
pub(super) fn unknown(what: &str, name: &str) -> Error {
    let message =
        format!("this snapshot has a {what} called {name:?}, which this impel cannot read");
    Error::new(ErrorKind::UnknownKey, message)
        .with_help("if a later release wrote it, update impel")
}

fn put_count(out: &mut Vec<u8>, count: usize) {
    out.extend_from_slice(&(count as u32).to_le_bytes());
}

pub(super) fn put_text(out: &mut Vec<u8>, text: &str) {
    put_count(out, text.len());
    out.extend_from_slice(text.as_bytes());
}

pub(super) fn put_word(out: &mut Vec<u8>, word: u64) {
    out.extend_from_slice(&word.to_le_bytes());
}

pub(super) fn put_chunk(out: &mut Vec<u8>, bytes: &[u8]) {
    put_word(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

pub(super) fn put_value(out: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Bool(flag) => out.push(if *flag { TRUE } else { FALSE }),
        Value::Integer(whole) => {
            out.push(INTEGER);
            put_word(out, whole.cast_unsigned());
        }
        Value::Number(number) => {
            out.push(NUMBER);
            put_word(out, number.to_bits());
        }
        Value::Text(text) => {
            out.push(TEXT);
            put_text(out, text);
        }
        Value::List(items) => {
            out.push(LIST);
            put_count(out, items.len());
            items.iter().for_each(|item| put_value(out, item));
        }
        Value::Table(entries) => {
            out.push(TABLE);
            put_count(out, entries.len());
            for (key, item) in entries {
                put_text(out, key);
                put_value(out, item);
            }
        }
    }
}

/// The bytes that are still to be read. No count in them is trusted, so nothing is reserved by one.
pub(super) struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| damaged("a part of it ends too soon"))
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    /// A number that is `width` bytes wide.
    fn whole(&mut self, width: usize) -> Result<u64> {
        Ok(self.take(width)?.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    }

    fn count(&mut self) -> Result<usize> {
        Ok(self.whole(4)? as usize)
    }

    /// A word that counts something. One that is too large for this machine fails every later check.
    pub fn length(&mut self) -> Result<usize> {
        Ok(self.whole(8)?.try_into().unwrap_or(usize::MAX))
    }

    pub fn chunk(&mut self) -> Result<&'a [u8]> {
        let length = self.length()?;
        self.take(length)
    }

    pub fn text(&mut self) -> Result<&'a str> {
        let length = self.count()?;
        str::from_utf8(self.take(length)?).map_err(|_| damaged("some text is not UTF-8"))
    }

    /// A value that is inside `depth` others.
    pub fn value(&mut self, depth: usize) -> Result<Value> {
        if depth > limits::NESTING {
            return Err(damaged("a value is nested too deeply"));
        }
        Ok(match self.byte()? {
            FALSE => Value::Bool(false),
            TRUE => Value::Bool(true),
            INTEGER => Value::Integer(self.whole(8)?.cast_signed()),
            NUMBER => Value::Number(f64::from_bits(self.whole(8)?)),
            TEXT => self.text()?.into(),
            LIST => {
                let mut items = Vec::new();
                for _ in 0..self.count()? {
                    items.push(self.value(depth + 1)?);
                }
                Value::List(items)
            }
            TABLE => {
                let mut entries = Vec::new();
                for _ in 0..self.count()? {
                    entries.push((self.text()?.to_owned(), self.value(depth + 1)?));
                }
                Value::Table(entries)
            }
            _ => return Err(damaged("a value is of no known form")),
        })
    }
}
