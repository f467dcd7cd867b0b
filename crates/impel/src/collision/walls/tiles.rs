//! Turns rows of tiles into the outlines of their solid parts.
//!
//! Each side of a solid tile that faces an open one is a step of some outline, with the solid on its
//! left. Steps in a row become one segment, so a wall has no seams for a body to catch on.

use crate::{Error, ErrorKind, Result, Vector, limits};

/// The tiles that are solid. Any other character is open ground.
const SOLID: [char; 5] = ['#', '@', 'O', 'T', 'W'];
/// East, north, west and south, in columns and rows. Each is a left turn from the last.
const WAYS: [[i32; 2]; 4] = [[1, 0], [0, -1], [-1, 0], [0, 1]];

/// A map of solid and open tiles, from which a [`Wall`](crate::Wall) can be made.
///
/// ```
/// use impel::{Tiles, Wall, World2};
///
/// let tiles = Tiles::parse("###\n#..\n###")?;
/// let outlines = tiles.outlines([0.0, 6.0], 2.0)?;
/// // A letter C has eight corners.
/// assert_eq!(outlines[0].len(), 8);
/// World2::new().add_wall(Wall::drawing(outlines).closed(true))?;
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Tiles {
    columns: usize,
    /// Row by row, from the top.
    is_solid: Vec<bool>,
}

impl Tiles {
    /// Reads rows of text, in which `#@OTW` are solid. They may come after the header of a Moving AI
    /// map. Blank lines before and after them do not count.
    ///
    /// The rows must be of one length. But editors add and drop spaces at the ends of lines, so those
    /// do not count, and in a map whose ground is spaces a row may stop short.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut lines = (1..).zip(text.trim_end().lines()).peekable();
        while lines.next_if(|(_, line)| line.is_empty()).is_some() {}
        let size = read_header(&mut lines)?;
        let lines = lines.take(limits::TILES + 1).map(|(number, line)| (number, line.trim_end()));
        let length = |line: &str| line.chars().take(limits::TILES + 1).count();
        let is_spaced = lines.clone().any(|(_, line)| line.contains(' '));
        let mut lengths = lines.clone().map(|(_, line)| length(line).min(limits::TILES));
        let columns = if is_spaced { lengths.max() } else { lengths.next() };
        let columns = size.map(|[columns, _]| columns).or(columns).unwrap_or(0);

