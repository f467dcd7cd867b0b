//! Tables as spreadsheets save them: any delimiter, title lines, blank rows, notes below.

mod number;
mod row;

use std::ops::Range;

pub(crate) use number::DecimalMark;
pub(crate) use row::Row;
use row::Rows;

use super::DataFile;
use crate::{Error, Warning};

/// In order of preference. A space is the last resort, because names hold spaces.
const DELIMITERS: [u8; 5] = [b'\t', b';', b',', b'|', b' '];
/// How many rows from the top are searched for the header.
const HEADER_ROWS: usize = 200;

/// A table whose delimiter and header have been found.
pub(crate) struct Table<'a> {
    pub file: DataFile<'a>,
    pub header: Row,
    /// Whether a row may be longer than the header.
    is_ragged: bool,
    delimiter: u8,
}

impl<'a> Table<'a> {
    /// Takes for the header the first row that has the most of `names`, or if no row has any,
    /// the first that is as wide as the table.
    pub fn find(file: DataFile<'a>, names: &[&str]) -> Result<Self, Error> {
        let mut best: Option<((usize, bool, usize), Self)> = None;
        for delimiter in DELIMITERS {
            let top = top_rows(file.text, delimiter);
            let named = |row: &Row| names.iter().filter(|name| row.column(name).is_some()).count();
            let (width, agreeing) = usual_width(&top);
            // A data frame leaves the heading of its index blank.
            let is_wide = |row: &&Row| {
                let blank_index = row.cell(0).is_empty() && row.cells.len() == width;
                row.filled().count() + usize::from(blank_index) >= width && !row.is_comment()
            };
            // A title may hold a column's name as a word, so words count only in a real header.
            let may_head =
                |row: &&Row| delimiter != b' ' || is_wide(row) || row.unmarked().len() == width;
            let by_name = top.iter().rev().filter(may_head);
            let by_name = by_name.max_by_key(|row| named(row)).filter(|row| named(row) > 0);
            let printed =
                printed_header(file.text, &top, width).filter(|_| b" \t".contains(&delimiter));
            let Some(header) = printed.as_ref().or(by_name).or(top.iter().find(is_wide)) else {
                continue;
            };
            let divides = width > 1 && delimiter != b' ';
            let score = (named(header), divides, if width > 1 { agreeing } else { 0 });
            if best.as_ref().is_none_or(|(known, _)| score > *known) {
                let mut header = header.clone();
                if delimiter == b' ' && printed.is_none() {
                    header.cells = header.unmarked();
                }
                best = Some((score, Self { file, header, is_ragged: false, delimiter }));
            }
        }
        best.map(|(_, table)| table).ok_or_else(|| file.error(0..0, "the table is empty"))
    }

    /// Rows of any length, with the first as the header, divided in the first way that `suits` it.
    pub fn ragged(file: DataFile<'a>, suits: impl Fn(&Row) -> bool) -> Option<Self> {
        DELIMITERS.into_iter().rev().find_map(|delimiter| {
            let header =
                top_rows(file.text, delimiter).into_iter().find(|row| !row.is_comment())?;
            suits(&header).then_some(Self { file, header, is_ragged: true, delimiter })
        })
    }

    /// A table of numbers, and the columns that hold them. Its first row of numbers stands as the header.
    /// The first column is of labels if it has no number at all, or counts the rows under a blank corner.
    pub fn of_numbers(file: DataFile<'a>) -> Result<(Self, Range<usize>), Error> {
        let divided = |delimiter: u8| {
            let top = top_rows(file.text, delimiter);
            let width = usual_width(&top).0;
            // A row with a bad cell is still data, so that it is refused and not passed over.
            let is_data = |row: &&Row| {
                let numbers = row.cells().filter(|cell| number::is_number(cell)).count();
                !row.is_comment() && numbers > 0 && 2 * numbers >= width.max(row.filled().count())
            };
            let mut rows = Vec::from_iter(top.iter().filter(is_data));
            let is_blank = |row: &Row| row.cell(0).is_empty();
            let below = &rows[usize::from(is_blank(rows.first()?))..];
            let has_corner = top
                .iter()
                .take_while(|row| Some(row.start) != below.first().map(|row| row.start))
                .last()
                .is_some_and(is_blank);
            let counts_from = |first: usize| {
                below.iter().zip(first..).all(|(row, count)| row.cell(0).parse() == Ok(count))
            };
            let has_labels = below.iter().all(|row| !number::is_number(row.cell(0)))
                || has_corner && (counts_from(0) || counts_from(1));
            if has_labels && below.iter().any(|row| !is_blank(row)) {
                rows = below.to_vec();
            }
            let header = rows[0].clone();
            let columns = usize::from(has_labels)..header.filled().last()? + 1;
            (!columns.is_empty())
                .then_some((Self { file, header, is_ragged: true, delimiter }, columns))
        };
        let mut ways = DELIMITERS.into_iter().filter_map(divided);
        // A delimiter that the file lacks gives one column.
        let found = ways.clone().find(|(_, columns)| columns.len() > 1).or_else(|| ways.next());
        found.ok_or_else(|| file.error(0..0, "the table has no row of numbers"))
    }

    /// Calls `visit` with the header, and then each row below it that is not a comment.
    pub fn each_row_from_header(
        &self,
        mut visit: impl FnMut(&Row) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut rows = Rows::new(self.file.text, self.header.start, self.delimiter);
        while let Some(row) = rows.next() {
            if !row.is_comment() && !row.is_note() {
                visit(row)?;
            }
        }
        Ok(())
    }

