//! Sorts the spans into traces, links each span to its parent, and makes a turn of each trace.

use super::hierarchy::{SpanTreeEntry, order_trace};
use super::span::TraceSpan;
use super::turn::add_turn;
use crate::hash::mix;
use crate::json::Text;
use crate::phrase::phrase;
use crate::snapshot::{Interval, Snapshot, Warnings};
use rustc_hash::FxHashMap;

pub(super) fn arrange(spans: &[TraceSpan], snapshot: &mut Snapshot) -> Warnings {
    let mut warnings = Warnings::default();
    let by_id = index_by_id(spans);
    let mut by_start = without_repeats(spans, &by_id, &mut warnings);
    by_start.sort_by_key(|index| spans[*index].time.stamps().map(Interval::start));
    let mut tree = link_parents(spans, &by_start, &by_id);
    for (number, trace) in (1..).zip(group_by_trace(spans, &by_start)) {
        let orders = order_trace(spans, trace, &mut tree, &mut warnings);
        add_turn(number, spans, &mut tree, &orders, snapshot);
    }
    let created = snapshot.children(None).find_map(|turn| snapshot[turn].span.start());
    snapshot.about.created = created;
    warnings
}

/// A span's id names it only within its trace.
fn span_key(trace_id: u64, span_id: &Text) -> u64 {
    mix(trace_id, span_id.hash())
}

/// The index of the first span with each key.
fn index_by_id(spans: &[TraceSpan]) -> FxHashMap<u64, usize> {
    let mut by_id = FxHashMap::default();
    for (index, span) in spans.iter().enumerate() {
        by_id.entry(span_key(span.trace_id, &span.id)).or_insert(index);
    }
    by_id
}

/// The indices of all spans but those that repeat an earlier one, which are warned of.
fn without_repeats(spans: &[TraceSpan], by_id: &FxHashMap<u64, usize>, warnings: &mut Warnings) -> Vec<usize> {
    let mut kept = Vec::with_capacity(spans.len());
    for (index, span) in spans.iter().enumerate() {
        let first = by_id[&span_key(span.trace_id, &span.id)];
        let is_repeat =
            first != index && spans[first].time == span.time && spans[first].name.hash() == span.name.hash();
        if is_repeat {
            let id = span.id_for_warning();
            let message = || phrase!("The span `{id}` is repeated; skipped.", "span `{id}` 重复出现，已跳过。");
            warnings.skip_without_loss(None, message);
        } else {
            kept.push(index);
        }
    }
    kept
}

fn link_parents(spans: &[TraceSpan], by_start: &[usize], by_id: &FxHashMap<u64, usize>) -> Vec<SpanTreeEntry> {
    let mut tree = vec![SpanTreeEntry::default(); spans.len()];
    for &index in by_start {
        let span = &spans[index];
        if !span.parent_id.is_empty()
            && let Some(&parent) = by_id.get(&span_key(span.trace_id, &span.parent_id))
        {
            tree[index].parent = Some(parent);
            tree[parent].children.push(index);
        }
    }
    tree
}

/// The spans of each trace. Both the traces and their spans are in order of start.
fn group_by_trace(spans: &[TraceSpan], by_start: &[usize]) -> Vec<Vec<usize>> {
    let mut traces: Vec<Vec<usize>> = Vec::new();
    let mut positions = FxHashMap::default();
    for &index in by_start {
        let position = *positions.entry(spans[index].trace_id).or_insert(traces.len());
        if position == traces.len() {
            traces.push(Vec::new());
        }
        traces[position].push(index);
    }
    traces
}
