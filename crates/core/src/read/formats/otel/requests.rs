//! One model request from the spans that describe it. Two instrumentations can trace it, nested or side by side.

use super::hierarchy::{SpanOrders, SpanTreeEntry};
use super::roles::SpanRole;
use super::span::TraceSpan;
use crate::json::Text;
use crate::snapshot::{Instant, Request, Usage};
use rustc_hash::FxHashMap;

/// A request with its messages.
#[derive(Default)]
pub(super) struct TracedRequest {
    pub request: Request,
    pub prompt: Vec<Text>,
    pub reply: Vec<Text>,
}

impl TracedRequest {
    /// Takes what is still missing from another span of the same request.
    fn merge(&mut self, span: &TraceSpan, usage: Option<Usage>) {
        let request = &mut self.request;
        let attributes = &span.attributes;
        fill_if_empty(&mut self.prompt, &attributes.prompt);
        fill_if_empty(&mut self.reply, &attributes.reply);
        request.model = attributes.response_model.clone().or(request.model.clone()).or(attributes.model.clone());
        request.first_token = request.first_token.or(first_token(span));
        request.provider = request.provider.clone().or(attributes.provider.clone());
        if let Some(usage) = usage
            && request.usage.is_none_or(|known| is_more_detailed(usage, known))
        {
            request.usage = Some(usage);
        }
    }
}

fn fill_if_empty(parts: &mut Vec<Text>, other: &[Text]) {
    if parts.is_empty() {
        *parts = other.to_vec();
    }
}

fn first_token(span: &TraceSpan) -> Option<Instant> {
    let wait = span.attributes.first_token_wait?;
    let time = span.time.start()?.shifted(wait.nanoseconds());
    (time <= span.time.end()?).then_some(time)
}

/// Often only one of a request's spans says how much was cached.
fn is_more_detailed(usage: Usage, known: Usage) -> bool {
    let details = |usage: Usage| [usage.cache_read, usage.cache_write, usage.reasoning];
    usage.total() == known.total() && details(usage) > details(known)
}

/// Spans whose stamps do not show otherwise are taken to overlap.
fn overlap(earlier: &TraceSpan, later: &TraceSpan) -> bool {
    let Some(end) = earlier.time.end() else { return true };
    let Some(start) = later.time.start() else { return true };
    start < end || earlier.time == later.time
}

/// The span that stands for a request. These sort in order of time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RequestSpan {
    position_by_start: usize,
    index: usize,
}

/// The first and the last request at or beneath a span.
#[derive(Clone, Copy)]
struct RequestRange {
    first: RequestSpan,
    last: RequestSpan,
}

/// A trace's requests, each under the index of the span that stands for it: the innermost, and of two side by side the
/// first. Tokens that a request takes from another span are taken off that span.
pub(super) fn gather_requests(
    spans: &[TraceSpan],
    tree: &mut [SpanTreeEntry],
    orders: &SpanOrders,
) -> FxHashMap<usize, TracedRequest> {
    let mut gatherer = RequestGatherer {
        spans,
        tree,
        requests: FxHashMap::default(),
        by_response_id: FxHashMap::default(),
        ranges: FxHashMap::default(),
    };
    for (position_by_start, &index) in orders.by_start.iter().enumerate() {
        if spans[index].attributes.role == SpanRole::Model && !gatherer.tree[index].has_model_beneath {
            gatherer.add_innermost(RequestSpan { position_by_start, index });
        }
    }
    for &index in orders.top_down.iter().rev() {
        if spans[index].attributes.role != SpanRole::Tool {
            gatherer.merge_wrapper(index);
        }
    }
    gatherer.requests
}

struct RequestGatherer<'a> {
    spans: &'a [TraceSpan],
    tree: &'a mut [SpanTreeEntry],
    requests: FxHashMap<usize, TracedRequest>,
    /// The latest request with each response id.
    by_response_id: FxHashMap<u64, RequestSpan>,
    /// By a span's index.
    ranges: FxHashMap<usize, RequestRange>,
}

impl RequestGatherer<'_> {
    /// Begins a request, or adds to an earlier one that overlaps this span and has its response id.
    fn add_innermost(&mut self, own: RequestSpan) {
        let span = &self.spans[own.index];
        let response_id = &span.attributes.id;
        let first = match self.by_response_id.get(&response_id.hash()) {
            Some(&earlier) if !response_id.is_empty() && overlap(&self.spans[earlier.index], span) => earlier,
            _ => own,
        };
        self.by_response_id.insert(response_id.hash(), first);
        self.ranges.insert(own.index, RequestRange { first, last: first });
        let usage = self.tree[own.index].usage.take();
        let traced = self.requests.entry(first.index).or_default();
        traced.merge(span, usage);
        if first == own {
            traced.request.failed = span.attributes.failed;
            traced.request.failure = span.attributes.failure.clone();
        }
    }

    /// Gives the requests beneath a span what that span says of them. The span's children must be done.
    fn merge_wrapper(&mut self, index: usize) {
        let Some(&range) = self.ranges.get(&index) else { return };
        let span = &self.spans[index];
        let entry = &mut self.tree[index];
        let first = self.requests.entry(range.first.index).or_default();
        fill_if_empty(&mut first.prompt, &span.attributes.prompt);
        if span.attributes.role == SpanRole::Model && entry.has_model_beneath {
            let last = self.requests.entry(range.last.index).or_default();
            fill_if_empty(&mut last.reply, &span.attributes.reply);
            if range.first == range.last {
                let own_usage = entry.usage.take();
                // Tokens that do not count on this span can only add detail to those that the request has.
                let repeated_usage = if last.request.usage.is_some() { span.attributes.usage } else { None };
                last.merge(span, own_usage.or(repeated_usage));
            }
        }
        if let Some(parent) = entry.parent {
            let parent_range = self.ranges.entry(parent).or_insert(range);
            parent_range.first = parent_range.first.min(range.first);
            parent_range.last = parent_range.last.max(range.last);
        }
    }
}
