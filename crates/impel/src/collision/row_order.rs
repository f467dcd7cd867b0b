//! Puts the rows that a query has found in order. A sort by comparison would cost as much as the search.

use fearless_simd::{Level, Simd, i32x8, prelude::*, u32x8};

use crate::exec::dispatch;
use crate::math::LANES;

/// Up to this many rows are quickest to sort by comparing every pair.
const FEW: usize = 64;
/// Marking rows in a set of bits is quicker than sorting them, if at least one in so many is there.
const SPARSEST: usize = 256;

/// Sorts some of a table's `total` rows, and leaves out any repeats.
pub(super) fn put_in_order(level: Level, rows: &mut Vec<u32>, total: usize, may_repeat: bool) {
    if rows.len() <= FEW && !may_repeat {
        dispatch!(level, simd => sort_few(simd, rows));
    } else if rows.len() >= total / SPARSEST {
        sort_by_marking(rows, total);
    } else {
        rows.sort_unstable();
        rows.dedup();
    }
}

/// Sorts distinct rows by counting those below each, which needs no branch that depends on them.
#[inline(always)]
fn sort_few<S: Simd>(simd: S, rows: &mut [u32]) {
    /// The packs that are counted for in one pass, which all fit in registers.
    const PACKS: usize = 4;
    let mut unsorted = [0; FEW];
    unsorted[..rows.len()].copy_from_slice(rows);
    for first in (0..rows.len()).step_by(PACKS * LANES) {
        let own = &unsorted[first..first + PACKS * LANES];
        let mut below = [i32x8::splat(simd, 0); PACKS];
        for &other in &unsorted[..rows.len()] {
            for pack in 0..PACKS {
                let own = u32x8::load_array_ref(simd, &own.as_chunks().0[pack]);
                below[pack] -= own.bitcast::<i32x8<S>>().simd_gt(other as i32).to_vector();
            }
        }
        let mut places = [[0; LANES]; PACKS];
        for pack in 0..PACKS {
            places[pack] = below[pack].to_array();
        }
        for (&place, &row) in places.as_flattened().iter().zip(&unsorted[first..rows.len()]) {
            rows[place as usize] = row;
        }
    }
}

fn sort_by_marking(rows: &mut Vec<u32>, total: usize) {
    let mut words = vec![0_u64; total.div_ceil(u64::BITS as usize)];
    for row in rows.drain(..) {
        words[(row / u64::BITS) as usize] |= 1 << (row % u64::BITS);
    }
    for (mut word, number) in words.into_iter().zip(0..) {
        while word != 0 {
            rows.push(number * u64::BITS + word.trailing_zeros());
            word &= word - 1;
        }
    }
}
