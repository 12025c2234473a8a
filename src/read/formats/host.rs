//! A snapshot that a host hands over as JSON: finished nodes, a partial reply, running calls and `codeDispatches`.

use super::dsh::{self, settled_span, write_result};
use crate::error::error;
use crate::json::{Kind, Skim, Text, Value};
use crate::phrase::phrase;
use crate::read::fields::{milliseconds, parts};
use crate::read::format::{Format, Registration};
use crate::read::ledger::Ledger;
use crate::snapshot::{Body, Call, NodeId, NoteKind, Purpose, Reason, Request, Snapshot, Span};
use crate::{Error, ErrorKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

struct Host;

pub(super) const FORMAT: Registration = Registration::new("", recognise);

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let has = |key: &str| record.get(key).raw() != b"";
    let nodes = record.get("nodes");
    let has_own_nodes = nodes.kind() == Kind::List && nodes.items().next().is_none_or(|node| node.get("kind").exists());
    (has_own_nodes || has("codeDispatches") || has("runningCalls")).then(|| Box::new(Host) as Box<dyn Format>)
}

impl Format for Host {
    fn read(&mut self, record: Value, line: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        if snapshot.about.format.is_empty() {
            return build(record, snapshot);
        }
        snapshot
            .warnings
            .skip(Some(line), phrase!("A record after the snapshot; skipped.", "快照之后的多余记录，已跳过。"));
        Ok(())
    }
}

/// Reads a snapshot that a program made. Unlike a file, it is refused for any mistyped field: its author can mend it.
pub(crate) fn read_strictly(json: &str) -> Result<Snapshot, Error> {
    let skim = Skim::of(&json.into()).filter(|skim| skim.root().kind() == Kind::Object);
    let skim =
        skim.ok_or_else(|| error!(Invalid, "`snapshot` should be a JSON object.", "`snapshot` 应为 JSON 对象。"))?;
    let mut snapshot = Snapshot::default();
    let mut format = (super::stored::FORMAT.recognise)(skim.root()).unwrap_or_else(|| Box::new(Host));
    format.read(skim.root(), 1, &mut snapshot)?;
    format.flush(&mut snapshot);
    let mut mistakes = crate::snapshot::Warnings::default();
    crate::read::format::report_mistyped(&skim, None, &mut mistakes);
    mistakes
        .kept
        .first()
        .map_or(Ok(snapshot), |mistake| Err(ErrorKind::Invalid.saying(mistake.message.about("snapshot"))))
}

fn build(root: Value, snapshot: &mut Snapshot) -> Result<(), Error> {
    let nodes = root.get("nodes");
    if nodes.kind() != Kind::List {
        return Err(error!(Invalid, "The snapshot's `nodes` should be a list.", "快照的 `nodes` 应为列表。"));
    }
    let about = &mut snapshot.about;
    (about.format, about.running, about.has_more) =
        ("snapshot".into(), root.get("running").flag(), root.get("hasMore").flag());
    let (partial, running) = (root.get("partial"), root.get("runningCalls"));
    let nodes: Vec<Value> = nodes.items().collect();
    let mut turns_ahead = vec![None; nodes.len()];
    let mut ahead = partial.get("turn").small().or_else(|| running.first().get("turn").small());
    for (node, turn) in nodes.iter().zip(&mut turns_ahead).rev() {
        ahead = node.get("turn").only(Kind::Number).small().or(ahead);
        *turn = ahead;
    }
    let mut builder = Builder {
        snapshot,
        ledger: Ledger::default(),
        turns: FxHashSet::default(),
        open: FxHashMap::default(),
        calls: Vec::new(),
        lists: Vec::new(),
    };
    for (node, ahead) in nodes.into_iter().zip(turns_ahead) {
        builder.add_node(node, ahead);
    }
    if partial.exists() {
        builder.add_reply(partial, true);
    }
    for call in running.items() {
        builder.add_own_call(call, |builder| builder.step(call.get("turn").small(), call.get("step").small()));
    }
    builder.add_dispatches(root.get("codeDispatches"));
    Ok(())
}

