//! Pairs two lists of calls: by tool and label, and then what lies between those pairs by tool alone.

use crate::derive::diff;
use crate::pace::Pace;
use similar::DiffOp;

/// A diff's time can grow with the square of its length, so none is given more of a list than this.
const WINDOW: usize = 2000;

/// A place in each list, or in only one.
pub(super) type Pair = [Option<usize>; 2];

pub(super) struct Aligner<'a> {
    pub pace: &'a Pace<'a>,
    /// Some list was aligned a window at a time, so there may be pairs that were not found.
    pub is_coarse: bool,
}

impl Aligner<'_> {
    /// Each item is its close mark and its loose one. The lists are taken in an order of their own, so that swapping
    /// them swaps each pair and changes nothing else.
    pub async fn align(&mut self, lists: [&[[u64; 2]]; 2]) -> Vec<Pair> {
        let is_swapped = lists[0] > lists[1];
        let [first, second] = if is_swapped { [lists[1], lists[0]] } else { lists };
        let marks = |list: &[[u64; 2]], which: usize| list.iter().map(|marks| marks[which]).collect::<Vec<_>>();
        let close = self.matches(&marks(first, 0), &marks(second, 0)).await;
        let mut matches = Vec::new();
        let mut from = [0, 0];
        let end = [first.len(), second.len()];
        for next in close.into_iter().chain([end]) {
            let loose = self.matches(&marks(&first[from[0]..next[0]], 1), &marks(&second[from[1]..next[1]], 1)).await;
            matches.extend(loose.into_iter().map(|found| [from[0] + found[0], from[1] + found[1]]).chain([next]));
            from = next.map(|place| place + 1);
        }
        let mut pairs = Vec::<Pair>::new();
        let mut from = [0, 0];
        for next in matches {
            pairs.extend((from[0]..next[0]).map(|place| [Some(place), None]));
            pairs.extend((from[1]..next[1]).map(|place| [None, Some(place)]));
            pairs.extend((next != end).then(|| next.map(Some)));
            from = next.map(|place| place + 1);
        }
        if is_swapped {
            pairs.iter_mut().for_each(|pair| pair.reverse());
        }
        pairs
    }

    /// The places at which two lists have the same mark, in order.
    async fn matches(&mut self, first: &[u64], second: &[u64]) -> Vec<[usize; 2]> {
        let shorter = first.len().min(second.len());
        let head = first.iter().zip(second).take_while(|(one, other)| one == other).count();
        let ends = first.iter().rev().zip(second.iter().rev()).take(shorter - head);
        let tail = ends.take_while(|(one, other)| one == other).count();
        let mut from = [head; 2];
        let end = [first.len() - tail, second.len() - tail];
        let mut matches: Vec<_> = (0..head).map(|place| [place; 2]).collect();
        while from[0] < end[0] && from[1] < end[1] {
            let until = [0, 1].map(|side| end[side].min(from[side] + WINDOW));
            for step in diff::of_hashes(&first[from[0]..until[0]], &second[from[1]..until[1]]) {
                if let DiffOp::Equal { old_index, new_index, len } = step {
                    matches.extend((0..len).map(|place| [from[0] + old_index + place, from[1] + new_index + place]));
                }
            }
            self.is_coarse |= until != end;
            // The next window starts after the last match, unless that would be too little progress.
            let after = matches.last().map(|last| last.map(|place| place + 1));
            let is_far = |after: &[usize; 2]| after[0] + after[1] >= from[0] + from[1] + WINDOW / 2;
            from = after.filter(|after| until != end && is_far(after)).unwrap_or(until);
            self.pace.breathe().await;
        }
        matches.extend((0..tail).map(|place| end.map(|end| end + place)));
        matches
    }
}
