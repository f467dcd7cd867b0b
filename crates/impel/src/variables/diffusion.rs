//! Diffusion along one axis of a grid, by backward Euler, which is stable at any rate.
//!
//! With `a = diffusion * dt / side²`, a step solves `new[i] - a * (new[i-1] - 2 new[i] + new[i+1]) = old[i]`.
//! That factors into two running means, one in each direction: `y[i] = x[i] + r * (y[i-1] - x[i])`, where
//! `r / (1 - r)² = a`. The total is kept, no cell leaves the range of the old ones, and the variance of a
//! spot grows by exactly `2 * diffusion * dt`.
//!
//! A running mean starts from what lies before the first cell: the far end of a line that wraps, and
//! otherwise the line's mirror image, so that nothing flows out.

/// Lines that are swept together. Each cell waits for the one before it, so one line alone would leave
/// the processor idle.
const LINES: usize = 16;
/// Smaller numbers are taken as zero, since subnormal ones are many times slower.
const FAINTEST: f32 = 1e-30;
/// A cell with less weight than this in a mean is lost in its rounding.
const NEGLIGIBLE: f64 = 1e-9;

#[inline(always)]
pub(super) fn flush(number: f32) -> f32 {
    if number.abs() < FAINTEST { 0.0 } else { number }
}

/// Spreads `cells` along an axis that has `count` of them, `stride` apart.
pub(super) fn spread(cells: &mut [f32], count: usize, stride: usize, wraps: bool, a: f64) {
    // The root below 1, in a form that does not cancel. At 1 itself, a mean would never end.
    let r = ((2.0 * a / (1.0 + 2.0 * a + (1.0 + 4.0 * a).sqrt())) as f32).min(1.0 - f32::EPSILON);
    let lines = cells.len() / count;
    let mut starts = [0; LINES];
    for first in (0..lines).step_by(LINES) {
        let starts = &mut starts[..LINES.min(lines - first)];
        for (start, line) in starts.iter_mut().zip(first..) {
            *start = line / stride * stride * count + line % stride;
        }
        let sweep = Sweep { starts, r };
        let forward = |place: usize| place * stride;
        let backward = |place: usize| (count - 1 - place) * stride;
        if wraps {
            sweep.run(cells, count, sweep.mean(cells, count, &backward), forward);
            sweep.run(cells, count, sweep.mean(cells, count, &forward), backward);
        } else {
            let mirrored =
                |place| if place < count { forward(place) } else { backward(place - count) };
            let last = sweep.run(cells, count, sweep.mean(cells, 2 * count, &mirrored), forward);
            // The answer is level across a closed end, so there the second mean equals the first.
            sweep.run(cells, count, last, backward);
        }
    }
}

struct Sweep<'a> {
    /// The first cell of each line.
    starts: &'a [usize],
    r: f32,
}

impl Sweep<'_> {
    /// The running mean of a sequence that repeats with a `period`. `offset` finds its cells, the
    /// latest first.
    fn mean(&self, cells: &[f32], period: usize, offset: &dyn Fn(usize) -> usize) -> [f32; LINES] {
        let (mut sums, mut total, mut weight) = ([0.0; LINES], 0.0, 1.0);
        for offset in (0..period).map(offset) {
            for (sum, start) in sums.iter_mut().zip(self.starts) {
                *sum += weight * f64::from(cells[start + offset]);
            }
            total += weight;
            weight *= f64::from(self.r);
            if weight < NEGLIGIBLE {
                break;
            }
        }
        sums.map(|sum: f64| (sum / total) as f32)
    }

    /// Replaces each cell by the running mean, and gives the last of those.
    #[inline(always)]
    fn run(
        &self,
        cells: &mut [f32],
        count: usize,
        mut means: [f32; LINES],
        offset: impl Fn(usize) -> usize,
    ) -> [f32; LINES] {
        for offset in (0..count).map(offset) {
            for (mean, start) in means.iter_mut().zip(self.starts) {
                let cell = &mut cells[start + offset];
                *mean = flush(*cell + self.r * (*mean - *cell));
                *cell = *mean;
            }
        }
        means
    }
}