struct Builder<'a, 'b> {
    snapshot: &'b mut Snapshot,
    ledger: Ledger,
    turns: FxHashSet<u32>,
    /// Calls that a reply asked for and nothing has answered, by id.
    open: FxHashMap<u64, VecDeque<NodeId>>,
    /// Calls whose entry in `codeDispatches` has not been looked for.
    calls: Vec<NodeId>,
    /// `subCalls` lists that have not been read.
    lists: Vec<(NodeId, Value<'a>)>,
}

impl<'a> Builder<'a, '_> {
    fn turn(&mut self, number: Option<u32>) -> NodeId {
        let before = self.snapshot.len();
        // A host's running entry stays running: only a log shows that a call never settled.
        if number.is_some_and(|number| number != self.ledger.turn_number()) {
            self.ledger = Ledger::default();
        }
        let (turn, number) = (self.ledger.turn(self.snapshot, number), self.ledger.turn_number());
        if self.snapshot.len() > before && !self.turns.insert(number) {
            self.snapshot.edit(turn).body = Body::Turn { number, counted: false };
        }
        turn
    }

    fn step(&mut self, turn: Option<u32>, number: Option<u32>) -> NodeId {
        let turn_node = self.turn(turn);
        let is_last = |step: &NodeId| self.snapshot[turn_node].links.last_child == Some(*step);
        match self
            .ledger
            .last_step()
            .filter(is_last)
            .filter(|_| number.is_none_or(|number| number == self.ledger.step_number()))
        {
            Some(step) => step,
            None => self.ledger.add_unseen_step(self.snapshot, turn_node, number),
        }
    }

    fn add_node(&mut self, node: Value<'a>, turn_ahead: Option<u32>) {
        let kind = node.get("kind").name();
        match &*kind {
            "assistant" => self.add_reply(node, false),
            "tool-result" => self.add_own_call(node, |builder| {
                let turn = builder.turn(if builder.turns.is_empty() { turn_ahead } else { None });
                builder
                    .ledger
                    .last_step()
                    .filter(|step| builder.snapshot[turn].links.last_child == Some(*step))
                    .unwrap_or(turn)
            }),
            "user" | "steering" | "context" => {
                let is_answered = self.ledger.last_step().is_some() && kind == "user";
                let next = self.ledger.turn_number().saturating_add(is_answered.into()).max(1);
                self.turn(turn_ahead.or(Some(next)));
                let content = parts(node.get("content")).collect();
                let sequence = node.get("seq").number().map(|sequence| (sequence * 1000.0) as u64);
                let body = if kind == "context" {
                    Body::note(NoteKind::Context, Text::default(), content)
                } else {
                    Body::user(content, sequence)
                };
                self.ledger.add_prompt(self.snapshot, milliseconds(node.get("time")), body);
            }
            "turn-error" | "turn-max-tokens" => self.add_note(NoteKind::Ending, &kind["turn-".len()..], node),
            "model-retry" => self.add_note(NoteKind::Retry, "", node),
            "compaction" => self.add_note(NoteKind::Compaction, "", node),
            "command" => self.add_note(NoteKind::Context, "command", node),
            _ => {}
        }
    }

    fn add_note(&mut self, kind: NoteKind, label: &str, node: Value) {
        let turn = self.turn(node.get("turn").only(Kind::Number).small());
        let failure = node.get("failure").only(Kind::Object).or(node);
        let texts =
            [node.get("name"), node.get("args"), failure.get("message"), failure.get("code"), node.get("summary")];
        let body = Body::note(kind, label.into(), texts.into_iter().flat_map(parts).collect());
        let note = self.snapshot.add(Some(turn), Span::ended(milliseconds(node.get("time").only(Kind::Number))), body);
        self.snapshot.edit_note(note, |note| note.failed = label == "error");
    }

