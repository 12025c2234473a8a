//! Summaries of what is smaller than a pixel.

use super::messy::messy_log;
use super::properties::seeds;
use super::support::grow;
use crate::derive::Run;
use crate::derive::account::Part;
use crate::present::axis::{Axis, AxisView};
use crate::present::coverage::Coverage;
use crate::present::lane::{Bar, Paint};
use crate::snapshot::Interval;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::ops::Range;

/// The order in which a summary must give its layers.
const LAYERS: [Paint; 6] = [Paint::Model, Paint::Tools, Paint::Person, Paint::Retry, Paint::Compaction, Paint::Failed];

fn layer_of(paint: Paint) -> usize {
    LAYERS.iter().position(|layer| *layer == paint).unwrap()
}

fn paint_of(part: Part) -> Paint {
    match part {
        Part::Model => Paint::Model,
        Part::Tools | Part::Program => Paint::Tools,
        Part::Retry => Paint::Retry,
        Part::Compaction => Paint::Compaction,
        _ => Paint::Person,
    }
}

/// The columns of pixels that each layer touches, found row by row.
fn columns_of_rows(run: Run, positions: Range<u32>, view: AxisView) -> [BTreeSet<usize>; LAYERS.len()] {
    let mut layers: [BTreeSet<usize>; LAYERS.len()] = Default::default();
    let column = |share: f64| (share * view.width()).min(view.width() - 1.0) as usize;
    let mut draw = |paint: Paint, time: Interval| {
        if let Some(share) = view.fractions(time) {
            layers[layer_of(paint)].extend(column(share.offset)..=column(share.offset + share.width));
        }
    };
    for id in positions.map(|position| run.outline().at(position)) {
        let node = run.node(id);
        let is_leaf = node.links.first_child.is_none();
        if is_leaf
            && let Some(part) = Part::of(run, id, None)
            && let Some(time) = node.span.measured()
        {
            draw(paint_of(part), time);
        }
        if node.failed()
            && let Some(instant) = node.span.end().or(node.span.start())
        {
            draw(Paint::Failed, Interval::at(instant));
        }
    }
    layers
}

fn columns_of_bars(bars: &[Bar]) -> BTreeSet<usize> {
    bars.iter().flat_map(|bar| bar.left as usize..(bar.left + bar.width) as usize).collect()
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
            let factor = 1.0 + random.f64() * 3.0;
            let pointer = random.f64() * width;
            let zoom = axis.view(None, width).zoomed(factor, pointer);
            let view = axis.view(zoom, width);
            let first = random.u32(..=rows);
            let end = random.u32(first..=rows);
            for positions in [0..rows, first..end] {
                let columns = coverage.summary(run, positions.clone(), view).map(|bars| columns_of_bars(&bars));
                assert_eq!(columns, columns_of_rows(run, positions, view), "seed {seed}");
                failures += columns[layer_of(Paint::Failed)].len();
            }
        });
    }
    assert!(failures > 100);
}
