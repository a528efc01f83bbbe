//! Sorting that stays small in WebAssembly.
//!
//! The standard sorts are compiled anew for each type and comparison, which adds 32 kB to the npm
//! package's 600, gzipped. In WebAssembly these share one copy; elsewhere they are the standard ones.
//! The order is the same.

use std::cmp::Ordering;

const SHARED: bool = cfg!(target_family = "wasm");
/// So few items are sorted by insertion, which needs no memory.
const FEW: usize = 20;

/// Sorts, for slices.
pub trait Arrange<T> {
    /// Like `sort_unstable`. Items that compare equal must be alike.
    fn arrange(&mut self)
    where
        T: Ord;

    /// Like `sort_by`.
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// The item that sorting would put at a rank. The others are left in any order.
    fn ranked_by(&mut self, rank: usize, compare: impl Fn(&T, &T) -> Ordering) -> &T;

    /// Like `sort_by_key`.
    fn arrange_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.arrange_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Arrange<T> for [T] {
    #[inline]
    fn arrange(&mut self)
    where
        T: Ord,
    {
        if SHARED { by_indices(self, T::cmp) } else { self.sort_unstable() }
    }

    #[inline]
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if SHARED { by_indices(self, compare) } else { self.sort_by(compare) }
    }

    #[inline]
    fn ranked_by(&mut self, rank: usize, compare: impl Fn(&T, &T) -> Ordering) -> &T {
        match SHARED {
            true => &self[ranked_index(self.len(), rank, &|a, b| compare(&self[a], &self[b]))],
            false => self.select_nth_unstable_by(rank, compare).1,
        }
    }
}

fn by_indices<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() <= FEW {
        for mut at in 1..items.len() {
            while at > 0 && compare(&items[at], &items[at - 1]).is_lt() {
                items.swap(at, at - 1);
                at -= 1;
            }
        }
        return;
    }
    let mut sources = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
    // Each cycle of the permutation is followed once: a place that is filled becomes its own source.
    for start in 0..items.len() {
        let mut at = start;
        while sources[at] != start {
            let source = std::mem::replace(&mut sources[at], at);
            items.swap(at, source);
            at = source;
        }
        sources[at] = at;
    }
}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..count);
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

#[inline(never)]
fn ranked_index(count: usize, rank: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> usize {
    *Vec::from_iter(0..count).select_nth_unstable_by(rank, |&a, &b| compare(a, b)).1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn shared_sort_gives_the_order_of_the_standard_stable_one() {
        let mut random = Random::new(1);
        for count in 0..200 {
            let mut items = Vec::from_iter((0..count).map(|tag| (random.below(12), tag)));
            let mut due = items.clone();
            due.sort_by_key(|item| item.0);
            by_indices(&mut items, |a, b| a.0.cmp(&b.0));
            assert_eq!(items, due);
        }
    }
}
