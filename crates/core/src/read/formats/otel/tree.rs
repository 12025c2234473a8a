//! Spans to turns. A trace is a turn, a model request begins a step, and all beneath a tool are its sub-calls.

use super::attributes::Sort;
use super::hierarchy::{Placed, top_down};
use super::requests::{self, Exchange};
use super::span::Traced;
use crate::hash::mix;
use crate::json::Text;
use crate::phrase::phrase;
use crate::read::formats::dsh;
use crate::snapshot::{
    Body, Call, Interval, NodeId, NoteKind, Purpose, Reason, Request, Snapshot, Span, Usage, WorkId,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn arrange(spans: &[Traced], snapshot: &mut Snapshot) {
    let mut by_start: Vec<usize> = (0..spans.len()).collect();
    by_start.sort_by_key(|index| spans[*index].span.stamps().map(Interval::start));
    let mut by_id = FxHashMap::default();
    let mut repeats = FxHashSet::default();
    for (index, span) in spans.iter().enumerate() {
        let first = *by_id.entry(mix(span.trace, span.id.hash())).or_insert(index);
        if first != index && spans[first].span == span.span && spans[first].name.hash() == span.name.hash() {
            let id = span.id.start(40);
            snapshot.warnings.skip_without_loss(None, || {
                phrase!("The span `{id}` is repeated; skipped.", "span `{id}` 重复出现，已跳过。")
            });
            repeats.insert(index);
        }
    }
    let mut placed = vec![Placed::default(); spans.len()];
    let mut traces = Vec::<Vec<usize>>::new();
    let mut trace_places = FxHashMap::default();
    for index in by_start.into_iter().filter(|index| !repeats.contains(index)) {
        let span = &spans[index];
        placed[index].parent =
            by_id.get(&mix(span.trace, span.parent.hash())).copied().filter(|_| !span.parent.is_empty());
        if let Some(parent) = placed[index].parent {
            placed[parent].children.push(index);
        }
        let trace = *trace_places.entry(span.trace).or_insert(traces.len());
        traces.resize_with(traces.len().max(trace + 1), Vec::new);
        traces[trace].push(index);
    }
    for (number, by_start) in (1..).zip(traces) {
        let top_down = top_down(spans, &by_start, &mut placed, snapshot);
        let turn = snapshot.add(
            None,
            around(by_start.iter().map(|index| spans[*index].span)),
            Body::Turn { number, counted: true },
        );
        let exchanges = requests::gather(spans, &mut placed, &by_start, &top_down);
        Trace { spans, placed: &mut placed, exchanges, snapshot, turn }.build(&by_start, &top_down);
    }
    let created = snapshot.children(None).find_map(|turn| snapshot[turn].span.start());
    snapshot.about.created = created;
}

/// From the first start to the last end, if every span was measured.
fn around(spans: impl Iterator<Item = Span>) -> Span {
    let (all, is_whole) = spans.fold((None, true), |(all, is_whole), span| {
        (Interval::join(all, span.measured()), is_whole && span.measured().is_some())
    });
    match all {
        Some(all) if is_whole => Span::Measured(all),
        _ => Span::Unknown { reason: Reason::EndNotLogged, start: all.map(Interval::start), end: None },
    }
}

struct Trace<'a> {
    spans: &'a [Traced],
    placed: &'a mut [Placed],
    exchanges: FxHashMap<usize, Exchange>,
    snapshot: &'a mut Snapshot,
    turn: NodeId,
}

