//! The potential of a pull that follows a curve.

use super::{Curve, Sampler, sort_by};

/// Knots are this many to each doubling of distance, over this many doublings either side of 1.
const KNOTS_FOR_A_DOUBLING: i32 = 8;
const DOUBLINGS: i32 = 56;

/// Three-point Gauss-Legendre on 0 to 1, which is exact up to the fifth power: places and weights.
const GAUSS: [(f64, f64); 3] = [
    (0.112_701_665_379_258_3, 5.0 / 18.0),
    (0.5, 8.0 / 18.0),
    (0.887_298_334_620_741_7, 5.0 / 18.0),
];

/// The integral of a curve over distance. It is zero far away if the curve falls fast enough for that,
/// and otherwise at a distance of 1.
pub(crate) struct Well<'a> {
    curve: Sampler<'a>,
    /// Distances between which the curve is smooth, each with the integral there.
    knots: Vec<(f64, f64)>,
}

impl<'a> Well<'a> {
    pub fn of(curve: &'a Curve) -> Self {
        let last = KNOTS_FOR_A_DOUBLING * DOUBLINGS;
        let even = (-last..=last)
            .map(|knot| libm::exp2(f64::from(knot) / f64::from(KNOTS_FOR_A_DOUBLING)));
        let corners = curve
            .points
            .iter()
            .flatten()
            .map(|point| point.x())
            .chain(curve.cutoff)
            .chain(curve.corner());
        let distances = even.chain(corners.map(f64::from)).chain([0.0]);
        let mut knots: Vec<_> =
            distances.filter(|&it| it >= 0.0).map(|distance| (distance, 0.0)).collect();
        sort_by(&mut knots, |a, b| a.0.total_cmp(&b.0));
        knots.dedup();

        let mut well = Self { curve: curve.sampler(None), knots };
        let dies_away = curve.range().is_some() || (curve.points.is_none() && curve.power > 1.0);
        let zero = if dies_away { well.knots.len() - 1 } else { well.knot_above(1.0) };
        for knot in (0..zero).rev() {
            well.knots[knot].1 = well.depth_by_knot(knot + 1, well.knots[knot].0);
        }
        for knot in zero + 1..well.knots.len() {
            well.knots[knot].1 = well.depth_by_knot(knot - 1, well.knots[knot].0);
        }
        well
    }

    pub fn at(&self, distance: f64) -> f64 {
        self.depth_by_knot(self.knot_above(distance), distance)
    }

    fn knot_above(&self, distance: f64) -> usize {
        self.knots.partition_point(|knot| knot.0 < distance).min(self.knots.len() - 1)
    }

    fn depth_by_knot(&self, knot: usize, distance: f64) -> f64 {
        let (start, integral) = self.knots[knot];
        let width = distance - start;
        let mean: f64 = GAUSS
            .iter()
            .map(|(place, weight)| {
                weight * f64::from(self.curve.at((start + width * place) as f32))
            })
            .sum();
        if width == 0.0 { integral } else { integral + width * mean }
    }
}
