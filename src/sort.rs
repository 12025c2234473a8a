//! Sorting through one compiled copy of the algorithm. The standard sort adds 3 KB to the download for each type and key.

use std::cmp::Ordering;

pub(crate) trait Sort<T> {
    /// A stable sort.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_with(|first, second| key(first).cmp(&key(second)));
    }

    fn order_with(&mut self, compare: impl Fn(&T, &T) -> Ordering);
}

impl<T> Sort<T> for [T] {
    fn order_with(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let mut sources = sorted_places(self.len(), &|first, second| compare(&self[first], &self[second]));
        // Each cycle of the permutation is followed once, and its places are marked as done.
        for start in 0..sources.len() {
            let mut place = start;
            loop {
                let source = std::mem::replace(&mut sources[place], place);
                if source == start || source == place {
                    break;
                }
                self.swap(place, source);
                place = source;
            }
        }
    }
}

#[inline(never)]
fn sorted_places(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..length).collect();
    places.sort_by(|first, second| compare(*first, *second));
    places
}
