//! The three rules, for eight bodies at a time.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*, u32x8};

use super::Neighbourhood;
use super::sight::{FieldOfView, Gaze};
use crate::exec::apart;
use crate::forces::survey::Rule;
use crate::math::{Sampler, Wide, greatest, max, only, positive};
use crate::spatial::{Block, Entry};
use crate::{Curve, Ends};

/// Below this squared distance, two bodies are on one spot.
const TOUCHING: f32 = 1e-30;
/// Neighbours whose pushes are found before any is used.
const BURST: usize = 64;
/// Times the gap between two bodies' rows, these give the direction in which they part. They are
/// the steps of a low-discrepancy sequence, and odd, so only a gap of zero gives no direction.
const SCATTER: [u32; 3] = [0xD1B5_4A33, 0xABC9_8389, 0x8CB9_2BA7];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Weights {
    pub separation: f32,
    pub alignment: f32,
    pub cohesion: f32,
}

impl Weights {
    pub const NONE: Self = Self { separation: 0.0, alignment: 0.0, cohesion: 0.0 };
}

pub(super) struct Kernel<'a> {
    weights: Weights,
    inverse_radius_squared: f32,
    curve: Sampler<'a>,
    /// Whether the curve is `(radius - d) / ((d + shift) (radius + shift))`, as by default.
    is_usual: bool,
    /// The push between two bodies on one spot.
    parting: f32,
    view: Option<FieldOfView<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Tally<S: Simd, const D: usize> {
    /// `Σ u * curve(d)`, `Σ w * (v_j - v)`, `Σ w * r` and `Σ w`.
    crowding: Wide<S, D>,
    drift: Wide<S, D>,
    middle: Wide<S, D>,
    weight: f32x8<S>,
    /// How many candidates at zero distance are sure to be the body itself.
    selves: f32,
    gaze: Option<Gaze<S, D>>,
}

impl<'a> Kernel<'a> {
    pub fn new(
        around: &Neighbourhood<'_>,
        weights: Weights,
        curve: &'a Curve,
        max_speeds: &'a [f32],
    ) -> Self {
        let (radius, sampler) = (around.radius, curve.sampler(Some(around.radius)));
        let is_usual = (curve.power, curve.scale, sampler.cutoff) == (1.0, 1.0, radius)
            && (curve.points.is_none() && curve.max.is_none() && curve.ends == Ends::Zero)
            && curve.shift > 1e-6 * radius;
        // A curve may be infinite at zero distance, or zero.
        let parting = Some(sampler.at(0.0)).filter(|push| push.is_normal());
        Self {
            weights,
            inverse_radius_squared: 1.0 / max(radius * radius, TOUCHING),
            curve: sampler,
            is_usual,
            parting: parting.unwrap_or_else(|| sampler.at(sampler.cutoff / 10.0)),
            view: FieldOfView::new(around.fov, radius, max_speeds),
        }
    }

    /// Takes in the neighbours, with no field of view, and with the usual curve if `PUSH`. `BLEND` is
    /// alignment and cohesion. It gives the number at zero distance, the body itself included.
    ///
    /// Pushes are used in a second loop. Used at once, they would leave the processor's queue full of
    /// work that waits on a division.
    #[inline(always)]
    fn sum_usual<S: Simd, const D: usize, const PUSH: bool, const BLEND: bool, const WRAP: bool>(
        &self,
        tally: &mut Tally<S, D>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        chosen: &[u32],
    ) -> f32x8<S> {
        let simd = block.simd;
        let (one, radius) = (f32x8::splat(simd, 1.0), f32x8::splat(simd, self.curve.cutoff));
        let (shift, inverse) = (self.curve.curve.shift, self.inverse_radius_squared);
        let Tally { mut drift, mut middle, mut weight, .. } = *tally;
        let mut on_spot = i32x8::splat(simd, 0);
        let mut pushes = [one; BURST];
        for chosen in chosen.chunks(BURST) {
            for (&index, push) in chosen.iter().zip(&mut pushes) {
                let other = &entries[index as usize];
                let offset = block.offset::<WRAP>(other);
                let squared = offset.dot(offset);
                on_spot -= squared.simd_lt(TOUCHING).to_vector();
                if PUSH {
                    let distance = (squared + TOUCHING).sqrt();
                    *push = positive(radius - distance) / ((distance + shift) * distance);
                }
                if BLEND {
                    let share = positive(one - squared * inverse);
                    drift += (Wide::splat(simd, other.velocity) - block.velocity) * share;
                    middle += offset * share;
                    weight += share;
                }
            }
            if PUSH {
                let mut crowding = Wide::zero(simd);
                for (&index, &push) in chosen.iter().zip(&pushes) {
                    crowding += block.offset::<WRAP>(&entries[index as usize]) * push;
                }
                tally.crowding += crowding * (1.0 / (self.curve.cutoff + shift));
            }
        }
        (tally.drift, tally.middle, tally.weight) = (drift, middle, weight);
        on_spot.to_float()
    }

