//! Sorting, for lists that are short, usually in order already, or seldom sorted.
//!
//! Each use of the standard sort adds about 2 kB to what a web page downloads, and each of these far
//! less. They take a few times as long on a large list in no order. Ties end in no particular order.

use std::cmp::Ordering;

/// Sorts by a comparison.
#[inline]
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if !items.is_sorted_by(|a, b| compare(a, b).is_le()) {
        tiny_sort::unstable::sort_by(items, compare);
    }
}

/// Sorts by a key.
#[inline]
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}