    pub fn delimiter(&self) -> char {
        self.delimiter.into()
    }

    /// Whether the first column counts the rows, as a data frame's index does.
    pub fn is_indexed(&self) -> bool {
        self.rows().next().is_some_and(|row| matches!(row.cell(0), "0" | "1"))
    }

    /// The first rows below the header that are not comments.
    pub fn first_rows(&self, most: usize) -> Vec<Row> {
        let mut rows = self.rows();
        let all = std::iter::from_fn(|| rows.next().cloned());
        all.filter(|row| !row.is_comment()).take(most).collect()
    }

    /// The column headed `name`. Two such columns are an error.
    pub fn column(&self, name: &str) -> Result<Option<usize>, Error> {
        match self.header.columns(name)[..] {
            [_, second, ..] => Err(self
                .error(&self.header, second, format!("two columns are headed `{name}`"))
                .with_help("rename one of them")),
            ref columns => Ok(columns.first().copied()),
        }
    }

    /// The column that `fields` names, which must be there.
    pub fn required_column(&self, name: &str) -> Result<usize, Error> {
        self.column(name)?.ok_or_else(|| {
            self.row_error(&self.header, format!("the table has no column `{name}`"))
                .with_help_if(crate::error::suggest(name, self.header.cells()))
        })
    }

    /// Calls `visit` with each row of data below the header, and warns of the first note and
    /// the first row of totals.
    pub fn each_row(
        &self,
        warnings: &mut Vec<Warning>,
        mut visit: impl FnMut(&Row) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let width = self.header.cells.len();
        let (mut first_note, mut first_totals) = (None, None);
        let mut rows = self.rows();
        while let Some(row) = rows.next() {
            if row.is_comment() || row.is_rule() || row.cells().eq(self.header.cells()) {
                continue;
            }
            self.check_quotes(row)?;
            if row.is_totals() {
                first_totals.get_or_insert_with(|| row.clone());
            } else if width > 1 && row.is_note() {
                first_note.get_or_insert_with(|| row.clone());
            } else if !self.is_ragged && row.filled().any(|column| column >= width) {
                let message = format!("this row has more cells than the header's {width}");
                let help =
                    format!("put a cell that holds a `{}` in quotes", self.delimiter as char);
                return Err(self.row_error(row, message).with_help(help));
            } else {
                visit(row)?;
            }
        }
        let skipped = "rows that hold only a sentence, like this one, were passed over";
        warnings.extend(first_note.map(|row| self.row_error(&row, skipped).into()));
        warnings.extend(first_totals.map(|row| {
            let error = self.row_error(&row, "this row was taken for totals, and passed over");
            error.with_help("if it is data, give it another name").into()
        }));
        Ok(())
    }

    /// A quote that is never closed swallows the rest of the file into one cell.
    fn check_quotes(&self, row: &Row) -> Result<(), Error> {
        let last = row.cells.iter().next_back().unwrap_or("");
        let tail = last.rsplit('"').next().unwrap_or(last);
        if tail.contains('\n') && self.file.text.ends_with(tail) {
            return Err(self.row_error(row, "a quote in this row is never closed"));
        }
        Ok(())
    }

    fn rows(&self) -> Rows<'a> {
        let mut rows = Rows::new(self.file.text, self.header.start, self.delimiter);
        rows.next();
        rows
    }

    /// An error that points at one cell.
    pub fn error(&self, row: &Row, column: usize, message: impl std::fmt::Display) -> Error {
        let text = self.file.text;
        let mut cell = row.start..row.start;
        for content in row.cells.iter().take(column + 1) {
            let from = cell.end;
            let start = text[from..].find(content).map_or(from, |offset| from + offset);
            cell = start..text.floor_char_boundary(start + content.len());
        }
        self.file.error(cell, message)
    }

    pub fn row_error(&self, row: &Row, message: impl std::fmt::Display) -> Error {
        self.file.error(row.start..self.file.text.len(), message)
    }
}

/// pandas prints a data frame, and R writes one, with no heading over the index. The header is then
/// indented or quoted, and one cell short. Returns it with a blank for that cell.
fn printed_header(text: &str, top: &[Row], width: usize) -> Option<Row> {
    let (header, rows) = top.split_first()?;
    let has_index =
        rows.iter().all(|row| row.cells.len() == width && row.cell(0).parse::<u64>().is_ok());
    let has_words = header.cells().all(|cell| cell.parse::<f64>().is_err());
    let is_short = header.filled().count() + 1 == width && header.cells.len() < width;
    (text[header.start..].starts_with([' ', '"']) && is_short && has_words && has_index).then(
        || Row { cells: [""].into_iter().chain(&header.cells).collect(), start: header.start },
    )
}

fn top_rows(text: &str, delimiter: u8) -> Vec<Row> {
    let mut rows = Rows::new(&text[..text.floor_char_boundary(1 << 20)], 0, delimiter);
    let all = std::iter::from_fn(|| rows.next().cloned());
    all.filter(|row| !row.cell(0).starts_with("sep=")).take(HEADER_ROWS).collect()
}

/// The commonest number of filled cells in a row, and how many rows have it.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let data = rows.iter().filter(|row| !row.is_comment() && !row.is_note());
    let widths: Vec<usize> = data.map(|row| row.filled().count()).collect();
    let votes = widths.iter().map(|&width| (width, widths.iter().filter(|&&w| w == width).count()));
    votes.max_by_key(|&(width, votes)| (votes, width)).unwrap_or((1, 0))
}
