//! The lines and sources that the player can take hold of, and the room that they have.

use impel::World2;

use super::Point;
use super::script::Script;

/// Something to take hold of. Lines and sources go by their place in the scene's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Handle {
    Line(usize),
    /// A line, and one of its points.
    End(usize, usize),
    Source(usize),
}

impl Handle {
    pub fn line(self) -> Option<usize> {
        match self {
            Self::Line(line) | Self::End(line, _) => Some(line),
            Self::Source(_) => None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Line {
    /// Its place among the scene's walls.
    pub index: usize,
    pub points: Vec<Point>,
    /// Its own instrument, if it has one.
    pub instrument: Option<String>,
}

#[derive(Clone)]
pub(super) struct Board {
    pub min: Point,
    pub max: Point,
    /// The corners that the scene itself gives it. The canvas may leave room for more.
    pub own: [Point; 2],
    pub lines: Vec<Line>,
    pub sources: Vec<Point>,
}

impl Board {
    /// An empty board with room for all that `world` has, for a scene with no bounds to go by.
    pub fn around(world: &World2) -> Self {
        let walls = world.walls().flat_map(|wall| wall.paths().flatten());
        let points = walls.chain(world.emitters().map(|emitter| emitter.position()));
        let (low, high) = extent(points).unwrap_or_default();
        let size = ((high - low).x() / 16.0).max((high - low).y() / 9.0);
        let half = Point::new([12.0, 6.3]) * if size > 0.0 { size } else { 1.0 };
        let center = (low + high) / 2.0;
        let (min, max) = (center - half, center + half);
        Self { min, max, own: [min, max], lines: Vec::new(), sources: Vec::new() }
    }

    pub fn read(&mut self, script: &Script) {
        if let Some(bounds) = script.bounds() {
            self.own = bounds.region().corners().into();
        }
        (self.lines, self.sources) = (script.lines(), script.sources());
    }

    pub fn size(&self) -> Point {
        self.max - self.min
    }

    /// All the points of the line or source that `handle` is on.
    pub fn points(&self, handle: Handle) -> Option<&[Point]> {
        let line =
            |index| self.lines.iter().find(|line| line.index == index).map(|it| &it.points[..]);
        match handle {
            Handle::Line(index) => line(index),
            Handle::End(index, end) => line(index).filter(|points| end < points.len()),
            Handle::Source(index) => self.sources.get(index..=index),
        }
    }

    /// The middle of what `handle` holds.
    pub fn center(&self, handle: Handle) -> Option<Point> {
        let (low, high) = extent(held(handle, self.points(handle)?).iter().copied())?;
        Some((low + high) / 2.0)
    }

    /// The nearest source or end within `reach` of a point, or else the nearest line.
    pub fn pick(&self, at: Point, reach: f32) -> Option<Handle> {
        let sources = self.sources.iter().enumerate();
        let sources = sources.map(|(index, &source)| (Handle::Source(index), source, 1.5 * reach));
        let ends = self.lines.iter().flat_map(|line| {
            // The middle of even a short line is left for moving all of it.
            let reach = reach.min(length(&line.points) / 3.0);
            let ends = line.points.iter().enumerate();
            ends.map(move |(end, &point)| (Handle::End(line.index, end), point, reach))
        });
        let lines = self.lines.iter().flat_map(|line| {
            let nearest = line.points.windows(2).map(|ends| nearest_on(ends[0], ends[1], at));
            nearest.map(|point| (Handle::Line(line.index), point, reach))
        });
        nearest(sources.chain(ends), at).or_else(|| nearest(lines, at))
    }

    /// The points of a line or source after the part that `handle` holds has moved by `shift`
    /// from `origin`. It stops at the board's edge, and a line cannot shrink to nothing.
    pub fn shifted(&self, handle: Handle, origin: &[Point], shift: Point) -> Option<Vec<Point>> {
        let (low, high) = extent(held(handle, origin).iter().copied())?;
        // What already hangs over the edge may stay there.
        let (least, most) = (self.min - low, self.max - high);
        let shift =
            Point::from_fn(|axis| shift[axis].clamp(least[axis].min(0.0), most[axis].max(0.0)));
        let moved = |(index, &point): (usize, &Point)| match handle {
            Handle::End(_, end) if end != index => point,
            _ => self.round(point + shift),
        };
        let points: Vec<Point> = origin.iter().enumerate().map(moved).collect();
        (!matches!(handle, Handle::End(..)) || self.is_long_enough(&points)).then_some(points)
    }

    pub fn is_long_enough(&self, points: &[Point]) -> bool {
        length(points) >= self.size().length() / 200.0
    }

    pub fn contains(&self, point: Point) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    /// The nearest point on the board that is short to write.
    pub fn snap(&self, point: Point) -> Point {
        self.round(Point::from_fn(|axis| point[axis].clamp(self.min[axis], self.max[axis])))
    }

    /// Keeps the digits that are finer than a pixel out of the scene's text.
    pub fn round(&self, point: Point) -> Point {
        let scale = libm::exp10(4.0 - libm::log10(self.size().length().into()).floor());
        Point::from_fn(|axis| ((f64::from(point[axis]) * scale).round() / scale) as f32)
    }

    /// The radius of a ball where the scene has none to copy.
    pub fn ball_radius(&self) -> f32 {
        self.round(self.size() / 160.0).x()
    }

    /// The place along the top that is furthest from every source.
    pub fn free_spot(&self) -> Point {
        let below_top = 0.1 * self.size().y().min(self.size().x());
        let spots = (1..12).map(|n| {
            self.min + Point::new([n as f32 / 12.0 * self.size().x(), self.size().y() - below_top])
        });
        let room = |spot: &Point| {
            self.sources.iter().map(|&it| (it - *spot).length()).fold(f32::MAX, f32::min)
        };
        spots.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(self.max)
    }
}

fn held(handle: Handle, points: &[Point]) -> &[Point] {
    match handle {
        Handle::End(_, end) => points.get(end..=end).unwrap_or_default(),
        _ => points,
    }
}

fn extent(points: impl Iterator<Item = Point>) -> Option<(Point, Point)> {
    points.map(|point| (point, point)).reduce(|(low, high), (point, _)| {
        (Point::from_fn(|i| low[i].min(point[i])), Point::from_fn(|i| high[i].max(point[i])))
    })
}

fn length(points: &[Point]) -> f32 {
    points.windows(2).map(|ends| (ends[1] - ends[0]).length()).sum()
}

fn nearest_on(from: Point, to: Point, at: Point) -> Point {
    let (direction, length) = (to - from).direction_and_length();
    from + direction * direction.dot(at - from).clamp(0.0, length)
}

/// Of handles that each have a place and a reach, the nearest that reaches `at`.
fn nearest(handles: impl Iterator<Item = (Handle, Point, f32)>, at: Point) -> Option<Handle> {
    let distances = handles.map(|(handle, point, reach)| (handle, (point - at).length(), reach));
    let reached = distances.filter(|(_, distance, reach)| distance <= reach);
    reached.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(handle, ..)| handle)
}
