//! Gives each instant to one of the things that ran then.

use crate::pace::Pace;
use crate::snapshot::Interval;
use std::collections::BinaryHeap;

/// A stretch of time, and the index of the contender that got it.
pub(super) struct Award {
    pub interval: Interval,
    /// `None` if nothing ran then.
    pub winner: Option<usize>,
}

/// Shares out some time, which is in order and disjoint. Of the contenders that run at an instant, the highest rank wins.
pub(super) async fn award<Rank: Ord + Copy>(
    time: &[Interval],
    contenders: &[(Interval, Rank)],
    pace: &Pace<'_>,
) -> Vec<Award> {
    let interval_of = |index: usize| contenders[index].0;
    let mut by_start: Vec<usize> = (0..contenders.len()).collect();
    by_start.sort_by_key(|index| interval_of(*index).start());
    let mut waiting = by_start.into_iter().peekable();
    let mut running = BinaryHeap::new();
    let mut awards: Vec<Award> = Vec::new();
    for stretch in time {
        let mut now = stretch.start();
        while now < stretch.end() {
            while let Some(index) = waiting.next_if(|index| interval_of(*index).start() <= now) {
                running.push((contenders[index].1, index));
            }
            while running.peek().is_some_and(|(_, index)| interval_of(*index).end() <= now) {
                running.pop();
            }
            let winner = running.peek().map(|(_, index)| *index);
            let winners_end = winner.map(|index| interval_of(index).end());
            let next_start = waiting.peek().map(|index| interval_of(*index).start());
            let end = [winners_end, next_start].into_iter().flatten().fold(stretch.end(), Ord::min);
            let interval = Interval::at(now).joined(Interval::at(end));
            match awards.last_mut() {
                Some(last) if last.winner == winner && last.interval.end() == now => {
                    last.interval = last.interval.joined(interval);
                }
                _ => awards.push(Award { interval, winner }),
            }
            now = end;
            pace.tick().await;
        }
    }
    awards
}
