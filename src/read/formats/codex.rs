//! Codex's rollouts. The calls inside `exec`, its own Code Mode, name no parent, so their nesting is inferred from order.

use crate::Error;
use crate::json::{Kind, Text, Value};
use crate::read::fields::{date, leading_number, milliseconds, parts};
use crate::read::format::{Format, Registration};
use crate::read::transcript::{self, Transcript, add_bound, add_reply};
use crate::snapshot::{Body, Call, Instant, Length, NodeId, NoteKind, Purpose, Reason, Snapshot, Span, Usage};
use rustc_hash::FxHashMap;

/// A fork writes its parent's history in one burst. Where turn ids do not say, a pause this long ends it.
const BURST: Length = Length::from_milliseconds(500);

pub(super) const FORMAT: Registration = Registration::new("Codex", recognise);

fn recognise(record: Value) -> Option<Box<dyn Format>> {
    let is_known =
        matches!(&*record.get("type").name(), "session_meta" | "response_item" | "event_msg" | "turn_context");
    (is_known && record.get("payload").exists()).then(|| Box::<Codex>::default() as Box<dyn Format>)
}

#[derive(Default)]
struct Codex {
    transcript: Transcript,
    model: Text,
    /// The latest request, and whether its reply may still grow.
    request: Option<NodeId>,
    is_replying: bool,
    calls: FxHashMap<u64, NodeId>,
    program: Option<NodeId>,
    /// The running total of tokens, to tell a repeated count from a new one.
    total: Option<Usage>,
    /// Turns are announced by `task_started`. Older rollouts only have the person's message.
    has_task_events: bool,
    last_written: Option<Instant>,
    has_compared_turn_ids: bool,
}

impl Format for Codex {
    fn read(&mut self, record: Value, _: u32, snapshot: &mut Snapshot) -> Result<(), Error> {
        transcript::describe(snapshot, "Codex");
        let (payload, written) = (record.get("payload"), self.stamp(record));
        self.look_for_end_of_copy(payload, written, snapshot);
        let (time, before) = (written.filter(|_| !snapshot.inheriting), snapshot.revision());
        match &*record.get("type").name() {
            "session_meta" => read_header(payload, written, snapshot),
            "turn_context" => self.model = payload.get("model").text(),
            "response_item" => self.read_item(payload, time, snapshot),
            "event_msg" => self.read_event(payload, time, snapshot),
            "compacted" => {
                self.add_note(NoteKind::Compaction, Text::default(), payload.get("message"), time, snapshot);
            }
            _ => {}
        }
        let copied = snapshot.touched_since(before).filter(|id| snapshot[*id].inherited);
        for id in copied.collect::<Vec<_>>() {
            snapshot.set_span(id, Span::unknown(Reason::Copied));
        }
        Ok(())
    }

    fn flush(&mut self, snapshot: &mut Snapshot) {
        if !self.has_task_events && !snapshot.inheriting {
            self.transcript.flush(snapshot);
        }
    }

    fn is_event_log(&self) -> bool {
        true
    }

    fn stamp(&self, record: Value) -> Option<Instant> {
        date(record.get("timestamp"))
    }
}

fn read_header(header: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
    let about = &mut snapshot.about;
    if about.id.is_empty() {
        let spawn = header.get("source").only(Kind::Object).get("subagent").only(Kind::Object).get("thread_spawn");
        let fork = header.get("forked_from_id");
        (about.id, about.created, about.parent_session) =
            (header.get("id").text(), time, spawn.get("parent_thread_id").or(fork).text());
        snapshot.inheriting = fork.exists();
    } else if header.get("id").hash() != about.id.hash() && snapshot.is_empty() {
        // The copied history begins with the parent's own header.
        snapshot.inheriting = true;
    }
}

/// The time at the start of a version 7 UUID, as text that sorts.
fn birth(id: &Text) -> Option<&[u8]> {
    id.raw().get(..13).filter(|_| id.raw().get(13..15) == Some(b"-7"))
}

impl Codex {
    fn look_for_end_of_copy(&mut self, payload: Value, written: Option<Instant>, snapshot: &mut Snapshot) {
        let pause = std::mem::replace(&mut self.last_written, written).and_then(|last| written?.since(last));
        if snapshot.inheriting {
            let turn = payload.only(Kind::Object).get("turn_id").only(Kind::String).text();
            let is_own = birth(&turn).zip(birth(&snapshot.about.id)).map(|(turn, session)| turn >= session);
            self.has_compared_turn_ids |= is_own.is_some();
            if is_own.unwrap_or(!self.has_compared_turn_ids && pause > Some(BURST)) {
                self.transcript.end_turn(snapshot);
                snapshot.inheriting = false;
            }
        }
    }