    fn add_reply(&mut self, reply: Value, is_partial: bool) {
        let step = Some(self.step(reply.get("turn").small(), reply.get("step").small()));
        let (span, blocks) = (Span::ended(milliseconds(reply.get("time"))), reply.get("blocks").items());
        let mut request = Request { usage: dsh::usage(reply.get("usage")), ..Request::default() };
        for block in blocks.clone().filter(|block| block.get("kind").is("reasoning")) {
            request.reasoning.extend(&block.get("text").text());
        }
        let stamp = |name: &str| milliseconds(reply.get("timing").only(Kind::Object).get(name));
        (request.first_token, request.interrupted) =
            (stamp("firstTokenTime"), reply.get("interrupted").only(Kind::Boolean).flag());
        request.model = reply.get("provenance").only(Kind::Object).get("model").only(Kind::String).text();
        let request_span = match stamp("completedTime").or(span.end()) {
            Some(end) => Span::between(stamp("stepStartTime"), Some(end)),
            None => Span::unknown(Reason::StartNotLogged),
        };
        let mut request = Some(self.snapshot.add(step, request_span, Body::Request(Box::new(request))));
        let (before, mut ids) = (self.snapshot.len(), FxHashSet::default());
        for block in blocks {
            if block.get("kind").is("tool-call") {
                let call = self.new_call(block, block);
                let id = call.id.hash();
                let namesakes = self.open.entry(id).or_default();
                if ids.insert(id) {
                    namesakes.clear();
                }
                let node = self.snapshot.add(step, Span::unknown(Reason::NotStarted), Body::Call(call));
                namesakes.push_back(node);
                self.calls.push(node);
            } else if block.get("kind").is("text") && !(is_partial && block.get("text").text().is_empty()) {
                self.snapshot.add(step, span, Body::reply(vec![block.get("text").text()], request.take()));
            }
        }
        if self.snapshot.len() == before && !is_partial {
            self.snapshot.add(step, span, Body::reply(Vec::new(), request));
        }
    }

    fn new_call(&mut self, entry: Value, called: Value) -> Call {
        let name = called.get("name").name();
        let (id, arguments) = (entry.get("callId").text(), called.get("argsRaw").text());
        Call { name: self.snapshot.name(&name), purpose: dsh::purpose(&name), id, arguments, ..Call::default() }
    }

    /// Adds a result or a running call, to the block that asked for it if there is one.
    fn add_own_call(&mut self, entry: Value<'a>, place: impl FnOnce(&mut Self) -> NodeId) {
        match self.open.get_mut(&entry.get("callId").hash()).and_then(VecDeque::pop_front) {
            Some(node) => self.fill_call(node, entry),
            None => {
                let place = place(self);
                self.add_call(place, entry);
            }
        }
    }

    fn add_call(&mut self, parent: NodeId, entry: Value<'a>) {
        let call = self.new_call(entry, if entry.get("kind").exists() { entry.get("call") } else { entry });
        let node = self.snapshot.add(Some(parent), Span::ended(None), Body::Call(call));
        self.calls.push(node);
        self.fill_call(node, entry);
    }

    fn fill_call(&mut self, node: NodeId, entry: Value<'a>) {
        self.snapshot.set_span(node, span_of(entry));
        if entry.get("kind").exists() {
            self.snapshot.edit_call(node, |call| {
                write_result(call, entry.get("content"), entry.get("isError"), entry.get("error"))
            });
        }
        if entry.get("subCalls").items().next().is_some() {
            self.lists.push((node, entry.get("subCalls")));
        }
    }

    fn add_sub_call(&mut self, parent: NodeId, entry: Value<'a>) {
        if entry.kind() != Kind::Object {
            return entry.reject(Kind::Object);
        }
        self.snapshot
            .edit_call(parent, |call| call.purpose = if call.name.is_none() { Purpose::Program } else { call.purpose });
        self.add_call(parent, entry);
    }

