//! A given number of places, spread evenly over a shape.
//!
//! Places always lie along lines. An area is first hatched with level lines, as far apart as the rows of a
//! triangular lattice of that many places.

use crate::Vector;
use crate::math::{max, min, sort_by};

pub(super) type Line = Vec<Vector<2>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Paint {
    /// The inside of closed lines. One that lies wholly within others is a hole.
    Fill,
    /// All that is within half this width of a line.
    Stroke(f32),
}

/// The distance between the rows of a triangular lattice, for each unit between its points: √3 / 2.
const ROW_SPACING: f32 = 0.866_025_4;
/// Enough rows to tell a shape's area within about 1%.
const TRIAL_ROWS: usize = 200;
/// The most times that hatching may cross the lines, which bounds its time and memory.
const MOST_CROSSINGS: f32 = 4e6;

pub(super) fn spread(lines: &[Line], paint: Paint, count: usize) -> Vec<Vector<2>> {
    along(hatching_for(lines, paint, count).as_deref().unwrap_or(lines), count)
}

/// None, if the shape has no area, or its strokes would be only a place or so wide.
fn hatching_for(lines: &[Line], paint: Paint, count: usize) -> Option<Vec<Line>> {
    let (reach, least_width) = match paint {
        Paint::Fill => (0.0, f32::INFINITY),
        Paint::Stroke(width) => (Some(0.5 * width).filter(|&reach| reach > 0.0)?, width),
    };
    let heights = lines.iter().flatten().map(|point| point.y());
    let bottom = heights.clone().fold(f32::INFINITY, min) - reach;
    let height = heights.fold(f32::NEG_INFINITY, max) + reach - bottom;
    let climb: f32 = segments(lines).map(|[a, b]| (a.y() - b.y()).abs() + 2.0 * reach).sum();
    let most_rows = ((MOST_CROSSINGS * height / climb) as usize).max(1);
    let hatched = |rows: usize| {
        let rows = rows.clamp(1, most_rows);
        let gap = height / rows as f32;
        (hatch(lines, reach, bottom + 0.5 * gap, gap), gap)
    };
    let (trial, gap) = hatched(TRIAL_ROWS);
    let area = trial.iter().map(length).sum::<f64>() * f64::from(gap);
    let row_gap = (area / count as f64 * f64::from(ROW_SPACING)).sqrt() as f32;
    let has_room = row_gap > 0.0 && 1.5 * row_gap < least_width;
    let rows = has_room.then(|| hatched(((height / row_gap).round() as usize).min(count)).0)?;
    (!rows.is_empty()).then_some(rows)
}

/// A line of one point is a segment of no length.
fn segments(lines: &[Line]) -> impl Iterator<Item = [Vector<2>; 2]> {
    lines.iter().flat_map(|line| {
        line.windows(line.len().min(2)).map(|ends| [ends[0], ends[ends.len() - 1]])
    })
}

/// Where a row of the hatching meets a line, or the edge of its stroke.
struct Crossing {
    row: u32,
    x: f32,
    line: usize,
    /// 1 where paint begins, and -1 where it ends.
    change: i32,
}

/// Finds the `change` at each crossing of some closed lines, which are in order along each row. A line is a hole
/// if the fewest others that it is ever inside is an odd number. So shapes that only overlap make none.
fn tell_holes(crossings: &mut [Crossing], lines: usize) {
    let (mut is_inside, mut nesting, mut open) = (vec![false; lines], vec![i32::MAX; lines], 0);
    for Crossing { line, change, .. } in &mut *crossings {
        is_inside[*line] ^= true;
        *change = if is_inside[*line] { 1 } else { -1 };
        nesting[*line] = nesting[*line].min(open.min(open + *change));
        open += *change;
    }
    crossings
        .iter_mut()
        .filter(|crossing| nesting[crossing.line] % 2 == 1)
        .for_each(|crossing| crossing.change *= -1);
}

