//! Sharing work among threads, in pieces that do not depend on how many there are.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

/// The bodies in one piece of light, per-body work.
pub(crate) const GRAIN: usize = 8192;

/// Columns that can be cut at a row.
pub(crate) trait Split: Sized + Send {
    fn split(self, row: usize) -> (Self, Self);
}

/// An empty slice stands for a column that is not in use, and splits into two empty ones.
impl<T: Send> Split for &mut [T] {
    fn split(self, row: usize) -> (Self, Self) {
        self.split_at_mut(row.min(self.len()))
    }
}

impl<T: Send, const N: usize> Split for [&mut [T]; N] {
    fn split(mut self, row: usize) -> (Self, Self) {
        let tails = self.each_mut().map(|column| {
            let (head, tail) = std::mem::take(column).split(row);
            *column = head;
            tail
        });
        (self, tails)
    }
}

/// An item for each piece of `grain` rows, such as a list of what that piece found.
pub(crate) struct PerPiece<'a, T> {
    pub items: &'a mut [T],
    pub grain: usize,
}

impl<T: Send> Split for PerPiece<'_, T> {
    fn split(self, row: usize) -> (Self, Self) {
        let (head, tail) = self.items.split_at_mut(row / self.grain);
        (Self { items: head, grain: self.grain }, Self { items: tail, grain: self.grain })
    }
}

macro_rules! split_tuples {
    ($(($($T:ident $index:tt),*))*) => {$(
        impl<$($T: Split),*> Split for ($($T,)*) {
            fn split(self, row: usize) -> (Self, Self) {
                let halves = ($(self.$index.split(row),)*);
                (($(halves.$index.0,)*), ($(halves.$index.1,)*))
            }
        }
    )*};
}

split_tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, E 3) (A 0, B 1, C 2, E 3, F 4));

static USES_GLOBAL_POOL: AtomicBool = AtomicBool::new(true);

/// From now on, work that is not begun inside a pool stays on its own thread.
///
/// It is for a process that may fork. The child has none of the threads of rayon's global pool, and
/// would wait for them for ever.
pub fn avoid_global_pool() {
    USES_GLOBAL_POOL.store(false, Ordering::Relaxed);
}

/// Whether there is another thread to share work with. The `cfg` keeps rayon out of a web build.
pub(crate) fn has_threads() -> bool {
    !cfg!(target_arch = "wasm32")
        && (USES_GLOBAL_POOL.load(Ordering::Relaxed) || rayon::current_thread_index().is_some())
        && rayon::current_num_threads() > 1
}

/// Whether `len` rows, in pieces of `grain`, are enough to repay waking another thread.
pub(crate) fn is_shared(len: usize, grain: usize) -> bool {
    len / 4 >= grain && has_threads()
}

/// Does work on `bodies` from inside the current pool, if they are enough to share out. From outside,
/// every piece of shared work would put the caller to sleep and wake it again.
pub(crate) fn in_pool<T: Send>(bodies: usize, work: impl FnOnce() -> T + Send) -> T {
    if is_shared(bodies, GRAIN) { rayon::scope(|_| work()) } else { work() }
}

/// Does two jobs, side by side if `threaded`.
pub(crate) fn join(threaded: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if threaded && !cfg!(target_arch = "wasm32") {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

/// Calls `work(rows, columns)` on each piece of `grain` rows, on the current rayon pool if there are
/// several pieces and several threads. It allocates nothing.
pub(crate) fn for_pieces<C: Split>(
    len: usize,
    grain: usize,
    columns: C,
    work: &(dyn Fn(std::ops::Range<usize>, C) + Sync),
) {
    for_each_piece(len, grain, is_shared(len, grain), columns, work);
}

/// As [`for_pieces`], for work that knows better whether it is worth `threaded`.
pub(crate) fn for_each_piece<C: Split>(
    len: usize,
    grain: usize,
    threaded: bool,
    columns: C,
    work: &(dyn Fn(std::ops::Range<usize>, C) + Sync),
) {
    fn halve<C: Split>(
        rows: std::ops::Range<usize>,
        grain: usize,
        threaded: bool,
        columns: C,
        work: &(dyn Fn(std::ops::Range<usize>, C) + Sync),
    ) {
        if rows.len() <= grain {
            return work(rows, columns);
        }
        let half = rows.len().div_ceil(grain) / 2 * grain;
        let (head, tail) = columns.split(half);
        let first = || halve(rows.start..rows.start + half, grain, threaded, head, work);
        let second = || halve(rows.start + half..rows.end, grain, threaded, tail, work);
        join(threaded, first, second);
    }
    if len > 0 {
        halve(0..len, grain, threaded, columns, work);
    }
}

/// Adds `from` to the end of `column`. A long part is written by the threads that will go on to use it.
pub(crate) fn extend<T: Copy + Send + Sync>(column: &mut Vec<T>, from: &[T]) {
    if is_shared(from.len(), GRAIN) {
        column.par_extend(from.par_iter().with_min_len(GRAIN).copied());
    } else {
        column.extend_from_slice(from);
    }
}

/// Lengthens `column` with zeros, or shortens it.
pub(crate) fn resize(column: &mut Vec<f32>, len: usize) {
    if is_shared(len.saturating_sub(column.len()), GRAIN) {
        column.par_extend(rayon::iter::repeat_n(0.0, len - column.len()).with_min_len(GRAIN));
    } else {
        column.resize(len, 0.0);
    }
}

/// Changes each row of `column`, given the same row of each of `inputs`.
#[inline]
pub(crate) fn update<const N: usize>(
    column: &mut [f32],
    inputs: [&[f32]; N],
    change: impl Fn(&mut f32, [f32; N]) + Sync,
) {
    for_pieces(column.len(), GRAIN, column, &|piece, column| {
        let mut inputs = inputs;
        inputs.iter_mut().for_each(|input| *input = &input[piece.start..][..column.len()]);
        for row in 0..column.len() {
            change(&mut column[row], std::array::from_fn(|input| inputs[input][row]));
        }
    });
}
