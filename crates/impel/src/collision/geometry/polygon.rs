//! A shape where it stands, for queries.

use super::{Gap, Piece};
use crate::BodyView;
use crate::bodies::{Outline, segments_meet};
use crate::math::Precise;

#[derive(Clone, Copy)]
pub(crate) struct Polygon<'a, const D: usize> {
    outline: &'a Outline,
    center: Precise<D>,
    sin: f64,
    cos: f64,
}

impl<'a, const D: usize> Polygon<'a, D> {
    /// That of a body with its centre and angle at these, if it is a shape.
    pub fn placed(body: BodyView<'a, D>, center: Precise<D>, angle: f64) -> Option<Self> {
        let outline = body.bodies.outline(body.row)?;
        let (sin, cos) = libm::sincos(angle);
        Some(Self { outline, center, sin, cos })
    }

    #[inline]
    pub fn of(body: BodyView<'a, D>) -> Option<Self> {
        Self::placed(body, body.position().into(), body.angle().into())
    }

    /// The two ends of each edge.
    pub fn edges(self) -> impl Iterator<Item = [Precise<D>; 2]> + Clone {
        let place = move |own: Precise<2>| {
            self.center + (own * self.cos + own.perpendicular() * self.sin).resize()
        };
        self.outline.corners.iter().map(move |corner| [corner.at, corner.next].map(place))
    }

    fn contains(self, point: Precise<D>) -> bool {
        let offset: Precise<2> = (point - self.center).resize();
        self.outline.contains(offset * self.cos - offset.perpendicular() * self.sin)
    }

    /// How a point stands to it.
    pub fn gap(self, point: Precise<D>) -> Gap<D> {
        let gaps = self.edges().map(|[start, end]| Piece::segment(start, end).gap(point));
        let gap = gaps.min_by(|a, b| a.distance.total_cmp(&b.distance)).unwrap_or_default();
        if self.contains(point) {
            Gap { distance: -gap.distance, normal: -gap.normal }
        } else {
            gap
        }
    }

    /// The point of its outline that is nearest to something convex, and how that point stands to it.
    pub fn nearest_to(self, gap: impl Fn(Precise<D>) -> Gap<D>) -> (Precise<D>, Gap<D>) {
        /// Each cuts a third off the stretch of an edge in which the nearest point lies. These reach `f32`'s rounding.
        const CUTS: usize = 40;

        let on_edge = |[start, end]: [Precise<D>; 2]| {
            let at = |share: f64| start + (end - start) * share;
            let (mut low, mut high) = (0.0, 1.0);
            for _ in 0..CUTS {
                let third = (high - low) / 3.0;
                match gap(at(low + third)).distance < gap(at(high - third)).distance {
                    true => high -= third,
                    false => low += third,
                }
            }
            (at(low), gap(at(low)))
        };
        self.edges()
            .map(on_edge)
            .min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
            .unwrap_or_default()
    }

    fn crosses(self, other: Self) -> bool {
        let flat = |edge: [Precise<D>; 2]| edge.map(Precise::resize);
        self.edges().any(|own| other.edges().any(|theirs| segments_meet(flat(own), flat(theirs))))
    }
}

/// A disc, a ball or a shape where it stands.
#[derive(Clone, Copy)]
pub(crate) struct Figure<'a, const D: usize> {
    center: Precise<D>,
    radius: f64,
    polygon: Option<Polygon<'a, D>>,
}

impl<'a, const D: usize> Figure<'a, D> {
    pub fn placed(body: BodyView<'a, D>, center: Precise<D>, angle: f64) -> Self {
        Self { center, radius: body.radius().into(), polygon: Polygon::placed(body, center, angle) }
    }

    /// The points at which it could be nearest to a polygon, each with its radius.
    fn points(self) -> impl Iterator<Item = (Precise<D>, f64)> {
        let corners =
            self.polygon.into_iter().flat_map(Polygon::edges).map(|[corner, _]| (corner, 0.0));
        corners.chain(self.polygon.is_none().then_some((self.center, self.radius)))
    }

    /// The nearest point of another's surface, and how its own surface stands to that. One must be a shape.
    pub fn gap_to(self, other: Self) -> (Precise<D>, Gap<D>) {
        let own_points = other.polygon.into_iter().flat_map(|polygon| {
            self.points().map(move |(point, radius)| {
                let Gap { distance, normal } = polygon.gap(point);
                (point - normal * distance, Gap { distance: distance - radius, normal })
            })
        });
        let other_points = self.polygon.into_iter().flat_map(|polygon| {
            other.points().map(move |(point, radius)| {
                let Gap { distance, normal } = polygon.gap(point);
                (point - normal * radius, Gap { distance: distance - radius, normal: -normal })
            })
        });
        let nearest =
            own_points.chain(other_points).min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        let (point, mut gap) = nearest.unwrap_or_default();
        // Two polygons can cross with no corner of either inside the other.
        if gap.distance > 0.0 && self.polygon.zip(other.polygon).is_some_and(|(a, b)| a.crosses(b))
        {
            gap.distance = 0.0;
        }
        (point, gap)
    }

    /// About half its thickness.
    pub fn size(self) -> f64 {
        self.polygon.map_or(self.radius, |polygon| polygon.outline.size.into())
    }
}
