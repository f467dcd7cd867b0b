//! Sorts the bodies into cells, and finds each cell's moments.

use fearless_simd::{Simd, f32x4, prelude::*};

use super::{Cell, Extent, GROUP, Group, LEAF, Moments, Source, Tree};
use crate::Vector;
use crate::exec::{GRAIN, baseline, has_threads, join};
use crate::math::{max, min};

impl<const D: usize> Tree<D> {
    /// Reorders `sources`, of which there must be at least one.
    pub fn build(&mut self, sources: &mut [Source<D>]) {
        self.cuts.resize(sources.len(), 0);
        let threaded = sources.len() > GRAIN && has_threads();
        cut(sources, &mut self.cuts, false, threaded);
        self.cells.clear();
        self.groups.clear();
        // Ample for any but a contrived cloud, so that a later step need not allocate.
        self.cells.reserve(sources.len() / 2);
        self.groups.reserve(sources.len() / 12);
        self.describe(sources, 0..sources.len(), false, false);
    }

    fn describe(
        &mut self,
        sources: &[Source<D>],
        range: std::ops::Range<usize>,
        is_first_child: bool,
        is_in_group: bool,
    ) -> (Moments<D>, Extent<D>) {
        let (index, start, end) = (self.cells.len(), range.start as u32, range.end as u32);
        let moments = Moments::of([(sources[range.start].position, 1.0)].into_iter());
        self.cells.push(Cell { moments, size_squared: 0.0, after: 0, start, end });
        let is_small = range.len() <= GROUP;
        let (moments, extent) = if range.len() <= LEAF {
            let sources = &sources[range.clone()];
            (Moments::of(sources.iter().map(|one| (one.position, one.mass))), Extent::of(sources))
        } else {
            let slot = if is_first_child { range.end - 1 } else { range.start };
            let middle = range.start + self.cuts[slot] as usize;
            let a = self.describe(sources, range.start..middle, true, is_small);
            let b = self.describe(sources, middle..range.end, false, is_small);
            (a.0.with(&b.0), a.1.with(b.1))
        };
        let corner = Vector::<D>::from_fn(|axis| {
            max(extent.high[axis] - moments.center[axis], moments.center[axis] - extent.low[axis])
        });
        let (size_squared, after) = (corner.length_squared(), self.cells.len() as u32);
        self.cells[index] = Cell { moments, size_squared, after, start, end };
        if is_small && !is_in_group {
            self.groups.push(Group { extent, sources: range });
        }
        (moments, extent)
    }
}

/// Cuts a cell and all inside it. A first child notes its cut beside its last body, and any other
/// cell beside its first, which gives each a slot of its own that no other thread can reach.
fn cut<const D: usize>(
    sources: &mut [Source<D>],
    cuts: &mut [u32],
    is_first_child: bool,
    threaded: bool,
) {
    let len = sources.len();
    if len <= LEAF {
        return;
    }
    let Extent { low, high } = Extent::of(sources);
    let size = high - low;
    let axis = (1..D).fold(0, |best, axis| if size[axis] > size[best] { axis } else { best });
    // Between two adjacent numbers, the middle may round down to the lower.
    let middle = max(low[axis] + 0.5 * size[axis], low[axis].next_up());
    let mut below = 0;
    for index in 0..len {
        let is_below = sources[index].position[axis] < middle;
        sources.swap(index, below);
        below += usize::from(is_below);
    }
    if below == 0 || below == len {
        below = len / 2;
    }
    let ((a, b), (a_cuts, b_cuts)) = (sources.split_at_mut(below), cuts.split_at_mut(below));
    let threaded = threaded && len > GRAIN;
    join(threaded, || cut(a, a_cuts, true, threaded), || cut(b, b_cuts, false, threaded));
    cuts[if is_first_child { len - 1 } else { 0 }] = below as u32;
}

impl<const D: usize> Extent<D> {
    #[inline]
    fn of(sources: &[Source<D>]) -> Self {
        baseline!(simd => Self::in_lanes(simd, sources))
    }

    #[inline(always)]
    fn in_lanes<S: Simd>(simd: S, sources: &[Source<D>]) -> Self {
        // Four lanes, whatever `D` is, so that each end stays in one vector register.
        // Platforms differ on the sign of a zero here, but no result depends on it.
        let lanes =
            |source: &Source<D>| f32x4::load_array(simd, source.position.resize().to_array());
        let [mut low, mut high] = [lanes(&sources[0]); 2];
        for source in sources {
            let point = lanes(source);
            low = low.min(point);
            high = high.max(point);
        }
        let [low, high] = [low, high].map(|end| Vector::new(end.to_array()).resize());
        Self { low, high }
    }

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        Self {
            low: Vector::from_fn(|axis| min(self.low[axis], other.low[axis])),
            high: Vector::from_fn(|axis| max(self.high[axis], other.high[axis])),
        }
    }
}

impl<const D: usize> Moments<D> {
    /// The moments of some points with masses. Sums are taken about the first, so that points on
    /// one spot have exactly that centre, and no spread. So do points that have no mass at all.
    #[inline]
    fn of(points: impl Iterator<Item = (Vector<D>, f32)> + Clone) -> Self {
        let mass: f32 = points.clone().map(|point| point.1).sum();
        let shares = points.map(|(position, own)| (position, own / max(mass, f32::MIN_POSITIVE)));
        let first = shares.clone().next().map_or(Vector::ZERO, |point| point.0);
        let center = first + shares.clone().map(|(at, share)| (at - first) * share).sum();
        let mut spread = [Vector::ZERO; D];
        for (position, share) in shares {
            let offset = position - center;
            (0..D).for_each(|axis| spread[axis] += offset * (offset[axis] * share));
        }
        Self { center, mass, spread, trace: (0..D).map(|axis| spread[axis][axis]).sum() }
    }

    fn with(&self, other: &Self) -> Self {
        let mut both = Self::of([self, other].map(|part| (part.center, part.mass)).into_iter());
        for part in [self, other] {
            let share = part.mass / max(both.mass, f32::MIN_POSITIVE);
            (0..D).for_each(|axis| both.spread[axis] += part.spread[axis] * share);
            both.trace += part.trace * share;
        }
        both
    }
}