    fn add_note(
        &mut self,
        kind: NoteKind,
        label: Text,
        text: Value,
        time: Option<Instant>,
        snapshot: &mut Snapshot,
    ) -> NodeId {
        let place = self.transcript.ledger.here(snapshot);
        snapshot.add(Some(place), Span::ended(time), Body::note(kind, label, parts(text).collect()))
    }

    /// The request that is writing, with its span brought up to this line.
    fn reply(&mut self, time: Option<Instant>, snapshot: &mut Snapshot) -> NodeId {
        let open = self.request.filter(|_| self.is_replying);
        let request = open.unwrap_or_else(|| self.transcript.begin_reply(snapshot, self.model.clone()));
        snapshot.settle(request, time);
        (self.request, self.is_replying, self.transcript.last) = (Some(request), true, time);
        request
    }

    /// Text is also logged as an `event_msg`, and is taken from here alone.
    fn read_item(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let kind = item.get("type").name();
        match &*kind {
            "message" if item.get("role").is("assistant") => {
                let request = self.reply(time, snapshot);
                add_reply(snapshot, request, parts(item.get("content")).collect(), time);
            }
            "message" => self.read_prompt(item, time, snapshot),
            "reasoning" => {
                let request = self.reply(time, snapshot);
                snapshot.edit_request(request, |request| {
                    parts(item.get("summary")).for_each(|part| request.reasoning.extend(&part))
                });
            }
            kind if kind.ends_with("_output") => self.settle_call(item, time, snapshot),
            kind if kind.ends_with("_call") => self.start_call(kind, item, time, snapshot),
            _ => {}
        }
    }

    fn read_prompt(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let parts: Vec<Text> = parts(item.get("content")).collect();
        let is_injected = |part: &Text| {
            let start = part.start(48);
            start.starts_with("# AGENTS.md")
                || start
                    .strip_prefix('<')
                    .and_then(|rest| rest.split_once('>'))
                    .is_some_and(|(tag, _)| tag.contains('_'))
        };
        let is_typed = item.get("role").is("user") && !parts.iter().all(is_injected);
        if is_typed && !(self.has_task_events && self.transcript.ledger.open_turn().is_some()) {
            self.transcript.begin_turn(snapshot, time);
        }
        if is_typed {
            (self.is_replying, self.transcript.last) = (false, time);
        }
        let body = if is_typed {
            Body::user(parts, None)
        } else {
            Body::note(NoteKind::Context, item.get("role").text(), parts)
        };
        self.transcript.ledger.add_prompt(snapshot, time, body);
    }

    fn start_call(&mut self, kind: &str, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let request = self.reply(time, snapshot);
        let (Some(step), id) = (snapshot[request].links.parent, item.get("call_id")) else { return };
        let name =
            if item.get("name").exists() { item.get("name").name() } else { kind[..kind.len() - "_call".len()].into() };
        let mut call = transcript::tool(
            snapshot,
            &name,
            id.or(item.get("id")).text(),
            item.get("arguments").or(item.get("input")).or(item.get("action")).payload(),
        );
        call.purpose = match &*name {
            "exec" => Purpose::Program,
            "request_user_input" => Purpose::Question,
            _ => Purpose::Tool,
        };
        let node = add_bound(snapshot, step, time, Body::Call(call));
        self.program = if name == "exec" { Some(node) } else { self.program };
        if id.exists() {
            self.calls.insert(id.hash(), node);
        } else {
            // The provider ran it, and it is logged once, when it is over.
            snapshot.set_span(node, Span::ended(time));
        }
    }

    fn settle_call(&mut self, item: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let (id, output) = (item.get("call_id"), item.get("output"));
        let node =
            self.calls.get(&id.hash()).copied().filter(|node| snapshot[*node].span.end().is_none()).unwrap_or_else(
                || {
                    let place = self.transcript.ledger.here(snapshot);
                    snapshot.add(Some(place), Span::ended(None), Body::Call(Call { id: id.text(), ..Call::default() }))
                },
            );
        snapshot.settle(node, time);
        (self.is_replying, self.transcript.last) = (false, time);
        let fields = output.only(Kind::Object);
        snapshot.edit_call(node, |call| {
            call.set_results(parts(fields.get("content").or(output)));
            call.is_error |= fields.get("success").raw() == b"false";
            // A command's output begins with lines on how it went, or is JSON that ends with them.
            let raw = call.result.raw();
            let ends = [
                &raw[..raw.len().min(160)],
                &raw[raw.len().saturating_sub(if raw.starts_with(b"{") { 80 } else { 0 })..],
            ];
            let after = |marker: &str| {
                ends.iter().find_map(|end| Some(&end[memchr::memmem::find(end, marker.as_bytes())? + marker.len()..]))
            };
            let code = ["Exit code: ", "Process exited with code ", "exit_code\\\":"]
                .into_iter()
                .find_map(after)
                .and_then(leading_number);
            call.set_exit_code(code);
        });
    }