    fn add_dispatches(&mut self, dispatches: Value<'a>) {
        let mut unread: FxHashMap<u64, Value> = dispatches.fields().map(|list| (list.key().hash(), list)).collect();
        let listed: FxHashSet<u64> =
            dispatches.fields().flat_map(Value::items).map(|entry| entry.get("callId").hash()).collect();
        self.add_beneath_known_parents(&mut unread);
        // What is left has no parent here. Lists whose parent is in no list go first; any still left are cycles.
        for in_cycle in [false, true] {
            for list in dispatches.fields().filter(|list| listed.contains(&list.key().hash()) == in_cycle) {
                if unread.remove(&list.key().hash()).is_some() && list.items().next().is_some() {
                    let stand_in = self.ledger.add_missing_parent(self.snapshot, list.key());
                    list.items().for_each(|entry| self.add_sub_call(stand_in, entry));
                    self.add_beneath_known_parents(&mut unread);
                }
            }
        }
        self.warn_of_cycles();
    }

    /// Works down from the calls added so far, a level at a time. Each list is read once, so a cycle ends.
    fn add_beneath_known_parents(&mut self, unread: &mut FxHashMap<u64, Value<'a>>) {
        while !self.calls.is_empty() || !self.lists.is_empty() {
            let level = std::mem::take(&mut self.calls);
            for (parent, list) in std::mem::take(&mut self.lists) {
                // A client that sends both forms sends the same sub-calls twice.
                if let Some(call) = self.snapshot[parent].call() {
                    unread.remove(&call.id.hash());
                }
                list.items().for_each(|entry| self.add_sub_call(parent, entry));
            }
            let id_of = |snapshot: &Snapshot, node: NodeId| snapshot[node].call().map_or(0, |call| call.id.hash());
            let mut namesakes: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
            for node in level.iter().filter(|node| unread.contains_key(&id_of(self.snapshot, **node))) {
                namesakes.entry(id_of(self.snapshot, *node)).or_default().push(*node);
            }
            for id in level.iter().map(|node| id_of(self.snapshot, *node)).collect::<Vec<_>>() {
                let (Some(list), Some(parents)) = (unread.remove(&id), namesakes.get(&id)) else { continue };
                for entry in list.items() {
                    // Calls that share an id share a list. An entry goes to the last of them that began before it.
                    let began = span_of(entry).stamps().map(|stamps| stamps.start());
                    let after = parents.partition_point(|parent| {
                        self.snapshot[*parent].span.start().is_some_and(|start| Some(start) <= began)
                    });
                    self.add_sub_call(parents[after.saturating_sub(1)], entry);
                }
            }
        }
    }

    /// Warns of each call that has the id of one of its ancestors.
    fn warn_of_cycles(&mut self) {
        let snapshot = &*self.snapshot;
        let id_of = |node: NodeId| {
            let stand_in =
                snapshot[node].note().filter(|note| note.kind == NoteKind::MissingParent).map(|note| &note.label);
            snapshot[node].call().map(|call| &call.id).or(stand_in).filter(|id| !id.is_empty())
        };
        let (mut above, mut cycles) = (FxHashSet::default(), Vec::new());
        let mut stack: Vec<(NodeId, bool)> = snapshot.children(None).map(|turn| (turn, false)).collect();
        while let Some((node, leaving)) = stack.pop() {
            match id_of(node) {
                Some(id) if leaving => drop(above.remove(&id.hash())),
                Some(id) if !above.insert(id.hash()) => cycles.push(id.start(80)),
                Some(_) => stack.push((node, true)),
                None => {}
            }
            if !leaving {
                stack.extend(snapshot.children(Some(node)).map(|child| (child, false)));
            }
        }
        cycles.iter().for_each(|id| self.snapshot.warnings.doubt(None, crate::read::fields::cycle(id)));
    }
}

fn span_of(entry: Value) -> Span {
    let time = milliseconds(entry.get("time"));
    if entry.get("kind").exists() {
        settled_span(milliseconds(entry.get("callTime")), time, entry.get("error"))
    } else {
        Span::started(time)
    }
}
