//! A rectangle of numbers, from a table or from the brightness of a picture.

use impel::limits::GRID_CELLS;

use super::DataFile;
use super::table::Table;
use crate::Error;

/// Row by row, from the top left. There is at least one.
pub(crate) struct Levels {
    pub columns: usize,
    pub numbers: Vec<f32>,
}

impl Levels {
    /// The level for each cell of a grid that it is stretched over, from the bottom left. Where the cells are
    /// coarser than its own, each takes a mean, so that a thin line is not lost.
    pub fn cells(&self, counts: [usize; 2]) -> Vec<f32> {
        let own = [self.columns, self.numbers.len() / self.columns];
        let samples = [0, 1].map(|axis| own[axis].div_ceil(counts[axis]));
        let shares = |axis: usize, cell: usize| {
            let all = (counts[axis] * samples[axis]) as f64;
            (0..samples[axis])
                .map(move |sample| ((cell * samples[axis] + sample) as f64 + 0.5) / all)
        };
        let mean = |cell: usize| {
            let row =
                |up| shares(0, cell % counts[0]).map(|across| self.at(across, up)).sum::<f64>();
            (shares(1, cell / counts[0]).map(row).sum::<f64>() / (samples[0] * samples[1]) as f64)
                as f32
        };
        (0..counts[0] * counts[1]).map(mean).collect()
    }

    /// The level at shares of the way across from the left, and up from the bottom. Each number stands at
    /// the middle of its own part of the rectangle.
    fn at(&self, across: f64, up: f64) -> f64 {
        let between = |share: f64, count: usize| {
            let along = (share * count as f64 - 0.5).clamp(0.0, (count - 1) as f64);
            // Rounding must not blur a table that has a number for each cell.
            let along = if (along - along.round()).abs() < 1e-9 { along.round() } else { along };
            [(along.floor() as usize, 1.0 - along.fract()), (along.ceil() as usize, along.fract())]
        };
        let mut sum = 0.0;
        for (row, height) in between(1.0 - up, self.numbers.len() / self.columns) {
            for (column, width) in between(across, self.columns) {
                sum += height * width * f64::from(self.numbers[row * self.columns + column]);
            }
        }
        sum
    }
}

fn too_large() -> Error {
    Error::new(format!("this has more than the {GRID_CELLS} cells that grids are limited to"))
}

/// A table of numbers. Lines of words above it, and a column of labels beside it, are passed over.
pub(crate) fn read_table(file: DataFile<'_>) -> Result<Levels, Error> {
    let (table, columns) = Table::of_numbers(file)?;
    let mark = table.decimal_mark(&Vec::from_iter(columns.clone()));
    let mut numbers = Vec::new();
    table.each_row_from_header(|row| {
        if row.filled().any(|column| column >= columns.end) {
            return Err(table.row_error(row, "this row has more numbers than the first"));
        }
        for column in columns.clone() {
            let missing = || {
                table.error(row, column, "a number is missing here").with_help("write 0 for none")
            };
            numbers.push(table.number(row, column, mark)?.ok_or_else(missing)?);
        }
        if numbers.len() > GRID_CELLS { Err(too_large()) } else { Ok(()) }
    })?;
    Ok(Levels { columns: columns.len(), numbers })
}

/// From 0 for black or clear, to 1 for white.
#[cfg(feature = "png")]
pub(crate) fn read_picture(name: &str, bytes: &[u8]) -> Result<Levels, Error> {
    /// How bright red, green and blue look, by ITU-R BT.709.
    const LUMA: [f32; 3] = [0.2126, 0.7152, 0.0722];
    let unreadable = |error: png::DecodingError| {
        Error::new(format!("cannot read `{name}` as a PNG picture: {error}"))
            .with_help("save it as PNG")
    };
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (columns, rows) = reader.info().size();
    if u64::from(columns) * u64::from(rows) > GRID_CELLS as u64 {
        return Err(too_large());
    }
    let mut samples = vec![0; reader.output_buffer_size().ok_or_else(too_large)?];
    let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
    let depth = if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
    let level = |pixel: &[u8]| {
        // The one byte of a shallow sample, twice, is the same share of 65,535.
        let part = |at: usize| {
            f32::from(u16::from_be_bytes([pixel[at * depth], pixel[at * depth + depth - 1]]))
                / 65_535.0
        };
        let parts = pixel.len() / depth;
        let brightness =
            if parts < 3 { part(0) } else { (0..3).map(|at| LUMA[at] * part(at)).sum() };
        brightness * if parts.is_multiple_of(2) { part(parts - 1) } else { 1.0 }
    };
    let pixels = samples[..frame.buffer_size()].chunks_exact(depth * frame.color_type.samples());
    Ok(Levels { columns: frame.width as usize, numbers: pixels.map(level).collect() })
}

#[cfg(not(feature = "png"))]
pub(crate) fn read_picture(_: &str, _: &[u8]) -> Result<Levels, Error> {
    Err(Error::new("this build of impel cannot read pictures")
        .with_help("give the rows of numbers as `table`, or spell them out with `impel run SCENE --steps 0 --save FILE`"))
}