    fn read_event(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let kind = event.get("type").name();
        match &*kind {
            "task_started" | "turn_started" => {
                (self.has_task_events, self.is_replying, self.program) = (true, false, None);
                self.transcript.begin_turn(snapshot, time);
            }
            "task_complete" | "turn_complete" | "turn_aborted" => {
                if kind == "turn_aborted" {
                    self.add_note(NoteKind::Ending, "aborted".into(), event.get("reason"), time, snapshot);
                }
                (self.transcript.last, self.is_replying) = (time, false);
                self.transcript.end_turn(snapshot);
            }
            "error" => {
                let note = self.add_note(NoteKind::Ending, "error".into(), event.get("message"), time, snapshot);
                snapshot.edit_note(note, |note| note.failed = true);
            }
            "token_count" => self.count_tokens(event.get("info"), snapshot),
            "item_completed" => self.read_completed(event, time, snapshot),
            kind if kind.ends_with("_end") => {
                if let Some(&node) = self.calls.get(&event.get("call_id").hash()) {
                    snapshot.edit_call(node, |call| read_outcome(call, event));
                }
            }
            _ => {}
        }
    }

    fn count_tokens(&mut self, info: Value, snapshot: &mut Snapshot) {
        let (total, last) = (usage(info.get("total_token_usage")), usage(info.get("last_token_usage")));
        let Some(last) = last.filter(|_| total.is_none() || std::mem::replace(&mut self.total, total) != total) else {
            return;
        };
        let request = self.request.unwrap_or_else(|| self.reply(None, snapshot));
        snapshot.edit_request(request, |request| *request.usage.get_or_insert_default() += last);
    }

    fn read_completed(&mut self, event: Value, time: Option<Instant>, snapshot: &mut Snapshot) {
        let item = event.get("item");
        let (name, arguments) = match &*item.get("type").name() {
            "CommandExecution" => ("exec_command".into(), item.get("command")),
            "FileChange" => ("apply_patch".into(), item.get("changes")),
            "WebSearch" => ("web_search".into(), item.get("query").or(item.get("action"))),
            "ImageView" => ("view_image".into(), item.get("path")),
            kind if kind.ends_with("ToolCall") => {
                (item.get("tool").name(), item.get("arguments").or(item.get("prompt")))
            }
            _ => return,
        };
        if let Some(&own) = self.calls.get(&item.get("id").hash()) {
            return snapshot.edit_call(own, |call| read_outcome(call, item));
        }
        let Some(program) = self.program else { return };
        let mut call = transcript::tool(snapshot, &name, item.get("id").text(), arguments.payload());
        call.set_results(parts(
            item.get("aggregated_output").or(item.get("result")).or(item.get("error")).or(item.get("stdout")),
        ));
        call.details_mut().parent_inferred = true;
        read_outcome(&mut call, item);
        let span = Span::between(
            milliseconds(event.get("started_at_ms")),
            milliseconds(event.get("completed_at_ms")).or(time),
        );
        // They are logged as they end, and listed as they began.
        let earlier = std::iter::successors(snapshot[program].links.last_child, |id| snapshot[*id].links.previous);
        let before = earlier
            .take(1000)
            .take_while(|id| span.start().is_some() && snapshot[*id].span.start() > span.start())
            .last();
        snapshot.insert(Some(program), before, span, Body::Call(call));
    }
}

/// What a tool says of its own run.
fn read_outcome(call: &mut Call, outcome: Value) {
    let (duration, code) = (outcome.get("duration").only(Kind::Object), leading_number(outcome.get("exit_code").raw()));
    call.set_exit_code(code);
    // A command that exited non-zero is "failed" too, and has its own quieter mark.
    call.is_error |= code.is_none()
        && (outcome.get("status").is("failed")
            || outcome.get("status").is("declined")
            || outcome.get("success").raw() == b"false");
    if let Some(seconds) = duration.get("secs").whole() {
        let nanoseconds =
            seconds.saturating_mul(1_000_000_000).saturating_add(duration.get("nanos").whole().unwrap_or(0));
        call.details_mut().reported = Some(Length::from_nanoseconds(nanoseconds));
    }
}

fn usage(usage: Value) -> Option<Usage> {
    let count = |name: &str| usage.get(name).whole().unwrap_or(0);
    let (cache_read, cache_write) = (count("cached_input_tokens"), count("cache_write_input_tokens"));
    let input = count("input_tokens").saturating_sub(cache_read).saturating_sub(cache_write);
    usage.exists().then(|| Usage {
        input,
        cache_read,
        cache_write,
        output: count("output_tokens"),
        reasoning: count("reasoning_output_tokens"),
        ..Usage::default()
    })
}
