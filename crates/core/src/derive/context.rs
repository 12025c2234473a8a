//! The model's context from one request to the next: how large it was, and where the cache was missed.

use super::Run;
use crate::pace::Pace;
use crate::snapshot::{Length, Node, NodeId, NoteKind, Usage};
use rustc_hash::FxHashMap;

/// A cache is written in blocks and a little late, so a small shortfall is no miss.
const SMALLEST_MISS: u64 = 4096;
/// An input that has shrunk to less than this share of the last is of another history, which no cache need hold.
const SAME_HISTORY_SHARE: f64 = 0.9;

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
    /// The last request was to another model.
    pub follows_other_model: bool,
    pub follows_other_effort: bool,
}

/// The requests of one agent, which each build on the last.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conversation {
    pub readings: Vec<RequestContext>,
    /// The index in `readings` of the last request that logs its tokens.
    last_measured: Option<usize>,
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
                conversation.was_compacted |= is_successful_compaction(run.node(id));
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

    fn add_request(&mut self, run: Run, id: NodeId) {
        let node = run.node(id);
        let usage = node.usage().filter(|usage| usage.has_input());
        let mut reading = RequestContext {
            request: id,
            usage,
            size: context_size(node).unwrap_or(0),
            follows_compaction: self.was_compacted,
            missed_tokens: 0,
            pause: None,
            follows_other_model: false,
            follows_other_effort: false,
        };
        if let Some(usage) = usage {
            if let Some(index) = self.last_measured
                && !self.was_compacted
            {
                let last = &self.readings[index];
                reading.missed_tokens = tokens_not_cached(reading.size, usage, last.size);
                reading.pause = pause_between(run.node(last.request), node);
                reading.follows_other_model = !is_same_model(run.node(last.request), node);
                reading.follows_other_effort = effort_of(run.node(last.request)) != effort_of(node);
            }
            self.last_measured = Some(self.readings.len());
            self.was_compacted = false;
        }
        self.readings.push(reading);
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
    }
}

/// A request's largest input. `None` if its input is not logged.
pub fn context_size(node: &Node) -> Option<u64> {
    let request = node.request()?;
    let usage = request.usage.filter(|usage| usage.has_input())?;
    Some(request.largest_input.unwrap_or(usage.total_input()))
}

pub(super) fn is_successful_compaction(node: &Node) -> bool {
    node.is_note(NoteKind::Compaction) && !node.failed()
}

/// Whether a compaction only shortened some results, and wrote no summary.
pub(super) fn is_pruning(compaction: &Node) -> bool {
    compaction.note().is_some_and(|note| note.label.raw() == b"prune")
}

pub(super) fn is_same_model(first: &Node, second: &Node) -> bool {
    first.request().map(|request| &request.model) == second.request().map(|request| &request.model)
}

/// How much of the last input a request did not read from the cache, if that was most of it.
fn tokens_not_cached(size: u64, usage: Usage, last_size: u64) -> u64 {
    if (size as f64) < last_size as f64 * SAME_HISTORY_SHARE {
        return 0;
    }
    let sent_again = last_size.min(size);
    let shortfall = sent_again.saturating_sub(usage.cache_read);
    if shortfall >= SMALLEST_MISS && shortfall > sent_again / 2 { shortfall } else { 0 }
}

fn pause_between(earlier: &Node, later: &Node) -> Option<Length> {
    later.span.start()?.since(earlier.span.end()?)
}

fn effort_of(node: &Node) -> Option<u64> {
    node.request().map(|request| request.effort.hash())
}
