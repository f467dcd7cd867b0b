//! Curves to chords.

use usvg::tiny_skia_path::{PathSegment, Point};

use super::Outline;

type Xy = [f64; 2];

/// How much of the page a backdrop covers at least. It may be a pixel off, or have round corners.
const BACKDROP_SHARE: f64 = 0.97;

/// One stroke of the pen: where it starts, and the three further control points of each cubic.
struct Contour {
    start: Xy,
    curves: Vec<[Xy; 3]>,
    closed: bool,
    /// Whether it is the whole of a shape that has a fill and no stroke.
    is_plain_fill: bool,
    is_filled: bool,
}

impl Contour {
    /// Whether it covers nearly all of the box from `low` to `high`.
    fn covers(&self, low: Xy, high: Xy) -> bool {
        let ends = self.curves.iter().map(|curve| curve[2]).chain([self.start]);
        let corners: Vec<Xy> =
            ends.map(|end| [0, 1].map(|axis| end[axis].clamp(low[axis], high[axis]))).collect();
        // The shoelace formula.
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let area = edges.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>().abs() / 2.0;
        area >= BACKDROP_SHARE * (high[0] - low[0]) * (high[1] - low[1])
    }
}

/// Every visible contour of a drawing, with its transforms applied.
pub(super) struct Shapes {
    contours: Vec<Contour>,
    origin: Xy,
    close_fills: bool,
}

impl Shapes {
    /// With `close_fills`, a shape that has a fill and no stroke is closed, as it looks.
    pub fn collect(root: &usvg::Group, origin: Xy, close_fills: bool) -> Self {
        let mut shapes = Self { contours: Vec::new(), origin, close_fills };
        shapes.group(root);
        shapes
    }

    /// Leaves out the plain fills that cover a page of `size` behind everything else.
    pub fn drop_backdrops(&mut self, size: Xy) {
        let far = [0, 1].map(|axis| self.origin[axis] + size[axis]);
        let is_backdrop =
            |contour: &Contour| contour.is_plain_fill && contour.covers(self.origin, far);
        let first_drawn = self.contours.iter().position(|contour| !is_backdrop(contour));
        self.contours.drain(..first_drawn.unwrap_or(0));
    }

    fn group(&mut self, group: &usvg::Group) {
        if group.opacity().get() == 0.0 {
            return;
        }
        for node in group.children() {
            match node {
                usvg::Node::Group(group) => self.group(group),
                usvg::Node::Path(path) if shows(path) => self.path(path),
                _ => {}
            }
        }
    }

    fn path(&mut self, path: &usvg::Path) {
        let (matrix, origin) = (path.abs_transform(), self.origin);
        let place = |point: Point| {
            let along = |x: f32, y: f32, shift: f32| {
                f64::from(x) * f64::from(point.x)
                    + f64::from(y) * f64::from(point.y)
                    + f64::from(shift)
            };
            let (x, y) =
                (along(matrix.sx, matrix.kx, matrix.tx), along(matrix.ky, matrix.sy, matrix.ty));
            [x + origin[0], y + origin[1]]
        };
        let closed = self.close_fills && path.stroke().is_none();
        let starts =
            path.data().segments().filter(|segment| matches!(segment, PathSegment::MoveTo(_)));
        let is_stroked = path.stroke().is_some_and(|stroke| stroke.opacity().get() > 0.0);
        let is_plain_fill = self.close_fills && !is_stroked && starts.count() == 1;
        let is_filled = (self.close_fills || !is_stroked)
            && path.fill().is_some_and(|fill| fill.opacity().get() > 0.0);
        for segment in path.data().segments() {
            if let PathSegment::MoveTo(to) = segment {
                self.contours.push(Contour {
                    start: place(to),
                    curves: Vec::new(),
                    closed,
                    is_plain_fill,
                    is_filled,
                });
            }
            let Some(contour) = self.contours.last_mut() else { continue };
            let from = contour.curves.last().map_or(contour.start, |curve| curve[2]);
            let mut cubic = |a, b, to| contour.curves.push([a, b, to]);
            match segment {
                PathSegment::MoveTo(_) => {}
                PathSegment::LineTo(to) => {
                    let to = place(to);
                    cubic(mix(from, to, 1.0 / 3.0), mix(from, to, 2.0 / 3.0), to);
                }
                PathSegment::QuadTo(control, to) => {
                    let (control, to) = (place(control), place(to));
                    cubic(mix(from, control, 2.0 / 3.0), mix(to, control, 2.0 / 3.0), to);
                }
                PathSegment::CubicTo(a, b, to) => cubic(place(a), place(b), place(to)),
                PathSegment::Close => contour.closed = true,
            }
        }
    }

    /// The diagonal of the box round every control point.
    pub fn diagonal(&self) -> f64 {
        let (mut low, mut high) = ([f64::MAX; 2], [f64::MIN; 2]);
        for contour in &self.contours {
            for point in contour.curves.iter().flatten().chain([&contour.start]) {
                low = [low[0].min(point[0]), low[1].min(point[1])];
                high = [high[0].max(point[0]), high[1].max(point[1])];
            }
        }
        distance(low, high)
    }

    /// Polylines within `tolerance` of the contours, or `None` past `most_segments`.
    pub fn outlines(&self, tolerance: f64, most_segments: usize) -> Option<Vec<Outline>> {
        let mut room = most_segments;
        let mut outlines = Vec::new();
        for contour in &self.contours {
            let (mut points, mut from) = (vec![contour.start], contour.start);
            for &[a, b, to] in &contour.curves {
                // Wang's bound: n equal steps stray at most 3/4 of the largest second
                // difference of the control points, over n².
                let bend = 2.0 * distance(mix(from, b, 0.5), a).max(distance(mix(a, to, 0.5), b));
                let steps = ((0.75 * bend / tolerance).sqrt().ceil() as usize).max(1);
                room = room.checked_sub(steps)?;
                points.extend((1..steps).map(|step| {
                    let t = step as f64 / steps as f64;
                    let middle = mix(a, b, t);
                    mix(mix(mix(from, a, t), middle, t), mix(middle, mix(b, to, t), t), t)
                }));
                points.push(to);
                from = to;
            }
            points.dedup();
            // Editors round their numbers, so ends that were drawn together may miss slightly.
            let meets = points.len() > 3 && distance(contour.start, from) <= tolerance / 2.0;
            if meets {
                points.pop();
            }
            if points.len() > 1 {
                let closed = (contour.closed || meets) && points.len() > 2;
                outlines.push(Outline {
                    points,
                    closed,
                    is_filled: contour.is_filled && (closed || self.close_fills),
                });
            }
        }
        Some(outlines)
    }
}

/// Icon sets pad their drawings with an unpainted or transparent square.
fn shows(path: &usvg::Path) -> bool {
    let opacities =
        [path.fill().map(usvg::Fill::opacity), path.stroke().map(usvg::Stroke::opacity)];
    path.is_visible() && opacities.into_iter().flatten().any(|opacity| opacity.get() > 0.0)
}

fn mix(a: Xy, b: Xy, t: f64) -> Xy {
    [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t]
}

fn distance(a: Xy, b: Xy) -> f64 {
    libm::hypot(b[0] - a[0], b[1] - a[1])
}