        let mut is_solid = Vec::new();
        for (row, (number, line)) in lines.enumerate() {
            let refuse = |message: String| Err(Error::invalid(format!("line {number} {message}")));
            let length = length(line);
            if length > limits::TILES || row == limits::TILES {
                return Err(too_large(number));
            } else if line.contains('\t') {
                return refuse("has a tab, and each tile must be one character".to_owned());
            } else if length > columns || (length < columns && !is_spaced) {
                let other = if size.is_some() {
                    "the header gives a width of"
                } else {
                    "the first row has"
                };
                return refuse(format!("has {length} tiles, but {other} {columns}"));
            } else if size.is_some_and(|[_, rows]| row == rows) {
                return refuse(format!("is past the header's height of {row}"));
            }
            is_solid.extend(line.chars().map(|tile| SOLID.contains(&tile)));
            is_solid.resize((row + 1) * columns, false);
        }
        let tiles = Self { columns, is_solid };
        match (size, tiles.rows()) {
            (Some([_, rows]), found) if found < rows => Err(Error::invalid(format!(
                "the header gives a height of {rows}, but there are {found} rows"
            ))),
            (_, 0) => Err(Error::invalid("there are no rows of tiles")),
            _ => Ok(tiles),
        }
    }

    /// How many tiles wide it is.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// How many tiles high it is.
    pub fn rows(&self) -> usize {
        self.is_solid.len() / self.columns.max(1)
    }

    /// Whether a tile is solid. Rows count from the top, and those off the map are open.
    pub fn is_solid(&self, column: usize, row: usize) -> bool {
        column < self.columns && row < self.rows() && self.is_solid[row * self.columns + column]
    }

    /// The corners of each outline, which is a closed line. The map's top left corner is at `offset`,
    /// and each tile is `scale` wide.
    pub fn outlines(
        &self,
        offset: impl Into<Vector<2>>,
        scale: f64,
    ) -> Result<Vec<Vec<Vector<2>>>> {
        let offset = offset.into();
        let place = |[column, row]: [i32; 2]| {
            let along = |axis: usize, tiles: i32| {
                (f64::from(offset[axis]) + scale * f64::from(tiles)) as f32
            };
            Vector::new([along(0, column), along(1, -row)])
        };
        let mut outlines = Vec::new();
        let mut corners = 0;
        // Every outline has a step east, along the bottom of a solid tile.
        let mut is_traced = vec![false; self.is_solid.len()];
        for at in 0..self.is_solid.len() {
            let start = [(at % self.columns) as i32, (at / self.columns) as i32 + 1];
            if self.is_solid[at] && !is_traced[at] && self.has_step(start, 0) {
                let outline = self.trace(start, &mut is_traced);
                corners += outline.len();
                if corners > limits::WALL_SEGMENTS {
                    let message = format!(
                        "by row {}, its outlines pass the limit of {} wall segments",
                        start[1],
                        limits::WALL_SEGMENTS
                    );
                    return Err(Error::new(ErrorKind::Limit, message));
                }
                outlines.push(outline.into_iter().map(place).collect());
            }
        }
        Ok(outlines)
    }

    /// Whether a step from a corner of the grid has a solid tile on its left, and an open one on its right.
    fn has_step(&self, [column, row]: [i32; 2], way: usize) -> bool {
        /// The tile on the left of each way's step, from that corner. The one on its right is the last's.
        const LEFT: [[i32; 2]; 4] = [[0, -1], [-1, -1], [-1, 0], [0, 0]];
        let is_solid = |[across, down]: [i32; 2]| {
            self.is_solid((column + across) as usize, (row + down) as usize)
        };
        is_solid(LEFT[way]) && !is_solid(LEFT[(way + 3) % 4])
    }

    /// Follows an outline from a step east. Tiles that meet only at a corner are in one outline.
    fn trace(&self, start: [i32; 2], is_traced: &mut [bool]) -> Vec<[i32; 2]> {
        let mut corners = Vec::new();
        let (mut at, mut way) = (start, 0);
        loop {
            if way == 0 {
                is_traced[(at[1] - 1) as usize * self.columns + at[0] as usize] = true;
            }
            at = [at[0] + WAYS[way][0], at[1] + WAYS[way][1]];
            let onward = [way + 3, way, way + 1]
                .map(|way| way % 4)
                .into_iter()
                .find(|&way| self.has_step(at, way));
            let onward = onward.unwrap_or(way);
            if std::mem::replace(&mut way, onward) != onward {
                corners.push(at);
            }
            if (at, way) == (start, 0) {
                return corners;
            }
        }
    }
}

fn too_large(line: usize) -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("line {line} passes the limit of {0} by {0} tiles", limits::TILES),
    )
}

type Lines<'a> =
    std::iter::Peekable<std::iter::Zip<std::ops::RangeFrom<usize>, std::str::Lines<'a>>>;

/// Reads `type`, `height`, `width` and `map`, if the text starts with them. It gives the width and height.
fn read_header(lines: &mut Lines<'_>) -> Result<Option<[usize; 2]>> {
    if lines.next_if(|(_, line)| line.trim_start().starts_with("type ")).is_none() {
        return Ok(None);
    }
    let mut size = [None; 2];
    for (number, line) in lines.by_ref().filter(|(_, line)| !line.trim().is_empty()) {
        let refuse = |message: &str| Err(Error::invalid(format!("line {number} {message}")));
        let mut words = line.split_whitespace();
        let axis = match (words.next(), size) {
            (Some("map"), [Some(columns), Some(rows)]) => return Ok(Some([columns, rows])),
            (Some("width"), _) => 0,
            (Some("height"), _) => 1,
            _ => return refuse("is in a header, which must give `height`, `width` and then `map`"),
        };
        size[axis] = match words.next().and_then(|word| word.parse::<u64>().ok()) {
            Some(count) if count > limits::TILES as u64 => return Err(too_large(number)),
            Some(count @ 1..) => Some(count as usize),
            _ => return refuse("must give a whole number of tiles, from 1"),
        };
    }
    Err(Error::invalid("the header has no line `map`"))
}
