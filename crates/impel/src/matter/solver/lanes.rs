//! Moves bodies' motion in and out of the lanes of vectors.
//!
//! Four numbers that lie together are read at once, and the rows are then turned into columns. That takes
//! fewer instructions than reading each number alone.

use fearless_simd::{Simd, f32x4, f32x8, prelude::*};

use super::movers::Progress;
use crate::Vector;
use crate::math::{LANES, Wide};
use crate::matter::Survey;
use crate::matter::spin::{Twist, axes};

/// The motion of eight bodies.
#[derive(Clone, Copy)]
pub(super) struct Side<S: Simd, const D: usize> {
    pub linear: Wide<S, D>,
    pub angular: Wide<S, 3>,
}

/// What eight plain balls are like.
pub(super) struct Balls<S: Simd, const D: usize> {
    pub center: Wide<S, D>,
    pub radius: f32x8<S>,
    pub friction: f32x8<S>,
    pub rolling: f32x8<S>,
    pub calm: f32x8<S>,
}

#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (low, high) = ([a.zip_low(c), b.zip_low(d)], [a.zip_high(c), b.zip_high(d)]);
    [
        low[0].zip_low(low[1]),
        low[0].zip_high(low[1]),
        high[0].zip_low(high[1]),
        high[0].zip_high(high[1]),
    ]
}

/// The four columns of eight rows.
#[inline(always)]
pub(super) fn columns<S: Simd>(simd: S, row: impl Fn(usize) -> [f32; 4]) -> [f32x8<S>; 4] {
    let mut rows = [f32x4::splat(simd, 0.0); LANES];
    for lane in 0..LANES {
        rows[lane] = f32x4::load_array(simd, row(lane));
    }
    let [a, b, c, d, e, f, g, h] = rows;
    let (low, high) = (transposed([a, b, c, d]), transposed([e, f, g, h]));
    [
        low[0].combine(high[0]),
        low[1].combine(high[1]),
        low[2].combine(high[2]),
        low[3].combine(high[3]),
    ]
}

/// The reverse.
#[inline(always)]
fn rows<S: Simd>(columns: [f32x8<S>; 4]) -> [f32x4<S>; LANES] {
    let halves = [columns[0].split(), columns[1].split(), columns[2].split(), columns[3].split()];
    let [a, b, c, d] = transposed([halves[0].0, halves[1].0, halves[2].0, halves[3].0]);
    let [e, f, g, h] = transposed([halves[0].1, halves[1].1, halves[2].1, halves[3].1]);
    [a, b, c, d, e, f, g, h]
}

/// A row whose column `D` is `number`.
#[inline(always)]
fn followed_by<const D: usize>(vector: Vector<D>, number: f32) -> [f32; 4] {
    [vector[0], vector[1], if D == 2 { number } else { vector[D - 1] }, number]
}

/// How far eight movers have come, and when each was struck.
#[inline(always)]
pub(super) fn gather_progress<S: Simd, const D: usize>(
    simd: S,
    movers: &[u32; LANES],
    all: &[Progress<D>],
) -> (Wide<S, D>, f32x8<S>) {
    let columns = columns(
        simd,
        #[inline(always)]
        |lane| {
            let Progress { moved, struck_at } = all[movers[lane] as usize];
            followed_by(moved, struck_at)
        },
    );
    let mut moved = Wide::zero(simd);
    moved.0.copy_from_slice(&columns[..D]);
    (moved, columns[D])
}

impl<S: Simd, const D: usize> Balls<S, D> {
    #[inline(always)]
    pub fn gather(simd: S, survey: &Survey<D>, rows: &[u32; LANES]) -> Self {
        let places = columns(
            simd,
            #[inline(always)]
            |lane| {
                let outlook = &survey.outlooks[rows[lane] as usize];
                followed_by(outlook.center, outlook.radius)
            },
        );
        let [friction, rolling, calm, _] = columns(
            simd,
            #[inline(always)]
            |lane| {
                let it = &survey.outlooks[rows[lane] as usize].trappings;
                [it.friction, it.rolling, it.calm, it.size]
            },
        );
        let mut center = Wide::zero(simd);
        center.0.copy_from_slice(&places[..D]);
        Self { center, radius: places[D], friction, rolling, calm }
    }
}

/// The four numbers of a twist that are moved at once are its last: its linear part, and the spin before that.
impl<S: Simd, const D: usize> Side<S, D> {
    /// In 3D, the spin is whole only with `SPINS`.
    #[inline(always)]
    pub fn gather<const SPINS: bool>(simd: S, movers: &[u32; LANES], twists: &[Twist<D>]) -> Self {
        let columns = columns(
            simd,
            #[inline(always)]
            |lane| {
                let Twist { angular, linear } = twists[movers[lane] as usize];
                [
                    angular[D - 1],
                    if D == 2 { angular[2] } else { linear[0] },
                    linear[D - 2],
                    linear[D - 1],
                ]
            },
        );
        let mut side = Self { linear: Wide::zero(simd), angular: Wide::zero(simd) };
        side.angular.0[D - 1..].copy_from_slice(&columns[..4 - D]);
        side.linear.0.copy_from_slice(&columns[4 - D..]);
        for axis in axes::<D>().start..if SPINS { 2 } else { 0 } {
            let mut spins = [0.0; LANES];
            for lane in 0..LANES {
                spins[lane] = twists[movers[lane] as usize].angular[axis];
            }
            side.angular.0[axis] = f32x8::load_array(simd, spins);
        }
        side
    }

    #[inline(always)]
    pub fn scatter<const SPINS: bool>(self, movers: &[u32; LANES], twists: &mut [Twist<D>]) {
        let (linear, angular) = (self.linear.0, self.angular.0);
        let rows = rows([
            angular[D - 1],
            if D == 2 { angular[2] } else { linear[0] },
            linear[D - 2],
            linear[D - 1],
        ]);
        let spins = self.angular.store();
        for lane in 0..LANES {
            let (twist, row) = (&mut twists[movers[lane] as usize], rows[lane].to_array());
            for axis in D - 1..3 {
                twist.angular[axis] = row[axis + 1 - D];
            }
            for axis in 0..D {
                twist.linear[axis] = row[axis + 4 - D];
            }
            for axis in axes::<D>().start..if SPINS { 2 } else { 0 } {
                twist.angular[axis] = spins[axis][lane];
            }
        }
    }
}
