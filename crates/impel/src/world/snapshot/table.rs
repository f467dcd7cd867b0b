//! Tables: named columns of cells, and the values that their rows refer to.
//!
//! Like rows pack into almost nothing, so a few bytes could ask for gigabytes of bodies. To rule that
//! out, a table's cells must have a byte for each row, and more for a row that copies a large value.
//! The writer pads the rare table that falls short.

use std::collections::BTreeMap;

use super::bytes::{Input, damaged, put_chunk, put_text, put_value, put_word, unknown};
use super::cells::{BLOCK, Cells};
use crate::Result;
use crate::params::{ParamType, Value};

/// The column in which a row has the number of its value.
const VALUE: &str = "value";

/// A row pays a byte for each this many bytes of its value. It is about the memory of a body or a spring.
const VALUE_BYTES_FOR_A_BYTE: usize = 256;

/// Writes a table, unless `fill` gives it no rows.
pub(super) fn write_table(out: &mut Vec<u8>, name: &str, fill: &mut dyn FnMut(&mut TableWriter)) {
    let start = out.len();
    put_text(out, name);
    let counts = out.len();
    // Room for the number of rows and the length of the cells.
    (0..2).for_each(|_| put_word(out, 0));
    let cells = out.len();

    let mut table = TableWriter { out: std::mem::take(out), ..TableWriter::default() };
    fill(&mut table);
    table.end_block();
    *out = table.out;
    if table.rows == 0 {
        return out.truncate(start);
    }
    let length = (out.len() - cells).max(table.rows + table.paid_for_values);
    out.resize(cells + length, 0);
    let words = [table.rows, length].map(|count| (count as u64).to_le_bytes());
    out[counts..cells].copy_from_slice(words.as_flattened());
    put_chunk(out, &table.values);
}

#[derive(Default)]
pub(super) struct TableWriter {
    out: Vec<u8>,
    cells: Cells,
    rows: usize,
    values: Vec<u8>,
    /// What a row pays for each value, and what all the rows have paid.
    prices: Vec<usize>,
    paid_for_values: usize,
    /// The number of the value for each key, and the last that was looked up.
    kinds: BTreeMap<Vec<u8>, usize>,
    last_key: Vec<u8>,
    last_kind: Option<usize>,
}

impl TableWriter {
    /// Starts a row that has only cells.
    #[inline]
    pub fn row(&mut self) -> &mut Cells {
        if self.rows.is_multiple_of(BLOCK) {
            self.end_block();
        }
        self.cells.go_to(self.rows);
        self.rows += 1;
        &mut self.cells
    }

    /// Starts a row that has a value of its own.
    pub fn row_with(&mut self, value: &Value) -> &mut Cells {
        let number = self.add_value(value);
        self.row_with_number(number)
    }

    /// Starts a row that shares its value with all that have the same `key`. Only the first is described.
    pub fn row_of_kind(&mut self, key: &[u8], describe: &dyn Fn() -> Value) -> &mut Cells {
        if let Some(number) = self.last_kind.filter(|_| self.last_key == key) {
            return self.row_with_number(number);
        }
        let number = self.kinds.get(key).copied().unwrap_or_else(|| {
            self.kinds.insert(key.to_vec(), self.prices.len());
            self.add_value(&describe())
        });
        key.clone_into(&mut self.last_key);
        self.last_kind = Some(number);
        self.row_with_number(number)
    }

    #[inline]
    fn row_with_number(&mut self, number: usize) -> &mut Cells {
        self.paid_for_values += self.prices[number];
        let cells = self.row();
        cells.cell(VALUE, &mut (number as u64));
        cells
    }

    fn add_value(&mut self, value: &Value) -> usize {
        let start = self.values.len();
        put_value(&mut self.values, value);
        self.prices.push((self.values.len() - start) / VALUE_BYTES_FOR_A_BYTE);
        self.prices.len() - 1
    }

    fn end_block(&mut self) {
        if self.rows <= BLOCK && self.rows > 0 {
            self.out.push(self.cells.names.len() as u8);
            self.cells.names.iter().for_each(|name| put_text(&mut self.out, name));
        }
        self.cells.pack(&mut self.out);
    }
}

#[derive(Clone, Copy, Default)]
struct Table<'a> {
    name: &'a str,
    rows: usize,
    cells: &'a [u8],
    values: &'a [u8],
}

