//! The three rules, for eight bodies at a time.
//!
//! One loop finds the distances, and a second divides by them. In a single loop, the processor's queue
//! would fill with work that waits on a square root and then on a division.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*, u32x8};

use super::Neighbourhood;
use super::sight::{FieldOfView, Gaze};
use crate::exec::apart;
use crate::forces::survey::Rule;
use crate::math::{LANES, Sampler, Wide, greatest, max, only, positive};
use crate::spatial::{Block, Entry};
use crate::{Curve, Ends};

/// Below this squared distance, two bodies are on one spot.
const TOUCHING: f32 = 1e-30;
/// Neighbours whose distances are found before any is used. A block seldom has more, even in 3D.
const BURST: usize = 128;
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
    /// Each gives one part of the result.
    parts: &'a [Weights],
    /// Whether any has separation, and whether any has alignment or cohesion.
    pushes: bool,
    blends: bool,
    inverse_radius_squared: f32,
    curve: Sampler<'a>,
    /// Whether the curve is `(radius - d) / ((d + shift) (radius + shift))`, as by default.
    is_usual: bool,
    /// The push between two bodies on one spot.
    parting: f32,
    view: Option<FieldOfView<'a>>,
}

pub(super) struct Tally<S: Simd, const D: usize> {
    /// `Σ u * curve(d)`.
    crowding: Wide<S, D>,
    blend: Blend<S, D>,
    /// How many candidates at zero distance are sure to be the body itself.
    selves: f32,
    gaze: Option<Gaze<S, D>>,
}

/// The sums of alignment and cohesion: `Σ w * (v_j - v)`, `Σ w * r` and `Σ w`.
#[derive(Clone, Copy)]
struct Blend<S: Simd, const D: usize> {
    drift: Wide<S, D>,
    middle: Wide<S, D>,
    weight: f32x8<S>,
}

impl<S: Simd, const D: usize> Blend<S, D> {
    #[inline(always)]
    fn add(&mut self, block: &Block<S, D>, other: &Entry<D>, offset: Wide<S, D>, share: f32x8<S>) {
        self.drift += (Wide::splat(block.simd, other.velocity) - block.velocity) * share;
        self.middle += offset * share;
        self.weight += share;
    }
}

/// One neighbour, as each lane's body sees it. The distance is never quite zero.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Sighting<const D: usize> {
    offset: [[f32; LANES]; D],
    distance: [f32; LANES],
    /// With a field of view: how far inside that it is, and its weight `w` if it is seen clearly.
    bearing: [f32; LANES],
    share: [f32; LANES],
}

pub(super) struct Sightings<const D: usize>([Sighting<D>; BURST]);

impl<const D: usize> Default for Sightings<D> {
    fn default() -> Self {
        let zeros = [0.0; LANES];
        Self(
            [Sighting { offset: [zeros; D], distance: zeros, bearing: zeros, share: zeros }; BURST],
        )
    }
}

/// The neighbours that a loop goes through.
#[derive(Clone, Copy)]
struct Burst<'a, S: Simd, const D: usize> {
    block: &'a Block<S, D>,
    entries: &'a [Entry<D>],
    chosen: &'a [u32],
}

