//! The model's context from one request to the next: what grew it, and where the cache was missed.

use super::Run;
use crate::json::Text;
use crate::pace::Pace;
use crate::snapshot::{Body, Length, Node, NodeId, NoteKind, Usage, is_picture};
use rustc_hash::FxHashMap;

/// A cache is written in blocks and a little late, so a small shortfall is no miss.
const SMALLEST_MISS: u64 = 4096;

/// One request of a conversation.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub request: NodeId,
    /// `None` if its tokens are not logged.
    pub usage: Option<Usage>,
    /// Its largest input.
    pub size: u64,
    pub follows_compaction: bool,
    /// How many tokens of the last request's input were not read from the cache.
    pub missed: u64,
    /// From the end of the last request.
    pub pause: Option<Length>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Growth {
    pub cause: NodeId,
    pub tokens: u64,
    /// Other things were added with it. The measured growth, less any reasoning, is shared among them by their bytes.
    pub is_estimate: bool,
}

/// The requests of one agent, which each build on the last.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conversation {
    pub readings: Vec<Reading>,
    pub growth: Vec<Growth>,
    /// What has been added since the last request that logs its tokens.
    added: Vec<NodeId>,
    last: Option<usize>,
    was_compacted: bool,
}

/// The child session, or the call, whose agent a node is of. `None` is the root's.
pub fn speaker(run: Run, id: NodeId) -> Option<NodeId> {
    run.node(id).links.parent.filter(|parent| run.node(*parent).dispatches()).or(run.outline()[id].session)
}

/// What a node's share of some growth goes by: its bytes, however they were escaped when saved.
fn weight(node: &Node) -> usize {
    const PICTURE: usize = 6000;
    const LARGEST_DECODED: usize = 1 << 20;
    let size = |text: &&Text| match text.raw().len() {
        _ if is_picture(text) => PICTURE,
        length @ ..LARGEST_DECODED => text.compact_start(length).len(),
        length => length,
    };
    node.texts().iter().map(size).sum::<usize>().max(1)
}

impl Conversation {
    /// Every conversation in a scope, by its [`speaker`].
    pub async fn all_in(run: Run<'_>, scope: Option<NodeId>, pace: &Pace<'_>) -> FxHashMap<Option<NodeId>, Self> {
        let mut all: FxHashMap<Option<NodeId>, Self> = FxHashMap::default();
        for id in run.family(scope) {
            if run.node(id).request().is_some() {
                all.entry(speaker(run, id)).or_default().add_request(run, id);
            } else if let Some(conversation) = all.get_mut(&speaker(run, id)) {
                conversation.add_content(run, id);
            }
            pace.tick().await;
        }
        for conversation in all.values_mut() {
            // Some providers never say what they cached.
            if conversation
                .readings
                .iter()
                .all(|reading| reading.usage.is_none_or(|usage| usage.input == usage.context()))
            {
                conversation.readings.iter_mut().for_each(|reading| reading.missed = 0);
            }
            conversation.growth.sort_by_key(|growth| std::cmp::Reverse(growth.tokens));
        }
        all
    }

    pub fn peak(&self) -> Option<u64> {
        self.readings.iter().filter(|reading| reading.usage.is_some()).map(|reading| reading.size).max()
    }

    fn add_content(&mut self, run: Run, id: NodeId) {
        let node = run.node(id);
        self.was_compacted |= node.is_note(NoteKind::Compaction) && !node.failed();
        // A reply that only asks for calls has no words of its own.
        let has_words =
            matches!(&node.body, Body::Message(message) if message.parts.iter().any(|part| !part.is_empty()));
        if has_words || node.call().is_some() || node.is_note(NoteKind::Context) || node.is_note(NoteKind::Subagent) {
            self.added.push(id);
        }
    }

    fn add_request(&mut self, run: Run, id: NodeId) {
        let node = run.node(id);
        let follows_compaction = self.was_compacted;
        let usage = node.usage().filter(|usage| usage.context() > 0);
        let size = node.request().and_then(|request| request.largest_input).or(usage.map(Usage::context)).unwrap_or(0);
        let mut reading = Reading { request: id, usage, size, follows_compaction, missed: 0, pause: None };
        if let Some(usage) = usage {
            let added = std::mem::take(&mut self.added);
            let last = self.last.replace(self.readings.len());
            let model = |id: NodeId| run.node(id).request().map(|request| &request.model);
            let last = last
                .map(|last| &self.readings[last])
                .filter(|last| !follows_compaction && model(last.request) == model(id));
            if let Some(last) = last {
                // A smaller input is of another history, which no cache need hold.
                let shortfall = if size >= last.size { last.size.saturating_sub(usage.cache_read) } else { 0 };
                reading.missed = if shortfall >= SMALLEST_MISS && shortfall * 2 > last.size { shortfall } else { 0 };
                reading.pause =
                    node.span.start().zip(run.node(last.request).span.end()).and_then(|(start, end)| start.since(end));

                // The last reply's reasoning is most often sent back too, and is no result's doing.
                let reasoning = last.usage.map_or(0, |usage| usage.reasoning);
                let grown = size.saturating_sub(last.size).saturating_sub(reasoning);
                let is_shared = added.len() > 1 && grown > 0;
                let added: Vec<_> =
                    added.iter().map(|id| (*id, if is_shared { weight(run.node(*id)) } else { 1 })).collect();
                let bytes: f64 = added.iter().map(|(_, bytes)| *bytes as f64).sum();
                let share = |&(cause, own): &(NodeId, usize)| Growth {
                    cause,
                    tokens: (grown as f64 * own as f64 / bytes) as u64,
                    is_estimate: added.len() > 1 || reasoning > 0,
                };
                self.growth.extend(added.iter().map(share).filter(|growth| growth.tokens > 0));
            }
            self.was_compacted = false;
        }
        self.readings.push(reading);
    }
}
