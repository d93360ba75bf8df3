//! Stable sorting that adds little to the binary.
//!
//! The standard library compiles its stable sort anew for each type and each closure, at about
//! 5 kB a copy. Here one copy sorts the items' positions, and the items are then moved to them.
//! Where equal items cannot be told apart, `sort_unstable` does as well.

use std::cmp::Ordering;

/// Sorts in which equal items keep their order.
pub trait StableSort<T> {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each item's key is made once.
    fn stable_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> StableSort<T> for [T] {
    fn stable_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_positions(self.len(), &|a, b| compare(&self[a], &self[b]));
        rearrange(sources, &mut |a, b| self.swap(a, b));
    }

    fn stable_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if self.len() < 2 {
            return;
        }
        let keys: Vec<K> = self.iter().map(key).collect();
        let sources = sorted_positions(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
        rearrange(sources, &mut |a, b| self.swap(a, b));
    }
}

fn sorted_positions(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions = Vec::from_iter(0..count);
    positions.sort_by(|&a, &b| compare(a, b));
    positions
}

/// Brings to each position the item that stood at `sources[position]`.
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        // A position that has its item is marked as its own source.
        if sources[start] == start {
            continue;
        }
        // The item from `start` is passed along its cycle, up to the position that wants it.
        let mut position = start;
        while sources[position] != start {
            let source = sources[position];
            swap(position, source);
            sources[position] = position;
            position = source;
        }
        sources[position] = position;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let items: Vec<_> = (0..length).map(|position| (random.u8(..9), position)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);

            let mut by_key = items.clone();
            by_key.stable_sort_by_key(|item| item.0);
            assert_eq!(by_key, expected);

            let mut by_comparison = items;
            by_comparison.stable_sort_by(|a, b| a.0.cmp(&b.0));
            assert_eq!(by_comparison, expected);
        }
    }
}
