//! The model's context from one request to the next: what grew it, and where the cache was missed.

use super::Run;
use crate::json::Text;
use crate::pace::Pace;
use crate::snapshot::{Body, Length, Node, NodeId, NoteKind, Usage, is_picture};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// A cache is written in blocks and a little late, so a small shortfall is no miss.
const SMALLEST_MISS: u64 = 4096;
/// A picture weighs as much as this many bytes of text.
const PICTURE_WEIGHT: usize = 6000;
/// A text of this many bytes or more is weighed as it was saved, without decoding.
const DECODING_LIMIT: usize = 1 << 20;

/// The context of one request of a conversation.
#[derive(Clone, Debug, PartialEq)]
pub struct RequestContext {
    pub request: NodeId,
    /// `None` if the request's tokens are not logged.
    pub usage: Option<Usage>,
    /// The request's largest input.
    pub size: u64,
    pub follows_compaction: bool,
    /// How many tokens of the last request's input were not read from the cache.
    pub missed_tokens: u64,
    /// The time since the last request ended.
    pub pause: Option<Length>,
}

/// The tokens that one node added to the context.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContextGrowth {
    pub cause: NodeId,
    pub tokens: u64,
    /// Other things were added with the cause. The measured growth, less any reasoning, is shared among them by their bytes.
    pub is_estimate: bool,
}

/// The requests of one agent, which each build on the last.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conversation {
    pub readings: Vec<RequestContext>,
    pub growth: Vec<ContextGrowth>,
    /// The index in `readings` of the last request that logs its tokens.
    last_measured: Option<usize>,
    /// What has been added since `last_measured`.
    added: Vec<NodeId>,
    /// There has been a compaction since `last_measured`.
    was_compacted: bool,
}

/// The child session, or the call, whose agent a node belongs to. `None` stands for the root's agent.
pub fn owning_agent(run: Run, id: NodeId) -> Option<NodeId> {
    let calling_parent = run.node(id).links.parent.filter(|parent| run.node(*parent).can_have_sub_calls());
    calling_parent.or(run.outline()[id].session)
}

impl Conversation {
    /// Every conversation in a scope, by the child session or call that its agent runs in.
    pub async fn all_in(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> FxHashMap<Option<NodeId>, Self> {
        let mut by_agent: FxHashMap<Option<NodeId>, Self> = FxHashMap::default();
        for id in run.family(scope) {
            let agent = owning_agent(run, id);
            if run.node(id).request().is_some() {
                by_agent.entry(agent).or_default().add_request(run, id);
            } else if let Some(conversation) = by_agent.get_mut(&agent) {
                conversation.add_content(run, id);
            }
            pace.tick().await;
        }
        for conversation in by_agent.values_mut() {
            conversation.finish();
        }
        by_agent
    }

    pub fn peak(&self) -> Option<u64> {
        let measured = self.readings.iter().filter(|reading| reading.usage.is_some());
        measured.map(|reading| reading.size).max()
    }

    fn add_content(&mut self, run: Run, id: NodeId) {
        let node = run.node(id);
        self.was_compacted |= node.is_note(NoteKind::Compaction) && !node.failed();
        if adds_to_context(node) {
            self.added.push(id);
        }
    }

    fn add_request(&mut self, run: Run, id: NodeId) {
        let node = run.node(id);
        let usage = node.usage().filter(|usage| usage.has_input());
        let largest_input = node.request().and_then(|request| request.largest_input);
        let mut reading = RequestContext {
            request: id,
            usage,
            size: largest_input.or(usage.map(Usage::total_input)).unwrap_or(0),
            follows_compaction: self.was_compacted,
            missed_tokens: 0,
            pause: None,
        };
        if let Some(usage) = usage {
            if let Some(last) = self.reading_built_on(run, id) {
                reading.missed_tokens = tokens_not_cached(reading.size, usage, last.size);
                reading.pause = pause_between(run.node(last.request), node);
                let growth = share_growth(run, &self.added, last, reading.size);
                self.growth.extend(growth);
            }
            self.last_measured = Some(self.readings.len());
            self.added.clear();
            self.was_compacted = false;
        }
        self.readings.push(reading);
    }

    /// The last measured request, unless a compaction or a change of model has come since.
    fn reading_built_on(&self, run: Run, request: NodeId) -> Option<&RequestContext> {
        let last = &self.readings[self.last_measured?];
        let model_of = |id: NodeId| run.node(id).request().map(|request| &request.model);
        (!self.was_compacted && model_of(last.request) == model_of(request)).then_some(last)
    }

    fn finish(&mut self) {
        // Some providers never say what they cached.
        let mut usages = self.readings.iter().filter_map(|reading| reading.usage);
        let reports_caching = usages.any(|usage| usage.input != usage.total_input());
        if !reports_caching {
            for reading in &mut self.readings {
                reading.missed_tokens = 0;
            }
        }
        self.growth.sort_by_key(|growth| Reverse(growth.tokens));
    }
}

fn adds_to_context(node: &Node) -> bool {
    match &node.body {
        // A reply that only asks for calls has no words of its own.
        Body::Message(message) => message.parts.iter().any(|part| !part.is_empty()),
        Body::Call(_) => true,
        Body::Note(note) => matches!(note.kind, NoteKind::Context | NoteKind::Subagent),
        _ => false,
    }
}

/// How much of the last input a request did not read from the cache, if that was most of it.
fn tokens_not_cached(size: u64, usage: Usage, last_size: u64) -> u64 {
    // A smaller input is of another history, which no cache need hold.
    if size < last_size {
        return 0;
    }
    let shortfall = last_size.saturating_sub(usage.cache_read);
    if shortfall >= SMALLEST_MISS && shortfall * 2 > last_size { shortfall } else { 0 }
}

fn pause_between(earlier: &Node, later: &Node) -> Option<Length> {
    later.span.start()?.since(earlier.span.end()?)
}

/// Shares the growth from the last request to `size` among the nodes that were added in between.
fn share_growth(run: Run, added: &[NodeId], last: &RequestContext, size: u64) -> Vec<ContextGrowth> {
    // The last reply's reasoning is most often sent back too, and is no result's doing.
    let reasoning = last.usage.map_or(0, |usage| usage.reasoning);
    let new_tokens = size.saturating_sub(last.size).saturating_sub(reasoning);
    if new_tokens == 0 {
        return Vec::new();
    }
    let is_shared = added.len() > 1;
    let weight_of = |id: &NodeId| if is_shared { node_weight(run.node(*id)) as f64 } else { 1.0 };
    let weights: Vec<f64> = added.iter().map(weight_of).collect();
    let total_weight: f64 = weights.iter().sum();
    let mut shares = Vec::new();
    for (&cause, weight) in added.iter().zip(weights) {
        let tokens = (new_tokens as f64 * weight / total_weight) as u64;
        if tokens > 0 {
            shares.push(ContextGrowth { cause, tokens, is_estimate: is_shared || reasoning > 0 });
        }
    }
    shares
}

/// A node's share of some growth goes by its bytes, however they were escaped when saved.
fn node_weight(node: &Node) -> usize {
    let bytes: usize = node.texts().into_iter().map(text_weight).sum();
    bytes.max(1)
}

fn text_weight(text: &Text) -> usize {
    let saved_bytes = text.raw().len();
    if is_picture(text) {
        PICTURE_WEIGHT
    } else if saved_bytes < DECODING_LIMIT {
        text.compact_start(saved_bytes).len()
    } else {
        saved_bytes
    }
}
