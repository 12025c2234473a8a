//! What a request wrote, and how its output is shared among those things.

use super::Run;
use super::siblings::later_siblings;
use crate::json::{Encoding, Text};
use crate::snapshot::{BlockKind, Body, Node, NodeId, NoteKind, Request, Role, is_picture};

/// A little under what code takes, so that visible output is not mistaken for hidden reasoning.
const OUTPUT_BYTES_PER_TOKEN: u64 = 3;
/// About what prose and tools' results take.
const INPUT_BYTES_PER_TOKEN: u64 = 4;
/// About what a call's name and framing take.
const CALL_BYTES: u64 = 120;
/// A picture weighs as much as this many bytes of text.
const PICTURE_BYTES: u64 = 6000;
/// A text of this many bytes or more is weighed as it was saved, without decoding.
const DECODING_LIMIT: usize = 1 << 20;

/// The replies and calls that a request wrote, in order.
pub(crate) fn written_by(run: Run<'_>, request: NodeId) -> impl Iterator<Item = NodeId> {
    let until_next_request =
        later_siblings(run.snapshot, request).take_while(move |id| run.node(*id).request().is_none());
    until_next_request.filter(move |id| is_written_by_model(run.node(*id)))
}

/// The call that a request made, if it made just one.
pub(super) fn lone_call_of(run: Run, request: NodeId) -> Option<NodeId> {
    let mut calls = written_by(run, request).filter(|id| run.node(*id).call().is_some());
    calls.next().filter(|_| calls.next().is_none())
}

/// Of the calls that a request made, the one with the longest arguments.
pub(crate) fn longest_call_of(run: Run, request: NodeId) -> Option<NodeId> {
    let calls = written_by(run, request).filter_map(|id| Some((run.node(id).call()?.arguments.raw().len(), id)));
    calls.max().map(|(_, id)| id)
}

fn is_written_by_model(node: &Node) -> bool {
    match &node.body {
        Body::Call(_) => true,
        Body::Message(message) => message.role == Role::Assistant && has_words(&message.parts),
        Body::Note(note) => matches!(note.kind, NoteKind::Subagent | NoteKind::Discarded) && has_words(&note.parts),
        _ => false,
    }
}

pub(super) fn has_words(parts: &[Text]) -> bool {
    parts.iter().any(|part| !part.is_empty())
}

/// A request's output in tokens. Where none are logged, the counts are estimates from the sizes.
pub(super) struct Output {
    pub reasoning: u64,
    /// The log gives the reasoning's count, or nothing else was written.
    pub is_reasoning_exact: bool,
    pub visible: Vec<VisibleOutput>,
}

/// A reply, or a call's arguments.
pub(super) struct VisibleOutput {
    pub node: NodeId,
    pub tokens: u64,
}

impl Output {
    pub fn of(run: Run, id: NodeId, request: &Request) -> Self {
        let nodes: Vec<NodeId> = written_by(run, id).collect();
        let estimates: Vec<u64> = nodes.iter().map(|id| output_tokens_in(written_bytes(run.node(*id)))).collect();
        let visible_estimate: u64 = estimates.iter().sum();
        let usage = request.usage.filter(|usage| usage.output > 0);
        let output = usage
            .map_or_else(|| visible_estimate + output_tokens_in(text_bytes(&request.reasoning)), |usage| usage.output);
        let logged_reasoning = usage.map_or(0, |usage| usage.reasoning.min(usage.output));
        let reasoning = if logged_reasoning == 0 && has_reasoned(request) {
            // Reasoning is often hidden or summed up, so it is what the visible text cannot account for.
            let by_its_text = output_tokens_in(text_bytes(&request.reasoning));
            let least = share_out(output, &[by_its_text, visible_estimate])[0];
            output.saturating_sub(visible_estimate).max(least)
        } else {
            logged_reasoning
        };
        let shares = share_out(output - reasoning, &estimates);
        Self {
            reasoning,
            is_reasoning_exact: logged_reasoning > 0 || !has_reasoned(request) || nodes.is_empty(),
            visible: nodes.into_iter().zip(shares).map(|(node, tokens)| VisibleOutput { node, tokens }).collect(),
        }
    }

    pub fn is_visible_exact(&self) -> bool {
        self.is_reasoning_exact && self.visible.len() == 1
    }
}

pub(crate) fn has_reasoned(request: &Request) -> bool {
    request.usage.is_some_and(|usage| usage.reasoning > 0)
        || !request.reasoning.is_empty()
        || request.blocks.iter().any(|block| block.kind == BlockKind::Reasoning)
}

fn written_bytes(node: &Node) -> u64 {
    match node.call() {
        Some(call) => CALL_BYTES + text_bytes(&call.arguments),
        None => node_bytes(node),
    }
}

/// About how many tokens a node adds to the context.
pub(super) fn estimated_tokens(node: &Node) -> u64 {
    node_bytes(node).div_ceil(INPUT_BYTES_PER_TOKEN).max(1)
}

pub(super) fn estimated_text_tokens(text: &Text) -> u64 {
    text_bytes(text).div_ceil(INPUT_BYTES_PER_TOKEN)
}

fn output_tokens_in(bytes: u64) -> u64 {
    bytes.div_ceil(OUTPUT_BYTES_PER_TOKEN)
}

fn node_bytes(node: &Node) -> u64 {
    match node.call() {
        // The model is not sent a call's details, such as a span's attributes.
        Some(call) => text_bytes(&call.arguments) + call.results().map(text_bytes).sum::<u64>(),
        None => node.texts().into_iter().map(text_bytes).sum(),
    }
}

/// A text's size, however it was escaped when saved.
fn text_bytes(text: &Text) -> u64 {
    let saved_bytes = text.raw().len();
    if is_picture(text) {
        PICTURE_BYTES
    } else if saved_bytes >= DECODING_LIMIT {
        saved_bytes as u64
    } else if text.encoding == Encoding::Json {
        text.compact_start(saved_bytes).len() as u64
    } else {
        text.decoded_length() as u64
    }
}

/// Whole shares of a total, by weight. They add up to the total, unless every weight is 0.
pub(super) fn share_out(total: u64, weights: &[u64]) -> Vec<u64> {
    let all_weight: u128 = weights.iter().map(|weight| u128::from(*weight)).sum();
    let mut weight_so_far = 0;
    let mut given = 0;
    let mut shares = Vec::with_capacity(weights.len());
    for weight in weights {
        weight_so_far += u128::from(*weight);
        let due = if weight_so_far == all_weight && all_weight > 0 {
            total
        } else {
            ((total as f64 * (weight_so_far as f64 / all_weight.max(1) as f64)) as u64).min(total)
        };
        shares.push(due - given);
        given = due;
    }
    shares
}
