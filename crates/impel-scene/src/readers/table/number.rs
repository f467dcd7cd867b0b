//! Numbers in cells: decimal points or commas, grouped thousands, typographic signs.

use impel::params::Choice;

use super::{Row, Table};
use crate::Error;

/// What divides a number's whole part from its fraction.
#[derive(Choice, Clone, Copy, Debug, PartialEq)]
pub(crate) enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl Table<'_> {
    /// The mark that the numbers in `columns` use, going by the first that can be read only one
    /// way. Semicolons between cells imply commas.
    pub fn decimal_mark(&self, columns: &[usize]) -> Option<DecimalMark> {
        let mut rows = self.rows();
        let mut any_comma = false;
        while let Some(row) = rows.next() {
            for cell in columns.iter().map(|&column| row.cell(column)) {
                match (read(cell, DecimalMark::Point), read(cell, DecimalMark::Comma)) {
                    (Some(_), None) => return Some(DecimalMark::Point),
                    (None, Some(_)) => return Some(DecimalMark::Comma),
                    (point, _) => any_comma |= point.is_some() && cell.contains(','),
                }
            }
        }
        match (any_comma, self.delimiter) {
            (false, _) => Some(DecimalMark::Point),
            (true, b';') => Some(DecimalMark::Comma),
            (true, _) => None,
        }
    }

    /// The number in a cell, or `None` if the cell is blank or marks a missing value.
    pub fn number(
        &self,
        row: &Row,
        column: usize,
        mark: Option<DecimalMark>,
    ) -> Result<Option<f32>, Error> {
        let cell = row.cell(column);
        let refuse = |problem: &str| {
            let heading = self.header.cell(column);
            let place = if is_number(heading) {
                String::new()
            } else {
                format!(" in the column `{heading}`")
            };
            self.error(row, column, format!("`{cell}`{place} {problem}"))
        };
        let (point, comma) = (|| read(cell, DecimalMark::Point), || read(cell, DecimalMark::Comma));
        let number = match mark {
            Some(DecimalMark::Point) => point().or_else(comma),
            Some(DecimalMark::Comma) => comma().or_else(point),
            None if cell.contains(',') && point().is_some() => {
                return Err(refuse("may have a decimal comma or grouped thousands")
                    .with_help("give the spawn `decimal = \"comma\"` or `decimal = \"point\"`"));
            }
            None => point(),
        };
        const MISSING: [&str; 9] = ["", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none"];
        match number {
            Some(number) if number.is_finite() => Ok(Some(number)),
            Some(_) => Err(refuse("is too large")),
            None if MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell)) => Ok(None),
            None => Err(refuse("is not a number")),
        }
    }
}

pub(super) fn is_number(cell: &str) -> bool {
    read(cell, DecimalMark::Point).or_else(|| read(cell, DecimalMark::Comma)).is_some()
}

fn read(cell: &str, mark: DecimalMark) -> Option<f32> {
    let is_plain = |byte: u8| byte.is_ascii_digit() || b"+-eE.".contains(&byte);
    if mark == DecimalMark::Point && cell.bytes().all(is_plain) && !cell.ends_with('-') {
        return cell.parse().ok();
    }
    // East Asian keyboards type full-width digits and signs.
    let narrow = |c: char| match c {
        '\u{FF01}'..='\u{FF5E}' => char::from((c as u32 - 0xFEE0) as u8),
        _ => c,
    };
    let cell: String = cell.trim_start_matches('\'').chars().map(narrow).collect();
    let cell = cell.replace(['\u{2212}', '\u{2013}'], "-");
    let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let (sign, size) = match bracketed.or(cell.strip_prefix('-')).or(cell.strip_suffix('-')) {
        Some(size) => ('-', size),
        None => ('+', cell.strip_prefix('+').unwrap_or(&cell)),
    };
    let (decimal, grouping) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (digits, exponent) = size.split_once(['e', 'E']).unwrap_or((size, "0"));
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<&str> =
        whole.split(|c: char| c == grouping || c.is_whitespace() || "'’".contains(c)).collect();
    let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    let grouped = groups.len() == 1 || leads && groups[1..].iter().all(|group| group.len() == 3);
    let whole = groups.concat();
    let all_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    (grouped && all_digits).then(|| format!("{sign}{whole}.{fraction}e{exponent}").parse().ok())?
}