impl Trace<'_> {
    fn usage(&self, index: usize) -> Option<Usage> {
        self.exchanges.get(&index).map_or(self.placed[index].usage, |exchange| exchange.request.usage)
    }

    fn build(&mut self, by_start: &[usize], top_down: &[usize]) {
        let is_agent =
            by_start.iter().any(|index| matches!(self.spans[*index].attributes.sort, Sort::Model | Sort::Tool));
        if is_agent {
            self.add_steps(by_start);
        }
        let mut stand_ins = FxHashMap::default();
        for &index in top_down {
            let above = self.placed[index].parent.map(|parent| &self.placed[parent]);
            let (parent, step) = above.map_or((None, None), |above| (above.node, above.step));
            self.placed[index].step = self.placed[index].step.or(step);
            let span = &self.spans[index];
            let placed = &self.placed[index];
            let (parent, body) = match parent {
                _ if placed.node.is_some() => continue,
                _ if span.attributes.sort == Sort::Approval => {
                    (step.unwrap_or(self.turn), self.approval(index, parent))
                }
                Some(call) if span.attributes.sort == Sort::Execution && placed.is_inside_tool => {
                    self.merge_execution(index, call);
                    continue;
                }
                Some(parent) if placed.is_inside_tool || !is_agent => (parent, self.call(index)),
                _ if is_agent => (
                    parent.filter(|parent| self.snapshot[*parent].note().is_some()).unwrap_or(self.turn),
                    self.operation(index),
                ),
                // Some exporters write zeros for no parent.
                _ if span.parent.raw().iter().all(|byte| *byte == b'0') => (self.turn, self.call(index)),
                _ => {
                    let note = Body::note(NoteKind::MissingParent, span.parent.clone(), Vec::new());
                    let add = || self.snapshot.add(Some(self.turn), Span::unknown(Reason::StartNotLogged), note);
                    (*stand_ins.entry(span.parent.hash()).or_insert_with(add), self.call(index))
                }
            };
            self.placed[index].node = Some(self.snapshot.add(Some(parent), span.span, body));
        }
    }

    /// Adds the innermost model requests and the outermost tools, in order of time.
    fn add_steps(&mut self, by_start: &[usize]) {
        let mut step = None;
        let mut number = 0;
        for &index in by_start {
            let Traced { span, attributes, .. } = &self.spans[index];
            let placed = &self.placed[index];
            let mut reply = Vec::new();
            let body = match attributes.sort {
                _ if placed.is_inside_tool => continue,
                Sort::Tool => self.call(index),
                Sort::Model => {
                    let Some(exchange) = self.exchanges.remove(&index) else { continue };
                    if number == 0 && !exchange.prompt.is_empty() {
                        let group = self.snapshot.add(Some(self.turn), Span::ended(None), Body::Prompt);
                        self.snapshot.add(Some(group), Span::ended(None), Body::user(exchange.prompt, None));
                    }
                    self.close(step);
                    number += 1;
                    step = Some(self.snapshot.add(Some(self.turn), Span::ended(None), Body::Step { number }));
                    reply = exchange.reply;
                    let work_id = WorkId::new(self.spans[index].id.hash(), span.start());
                    Body::Request(Box::new(Request { work_id, ..exchange.request }))
                }
                _ => continue,
            };
            let node = self.snapshot.add(step.or(Some(self.turn)), *span, body);
            if !reply.is_empty() {
                self.snapshot.add(step, Span::ended(span.end()), Body::reply(reply, Some(node)));
            }
            (self.placed[index].node, self.placed[index].step) = (Some(node), step);
        }
        self.close(step);
    }

    fn close(&mut self, step: Option<NodeId>) {
        if let Some(step) = step {
            let members = self.snapshot.children(Some(step)).map(|id| &self.snapshot[id]).filter(|node| node.lasts());
            let span = around(members.map(|node| node.span));
            self.snapshot.set_span(step, span);
        }
    }

    fn call(&mut self, index: usize) -> Body {
        let Traced { id, name, attributes, .. } = &self.spans[index];
        let name = attributes.tool.clone().or(name.clone()).start(1000);
        let name = name.strip_prefix("execute_tool ").unwrap_or(&name);
        let id = attributes.id.clone().or(id.clone());
        let arguments = attributes.input.clone();
        let result = attributes.output.clone();
        let mut call = Call {
            name: self.snapshot.name(name),
            purpose: if attributes.sort == Sort::Tool {
                Some(dsh::purpose(name)).filter(|purpose| *purpose != Purpose::Subagent).unwrap_or_default()
            } else {
                Purpose::Operation
            },
            id,
            arguments,
            result,
            is_error: attributes.failed,
            ..Call::default()
        };
        if self.usage(index).is_some() || !attributes.all.is_empty() || !attributes.failure.is_empty() {
            let details = call.details_mut();
            (details.usage, details.attributes, details.error_name) =
                (self.usage(index), attributes.all.clone(), attributes.failure.clone());
            details.model = attributes.model.clone();
        }
        Body::Call(call)
    }

    fn approval(&self, index: usize, parent: Option<NodeId>) -> Body {
        let call = parent.and_then(|parent| self.snapshot[parent].call());
        let tool = call.and_then(|call| call.name.as_deref()).map(Text::from).unwrap_or_default();
        let mut body =
            Body::note(NoteKind::Approval, Text::default(), vec![tool, self.spans[index].attributes.all.clone()]);
        if let Body::Note(note) = &mut body {
            note.about = call.and(parent);
        }
        body
    }

    /// The span in which a tool ran is no call of its own. It says how long the call took, and how it went.
    fn merge_execution(&mut self, index: usize, call: NodeId) {
        let Traced { span, attributes, .. } = &self.spans[index];
        self.snapshot.edit_call(call, |call| {
            call.is_error |= attributes.failed;
            let details = call.details_mut();
            details.reported = span.length();
            details.error_name = details.error_name.clone().or(attributes.failure.clone());
        });
        self.placed[index].node = Some(call);
    }

    fn operation(&self, index: usize) -> Body {
        let Traced { name, attributes, .. } = &self.spans[index];
        let parts: Vec<Text> =
            [&attributes.failure, &attributes.all].into_iter().filter(|part| !part.is_empty()).cloned().collect();
        let mut body = Body::note(NoteKind::Operation, name.clone(), parts);
        if let Body::Note(note) = &mut body {
            (note.usage, note.model) = (self.usage(index), attributes.model.clone());
            note.failed = attributes.failed;
        }
        body
    }
}
