//! The rows of a table, and the kinds of row that are not data.

use std::borrow::Cow;

use csv::StringRecord;

/// What spreadsheets in several languages put before a row of sums.
const TOTALS: [&str; 9] =
    ["total", "totals", "grandtotal", "sum", "summe", "gesamt", "totale", "totaal", "somme"];

#[derive(Clone, Default)]
pub(crate) struct Row {
    pub(super) cells: StringRecord,
    /// The byte of the file at which it starts.
    pub(super) start: usize,
}

impl Row {
    /// A cell without the padding, quotes and guards that keep it text in a spreadsheet.
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or("");
        let cell = cell.trim_matches(|c: char| c.is_whitespace() || "\u{FEFF}\u{200B}".contains(c));
        let quoted = cell.strip_prefix("=\"").or_else(|| cell.strip_prefix('"'));
        let guarded = cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@']));
        quoted.and_then(|rest| rest.strip_suffix('"')).or(guarded).unwrap_or(cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|column| self.cell(column))
    }

    /// The columns that hold something.
    pub fn filled(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&column| !self.cell(column).is_empty())
    }

    /// The column headed `name`: exactly, or else whatever its case, spacing and unit.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns(name).first().copied()
    }

    pub(super) fn columns(&self, name: &str) -> Vec<usize> {
        let spellings: [fn(&str) -> Cow<'_, str>; 3] =
            [|cell| cell.into(), |cell| plain(cell).into(), |cell| plain(unitless(cell)).into()];
        let matches = spellings.iter().map(|spell| {
            let name = spell(name);
            self.filled().filter(|&column| spell(self.cell(column)) == name).collect::<Vec<_>>()
        });
        matches.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
    }

    pub(super) fn is_comment(&self) -> bool {
        let first = self.cells.get(0).unwrap_or("").trim_start();
        first.strip_prefix(['#', '%']).is_some_and(|rest| {
            rest.is_empty() || rest.starts_with([' ', '#', '%']) || self.filled().count() == 1
        })
    }

    /// Its cells without the `#` that NumPy and gnuplot put before a header.
    pub(super) fn unmarked(&self) -> StringRecord {
        self.cells.iter().skip_while(|&cell| cell == "#" || cell == "%").collect()
    }

    /// A line of dashes under a header, as in Markdown and in a database's printout.
    pub(super) fn is_rule(&self) -> bool {
        self.cells().all(|cell| cell.chars().all(|c| "-=:+| ".contains(c)))
    }

    /// A label such as "Total", and after it nothing but numbers.
    pub(super) fn is_totals(&self) -> bool {
        let mut cells = self.filled().map(|column| self.cell(column));
        let is_label = |cell: &str| {
            !cell.starts_with(|c: char| c.is_ascii_digit() || c == '-')
                && TOTALS.contains(&plain(cell.trim_end_matches(':')).as_str())
        };
        cells.next().is_some_and(is_label)
            && cells.all(|cell| !cell.starts_with(char::is_alphabetic))
    }

    /// A sentence on a row of its own, such as a subheading or a credit.
    pub(super) fn is_note(&self) -> bool {
        let mut filled = self.filled();
        let alone = filled.next().filter(|_| filled.next().is_none()).map(|at| self.cell(at));
        alone.is_some_and(|cell| cell.contains(' ') && cell.contains(char::is_alphabetic))
    }
}

fn plain(heading: &str) -> String {
    let kept = heading.chars().filter(|c| !c.is_whitespace() && !"#_-".contains(*c));
    kept.flat_map(char::to_lowercase).collect()
}

fn unitless(heading: &str) -> &str {
    heading.split(['(', '[']).next().unwrap_or(heading)
}

/// The rows that are not blank, read into one buffer.
pub(super) struct Rows<'a> {
    reader: csv::Reader<&'a [u8]>,
    text: &'a str,
    from: usize,
    spaced: bool,
    row: Row,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, from: usize, delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let reader = builder.from_reader(&text.as_bytes()[from..]);
        Self { reader, text, from, spaced: delimiter == b' ', row: Row::default() }
    }

    pub fn next(&mut self) -> Option<&Row> {
        loop {
            let start = self.from + self.reader.position().byte() as usize;
            // The input is valid text in memory, so reading cannot fail.
            self.reader.read_record(&mut self.row.cells).ok().filter(|&more| more)?;
            let rest = self.text.get(start..)?;
            self.row.start = self.text.len() - rest.trim_start_matches(['\r', '\n']).len();
            if self.spaced {
                self.row.cells = self.row.cells.iter().filter(|cell| !cell.is_empty()).collect();
            }
            if self.row.filled().next().is_some() {
                return Some(&self.row);
            }
        }
    }
}
