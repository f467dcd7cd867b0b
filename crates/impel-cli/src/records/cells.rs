//! What goes in the cells of a CSV file.

use std::io;

use impel_export::Output;

/// A table that is written a cell at a time.
pub struct Csv(csv::Writer<Output>);

impl Csv {
    pub fn new<'a>(out: Output, headings: impl IntoIterator<Item = &'a str>) -> io::Result<Self> {
        // Text with the comment character is quoted. Many spreadsheets divide at a semicolon.
        let mut writer = csv::WriterBuilder::new().comment(Some(b';')).from_writer(out);
        writer.write_record(headings)?;
        Ok(Self(writer))
    }

    pub fn integer(&mut self, number: u64) -> io::Result<()> {
        Ok(self.0.write_field(itoa::Buffer::new().format(number))?)
    }

    pub fn number(&mut self, number: impl zmij::Float) -> io::Result<()> {
        Ok(self.0.write_field(super::shortest(&mut zmij::Buffer::new(), number))?)
    }

    /// A cell that a spreadsheet shows as this text, and never runs as a formula, even if it
    /// divides at tabs.
    pub fn text(&mut self, text: &str) -> io::Result<()> {
        let runs = |part: &str| {
            part.starts_with(['\t', '\r']) || part.trim_start().starts_with(['=', '+', '-', '@'])
        };
        if !text.split_inclusive('\t').any(runs) {
            return Ok(self.0.write_field(text)?);
        }
        let guarded =
            text.split_inclusive('\t').flat_map(|part| [if runs(part) { "'" } else { "" }, part]);
        Ok(self.0.write_field(guarded.collect::<String>())?)
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        Ok(self.0.write_record(None::<&[u8]>)?)
    }

    pub fn output(&self) -> &Output {
        self.0.get_ref()
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    pub fn finish(self) -> io::Result<Output> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