impl<'a> Kernel<'a> {
    pub fn new(
        around: &Neighbourhood<'_>,
        parts: &'a [Weights],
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
            parts,
            pushes: parts.iter().any(|part| part.separation != 0.0),
            blends: parts.iter().any(|part| part.alignment != 0.0 || part.cohesion != 0.0),
            inverse_radius_squared: 1.0 / max(radius * radius, TOUCHING),
            curve: sampler,
            is_usual,
            parting: parting.unwrap_or_else(|| sampler.at(sampler.cutoff / 10.0)),
            view: FieldOfView::new(around.fov, radius, max_speeds),
        }
    }

    /// The weight `w` of a neighbour at a squared distance.
    #[inline(always)]
    fn share<S: Simd>(&self, squared: f32x8<S>) -> f32x8<S> {
        positive(f32x8::splat(squared.simd, 1.0) - squared * self.inverse_radius_squared)
    }

    /// The first loop. With `MEASURE` it fills the sightings, and with `VIEW` all of each. With `BLEND` it
    /// adds to those sums. It gives the number at zero distance, the body itself included.
    #[inline(always)]
    fn look<
        S: Simd,
        const D: usize,
        const MEASURE: bool,
        const BLEND: bool,
        const VIEW: bool,
        const WRAP: bool,
    >(
        &self,
        tally: &mut Tally<S, D>,
        Burst { block, entries, chosen }: Burst<'_, S, D>,
        sightings: &mut Sightings<D>,
    ) -> f32x8<S> {
        let (mut blend, mut on_spot) = (tally.blend, i32x8::splat(block.simd, 0));
        let gaze = tally.gaze.filter(|_| VIEW);
        for (&index, sighting) in chosen.iter().zip(&mut sightings.0) {
            let other = &entries[index as usize];
            let offset = block.offset::<WRAP>(other);
            let squared = offset.dot(offset);
            on_spot -= squared.simd_lt(TOUCHING).to_vector();
            if MEASURE {
                sighting.offset = offset.store();
                let distance = (squared + TOUCHING).sqrt();
                sighting.distance = distance.to_array();
                if let Some(gaze) = &gaze {
                    sighting.bearing = gaze.bearing(offset, distance).to_array();
                    sighting.share = self.share(squared).to_array();
                }
            }
            if BLEND {
                blend.add(block, other, offset, self.share(squared));
            }
        }
        tally.blend = blend;
        on_spot.to_float()
    }

    /// The second loop, which finds separation: by the `USUAL` curve, or by any. With a `VIEW` it finds the
    /// other rules too, as they then need each neighbour's direction.
    #[inline(always)]
    fn react<S: Simd, const D: usize, const USUAL: bool, const VIEW: bool>(
        &self,
        tally: &mut Tally<S, D>,
        Burst { block, entries, chosen }: Burst<'_, S, D>,
        sightings: &Sightings<D>,
    ) {
        let simd = block.simd;
        let radius = f32x8::splat(simd, self.curve.cutoff);
        let (shift, gaze) = (self.curve.curve.shift, tally.gaze.filter(|_| VIEW));
        let (mut crowding, mut blend) = (Wide::zero(simd), tally.blend);
        for (&index, sighting) in chosen.iter().zip(&sightings.0) {
            let offset = Wide::load(simd, &sighting.offset);
            let distance = f32x8::load_array_ref(simd, &sighting.distance);
            let mut push = if USUAL {
                positive(radius - distance) / ((distance + shift) * distance)
            } else {
                let acts = distance.simd_ge((2.0 * TOUCHING).sqrt()) & distance.simd_lt(radius);
                only(acts, self.curve.at_lanes(distance, acts) / distance)
            };
            if let Some(gaze) = &gaze {
                let clarity = gaze.clarity(f32x8::load_array_ref(simd, &sighting.bearing));
                let share = f32x8::load_array_ref(simd, &sighting.share) * clarity;
                blend.add(block, &entries[index as usize], offset, share);
                push *= clarity;
            }
            crowding += offset * push;
        }
        tally.blend = blend;
        tally.crowding += crowding * if USUAL { 1.0 / (self.curve.cutoff + shift) } else { 1.0 };
    }

    /// Parts the bodies that are on one spot, and takes each body's own weight back out.
    #[inline(always)]
    fn sum_on_spot<S: Simd, const D: usize>(
        &self,
        tally: &mut Tally<S, D>,
        Burst { block, entries, chosen }: Burst<'_, S, D>,
    ) {
        let simd = block.simd;
        for &index in chosen {
            let other = &entries[index as usize];
            let (offset, gap) =
                (block.offset::<true>(other), u32x8::splat(simd, other.row) - block.row);
            let is_here = offset.dot(offset).simd_lt(TOUCHING) & !gap.simd_eq(0);
            tally.blend.weight -= only(gap.simd_eq(0), f32x8::splat(simd, 1.0));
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

    type Desk = Sightings<D>;

    const IS_PER_MASS: bool = true;

    #[inline(always)]
    fn parts(&self) -> usize {
        self.parts.len()
    }

    #[inline(always)]
    #[allow(clippy::manual_map, reason = "a closure might not be inlined")]
    fn begin<S: Simd>(&self, block: &Block<S, D>, meets_itself: bool) -> Tally<S, D> {
        let zero = Wide::zero(block.simd);
        Tally {
            crowding: zero,
            blend: Blend { drift: zero, middle: zero, weight: zero.0[0] },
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
        sightings: &mut Sightings<D>,
    ) {
        let (simd, has_view) = (block.simd, self.view.is_some());
        let mut on_spot = f32x8::splat(simd, 0.0);
        for chosen in chosen.chunks(BURST) {
            let burst = Burst { block, entries, chosen };
            macro_rules! run {
                ($method:ident $($flag:literal)*) => {
                    apart!(simd, self.$method::<S, D, $($flag),*>(tally, burst, sightings))
                };
            }
            macro_rules! look {
                ($($flag:literal)*) => {
                    if block.is_at_seam { run!(look $($flag)* true) } else { run!(look $($flag)* false) }
                };
            }
            on_spot += match (self.pushes, self.blends) {
                _ if has_view => look!(true false true),
                (true, true) => look!(true true false),
                (true, false) => look!(true false false),
                (false, _) => look!(false true false),
            };
            match (self.is_usual, has_view) {
                (_, false) if !self.pushes => {}
                (true, false) => run!(react true false),
                (true, true) => run!(react true true),
                (false, false) => run!(react false false),
                (false, true) => run!(react false true),
            }
        }
        if on_spot.simd_gt(tally.selves).any_true() {
            apart!(simd, self.sum_on_spot(tally, Burst { block, entries, chosen }));
        } else {
            tally.blend.weight -= on_spot;
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&self, tally: &Tally<S, D>, part: usize, scale: f32) -> Wide<S, D> {
        let Weights { separation, alignment, cohesion } = self.parts[part];
        let Blend { drift, middle, weight } = tally.blend;
        let share = f32x8::splat(weight.simd, scale) / greatest(weight * scale, 1.0);
        let blended = (drift * alignment + middle * cohesion) * share;
        // A curve that overflows must not reach a rule that has no use for it.
        if separation == 0.0 { blended } else { blended - tally.crowding * (separation * scale) }
    }
}