/// The parts of the level lines at `first`, `first + gap`, … that are within `reach` of some line; or with
/// no reach, inside them.
fn hatch(lines: &[Line], reach: f32, first: f32, gap: f32) -> Vec<Line> {
    let height = |row: u32| first + row as f32 * gap;
    let mut crossings = Vec::new();
    let numbered = lines
        .chunks(1)
        .zip(0..)
        .flat_map(|(line, number)| segments(line).map(move |ends| (ends, number)));
    for ([a, b], line) in numbered {
        let row_at = |y: f32| ((y - first) / gap) as u32;
        for row in
            row_at(min(a.y(), b.y()) - reach)..=row_at(max(a.y(), b.y()) + reach).saturating_add(1)
        {
            if reach == 0.0 {
                crossings.extend(crossing(a, b, height(row)).map(|x| Crossing {
                    row,
                    x,
                    line,
                    change: 0,
                }));
            } else if let Some([left, right]) = chord(a, b, reach, height(row)) {
                crossings.extend([(left, 1), (right, -1)].map(|(x, change)| Crossing {
                    row,
                    x,
                    line,
                    change,
                }));
            }
        }
    }
    sort_by(&mut crossings, |a, b| {
        a.row
            .cmp(&b.row)
            .then(a.x.total_cmp(&b.x))
            .then((b.change, a.line).cmp(&(a.change, b.line)))
    });
    if reach == 0.0 {
        tell_holes(&mut crossings, lines.len());
    }
    let (mut spans, mut depth, mut start) = (Vec::new(), 0, 0.0);
    for Crossing { row, x, change, .. } in crossings {
        if depth <= 0 {
            start = x;
        }
        depth += change;
        if depth <= 0 && x > start {
            spans.push(vec![[start, height(row)].into(), [x, height(row)].into()]);
        }
    }
    spans
}

/// The x at which a segment crosses the height `y`. A corner counts for the segments above it.
fn crossing(a: Vector<2>, b: Vector<2>, y: f32) -> Option<f32> {
    ((a.y() <= y) != (b.y() <= y))
        .then(|| a.x() + (b.x() - a.x()) * ((y - a.y()) / (b.y() - a.y())))
}

/// The least and greatest x, at the height `y`, of all that is within `reach` of a segment.
fn chord(a: Vector<2>, b: Vector<2>, reach: f32, y: f32) -> Option<[f32; 2]> {
    let mut ends = [f32::INFINITY, f32::NEG_INFINITY];
    let mut take = |x: f32| ends = [min(x, ends[0]), max(x, ends[1])];
    let aside = (b - a).direction().perpendicular() * reach;
    for (end, side) in [(a, aside), (b, -aside)] {
        crossing(a + side, b + side, y).into_iter().for_each(&mut take);
        let squared = reach * reach - (y - end.y()) * (y - end.y());
        if squared >= 0.0 {
            take(end.x() - squared.sqrt());
            take(end.x() + squared.sqrt());
        }
    }
    (ends[0] <= ends[1]).then_some(ends)
}

fn length(line: &Line) -> f64 {
    line.windows(2).map(|ends| f64::from((ends[1] - ends[0]).length())).sum()
}

/// Gives each line its share of the places, evenly spaced, with half a space at each end.
fn along(lines: &[Line], count: usize) -> Vec<Vector<2>> {
    let total: f64 = lines.iter().map(length).sum();
    let (mut places, mut covered) = (Vec::with_capacity(count), 0.0);
    for (line, number) in lines.iter().zip(1_u32..) {
        covered += length(line);
        // Lines that are all single points share alike.
        let share =
            if total > 0.0 { covered / total } else { f64::from(number) / lines.len() as f64 };
        let own = ((share * count as f64).round() as usize).saturating_sub(places.len());
        let space = length(line) / own as f64;
        let (mut rest, mut passed) = (&line[..], 0.0);
        for place in 0..own {
            let wanted = (place as f64 + 0.5) * space;
            while rest.len() > 2 && passed + f64::from((rest[1] - rest[0]).length()) < wanted {
                passed += f64::from((rest[1] - rest[0]).length());
                rest = &rest[1..];
            }
            let way = rest.get(1).map_or(Vector::ZERO, |&next| (next - rest[0]).direction());
            places.push(rest[0] + way * (wanted - passed) as f32);
        }
    }
    places
}
