//! Checks `seq`: it counts events without a gap, so it shows what is missing or doubled.

use super::Event;
use crate::hash;
use crate::phrase::phrase;
use crate::snapshot::{Paged, Snapshot};

#[derive(Default)]
pub(super) struct Sequence {
    expected: Option<u64>,
    /// Each line's number with a fingerprint, in rising order.
    seen: Paged<(u32, u32)>,
    /// How many things had been skipped at the last event. A gap after a skipped line is no news.
    skipped: usize,
}

impl Sequence {
    /// False for an event that has been seen before. `count` is how many events the line holds.
    pub fn admit(&mut self, kind: &[u8], event: Event, count: u64, snapshot: &mut Snapshot) -> bool {
        let warnings = &mut snapshot.warnings;
        let Some(number) = event.sequence else {
            self.expected = self.expected.map(|expected| expected.saturating_add(count));
            return true;
        };
        let time = event.time.map_or(0, |time| time.nanoseconds() as u64);
        let fingerprint = hash::mix(hash::mix(hash::of_bytes(kind), time), event.data.raw().len() as u64) as u32;
        let (entry, line) = ((number as u32, fingerprint), Some(event.line));
        let is_newest = self.seen.len() == 0 || self.seen[self.seen.len() - 1].0 < entry.0;
        if is_newest {
            self.seen.push(entry);
        } else if self.has_seen(entry) {
            if snapshot.expects_repeats {
                return false;
            }
            warnings.add(line, true, || {
                phrase!("The event with seq {number} is repeated; skipped.", "seq 为 {number} 的事件重复出现，已跳过。")
            });
            self.skipped = warnings.skipped;
            return false;
        }
        let explained = std::mem::replace(&mut self.skipped, warnings.skipped) != warnings.skipped;
        match self.expected.replace(number.saturating_add(count)) {
            Some(expected) if number > expected && !explained => warnings.add(line, false, || {
                phrase!(
                    "A gap in seq: expected {expected}, found {number}. Events are missing.",
                    "seq 不连续：应为 {expected}，实际为 {number}。有事件缺失。"
                )
            }),
            Some(expected) if number < expected => warnings.add(line, false, || {
                phrase!(
                    "seq goes back: expected {expected}, found {number}. Read in line order.",
                    "seq 回退：应为 {expected}，实际为 {number}。已按行序读取。"
                )
            }),
            _ => {}
        }
        true
    }

    fn has_seen(&self, entry: (u32, u32)) -> bool {
        let (mut low, mut high) = (0, self.seen.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.seen[middle].0 < entry.0 { low = middle + 1 } else { high = middle }
        }
        low < self.seen.len() && self.seen[low] == entry
    }
}
