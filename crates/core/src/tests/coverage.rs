//! Summaries of what is smaller than a pixel.

use super::messy::messy_log;
use super::properties::seeds;
use super::support::grow;
use crate::derive::Run;
use crate::derive::account::Part;
use crate::present::axis::{Axis, View};
use crate::present::coverage::Coverage;
use crate::snapshot::Interval;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::ops::Range;

/// The columns of each layer, found row by row.
fn count(run: Run, positions: Range<u32>, view: View) -> [BTreeSet<usize>; 6] {
    let mut layers: [BTreeSet<usize>; 6] = Default::default();
    for id in positions.map(|position| run.outline().at(position)) {
        let node = run.node(id);
        let layer = Part::of(run, id, None).map(|part| match part {
            Part::Model => 0,
            Part::Tools | Part::Program => 1,
            Part::Retry => 3,
            Part::Compaction => 4,
            _ => 2,
        });
        let work = layer.zip(node.span.measured()).filter(|_| node.links.first_child.is_none());
        let failure = node.span.end().or(node.span.start()).filter(|_| node.failed());
        for (layer, time) in work.into_iter().chain(failure.map(|instant| (5, Interval::at(instant)))) {
            let Some(share) = view.fractions(time) else { continue };
            let column = |share: f64| (share * view.width()).min(view.width() - 1.0) as usize;
            layers[layer].extend(column(share.offset)..=column(share.offset + share.width));
        }
    }
    layers
}

#[test]
fn summaries_of_a_growing_log_touch_the_columns_that_its_rows_do_and_lose_no_failure() {
    let mut failures = 0;
    for seed in seeds(60) {
        let mut coverage = Coverage::default();
        let mut random = Rng::with_seed(seed);
        grow(messy_log(seed).written(), |session| {
            let run = session.run();
            let rows = session.ids().count() as u32;
            coverage.update(run);
            let axis = Axis::of(run, None);
            let width = f64::from(random.u8(1..60));
            let zoom = axis.view(None, width).zoomed(1.0 + random.f64() * 3.0, random.f64() * width);
            let view = axis.view(zoom, width);
            let first = random.u32(..=rows);
            for positions in [0..rows, first..random.u32(first..=rows)] {
                let columns = coverage.summary(run, positions.clone(), view).map(|bars| {
                    bars.iter()
                        .flat_map(|bar| bar.left as usize..(bar.left + bar.width) as usize)
                        .collect::<BTreeSet<_>>()
                });
                assert_eq!(columns, count(run, positions, view), "seed {seed}");
                failures += columns[5].len();
            }
        });
    }
    assert!(failures > 100);
}
