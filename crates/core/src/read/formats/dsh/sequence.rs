//! Checks `seq`, which counts events without a gap and so shows what is missing or doubled.

use super::event::DshEvent;
use crate::hash;
use crate::phrase::phrase;
use crate::snapshot::{PagedVec, Snapshot, Warnings};

#[derive(Default)]
pub(super) struct SequenceCheck {
    expected: Option<u64>,
    /// One for each line, in rising order of number.
    fingerprints: PagedVec<u32>,
    ranges: Vec<NumberRange>,
    highest: Option<u64>,
    /// How many things had been skipped at the last event. A gap after a skipped line needs no warning of its own.
    known_skips: usize,
}

/// Where a range of numbers without a gap begins.
struct NumberRange {
    first_number: u64,
    /// In `fingerprints`.
    first_index: usize,
}

impl SequenceCheck {
    /// False for an event that has been seen before. `event_count` is how many events the line holds.
    pub fn admit(&mut self, kind: &str, event: DshEvent, event_count: u64, snapshot: &mut Snapshot) -> bool {
        let Some(number) = event.sequence else {
            self.expected = self.expected.map(|expected| expected.saturating_add(event_count));
            return true;
        };
        if self.expected.is_none() && number > 0 {
            snapshot.about.lacks_older_history = true;
        }
        let fingerprint = fingerprint(kind, event);
        if self.highest.is_none_or(|highest| number > highest) {
            self.remember(number, fingerprint);
        } else if self.fingerprint_of(number) == Some(fingerprint) {
            if !snapshot.expects_repeats {
                self.warn_of_repeat(number, event.line, &mut snapshot.warnings);
            }
            return false;
        }
        self.warn_if_unexpected(number, event.line, &mut snapshot.warnings);
        self.expected = Some(number.saturating_add(event_count));
        true
    }

    pub fn expects(&self, number: u64) -> bool {
        self.expected == Some(number)
    }

    /// `number` must be higher than any before it.
    #[inline]
    fn remember(&mut self, number: u64, fingerprint: u32) {
        let continues_range = self.highest.is_some_and(|highest| highest + 1 == number);
        if !continues_range {
            self.ranges.push(NumberRange { first_number: number, first_index: self.fingerprints.len() });
        }
        self.highest = Some(number);
        self.fingerprints.push(fingerprint);
    }

    fn fingerprint_of(&self, number: u64) -> Option<u32> {
        let next_range = self.ranges.partition_point(|range| range.first_number <= number);
        let range = &self.ranges[next_range.checked_sub(1)?];
        let offset = usize::try_from(number - range.first_number).ok()?;
        let index = range.first_index.checked_add(offset)?;
        let end = self.ranges.get(next_range).map_or(self.fingerprints.len(), |next| next.first_index);
        (index < end).then(|| self.fingerprints[index])
    }

    fn warn_of_repeat(&mut self, number: u64, line: u32, warnings: &mut Warnings) {
        warnings.skip_without_loss(Some(line), || {
            phrase!("The event with seq {number} is repeated; skipped.", "seq 为 {number} 的事件重复出现，已跳过。")
        });
        self.known_skips = warnings.skipped;
    }

    #[inline]
    fn warn_if_unexpected(&mut self, number: u64, line: u32, warnings: &mut Warnings) {
        let follows_skip = self.known_skips != warnings.skipped;
        self.known_skips = warnings.skipped;
        let Some(expected) = self.expected else { return };
        if number > expected && !follows_skip {
            warnings.add_missing(Some(line), || {
                phrase!(
                    "A gap in seq: expected {expected}, found {number}. Events are missing.",
                    "seq 不连续：应为 {expected}，实际为 {number}。有事件缺失。"
                )
            });
        } else if number < expected {
            warnings.add_doubt_lazily(Some(line), || {
                phrase!(
                    "seq goes back: expected {expected}, found {number}. Read in line order.",
                    "seq 回退：应为 {expected}，实际为 {number}。已按行序读取。"
                )
            });
        }
    }
}

fn fingerprint(kind: &str, event: DshEvent) -> u32 {
    let time = event.time.map_or(0, |time| time.nanoseconds() as u64);
    let kind_and_time = hash::mix(hash::of_bytes(kind.as_bytes()), time);
    hash::mix(kind_and_time, event.data.raw().len() as u64) as u32
}