impl Table<'_> {
    /// Gives each value to `keep`, and returns what a row pays for each.
    fn read_values(self, keep: &mut dyn FnMut(Value) -> Result<()>) -> Result<Vec<usize>> {
        let mut input = Input(self.values);
        let mut prices = Vec::new();
        while !input.0.is_empty() {
            let before = input.0.len();
            let kept = input.value(0).and_then(&mut *keep);
            kept.map_err(|error| error.at(prices.len()).at("values").at(self.name))?;
            prices.push((before - input.0.len()) / VALUE_BYTES_FOR_A_BYTE);
        }
        Ok(prices)
    }

    /// Gives `each` the cells of every row. With `prices`, it also gives the number of the row's value.
    fn read_rows(
        self,
        prices: Option<&[usize]>,
        each: &mut dyn FnMut(&mut Cells, usize) -> Result<()>,
    ) -> Result<()> {
        let mut input = Input(self.cells);
        let mut names = Vec::new();
        for _ in 0..if self.rows == 0 { 0 } else { input.byte()? } {
            names.push(input.text()?.to_owned());
        }
        let mut cells = Cells::reading(names);
        let mut unspent = self.cells.len() - self.rows;
        let mut read_row = |row: usize| {
            if row.is_multiple_of(BLOCK) {
                cells.unpack(&mut input, BLOCK.min(self.rows - row))?;
            }
            cells.go_to(row);
            let mut number = 0_u32;
            if let Some(prices) = prices {
                cells.cell(VALUE, &mut number);
                let rest =
                    prices.get(number as usize).and_then(|&price| unspent.checked_sub(price));
                unspent = rest.ok_or_else(|| damaged("a row's value is missing or too large"))?;
            }
            each(&mut cells, number as usize)?;
            let unread = if row == 0 { cells.unread() } else { None };
            unread.map_or(Ok(()), |name| Err(unknown("column", name)))
        };
        for row in 0..self.rows {
            read_row(row).map_err(|error| error.at(row).at(self.name))?;
        }
        if input.0.iter().any(|&padding| padding != 0) {
            return Err(damaged("a table has more cells than rows").at(self.name));
        }
        Ok(())
    }
}

/// The tables of a snapshot that have not been read yet. One that it lacks has no rows.
#[derive(Clone)]
pub(super) struct Tables<'a>(Vec<Table<'a>>);

impl<'a> Tables<'a> {
    pub fn read(mut input: Input<'a>) -> Result<Self> {
        let mut tables = Vec::new();
        while !input.0.is_empty() {
            let name = input.text()?;
            let rows = input.length()?;
            let cells = input.chunk()?;
            if rows > cells.len() {
                return Err(damaged("a table has more rows than cells"));
            }
            tables.push(Table { name, rows, cells, values: input.chunk()? });
        }
        Ok(Self(tables))
    }

    pub fn rows(&self, name: &str) -> usize {
        self.0.iter().find(|table| table.name == name).map_or(0, |table| table.rows)
    }

    /// Reads a table whose rows have only cells.
    pub fn each_row(
        &mut self,
        name: &str,
        each: &mut dyn FnMut(&mut Cells) -> Result<()>,
    ) -> Result<()> {
        self.take(name).read_rows(None, &mut |cells, _| each(cells))
    }

    /// Reads a table whose rows have values.
    pub fn each_row_with_value(
        &mut self,
        name: &str,
        each: &mut dyn FnMut(&mut Cells, &Value) -> Result<()>,
    ) -> Result<()> {
        self.each_row_with(name, Ok, each)
    }

    /// Reads a table whose rows share their values. Each is made into a `T` only once.
    pub fn each_row_of_kind<T: ParamType>(
        &mut self,
        name: &str,
        each: &mut dyn FnMut(&mut Cells, &T) -> Result<()>,
    ) -> Result<()> {
        self.each_row_with(name, |value| T::read(&value), each)
    }

    fn each_row_with<T>(
        &mut self,
        name: &str,
        convert: fn(Value) -> Result<T>,
        each: &mut dyn FnMut(&mut Cells, &T) -> Result<()>,
    ) -> Result<()> {
        let table = self.take(name);
        let mut values = Vec::new();
        let prices =
            table.read_values(&mut |value| convert(value).map(|value| values.push(value)))?;
        table.read_rows(Some(&prices), &mut |cells, number| each(cells, &values[number]))
    }

    /// Refuses a table that nothing has read, since a world without it would not be the same.
    pub fn check_all_read(&self) -> Result<()> {
        self.0.first().map_or(Ok(()), |table| Err(unknown("table", table.name)))
    }

    fn take(&mut self, name: &str) -> Table<'a> {
        let place = self.0.iter().position(|table| table.name == name);
        place.map_or_else(Table::default, |place| self.0.remove(place))
    }
}
