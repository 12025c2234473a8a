//! Checks `seq`: it counts events without a gap, so it shows what is missing or doubled.

use super::event::Event;
use crate::hash;
use crate::phrase::phrase;
use crate::snapshot::{Paged, Snapshot};

#[derive(Default)]
pub(super) struct Sequence {
    expected: Option<u64>,
    /// A fingerprint of each line, in rising order of number.
    seen: Paged<u32>,
    /// Where each stretch of numbers without a gap begins: its first number, and its place in `seen`.
    stretches: Vec<(u64, usize)>,
    highest: Option<u64>,
    /// How many things had been skipped at the last event. A gap after a skipped line is no news.
    skipped: usize,
}

impl Sequence {
    /// False for an event that has been seen before. `count` is how many events the line holds.
    pub fn admit(&mut self, kind: &str, event: Event, count: u64, snapshot: &mut Snapshot) -> bool {
        let warnings = &mut snapshot.warnings;
        let Some(number) = event.sequence else {
            self.expected = self.expected.map(|expected| expected.saturating_add(count));
            return true;
        };
        snapshot.about.lacks_older_history |= self.expected.is_none() && number > 0;
        let fingerprint = fingerprint(kind, event);
        let line = Some(event.line);
        if Some(number) > self.highest {
            if self.highest.replace(number).is_none_or(|highest| highest + 1 != number) {
                self.stretches.push((number, self.seen.len()));
            }
            self.seen.push(fingerprint);
        } else if self.fingerprint_of(number) == Some(fingerprint) {
            if snapshot.expects_repeats {
                return false;
            }
            warnings.skip_without_loss(line, || {
                phrase!("The event with seq {number} is repeated; skipped.", "seq 为 {number} 的事件重复出现，已跳过。")
            });
            self.skipped = warnings.skipped;
            return false;
        }
        let explained = std::mem::replace(&mut self.skipped, warnings.skipped) != warnings.skipped;
        match self.expected.replace(number.saturating_add(count)) {
            Some(expected) if number > expected && !explained => warnings.missing(line, || {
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

    pub fn expects(&self, number: u64) -> bool {
        self.expected == Some(number)
    }

    fn fingerprint_of(&self, number: u64) -> Option<u32> {
        let next = self.stretches.partition_point(|(first, _)| *first <= number);
        let (first, start) = self.stretches[next.checked_sub(1)?];
        let place = start.checked_add(usize::try_from(number - first).ok()?)?;
        (place < self.stretches.get(next).map_or(self.seen.len(), |(_, end)| *end)).then(|| self.seen[place])
    }
}

fn fingerprint(kind: &str, event: Event) -> u32 {
    let time = event.time.map_or(0, |time| time.nanoseconds() as u64);
    hash::mix(hash::mix(hash::of_bytes(kind.as_bytes()), time), event.data.raw().len() as u64) as u32
}