    /// As [`sum_usual`](Self::sum_usual), for any curve and field of view.
    #[inline(always)]
    fn sum_any<S: Simd, const D: usize>(
        &self,
        tally: &mut Tally<S, D>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        chosen: &[u32],
    ) -> f32x8<S> {
        let one = f32x8::splat(block.simd, 1.0);
        let Tally { mut crowding, mut drift, mut middle, mut weight, .. } = *tally;
        let mut on_spot = f32x8::splat(block.simd, 0.0);
        for &index in chosen {
            let other = &entries[index as usize];
            let offset = block.offset::<true>(other);
            let squared = offset.dot(offset);
            let (distance, is_here) = (squared.sqrt(), squared.simd_lt(TOUCHING));
            let reciprocal = one / distance;
            on_spot += only(is_here, one);
            let clarity = match &tally.gaze {
                Some(gaze) => is_here.select(one, gaze.clarity(offset * reciprocal)),
                None => one,
            };
            if self.weights.separation != 0.0 {
                let acts = !is_here & distance.simd_lt(self.curve.cutoff);
                crowding +=
                    offset * only(acts, self.curve.at_lanes(distance, acts) * reciprocal * clarity);
            }
            let share = positive(one - squared * self.inverse_radius_squared) * clarity;
            drift += (Wide::splat(block.simd, other.velocity) - block.velocity) * share;
            middle += offset * share;
            weight += share;
        }
        (tally.crowding, tally.drift, tally.middle, tally.weight) =
            (crowding, drift, middle, weight);
        on_spot
    }

    /// Parts the bodies that are on one spot, and takes each body's own weight back out.
    #[inline(always)]
    fn sum_on_spot<S: Simd, const D: usize>(
        &self,
        tally: &mut Tally<S, D>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        chosen: &[u32],
    ) {
        let simd = block.simd;
        for &index in chosen {
            let other = &entries[index as usize];
            let (offset, gap) =
                (block.offset::<true>(other), u32x8::splat(simd, other.row) - block.row);
            let is_here = offset.dot(offset).simd_lt(TOUCHING) & !gap.simd_eq(0);
            tally.weight -= only(gap.simd_eq(0), f32x8::splat(simd, 1.0));
            if is_here.any_true() {
                let mut toward = Wide::zero(simd);
                for axis in 0..D {
                    toward.0[axis] = (gap * SCATTER[axis]).bitcast::<i32x8<S>>().to_float();
                }
                let push = f32x8::splat(simd, self.parting) / toward.dot(toward).sqrt();

                tally.crowding += toward * only(is_here, push);
            }
        }
    }
}

impl<const D: usize> Rule<D> for Kernel<'_> {
    type Tally<S: Simd> = Tally<S, D>;

    const IS_PER_MASS: bool = true;

    #[inline(always)]
    #[allow(clippy::manual_map, reason = "a closure might not be inlined")]
    fn begin<S: Simd>(&self, block: &Block<S, D>, meets_itself: bool) -> Tally<S, D> {
        let zero = Wide::zero(block.simd);
        Tally {
            crowding: zero,
            drift: zero,
            middle: zero,
            weight: zero.0[0],
            selves: if meets_itself { 1.0 } else { 0.0 },
            gaze: match &self.view {
                Some(view) => Some(view.gaze(block)),
                None => None,
            },
        }
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        tally: &mut Tally<S, D>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        chosen: &[u32],
    ) {
        let Weights { separation, alignment, cohesion } = self.weights;
        let (pushes, blends) = (separation != 0.0, alignment != 0.0 || cohesion != 0.0);
        macro_rules! sum {
            ($method:ident $($flag:literal)*) => {
                apart!(block.simd, self.$method::<S, D, $($flag),*>(tally, block, entries, chosen))
            };
        }
        let on_spot = match (pushes, blends) {
            _ if self.view.is_some() || (pushes && !self.is_usual) => sum!(sum_any),
            (true, _) if block.is_at_seam => sum!(sum_usual true true true),
            (false, _) if block.is_at_seam => sum!(sum_usual false true true),
            (true, true) => sum!(sum_usual true true false),
            (true, false) => sum!(sum_usual true false false),
            (false, _) => sum!(sum_usual false true false),
        };
        if on_spot.simd_gt(tally.selves).any_true() {
            apart!(block.simd, self.sum_on_spot(tally, block, entries, chosen));
        } else {
            tally.weight -= on_spot;
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(
        &self,
        tally: &Tally<S, D>,
        _: &Block<S, D>,
        _: &[Entry<D>],
        scale: f32,
    ) -> Wide<S, D> {
        let Weights { separation, alignment, cohesion } = self.weights;
        let share = f32x8::splat(tally.weight.simd, scale) / greatest(tally.weight * scale, 1.0);
        (tally.drift * alignment + tally.middle * cohesion) * share
            - tally.crowding * (separation * scale)
    }
}
